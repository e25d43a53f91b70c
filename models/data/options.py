"""The options with which a data file is read. The page, the command line and Python all set these."""

import json
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypedDict

from pydantic import AfterValidator, BeforeValidator

from reachlab.models.data.columns.names import GENERAL_ROLES, ROLES, SHARED_ROLES
from reachlab.models.data.questions import Settings
from reachlab.models.fields import Frozen, between, number, one_of
from reachlab.models.paradigms import AnyParadigm, Paradigm
from reachlab.models.study.edits.places import changed
from reachlab.models.study.sequence import MAX_STEPS

TRIAL_TYPES = {
    "full": "the usual cursor was seen",
    "hidden": "no cursor was seen",
    "clamp": "the cursor was clamped at the rotation",
    "channel": "the error was held at 0",
    "no_aim": "people were told not to aim",
    "skip": "the row is no trial",
}
"""What a label can say of its rows."""

_TrialNumber = Annotated[int, between(1, MAX_STEPS, whole=True)]
Start = Annotated[int, between(-MAX_STEPS, MAX_STEPS, whole=True)]
Code = Annotated[float, between(-1e12, 1e12)]
CodeOrNone = Annotated[float | str, BeforeValidator(lambda code: code if code == "none" else number(code, -1e12, 1e12))]


def _names(given: object) -> tuple[str, ...]:
    """One text or several. A participant's number may be given as a number."""
    if given is None:
        return ()
    return tuple(map(str, given if isinstance(given, Iterable) and not isinstance(given, str) else [given]))


def _role(given: str) -> str:
    role = one_of(given.strip().lower(), ROLES)
    return next((usual for usual, general in GENERAL_ROLES.items() if general == role), role)


Names = Annotated[tuple[str, ...], BeforeValidator(_names)]


class Reading(Frozen):
    """All that the user has said about how to read a file. With nothing said, its values stay as they are."""

    paradigm: AnyParadigm | None = None
    """What was perturbed and measured: rotation, force_field or your own. By default, a rotation."""
    sheet: str | None = None
    """Which sheet of a workbook, table or struct of a MATLAB file, or object of an R file."""
    experiment: Annotated[str, BeforeValidator(str)] | None = None
    """Which experiment of an OpenMotor set."""
    authors_exclusions: Literal["follow", "ignore"] | None = None
    """Whether the participants and trials that such a set marks as excluded are left out. By default they are."""
    trials_in: Literal["rows", "columns"] | None = None
    """Which way a matrix lies."""
    files: dict[str, Literal["read", "ignore"]] = {}  # noqa: RUF012
    """What to do with files that are unlike the others, by their names, in which * stands for anything."""
    aims: str | None = None
    probes: str | None = None
    """Which of the files, folders or sheets holds the aim reports, and which the probes without cursor or aiming."""
    aims_from: Start | None = None
    probes_from: Start | None = None
    """On which reach, counted from 1, the first of those was made, where they are not as many as the reaches."""
    empty_rows: Literal["keep", "skip"] | None = None
    """Whether rows that hold neither a reach nor a rotation are trials."""
    returns: Literal["skip", "turn", "keep"] | None = None
    """What to do with every second reach, where it points the opposite way."""
    groups: Literal["names", "none"] | None = None
    """Whether the start of a name such as control_01 is the participant's group."""
    order: str | None = None
    """The parts of a session that have a file each, in the order in which they were run, between commas."""
    columns: dict[str, Annotated[str, AfterValidator(_role)]] = {}  # noqa: RUF012
    """The role of a column by its name, in place of the guess."""
    others: Literal["ignore"] | None = None
    """That no column without a role is part of the schedule. Such columns are still kept."""
    lane: str | None = None
    """Which group of a given study is the schedule."""
    clamp_code: Code | None = None
    missing_code: CodeOrNone | None = None
    blanks: Literal["clamp", "zero", "previous"] | None = None
    """What a missing rotation means."""
    duplicates: Literal["mean", "first", "order", "blocks", "people"] | None = None
    """What to do with repeated trial numbers. Each new start of them may be a block, or another participant."""
    units: Literal["degrees", "radians", "percent"] | None = None
    """Of the hand angles; or percent, of an adaptation index."""
    field_size: Annotated[float, between(1e-12, 1e12)] | None = None
    """The value in the file that counts as a perturbation of 1. In a force field, it is the largest by default."""
    time_unit: Literal["s", "ms"] | None = None
    angles: Literal["hand", "absolute", "error"] | None = None
    """What the values are: the hand from the target, the hand's direction in the room, or the cursor's error."""
    target: Annotated[float, between(-360, 360)] | None = None
    """The direction of the only target, where the values are directions in the room and no column gives it."""
    targets: str | None = None
    """The directions of targets that a column only names, such as "target: 1=-20, 2=0, 3=20"."""
    trial_types: Names = ()
    """For each column, what its labels say of their trials, such as "type: probe=hidden, catch=clamp"."""
    overshoot: Literal["clamp", "keep"] | None = None
    """Whether a rotation that the hand goes well past was a clamp."""
    sign: Literal["flip", "keep"] | None = None
    mirrored: Literal["flip", "overall", "keep"] | None = None
    """With "flip", all schedules start the same way. With "overall", all hands move the same way on the whole."""
    unseen: Literal["no_aim"] | None = None
    """What trials without a cursor were: probes on which people were told not to aim."""
    exclude: Names = ()
    """The participants to leave out."""
    beyond: Annotated[float, between(1e-9, 1e9)] | None = None
    """Reaches further than this from the target are dropped."""
    baseline: tuple[_TrialNumber, _TrialNumber] | None = None
    baseline_by: Literal["target"] | None = None
    """With "target", each participant has a baseline for each target."""
    outliers: Annotated[float, between(0.5, 100)] | None = None
    """Values further than this many SDs from their trial's mean are dropped."""
    outlier_window: Annotated[int, between(3, 1001, whole=True)] | None = None
    """They are judged against the participant's own moving average of this many reaches instead."""
    cycle: Annotated[int, between(1, 100, whole=True)] | None = None

    def answered(self, settings: Settings) -> Self:
        """With an answer added. A role that only one column can have is taken from any other that was given it."""
        said = dict(settings)
        if roles := said.get("columns") and changed(self, columns=said["columns"]).columns:
            taken = set(roles.values()) - set(SHARED_ROLES)
            said["columns"] = {name: role for name, role in self.columns.items() if role not in taken} | roles
        if "files" in said:
            said["files"] = self.files | said["files"]
        if types := _names(said.get("trial_types")):
            columns = tuple(text[: text.find(":") + 1] for text in types)
            said["trial_types"] = (*(text for text in self.trial_types if not text.startswith(columns)), *types)
        return changed(self, **said)

    def trial_types_of(self, column: str) -> dict[str, str]:
        """The type of trial that each label of a column has been given."""
        own = [text for text in self.trial_types if text.casefold().startswith(f"{column.casefold()}:")]
        return {label: kind.lower() for text in own for label, kind in pairs_in(text[len(column) + 1 :]).items()}

    def with_trial_type(self, column: str, label: str, kind: str | None) -> Self:
        """With one label of a column given one of TRIAL_TYPES, or none."""
        said = {key: each for key, each in (self.trial_types_of(column) | {label: kind}).items() if each}
        others = [text for text in self.trial_types if not text.casefold().startswith(f"{column.casefold()}:")]
        return changed(self, trial_types=[*others, *([labels_option(column, said)] if said else [])])


class ReadingOptions(TypedDict, total=False):
    """The fields of a Reading as keyword arguments, which an editor can complete."""

    paradigm: Literal["rotation", "force_field"] | Mapping[str, Any] | Paradigm
    sheet: str
    experiment: str | int
    authors_exclusions: Literal["follow", "ignore"]
    trials_in: Literal["rows", "columns"]
    files: Mapping[str, Literal["read", "ignore"]]
    aims: str | Path
    probes: str | Path
    aims_from: int
    probes_from: int
    empty_rows: Literal["keep", "skip"]
    returns: Literal["skip", "turn", "keep"]
    groups: Literal["names", "none"]
    order: str
    columns: Mapping[str, str]
    others: Literal["ignore"]
    lane: str
    clamp_code: float
    missing_code: float | Literal["none"]
    blanks: Literal["clamp", "zero", "previous"]
    duplicates: Literal["mean", "first", "order", "blocks", "people"]
    units: Literal["degrees", "radians", "percent"]
    field_size: float
    time_unit: Literal["s", "ms"]
    angles: Literal["hand", "absolute", "error"]
    target: float
    targets: str
    trial_types: str | Sequence[str]
    overshoot: Literal["clamp", "keep"]
    sign: Literal["flip", "keep"]
    mirrored: Literal["flip", "overall", "keep"]
    unseen: Literal["no_aim"]
    exclude: str | int | Sequence[str | int]
    beyond: float
    baseline: tuple[int, int]
    baseline_by: Literal["target"]
    outliers: float
    outlier_window: int
    cycle: int


def labels_option(column: str, said: Mapping[str, str]) -> str:
    """The value of the option `targets` or `trial_types`, such as "target: 1=0, 2=90"."""
    return f"{column}: {', '.join(f'{label}={value}' for label, value in said.items())}"


def pairs_in(text: str) -> dict[str, str]:
    """The labels and values in "1=0, 2=90". It is empty if the text has another form."""
    *parts, rest = (part.strip() for part in re.split(r"=([^,=]*)(?:,|$)", text))
    return {} if rest else dict(zip(parts[::2], parts[1::2], strict=True))


def flags_of(settings: Settings) -> str:
    """The settings as options of the command line."""
    words = []
    for option, value in settings.items():
        if option in ("columns", "files"):
            option, value = option[:-1], tuple(f"{name}={role}" for name, role in value.items())
        elif option == "baseline":
            value = "{}:{}".format(*value)
        for each in value if isinstance(value, tuple | list) else [value]:
            words += [f"--{option.replace('_', '-')}", each if isinstance(each, str) else _as_text(each)]
    return shlex.join(words)


def _as_text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, int | float) else json.dumps(value, ensure_ascii=False)
