"""Drawing a scene as the lab-meeting view does, and again at several values of each of its sliders.

What is kept needs no server: its gestures go, and its sliders pick among the recorded values.
"""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import orjson

from reachlab.components.chrome.site import page_of
from reachlab.components.figures.timeline import shown_span
from reachlab.components.pages.workbench.why import frames_at
from reachlab.components.runtime.gestures import HANDLERS, Gesture, on
from reachlab.components.runtime.page import Screen, draw, json_of
from reachlab.components.runtime.session import Session
from reachlab.models.errors import InputError
from reachlab.models.study.embedding import pack

MAX_FRAMES = 400
"""Of a longer design, the cursor reads only every few steps."""
_FOR_THE_SPEAKER = (
    "inspector", "tools", "readout-tabs", "reach-toolbar", "reach-inspector", "explore-settings",
    "explore-foot", "fit-head", "fit-reading_card", "fit-learners_card", "fit-method_card", "plan-side",
    "task-head",
)  # fmt: skip
_GESTURES = (
    "click",
    "change",
    "keys",
    "itemkeys",
    "drag",
    "drop",
    "slide",
    "out",
    "span",
    "pick",
    "pan",
    "now",
    "scrub",
)
_PARTS = 20
_ORDER = (0, 20, 10, 4, 16, 2, 6, 8, 12, 14, 18)
"""Which twentieths of its range a slider is recorded at. The first few already span it, in case room runs out."""

Node = dict[str, Any]
Waiting = Callable[[], None]
"""Is called while a drawing waits for background work. It may raise to stop it."""


class _OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Picture:
    """One drawing of a scene. Both parts are JSON, packed as a link is, so users' text cannot be taken for markup."""

    regions: str
    frames: str
    """What the cursor shows, by position."""

    @property
    def size(self) -> int:
        return len(self.regions) + len(self.frames)


@dataclass(frozen=True)
class Slide:
    kept: Picture
    sliders: list[list[Picture | None]] = field(default_factory=list)
    """For each place of each slider, the regions that differ there. None is the place at which the scene was kept."""
    asks: bool = False
    """Whether it has an answer to show."""


@dataclass
class Slider:
    """A slider of the page, with the values at which the scene has been drawn."""

    props: Node
    """As the scene was kept."""
    values: list[float] = field(default_factory=list)

    @property
    def gesture(self) -> Gesture:
        return orjson.loads(self.props["data-change"])

    @property
    def name(self) -> str:
        return self.props["aria-label"]

    @property
    def wanted(self) -> list[float]:
        """Round values across its range, without the one that it has."""
        low, high, step = (self.props[key] for key in ("min", "max", "step"))
        places = (low + (high - low) * share / _PARTS for share in _ORDER)
        if self._log:
            values = [min(max(float(f"{10**at:.2g}"), 10**low), 10**high) for at in places]
        else:
            values = [min(max(round(at / step) * step, low), high) for at in places]
        rounded = dict.fromkeys(float(f"{value:.10g}") for value in values)
        return [value for value in rounded if not math.isclose(value, self._own, rel_tol=1e-6)]

    @property
    def places(self) -> list[float | None]:
        """The values from left to right. None is the scene's own."""
        return sorted([None, *self.values], key=lambda value: self._own if value is None else value)

    def label(self, value: float | None) -> str:
        return self.props["aria-valuetext"] if value is None else f"{value:.4g}"

    @property
    def _log(self) -> bool:
        return self.props.get("data-log") == "true"

    @property
    def _own(self) -> float:
        """One that is off comes before all its values."""
        if self.props["aria-valuetext"] == "off":
            return -math.inf
        return 10 ** self.props["value"] if self._log else self.props["value"]


@dataclass(frozen=True)
class _Drawing:
    regions: dict[str, bytes]
    frames: str

    @property
    def size(self) -> int:
        """In the file, nearly."""
        return len(pack(b"".join(self.regions.values()))) + len(self.frames)


@dataclass
class RecordedScene:
    """One scene. It is drawn as it was kept first, and then at other values for as long as there is room."""

    kept: _Drawing
    session: Session | None = None
    sliders: list[Slider] = field(default_factory=list)
    _moved: dict[tuple[int, float], _Drawing] = field(default_factory=dict)

    @classmethod
    def of_page(cls, session: Session, waiting: Waiting) -> "RecordedScene":
        kept, drawn = _drawing(session, waiting)
        sliders = [slider for text in kept.regions.values() for slider in sliders_in(orjson.loads(text))]
        return cls(kept, replace(session, drawn=drawn), sliders)

    @classmethod
    def of_content(cls, content: Any) -> "RecordedScene":
        return cls(_Drawing({"page": json_of(content)}, pack(b"{}")))

    def record(self, slider: Slider, seconds: float, room: float, waiting: Waiting) -> int:
        """Draws at the slider's values until it has used so much CPU time or so many bytes. Gives the bytes."""
        assert self.session
        deadline, used = time.process_time() + seconds, 0
        arguments = {key: value for key, value in slider.gesture.items() if key not in ("do", "also")}

        def in_time() -> None:
            waiting()
            if time.process_time() > deadline:
                raise _OutOfTime

        for value in slider.wanted if len(self.kept.frames) < room else ():
            try:
                in_time()
                drawing, _ = _drawing(HANDLERS[slider.gesture["do"]](self.session, **arguments, value=value), in_time)
            except InputError:  # a value that does not go with the others
                continue
            except _OutOfTime:
                break
            if used + (size := drawing.size) > room:
                break
            used += size
            slider.values.append(value)
            self._moved[self.sliders.index(slider), value] = drawing
        return used

    def slide(self, bar: Any) -> Slide:
        def picture(drawing: _Drawing, moved: tuple[Slider, float] | None) -> Picture:
            regions = {name: inert(orjson.loads(text), self.sliders, moved) for name, text in drawing.regions.items()}
            texts = {
                name: json_of(each).decode() for name, each in (regions | ({} if moved else {"talk": bar})).items()
            }
            return Picture(pack(orjson.dumps(texts)), drawing.frames)

        sliders = [
            [None if value is None else picture(self._moved[index, value], (slider, value)) for value in slider.places]
            for index, slider in enumerate(self.sliders)
        ]
        return Slide(picture(self.kept, None), sliders)


def settled(session: Session, waiting: Waiting) -> tuple[Screen, dict[str, str], dict[str, int]]:
    """The screen once its background work is done, the regions that differ from the session's, and all checksums."""
    while True:
        page = page_of(screen := Screen(session, recorded=True))
        shown = {name: each for name, each in page.regions.items() if name not in _FOR_THE_SPEAKER}
        regions, drawn = draw(screen, replace(page, regions=shown), {})
        if not screen.again_ms:
            return screen, regions, drawn
        waiting()
        time.sleep(0.15)


def _drawing(session: Session, waiting: Waiting) -> tuple[_Drawing, dict[str, int]]:
    screen, regions, drawn = settled(session, waiting)
    frames = _frames(screen) if session.study.view.page == "workbench" else {}
    return _Drawing({name: text.encode() for name, text in regions.items()}, pack(orjson.dumps(frames))), drawn


def _frames(screen: Screen) -> dict[str, Any]:
    low, high = shown_span(screen.study)
    positions = range(math.ceil(low), math.floor(high) + 1)
    if len(positions) <= MAX_FRAMES:
        return frames_at(screen, positions)
    chosen = (*positions[:: math.ceil(len(positions) / MAX_FRAMES)], positions[-1])
    return {key: frame for at in chosen for key, frame in frames_at(screen, range(at, at + 1)).items()}


def props_in(node: Any) -> Iterator[Node]:
    """Those of the node, and of all within it."""
    if isinstance(node, list):
        for each in node:
            yield from props_in(each)
    elif isinstance(node, dict):
        yield node["props"]
        yield from props_in(node["props"].get("children"))


def sliders_in(node: Any) -> Iterator[Slider]:
    return (Slider(props) for props in props_in(node) if _is_slider(props))


def inert(node: Any, sliders: list[Slider], moved: tuple[Slider, float] | None = None) -> Any:
    """The node as a talk shows it, where one slider may have been `moved` to a value."""
    if isinstance(node, list):
        return [inert(each, sliders, moved) for each in node]
    if not isinstance(node, dict):
        return node
    kind, props = node["type"], dict(node["props"])
    if _is_slider(props):
        return {"type": kind, "props": _recorded(props, sliders, moved)}
    if _is_tool(kind, props):
        return None
    if [props.pop(f"data-{name}") for name in _GESTURES if f"data-{name}" in props] and kind != "Div":
        props.pop("title", None)  # which says what a click would do
        props |= {"aria-disabled": True, "tabIndex": -1}
        if kind == "Field":
            props["readOnly" if props.get("type") == "text" else "disabled"] = True
    if kind == "Plot":
        props |= {"click": None, "keys": None}
    if kind == "Cursor":
        props["version"] = moved and [sliders.index(moved[0]), moved[1]]
    if "children" in props:
        props["children"] = inert(props["children"], sliders, moved)
    return {"type": kind, "props": props}


def _is_slider(props: Node) -> bool:
    return props.get("type") == "range" and "data-change" in props


def _is_tool(kind: str, props: Node) -> bool:
    """Whether it only does something, and shows nothing of the scene."""
    classes = set((props.get("className") or "").split())
    if kind == "Button" and "data-click" in props and "aria-pressed" not in props:
        return bool(classes & {"plain", "primary", "icon-button"}) and "dot" not in classes
    return bool(classes & {"menu", "button", "match", "palette", "divider"})


def _recorded(props: Node, sliders: list[Slider], moved: tuple[Slider, float] | None) -> Node:
    index = next((at for at, each in enumerate(sliders) if each.props["data-change"] == props["data-change"]), None)
    slider = Slider(props) if index is None else sliders[index]
    places = slider.places
    at = places.index(moved[1] if moved and moved[0] is slider else None)
    return props | {
        **on(change={"do": "move_slider", "slider": index}, log=False, recorded=True),
        **{"min": 0, "max": len(places) - 1, "step": 1, "value": at, "disabled": not slider.values},
        "style": {"--gaps": max(len(places) - 1, 1)},
        "title": f"Computed in advance at {', '.join(map(slider.label, places))}",
    }
