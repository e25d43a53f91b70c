"""Noticing when the workbench and the Fit page no longer agree."""

import hashlib
from collections.abc import Iterable

from reachlab.components.pages.fit.state import Upload
from reachlab.models.data.recordings import Data
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.trials.schedule import schedule_of

LANES_CHANGED = "The workbench's lanes have changed. This data still has them as they were."
DATA_CHANGED = "Your data has changed since these curves were fitted: on Fit, press Use in workbench again."


def lanes_changed(study: Study, upload: Upload, data: object) -> bool:
    """Whether the lanes differ from those that the data was given, and from the data's own, which may be shorter."""
    if upload.schedule is None:
        return False
    if not isinstance(data, Data):
        return (_steps(study.visible_groups), study.reaches) != (
            _steps(upload.schedule.groups),
            upload.schedule.reaches,
        )
    now = _steps(study.visible_groups)
    return now != _steps(upload.schedule.groups) and now != _steps(each.lane for each in data.recordings)


def checksum_of(data: Data) -> str:
    return hashlib.sha256(b"".join(each.hand.tobytes() for each in data.recordings)).hexdigest()[:16]


def _steps(groups: Iterable[Group]) -> set[bytes]:
    return {schedule_of(group).steps.tobytes() for group in groups}
