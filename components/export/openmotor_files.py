"""Data in the OpenMotor format, as a file: its table, or a whole set in a zip."""

import io
import zipfile

import pandas as pd

from reachlab.components.export.spreadsheet import table_content
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.formats.openmotor import VALUES
from reachlab.models.data.interpretation import lines_as_read
from reachlab.models.data.recordings import Data
from reachlab.models.data.writing import openmotor_table

_LISTING = ["section", "column", "type", "values_or_units", "description"]


def openmotor_content(data: Data | Endpoints, name: str, ending: str) -> bytes:
    """The set of this `name`, in the form that a file's ending names. With .zip it is the whole set."""
    table = openmotor_table(data, name)
    if ending != ".zip":
        return _content(table, ending)
    values = ["|".join(VALUES.get(column, ())) for column in table]
    listing = pd.DataFrame({"column": table.columns, "values_or_units": values}).reindex(columns=_LISTING)
    notes = data.public_notes if isinstance(data, Data) else []
    readme = "\n".join([f"{name}, in the OpenMotor format, written by reachlab.", *lines_as_read(data), *notes, ""])
    files = {f"{name}.csv": _content(table), "columns.csv": _content(listing), "README.txt": readme.encode()}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for file, content in files.items():
            archive.writestr(zipfile.ZipInfo(f"{name}/{file}"), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _content(table: pd.DataFrame, ending: str = ".csv") -> bytes:
    content = table_content(table, ending)
    return content if ending == ".xlsx" else content.replace(b"\n", b"\r\n")
