"""The Python side of the thin components in assets/components.js."""

from typing import Any

from dash.development.base_component import Component


class _Native(Component):
    _namespace = "reachlab_components"
    _children_props: list[str] = []  # noqa: RUF012

    def __init__(self, **props: Any) -> None:
        vars(self).update(props, _type=type(self).__name__, _prop_names=list(props), _valid_wildcard_attributes=[])


class Region(_Native):
    """An element that a region fills. Its content is painted as plain React, with no Dash state for each node."""


class Field(_Native):
    """An <input>, or with `options` a <select>. Unlike dcc's, it takes data and ARIA attributes."""


class Plot(_Native):
    """A Plotly `figure`. Unlike dcc.Graph, it repaints only the lines when only their values changed."""


class Drawing(_Native):
    """`markup` that Python has built and escaped, such as SVG, for which dash.html has no elements."""


class Cursor(_Native):
    """Hands the workbench's cursor what it paints; see assets/cursor.js."""
