"""The Python side of the thin components in assets/components.js."""

from typing import Any

from dash.development.base_component import Component


class _Native(Component):
    _namespace = "reachlab_components"
    _children_props: list[str] = []  # noqa: RUF012

    def __init__(self, **props: Any) -> None:
        self._type, self._prop_names, self._valid_wildcard_attributes = type(self).__name__, list(props), []
        super().__init__(**props)


class Field(_Native):
    """An <input>, or with `options` a <select>. Unlike dcc's, it takes data and ARIA attributes."""


class Plot(_Native):
    """A Plotly `figure`. Unlike dcc.Graph, it repaints only the lines when only their values changed."""


class Drawing(_Native):
    """`markup` that Python has built and escaped, such as SVG, for which dash.html has no elements."""


class Cursor(_Native):
    """Hands the workbench's cursor what it paints; see assets/cursor.js."""
