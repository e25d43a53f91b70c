"""Reach data once it has been read: who did which schedule, and where their hand went."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from reachlab.models.data.columns.table import FLAGS, cell_numbers, labels
from reachlab.models.data.lanes import lane_with
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.conditions import as_input
from reachlab.models.study.sequence import Group
from reachlab.models.trials.schedule import Schedule, schedule_of

if TYPE_CHECKING:
    from reachlab.models.data.analysis import Analysis

UNUSED = "Columns not used"
UNLEARNED = "unlearned_feedback"
"""A column that names the feedback, such as a mirror, of the trials on which no learner could take part."""
MEASURES = ("hand", "aim_report", "probe")
"""The fields of a Recording that say what people did. They share one sign and one unit."""
OWN = ("target", "cue", "aim", "channel", "interval", "rest_minutes")
"""The conditions in which the participants of one lane may differ."""
PER_TRIAL = (*MEASURES, *OWN)
"""The fields of a Recording that have a value for each participant and step."""


@dataclass(frozen=True, eq=False)
class Recording:
    """The participants of one group who shared one schedule of rotations and feedback.

    The conditions in OWN may differ between them. Each of those is (participants, steps) like `hand`, with NaN where
    a trial has none, and is None where the file does not give it. The lane holds what is typical of them.
    """

    group: str
    lane: Group
    participants: tuple[str, ...]
    hand: Array
    """(participants, steps) of the paradigm's measure, such as the hand angle; NaN where nothing was measured."""
    target: Array | None = None
    """The target's direction in degrees."""
    cue: Array | None = None
    """A whole number that the participant could sense."""
    aim: Array | None = None
    """0 where the participant was told not to aim, and otherwise 1."""
    aim_report: Array | None = None
    """Where the participant said that they aimed, in degrees from the target, with the sign of `hand`."""
    probe: Array | None = None
    """A reach without a cursor and without aiming, made beside the trial, signed like `hand`. It teaches nothing."""
    channel: Array | None = None
    """1 on a channel trial. The lane has only those that are one for everybody; see `lane_as_run`."""
    interval: Array | None = None
    """The seconds from the start of the step to the start of the next, less any break."""
    rest_minutes: Array | None = None
    """Before the step."""
    conditions: Mapping[str, Array] = field(default_factory=dict)
    """The columns that `Data.with_inputs` made conditions of, by the names that equations use."""
    rows: np.ndarray | None = None
    """(participants, steps, trials in a step): the rows of `Data.others` that belong to each step, or −1."""

    @property
    def paradigm(self) -> Paradigm:
        return self.lane.paradigm

    @cached_property
    def schedule(self) -> Schedule:
        return schedule_of(self.lane)

    @cached_property
    def schedules(self) -> tuple[Schedule, ...]:
        """Each participant's schedule: the lane's, with their own conditions. Equal ones are the same object."""
        lane = self.schedule
        usual = {name: lane.steps[name] for name in OWN if name != "channel"} | {"channel": channels_in(lane)}
        usual |= {name: lane.conditions.get(name, np.zeros(len(lane))) for name in self.conditions}
        given = {name: values for name in OWN if (values := getattr(self, name)) is not None} | dict(self.conditions)
        own = {name: np.where(np.isnan(values), usual[name], values) for name, values in given.items()}
        distinct = {b"".join(usual[name].astype(float).tobytes() for name in own): lane}

        def of(row: int) -> Schedule:
            columns = {name: values[row] for name, values in own.items()}
            if (key := b"".join(values.tobytes() for values in columns.values())) not in distinct:
                if (channel := columns.pop("channel", None)) is not None:
                    columns["feedback"] = np.where(channel, "channel", lane.column("feedback"))
                    columns["clamp"] = np.where(channel, 0.0, lane.steps["clamp"])
                distinct[key] = lane.changed(columns)
            return distinct[key]

        return tuple(map(of, range(len(self.participants))))

    @cached_property
    def measured(self) -> np.ndarray:
        """(participants, steps): where a measurement is due. In a force field, that is on channel trials."""
        own = self.paradigm.is_force_field and self.channel is not None and self.channel == 1
        return np.broadcast_to(self.schedule.measured | own, self.hand.shape)

    @cached_property
    def mean(self) -> Array:
        return mean_of(self.hand)

    @cached_property
    def standard_error(self) -> Array:
        return standard_error_of(self.hand)

    @cached_property
    def summable(self) -> Array:
        """(2, participants, steps): the hand with 0 for a missing reach, and 1 for each reach that is there."""
        seen = np.isfinite(self.hand)
        return np.array([np.where(seen, self.hand, 0), seen])

    @property
    def per_trial(self) -> dict[str, Array]:
        """By name, each (participants, steps) array that this recording has."""
        return {name: values for name in PER_TRIAL if (values := getattr(self, name)) is not None}

    def only(self, index: int) -> Self:
        return self.among([index])

    def among(self, indices: Sequence[int] | np.ndarray) -> Self:
        """The recording of the participants at these indices."""
        at = np.asarray(indices, int)
        return self.remade(tuple(self.participants[index] for index in at), lambda values_of: values_of(self)[at])

    def remade(self, participants: tuple[str, ...], make: Callable[[Callable[[Any], Any]], np.ndarray]) -> Self:
        """With other participants. `make` gives each array, from a function that finds it in a recording."""
        names = [*self.per_trial, *([] if self.rows is None else ["rows"])]
        arrays: dict[str, Any] = {name: make(attrgetter(name)) for name in names}
        conditions = {name: make(lambda each, name=name: each.conditions[name]) for name in self.conditions}  # type: ignore[misc]
        return replace(self, participants=participants, conditions=conditions, **arrays)

    def flipped(self, signs: Array | float = -1.0) -> Self:
        """With every measure multiplied by one sign, or by one for each participant."""
        factor = np.reshape(signs, (-1, 1))
        turned: dict[str, Any] = {name: factor * own + 0.0 for name, own in self.per_trial.items() if name in MEASURES}
        return replace(self, **turned)


@dataclass(frozen=True, eq=False)
class Data:
    """All the recordings of an experiment. No two participants have the same name."""

    recordings: tuple[Recording, ...]
    notes: tuple[str, ...] = ()
    """All that was assumed or changed on the way in, with counts."""
    columns: Mapping[str, str] = field(default_factory=dict)
    trials_per_step: int = 1
    simulated: bool = False
    first_trial: int = 1
    """The number that the file gives to the first trial. Users name trials by the file's numbers."""
    sources: tuple[Path, ...] = ()
    """The files that it was read from."""
    mirrored: str | None = None
    """What the user said to do with mirrored schedules, if anything."""
    turned: frozenset[str] = frozenset()
    """The participants whose measures were flipped. Their values in `others` are as the file had them."""
    is_cleaned: bool = False
    """Whether a cut-off, a baseline or outliers changed the hand. They change none of the `others`."""
    has_rotations: bool = True
    """False where the file gave none and none was needed. The lanes then hold 0°, so no learner can be fitted."""
    cycle_edges: tuple[int, ...] = ()
    """In cycles, the file's number for the first trial of each, and for the trial after the last."""
    analysis: "Analysis | None" = None
    """A record of how it was read, and in a result, of all else that was chosen."""
    others: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The file's columns that are no field of a Recording, as it had them. `cell_numbers` and `labels` lay them out."""
    order: tuple[str, ...] = ()
    """All its groups, where a figure is to have them in another order than that of the recordings."""

    @property
    def paradigm(self) -> Paradigm:
        return self.recordings[0].paradigm

    def numbers(self, column: str) -> list[Array]:
        """For each recording, (participants, steps) of one of the `others`. A cycle has the mean of its trials."""
        values = np.append(cell_numbers(self.others[column], FLAGS), np.nan)
        return [mean_of(values[np.asarray(each.rows)], axis=2) for each in self.recordings]

    def labels(self, column: str) -> list[np.ndarray]:
        """As `numbers`, but as texts. A step has None if it has no row, an empty cell, or several labels."""
        codes, texts = labels(self.others[column])
        codes, named, found = np.append(codes, -1), np.array([*texts, None], object), []
        for each in self.recordings:
            own = codes[np.asarray(each.rows)]
            highest = own.max(axis=2)
            found.append(named[np.where(((own == highest[..., None]) | (own < 0)).all(axis=2), highest, -1)])
        return found

    def require_learnable(self) -> None:
        """Refuses trials whose feedback no learner sees, such as a mirror's, by name."""
        if UNLEARNED not in self.others:
            return
        rows = np.concatenate([np.ravel(np.asarray(each.rows)) for each in self.recordings])
        counts = self.others[UNLEARNED].iloc[rows[rows >= 0]].value_counts()
        if kinds := " and ".join(counted(count, f"{kind} trial") for kind, count in counts.items() if count):
            raise InputError(f"no learner sees the feedback of the data's {kinds}; it can be looked at, but not fitted")

    def with_inputs(self, inputs: Iterable[str]) -> Self:
        """With the columns of these names as conditions, for learners that read them. An empty cell is 0.

        Each participant's schedule has their own values, and each lane their mean. A missing input is refused.
        """
        by_input = {as_input(str(column)): str(column) for column in reversed(self.others.columns)}
        wanted = [name for name in dict.fromkeys(map(as_input, inputs)) if name != "dt"]
        for name in (name for name in wanted if name not in by_input):
            if any(each.schedule.lacks([name]) for each in self.recordings):
                offered = f"; its other columns are {', '.join(reversed(by_input))}" if by_input else ""
                raise InputError(f"the data has no column for the input {quoted(name)}{offered}")
        found = {name: self.numbers(by_input[name]) for name in wanted if name in by_input}
        recordings = []
        for at, each in enumerate(self.recordings if found else ()):
            own = {name: np.nan_to_num(values[at]) for name, values in found.items()}
            means = {name: np.nan_to_num(mean_of(values[at])) for name, values in found.items()}
            recordings.append(replace(each, lane=lane_with(each.lane, means), conditions={**each.conditions, **own}))
        return replace(self, recordings=tuple(recordings)) if found else self

    @property
    def participants(self) -> list[str]:
        return [name for recording in self.recordings for name in recording.participants]

    @property
    def first_step(self) -> int:
        """The number of the first step. Trials keep the file's numbers, and cycles count from 1."""
        return self.first_trial if self.trials_per_step == 1 else 1

    @property
    def groups(self) -> list[str]:
        return list(self.order or dict.fromkeys(recording.group for recording in self.recordings))

    @property
    def by_group(self) -> dict[str, list[Recording]]:
        groups: dict[str, list[Recording]] = {group: [] for group in self.order}
        for each in self.recordings:
            groups.setdefault(each.group, []).append(each)
        return groups

    @property
    def public_notes(self) -> list[str]:
        """The notes for a caption. The lists that end some notes are cut off, since they may name participants."""
        notes = (re.sub(r": .*", ".", note) for note in self.notes if not re.match(r"\w+ not used", note))
        return list(dict.fromkeys(notes))

    def __repr__(self) -> str:
        steps = max(recording.hand.shape[1] for recording in self.recordings)
        parts = [counted(len(self.participants), "simulated participant" if self.simulated else "participant")]
        if len(self.groups) > 1:
            parts.append(counted(len(self.groups), "group"))
        if len(self.recordings) > len(self.groups):
            parts.append(counted(len(self.recordings), "lane"))
        return ", ".join([*parts, counted(steps, "trial" if self.trials_per_step == 1 else "cycle")])


def channels_in(schedule: Schedule) -> np.ndarray:
    """Which steps are channel trials."""
    return np.array([sight.feedback == "channel" for sight in schedule.sights], bool)[schedule.sight_of_step]


def mean_of(values: Array, axis: int = 0) -> Array:
    """The mean of what is not missing, and NaN where all is."""
    seen = np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return np.where(seen, values, 0).sum(axis=axis) / seen.sum(axis=axis)


def spread_of(values: Array) -> Array:
    """The sample standard deviation down each column, and NaN where it has under two values."""
    count = np.isfinite(values).sum(axis=0)
    return np.sqrt(mean_of((values - mean_of(values)) ** 2) * count / np.where(count > 1, count - 1, np.nan))


def standard_error_of(values: Array) -> Array:
    """The standard error of the mean down each column, and NaN where it has under two values."""
    return spread_of(values) / np.sqrt(np.maximum(np.isfinite(values).sum(axis=0), 1))
