"""The Plan page's frame, and its two tabs."""

from collections.abc import Callable
from functools import partial
from typing import Any

from reachlab.components import html
from reachlab.components.pages.plan import design, power
from reachlab.components.pages.plan.state import PlanInView
from reachlab.components.pages.plan.work import Planner
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import TITLES, Page, Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import choice
from reachlab.components.widgets.frames import region

_TITLES = {"power": "Participants needed", "design": "Design"}
_TABS = {"power": power, "design": design}
"""Each has `head`, `status`, `stage`, `side` and `report`, which take the screen and a `Planner`."""


@gesture
def show_plan_tab(session: Session, value: str) -> Session:
    return session.with_state(PlanInView, tab=value)


def _tab_of(session: Session) -> str:
    return session.state(PlanInView).tab


def _layout() -> Any:
    canvas = html.Div([region("plan-head", "row"), region("plan-status"), region("plan-stage")], className="canvas")
    return html.Div([canvas, html.Aside(region("plan-side", "card"), className="side")], className="plan with-side")


def page_with(read_data: Callable[[Screen], Any]) -> Page:
    """The Plan page. `read_data` gives the file that is open on the Fit page, which serves as the pilot."""
    planner = Planner(read_data)

    def of_tab(name: str, screen: Screen) -> Any:
        return getattr(_TABS[_tab_of(screen.session)], name)(screen, planner)

    def head(screen: Screen) -> list[Any]:
        tabs = choice(_TITLES, _tab_of(screen.session), do(show_plan_tab), "What to plan", "plan-tab")
        return [tabs, html.Span(className="gap"), *of_tab("head", screen)]

    regions = {f"plan-{name}": partial(of_tab, name) for name in ("status", "stage", "side")}
    return Page(
        TITLES["plan"],
        _layout,
        {"plan-head": head, **regions},
        report=partial(of_tab, "report"),
    )
