"""A table in the inspector: a few of its rows at a time, each cell of which can be changed."""

from typing import Any

from reachlab.components import html
from reachlab.components.pages.workbench import design_editing as edit
from reachlab.components.pages.workbench import editing
from reachlab.components.pages.workbench.block_design import averaged_note, conditions_row
from reachlab.components.pages.workbench.block_inspector import effector_choice
from reachlab.components.pages.workbench.fields import At, Scale, number
from reachlab.components.pages.workbench.palette import feedbacks_in
from reachlab.components.pages.workbench.pasting import paste_at_cell
from reachlab.components.runtime.gestures import do, on
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, button, checkbox, icon_button, select, text_box
from reachlab.components.widgets.frames import note, row
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.conditions import CLAMPING, condition_called
from reachlab.models.study.sequence import Table

_ROWS = 5


def table_fields(screen: Screen, at: At, table: Table) -> list[Any]:
    name = "-".join(map(str, (at.item, *at.path)))
    shown = screen.session.state(edit.RowsShown)
    first = min(shown.first, max(table.steps - _ROWS + 1, 1)) if shown.table == name else 1
    show = do(edit.show_rows, table=name)
    rows = range(first - 1, min(first - 1 + _ROWS, table.steps))
    return [
        row(
            effector_choice(screen, at, table),
            button("Flip", at.do(editing.flip_item), "Flip every sign (F)"),
            number("Row", first, show, "The first row shown", Scale(1, table.steps), f"of {table.steps:,}", "row"),
            icon_button("up", "Earlier rows", show | {"value": max(first - _ROWS, 1)}, disabled=first == 1),
            icon_button("down", "Later rows", show | {"value": first + _ROWS}, disabled=first + _ROWS > table.steps),
        ),
        html.Div(_cells(at, table, rows, screen.study.paradigm), className="cells-frame"),
        conditions_row(screen, at, table),
        averaged_note(screen) if table.varies("target") or table.target else None,
        *([] if at.path else [note("Pasted cells replace this table, or fill down from a box.")]),
    ]


def _cells(at: At, table: Table, rows: range, paradigm: Paradigm) -> html.Table:
    def wanted(key: str) -> bool:
        condition = condition_called(key)
        if condition.only_with:
            return condition.only_with in table.feedbacks
        if key == "effector" or condition.is_plain_number:
            return table.varies(key) or key in table.further
        return paradigm.is_rotation or not condition.optional or table.stated(key) != condition.default

    columns = {key: table.column(key) for key in table.condition_names if wanted(key)}
    head = html.Tr([html.Th(paradigm.perturbation if key == "rotation" else key) for key in ("", *columns)])

    def cell(place: int, key: str, index: int) -> html.Td:
        paste = at.do(paste_at_cell, keys=list(columns)[place:], row=index)
        return html.Td(_cell(at, columns, key, index, paradigm), **on(paste=paste))

    body = [html.Tr([html.Th(f"{n + 1:,}"), *(cell(*each, n) for each in enumerate(columns))]) for n in rows]
    return html.Table([html.Thead(head), html.Tbody(body)], className="cells", **attributes("cells"))


def _cell(at: At, columns: dict[str, tuple[Any, ...]], key: str, index: int, paradigm: Paradigm) -> Any:
    value, feedback = columns[key][index], columns["feedback"][index]
    change, label, name = at.do(edit.set_cell, key=key, row=index), f"{key} in row {index + 1:,}", f"cell-{key}"
    condition = condition_called(key)
    if condition.only_with not in (None, feedback) or (key == "rotation" and feedback in CLAMPING):
        return None
    if condition.kind == "switch":
        return checkbox("", value, change, f"{condition.meaning} in row {index + 1:,}", name)
    if condition.words:
        words = feedbacks_in(paradigm, value) if key == "feedback" else condition.words
        return select({word: word for word in words}, value, change, label, name)
    if key == "flashes":
        value, label = " ".join(f"{flash.at_cm:g}" for flash in value), f"{label}, in cm"
    return text_box(
        round(value, paradigm.digits(2) if condition.in_study_unit else 3) if isinstance(value, float) else value,
        change,
        label,
        name=name,
    )
