"""The Fit page's frame. Its modules bring in SciPy and pandas, so they are imported when it is first drawn."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from reachlab.components import html
from reachlab.components.figures.description import Figure
from reachlab.components.runtime.gestures import HANDLERS, Gesture, do, gesture
from reachlab.components.runtime.page import Page, Region, Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.frames import region

_STAGE = {"head": "row", "status": "", "stage": "", "details": ""}
_SIDE = ("reading_card", "learners_card", "method_card")


def _part(name: str) -> Any:
    return import_module(f"{__package__}.{name}")


@gesture
def on_fit_page(session: Session, what: str, **arguments: Any) -> Session:
    """Every gesture of this page comes through here, since a restarted server may not have imported it yet."""
    _part("regions")
    return HANDLERS[what](session, **arguments)


def act(handler: Callable[..., Session], **arguments: Any) -> Gesture:
    """`do`, for a gesture of this page."""
    return do(on_fit_page, what=handler.__name__, **arguments)


def open_data(session: Session, key: str, name: str) -> Session:
    return _part("opening").open_data(session, key, name)


def open_analysis(session: Session, key: str, name: str) -> Session:
    return _part("opening").open_analysis(session, key, name)


def with_data(screen: Screen, figure: Figure) -> Figure:
    """The workbench's figure, with the data that "Use in workbench" carried over."""
    return _part("regions").overlaid(screen, figure) if screen.session.upload else figure


def reaches_loaded(screen: Screen) -> Any:
    """The file that is open here, as far as it has been read, for the Plan page."""
    return screen.once(_part("loading").loaded) if screen.session.upload else None


def _late(module: str, name: str) -> Region:
    return lambda screen: getattr(_part(module), name)(screen)


def _layout() -> Any:
    stage = html.Div([region(f"fit-{name}", classes) for name, classes in _STAGE.items()], className="canvas")
    side = html.Aside([region(f"fit-{name}", "card") for name in _SIDE], className="side")
    return html.Div([stage, side], className="fit with-side")


PAGE = Page(
    "Fit",
    _layout,
    {f"fit-{name}": _late("regions" if name in _STAGE else "side", name) for name in (*_STAGE, *_SIDE)},
    report=_late("on_show", "report_on_show"),
    export=lambda session: _part("state").analysis_of(session).export,
    with_export=lambda session, export: _part("state").with_export(session, export),
)
