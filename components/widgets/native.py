"""The Python side of the thin components in assets/components.js."""

from typing import Any

from dash.development.base_component import Component

from reachlab.components import adapter


class _Native(Component):
    def __init__(self, **props: Any) -> None:
        adapter.declare(self, "reachlab_components", props)


class App(_Native):
    """The element round the whole page. With it and `Store`, the browser needs none of Dash's component libraries."""


class Store(_Native):
    """Holds `data` for callbacks. Unlike dcc's, it does not update itself a second time with a timestamp."""


class Region(_Native):
    """An element that a region fills. Its content is painted as plain React, with no Dash state for each node."""


class Field(_Native):
    """An <input>, or with `options` a <select>. Unlike dcc's, it takes data and ARIA attributes."""


class Plot(_Native):
    """A Plotly `figure`. Unlike dcc.Graph, it repaints only the lines when only their values changed."""


class Drawing(_Native):
    """`markup` that Python has built and escaped, such as SVG, for which `html` has no elements."""


class FirstThatFits(_Native):
    """Shows the first of its `wordings` that fits, a text in each `.part` of its children; see assets/fitted.js."""


class Editor(_Native):
    """Lines of text that send their `gesture` at every key, with the line `wrong` marked; see assets/editor.js."""


class Cursor(_Native):
    """Hands the workbench's cursor what it paints; see assets/cursor.js."""


class Reaching(_Native):
    """The reaching `task`, beside a Plotly `figure` on which the reaches arrive; see assets/task-page.js."""
