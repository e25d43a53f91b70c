"""The declaration of a page, what its regions are given to draw from, and drawing those that have changed."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import orjson

from reachlab.components import adapter, html
from reachlab.components.figures.description import Figure
from reachlab.components.figures.palette import DARK, LIGHT
from reachlab.components.figures.report import Report
from reachlab.components.figures.screen import Look
from reachlab.components.runtime.failures import told
from reachlab.components.runtime.gestures import Gesture
from reachlab.components.runtime.session import Session
from reachlab.models.study.export_view import ExportView
from reachlab.models.study.study import Study
from reachlab.models.study.view import PageName

Found = TypeVar("Found")

TITLES: dict[PageName, str] = {
    "workbench": "Workbench",
    "reach": "One reach",
    "papers": "Papers",
    "explore": "Sweeps & cohorts",
    "fit": "Fit",
    "plan": "Plan",
    "task": "Try it",
}
"""In the header's order. Each page is `pages/NAME/page.py`."""


@dataclass
class Screen:
    """One drawing of one session."""

    session: Session
    dragging: Gesture | None = None
    """The gesture, while it is in mid-drag."""
    recorded: bool = False
    """Whether it is drawn for a file, which does not wait for work that the page would only fill in later."""
    again_ms: int | None = None
    _memo: dict[Any, Any] = field(default_factory=dict)

    @property
    def study(self) -> Study:
        return self.session.study

    def again(self, ms: int = 200) -> None:
        """Ask to be drawn again soon, because work is still under way."""
        self.again_ms = min(ms, self.again_ms or ms)

    def once(self, compute: Callable[["Screen"], Found]) -> Found:
        """What several regions need, computed for the first."""
        if compute not in self._memo:
            self._memo[compute] = compute(self)
        return self._memo[compute]

    def look(self, **settings: Any) -> Look:
        """How figures are drawn: larger, thicker and perhaps dark in the lab-meeting view."""
        if not self.session.presenting:
            return Look(**settings)
        return replace(Look(DARK if self.study.view.dark else LIGHT, font=16, line=3.2), **settings)


Region = Callable[[Screen], Any]
Overlay = Callable[[Screen, Figure], Figure]
"""Adds what one page holds to another page's figure."""


@dataclass(frozen=True)
class Page:
    title: str
    """Regions are kept from one drawing to the next for as long as this stays the same."""
    layout: Callable[[], Any]
    """The frame that stays, with an empty element for each region."""
    regions: Mapping[str, Region]
    """What fills each of those elements, by id. A region is sent only when it has changed."""
    live: tuple[str, ...] = ()
    """The regions that follow a drag. The others wait for its end."""
    report: Callable[[Screen], Report] = lambda _: Report()
    """What Export offers and a talk prints. Its first exhibit is the one on screen."""
    export: Callable[[Session], ExportView] = lambda session: session.study.view.export
    with_export: Callable[[Session, ExportView], Session] = lambda session, export: session.with_view(export=export)
    """Where the choices of the Export dialog are kept, if that is not in the study."""


def draw(screen: Screen, page: Page, around: Mapping[str, Region]) -> tuple[dict[str, str], dict[str, int]]:
    """The JSON of each region that differs from what is on screen, and the checksums of all."""
    before = screen.session.drawn
    if before.get("page") != (which := zlib.crc32(page.title.encode())):
        before = {}
    regions = {**around, **page.regions}
    names = [*page.live, *screen.dragging.get("also", ())] if screen.dragging and before else list(regions)
    texts = {name: json_of(_filled(regions[name], screen)) for name in names if name in regions}
    drawn = before | {name: zlib.crc32(text) for name, text in texts.items()} | {"page": which}
    if not before:
        texts["page"] = json_of(page.layout())
    return {name: text.decode() for name, text in texts.items() if drawn[name] != before.get(name)}, drawn


def _filled(region: Region, screen: Screen) -> Any:
    try:
        return region(screen)
    except Exception as error:
        return html.P(told(error, "A region", study=screen.study), className="problem", role="alert")


def json_of(content: Any) -> bytes:
    return orjson.dumps(content, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY)


def _plain(part: Any) -> Any:
    """A component as its type and props; else a NumPy value that orjson does not take as it is."""
    return adapter.described(part) or part.tolist()
