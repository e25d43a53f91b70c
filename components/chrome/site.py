"""The pages by name, and the way to them for a file that is dropped on any of them."""

from pathlib import PurePath

import dash

from reachlab.components.chrome.table_view import with_table
from reachlab.components.figures.report import Report
from reachlab.components.pages.explore import page as explore
from reachlab.components.pages.fit import page as fit
from reachlab.components.pages.fit.dropped import analysis_among, files_in
from reachlab.components.pages.papers import page as papers
from reachlab.components.pages.plan import page as plan
from reachlab.components.pages.reach import page as reach
from reachlab.components.pages.task import page as task
from reachlab.components.pages.workbench import page as workbench
from reachlab.components.pages.workbench.pasting import opened_schedule
from reachlab.components.runtime import file_store
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.page import Page, Screen
from reachlab.components.runtime.session import Session
from reachlab.models.errors import InputError
from reachlab.models.study import files

PAGES = {
    "workbench": workbench.page_with(fit.with_data),
    "reach": reach.PAGE,
    "papers": papers.PAGE,
    "explore": explore.PAGE,
    "fit": fit.PAGE,
    "plan": plan.page_with(fit.reaches_loaded),
    "task": task.PAGE,
}


def page_of(screen: Screen) -> Page:
    """What the screen shows: the page of the study's view, or one of its tables alone."""
    return with_table(PAGES[screen.study.view.page], screen)


def report_on(screen: Screen) -> Report:
    """All that the screen's page can show, led by what it does show."""
    return page_of(screen).report(screen)


def register_pages() -> None:
    """Gives each page its address in Dash's registry, which is where the browser learns them too."""
    for order, (name, page) in enumerate(PAGES.items()):
        title = f"{page.title} · reachlab"
        dash.register_page(name, path=f"/{name}", name=page.title, title=title, order=order, layout=page.layout)


@gesture
def open_file(session: Session, key: str, name: str) -> Session:
    """A study or a figure opens as the study, and a schedule adds its lanes; data and analyses go to the Fit page."""
    session = session.with_view(table=None)
    try:
        if analysis_among(file_store.read(key), name):
            return fit.open_analysis(session, key, name)
        if PurePath(name).suffix.lower() not in files.SUFFIXES:
            dropped = files_in(file_store.read(key), name)
            return opened_schedule(session, dropped) or fit.open_data(session, key, name)
        study = files.read(file_store.read(key), name)
    except InputError as error:
        return session.with_effect(problem=f"{name}: {error}")  # a place in a file is named as the file spells it
    return session.replaced(study, PurePath(name).stem).with_notice(f"Opened {name}.")
