"""Each participant's mean in named windows, and how groups, windows and the levels of a split differ."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, Literal, NamedTuple, Unpack

import numpy as np
import pandas as pd

from reachlab.models.data.analysis import Analysis, AnalysisFile, GivenAnalysis, analysis_from
from reachlab.models.data.api import data_for, record_of
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.flips import ask_about_opposites, opposed
from reachlab.models.data.options import ReadingOptions
from reachlab.models.data.recordings import Data, mean_of
from reachlab.models.data.summaries.estimates import (
    Anova,
    Difference,
    MeanEstimate,
    among_groups,
    between_groups,
    holm,
    mean_with_interval,
    within_participants,
)
from reachlab.models.data.summaries.groups import Flag, PooledGroup, flags_by_participant, pooled_groups
from reachlab.models.data.summaries.records import document_of, statistics_of
from reachlab.models.data.summaries.variables import Grids, Level, Quantity, Split, WindowMeasure, measure_of, split_of
from reachlab.models.data.summaries.windows import (
    Comparing,
    Window,
    Windows,
    step_name,
    window_in_steps,
    window_in_trials,
    windows_for,
)
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.study.edits.places import changed

MAX_COMPARED = 20
"""Of more groups or levels than this, no pairs are compared."""
MAX_INTERACTIONS = 400
"""Nor are the interactions of a window, or those between windows, if they would be more."""
_MAX_DIRECTIONS = 48
_DIRECTION_BIN = 15
"""Degrees, where there are more directions than that."""


class TestedPair(NamedTuple):
    """One group, window or level minus another."""

    first: Any
    second: Any
    found: Difference
    p_holm: float
    """Corrected for the pairs of groups in the window, or for the pairs of windows or levels in the group."""
    paired: bool = False


class Interaction(NamedTuple):
    """Whether the difference between two windows or levels, in each participant, differs between the groups."""

    first: Any
    second: Any
    differences: list[TestedPair]
    anova: Anova | None


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """Each participant's mean in each window, with the groups' means and the tests between them."""

    data: Data
    windows: tuple[Window, ...]
    measure: WindowMeasure
    split: Split | None
    comparing: Comparing

    @cached_property
    def pools(self) -> list[PooledGroup]:
        return pooled_groups(self.data)

    @property
    def quantity(self) -> Quantity:
        return self.measure.quantity

    @cached_property
    def over_steps(self) -> dict[str, Array]:
        """By group, (participants, steps) of what is measured."""
        return self._pooled(self.measure.grids)

    @cached_property
    def values(self) -> dict[str, dict[str, Array]]:
        """By window and group, each participant's mean; NaN for one who has no value there."""
        return {
            each.name: {
                group: mean_of(own[:, self._steps(each.name)], axis=1) for group, own in self.over_steps.items()
            }
            for each in self.windows
        }

    @cached_property
    def by_level(self) -> dict[str, dict[str, dict[Level, Array]]]:
        """By window, group and level of the split, each participant's mean. A level that no one has is left out."""
        return {
            window: {
                group: {level: mean_of(own, axis=1) for level, own in self._parts(window, group)}
                for group in self.over_steps
            }
            for window in (self.values if self.split else ())
        }

    @cached_property
    def flags(self) -> dict[str, list[Flag]]:
        return flags_by_participant(self.data)

    @property
    def notes(self) -> list[str]:
        """Notes on how the means were formed, in addition to the data's own notes."""
        notes = [
            f"The {len(pool.recordings):,} schedules of group {quoted(pool.name)} are averaged together."
            for pool in self.pools
            if len(pool.recordings) > 1
        ]
        if across := opposed([pool.recordings[0] for pool in self.pools]):
            first, second = (next(pool.name for pool in self.pools if each in pool.recordings) for each in across)
            notes.append(f"{first} and {second} were perturbed in opposite directions, and were not flipped.")
        if len(self.pools) > MAX_COMPARED:
            notes.append(f"Of more than {MAX_COMPARED} groups, no pairs are compared.")
        elif any(self._are_too_many(len(each)) for each in (self.windows, *map(self.levels, self.by_level))):
            notes.append(f"Interactions with the group are not tested where they would be over {MAX_INTERACTIONS}.")
        absent = {name: sum(np.isnan(own).sum() for own in groups.values()) for name, groups in self.values.items()}
        if counts := ", ".join(f"{count:,} in {window}" for window, count in absent.items() if count):
            what = "value" if self.comparing.of or self.comparing.change else "reach"
            notes.append(f"A window does not count participants who have no {what} in it ({counts}).")
        return [*notes, *self.measure.notes, *self._notes_on_the_split()]

    def means(self, window: str) -> dict[str, MeanEstimate]:
        return {group: mean_with_interval(values) for group, values in self.values[window].items()}

    def differences(self, window: str) -> list[TestedPair]:
        """Between each two groups: the first minus the second."""
        return _between(self.values[window])

    def anova(self, window: str) -> Anova | None:
        """Whether any of the groups differ, if there are three or more."""
        return _omnibus(self.values[window])

    def changes(self, group: str) -> list[TestedPair]:
        """Between each two windows of the same people: the later minus the earlier."""
        return _within({name: groups[group] for name, groups in self.values.items()}, self._pairs_of_windows)

    def change_interactions(self, window: str | None = None) -> list[Interaction]:
        """Whether the groups differ in those changes: in all, or in those that include one window."""
        pairs = [] if self._are_too_many(len(self.windows)) else self._pairs_of_windows
        by_group = {group: {name: own[group] for name, own in self.values.items()} for group in self.over_steps}
        return _interactions(by_group, [pair for pair in pairs if window in (None, *pair)])

    def levels(self, window: str) -> list[Level]:
        """Those of the split that anyone has in a window, in rising order."""
        had = {level for own in self.by_level.get(window, {}).values() for level in own}
        return [level for level in self.split.levels if level in had] if self.split else []

    def level_means(self, window: str) -> dict[str, dict[Level, MeanEstimate]]:
        """By group and level. It is empty without a split."""
        groups = self.by_level.get(window, {}).items()
        return {group: {level: mean_with_interval(values) for level, values in own.items()} for group, own in groups}

    def level_differences(self, window: str, group: str) -> list[TestedPair]:
        """Between each two levels: the first minus the second. They are paired, unless no participant has both."""
        own = self.by_level[window][group]
        return _within(own, list(combinations(own, 2)) if len(own) <= MAX_COMPARED else [], or_between=True)

    def interactions(self, window: str) -> list[Interaction]:
        """Whether the groups differ in those differences."""
        levels = self.levels(window)
        pairs = [] if self._are_too_many(len(levels)) else list(combinations(levels, 2))
        return _interactions(self.by_level.get(window, {}), pairs)

    def by_target(self, window: str) -> dict[str, dict[float, MeanEstimate]]:
        """By group and direction, the mean over participants. It is empty where the data has no targets."""
        steps, found = self._steps(window), {}
        for pool in self.pools:
            if (targets := pool.per_trial("target")) is not None:
                directions, values = _by_direction(targets[:, steps], self.over_steps[pool.name][:, steps])
                found[pool.name] = dict(zip(directions.tolist(), map(mean_with_interval, values.T), strict=True))
        return {group: means for group, means in found.items() if means}

    def table(self) -> pd.DataFrame:
        """A row for each window and participant, and with a split for each level too."""
        rows = [
            (window.name, window.first, window.last, pool.name, name, level, value, count, self._flagged(name))
            for window in self.windows
            for pool in self.pools
            for level, own in self._parts(window.name, pool.name)
            for name, value, count in zip(pool.participants, mean_of(own, 1), np.isfinite(own).sum(1), strict=True)
        ]
        head, tail = ["window", "first", "last", "group", "participant", "level"], [f"{step_name(self.data)}s", "flags"]
        measure = f"mean {name}" if (name := self.quantity.column) in (*head, *tail) else name
        return pd.DataFrame(rows, columns=[*head, measure, *tail]).drop(columns=[] if self.split else "level")

    def statistics(self) -> pd.DataFrame:
        """A row for each mean and each test. The `kind` says what it is of."""
        return statistics_of(self)

    def document(self) -> dict[str, Any]:
        """The whole summary as JSON values. A number that cannot be computed is None."""
        return document_of(self)

    def __repr__(self) -> str:
        windows = ", ".join(f"{each.name} {each}" for each in self.windows)
        return "; ".join([f"Summary of {self.data}: {windows or 'no windows'}", *self.comparing.in_words()])

    @cached_property
    def _pairs_of_windows(self) -> list[tuple[str, str]]:
        in_order = [each.name for each in sorted(self.windows, key=lambda each: (each.first, each.last))]
        return [(later, earlier) for earlier, later in combinations(in_order, 2)]

    @cached_property
    def _splitting(self) -> dict[str, Array]:
        return self._pooled(self.split.grids) if self.split else {}

    @cached_property
    def _splits_people(self) -> bool:
        """Whether no participant has two values of the split, as with their age."""
        return not any((np.fmax.reduce(own, 1) > np.fmin.reduce(own, 1)).any() for own in self._splitting.values())

    def _pooled(self, grids: Grids) -> dict[str, Array]:
        return {pool.name: pool.stacked(grids[each] for each in pool.recordings) for pool in self.pools}

    def _parts(self, window: str, group: str) -> Iterator[tuple[Any, Array]]:
        """Each level, with the window's values on its trials and NaN on the others. Without a split there is one."""
        values = self.over_steps[group][:, steps := self._steps(window)]
        if self.split is None:
            yield None, values
            return
        codes = np.where(np.isnan(values), np.nan, self._splitting[group][:, steps])
        if self.split.is_halved and self._splits_people:
            everyone = np.concatenate([mean_of(own, axis=1) for own in self._splitting.values()])
            codes = np.where(np.isnan(codes), np.nan, codes > np.nanmedian(everyone))
        elif self.split.is_halved:
            codes = np.where(np.isnan(codes), np.nan, codes > pd.DataFrame(codes.T).median().to_numpy()[:, None])
        for code in np.unique(codes[np.isfinite(codes)]):
            yield self.split.levels[int(code)], np.where(codes == code, values, np.nan)

    def _notes_on_the_split(self) -> Iterator[str]:
        if self.split and self.split.is_halved:
            whose = (
                "the median of all participants" if self._splits_people else "each participant's median in the window"
            )
            yield f"{quoted(self.comparing.split_column)} has many values, and is high where it passes {whose}."
        counts = {window: len(self.levels(window)) for window in self.by_level}
        if alike := [window for window, count in counts.items() if count < 2]:
            yield f"There are no two levels of {self.comparing.split_words} to compare in {', '.join(alike)}."
        if max(counts.values(), default=0) > MAX_COMPARED:
            yield f"Of more than {MAX_COMPARED} levels, no pairs are compared."

    def _are_too_many(self, compared: int) -> bool:
        return math.comb(compared, 2) * math.comb(len(self.pools), 2) > MAX_INTERACTIONS

    def _steps(self, name: str) -> slice:
        window = next(each for each in self.windows if each.name == name)
        return slice(window.first - self.data.first_step, window.last - self.data.first_step + 1)

    def _flagged(self, participant: str) -> str:
        return "; ".join(flag.kind for flag in self.flags.get(participant, ()))


def summary(
    data: Any,
    windows: Windows | None = None,
    *,
    of: str | None = None,
    change: bool | None = None,
    split: str | None = None,
    of_sign: Literal["flip", "keep"] | None = None,
    analysis: GivenAnalysis = None,
    save_analysis: str | Path | None = None,
    **options: Unpack[ReadingOptions],
) -> Summary:
    """Each participant's mean in each window, with the groups' means and differences.

    `data` is what `read_data` gave, or what it takes, with its options; a file need not have a schedule. `windows` is
    like {"late": (201, 280)}; by default they are those of the `analysis`, or the usual ones for the schedule.
    `of` names another column than the hand angle, and `change` takes its change from the trial before. `split` names
    a column whose values split each window, or is like "previous:rotation". `of_sign` says whether that measure turns
    with the participants who were flipped. `save_analysis` names a file for all that was chosen.
    """
    analysis = analysis_from(analysis)
    read = data_for(data, analysis, needs_schedule=False, averaged=True, **options)
    chosen = comparing_in(record_of(read, analysis), of=of, change=change, split=split, of_sign=of_sign)
    found = recorded_summary(read, chosen, windows)
    AnalysisFile(save_analysis, read.sources).write(found.data.analysis)
    return found


def comparing_in(analysis: Analysis, **options: Any) -> Analysis:
    """The analysis with those options of a Comparing that are not None. An empty text takes one back."""
    given = {key: None if value == "" else value for key, value in options.items() if value is not None}
    if (
        given.get("of", analysis.compare.of) != analysis.compare.of
    ):  # what was said of its sign was about another column
        given.setdefault("of_sign", None)
    return changed(analysis, compare=changed(analysis.compare, **given))


def recorded_summary(data: Data | Endpoints, analysis: Analysis, windows: Windows | None = None) -> Summary:
    """The summary in these windows, or else in those of the analysis. Its data has a record of which they were."""
    if isinstance(data, Data) and windows is None and analysis.windows is not None:
        windows = [window_in_steps(data, each) for each in analysis.windows]
    elif isinstance(data, Data) and windows is not None:
        analysis = changed(analysis, windows=[window_in_trials(data, each) for each in windows_for(data, windows)])
    return summary_of(replace(data, analysis=analysis), windows, analysis.compare)


def summary_of(data: Data | Endpoints, windows: Windows | None = None, comparing: Comparing | None = None) -> Summary:
    """The summary of data that has been read. It asks about opposite schedules in a group, which would cancel."""
    if not isinstance(data, Data):
        raise InputError("a summary is of hand angles over trials, and this data holds end points")
    ask_about_opposites(data)
    comparing, checked = comparing or Comparing(), tuple(windows_for(data, windows))
    return Summary(data, checked, measure_of(data, comparing), split_of(data, comparing), comparing)


def _between(groups: Mapping[str, Array]) -> list[TestedPair]:
    pairs = list(combinations(groups, 2)) if len(groups) <= MAX_COMPARED else []
    return _corrected([TestedPair(a, b, between_groups(groups[a], groups[b]), math.nan) for a, b in pairs])


def _within(
    values: Mapping[Any, Array], pairs: Sequence[tuple[Any, Any]], or_between: bool = False
) -> list[TestedPair]:
    def contrast(a: Any, b: Any) -> TestedPair:
        paired = not or_between or bool(np.isfinite(values[a] - values[b]).any())
        return TestedPair(
            a, b, (within_participants if paired else between_groups)(values[a], values[b]), math.nan, paired
        )

    return _corrected([contrast(*pair) for pair in pairs])


def _omnibus(groups: Mapping[str, Array]) -> Anova | None:
    return among_groups(list(groups.values())) if len(groups) > 2 else None


def _interactions(groups: Mapping[str, Mapping[Any, Array]], pairs: Sequence[tuple[Any, Any]]) -> list[Interaction]:
    found = []
    for a, b in pairs:
        gaps = {group: own[a] - own[b] for group, own in groups.items() if a in own and b in own}
        if len(gaps := {group: gap for group, gap in gaps.items() if np.isfinite(gap).any()}) > 1:
            found.append(Interaction(a, b, _between(gaps), _omnibus(gaps)))
    return found


def _corrected(contrasts: list[TestedPair]) -> list[TestedPair]:
    corrected = holm([each.found.p for each in contrasts])
    return [each._replace(p_holm=p) for each, p in zip(contrasts, corrected, strict=True)]


def _by_direction(targets: Array, hand: Array) -> tuple[Array, Array]:
    """The directions, and (participants, directions) of each participant's mean at each."""
    people, steps = np.nonzero(np.isfinite(targets) & np.isfinite(hand))
    angles = np.round(targets[people, steps], 1)
    if len(np.unique(angles)) > _MAX_DIRECTIONS:
        angles = np.round(angles / _DIRECTION_BIN) * _DIRECTION_BIN
    directions, column = np.unique(angles + 0.0, return_inverse=True)
    totals, counts = np.zeros((2, len(hand), len(directions)))
    np.add.at(totals, (people, column), hand[people, steps])
    np.add.at(counts, (people, column), 1)
    return directions, totals / np.where(counts, counts, np.nan)
