"""Noticing when the workbench and the Fit page no longer agree."""

import hashlib
from collections.abc import Iterable

from reachlab.models.data.recordings import Data
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.trials.schedule import schedule_of

LANES_CHANGED = "The workbench's lanes have changed. This data still has them as they were."
DATA_CHANGED = "Your data has changed since these curves were fitted: on Fit, press Use in workbench again."


def lanes_changed(study: Study, given: Study | None, data: object) -> bool:
    """Whether the lanes differ from those that the data was given, and from the data's own, which may be shorter."""
    if given is None:
        return False
    if not isinstance(data, Data):
        return (_steps(study.visible_groups), study.reaches) != (
            _steps(given.groups),
            given.reaches,
        )
    now = _steps(study.visible_groups)
    return now != _steps(given.groups) and now != _steps(each.lane for each in data.recordings)


def checksum_of(data: Data) -> str:
    """Of the reaches, and then of all else that a fit rests on. Version 0.1 kept only the first half."""
    hand = b"".join(each.hand.tobytes() for each in data.recordings)
    rest = b"".join(
        part
        for each in data.recordings
        for part in (
            each.group.encode(),
            each.lane.model_dump_json().encode(),
            *(a.tobytes() for a in each.per_trial.values()),
        )
    )
    return "".join(hashlib.sha256(part).hexdigest()[:16] for part in (hand, rest))


def _steps(groups: Iterable[Group]) -> set[bytes]:
    return {schedule_of(group).steps.tobytes() for group in groups}
