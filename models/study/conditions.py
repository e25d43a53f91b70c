"""The conditions of a step, each declared once.

Blocks and tables check their values by this table, a schedule's array of steps is made from it, and so are the columns
of every table that is read or written. A user's own conditions are numbers under any other name.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, get_args

from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.fields import checked_name, number, one_of, switch
from reachlab.models.paradigms import MAX_DEGREES, MAX_SIZE

Effector = Literal["wrist", "arm"]
Feedback = Literal["full", "none", "flashes", "clamp", "channel"]
CLAMPING = ("clamp", "channel")
"""The kinds of feedback under which the error is fixed, whatever the hand does."""

MAX_DIRECTION = 360
MAX_CUE = 999
MAX_INTERVAL = 86_400
MAX_OWN = 20
"""How many conditions of the user's own a block or a table may have."""
MAX_OWN_VALUE = 1e12
_MAX_PERTURBATION = MAX_SIZE * MAX_DEGREES
"""In any paradigm. A study holds its groups to its own paradigm's limit."""


@dataclass(frozen=True)
class Condition:
    name: str
    """Its key in a study file."""
    default: Any
    """None where a step may go without it."""
    label: str
    meaning: str
    kind: Literal["number", "whole", "word", "switch", "flashes"] = "number"
    low: float = 0.0
    high: float = 0.0
    words: tuple[str, ...] = ()
    unit: str = ""
    in_study_unit: bool = False
    """Whether it is a perturbation: it then has the paradigm's unit and limit, and changes sign in a mirror image."""
    only_with: Feedback | None = None
    """The feedback without which it has no effect."""
    spellings: str = ""
    """Its other names at the top of a column, as a pattern for a name without case, spaces or unit."""
    header: str = ""
    """Its column in the tables that we write, where that is not its name."""
    optional: bool = False
    """Whether those tables have it only where some step departs from the default."""
    field: str | None = ""
    """Its field in a schedule's array of steps, where that is not its name. With None, it has no field of its own."""

    def __post_init__(self) -> None:
        vars(self)["header"] = self.header or self.name
        vars(self)["field"] = self.name if self.field == "" else self.field

    @property
    def is_plain_number(self) -> bool:
        """Whether it is a number that the page has no control or words of its own for, as it has for a target."""
        return self.optional and self.kind in ("number", "whole") and self.name not in ("target", "cue")

    def check(self, value: object) -> Any:
        """One step's value, as a study stores it."""
        if value is None and self.default is None:
            return None
        if self.kind == "word":
            return one_of(value, self.words)  # type: ignore[arg-type]
        if self.in_study_unit and isinstance(value, int | float) and not abs(value) <= self.high:
            raise InputError(f"{quoted(value)} is out of range")  # only a study knows which range to name
        return switch(value) if self.kind == "switch" else number(value, self.low, self.high, self.kind == "whole")


def _perturbation(name: str, label: str, meaning: str, **more: Any) -> Condition:
    return Condition(
        name, 0.0, label, meaning, low=-_MAX_PERTURBATION, high=_MAX_PERTURBATION, in_study_unit=True, **more
    )


_DECLARED = (
    Condition(
        "effector", "arm", "Effector", "What moves: the wrist alone or the whole arm", "word",
        words=get_args(Effector), field="upper_arm",
    ),
    _perturbation("rotation", "Rotation", "What a learner has to cancel", spellings="perturbation|(force)?field"),
    Condition("feedback", "full", "Feedback", "What is seen", "word", words=get_args(Feedback), field=None),
    _perturbation("clamp", "Clamp", "The error that is shown, whatever the hand does", only_with="clamp"),
    Condition(
        "flashes", (), "Flashes", "Where the cursor is flashed, in cm", "flashes",
        only_with="flashes", header="flashes_cm", field=None,
    ),
    Condition(
        "target", 0.0, "Target", "The target's direction", low=-MAX_DIRECTION, high=MAX_DIRECTION, unit="°",
        optional=True,
    ),
    Condition("cue", 0, "Cue", "A whole number that the learner can sense", "whole", -MAX_CUE, MAX_CUE, optional=True),
    Condition("aim", True, "Aim", "Whether people may aim", "switch", optional=True),
    Condition(
        "interval", None, "Interval", "The seconds from the start of a step to the start of the next",
        low=0.001, high=MAX_INTERVAL, unit="s", spellings="((intertrial|trial)?interval|iti)(s|sec|seconds|ms)?",
        optional=True,
    ),
)  # fmt: skip
CONDITIONS = {each.name: each for each in _DECLARED}

_OTHER_COLUMNS = (
    "kind conditions perturbation paradigm step steps trial day days block rest rest_minutes dt group model "
    "participant mirrored error prediction hand_angle adaptation aim_report simulated seen clamped arm upper_arm blur "
    "channel"
)
_TAKEN = {*CONDITIONS, *(each.header for each in _DECLARED), *_OTHER_COLUMNS.split()}


@lru_cache(maxsize=1024)
def condition_called(name: str) -> Condition:
    """A built-in condition, or else one of the user's own."""
    own = Condition(name, 0.0, name, "A condition of your own", low=-MAX_OWN_VALUE, high=MAX_OWN_VALUE, optional=True)
    return CONDITIONS.get(name, own)


def as_input(name: str) -> str:
    """The name by which equations read a condition: "Target jump (cm)" is target_jump_cm."""
    return re.sub(r"\W+", "_", name).strip("_").casefold()


def is_taken(name: str) -> bool:
    """Whether reachlab has its own use for this name, so that it cannot be a condition of the user's."""
    return as_input(name) in _TAKEN


class OwnConditions(dict[str, Any]):
    """A block's or a table's own conditions, by name. It is never changed, so it can be part of a cache's key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


def own_conditions(given: object, check: Callable[[Condition, Any], Any] = Condition.check) -> OwnConditions:
    """The checked conditions. `check` takes one condition and what was given for it."""
    if not isinstance(given, Mapping):
        raise InputError(f'{quoted(given)} is not an object of names and numbers, such as {{"reward": 1}}')
    if len(given) > MAX_OWN:
        raise InputError(f"{len(given)} conditions; the limit is {MAX_OWN}")
    found = OwnConditions()
    for typed, value in given.items():
        with explained(name := checked_name(str(typed))):
            if is_taken(name):
                raise InputError("reachlab has its own use for this name; choose another")
            if twin := next((other for other in found if as_input(other) == as_input(name)), None):
                raise InputError(f"equations could not tell it from {quoted(twin)}; rename one of them")
            found[name] = check(condition_called(name), value)
    return found
