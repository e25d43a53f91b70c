"""The figure that stands for a scene in a talk's PDF."""

from dataclasses import replace

from reachlab.components.chrome.site import PAGES
from reachlab.components.chrome.talk.recording import Waiting, settled
from reachlab.components.export import api, finishing
from reachlab.components.figures.description import Figure
from reachlab.components.runtime.failures import sentence
from reachlab.components.runtime.session import Session
from reachlab.models.errors import InputError
from reachlab.models.study.edits.places import changed

_NO_FIGURE = "This scene has no figure to print. The talk's web page shows it."


def printed(session: Session, waiting: Waiting) -> Figure | str:
    """The figure of the scene on screen, whatever Export was last set to, or why it has none."""
    waiting()
    view = changed(session.study.view, export={"figure": session.study.view.export.figure, "letters": False})
    if view.page == "papers" and view.papers.section == "findings":
        return _NO_FIGURE
    if view.page == "workbench" and view.enlarged in view.panels:
        view = changed(view, panels=[view.enlarged])
    page, session = PAGES[view.page], replace(session, study=changed(session.study, view=view))
    try:
        settled(session, waiting)
        if of_data := next(iter(page.data_figures(session).values()), None):
            return finishing.finished(of_data(), view.export)
        if own := page.own_figure:
            return finishing.describe(session.study, lambda study: own(replace(session, study=study)))
        return _NO_FIGURE if view.shows_results else api.describe(session.study)
    except InputError as error:
        return sentence(error.cause)
