"""What only the user can settle about a file. The page asks it; the other doors refuse, and name the option."""

from collections.abc import Mapping
from typing import Annotated, Literal

from reachlab.models.errors import InputError
from reachlab.models.fields import Frozen, between
from reachlab.models.sequence import MAX_STEPS

Trial = Annotated[int, between(1, MAX_STEPS, whole=True)]
Code = Annotated[float, between(-1e12, 1e12)]


class Reading(Frozen):
    """All that the user has said about how to read a file. With nothing said, its values stay as they are."""

    sheet: str | None = None
    columns: dict[str, str] = {}  # noqa: RUF012
    """The role of a column by its name, in place of the guess."""
    lane: str | None = None
    """Which group of a given study is the schedule."""
    clamp_code: Code | None = None
    missing_code: Code | None = None
    duplicates: Literal["mean", "first", "order"] | None = None
    units: Literal["degrees", "radians"] | None = None
    sign: Literal["flip", "keep"] | None = None
    mirrored: Literal["flip", "keep"] | None = None
    baseline: tuple[Trial, Trial] | None = None
    outliers: Annotated[float, between(0.5, 100)] | None = None
    cycle: Annotated[int, between(1, 100, whole=True)] | None = None


class Question(InputError):
    """`choices` holds each value that the option of a Reading could take, and what it would mean."""

    def __init__(self, doubt: str, option: str, choices: Mapping[str, str]) -> None:
        self.doubt, self.option, self.choices = doubt, option, dict(choices)
        super().__init__(self.worded(f"--{option.replace('_', '-')} {{}}"))

    def worded(self, spelling: str) -> str:
        ways = " or ".join(f"{spelling.format(value)} ({meaning})" for value, meaning in self.choices.items())
        return f"{self.doubt}; give {ways}"


class NoSchedule(InputError):
    """The file does not say what the participants were shown, or a given schedule does not fit it."""

    def __init__(self, doubt: str, trials: int) -> None:
        self.doubt, self.trials = doubt, trials
        super().__init__(f"{doubt}; give --schedule STUDY, a study whose lane has {trials:,} steps")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"
