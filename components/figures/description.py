"""A figure as plain data. Plotly draws it on screen and matplotlib in files; neither decides anything.

All text is plain text, never markup. A NaN in a series breaks its line.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from reachlab.models.fields import Array
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study

Span = tuple[float, float]
Ticks = tuple[tuple[float, str], ...]
LOG_NOTE = ", log scale"


@dataclass(frozen=True)
class Style:
    hue: int | None = None
    """Which of the page's colours; None is ink. On one page a hue means one thing, such as a group."""
    variant: int = 0
    """Tells series of one hue apart, by dash and shade."""
    emphasis: Literal["strong", "normal", "thin", "ghost", "guide"] = "normal"
    """A ghost is an earlier state, and a guide is what curves are read against, such as the perturbation."""
    level: float | None = None
    """From 0 to 1: a place on an ordered ramp of colours, in place of the hue."""
    part: int | None = None
    """Which of the colours for the parts of one learner, such as its states, in place of the hue."""
    rotation: float | None = None
    """A context's rotation in degrees: a place on a diverging scale of colours, in place of the hue."""


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    """Its legend entry. Series with one label share it, and an empty label has none."""
    x: Array
    y: Array
    style: Style = Style()
    kind: Literal["line", "points", "bars", "share"] = "line"
    """The shares of a panel have the same x, and are stacked as bands. Its ghosts make a stack of their own."""
    low: Array | None = None
    high: Array | None = None
    """With `low`, a band around a line, or error bars on points and bars."""
    width: float = 0.8
    """Of each bar, in units of x."""
    stepped: bool = False
    """Whether a line holds each value for a whole step, and jumps between steps."""
    meta: Mapping[str, str] = field(default_factory=dict)
    """Its group, model and signal (the CSV column)."""


@dataclass(frozen=True)
class Entry:
    """One line of a legend."""

    label: str
    style: Style
    kind: Literal["line", "points", "bars", "share", "stretch"] = "line"
    """A stretch stands for the panel's shaded marks."""
    names: Literal["group", "model", "signal"] | None = field(default=None, compare=False)
    """Which part of its `meta` it stands for."""
    meta: Mapping[str, str] = field(default_factory=dict, compare=False)
    """That of the one series whose value goes beside it on screen."""
    hidden: bool = False
    """Whether its series are switched off. Only the screen lists it then."""


@dataclass(frozen=True)
class Mark:
    """A place or a stretch along one axis of a panel."""

    start: float
    end: float | None = None
    """None makes a rule; otherwise the stretch is shaded."""
    label: str = ""
    kind: Literal["faint", "dashed", "highlight"] = "faint"
    axis: Literal["x", "y"] = "x"


@dataclass(frozen=True, eq=False)
class Heatmap:
    x: Array
    y: Array
    """The cells' centres, evenly spaced."""
    values: Array
    """(len(y), len(x))"""
    label: str
    diverging: bool = False
    """Whether the colours part at zero."""
    settings: tuple[Array, Array] | None = None
    """The values that its columns and its rows stand for, where the centres are not exactly those."""


@dataclass(frozen=True)
class Axis:
    label: str = ""
    """With its unit."""
    span: Span | None = None
    """None fits the data."""
    ticks: Ticks | None = None
    """Named positions, for categories or a log scale; None picks round numbers."""
    log: bool = False
    """Whether a position is the logarithm of a value, to base 10."""

    @property
    def name(self) -> str:
        """The label without the note on its scale."""
        return self.label.removesuffix(LOG_NOTE)

    def values_at(self, positions: Array) -> Array:
        return 10**positions if self.log else positions


@dataclass(frozen=True, eq=False)
class Panel:
    key: str
    """Unique in its figure."""
    x: Axis
    y: Axis
    series: tuple[Series, ...] = ()
    title: str = ""
    marks: tuple[Mark, ...] = ()
    heatmap: Heatmap | None = None
    note: str = ""
    """A few words that the reader needs, such as whose posterior this is."""
    legend: tuple[Entry, ...] | None = None
    """None lists the series by their labels."""
    weight: float = 1.0
    """Its height on screen, against the others of a stack."""


@dataclass(frozen=True)
class Lane:
    """A group's sequence on the x axis. `lane_pictures.py` says how it looks."""

    group: Group
    hue: int | None
    offset: int
    """What is added to a step's number to give its position."""

    @property
    def label(self) -> str:
        return self.group.name


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    panels: tuple[Panel, ...]
    """In reading order."""
    study: Study
    """The study that makes this figure."""
    columns: int = 1
    shared_x: bool = False
    """Whether the panels of a column share an x axis, labelled once at the bottom."""
    strip: tuple[Lane, ...] = ()
    """The sequences, to stand above the panels on their x axis."""
    lettered: bool = True
    """False where the panels are many of one kind, and go by their titles."""
    caption: str = ""
    """What is shown, in a sentence or two; parameters and citations are added on export."""
