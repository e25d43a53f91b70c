"""What stands for a scene in a talk's PDF."""

from dataclasses import replace
from typing import Any

import orjson

from reachlab.components.chrome.site import PAGES
from reachlab.components.chrome.talk.inert import props_in
from reachlab.components.chrome.talk.recording import Waiting, settled
from reachlab.components.export import api, finishing
from reachlab.components.figures.description import Figure
from reachlab.components.figures.table import Table
from reachlab.components.pages.papers.finding_table import printed_findings
from reachlab.components.runtime.failures import sentence
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.errors import InputError
from reachlab.models.study.edits.places import changed

_NO_FIGURE = "This scene has no figure to print. The talk's web page shows it."


def printed(session: Session, waiting: Waiting) -> tuple[str, Figure | Table | str]:
    """The verdict on screen, if any, and the scene's figure or table, whatever Export was last set to, or why not."""
    waiting()
    view = changed(session.study.view, export={"figure": session.study.view.export.figure, "letters": False})
    if view.page == "workbench" and view.enlarged in view.panels:
        view = changed(view, panels=[view.enlarged])
    try:
        screen, regions, _ = settled(replace(session, study=changed(session.study, view=view)), waiting)
        return " ".join(each for text in regions.values() for each in _verdicts(orjson.loads(text))), _content(screen)
    except InputError as error:
        return "", sentence(error.cause)


def _content(screen: Screen) -> Figure | Table | str:
    session, view = screen.session, screen.study.view
    if view.page == "papers" and view.papers.section == "findings":
        return printed_findings(screen)
    page = PAGES[view.page]
    if of_data := next(iter(page.data_figures(session).values()), None):
        return finishing.finished(of_data(), view.export)
    if own := page.own_figure:
        return finishing.describe(session.study, lambda study: own(replace(session, study=study)))
    return _NO_FIGURE if view.shows_results else api.describe(session.study)


def _verdicts(region: Any) -> list[str]:
    return [_text(props["children"]) for props in props_in(region) if "verdict" in str(props.get("className")).split()]


def _text(children: Any) -> str:
    if isinstance(children, list):
        return "".join(map(_text, children))
    return _text(children["props"]["children"]) if isinstance(children, dict) else children
