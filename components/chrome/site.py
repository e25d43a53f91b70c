"""The pages by name, and the way to them for a file that is dropped on any of them."""

from pathlib import PurePath

from reachlab.components.pages import explore
from reachlab.components.pages.fit import page as fit
from reachlab.components.pages.papers import page as papers
from reachlab.components.pages.reach import page as reach
from reachlab.components.pages.workbench import page as workbench
from reachlab.components.runtime import file_store
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.session import Session
from reachlab.models.errors import InputError
from reachlab.models.study import files

PAGES = {
    "workbench": workbench.page_with(fit.with_data),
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
        session = session.opened(files.read(file_store.read(key), name)).with_notice(f"Opened {name}.")
    except InputError as error:
        session = session.with_effect(problem=f"{name}: {error}")
    return session.with_effect(forget=key)
