"""What only the user can settle about a file. The page asks it; the other doors refuse, and name the option."""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Literal

from pydantic import BeforeValidator

from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Frozen, between, number
from reachlab.models.study.sequence import MAX_STEPS

Trial = Annotated[int, between(1, MAX_STEPS, whole=True)]
Code = Annotated[float, between(-1e12, 1e12)]
CodeOrNone = Annotated[float | str, BeforeValidator(lambda code: code if code == "none" else number(code, -1e12, 1e12))]


def _names(given: object) -> tuple[str, ...]:
    """One name or several. A participant's number may be given as a number."""
    return tuple(map(str, given if isinstance(given, Iterable) and not isinstance(given, str) else [given]))


Names = Annotated[tuple[str, ...], BeforeValidator(_names)]


class Reading(Frozen):
    """All that the user has said about how to read a file. With nothing said, its values stay as they are."""

    sheet: str | None = None
    """Which sheet of a workbook, table or struct of a MATLAB file, or object of an R file."""
    trials_in: Literal["rows", "columns"] | None = None
    """Which way a matrix lies."""
    columns: dict[str, str] = {}  # noqa: RUF012
    """The role of a column by its name, in place of the guess."""
    lane: str | None = None
    """Which group of a given study is the schedule."""
    clamp_code: Code | None = None
    missing_code: CodeOrNone | None = None
    blanks: Literal["clamp", "zero", "previous"] | None = None
    """What a missing rotation means."""
    duplicates: Literal["mean", "first", "order"] | None = None
    units: Literal["degrees", "radians"] | None = None
    angles: Literal["hand", "absolute", "error"] | None = None
    """What the values are: the hand from the target, the hand's direction in the room, or the cursor's error."""
    sign: Literal["flip", "keep"] | None = None
    mirrored: Literal["flip", "keep"] | None = None
    unseen: Literal["no_aim"] | None = None
    """What trials without a cursor were: probes on which people were told not to aim."""
    exclude: Names = ()
    """The participants to leave out."""
    beyond: Annotated[float, between(1, 360)] | None = None
    """Reaches further than this from the target are dropped."""
    baseline: tuple[Trial, Trial] | None = None
    outliers: Annotated[float, between(0.5, 100)] | None = None
    cycle: Annotated[int, between(1, 100, whole=True)] | None = None


class Question(InputError):
    """`choices` holds each value that the option of a Reading could take, and what it would mean."""

    def __init__(self, doubt: str, option: str, choices: Mapping[str, str]) -> None:
        self.doubt, self.option, self.choices = doubt, option, dict(choices)
        super().__init__(self.worded(self.flag))

    def worded(self, spell: Callable[[str], str]) -> str:
        ways = " or ".join(f"{spell(value)} ({meaning})" for value, meaning in self.choices.items())
        return f"{self.doubt}; give {ways}"

    def flag(self, value: str) -> str:
        return f"--{self.option.replace('_', '-')} {shlex.quote(value)}"

    def keyword(self, value: str) -> str:
        return f"{self.option}={value if self.option.endswith('code') and value != 'none' else quoted(value)}"


class ColumnQuestion(Question):
    """Its choices are roles for one column."""

    def __init__(self, doubt: str, column: str, choices: Mapping[str, str]) -> None:
        self.column = column
        super().__init__(f"column {quoted(column)} {doubt}", "columns", {**choices, "ignore": "do not use the column"})

    def flag(self, value: str) -> str:
        return f"--column {shlex.quote(f'{self.column}={value}')}"

    def keyword(self, value: str) -> str:
        return f"columns={{{quoted(self.column)}: {quoted(value)}}}"


class NoSchedule(InputError):
    """The file does not say what the participants were shown, or a given schedule does not fit it.

    `blocks` are the lengths of its phases, as far as the file names them.
    """

    def __init__(self, doubt: str, blocks: Sequence[int]) -> None:
        self.doubt, self.blocks, self.trials = doubt, tuple(blocks), sum(blocks)
        super().__init__(f"{doubt}; give --schedule STUDY, a study whose lane has {self.trials:,} steps")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"
