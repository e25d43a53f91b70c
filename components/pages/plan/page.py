"""The Plan page's frame. Its tabs bring in SciPy and pandas, so each is imported when it is first drawn."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from reachlab.components import html
from reachlab.components.pages.plan import design_gestures, gestures  # noqa: F401
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import Page, Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import choice
from reachlab.components.widgets.frames import region

TABS = {"power": "Participants needed", "design": "Design"}
"""By the name of its module in this folder, each tab's title.

The module has `head`, `status`, `stage` and `side`, and `report` for Export. Each takes the screen and a `Planner`.
Its gestures belong in a light module that this one imports, since a restarted server may not have drawn the tab yet.
"""


@gesture
def show_plan_tab(session: Session, value: str) -> Session:
    return session.with_state(gestures.PlanInView, tab=value)


def _tab_of(session: Session) -> str:
    return session.state(gestures.PlanInView).tab


def _layout() -> Any:
    canvas = html.Div([region("plan-head", "row"), region("plan-status"), region("plan-stage")], className="canvas")
    return html.Div([canvas, html.Aside(region("plan-side", "card"), className="side")], className="plan with-side")


def page_with(read_data: Callable[[Screen], Any]) -> Page:
    """The Plan page. `read_data` gives the file that is open on the Fit page, which serves as the pilot."""

    def of_tab(name: str, screen: Screen) -> Any:
        from reachlab.components.pages.plan.work import Planner

        return getattr(import_module(f"{__package__}.{_tab_of(screen.session)}"), name)(screen, Planner(read_data))

    def head(screen: Screen) -> list[Any]:
        tabs = choice(TABS, _tab_of(screen.session), do(show_plan_tab), "What to plan", "plan-tab")
        return [tabs, html.Span(className="gap"), *of_tab("head", screen)]

    regions = {f"plan-{name}": partial(of_tab, name) for name in ("status", "stage", "side")}
    return Page(
        "Plan",
        _layout,
        {"plan-head": head, **regions},
        report=partial(of_tab, "report"),
    )
