"""The Python functions that read data. The command line and the page call `interpret` too."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.formats.files import File, files_at, paths_in
from reachlab.models.data.formats.opening import contents_of
from reachlab.models.data.interpretation import interpret
from reachlab.models.data.options import Reading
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


def read_to_describe(
    source: Source | Data, schedule: GivenSchedule = None, averaged: bool = False, **options: Any
) -> Data | Endpoints:
    """As `read_data`, for a table or a summary, which need no schedule. Data that has been read is given back."""
    if not isinstance(source, Data | Endpoints):
        return _read(source, schedule, options, needs_schedule=False, averaged=averaged)
    if given := [*(["schedule"] if schedule else []), *options]:
        raise InputError(f"this data has been read already; give {', '.join(given)} to read_data")
    return source


def _read(
    source: Source, schedule: GivenSchedule, options: dict[str, Any], needs_schedule: bool, averaged: bool = False
) -> Data | Endpoints:
    reading = changed(Reading(), **options)
    study = load(schedule) if isinstance(schedule, str | Path) else schedule
    study = Study(groups=(study,)) if isinstance(study, Group) else study
    if isinstance(source, pd.DataFrame):
        paths, files = [], [File("table", source.to_csv(sep="\t", index=False, na_rep="NA").encode())]
    else:
        paths = paths_in(_listed(source))
        files = files_at(paths)
    read = interpret(contents_of(files), reading, study, needs_schedule=needs_schedule, averaged=averaged).settled()
    return replace(read, sources=tuple(path.absolute() for path in paths))


def _listed(source: Any) -> list[str | Path]:
    paths = list(source) if isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping) else [source]
    if not paths or not all(isinstance(path, str | Path) for path in paths):
        raise InputError(f"give a file's path, a list of them or a DataFrame, not a {type(source).__name__}")
    return paths
