"""A region's JSON for a page without a server: its gestures go, and its sliders pick among recorded values."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import orjson

from reachlab.components.runtime.gestures import Gesture, on

Node = dict[str, Any]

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
