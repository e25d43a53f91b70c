"""All that one result can show. The page, Export, a talk, the command line and Python read the same report.

Each feature builds its own in a `report` module beside its page, and `chrome/reports.py` finds the one for any result.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from reachlab.components.figures.description import Figure
from reachlab.models.errors import not_one_of

if TYPE_CHECKING:
    import pandas as pd

_TABLE = "Table: "


class Exhibit(NamedTuple):
    """A figure or a table. Listing it costs nothing; the work is done when it is drawn."""

    title: str
    draw: Callable[[], Figure]

    @classmethod
    def of_table(cls, title: str, draw: Callable[[], Figure]) -> "Exhibit":
        return cls(_TABLE + title, draw)

    @property
    def is_table(self) -> bool:
        return self.title.startswith(_TABLE)


@dataclass(frozen=True)
class Report:
    exhibits: Mapping[str, Exhibit] = field(default_factory=dict)
    """By the name that `--figure` takes. The first is the usual one, and on a page the one on screen."""
    text: Callable[[], str] | None = None
    """The result in words and rounded numbers, for a terminal."""
    table: Callable[[], "pd.DataFrame"] | None = None
    """Its tidy table, for a spreadsheet."""
    document: Callable[[], Any] | None = None
    """All of it, for JSON."""

    @property
    def leading(self) -> str:
        """The name of the first exhibit."""
        return next(iter(self.exhibits))

    def figure(self) -> Figure:
        """The first exhibit, drawn."""
        return self.exhibits[self.leading].draw()

    def finished_by(self, finish: Callable[[str, Figure], Figure]) -> Self:
        """With each exhibit passed, once it is drawn, through `finish` with its name."""

        def finished(name: str, exhibit: Exhibit) -> Exhibit:
            return Exhibit(exhibit.title, lambda: finish(name, exhibit.draw()))

        return replace(self, exhibits={name: finished(name, each) for name, each in self.exhibits.items()})

    def led_by(self, name: str | None) -> Self:
        """With the exhibit of this name first, in whatever case it is spelt."""
        if not name:
            return self
        if not (found := {key: each for key, each in self.exhibits.items() if key.casefold() == name.casefold()}):
            raise not_one_of(name, self.exhibits, ["figure"])
        return replace(self, exhibits={**found, **self.exhibits})
