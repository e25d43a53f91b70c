"""The reading's list of columns, each with a sample of its values and a menu of roles."""

from collections.abc import Iterable
from typing import Any

from reachlab.components import html
from reachlab.components.pages.fit import opening
from reachlab.components.pages.fit.cache import remembered
from reachlab.components.pages.fit.loading import last_read
from reachlab.components.pages.fit.state import analysis_of, in_view, with_in_view
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button, checkbox, select, text_box
from reachlab.components.widgets.frames import labelled, note
from reachlab.models.data.columns.names import ROLES, SHARED_ROLES
from reachlab.models.data.interpretation import ColumnView, Interpretation
from reachlab.models.data.options import TRIAL_TYPES, Reading
from reachlab.models.numerals import counted

_LISTED = 200
_SEARCHED_FROM = 16
"""With this many columns, there is a box to find some by name."""
_TYPES, _AS_FOUND = "types of trial", "as found"
"""The entries of a column's menu that are no role."""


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
    looking, file = in_view(session), last_read(session)
    names = [column] if column is not None else _matching(file.found.roles if file else (), looking.search)
    ticked = dict.fromkeys(looking.ticked) | dict.fromkeys(names)
    gone = set() if value else set(names)
    return with_in_view(session, ticked=[name for name in ticked if name not in gone])


@gesture
def search_columns(session: Session, value: str) -> Session:
    return with_in_view(session, search=value.strip(), ticked=())


def listing(screen: Screen, found: Interpretation) -> Any:
    """Those that are asked about come first, and those without a role last."""
    looking, reading = in_view(screen.session), analysis_of(screen.session).reading
    matching, most = set(_matching(found.roles, looking.search)), None if looking.search else _LISTED
    views = [each for each in remembered(found, most, lambda: found.columns(most)) if each.name in matching]
    views.sort(
        key=lambda each: (not each.is_asked, each.role == "ignore" and not found.reading.trial_types_of(each.name))
    )
    ticked = matching.intersection(looking.ticked)
    rows = [_row(each, found, reading, each.name in ticked, each.name == looking.typing) for each in views[:_LISTED]]
    more = f"And {len(matching) - len(rows):,} more; find them by name." if len(matching) > len(rows) else ""
    body = html.Div([*rows, note(more) if more else None], className="scrolls", **attributes("columns-read"))
    return html.Div([_head(found, len(matching), len(ticked), looking.search), body], className="columns")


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
