"""What each legend lists, and how its entries are set within the room that it has."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from reachlab.components.figures.curves import WATCHED
from reachlab.components.figures.description import Entry, Figure, Panel, Series
from reachlab.components.figures.geometry import entries_of
from reachlab.components.figures.outcomes import PINNED
from reachlab.models.study.looks import dashes_of

if TYPE_CHECKING:
    from reachlab.components.export.lettering import Type

# In font sizes.
HANDLE, HANDLE_GAP, COLUMN_GAP = 2.0, 0.45, 1.1


@dataclass(frozen=True)
class Legend:
    heading: str = ""
    entries: tuple[Entry, ...] = ()
    columns: int = 1
    width: float = 0.0
    height: float = 0.0
    indent: float = 0.0
    """Where the entries start, if the heading stands to their left and not above."""


def legends_of(figure: Figure) -> list[Legend]:
    """A legend for each panel. It is empty if earlier legends list all its entries."""
    named = [series for panel in figure.panels for series in _named(panel)]
    legends, said = [], set[Entry]()
    for panel in figure.panels:
        entries = _entries(panel)
        if figure.ordered_freely:  # any of its panels may come first, so several list the same
            listed = {(entry.label, entry.kind) for entry in said}
            entries = tuple(entry for entry in entries if (entry.label, entry.kind) not in listed)
        in_doubt = figure.columns == 1 and not panel.title and not figure.study.view.shows_results
        heading = _whose(figure, panel, named) if in_doubt else ""
        again = heading or (figure.columns == 1 and (len(entries) <= 3 or panel.key == "test"))
        legends.append(Legend(heading, entries if again or not said.issuperset(entries) else ()))
        said.update(entries)
    return legends


def set_within(legend: Legend, font: "Type", room: float, height: float = 0.0) -> Legend:
    """The legend in the fewest rows that fit the width `room` or, given a `height`, the fewest columns that fit it."""
    em, heading = font.size, font.wrapped(legend.heading, room)
    if not legend.entries:
        return Legend(heading, width=font.width(heading), height=font.height(heading))
    entries = tuple(replace(e, label=font.wrapped(e.label, room - (HANDLE + HANDLE_GAP) * em)) for e in legend.entries)
    best = None
    for rows in sorted({math.ceil(len(entries) / n) for n in range(1, min(len(entries), 16) + 1)}, reverse=True):
        columns = np.array_split(np.array(entries), math.ceil(len(entries) / rows))  # as matplotlib deals them
        width = sum(max(font.width(entry.label) for entry in column) for column in columns)
        width += em * (len(columns) * (HANDLE + HANDLE_GAP + COLUMN_GAP) - COLUMN_GAP)
        tall = max(sum(font.height(entry.label) for entry in column) for column in columns)
        if best and (width > room or best.height <= height):
            break
        best = Legend(heading, entries, len(columns), max(width, font.width(heading)), tall + font.height(heading))
        indent = font.width(heading) + COLUMN_GAP * em
        if heading and not height and "\n" not in heading and indent + width <= room:
            best = replace(best, width=indent + width, height=tall, indent=indent)
    assert best
    return best


def _entries(panel: Panel) -> tuple[Entry, ...]:
    return tuple(entry for entry in entries_of(panel) if not entry.hidden)


def _named(panel: Panel) -> list[Series]:
    """The labelled series of the groups' models as they are now."""
    others = ("data", "schedule", "people")
    models = (series.meta.get("model", "") for series in panel.series)
    return [s for s, m in zip(panel.series, models, strict=True) if s.label and m not in others and PINNED not in m]


def _whose(figure: Figure, panel: Panel, named: list[Series]) -> str:
    """The one group and the one model that a panel shows, unless the figure leaves no doubt of them."""
    titles = {model.label: model.title for model in figure.study.models}
    lanes = {lane.label for lane in figure.strip if figure.study.view.export.strip}
    listed, parts = {entry.label for entry in _entries(panel)}, []
    for key in ("group", "model"):
        here, everywhere = ({series.meta.get(key, "") for series in among} for among in (_named(panel), named))
        name = here.pop() if len(here) == 1 else ""
        if key == "model":
            everywhere |= set(dashes_of(figure.study)) if figure.study.view.pinned else set()
            doubt = len(everywhere - {""}) > 1 and panel.note != WATCHED  # that posterior is no model's
            name = titles.get(name, name)
        else:
            doubt = len(everywhere | lanes) > 1 or not (lanes or any(series.label == name for series in named))
        if name and doubt and name not in listed:
            parts.append(name)
    return ", ".join(parts)
