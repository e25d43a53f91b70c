"""How figures are exported."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field

from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Frozen, Name, between, number
from reachlab.models.numerals import significant

SIZES = {"one-column": (85.0, None), "two-columns": (174.0, None), "slide": (338.67, 190.5)}
"""Width and height in millimetres."""
PAGE_MM = 220
"""Anything wider is a slide or a poster."""
BY_PANEL = ("xlim", "ylim", "height_share")
AUTHORS_CHOICES = ("group_order", "rename", "recolour", "upward", *BY_PANEL)
"""The fields that are work of the author's, and not only a size or a style to try."""
Millimetres = Annotated[float, between(20, 1500)]


def _colour(text: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        raise InputError(f"{quoted(text)} is not a colour; give one such as #0072b2")
    return text.lower()


def _limits(given: Any) -> tuple[float | None, float | None]:
    """From a pair, or from text such as "-5:35". An end that is None or empty is left to the data."""
    ends = given.split(":") if isinstance(given, str) else list(given) if isinstance(given, Iterable) else []
    if len(ends) != 2:
        raise InputError(f"{quoted(given)} is not a lower limit and then a higher, as in -5:35")
    low, high = (None if end is None or not str(end).strip() else number(end, -1e12, 1e12) for end in ends)
    if low is not None and high is not None and high - low <= 1e-9 * max(abs(low), 1e-3):
        raise InputError(f"{significant(low)} is not below {significant(high)}; give the lower limit first")
    return low, high


Limits = Annotated[tuple[float | None, float | None], BeforeValidator(_limits)]


class ExportView(Frozen):
    figure: str | None = None
    """Which figure the Papers page shows. None, or a name that its section lacks, takes the section's first."""
    hidden_panels: tuple[str, ...] = ()
    """By `Panel.key`."""
    panel_order: tuple[str, ...] = ()
    """Of a figure whose panels may be ordered. Those that it does not name come last."""
    width_mm: Millimetres = 174.0
    height_mm: Millimetres | None = None
    """None makes it as tall as its content needs."""
    font_pt: Annotated[float, between(4, 72)] | None = None
    """None suits the width."""
    dpi: Annotated[int, between(300, 2400, whole=True)] | None = None
    """Of a PNG. None is 600 up to a page's width, and 300 beyond."""
    letters: bool = True
    strip: bool = True
    greyscale: bool = False
    group_order: tuple[str, ...] = ()
    """Of the groups. Those that it does not name come last."""
    rename: dict[str, Name] = Field(default={})
    recolour: dict[str, Annotated[str, AfterValidator(_colour)]] = Field(default={})
    """Like `group_order` and `rename`, by the name that a group has in its study or its data."""
    upward: bool = False
    """Whether the axes on which adaptation runs downward are reversed."""
    xlim: dict[str, Limits] = Field(default={})
    ylim: dict[str, Limits] = Field(default={})
    """By `Panel.key`. They hold for all the panels that share the axis."""
    height_share: dict[str, Annotated[float, between(5, 90)]] = Field(default={})
    """By `Panel.key`, in percent of the height of all the panels."""

    def in_order(self, groups: Iterable[str]) -> list[str]:
        order = self.group_order
        return sorted(groups, key=lambda name: order.index(name) if name in order else len(order))

    def names_of(self, groups: Iterable[str]) -> dict[str, str]:
        """The groups in their order, each with the name that is printed."""
        names = {name: self.rename.get(name, name) for name in self.in_order(groups)}
        for name in names.values():
            if list(names.values()).count(name) > 1:
                raise InputError(f"two groups would be called {quoted(name)}; give each its own name")
        return names

    def following(self, names: dict[str, str]) -> Self:
        """For groups that have taken these new names. What it says of any other group is dropped."""
        by_name = {
            key: {names[old]: value for old, value in getattr(self, key).items() if old in names}
            for key in ("rename", "recolour")
        }
        return self.model_copy(
            update=by_name | {"group_order": tuple(names[old] for old in self.group_order if old in names)}
        )

    @property
    def png_dpi(self) -> int:
        return self.dpi or (600 if self.width_mm <= PAGE_MM else 300)
