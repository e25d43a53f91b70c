"""Reading data, as Python calls. The command line and the page go through these too."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from reachlab.models.data.columns.table import Table
from reachlab.models.data.endpoints import Endpoints, endpoints_in, holds_endpoints
from reachlab.models.data.formats.files import File, files_at, paths_in
from reachlab.models.data.formats.opening import table_of
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question
from reachlab.models.data.reading.pipeline import data_in
from reachlab.models.data.recordings import Data
from reachlab.models.data.tidy import tidy_table
from reachlab.models.errors import InputError
from reachlab.models.presets.loading import load
from reachlab.models.study.edits.places import changed
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study

Source: TypeAlias = str | Path | Sequence[str | Path] | pd.DataFrame


def read_data(source: Source, schedule: Study | Group | str | Path | None = None, **options: Any) -> Data | Endpoints:
    """The reaches in a file, a list of files, a folder, a zip or a DataFrame.

    `schedule` takes the place of the file's own. The options are those of `Reading`, such as baseline=(33, 64),
    outliers=3 or clamp_code=360.
    """
    reading = changed(Reading(), **options)
    study = load(schedule) if isinstance(schedule, str | Path) else schedule
    study = Study(groups=(study,)) if isinstance(study, Group) else study
    if isinstance(source, pd.DataFrame):
        paths, files = [], [File("table", source.to_csv(sep="\t", index=False, na_rep="NA").encode())]
    else:
        paths = paths_in(_listed(source))
        files = files_at(paths)
    try:
        read = read_table(table_of(files, reading), reading, study)
        return replace(read, sources=tuple(path.absolute() for path in paths))
    except Question as question:
        raise InputError(question.worded(question.keyword)) from None
    except InputError as error:
        cause = re.sub(r"--column (.+)=(\w+)$", r'columns={"\1": "\2"}', error.cause)
        raise InputError(cause.replace("--schedule STUDY", "schedule="), error.place) from None


def data(source: Source | Data, schedule: Study | Group | str | Path | None = None, **options: Any) -> pd.DataFrame:
    """The data as it was understood, with a row for each participant and trial. It takes what `read_data` takes."""
    if isinstance(source, Data) and (options or schedule):
        raise InputError("this data has been read already; give its options to read_data")
    return tidy_table(source if isinstance(source, Data | Endpoints) else read_data(source, schedule, **options))


def read_table(table: Table, reading: Reading, study: Study | None) -> Data | Endpoints:
    return (endpoints_in if holds_endpoints(table, reading) else data_in)(table, reading, study)


def _listed(source: Any) -> list[str | Path]:
    paths = list(source) if isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping) else [source]
    if not paths or not all(isinstance(path, str | Path) for path in paths):
        raise InputError(f"give a file's path, a list of them or a DataFrame, not a {type(source).__name__}")
    return paths
