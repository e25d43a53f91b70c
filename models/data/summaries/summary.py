"""Each participant's mean hand angle in named windows, and how groups and windows differ."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reachlab.models.data.analysis import Analysis, AnalysisFile, GivenAnalysis, analysis_from
from reachlab.models.data.api import data_for, record_of
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.mirroring import ask_about_opposites, opposed
from reachlab.models.data.recordings import Data, mean_of
from reachlab.models.data.summaries.estimates import (
    Difference,
    Mean,
    between_groups,
    holm,
    mean_with_interval,
    within_participants,
)
from reachlab.models.data.summaries.group_means import Pool, pools_of
from reachlab.models.data.summaries.participant_flags import Flag, flags_by_participant
from reachlab.models.data.summaries.windows import Window, Windows, in_steps, in_trials, step_name, windows_for
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.study.edits.places import changed

MAX_COMPARED = 20
"""Of more groups than this, no pairs are compared."""
_MAX_DIRECTIONS = 48
_DIRECTION_BIN = 15
"""Degrees, where there are more directions than that."""


class Contrast(NamedTuple):
    """One group minus another, or one window minus another."""

    first: str
    second: str
    found: Difference
    p_holm: float
    """Corrected for the pairs of groups in the window, or for the pairs of windows in the group."""


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """Each participant's mean hand angle in each window, with the groups' means and the tests between them."""

    data: Data
    windows: tuple[Window, ...]

    @cached_property
    def pools(self) -> list[Pool]:
        return pools_of(self.data)

    @cached_property
    def values(self) -> dict[str, dict[str, Array]]:
        """By window and group, each participant's mean hand angle; NaN for one who has no reach there."""
        return {
            window.name: {pool.name: mean_of(pool.hand[:, self._steps(window)], axis=1) for pool in self.pools}
            for window in self.windows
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
        absent = {name: sum(np.isnan(own).sum() for own in groups.values()) for name, groups in self.values.items()}
        if counts := ", ".join(f"{count:,} in {window}" for window, count in absent.items() if count):
            notes.append(f"A window does not count participants who have no reach in it ({counts}).")
        return notes

    def means(self, window: str) -> dict[str, Mean]:
        return {group: mean_with_interval(values) for group, values in self.values[window].items()}

    def differences(self, window: str) -> list[Contrast]:
        """Between each two groups: the first minus the second."""
        groups = self.values[window]
        pairs = list(combinations(groups, 2)) if len(groups) <= MAX_COMPARED else []
        return _corrected(pairs, [between_groups(groups[first], groups[second]) for first, second in pairs])

    def changes(self, group: str) -> list[Contrast]:
        """Between each two windows of the same people: the later minus the earlier."""
        in_order = [each.name for each in sorted(self.windows, key=lambda each: (each.first, each.last))]
        pairs = [(later, earlier) for earlier, later in combinations(in_order, 2)]
        return _corrected(pairs, [within_participants(*(self.values[name][group] for name in pair)) for pair in pairs])

    def by_target(self, window: str) -> dict[str, dict[float, Mean]]:
        """By group and direction, the mean over participants. It is empty where the data has no targets."""
        steps = self._steps(next(each for each in self.windows if each.name == window))
        found = {}
        for pool in self.pools:
            if (targets := pool.per_trial("target")) is not None:
                directions, values = _by_direction(targets[:, steps], pool.hand[:, steps])
                found[pool.name] = dict(zip(directions.tolist(), map(mean_with_interval, values.T), strict=True))
        return {group: means for group, means in found.items() if means}

    def table(self) -> pd.DataFrame:
        """A row for each window and participant."""
        rows = [
            (window.name, window.first, window.last, pool.name, name, value, count, self._flagged(name))
            for window in self.windows
            for pool in self.pools
            for name, value, count in zip(
                pool.participants,
                self.values[window.name][pool.name],
                np.isfinite(pool.hand[:, self._steps(window)]).sum(axis=1),
                strict=True,
            )
        ]
        measure = self.data.paradigm.measure_column
        columns = ["window", "first", "last", "group", "participant", measure, f"{step_name(self.data)}s", "flags"]
        return pd.DataFrame(rows, columns=columns)

    def statistics(self) -> pd.DataFrame:
        """A row for each mean, each difference between groups, and each change between windows."""
        rows: list[dict[str, Any]] = []
        for window in self.values:
            for group, mean in self.means(window).items():
                rows.append({"kind": "mean", "window": window, "group": group} | mean._asdict())
            for each in self.differences(window):
                rows.append({"kind": "difference", "window": window, "group": each.first, "minus": each.second})
                rows[-1] |= _numbers(each)
        for pool in self.pools:
            for each in self.changes(pool.name):
                rows.append({"kind": "change", "window": each.first, "group": pool.name, "minus": each.second})
                rows[-1] |= _numbers(each)
        numbers = ["n", "mean", "sd", "difference", "low", "high", "t", "df", "p", "p_holm", "effect_size"]
        return pd.DataFrame(rows, columns=["kind", "window", "group", "minus", *numbers])

    def document(self) -> dict[str, Any]:
        """The whole summary as JSON values. A number that cannot be computed is None."""
        changes = [
            {"group": pool.name, "windows": [each.first, each.second]} | _numbers(each)
            for pool in self.pools
            for each in self.changes(pool.name)
        ]
        flagged = [
            {"participant": name, "flag": flag.kind, "reason": flag.reason}
            for name, flags in self.flags.items()
            for flag in flags
        ]
        data: dict[str, Any] = {"participants": len(self.data.participants), "simulated": self.data.simulated}
        data = data if self.data.paradigm.is_rotation else data | {"paradigm": self.data.paradigm.document}
        return _without_nan(
            {
                "windows": [self._document_of(window) for window in self.windows],
                "changes": changes,
                "flagged": flagged,
                "data": data | {"unit": step_name(self.data), "notes": [*self.data.notes, *self.notes]},
            }
        )

    def __repr__(self) -> str:
        windows = ", ".join(f"{each.name} {each}" for each in self.windows)
        return f"Summary of {self.data}: {windows or 'no windows'}"

    def _document_of(self, window: Window) -> dict[str, Any]:
        name = window.name
        return window.model_dump() | {
            "groups": [{"group": group} | mean._asdict() for group, mean in self.means(name).items()],
            "differences": [{"groups": [each.first, each.second]} | _numbers(each) for each in self.differences(name)],
            "participants": [
                {"participant": participant, "group": pool.name, "mean": value}
                for pool in self.pools
                for participant, value in zip(pool.participants, self.values[name][pool.name].tolist(), strict=True)
            ],
            "targets": [
                {"group": group, "target": target} | mean._asdict()
                for group, means in self.by_target(name).items()
                for target, mean in means.items()
            ],
        }

    def _steps(self, window: Window) -> slice:
        return slice(window.first - self.data.first_step, window.last - self.data.first_step + 1)

    def _flagged(self, participant: str) -> str:
        return "; ".join(flag.kind for flag in self.flags.get(participant, ()))


def summary(
    data: Any,
    windows: Windows | None = None,
    *,
    analysis: GivenAnalysis = None,
    save_analysis: str | Path | None = None,
    **options: Any,
) -> Summary:
    """Each participant's mean hand angle in each window, with the groups' means and differences.

    `data` is what `read_data` gave, or what it takes, with its options; a file need not have a schedule. `windows` is
    like {"late": (201, 280)}; by default they are those of the `analysis`, or the usual ones for the schedule.
    `save_analysis` names a file for all that was chosen.
    """
    analysis = analysis_from(analysis)
    read = data_for(data, analysis, needs_schedule=False, averaged=True, **options)
    found = recorded_summary(read, record_of(read, analysis), windows)
    AnalysisFile(save_analysis, read.sources).write(found.data.analysis)
    return found


def recorded_summary(data: Data | Endpoints, analysis: Analysis, windows: Windows | None = None) -> Summary:
    """The summary in these windows, or else in those of the analysis. Its data has a record of which they were."""
    if isinstance(data, Data) and windows is None and analysis.windows is not None:
        windows = [in_steps(data, each) for each in analysis.windows]
    elif isinstance(data, Data) and windows is not None:
        analysis = changed(analysis, windows=[in_trials(data, each) for each in windows_for(data, windows)])
    return summary_of(replace(data, analysis=analysis), windows)


def summary_of(data: Data | Endpoints, windows: Windows | None = None) -> Summary:
    """The summary of data that has been read. It asks about opposite schedules in a group, which would cancel."""
    if not isinstance(data, Data):
        raise InputError("a summary is of hand angles over trials, and this data holds end points")
    ask_about_opposites(data)
    return Summary(data, tuple(windows_for(data, windows)))


def _corrected(pairs: list[tuple[str, str]], found: list[Difference]) -> list[Contrast]:
    corrected = holm([each.p for each in found])
    return [Contrast(*pair, each, p) for pair, each, p in zip(pairs, found, corrected, strict=True)]


def _numbers(contrast: Contrast) -> dict[str, float]:
    return contrast.found._asdict() | {"p_holm": contrast.p_holm}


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


def _without_nan(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _without_nan(value) for key, value in part.items()}
    if isinstance(part, list):
        return [_without_nan(value) for value in part]
    return None if part != part else part
