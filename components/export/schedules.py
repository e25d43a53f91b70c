"""The experimenter's schedule as a file: one table, or an archive with a table for each participant or group."""

import io
import re
import zipfile
from typing import Any

from reachlab.components.export.spreadsheet import TABLE_ENDINGS, table_content
from reachlab.models.outputs import file_content
from reachlab.models.study.study import Study

ENDINGS = (*TABLE_ENDINGS, ".zip")


def schedule_content(study: Study, ending: str = ".csv", **people: Any) -> bytes:
    """`people` are the options of `reachlab.schedule`."""
    from reachlab.models.trials.running_order import schedule

    table = schedule(study, **people)
    if ending != ".zip":
        return table_content(table, ending)
    by = "participant" if "participant" in table else "group"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for number, (whose, rows) in enumerate(table.groupby(by, sort=False), 1):
            name = f"{whose}.csv" if by == "participant" else f"{number}-{_file_name(str(whose))}.csv"
            # An entry made this way has a fixed date, so the same schedule gives the same bytes.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, file_content(table_content(rows, ".csv"), name), zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _file_name(text: str) -> str:
    return "-".join(re.findall(r"\w+", text))[:60] or "group"
