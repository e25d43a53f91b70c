"""Reading where single reaches ended, which is the data that the within-reach observer is fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from reachlab.models.data.columns.roles import column_for
from reachlab.models.data.columns.table import DataTable, labels, measurements
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, setting
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.observer.reaches import Reach, conditions
from reachlab.models.study.study import Study

if TYPE_CHECKING:
    from reachlab.models.data.analysis import Analysis


@dataclass(frozen=True, eq=False)
class Endpoints:
    reaches: tuple[Reach, ...]
    mean: Array
    """Of each reach, in cm right of where a reach without feedback ends."""
    standard_error: Array
    notes: tuple[str, ...]
    sources: tuple[Path, ...] = ()
    """The files that it was read from."""
    analysis: "Analysis | None" = None
    """A record of how it was read, and in a result, of all else that was chosen."""


def endpoints_in(table: DataTable, roles: Mapping[str, str], reading: Reading, study: Study | None) -> Endpoints:
    """The mean end point of each reach. A row names a reach of the study, or a condition of Vetter & Wolpert."""
    reach, endpoint, person = (column_for(roles, role) for role in ("reach", "endpoint", "participant"))
    if reach is None or endpoint is None:
        raise InputError("end points need a column reach, with each reach's name, and a column endpoint_cm")
    if reading.baseline or reading.outliers or reading.cycle or reading.sign == "flip":
        raise InputError("a baseline, outliers, cycles and a flip of sign apply to hand angles, not to end points")
    if reading.exclude or reading.beyond or reading.unseen:
        raise InputError("exclusions, a cut-off and probes without aiming apply to hand angles, not to end points")
    frame = table.frame
    codes, names = labels(frame[reach])
    everything = (*conditions("rotation"), *conditions("translation"), *(study.reaches if study else ()))
    known = {" ".join(each.name.casefold().split()): each for each in everything}
    if unknown := [name for name in names if name.casefold() not in known]:
        study_with_it = setting("schedule", "STUDY", "a study that holds it")
        raise Question(f"no reach is named {quoted(unknown[0])}", templates=[study_with_it])

    rows = frame.assign(
        code=codes, cm=measurements(frame[endpoint]), who=labels(frame[person])[0] if person else frame.index
    )
    used = rows[(rows["code"] >= 0) & rows["cm"].notna()]
    if used.empty:
        raise InputError("the file holds no end point: every one is missing")
    summary = used.groupby(["code", "who"])["cm"].mean().groupby("code").agg(["mean", "sem"])
    notes = (
        [f"Missing end points were skipped ({counted(len(rows) - len(used), 'row')})."] if len(used) < len(rows) else []
    )
    reaches = tuple(known[names[code].casefold()] for code in summary.index)
    return Endpoints(reaches, summary["mean"].to_numpy(copy=True), summary["sem"].to_numpy(), (*table.notes, *notes))
