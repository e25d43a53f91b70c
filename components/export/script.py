"""A Python script that remakes a figure, with its study or its analysis written out as one would type it."""

from typing import Any

from pydantic import BaseModel

from reachlab.components.figures.description import Figure
from reachlab.models.errors import InputError
from reachlab.models.outputs import in_file_name
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Block, Day, Group, Repeat, Rest, Table
from reachlab.models.study.study import Study

_NAMED = (Block, Day, Group, Model, Repeat, Rest, Study, Table)
_CELL = 24
"""The longest that a number is written."""


def script(figure: Figure) -> str:
    file = f'"{in_file_name(figure.title)}.pdf"'
    if figure.study.view.page == "plan":
        raise InputError("a script cannot remake this figure; `reachlab plan` repeats the plan")
    if figure.recipe and figure.analysis:
        return (
            '"""Remakes a figure from your data. `figure` is a matplotlib figure, which you can edit."""\n\n'
            "import reachlab\n\n"
            f"data = {_data_source(figure.recipe.data)}\n"
            f"analysis = {_source(figure.analysis.document())}\n"
            f"result = reachlab.{figure.recipe.function}(data, analysis=analysis)\n"
            f"figure = reachlab.figure(result, {file})\n"
        )
    if figure.study.view.page == "fit":
        raise InputError("a script cannot remake this figure; `reachlab fit --contrasts` repeats the fit")
    study = _call(figure.study, "", models=figure.study.models)
    used = sorted(kind.__name__ for kind in _NAMED if f"{kind.__name__}(" in study)
    return (
        '"""Remakes a figure. `figure` is a matplotlib figure, which you can edit and save again."""\n\n'
        "import reachlab\n"
        f"from reachlab import {', '.join(used)}\n\n"
        f"study = {study}\n"
        f"figure = reachlab.figure(study, {file})\n"
    )


def _data_source(data: tuple[str, ...] | str) -> str:
    return data if isinstance(data, str) else _source(data[0] if len(data) == 1 else data)


def _changed(part: BaseModel) -> dict[str, Any]:
    """Its fields that are not at their defaults. A model's parameters are all there, so none can drift."""
    fields = type(part).model_fields
    usual = {
        key: field.get_default(call_default_factory=True, validated_data=vars(part)) for key, field in fields.items()
    }
    return {key: value for key, value in part if value != usual[key]}


def _source(value: Any, indent: str = "") -> str:
    """Python for a part of a study, on one line if it fits. Text goes through `repr`, and so stays text."""
    inner = indent + "    "
    if isinstance(value, _NAMED):
        return _call(value, indent)
    if isinstance(value, BaseModel | dict):
        items = (_changed(value) if isinstance(value, BaseModel) else value).items()
        return _bracketed("{", [f"{key!r}: {_source(each, inner)}" for key, each in items], "}", indent)
    if isinstance(value, tuple | list):
        return _bracketed("[", [_source(each, inner) for each in value], "]", indent)
    return repr(value)


def _call(part: BaseModel, indent: str, **more: Any) -> str:
    arguments = [f"{key}={_source(each, indent + '    ')}" for key, each in (_changed(part) | more).items()]
    return _bracketed(f"{type(part).__name__}(", arguments, ")", indent)


def _bracketed(opening: str, items: list[str], closing: str, indent: str) -> str:
    if len(line := f"{opening}{', '.join(items)}{closing}") + len(indent) <= 100 and "\n" not in line:
        return line
    if opening == "[" and max(map(len, items)) <= _CELL:  # a table's column fills its lines
        each = max((96 - len(indent)) // (max(map(len, items)) + 2), 1)
        items = [", ".join(items[start : start + each]) for start in range(0, len(items), each)]
    return opening + "".join(f"\n{indent}    {item}," for item in items) + f"\n{indent}{closing}"
