"""The Windows view: where the windows lie, a dot for each participant, and the tests."""

import math
from typing import Any

from dash import html

from reachlab.components.export import summary_report
from reachlab.components.figures.summary import dots_figure, means_figure, targets_figure
from reachlab.components.pages.fit import reading, window_editing
from reachlab.components.pages.fit.looking import Shown, look_at, shown
from reachlab.components.pages.fit.page import act
from reachlab.components.pages.fit.state import looking_of, with_looking
from reachlab.components.runtime.gestures import gesture, on
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button, choice, icon_button, text_box
from reachlab.components.widgets.frames import plot, row
from reachlab.models.data.questions import Question
from reachlab.models.data.summaries.summary import Summary, summary_of
from reachlab.models.data.summaries.windows import Window, step_name, usual_windows

_MEANINGS = {
    "mean": "The mean over participants of each one's mean in the window",
    "SD": "Between participants",
    "between groups": "The first minus the second, by Welch's t test",
    "between windows": "The later minus the earlier in the same participants, by the paired t test",
    "p": "Two-sided, and not corrected",
    "Holm's p": "Corrected for all the pairs of groups in this window, or all the pairs of windows in this group",
    "g": "Hedges' g: the difference in pooled SDs",
    "dz": "Cohen's dz: the mean change in SDs of the changes",
}


def summary_on_show(screen: Screen) -> Summary | Question | None:
    found = screen.once(shown)
    try:
        return summary_of(found.data, window_editing.windows_of(found)) if found else None
    except Question as question:
        return question


def spanned(content: Any, name: str | None = None, picks: bool = False) -> Any:
    """Around plots over trials, on which a drag then makes a window."""
    triggers = on(span=act(window_editing.add_window), pick=act(window_editing.pick_window) if picks else None)
    return html.Div(content, className="spanned", **triggers, **attributes(name))


def view(screen: Screen) -> Any:
    summary = screen.once(summary_on_show)
    if not isinstance(summary, Summary):
        return html.Div(reading.question_card(summary) if summary else None)
    selected = window_editing.selected_of(screen.session, summary.windows)
    means = spanned(plot(screen, means_figure(summary, selected), width=500), "window-plot", picks=True)
    if selected is None:
        hint = html.P(
            "Drag across the plot to name a stretch of trials, and compare the groups in it.", className="quiet"
        )
        return html.Div([html.Div(means, className="plots"), hint], className="windows")
    has_targets = any(len(own) > 1 for own in summary.by_target(selected).values())
    beside = looking_of(screen.session).beside if has_targets else "dots"
    if beside == "targets":
        drawn = plot(screen, targets_figure(summary, selected), width=380)
    else:
        drawn = plot(screen, dots_figure(summary), click=act(identify_dot), width=380)
    plots = [means, html.Div(drawn, key=beside, **attributes(f"window-{beside}"))]
    names = {each.name: each.name for each in summary.windows}
    ways = {"dots": "By window", "targets": "By target"}
    bar = row(
        choice(names, selected, act(look_at, name="window"), "Which window's numbers", "window"),
        html.Span(className="gap"),
        choice(ways, beside, act(look_at, name="beside"), "What the second plot shows", "beside")
        if has_targets
        else None,
    )
    return html.Div(
        [html.Div(plots, className="plots"), bar, _numbers(summary, selected)], className="windows", key="windows"
    )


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
    session = with_looking(session, window=window)
    value = summary_report.amount(y, summary.data.paradigm)
    return session.with_notice(f"Participant {', '.join(whose[:5])}: {value} in {window}.") if whose else session


def card(screen: Screen, found: Shown) -> list[Any]:
    windows, looking = window_editing.windows_of(found), looking_of(screen.session)
    selected, unit = window_editing.selected_of(screen.session, windows), f"{step_name(found.data)}s"
    rows = [_row(each, unit, each.name == selected, looking.naming and each.name == looking.window) for each in windows]
    taken = {each.name for each in windows}
    offers = [
        button(
            f"+ {each.name}",
            act(window_editing.add_window, **each.model_dump()),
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
    ]


def _row(window: Window, unit: str, selected: bool, fresh: bool) -> Any:
    rename = act(window_editing.rename_window, name=window.name)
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
            act(window_editing.move_window, name=window.name),
            f"Its first and last {unit[:-1]}",
            name="window-span",
        ),
        html.Span(unit, className="quiet"),
        icon_button(
            "close", f"Remove {window.name}", act(window_editing.remove_window, name=window.name), name="remove-window"
        ),
    ]
    return html.Div(parts, className="row window selected" if selected else "row window", key=window.name)


def _numbers(summary: Summary, selected: str) -> Any:
    tables = {
        "window-means": summary_report.mean_rows(summary, selected),
        "window-differences": summary_report.difference_rows(summary, selected),
        "window-changes": summary_report.change_rows(summary, selected),
    }
    bodies = [_section(rows, name) for name, rows in tables.items() if len(rows) > 1]
    notes = [html.P(note, className="quiet") for note in summary.notes]
    return html.Div([html.Table(bodies), *notes], className="numbers")


def _section(rows: list[list[str]], name: str) -> Any:
    """The sections share one table, so that their columns line up."""
    heads = [html.Th(html.Abbr(head, title=_MEANINGS[head]) if head in _MEANINGS else head) for head in rows[0]]
    lines = [html.Tr([html.Td(first, title=first), *map(html.Td, others)]) for first, *others in rows[1:]]
    return html.Tbody([html.Tr(heads), *lines], **attributes(name))
