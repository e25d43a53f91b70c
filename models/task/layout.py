"""Each participant's trials and instructions, as the task shows and records them.

They come from the experimenter's running order. No instruction names a group, a rotation or a clamp.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import chosen_names
from reachlab.models.numerals import counted, significant
from reachlab.models.observer.reaches import REACH_CM
from reachlab.models.study.conditions import CONDITIONS
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study, require_study
from reachlab.models.task.shortening import shortened
from reachlab.models.trials.run import design_of
from reachlab.models.trials.running_order import schedule


class Pause(NamedTuple):
    """It stands before a trial, until Space is pressed."""

    title: str
    lines: tuple[str, ...]
    seconds: float = 0.0
    """Of a rest, which is counted down."""


class _Rule(NamedTuple):
    title: str
    text: str
    reminder: str = ""
    """It stays on screen for as long as the rule holds."""


_EFFECTORS = {
    "wrist": _Rule("Use your wrist alone", "Rest your forearm on the table, and move only your hand.", "Wrist alone"),
    "arm": _Rule("Use your whole arm", "Keep your wrist stiff, and move from the shoulder and elbow.", "Whole arm"),
}
_AIMING = {
    0: _Rule("Do not aim", "Move your hand straight at the target, whatever the cursor does.", "Do not aim"),
    1: _Rule("You may aim again", "Do whatever gets the cursor through the target."),
}
_SIGHTS = {
    "none": _Rule("The cursor will be hidden at times", "Slice through the target all the same."),
    "flashes": _Rule("You will only glimpse the cursor at times", "It flashes on the way. Do not stop for it."),
}
_RULES: dict[Any, _Rule] = {value: rule for each in (_EFFECTORS, _AIMING, _SIGHTS) for value, rule in each.items()}
_LASTING = 8
"""A rule that comes back for fewer trials than this gets no second pause, only its reminder."""


def pauses_of(trials: Mapping[str, np.ndarray], names_effector: bool) -> dict[int, Pause]:
    """The pauses of one person's `trials`, which are columns of the running order, by the trial that follows each."""
    rules: dict[int, list[_Rule]] = {}
    changes = [
        *(_changes(trials["effector"], None) if names_effector else ()),
        *_changes(trials["aim"], 1),
        *((at, sight, 0) for at, sight, _ in _changes(trials["feedback"], None) if sight in _SIGHTS),
    ]
    met = set()
    for at, value, length in changes:
        rule = _RULES[value]
        if length >= _LASTING or (rule not in met and rule is not _AIMING[1]):
            rules.setdefault(at, []).append(rule)
        met.add(rule)

    breaks = {}
    for at in np.flatnonzero(trials["rest_minutes"]).tolist():
        minutes = float(trials["rest_minutes"][at])
        breaks[at] = Pause("Take a rest", (f"Let go of the mouse for {_span(minutes)}.",), 60 * minutes)
    for at in (1 + np.flatnonzero(np.diff(trials["day"]))).tolist():
        line = "The next part is meant for another day. Your reaches are kept in this browser until then."
        breaks[at] = Pause(f"That was day {trials['day'][at - 1]}", (line,))
    return {at: _joined(breaks.get(at), rules.get(at, [])) for at in sorted({*breaks, *rules})}


def reminders_of(trials: Mapping[str, np.ndarray], names_effector: bool) -> np.ndarray:
    """For each trial, the few words that say which rules hold."""
    effectors = [rule.reminder if names_effector else "" for rule in _EFFECTORS.values()]
    texts = [" · ".join(filter(None, (each, aim.reminder))) for each in effectors for aim in _AIMING.values()]
    return np.array(texts, object)[2 * (trials["effector"] == "arm") + trials["aim"]]


def _changes(values: np.ndarray, before: object) -> list[tuple[int, str | int, int]]:
    """Where each run of equal values starts, its value and its length. A first run of `before` is no change."""
    starts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
    runs = zip(starts.tolist(), values[starts].tolist(), np.diff(starts, append=len(values)).tolist(), strict=True)
    return [run for run in runs if run[0] or run[1] != before]


def _joined(opening: Pause | None, rules: list[_Rule]) -> Pause:
    if opening is None:
        opening, rules = Pause(rules[0].title, (rules[0].text,)), rules[1:]
    return opening._replace(lines=(*opening.lines, *(f"{rule.title}. {rule.text}" for rule in rules)))


def _span(minutes: float) -> str:
    if minutes < 1:
        return counted(max(round(60 * minutes), 1), "second")
    return "1 minute" if minutes == 1 else f"{significant(minutes, 5)} minutes"


USUAL_PARTICIPANTS = 50
MAX_REACHES = 20_000
"""For one person. A browser has room to keep that many."""
CUE_COLOURS = ("#56b4e9", "#f5a623", "#3ecf9a", "#e88bc4", "#f0e442", "#ff6b57", "#a893ff", "#c9d1db")
"""Of the target, for the study's cues in rising order."""
WHOSE = ("participant", "group", "mirrored")
_RECORDED = ("block", "effector", "rotation", "feedback", "clamp", "flashes_cm", "target", "cue", "aim")
_EXACT_ANGLES = 10_000
"""More different angles than this are rounded to 0.01°, far less than a pixel, to keep the file small."""
_REACH_SECONDS, _READING_SECONDS = 1.7, 8.0
"""Our allowances, in saying how long the task takes."""


@dataclass(frozen=True, eq=False)
class Person:
    whose: tuple[str, str, int]
    """The participant, their group, and 1 if their signs are mirrored."""
    trials: dict[str, np.ndarray]
    """A value for each trial: the recorded columns, and `glimpses`, `colour`, `reminder` and `interval`."""
    pauses: dict[int, Pause]
    nights: int

    @property
    def reaches(self) -> int:
        return len(self.trials["target"])

    @property
    def minutes(self) -> int:
        """About how long it takes, with its rests but without its nights."""
        seconds = np.maximum(self.trials["interval"], _REACH_SECONDS).sum()
        return max(round((seconds + sum(p.seconds or _READING_SECONDS for p in self.pauses.values())) / 60), 1)


@dataclass(frozen=True, eq=False)
class Task:
    people: list[Person]
    recorded: tuple[str, ...]
    """The columns of the schedule that a participant's file has."""


def length_of(*people: Person) -> str:
    """How long the task is for these people: "99 reaches, about 4 minutes"."""
    reaches, minutes, nights = ({getattr(each, key) for each in people} for key in ("reaches", "minutes", "nights"))
    breaks = f", with {_range(nights, 'day break')}" if max(nights) else ""
    return f"{_range(reaches, 'reach')}, about {_range(minutes, 'minute')}{breaks}"


def to_be_done(study: Study, groups: Iterable[str] | None = None, short: bool = False) -> Study:
    """The experiment of all the study's groups or of those named, in full or in its short version."""
    require_study(study)
    names = [group.name for group in study.groups]
    wanted = names if groups is None else chosen_names(groups, names, "groups")
    chosen = changed(study, groups=[group for group in study.groups if group.name in wanted], scenes=())
    return shortened(chosen) if short else chosen


def task_of(study: Study, participants: Any = None, seed: Any = None, counterbalance: bool = True) -> Task:
    """The task for so many people in each group. Without `participants`, "you" do each lane as it is drawn."""
    _require_doable(study)
    table = schedule(study, participants, seed=seed, counterbalance=counterbalance)
    recorded = tuple(name for name in _RECORDED if name in table or name == "target")
    usual = {"participant": "you", "mirrored": 0, "target": 0.0, "cue": 0, "aim": 1, "interval": 0.0}
    table = table.assign(**{name: value for name, value in usual.items() if name not in table})
    for name in ("rotation", "clamp"):
        if table[name].nunique() > _EXACT_ANGLES:
            table[name] = table[name].round(2) + 0.0

    columns = {name: column.to_numpy() for name, column in table.items()}
    names_effector = bool((table["effector"] == "wrist").any())
    shown = {name: columns[name] for name in (*recorded, "interval")} | {
        "glimpses": _glimpses(table),
        "colour": _colours(columns["cue"]),
        "reminder": reminders_of(columns, names_effector),
    }
    people = []
    for start, end in pairwise([*np.flatnonzero(columns["trial"] == 1), len(table)]):
        own = {name: values[start:end] for name, values in columns.items()}
        whose = (own["participant"][0], own["group"][0], int(own["mirrored"][0]))
        trials = {name: values[start:end] for name, values in shown.items()}
        people.append(Person(whose, trials, pauses_of(own, names_effector), int(own["day"][-1] - own["day"][0])))
    return Task(people, recorded)


def _require_doable(study: Study) -> None:
    """Refuses a study that a mouse cannot stand in for, with the reason."""
    paradigm = study.paradigm
    if paradigm.is_force_field:
        raise InputError("a force field needs a robot that pushes on the hand; the task can only rotate a cursor")
    if not paradigm.is_rotation:
        raise InputError(
            f"the paradigm {quoted(paradigm.name)} measures {paradigm.measure}; "
            "the task can only rotate a cursor and measure the hand's angle"
        )
    if not any(group.steps for group in study.groups):
        raise InputError("there are no reaches to make; give a group at least one block")
    for group in study.groups:
        if (reaches := group.steps * study.trials_per_step) > MAX_REACHES:
            raise InputError(
                f"{quoted(group.name)} has {reaches:,} reaches, and the task's limit is {MAX_REACHES:,} a person; "
                "take its short version"
            )


def left_out(study: Study) -> str:
    """A sentence on what the lanes have that the task cannot show, or nothing."""
    own = [quoted(name) for name in design_of(study.groups) if name not in CONDITIONS]
    return f"The task cannot show conditions of your own, and does not record them: {', '.join(own)}." if own else ""


def _glimpses(table: pd.DataFrame) -> np.ndarray:
    """For each trial, the shares of the reach at which the cursor flashes. None where it is seen all the way."""
    codes, places = table["flashes_cm"].fillna("").factorize()
    shares = (tuple(sorted(float(at) / REACH_CM for at in text.split())) for text in places)
    glimpses = np.fromiter(shares, object)[codes]
    glimpses[~table["feedback"].isin(("none", "flashes"))] = None
    return glimpses


def _colours(cues: np.ndarray) -> np.ndarray:
    distinct, codes = np.unique(cues, return_inverse=True)
    if len(distinct) > len(CUE_COLOURS):
        raise InputError(
            f"the task shows a cue as the target's colour, and has {len(CUE_COLOURS)} colours for {len(distinct)} cues"
        )
    return np.array(CUE_COLOURS, object)[codes]


def _range(counts: set[int], noun: str) -> str:
    low = "" if len(counts) == 1 else f"{min(counts):,} to " if min(counts) else "up to "
    return low + counted(max(counts), noun)
