"""What the windows measure, and by what they are split."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from reachlab.models.fields import Frozen

PREVIOUS = "previous:"
"""Before a column's name, it stands for the column's value on the trial before."""

ColumnName = Annotated[str, BeforeValidator(lambda given: str(given).strip()), Field(min_length=1, max_length=200)]


class Comparing(Frozen):
    """A column goes by the file's name for it, or by its role."""

    of: ColumnName | None = None
    """The column that is measured. By default it is the hand angle, or the paradigm's own measure."""
    of_sign: Literal["flip", "keep"] | None = None
    """Whether a column without a role turns with the participants who were flipped."""
    change: bool = False
    """Whether its change from the trial before is taken."""
    split: ColumnName | None = None
    """The column by whose values each window is split, perhaps after PREVIOUS."""

    @property
    def by_previous(self) -> bool:
        return (self.split or "").casefold().startswith(PREVIOUS)

    @property
    def split_column(self) -> str | None:
        return self.split[len(PREVIOUS) :].strip() if self.split and self.by_previous else self.split

    @property
    def split_words(self) -> str:
        """Such as "rotation on the trial before"."""
        return f"{self.split_column} on the trial before" if self.by_previous else self.split or ""

    def in_words(self) -> Iterator[str]:
        if self.of:
            yield f"windows of {self.of}" + (", flipped with the hand" if self.of_sign == "flip" else "")
        if self.change:
            yield "the change from the trial before"
        if self.split:
            yield f"split by {self.split_words}"
