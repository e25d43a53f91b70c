"""The Save menu: the analysis, the fits, the data and the windows as files."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from reachlab.components.export.openmotor_files import openmotor_content
from reachlab.components.export.spreadsheet import as_csv
from reachlab.components.pages.fit.fitting import work
from reachlab.components.pages.fit.loading import loaded, shown
from reachlab.components.pages.fit.opening import whole_analysis
from reachlab.components.pages.fit.windows import summary_on_show
from reachlab.components.runtime import file_store
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import menu_item
from reachlab.models.data.summaries.summary import Summary
from reachlab.models.data.writing import tidy_table
from reachlab.models.errors import InputError
from reachlab.models.fit.comparison import Comparison
from reachlab.models.outputs import json_text


class _File(NamedTuple):
    label: str
    detail: str
    name: str
    content: Callable[[], str | bytes]


@gesture
def save_result(session: Session, which: str) -> Session:
    if not (file := _files(Screen(session)).get(which)):
        raise InputError("that is not ready to be saved")
    return file_store.download(session, file.content(), file.name)


def menu_items(screen: Screen) -> list[Any]:
    files = _files(screen).items()
    return [menu_item(file.label, do(save_result, which=which), file.detail, which) for which, file in files]


def _files(screen: Screen) -> dict[str, _File]:
    """By the test id of the menu's item. The fits come last, so that their arrival moves no other item."""
    so_far, summary = screen.once(work), screen.once(summary_on_show)
    result = so_far.result
    files = {}
    if (file := screen.once(loaded)) and file.settled:
        detail = "All that you chose, and no reach. Drop it here with any data, or give it to a command"
        files["analysis-json"] = _File(
            "Analysis", detail, "analysis.json", lambda: json_text(whole_analysis(screen).document())
        )
    if found := screen.once(shown):
        detail = "CSV with a row for each participant and trial, after your changes"
        files["data-csv"] = _File("Tidy data", detail, "data.csv", lambda: as_csv(tidy_table(found.data)))
        if found.data.paradigm.is_rotation and found.data.trials_per_step == 1:
            detail, whole = (
                "The same in the field's common format",
                partial(openmotor_content, found.data, "data", ".zip"),
            )
            files["openmotor-zip"] = _File("OpenMotor set", detail, "data.zip", whole)
    if isinstance(summary, Summary) and summary.windows:
        detail = "CSV with each participant's mean in each window"
        files["windows-csv"] = _File("Windows", detail, "windows.csv", lambda: as_csv(summary.table()))
        detail = "CSV with the groups' means, the differences and their tests"
        files["statistics-csv"] = _File("Statistics", detail, "statistics.csv", lambda: as_csv(summary.statistics()))
    if result is not None and not so_far.running:
        files["fit-csv"] = _File("Fits", "As CSV, for a spreadsheet", "fit.csv", lambda: as_csv(result.table()))
        if isinstance(result, Comparison) and result.populations:
            detail = "CSV with each participant's own values and noises"
            files["people-csv"] = _File("Participants' values", detail, "people.csv", lambda: as_csv(result.people()))
        detail = "As JSON, with the method and notes"
        files["fit-json"] = _File("Fits in full", detail, "fit.json", lambda: json_text(result.document()))
    return files
