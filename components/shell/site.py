"""The pages by name, and the way to them for a file that is dropped on any of them."""

from pathlib import PurePath

from reachlab.components.pages import explore, papers
from reachlab.components.pages.fit import page as fit
from reachlab.components.pages.reach import page as reach
from reachlab.components.pages.workbench import page as workbench
from reachlab.components.shell import locker
from reachlab.components.shell.gestures import gesture
from reachlab.components.shell.session import Session
from reachlab.models import files
from reachlab.models.errors import InputError

PAGES = {
    "workbench": workbench.PAGE,
    "reach": reach.PAGE,
    "papers": papers.PAGE,
    "explore": explore.PAGE,
    "fit": fit.PAGE,
}


@gesture
def open_file(session: Session, key: str, name: str) -> Session:
    """A study or a figure opens as the study; anything else is data for the Fit page."""
    try:
        if PurePath(name).suffix.lower() not in files.SUFFIXES:
            return fit.open_data(session, key, name)
        session = session.opened(files.read(locker.read(key), name)).with_notice(f"Opened {name}.")
    except InputError as error:
        session = session.with_effect(problem=f"{name}: {error}")
    return session.with_effect(forget=key)
