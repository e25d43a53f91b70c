"""The Windows view: naming windows, where they lie, a dot for each participant, and the tests.

Windows are kept in trials, so that a change of cycles does not move them.
"""

import math
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

from reachlab.components import html
from reachlab.components.pages.fit import reading, summary_text
from reachlab.components.pages.fit.figures.summary import dots_figure, means_figure, splits_figure, targets_figure
from reachlab.components.pages.fit.loading import (
    ShownData,
    kept_windows,
    look_at,
    remembered,
    required,
    shown,
    windows_of,
)
from reachlab.components.pages.fit.state import analysis_of, in_view, with_analysis, with_in_view
from reachlab.components.runtime.failures import sentence
from reachlab.components.runtime.gestures import do, gesture, on
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button, checkbox, choice, icon_button, select, text_box
from reachlab.components.widgets.frames import field, plot, row, table_opener
from reachlab.models.data.questions import Question
from reachlab.models.data.summaries.summary import Summary, comparing_in, summary_of
from reachlab.models.data.summaries.variables import SignInDoubt, measurable_columns, splits_in
from reachlab.models.data.summaries.windows import (
    PREVIOUS,
    Comparing,
    Window,
    step_name,
    usual_windows,
    window_of,
    windows_for,
)
from reachlab.models.errors import InputError
from reachlab.models.study.edits.places import unused_name

_FIGURES = {"dots": "windows", "levels": "splits", "targets": "targets"}
_MOST_LISTED = 500
_MEANINGS = {
    "mean": "The mean over participants of each one's mean in the window",
    "SD": "Between participants",
    "between groups": "The first minus the second, by Welch's t test",
    "between windows": "The later minus the earlier in the same participants, by the paired t test",
    "between levels": "The first minus the second in the same participants, by the paired t test",
    "between levels, in other people": "No participant has both, so this is Welch's t test",
    "level × group": "Each participant's difference between the levels, compared between groups by Welch's test",
    "window × group": "Each participant's difference between the windows, compared between groups by Welch's test",
    "p": "Two-sided, and not corrected",
    "Holm's p": "Corrected for all pairs of groups in this window, or of windows or levels in this group",
    "g": "Hedges' g: the difference in pooled SDs",
    "dz": "Cohen's dz: the mean change in SDs of the changes",
}


def _selected_of(session: Session, windows: Sequence[Window]) -> str | None:
    names = [each.name for each in windows]
    return next((name for name in (in_view(session).window, "late", *names) if name in names), None)


@gesture
def add_window(session: Session, first: int, last: int, name: str | None = None) -> Session:
    shown = required(session)
    taken = {each.name for each in windows_of(shown)}
    window = window_of(name or unused_name("window", taken, 1), (first, last))
    return with_in_view(_put(session, shown, None, window), view="windows", window=window.name, naming=not name)


@gesture
def rename_window(session: Session, name: str, value: str) -> Session:
    shown = required(session)
    old = _named(shown, name)
    window = window_of(value.strip() or name, (old.first, old.last))
    return with_in_view(_put(session, shown, name, window), window=window.name)


@gesture
def move_window(session: Session, name: str, value: str) -> Session:
    return with_in_view(_put(session, required(session), name, window_of(name, value)), window=name)


@gesture
def remove_window(session: Session, name: str) -> Session:
    return with_in_view(_put(session, required(session), name, None)).removed(f"the window “{name}”")


@gesture
def pick_window(session: Session, step: int) -> Session:
    """Selects the shortest window that holds this step."""
    holding = [each for each in windows_of(required(session)) if each.first <= step <= each.last]
    return with_in_view(session, window=min(holding, key=lambda w: w.last - w.first).name) if holding else session


def _named(shown: ShownData, name: str) -> Window:
    if window := next((each for each in windows_of(shown) if each.name == name), None):
        return window
    raise InputError("that window is gone")


def _put(session: Session, shown: ShownData, old: str | None, new: Window | None) -> Session:
    """With one window taken out, or one put in, or both. The others keep their exact trials, and no row moves."""
    windows = list(windows_of(shown))
    if old is None and new:
        windows.insert(sum((each.first, each.last) <= (new.first, new.last) for each in windows), new)
    windows = list(filter(None, (new if each.name == old else each for each in windows)))
    return with_analysis(session, windows=kept_windows(shown, windows_for(shown.data, windows)))


def summary_on_show(screen: Screen) -> Summary | InputError | None:
    """An error stands in its place where the analysis names a column that this data lacks, or there is a question."""
    found = screen.once(shown)
    try:
        return summary_of(found.data, windows_of(found), found.analysis.compare) if found else None
    except InputError as problem:
        return problem.with_traceback(None)


def beside_of(screen: Screen) -> str:
    """The name of the figure beside that of the means."""
    return _FIGURES[_beside(screen)]


def _beside(screen: Screen) -> str:
    wanted = (in_view(screen.session).beside or "levels", "dots")
    return next(way for way in wanted if way in screen.once(_ways))


def _ways(screen: Screen) -> dict[str, str]:
    """What the second plot can show of the selected window."""
    summary, ways = screen.once(summary_on_show), {"dots": "By window"}
    if isinstance(summary, Summary) and (selected := _selected_of(screen.session, summary.windows)):
        ways |= {"levels": "By level"} if summary.levels(selected) else {}
        ways |= {"targets": "By target"} if any(len(own) > 1 for own in summary.by_target(selected).values()) else {}
    return ways


def spanned(content: Any, name: str | None = None, picks: bool = False) -> Any:
    """Around plots over trials, on which a drag then makes a window."""
    triggers = on(span=do(add_window), pick=do(pick_window) if picks else None)
    return html.Div(content, className="spanned", **triggers, **attributes(name))


def view(screen: Screen) -> Any:
    summary = screen.once(summary_on_show)
    if not isinstance(summary, Summary):
        return html.Div(_obstacle(summary) if summary else None)
    selected = _selected_of(screen.session, summary.windows)
    means = spanned(plot(screen, means_figure(summary, selected), width=500), "window-plot", picks=True)
    if selected is None:
        hint = html.P(
            "Drag across the plot to name a stretch of trials, and compare the groups in it.", className="quiet"
        )
        return html.Div([html.Div(means, className="plots"), hint], className="windows")
    ways, beside = screen.once(_ways), _beside(screen)
    if beside == "dots":
        drawn = plot(screen, dots_figure(summary), click=do(identify_dot), width=380)
    else:
        drawn = plot(screen, (splits_figure if beside == "levels" else targets_figure)(summary, selected), width=380)
    plots = [means, html.Div(drawn, key=beside, **attributes(f"window-{beside}"))]
    names = {each.name: each.name for each in summary.windows}
    bar = row(
        choice(names, selected, do(look_at, name="window"), "Which window's numbers", "window"),
        html.Span(className="gap"),
        choice(ways, beside, do(look_at, name="beside"), "What the second plot shows", "beside")
        if len(ways) > 1
        else None,
    )
    return html.Div(
        [html.Div(plots, className="plots"), bar, _numbers(summary, selected)], className="windows", key="windows"
    )


def _obstacle(problem: InputError) -> Any:
    if isinstance(problem, SignInDoubt):
        said = problem.doubt
        ways = [
            button(
                sentence(meaning).removesuffix("."),
                do(compare_by, option="of_sign", value=given["of_sign"]),
                name=f"answer-{given['of_sign']}",
            )
            for meaning, given in problem.answers
        ]
    elif isinstance(problem, Question):
        return reading.question_card(problem)
    else:
        said, ways = problem.cause, [button("Compare plain windows", do(compare_plainly), name="compare-plainly")]
    parts = [html.P(sentence(said)), html.Div(ways, className="chips")]
    return html.Div(parts, className="question", role="alert", **attributes("question"))


@gesture
def compare_by(session: Session, option: str, value: Any) -> Session:
    """Sets one option of a Comparing, or with "previous" whether the split is by the trial before."""
    now = (analysis := analysis_of(session)).compare
    if option in ("split", "previous"):
        column, previous = (value, now.by_previous) if option == "split" else (now.split_column, value)
        option, value = "split", PREVIOUS * previous + column if column else ""
        session = with_in_view(session, beside=None)
    return with_analysis(session, compare=comparing_in(analysis, **{option: value}).compare)


@gesture
def compare_plainly(session: Session) -> Session:
    return with_analysis(session, compare=Comparing())


@gesture
def identify_dot(session: Session, x: float, y: float, panel: str) -> Session:
    """Selects the dot's window, and says whose the dot is."""
    summary = summary_on_show(Screen(session))
    if not isinstance(summary, Summary) or not 0 <= round(x) < len(summary.windows):
        return session
    window = summary.windows[round(x)].name
    whose = [
        name
        for pool in summary.pools
        for name, value in zip(pool.participants, summary.values[window][pool.name], strict=True)
        if math.isclose(value, y, abs_tol=1e-9)
    ]
    session = with_in_view(session, window=window)
    value = summary_text.amount(y, summary.quantity)
    return session.with_notice(f"Participant {', '.join(whose[:5])}: {value} in {window}.") if whose else session


def card(screen: Screen, found: ShownData) -> list[Any]:
    windows, viewed = windows_of(found), in_view(screen.session)
    selected, unit = _selected_of(screen.session, windows), f"{step_name(found.data)}s"
    rows = [_row(each, unit, each.name == selected, viewed.naming and each.name == viewed.window) for each in windows]
    taken = {each.name for each in windows}
    offers = [
        button(
            f"+ {each.name}",
            do(add_window, **each.model_dump()),
            f"{unit.capitalize()} {each}",
            name="offer",
        )
        for each in usual_windows(found.everyone)
        if each.name not in taken
    ]
    origin = "These come from the schedule. " if found.analysis.windows is None else ""
    hint = html.P(f"{origin}Drag across the plot of the means to add your own.", className="quiet")
    return [
        html.H2("Windows"),
        *rows,
        html.Div(offers, className="chips") if offers else None,
        hint,
        *_comparing(found),
    ]


def _comparing(found: ShownData) -> list[Any]:
    """What the windows measure, and by what they are split."""
    now, data = found.analysis.compare, found.as_read
    measures, splits = remembered(data, "variables", lambda: (measurable_columns(data), splits_in(data)))
    called = {role: f"{role} ({name})" for name, role in data.columns.items() if role not in (name, *data.others)}

    def menu(option: str, none: str, names: list[str], chosen: str | None, tip: str) -> Any:
        options = {"": none} | {
            name: called.get(name, name) for name in [*names[:_MOST_LISTED], *filter(None, [chosen])]
        }
        return select(options, chosen or "", do(compare_by, option=option), tip, option)

    def tick(option: str, label: str, ticked: bool, tip: str) -> Any:
        return field("", checkbox(label, ticked, do(compare_by, option=option), tip, option))

    before = f"the {step_name(found.data)} before"
    parts = [
        field("Measure", menu("of", data.paradigm.measure, measures, now.of, "The column that each window averages")),
        tick("change", f"its change from {before}", now.change, "Each value less the one before it"),
        field("Split by", menu("split", "nothing", splits, now.split_column, "Compare the trials of its values")),
    ]
    if now.split:
        parts.append(tick("previous", f"its value on {before}", now.by_previous, "What came just before each reach"))
    return [html.Div(parts, className="comparing")]


def _row(window: Window, unit: str, selected: bool, fresh: bool) -> Any:
    rename = do(rename_window, name=window.name)
    name = text_box(
        "" if fresh else window.name,
        rename,
        "Its name",
        placeholder="Type a name",
        name="window-name",
        focused=fresh,
    )
    span = f"{window.first}:{window.last}"
    parts = [
        name,
        text_box(
            span,
            do(move_window, name=window.name),
            f"Its first and last {unit[:-1]}",
            name="window-span",
        ),
        html.Span(unit, className="quiet"),
        icon_button("close", f"Remove {window.name}", do(remove_window, name=window.name), name="remove-window"),
    ]
    return html.Div(parts, className="row window selected" if selected else "row window", key=window.name)


def _numbers(summary: Summary, selected: str) -> Any:
    tables = summary_text.window_tables(summary, selected) | summary_text.change_tables(summary, selected)
    openers = chain([table_opener(f"statistics:{selected}")], repeat(None))
    bodies = [_section(rows, f"window-{name}", next(openers)) for name, rows in tables.items()]
    notes = [html.P(note, className="quiet") for note in summary.notes]
    return html.Div([html.Table(bodies), *notes], className="numbers")


def _section(rows: list[list[str]], name: str, opener: Any) -> Any:
    """The sections share one table, so that their columns line up."""
    heads = [html.Th(html.Abbr(head, title=_MEANINGS[head]) if head in _MEANINGS else head) for head in rows[0]]
    heads[0] = html.Th([rows[0][0], opener])
    lines = [html.Tr([html.Td(first, title=first), *map(html.Td, others)]) for first, *others in rows[1:]]
    return html.Tbody([html.Tr(heads), *lines], **attributes(name))
