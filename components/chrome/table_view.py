"""A table of any page with the screen to itself, so that it can be presented, kept as a scene and exported."""

from dataclasses import replace
from functools import partial
from typing import Any

from reachlab.components import html
from reachlab.components.figures.report import Report
from reachlab.components.runtime.gestures import do, set_value
from reachlab.components.runtime.page import Page, Screen
from reachlab.components.widgets.controls import button
from reachlab.components.widgets.frames import alert, region, row, table_exhibit
from reachlab.models.errors import InputError


def with_table(page: Page, screen: Screen) -> Page:
    """The page, or in its place the table that the view names, once the page's report has it."""
    if not (wanted := screen.study.view.table):
        return page
    report = page.report(screen)
    # A name without a learner's label after it is the table of whichever learner is in focus.
    name = next((name for name in report.exhibits if wanted in (name, name.partition(":")[0])), None)
    if not name or not report.exhibits[name].is_table:
        return page
    led, regions = report.led_by(name), {"table-alone": partial(_shown, page.title, report.led_by(name))}
    return replace(page, title="Table", layout=_layout, regions=regions, live=(), report=lambda _: led)


def _layout() -> Any:
    return region("table-alone", "table-alone")


def _shown(page_title: str, report: Report, _screen: Screen) -> list[Any]:
    back = button(f"Back to {page_title}", do(set_value, place=["view", "table"], value=None), name="close-table")
    try:
        figure = report.figure()
    except InputError as error:
        return [row(html.Span(className="gap"), back), alert(error.cause)]
    return [row(html.H2(figure.title), html.Span(className="gap"), back), table_exhibit(figure, "table")]
