"""The file as it was read, and what each column was taken for."""

from typing import Any

from dash import html

from reachlab.components.pages.fit import answers, opening
from reachlab.components.pages.fit.loading import Loaded
from reachlab.components.pages.fit.page import act
from reachlab.components.widgets.controls import button, file_button, select
from reachlab.components.widgets.frames import note, row, table
from reachlab.models.data.analysis import Analysis, choices_in_words
from reachlab.models.data.columns.names import ROLES
from reachlab.models.data.columns.roles import roles_of
from reachlab.models.data.columns.table import Table
from reachlab.models.data.options import Reading
from reachlab.models.numerals import counted

_PROMISE = "See which learner explains it, and how sure that is."
_ROWS = 14
_COLUMNS = 200


def invitation(analysis: Analysis) -> Any:
    example = button("Try a simulated example", act(opening.open_example_data), name="example-data")
    formats = (
        "Text, a workbook, MATLAB or R; files, a folder or a zip. Long, with a row for each reach (subject, "
        "trial, hand_angle, rotation, …), or wide, with the rotation and then a column for each participant."
    )
    said = choices_in_words(analysis)
    parts = [
        html.H2("Drop your reach data here"),
        html.P(f"It will be read and fitted with: {'; '.join(said)}." if said else _PROMISE),
        row(file_button("Choose files", "primary", "open-data"), example),
        note(formats),
        note("No other visitor sees your data, and it never enters a link."),
    ]
    return html.Div(parts, className="invitation")


def preview(reading: Reading, file: Loaded) -> list[Any]:
    return [
        answers.asked(file.problem) if file.problem else None,
        _columns(file.table, reading) if file.table else None,
    ]


def summary(reading: Reading, file: Table, only: str | None = None) -> str:
    """Such as: distortion → rotation · 32 columns → hand. It tells of every role, or `only` of one."""
    by_role: dict[str, list[str]] = {}
    for name, role in roles_of(file, reading.columns, strict=False).items():
        if role != "ignore" and only in (None, role):
            by_role.setdefault(role, []).append(name)
    told = {role: names[0] if len(names) == 1 else counted(len(names), "column") for role, names in by_role.items()}
    return " · ".join(role if name.casefold() == role else f"{name} → {role}" for role, name in told.items())


def _columns(file: Table, reading: Reading) -> Any:
    roles = dict(list(roles_of(file, reading.columns, strict=False).items())[:_COLUMNS])

    def head(name: str, role: str) -> Any:
        chooser = select(
            {each: each for each in ROLES}, role, act(opening.set_role, column=name), f"{name}: {ROLES[role]}", "role"
        )
        return html.Div([html.B(name), chooser], className="unused" if role == "ignore" else None)

    rows = [[cell if len(cell) <= 12 else f"{cell[:9]}…" for cell in cells] for cells in file.head(_ROWS, _COLUMNS)]
    shown = f"The first {len(rows)} of {counted(len(file.frame), 'row')}"
    if len(file.names) > _COLUMNS:
        shown += f", and {_COLUMNS} of {len(file.names):,} columns"
    return html.Div(
        [
            note(f"{shown}. Each menu says what its column was taken for; change any that is wrong."),
            html.Div(table([head(*each) for each in roles.items()], rows, "preview"), className="scrolls"),
        ],
        className="preview",
    )
