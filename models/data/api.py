"""The Python functions that read data. The command line and the page call `read_table` too."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from reachlab.models.data.columns.roles import roles_of
from reachlab.models.data.columns.table import Table
from reachlab.models.data.endpoints import Endpoints, endpoints_in
from reachlab.models.data.formats.files import File, files_at, paths_in
from reachlab.models.data.formats.opening import table_of
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import NoSchedule, Question
from reachlab.models.data.reading.pipeline import data_in
from reachlab.models.data.recordings import Data
from reachlab.models.data.tidy import tidy_table
from reachlab.models.errors import InputError
from reachlab.models.presets.loading import load
from reachlab.models.study.edits.places import changed
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study

Source: TypeAlias = str | Path | Sequence[str | Path] | pd.DataFrame
GivenSchedule: TypeAlias = Study | Group | str | Path | None


def read_data(source: Source, schedule: GivenSchedule = None, **options: Any) -> Data | Endpoints:
    """The reaches in a file, a list of files, a folder, a zip or a DataFrame, with their schedule.

    `schedule` takes the place of the file's own. The options are those of `Reading`, such as baseline=(33, 64),
    outliers=3 or clamp_code=360.
    """
    return _read(source, schedule, options, needs_schedule=True)


def data(source: Source | Data, schedule: GivenSchedule = None, **options: Any) -> pd.DataFrame:
    """The data as it was understood, with a row for each participant and trial.

    It takes what `read_data` takes, or what that gave. The file need not have a schedule.
    """
    return tidy_table(read_to_describe(source, schedule, **options))


def read_to_describe(source: Source | Data, schedule: GivenSchedule = None, **options: Any) -> Data | Endpoints:
    """As `read_data`, for a table or a summary, which need no schedule. Data that has been read is given back."""
    if not isinstance(source, Data | Endpoints):
        return _read(source, schedule, options, needs_schedule=False)
    if given := [*(["schedule"] if schedule else []), *options]:
        raise InputError(f"this data has been read already; give {', '.join(given)} to read_data")
    return source


def read_table(table: Table, reading: Reading, study: Study | None, needs_schedule: bool = True) -> Data | Endpoints:
    """The reaches in a table that has been opened. Where it is ambiguous, a `Question` is raised."""
    roles = roles_of(table, reading.columns)
    if "endpoint" in roles.values() and "hand" not in roles.values():
        return endpoints_in(table, roles, reading, study)
    try:
        return data_in(table, roles, reading, study)
    except NoSchedule:
        if needs_schedule or study or reading.angles == "error":  # an error is the hand plus the rotation
            raise
    roles = {name: "ignore" if role == "rotation" else role for name, role in roles.items()}
    return data_in(table, roles, reading, None, has_rotations=False)


def _read(source: Source, schedule: GivenSchedule, options: dict[str, Any], needs_schedule: bool) -> Data | Endpoints:
    reading = changed(Reading(), **options)
    study = load(schedule) if isinstance(schedule, str | Path) else schedule
    study = Study(groups=(study,)) if isinstance(study, Group) else study
    if isinstance(source, pd.DataFrame):
        paths, files = [], [File("table", source.to_csv(sep="\t", index=False, na_rep="NA").encode())]
    else:
        paths = paths_in(_listed(source))
        files = files_at(paths)
    try:
        read = read_table(table_of(files, reading), reading, study, needs_schedule)
    except Question as question:
        raise question.for_python() from None
    except InputError as error:
        raise InputError(_with_keywords(error.cause), error.place) from None
    return replace(read, sources=tuple(path.absolute() for path in paths))


def _with_keywords(message: str) -> str:
    """A message that names options of the command line, with Python's keyword arguments in their place."""
    message = re.sub(r"--column (.+)=(\w+)$", r'columns={"\1": "\2"}', message)
    message = re.sub(r"--(schedule|target) [A-Z]+", r"\1=", message)
    return message.replace("--units degrees", 'units="degrees"')


def _listed(source: Any) -> list[str | Path]:
    paths = list(source) if isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping) else [source]
    if not paths or not all(isinstance(path, str | Path) for path in paths):
        raise InputError(f"give a file's path, a list of them or a DataFrame, not a {type(source).__name__}")
    return paths
