"""The pages by name, and the way to them for a gesture, or for a file that is dropped on any of them.

A page is imported when it is first needed, so that the first plot waits for no other.
"""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import PurePath
from typing import Any

import dash

from reachlab.components.chrome.table_view import with_table
from reachlab.components.figures.description import Figure
from reachlab.components.figures.report import Report
from reachlab.components.pages.workbench.pasting import opened_schedule
from reachlab.components.runtime import file_store
from reachlab.components.runtime.dropped import analysis_among, files_in
from reachlab.components.runtime.gestures import HANDLERS, gesture
from reachlab.components.runtime.page import TITLES, Page, Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import Upload
from reachlab.models.errors import InputError
from reachlab.models.study import files
from reachlab.models.study.view import PageName


@cache
def page_named(name: PageName) -> Page:
    """Pages do not import each other, so those that use the Fit page's data are given it here."""
    if name == "workbench":
        return _module(name).page_with(_with_data)
    return _module(name).page_with(_data_loaded) if name == "plan" else _module(name).PAGE


def _module(name: PageName) -> Any:
    return import_module(f"reachlab.components.pages.{name}.page")


def _with_data(screen: Screen, figure: Figure) -> Figure:
    return _module("fit").overlaid(screen, figure) if screen.session.state(Upload).overlaid else figure


def _data_loaded(screen: Screen) -> Any:
    return screen.once(_module("fit").loaded) if screen.session.upload else None


def handler_named(name: str, session: Session) -> Callable[..., Session]:
    """A server that has just started may not have imported the gesture's page yet. It is usually the one on screen."""
    for page in (session.study.view.page, *TITLES):
        if name in HANDLERS:
            break
        _module(page)
    return HANDLERS[name]


def page_of(screen: Screen) -> Page:
    """What the screen shows: the page of the study's view, or one of its tables alone."""
    return with_table(page_named(screen.study.view.page), screen)


def report_on(screen: Screen) -> Report:
    """All that the screen's page can show, led by what it does show."""
    return page_of(screen).report(screen)


def register_pages() -> None:
    """Gives each page its address in Dash's registry, which is where the browser learns them too."""
    for order, (name, title) in enumerate(TITLES.items()):
        layout = partial(_layout_of, name)
        dash.register_page(name, path=f"/{name}", name=title, title=f"{title} · reachlab", order=order, layout=layout)


def _layout_of(name: PageName) -> Any:
    return page_named(name).layout()


@gesture
def open_file(session: Session, key: str, name: str) -> Session:
    """A study or a figure opens as the study, and a schedule adds its lanes; data and analyses go to the Fit page."""
    session = session.with_view(table=None)
    try:
        if analysis_among(file_store.read(key), name):
            return _module("fit").open_analysis(session, key, name)
        if PurePath(name).suffix.lower() not in files.SUFFIXES:
            dropped = files_in(file_store.read(key), name)
            return opened_schedule(session, dropped) or _module("fit").open_data(session, key, name)
        study = files.read(file_store.read(key), name)
    except InputError as error:
        return session.with_effect(problem=f"{name}: {error}")  # a place in a file is named as the file spells it
    return session.replaced(study, PurePath(name).stem).with_notice(f"Opened {name}.")
