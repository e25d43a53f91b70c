"""The file as it was read: what each column was taken for, and what only the user can settle."""

from typing import Any

from dash import html

from reachlab.components.pages.fit import gestures
from reachlab.components.pages.fit.page import act
from reachlab.components.pages.fit.state import Loaded, Upload
from reachlab.components.widgets.controls import attributes, button, file_button, select
from reachlab.components.widgets.frames import row, table
from reachlab.models.data.columns import roles_of
from reachlab.models.data.names import ROLES
from reachlab.models.data.questions import Answer, NoSchedule, Question, counted
from reachlab.models.data.tables import Table
from reachlab.models.errors import InputError

_ROWS = 14
_COLUMNS = 200


def invitation() -> Any:
    example = button("Try a simulated example", act(gestures.open_example_data), name="example-data")
    formats = (
        "CSV, TSV, xlsx or MATLAB. Long, with a row for each reach (subject, group, trial, hand_angle, rotation, "
        "clamp, fb_visible), or wide, with the rotation and then a column for each participant."
    )
    parts = [
        html.H2("Drop your reach data here"),
        html.P("See which learner explains it, and how sure that is."),
        row(file_button("Choose a file", "primary", "open-data"), example),
        html.P(formats, className="quiet"),
        html.P("No other visitor sees your data, and it never enters a link.", className="quiet"),
    ]
    return html.Div(parts, className="invitation")


def preview(upload: Upload, file: Loaded) -> list[Any]:
    return [asked(file.problem) if file.problem else None, _columns(file.table, upload) if file.table else None]


def summary(upload: Upload, file: Table) -> str:
    """Such as: distortion → rotation · 32 columns → hand."""
    by_role: dict[str, list[str]] = {}
    for name, role in roles_of(file, upload.reading.columns).items():
        by_role.setdefault(role, []).append(name)
    by_role.pop("ignore", None)
    told = {role: names[0] if len(names) == 1 else counted(len(names), "column") for role, names in by_role.items()}
    return " · ".join(role if name.casefold() == role else f"{name} → {role}" for role, name in told.items())


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def _answer(answer: Answer) -> Any:
    label = answer.value if answer.option in ("sheet", "lane") else sentence(answer.meaning)[:-1]
    if answer.column is not None:
        gesture = act(gestures.set_role, column=answer.column, value=answer.value, previewing=False)
    else:
        gesture = act(gestures.set_reading, option=answer.option, value=answer.value)
    return button(label, gesture, name=f"answer-{answer.value}")


def asked(problem: InputError) -> Any:
    if isinstance(problem, Question):
        text, answers = problem.doubt, [_answer(answer) for answer in problem.answers]
    elif isinstance(problem, NoSchedule):
        text = f"{problem.doubt}. It needs a lane of {problem.trials:,} steps"
        build = act(gestures.build_schedule, blocks=list(problem.blocks))
        answers = [
            button("Use the workbench's lanes", act(gestures.set_schedule), name="use-lanes"),
            button("Build a lane in the workbench", build, name="build-lane"),
        ]
    else:
        # What follows the cause is about options of the command line.
        cause, _, remedy = str(problem).partition("; ")
        text, answers = f"{cause}; change a column's role below" if "--column" in remedy else str(problem), []
        if "--schedule" in remedy:
            text, answers = cause, [button("Use the reaches of the One reach page", act(gestures.set_schedule))]
    parts = [html.P(sentence(text)), html.Div(answers, className="chips") if answers else None]
    return html.Div(parts, className="question", role="alert", **attributes("question"))


def _columns(file: Table, upload: Upload) -> Any:
    roles = dict(list(roles_of(file, upload.reading.columns).items())[:_COLUMNS])

    def head(name: str, role: str) -> Any:
        chooser = select(
            {each: each for each in ROLES}, role, act(gestures.set_role, column=name), f"{name}: {ROLES[role]}", "role"
        )
        return html.Div([html.B(name), chooser], className="unused" * (role == "ignore"))

    rows = [[cell if len(cell) <= 12 else f"{cell[:9]}…" for cell in cells] for cells in file.head(_ROWS, _COLUMNS)]
    shown = f"The first {len(rows)} rows" + f" and {_COLUMNS} columns" * (len(file.names) > _COLUMNS)
    return html.Div(
        [
            html.P(
                f"{shown}. Each menu says what its column was taken for; change any that is wrong.", className="quiet"
            ),
            html.Div(table([head(*each) for each in roles.items()], rows, "preview"), className="scrolls"),
        ],
        className="preview",
    )
