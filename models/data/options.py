"""The options with which a data file is read. The page, the command line and Python all set these."""

import shlex
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator

from reachlab.models.data.columns.names import SHARED_ROLES
from reachlab.models.data.questions import Settings
from reachlab.models.fields import Frozen, between, number
from reachlab.models.study.edits.places import changed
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
    order: str | None = None
    """The parts of a session that have a file each, in the order in which they were run, between commas."""
    columns: dict[str, str] = {}  # noqa: RUF012
    """The role of a column by its name, in place of the guess."""
    lane: str | None = None
    """Which group of a given study is the schedule."""
    clamp_code: Code | None = None
    missing_code: CodeOrNone | None = None
    blanks: Literal["clamp", "zero", "previous"] | None = None
    """What a missing rotation means."""
    duplicates: Literal["mean", "first", "order", "blocks", "people"] | None = None
    """What to do with repeated trial numbers. Each new start of them may be a block, or another participant."""
    units: Literal["degrees", "radians"] | None = None
    angles: Literal["hand", "absolute", "error"] | None = None
    """What the values are: the hand from the target, the hand's direction in the room, or the cursor's error."""
    target: Annotated[float, between(-360, 360)] | None = None
    """The direction of the only target, where the values are directions in the room and no column gives it."""
    targets: str | None = None
    """The directions of targets that a column only names, such as "target: 1=-20, 2=0, 3=20"."""
    trial_types: str | None = None
    """The labels of a column that mark trials without the usual cursor, such as "type: probe=hidden, catch=clamp"."""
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

    def answered(self, settings: Settings) -> Self:
        """With an answer added. A role that only one column can have is taken from any other that was given it."""
        said = dict(settings)
        if roles := said.get("columns"):
            taken = set(roles.values()) - set(SHARED_ROLES)
            said["columns"] = {name: role for name, role in self.columns.items() if role not in taken} | roles
        return changed(self, **said)


def flags_of(settings: Settings) -> str:
    """The settings as options of the command line."""
    words = []
    for option, value in settings.items():
        if option == "columns":
            option, value = "column", tuple(f"{name}={role}" for name, role in value.items())
        elif option == "baseline":
            value = "{}:{}".format(*value)
        for each in value if isinstance(value, tuple | list) else [value]:
            words += [f"--{option.replace('_', '-')}", each if isinstance(each, str) else f"{each:.15g}"]
    return shlex.join(words)
