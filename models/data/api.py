"""Reading data, as Python calls. The command line and the page go through these too."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from reachlab.models.data.endpoints import Endpoints, endpoints_in, holds_endpoints
from reachlab.models.data.questions import Question, Reading
from reachlab.models.data.reading import data_in
from reachlab.models.data.recordings import Data
from reachlab.models.data.tables import Table, content_of, table_of
from reachlab.models.errors import InputError
from reachlab.models.presets.loading import load
from reachlab.models.study.edits.places import changed
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study


def read_data(
    source: str | Path | pd.DataFrame, schedule: Study | Group | str | Path | None = None, **options: Any
) -> Data | Endpoints:
    """The reaches in a CSV, TSV, xlsx or .mat file, or in a DataFrame.

    `schedule` takes the place of the file's own. The options are those of `Reading`, such as baseline=(33, 64),
    outliers=3 or clamp_code=360.
    """
    reading = changed(Reading(), **options)
    study = load(schedule) if isinstance(schedule, str | Path) else schedule
    study = Study(groups=(study,)) if isinstance(study, Group) else study
    if not isinstance(source, str | Path | pd.DataFrame):
        raise InputError(f"give a file's path or a DataFrame, not a {type(source).__name__}")
    is_frame = isinstance(source, pd.DataFrame)
    content = source.to_csv(sep="\t", index=False, na_rep="NA").encode() if is_frame else content_of(source)  # type: ignore[union-attr]
    try:
        return read_table(table_of(content, reading.sheet), reading, study)
    except Question as question:
        raise InputError(question.worded(question.keyword)) from None
    except InputError as error:
        cause = re.sub(r"--column (.+)=(\w+)$", r'columns={"\1": "\2"}', error.cause)
        raise InputError(cause.replace("--schedule STUDY", "schedule="), error.place) from None


def read_table(table: Table, reading: Reading, study: Study | None) -> Data | Endpoints:
    return (endpoints_in if holds_endpoints(table, reading) else data_in)(table, reading, study)
