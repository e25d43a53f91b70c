"""Windows, which are named stretches of trials: what they measure, what splits them, and a schedule's usual ones."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from reachlab.models.data.recordings import Data, Recording
from reachlab.models.data.shared_lanes import SCATTERED, without_scattered_channels
from reachlab.models.data.summaries.groups import pooled_groups
from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.fields import Array, Frozen, Name, between

MAX_WINDOWS = 20
_MAX_PHASES = 6
"""A perturbation that pauses this often is intermittent, and its pauses end no phase."""

Number = Annotated[int, between(0, 10**9, whole=True)]

PREVIOUS = "previous:"
"""Before a column's name, it stands for the column's value on the trial before."""

ColumnName = Annotated[str, BeforeValidator(lambda given: str(given).strip()), Field(min_length=1, max_length=200)]


class Window(Frozen):
    """A stretch of the file's trials, or of cycles if the data was averaged in cycles. Both ends are included."""

    name: Name
    first: Number
    last: Number

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.first > self.last:
            raise InputError(f"{self.first}:{self.last} runs backwards; give the first trial and then the last")
        return self

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}–{self.last}"


Windows = Mapping[str, Any] | Sequence[Window]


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


def ends_of(span: Any) -> tuple[Any, Any]:
    """The first and last trial of (first, last), of one trial, or of either as text: "201:280"."""
    ends = re.split(r"(?<=\d)\s*(?::|–|-|\.\.|to)\s*", span) if isinstance(span, str) else np.ravel(span).tolist()
    if len(ends) not in (1, 2):
        raise InputError(f"give the first and last trial, such as 33:64, not {quoted(span)}")
    return ends[0], ends[-1]


def window_of(name: str, span: Any) -> Window:
    with explained(f"window {quoted(name)}"):
        first, last = ends_of(span)
        return Window(name=name, first=first, last=last)


def windows_for(data: Data, given: Windows | None) -> list[Window]:
    """The windows that were given, once they are known to lie within the data; by default, the usual ones."""
    if given is None:
        return usual_windows(data)
    windows = [window_of(*each) for each in given.items()] if isinstance(given, Mapping) else list(given)
    if not all(isinstance(each, Window) for each in windows):
        raise InputError('give each window a name, as in {"late": (201, 280)}', ["windows"])
    if len(windows) > MAX_WINDOWS:
        raise InputError(f"{len(windows):,} windows; the limit is {MAX_WINDOWS}")
    names, (first, last) = [each.name for each in windows], step_numbers(data)
    for each in windows:
        if names.count(each.name) > 1:
            raise InputError(f"two windows are named {quoted(each.name)}; give each its own name")
        if each.first < first or each.last > last:
            cause = f"{each.first}:{each.last} is not within {step_name(data)}s {first}–{last}"
            raise InputError(cause, [f"window {quoted(each.name)}"])
    return windows


def window_in_steps(data: Data, window: Window) -> Window:
    """A window of trials as one of the data's steps, which may be cycles."""
    if data.trials_per_step == 1:
        return window
    first, last = np.searchsorted(data.cycle_edges, [window.first, window.last], "right").tolist()
    return Window(name=window.name, first=first, last=last)


def window_in_trials(data: Data, window: Window) -> Window:
    """A window of the data's steps as one of the file's trials."""
    if data.trials_per_step == 1:
        return window
    first, after = np.take(data.cycle_edges, [window.first - 1, window.last], mode="clip").tolist()
    return Window(name=window.name, first=min(first, after - 1), last=after - 1)


def step_name(data: Data) -> str:
    return "trial" if data.trials_per_step == 1 else "cycle"


def step_numbers(data: Data) -> tuple[int, int]:
    """The numbers of the first and the last step."""
    return data.first_step, data.first_step - 1 + max(each.hand.shape[1] for each in data.recordings)


def usual_windows(data: Data) -> list[Window]:
    """Whichever of baseline, early, late, reversal, relearning, aftereffect and rebound the schedule has.

    They come from the largest group that was perturbed, and from the mean of its schedules if it had several.
    One that would hold no channel trial of a force field is left out.
    Without rotations nothing says when learning began or ended, so there are only the first and the last trials.
    """
    shown = ((pool.average(map(_shown, pool.recordings)), len(pool.participants)) for pool in pooled_groups(data))
    perturbation, _ = max(shown, key=lambda each: (each[0].any(), each[1], len(each[0])))
    first, names = data.first_step, {} if data.has_rotations else {"early": "first", "late": "last"}
    return [
        Window(name=names.get(name, name), first=first + start, last=first + stop - 1)
        for name, start, stop in _usual(perturbation)
        if any(each.measured[:, start:stop].any() for each in data.recordings)
    ]


def _shown(recording: Recording) -> Array:
    """The perturbation on the steps that have a cursor, and 0 on the others. A few channel trials do not end it."""
    schedule = without_scattered_channels(recording, SCATTERED).schedule
    return np.where(np.isfinite(schedule.steps["blur"]), schedule.angles, 0)


def _usual(perturbation: Array) -> Iterator[tuple[str, int, int]]:
    steps, phases = len(perturbation), _phases(perturbation)
    (start, stop), end = phases[0], phases[-1][1]
    size = max(min((stop - start) // 4, max(10, (stop - start) // 20)), 1)
    if start:
        yield "baseline", max(start - size, 0), start
    yield "early", start, start + size
    if stop - start > 1:
        yield "late", stop - size, stop
    reversal = next((each for each in phases if perturbation[each[0]] * perturbation[start] < 0), None)
    again = next((each for each in phases[1:] if perturbation[each[0]] * perturbation[start] > 0), None)
    later = []
    if reversal:
        later.append(("reversal", reversal[1] - max(min(size, (reversal[1] - reversal[0]) // 3), 1), reversal[1]))
    if again:
        later.append(("relearning", again[0], min(again[0] + size, again[1])))
    after = phases[1][0] if len(phases) > 1 else steps
    if after > stop:
        later.append(("aftereffect", stop, min(stop + max(size // 2, 1), after)))
    if reversal == phases[-1] and end < steps:
        later.append(("rebound", max(steps - size, end), steps))
    yield from sorted(later, key=lambda each: each[1])


def _phases(perturbation: Array) -> list[tuple[int, int]]:
    """The start and stop of each stretch that is perturbed one way. A few probes do not end one."""
    at = np.flatnonzero(perturbation)
    if not len(at):
        return [(0, len(perturbation))]
    pauses, turns = np.diff(at) > max(len(perturbation) // 20, 1), np.diff(np.sign(perturbation[at])) != 0
    runs = np.split(at, np.flatnonzero(turns | pauses if pauses.sum() < _MAX_PHASES else turns) + 1)
    return [(int(run[0]), int(run[-1]) + 1) for run in runs]
