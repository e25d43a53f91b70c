"""A figure as plain data. Plotly draws it on screen and matplotlib in files; neither decides anything.

Its numbers are the data, as the exported table gives them; `geometry.py` works out where they are drawn.
All text is plain text, never markup. A NaN in a series breaks its line.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from reachlab.models.fields import Array
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study

if TYPE_CHECKING:
    from reachlab.models.data.analysis import Analysis

Span = tuple[float, float]
Ticks = tuple[tuple[float, str], ...]
Kind = Literal["line", "points", "bars", "share", "histogram", "rows"]
MarkKind = Literal["faint", "dashed", "highlight", "clamped"]
"""A clamped stretch is hatched in print, and tinted on screen."""
LOG_NOTE, REVERSED_NOTE = ", log scale", ", reversed"


@dataclass(frozen=True)
class Style:
    hue: int | None = None
    """Which of the page's colours; None is ink. On one page a hue means one thing, such as a group."""
    variant: int = 0
    """Tells series of one hue apart, by dash and shade."""
    emphasis: Literal["strong", "normal", "thin", "ghost", "guide", "beneath"] = "normal"
    """A ghost is an earlier state, and a guide is what curves are read against, such as the perturbation.
    A line beneath another is wide and pale, so that both show."""
    level: float | None = None
    """From 0 to 1: a place on an ordered ramp of colours, in place of the hue."""
    part: int | None = None
    """Which of the colours for the parts of one learner, such as its states, in place of the hue."""
    rotation: float | None = None
    """A context's rotation in degrees: a place on a diverging scale of colours, in place of the hue."""
    hollow: bool = False
    """Makes points rings, large enough to be seen around another point, and a histogram only its outline."""
    beyond: Literal["", "^", "v"] = ""
    """Makes points arrowheads at the edge of their panel, for values that lie past it."""
    marked: bool = True
    """Whether print may give a line markers, where colour alone would not say whose it is."""
    colour: str | None = None
    """An author's own, as "#rrggbb", in place of the hue's."""


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    """Its legend entry. Series with one label share it, and an empty label has none."""
    x: Array
    y: Array
    style: Style = Style()
    kind: Kind = "line"
    """The shares of a panel have the same x, and are stacked as bands. Its ghosts make a stack of their own.

    A histogram's x are the centres of its bins. Rows are points at the end of a stem from x = 0.
    """
    low: Array | None = None
    high: Array | None = None
    """With `low`, a band around a line, or error bars on points and bars."""
    width: float = 0.8
    """Of each bar or bin, in units of x."""
    stepped: bool = False
    """Whether a line holds each value for a whole step, and jumps between steps."""
    meta: Mapping[str, str] = field(default_factory=dict)
    """Its group, model and signal (the CSV column)."""
    dotted: bool = False
    """Whether a line has a dot at each of its points."""
    shift: Array | float = 0.0
    """How far to the right of x it is drawn, so that bars and dots at one place stand side by side."""
    details: Mapping[str, Sequence[object]] = field(default_factory=dict)
    """More columns for the exported table, with an entry for each point, such as whose it is."""

    @property
    def is_data(self) -> bool:
        """A ghost or a guide without `meta`, such as a diagonal, is no data, and the exported table leaves it out."""
        return bool(self.meta) or self.style.emphasis not in ("ghost", "guide")


@dataclass(frozen=True)
class Entry:
    """One line of a legend."""

    label: str
    style: Style
    kind: Kind | MarkKind = "line"
    """That of a mark stands for the panel's stretches of that kind."""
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
    kind: MarkKind = "faint"
    axis: Literal["x", "y"] = "x"
    meaning: str = field(default="", compare=False)
    """A sentence that the caption has while such a mark is in view."""
    entry: str = ""
    """What the legend calls a stretch of its kind."""

    def lies_in(self, span: Span) -> bool:
        """Whether any of it is between these ends of its axis."""
        return self.start < span[1] and span[0] < (self.start if self.end is None else self.end)


ZERO = Mark(0, axis="y")


@dataclass(frozen=True, eq=False)
class Bracket:
    """A comparison of two places on the x axis. It is printed above its panel; a page has a table for it."""

    start: float
    end: float
    label: str
    """An empty one is not printed."""
    numbers: Mapping[str, str | float]
    """Its row in the exported table."""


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
    """None fits the data. A y axis whose span falls is reversed."""
    ticks: Ticks | None = None
    """Named positions, for categories or a log scale; None picks round numbers."""
    log: bool = False
    """Whether a position is the logarithm of a value, to base 10."""

    @classmethod
    def of(cls, label: str, names: Iterable[str], downward: bool = False) -> Self:
        """An axis of categories, at 0, 1, 2… or, for rows that are read `downward`, at 0, −1, −2…"""
        ticks = tuple((float(-at if downward else at), name) for at, name in enumerate(names))
        ends = sorted((0.0, ticks[-1][0]))
        return cls(label, (ends[0] - 0.55, ends[1] + 0.55), ticks)

    @property
    def categories(self) -> dict[int, str]:
        """The names by position, if its ticks are whole positions in a row that stand for something else."""
        ticks = sorted(self.ticks or ())
        in_a_row = all(at == int(ticks[0][0]) + index for index, (at, _) in enumerate(ticks))
        numerals = all(text.replace("−", "-") == f"{at:g}" for at, text in ticks)
        return {int(at): text for at, text in ticks} if in_a_row and not numerals and not self.log else {}

    @property
    def name(self) -> str:
        """The label without the note on its scale."""
        return self.label.removesuffix(REVERSED_NOTE).removesuffix(LOG_NOTE)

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
    """Its height, against the others of a stack."""
    height_share: float | None = None
    """In print, its percentage of the height of all the panels. Those with 0 divide the rest by their weights."""
    caption: str = ""
    """What it shows, in a sentence or two. Without one, the figure's caption gives its title or its y axis."""
    remarks: tuple[str, ...] = ()
    """Sentences that hold for other panels too. The figure's caption has each once."""
    brackets: tuple[Bracket, ...] = ()
    small: bool = False
    """Whether it shares a row of a printed stack with the small panels next to it."""
    least_ems: float = 14.5
    """The width, in font sizes, that it needs to stand beside another."""


@dataclass(frozen=True)
class Lane:
    """A group's sequence on the x axis. `lane_pictures.py` says how it looks."""

    group: Group
    hue: int | None
    offset: int
    """What is added to a step's number to give its position."""
    step: str = "step"
    """What print calls a step."""
    colour: str | None = None
    """As a style's."""

    @property
    def label(self) -> str:
        return self.group.name


class Cell(NamedTuple):
    """Of a table."""

    text: str
    beneath: str = ""
    """In a quieter colour."""
    holds: bool | None = None
    """Whether a claim holds by this number, where one is judged."""
    heading: bool = False

    @property
    def with_verdict(self) -> str:
        return self.text if self.holds is None else f"{'✓' if self.holds else '✗'} {self.text}"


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
    """The opening, which holds whichever panels are shown. Export adds their captions, marks and parameters."""
    methods: tuple[str, ...] = ()
    """Sentences on how its numbers were got, for the end of the caption."""
    models: tuple[Model, ...] = ()
    """Learners that it draws besides its study's, so that the caption can give their parameters."""
    mattering: Mapping[str, Collection[str]] = field(default_factory=dict)
    """By a fitted learner's label, the parameters that the caption gives. The others have no effect on the data."""
    swept: Collection[str] = ()
    """The parameters that it varies, whose own values the caption leaves out."""
    ordered_freely: bool = False
    """Whether users may put its panels in another order."""
    redrawn: "Callable[[Study], Figure] | None" = None
    """Builds it from another study, from which its caption finds which of the observer's values have an effect."""
    table: tuple[tuple[Cell, ...], ...] = ()
    """The rows of a table, which has no panels. The first column holds names, and the caption is its key."""
    recipe: "Recipe | None" = None
    """How a figure of data is made again, which its study cannot say."""
    groups: tuple[str, ...] = ()
    """Those that an author can order, rename and recolour, under the names that it gives them."""
    as_built: "Figure | None" = None
    """In a figure that is ready for export, what it was before, so that it can take other choices."""

    @property
    def analysis(self) -> "Analysis | None":
        """That of its recipe, with the choices that the figure has now. No exported picture carries it."""
        if self.recipe is None:
            return None
        export = self.study.view.export.model_copy(update={"figure": self.recipe.name})
        return self.recipe.analysis.model_copy(update={"export": export})


@dataclass(frozen=True)
class Recipe:
    function: Literal["read_data", "summary", "fit"]
    """Which of reachlab's functions gives the result that is drawn."""
    name: str
    """Of the figure, among that result's."""
    analysis: "Analysis"
    data: tuple[str, ...] | str
    """The paths of the files, or else Python that gives the data."""
    regrouped: Callable[[Mapping[str, str]], Figure]
    """Draws it again, given the new name of each of its groups, in their new order."""
