"""Lines as small SVG drawings, for a grid of more panels than Plotly could draw quickly."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from reachlab.components.figures.description import Panel, Series
from reachlab.components.figures.geometry import outline_of
from reachlab.components.figures.palette import Theme, pen_of
from reachlab.components.figures.scales import x_span, y_span

_WIDTH, _HEIGHT = 1000, 200
"""The drawing's own units, which the page stretches to its place."""
_BUCKETS = 80


def thumbnail(panel: Panel, lines: Iterable[Series], theme: Theme, drawn: dict[Any, Any]) -> str:
    """Some of a panel's lines, without axes. A line that leaves the panel runs along its edge.

    Panels with the same axes may share `drawn`, so that the lines that they share are worked out once.
    """
    paths = []
    for series in lines:
        key = (id(series.y), series.style)
        if key not in drawn:  # the values are kept too, so that nothing else takes their id
            drawn[key] = _path(panel, series, theme), series.y
        paths.append(drawn[key][0])
    frame = f'viewBox="0 0 {_WIDTH} {_HEIGHT}" preserveAspectRatio="none" aria-hidden="true"'
    return f"<svg {frame}>{''.join(paths)}</svg>"


def _path(panel: Panel, series: Series, theme: Theme) -> str:
    (left, right), (low, high) = x_span(panel), y_span(panel)
    kept, breaks = _outline(series.y)
    x = np.rint((series.x[kept] - left) / (right - left) * _WIDTH).astype(int)
    y = np.rint(np.clip((high - series.y[kept]) / (high - low), 0, 1) * _HEIGHT).astype(int)
    moves = np.diff(np.column_stack([x, y]), axis=0, prepend=0)
    # After "m", further pairs are lines. The "h0" lets a lone reach show as a dot.
    pieces = (" ".join(map(str, piece.ravel().tolist())) for piece in np.split(moves, breaks) if len(piece))
    outline = "".join(f"m{piece}h0" for piece in pieces).replace(" -", "-")
    pen = pen_of(series.style, theme)
    return f'<path d="{outline}" stroke="{pen.colour}" class="{series.style.emphasis}"/>'


def _outline(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The indices worth drawing, and which of them follow a gap that is wide enough to see.

    Of a long line, only each bucket's lowest and highest values are kept.
    """
    size = -(-len(values) // _BUCKETS)
    kept = outline_of(values, size) if size > 2 else np.arange(len(values))
    kept = kept[np.isfinite(values[kept])]
    missing = np.cumsum(np.isnan(values))[kept]
    return kept, np.flatnonzero(np.diff(missing) >= size) + 1
