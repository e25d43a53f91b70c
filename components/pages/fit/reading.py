"""The reading on one screen: its questions, the schedule and the mean as they stand, and what each column is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from reachlab.components import html
from reachlab.components.figures.description import Figure
from reachlab.components.pages.fit import opening
from reachlab.components.pages.fit.figures.data import curves_of, hand_panel, means, study_for
from reachlab.components.pages.fit.loading import LoadedFile, last_read, loaded, remembered, view_of
from reachlab.components.pages.fit.state import analysis_of, in_view, with_in_view
from reachlab.components.runtime.failures import sentence, told
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button, checkbox, choice, select, text_box
from reachlab.components.widgets.frames import labelled, note, plot, progress, row
from reachlab.models.data.analysis import Analysis, answers_in_words
from reachlab.models.data.columns.names import ROLES, SHARED_ROLES
from reachlab.models.data.formats.opening import ALL
from reachlab.models.data.interpretation import ColumnView, Interpretation, lines_as_read
from reachlab.models.data.options import TRIAL_TYPES, Reading, flags_of
from reachlab.models.data.questions import Answer, NoSchedule, Question
from reachlab.models.data.recordings import Data
from reachlab.models.numerals import counted
from reachlab.models.paradigms import ROTATION

_PARADIGMS = {"rotation": "Rotation", "force_field": "Force field", "own": "Your own…"}
_MEASURES = {"aims": "Aim reports", "probes": "Probes"}
_OWN_CONTROL = ("paradigm", "sign", "trial_types", *_MEASURES)
_ACCEPT = "Accept this reading", "Give each question the answer marked ✓"
_CHOOSE = "Choose an answer first", "The file does not say which answer is right, so none is marked ✓"
_NAMING = ("columns", "sheet", "lane", "experiment")
_FEW_FILES = 6
"""Of more files than this, each is a participant's, and no one of them holds everyone's aim reports."""
_BESIDE_PLOT = 2
"""Below more questions than this the plot would be out of sight, so it stands above the columns."""
_MOST_LISTED = 500
"""Of columns or files in one menu."""
_LISTED = 200
_SEARCHED_FROM = 16
"""With this many columns, there is a box to find some by name."""
_TYPES, _AS_FOUND = "types of trial", "as found"
"""The entries of a column's menu that are no role."""


def on_show(screen: Screen) -> LoadedFile | None:
    """The file, if its reading is on show. It stays there while an answer is being worked through."""
    previewing = in_view(screen.session).previewing
    file = screen.once(loaded) or last_read(screen.session)
    return file if file and (previewing or file.settled is None) else None


def bar(screen: Screen, file: LoadedFile) -> list[Any]:
    """The design in two lines, and the one click that accepts it."""
    found, busy = file.found, screen.once(loaded) is None
    data = file.settled or found.data
    lines = lines_as_read(data) if data else ()
    design = html.Div([html.P(line, title=line) for line in lines], className="design", **attributes("design"))
    assumed = sum(bool(each.answers) and not isinstance(each, NoSchedule) for each in found.questions)
    label, tip = ("Done", "Go on to the results") if file.settled else _ACCEPT
    label, tip = _CHOOSE if found.has_open_question else (label, tip)
    possible = not busy and not found.has_open_question and (file.settled or assumed)
    accept = button(
        label, do(opening.accept_reading), tip, kind="primary", disabled=not possible, name="accept-reading"
    )
    return [design, progress(0, "Reading") if busy else None, accept]


def stage(screen: Screen, file: LoadedFile) -> Any:
    analysis, found = analysis_of(screen.session), file.found
    cards = [question_card(each, found, optional=bool(file.settled)) for each in found.questions]
    if problem := file.problem:
        said = sentence(told(problem))
        cards.append(
            html.Div(
                html.P(f"With the answers marked ✓: {said}" if cards else said),
                className="question stop",
                role="alert",
                **attributes("question"),
            )
        )
    cards += [question_card(each, found, optional=True) for each in found.offers]
    data = file.settled or found.data
    notes = [html.Li(each) for each in data.notes] if data else []
    drawn = _drawn(screen, data) if isinstance(data, Data) else None
    crowded = len(cards) > _BESIDE_PLOT
    left = [
        html.Div(cards, className="questions", key="questions") if cards else None,
        None if crowded else drawn,
        row(*_settings(analysis, file)),
        _own_paradigm(analysis.reading),
        _answers(analysis.reading),
        html.Ul(notes, className="notes", **attributes("reading-notes")) if notes else None,
    ]
    right = (
        html.Div([drawn if crowded else None, _listing(screen, found)], className="of-table") if found.table else None
    )
    return html.Div([html.Div(left, className="so-far"), right], className="reading", key="reading")


def invitation_to_fit(screen: Screen, file: LoadedFile) -> Any:
    """Where a verdict would stand, if the data has no schedule."""
    lacking = file.found.questions if file.settled and view_of(screen) in ("means", "parameters") else ()
    return question_card(lacking[0], file.found, optional=True) if lacking else None


def question_card(question: Question, found: Interpretation | None = None, optional: bool = False) -> Any:
    """The answer that the reading has assumed is marked, unless it is a guess. An `optional` question needs none."""
    assumes = not optional and not question.is_open and not isinstance(question, NoSchedule)
    names = list(found.roles) if found else []
    ways = [_answer(each, question, names, assumes and not at) for at, each in enumerate(question.answers)]
    if len(question.by_column) == 1:  # those of several columns stand in the list of columns
        ways += [_answer(each, question, names) for each in _further_answers(question)]
    text = question.doubt
    if isinstance(question, NoSchedule):
        text = f"{text}. {'A fit' if optional else 'It'} needs a lane of {question.trials:,} steps"
        build = do(opening.build_schedule, blocks=list(question.blocks))
        ways.append(button("Build a lane in the workbench", build, name="build-lane"))
    elif question.is_open:
        text = f"{text}. Only you can say which answer is right"
    ways += [_to_complete(each, question, names) for each in question.templates]
    parts = [html.P(f"{_capitalised(text, names)}."), html.Div(ways, className="chips") if ways else None]
    if optional:
        return html.Div(parts, className="question optional", **attributes("optional-question"))
    return html.Div(parts, className="question", role="alert", **attributes("question"))


def _further_answers(question: Question) -> Iterator[Answer]:
    """The answers for its one column that its own answers do not already say."""
    ((column, own),) = question.by_column.items()
    for answer in own:
        is_said = any(answer.meaning in each.meaning for each in question.answers)
        if not (is_said or (question.answers and answer.settings == {"columns": {column: "ignore"}})):
            yield answer


def _capitalised(text: str, names: Sequence[str]) -> str:
    """With a capital, unless it begins with the name of a column or a file."""
    first = re.split(r"[\s:,]", text)[0]
    return text if first in names or not first.replace("'", "").isalpha() else text[0].upper() + text[1:]


def _answer(answer: Answer, question: Question, names: Sequence[str], assumed: bool = False) -> Any:
    """Its label names the column or the sheet that it is about, unless the question has."""
    option, value = next(iter(answer.settings.items()))
    about, value = next(iter(value.items())) if isinstance(value, dict) else (str(value), value)
    label = _capitalised(answer.meaning, names)
    if [each.meaning for each in question.answers].count(answer.meaning) > 1:
        label = about
    elif option in _NAMING and about != ALL and about not in answer.meaning:
        is_plain = option == "columns" and (
            value == "ignore" or (about in question.doubt and len(question.columns) == 1)
        )
        label = label if is_plain else f"{about}: {answer.meaning}"
    gesture = do(opening.give_answer, settings=dict(answer.settings))
    name = f"answer-{value:g}" if isinstance(value, float) else f"answer-{value}"
    return button(label, gesture, flags_of(answer.settings), pressed=assumed, name=name)


def _to_complete(template: Answer, question: Question, names: Sequence[str]) -> Any:
    """The control for an answer that needs more than a click. The list of columns has those for roles and labels."""
    option, value = next(iter(template.settings.items()))
    if option == "schedule":
        return button("Use the workbench's lanes", do(opening.set_schedule), template.meaning, name="use-lanes")
    if option == "paradigm":
        own = do(opening.set_paradigm, value="own")
        return button("A measure of your own…", own, template.meaning, name="own-paradigm")
    if option == "trial_types":
        return note("The list of columns has more choices.") if question.columns else None
    if option != "columns":
        give = do(opening.set_reading, option=option)
        box = text_box("", give, template.meaning, placeholder=str(value).lower(), name=option)
        return labelled(_capitalised(template.meaning, names), box)
    ((column, role),) = value.items()
    if column in names:
        return _answer(template, question, names)
    if role != question.role:
        return None
    options = {"": f"Take the {role.replace('_', ' ')} from…"} | {name: name for name in names[:_MOST_LISTED]}
    return select(options, "", do(opening.give_role_to, role=role), "Any column can be chosen", "other-column")


def _drawn(screen: Screen, data: Data) -> Any:
    pools = curves_of(data)
    panel = hand_panel(data, pools)
    others = (("aim_report", "aim reports", 1), ("probe", "probes", 2))
    more = [
        replace(each, label="" if at else label, style=replace(each.style, variant=dash), low=None, high=None)
        for measure, label, dash in others
        for at, each in enumerate(means(data, pools, measure, pale=False))
    ]
    figure = Figure("The reading", (replace(panel, series=(*panel.series, *more)),), study_for(data), lettered=False)
    return html.Div(plot(screen, figure, width=700), className="drawn", key="drawn", **attributes("reading-plot"))


def _settings(analysis: Analysis, file: LoadedFile) -> Iterator[Any]:
    reading, data = file.found.reading, file.found.data
    kind = (reading.paradigm or (data.paradigm if isinstance(data, Data) else ROTATION)).kind
    yield labelled("Paradigm", select(_PARADIGMS, kind, do(opening.set_paradigm), "What was measured", "paradigm"))
    sources = {False: "the file's", True: "the workbench's" if not analysis.schedule else "given"}
    yield html.Span(
        [
            html.Span("Schedule"),
            choice(sources, bool(analysis.schedule), do(opening.set_schedule), "Whose schedule", "schedule"),
        ],
        className="labelled",
    )
    flip = do(opening.set_reading, option="sign")
    yield html.Span(
        [
            html.Span("Sign"),
            choice({"keep": "as saved", "flip": "flipped"}, reading.sign or "keep", flip, "Sign", "sign"),
        ],
        className="labelled",
    )
    names = [each.file.name for each in file.contents or ()]
    for option, label in _MEASURES.items() if 1 < len(names) <= _FEW_FILES or reading.aims or reading.probes else ():
        chosen = getattr(reading, option)
        files = {"": "as found"} | {name: name for name in [*([chosen] if chosen else []), *names[:_MOST_LISTED]]}
        tip = "Which of the files that you dropped holds them"
        yield labelled(label, select(files, chosen or "", do(opening.set_reading, option=option), tip, option))


def _own_paradigm(reading: Reading) -> Any:
    if not (paradigm := reading.paradigm) or paradigm.kind != "own":
        return None
    tips = {"measure": "What is recorded on a trial", "unit": "Such as mm or %", "size": "A usual perturbation"}
    return row(
        *(
            labelled(
                key.capitalize(),
                text_box(getattr(paradigm, key), do(opening.set_own_paradigm, key=key), tip, name=f"paradigm-{key}"),
            )
            for key, tip in tips.items()
        )
    )


def _answers(reading: Reading) -> Any:
    """A chip for each answer that has no control of its own, which takes it back."""
    chips = [
        button([words, html.I("×")], do(opening.set_reading, option=option, value=""), "Take this back")
        for option, words in answers_in_words(reading, but=_OWN_CONTROL).items()
    ]
    return html.Div(chips, className="chips shaping", **attributes("answers")) if chips else None


@gesture
def set_roles(session: Session, value: str, column: str | None = None) -> Session:
    """Of one column, or else of all that are ticked. The reading stays on show, so that its effect can be seen."""
    names = [column] if column is not None else list(in_view(session).ticked)
    reading = analysis_of(session).reading
    session = with_in_view(session, previewing=True, typing=column if value == _TYPES else None)
    if value in (_TYPES, ""):
        return session
    for name in names:
        for label in reading.trial_types_of(name):
            reading = reading.with_trial_type(name, label, None)
    reading = reading.model_copy(update={"columns": {k: role for k, role in reading.columns.items() if k not in names}})
    if value != _AS_FOUND:
        reading = reading.answered({"columns": dict.fromkeys(names, value)})
    return opening.answered(session if column is not None else with_in_view(session, ticked=()), reading=reading)


@gesture
def set_trial_type(session: Session, column: str, label: str, value: str) -> Session:
    reading = analysis_of(session).reading.with_trial_type(column, label, value or None)
    return opening.answered(with_in_view(session, previewing=True, typing=column), reading=reading)


@gesture
def tick_columns(session: Session, value: bool, column: str | None = None) -> Session:
    """One column, or else all that the search finds."""
    viewed, file = in_view(session), last_read(session)
    names = [column] if column is not None else _matching(file.found.roles if file else (), viewed.search)
    ticked = dict.fromkeys(viewed.ticked) | dict.fromkeys(names)
    gone = set() if value else set(names)
    return with_in_view(session, ticked=[name for name in ticked if name not in gone])


@gesture
def search_columns(session: Session, value: str) -> Session:
    return with_in_view(session, search=value.strip(), ticked=())


def _listing(screen: Screen, found: Interpretation) -> Any:
    """Those that are asked about come first, and those without a role last."""
    viewed, reading = in_view(screen.session), analysis_of(screen.session).reading
    matching, most = set(_matching(found.roles, viewed.search)), None if viewed.search else _LISTED
    views = [each for each in remembered(found, most, lambda: found.columns(most)) if each.name in matching]
    views.sort(
        key=lambda each: (not each.is_asked, each.role == "ignore" and not found.reading.trial_types_of(each.name))
    )
    ticked = matching.intersection(viewed.ticked)
    rows = [_row(each, found, reading, each.name in ticked, each.name == viewed.typing) for each in views[:_LISTED]]
    more = f"And {len(matching) - len(rows):,} more; find them by name." if len(matching) > len(rows) else ""
    body = html.Div([*rows, note(more) if more else None], className="scrolls", **attributes("columns-read"))
    return html.Div([_head(found, len(matching), len(ticked), viewed.search), body], className="columns")


def _matching(names: Iterable[str], search: str) -> list[str]:
    return [name for name in names if search.casefold() in name.casefold()]


def _head(found: Interpretation, matching: int, ticked: int, search: str) -> Any:
    rows = counted(len(found.table.frame), "row") if found.table else ""
    title = f"{ticked:,} ticked" if ticked else f"{counted(matching, 'column')}, {rows}"
    every = checkbox(title, 0 < matching == ticked, do(tick_columns), "Tick all, to set them at once", "tick-all")
    finder = text_box(search, do(search_columns), "Find columns by name", placeholder="Find…", name="find-columns")
    roles = [role for role in ROLES if ticked == 1 or role in SHARED_ROLES]
    options = {"": "Set them to…"} | _worded(roles, "") | {_AS_FOUND: _AS_FOUND}
    setter = select(options, "", do(set_roles), "The role of the ticked columns", "roles") if ticked else None
    return html.Div([every, finder if len(found.roles) >= _SEARCHED_FROM else None, setter], className="row head")


def _worded(roles: Iterable[str], chosen: str) -> dict[str, str]:
    """The open menu says what each role means, and the closed one has room only for the name."""
    names = {role: "not used" if role == "ignore" else role.replace("_", " ") for role in roles}
    return {role: name if role in (chosen, "ignore") else f"{name} — {ROLES[role]}" for role, name in names.items()}


def _row(column: ColumnView, found: Interpretation, said: Reading, ticked: bool, typing: bool) -> Any:
    name, types = column.name, found.reading.trial_types_of(column.name)
    chosen = _TYPES if typing or (types and column.role == "ignore") else column.role
    options = _worded(column.roles, chosen) | ({_TYPES: _TYPES} if column.has_few else {})
    options |= {_AS_FOUND: _AS_FOUND} if name in said.columns or said.trial_types_of(name) else {}
    sample = ", ".join(each or "empty" for each in column.sample or [""]) + ("" if column.has_few else ", …")
    parts = [
        checkbox(html.Span(name), ticked, do(tick_columns, column=name), name, "tick-column"),
        html.Span(sample, className="quiet sample", title=sample),
        select(options, chosen, do(set_roles, column=name), f"{name}: {ROLES.get(chosen, chosen)}", "role"),
    ]
    asking = [question for question in found.questions if len(question.by_column) > 1]
    offered = [answer for question in asking for answer in question.by_column.get(name, ())]
    if chosen == _TYPES or types:
        parts.append(html.Div([_type_menu(name, label, types) for label in column.sample], className="under"))
    if offered:
        buttons = [
            button(each.meaning, do(opening.give_answer, settings=dict(each.settings), stay=True), name="column-answer")
            for each in offered
        ]
        parts.append(html.Div(buttons, className="under chips"))
    kind = "asked" if column.is_asked else "unused" if chosen == "ignore" else ""
    return html.Div(parts, className=f"column {kind}", key=name, role="group", **attributes("column", label=name))


def _type_menu(column: str, label: str, types: dict[str, str]) -> Any:
    chosen = types.get(label, "")
    options = {"": "usual"} | {
        kind: kind.replace("_", " ") + ("" if kind == chosen else f" — {meaning}")
        for kind, meaning in TRIAL_TYPES.items()
    }
    gesture = do(set_trial_type, column=column, label=label)
    return labelled(label, select(options, chosen, gesture, f"Trials on which {column} is {label}", "trial-type"))
