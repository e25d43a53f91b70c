"""Controls that set one field of the item in the inspector."""

from dataclasses import dataclass
from typing import Any

from reachlab.components import html
from reachlab.components.figures.scales import round_step
from reachlab.components.pages.workbench import editing
from reachlab.components.runtime.gestures import Gesture, do, on
from reachlab.components.widgets.controls import text_box
from reachlab.models.paradigms import Paradigm


@dataclass(frozen=True)
class ItemAddress:
    """Where an item is: the id of one in a lane, and the path into it if that is a repeat."""

    item: str
    path: tuple[str | int, ...] = ()

    def within(self, *path: str | int) -> "ItemAddress":
        return ItemAddress(self.item, (*self.path, *path))

    def do(self, handler: Any, **arguments: Any) -> Gesture:
        return do(handler, item=self.item, path=list(self.path), **arguments)

    def set(self, *field: str | int) -> Gesture:
        return self.within(*field).do(editing.set_field)


@dataclass(frozen=True)
class Scrubbing:
    """The values that dragging a number's label goes through."""

    low: float
    high: float
    grain: float = 1


COUNTS = Scrubbing(1, 100_000)


def perturbations(paradigm: Paradigm) -> Scrubbing:
    return Scrubbing(-paradigm.limit, paradigm.limit, round_step(paradigm.size, 30))


def number(
    label: str,
    value: float | None,
    gesture: Gesture,
    tip: str,
    scale: Scrubbing,
    unit: str = "",
    name: str | None = None,
    also: str = "inspector",
    empty: str = "none",
) -> html.Label:
    """A box to type a number in, between words that can be dragged sideways to change it. `also` is its region."""
    drag = {"gesture": gesture | {"also": [also, "lanes"]}, "at": value or 0, **vars(scale)}

    def handle(words: str) -> html.Span:
        return html.Span(words, title="Drag sideways to change the number", **on(scrub=drag))

    box = text_box(value, gesture, tip, placeholder=empty, name=name)
    return html.Label([handle(label), box, handle(unit)], className="labelled")


def field(at: ItemAddress, item: Any, key: str, label: str, tip: str, scale: Scrubbing, unit: str = "") -> html.Label:
    return number(label, getattr(item, key), at.set(key), tip, scale, unit, key)
