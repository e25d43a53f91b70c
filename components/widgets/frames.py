"""Frames that pages put things in."""

from collections.abc import Iterable, Sequence
from typing import Any

from reachlab.components import html
from reachlab.components.figures.description import Cell, Entry, Figure, Style
from reachlab.components.figures.palette import fill_of, mix, pen_of
from reachlab.components.figures.screen import to_plotly
from reachlab.components.runtime.documents import show_dialog
from reachlab.components.runtime.failures import sentence
from reachlab.components.runtime.gestures import Gesture, do, on, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, icon_button
from reachlab.components.widgets.native import Drawing, Plot, Region
from reachlab.models.numerals import unbroken


def region(name: str, classes: str = "", tag: str = "div") -> Region:
    """The empty element that a page's region of this name fills."""
    return Region(id=name, className=classes, tag=tag)


def plot(screen: Screen, figure: Figure, height: int | None = None, click: Gesture | None = None, **look: Any) -> Plot:
    """A figure `height` pixels tall, or as tall as its parent. A click sends `panel`, `x` and `y`."""
    drawn = to_plotly(figure, screen.look(**look | ({"height": height} if height else {})))
    return Plot(figure=drawn, height=height, click=click, label=figure.title)


def stroke(screen: Screen, style: Style) -> Drawing:
    """A short sample of a line, for a legend."""
    pen = pen_of(style, screen.look().theme)
    dashes = " ".join(f"{2 * length:g}" for length in pen.dashes) or "none"
    line = f'<path d="M0 3h20" stroke="{pen.colour}" stroke-width="{2 * pen.weight:g}" stroke-dasharray="{dashes}"/>'
    return Drawing(markup=f'<svg viewBox="0 0 20 6">{line}</svg>', className="stroke")


def sample(screen: Screen, entry: Entry) -> Any:
    """What stands for an entry in a legend: a line, a point, or a patch of its fill."""
    theme = screen.look().theme
    if entry.kind == "points":
        point = f'<circle cx="10" cy="3" r="3" fill="{pen_of(entry.style, theme).colour}"/>'
        return Drawing(markup=f'<svg viewBox="0 0 20 6">{point}</svg>', className="stroke")
    if entry.kind not in ("share", "faint", "clamped"):
        return stroke(screen, entry.style)
    pale = 0.4 if entry.kind == "faint" else 0.8
    colour = fill_of(entry.style, theme) if entry.kind == "share" else mix(theme.of_mark(entry.kind), theme.paper, pale)
    return html.I(className="patch", style={"background": colour})


def labelled(label: str, control: Any, unit: str = "") -> html.Label:
    return html.Label([html.Span(label), control, *([html.Span(unit)] if unit else [])], className="labelled")


def row(*children: Any) -> html.Div:
    return html.Div([child for child in children if child is not None], className="row")


def field(title: str, *controls: Any) -> html.Div:
    """A row of a form: its title, and then its controls."""
    return row(html.Span(title, className="title"), *controls)


def note(text: Any) -> html.P:
    return html.P(text, className="quiet")


def headline(text: str, name: str) -> html.P:
    """A page's answer, in a sentence."""
    return html.P(unbroken(text), className="verdict", role="status", **attributes(name))


def alert(problem: str, name: str | None = None) -> html.P:
    """What went wrong, as a sentence."""
    return html.P(sentence(problem), className="problem", role="alert", **attributes(name))


def table(heads: Sequence[Any], rows: Iterable[Sequence[Any]], name: str | None = None) -> html.Table:
    """The first column holds names, and the others numbers."""
    body = html.Tbody([html.Tr([html.Td(cell) for cell in cells]) for cells in rows])
    return html.Table([html.Thead(html.Tr([html.Th(head) for head in heads])), body], **attributes(name))


def table_opener(name: str) -> html.Button:
    """For a table's first heading. It gives the screen to the exhibit of this name in the page's report."""
    tip, show = "Show this table alone, to present or export it", do(set_value, place=["view", "table"], value=name)
    extra = on(click=show) | attributes(f"alone-{name.partition(':')[0]}", label=tip)
    return html.Button(className="quiet icon-button enlarge table-opener", title=tip, **extra)


def table_exhibit(figure: Figure, name: str | None = None) -> html.Div:
    """A table as it is printed, with its key. In a talk, its lines and letters decide the size of its type."""

    def cell(each: Cell) -> Any:
        beneath = [html.Small(each.beneath)] if each.beneath else []
        if each.heading:
            return html.Th([html.B(each.text), *beneath])
        if each.holds is None:
            return html.Td([each.text, *beneath])
        word = "holds" if each.holds else "fails"
        return html.Td(html.Div([each.text, html.B(word), *beneath], className=word))

    def width(each: Cell) -> int:
        """In letters. A heading may wrap, and a verdict takes a few more."""
        return (
            max(map(len, each.text.split()), default=0)
            if each.heading
            else len(each.text) + 6 * (each.holds is not None)
        )

    head, *rows = (html.Tr(list(map(cell, cells))) for cells in figure.table)
    lines = sum(2 + 1.2 * any(each.beneath for each in cells) for cells in figure.table) + len(figure.caption) / 120
    letters = sum(4 + min(max(map(width, column)), 40) for column in zip(*figure.table, strict=True))
    parts = [html.Table([html.Thead(head), html.Tbody(rows)], **attributes(name)), note(figure.caption)]
    return html.Div(parts, className="table-exhibit", style={"--lines": round(lines, 1), "--letters": letters})


def progress(share: float, label: str) -> html.Div:
    """It shows itself only once the work has taken 300 ms."""
    return html.Div([html.Progress(value=str(share), **attributes(label=label)), label], className="progress")


def dialog_frame(title: str, content: Any) -> list[Any]:
    head = html.Div([html.H2(title), icon_button("close", "Close (Esc)", do(show_dialog))], className="row head")
    return [head, html.Div(content, className="body")]
