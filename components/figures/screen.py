"""The Plotly renderer: a figure description as the plain dict that plotly.js draws."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from typing import Any

import numpy as np

from reachlab.components.figures.description import ZERO, Axis, Figure, Heatmap, Mark, Panel, Series, Span
from reachlab.components.figures.geometry import as_drawn, repeats_title, repeats_y, rooms, thinned
from reachlab.components.figures.palette import DIVERGING, FONT, LIGHT, SEQUENTIAL, Theme, fill_of, pen_of
from reachlab.components.figures.scales import isolated, x_span, y_span

Json = dict[str, Any]

_VISIBLE_STEPS = 800
"""More steps than this are too narrow to be worth a corner each."""


@dataclass(frozen=True)
class Look:
    theme: Theme = LIGHT
    font: float = 11.5
    line: float = 1.8
    width: int = 900
    height: int = 420
    """Roughly the size in pixels, from which the gaps between panels are set."""
    margins: tuple[int, int, int, int] | None = None
    """Left, right, top and bottom. They are then exact, and the page draws the words and does the zooming."""
    thin: bool = True
    """Whether to leave out the points of a long line that no pixel would show."""


def to_plotly(figure: Figure, look: Look = Look()) -> Json:
    figure, theme, columns = as_drawn(figure), look.theme, figure.columns
    rows = math.ceil(len(figure.panels) / columns)
    title_room = 1.6 if any(panel.title for panel in figure.panels) else 0
    row_gap = look.font * (1.5 + (0 if figure.shared_x else 3.2) + title_room) / look.height
    column_gap = look.font * 6.5 / look.width
    left, right, top, bottom = look.margins or (56, 12, round(look.font * (1.2 + title_room)), 42)
    # The legend stands clear of the first row's titles and notes, and Plotly widens the margin to hold it.
    above = 1 + look.font * (0.4 + max(title_room, 1.2)) / (0.6 * look.height)
    layout: Json = {
        "font": {"family": f"{FONT}, sans-serif", "size": look.font, "color": theme.muted},
        "paper_bgcolor": theme.paper,
        "plot_bgcolor": theme.paper,
        "margin": {"l": left, "r": right, "t": top, "b": bottom, "autoexpand": not look.margins},
        "showlegend": not look.margins,
        "legend": {"orientation": "h", "x": 0, "y": above, "yanchor": "bottom", "tracegroupgap": 0},
        "hovermode": False if look.margins else "closest",
        "dragmode": False if look.margins else "zoom",
        "hoverlabel": {"bgcolor": theme.paper, "bordercolor": theme.hairline, "font": {"color": theme.ink}},
        "barmode": "overlay",
        "shapes": [],
        "annotations": [],
        "meta": [panel.key for panel in figure.panels],
    }
    stacked = figure.shared_x and columns == 1
    through = set.intersection(*({m for m in p.marks if m.axis == "x"} for p in figure.panels)) if stacked else set()
    layout["shapes"] += _marks(sorted(through, key=lambda mark: mark.start), "x", None, theme)
    weights = [panel.weight for panel in reversed(figure.panels)] if columns == 1 else [1.0] * rows
    data: list[Json] = []
    in_legend = {""}
    for index, panel in enumerate(figure.panels):
        row, column = divmod(index, columns)
        if column and repeats_y(panel, figure.panels[index - 1]):
            panel = replace(panel, y=replace(panel.y, label=""))
        if row and repeats_title(panel, figure.panels[index - columns]):
            panel = replace(panel, title="")
        # Panels that share an x axis all use that of the lowest in their column.
        owner = max(range(column, len(figure.panels), columns)) if figure.shared_x else index
        x, y = _axis_id("x", column if figure.shared_x else index), _axis_id("y", index)
        span = x_span(panel)
        if index == owner:
            domain = _domain(column, [1.0] * columns, column_gap)
            layout[f"xaxis{x[1:]}"] = _axis(panel.x, span, look) | {"domain": domain, "anchor": y}
        upward = _domain(rows - 1 - row, weights, row_gap)
        vertical = {"domain": upward, "anchor": x, "fixedrange": True, "nticks": 6}
        layout[f"yaxis{y[1:]}"] = _axis(panel.y, y_span(panel), look) | vertical
        # Plotly's time grows with the number of shapes, so a rule at 0 is the axis's own, and one
        # that all the panels of a stack have is drawn once through them.
        layout[f"yaxis{y[1:]}"] |= {"zeroline": ZERO in panel.marks, "zerolinecolor": theme.hairline}
        layout["shapes"] += _marks([m for m in panel.marks if m not in through | {ZERO}], x, y, theme)
        if look.margins:
            layout[f"yaxis{y[1:]}"].pop("title")
        else:
            layout[f"yaxis{y[1:]}"]["title"]["text"] = _upright(panel.y.label, upward, look)
            layout["annotations"] += [*_texts(panel, span, x, y, look), *_band_names(panel, span, x, y, look)]

        traces = [_heatmap(panel.heatmap, look) | _cell_tips(panel)] if panel.heatmap else []
        for series in panel.series:
            traces += _traces(thinned(series, span) if look.thin else series, panel, look)
            traces[-1]["showlegend"] = series.label not in in_legend
            in_legend.add(series.label)
        data += [trace | {"xaxis": x, "yaxis": y} for trace in traces]
        if not traces:  # Plotly draws no axes for a panel without a trace
            data.append({"x": [], "y": [], "xaxis": x, "yaxis": y, "showlegend": False, "meta": {}})
    return {"data": data, "layout": layout}


def _plain(text: str) -> str:
    return escape(text, quote=False)


def _upright(label: str, domain: Span, look: Look) -> str:
    """The title of a y axis. If it is longer than its panel is tall, its unit gets a line of its own."""
    too_long = 0.55 * look.font * len(label) > (domain[1] - domain[0]) * look.height
    return _plain(label).replace(" (", "<br>(", 1) if too_long else _plain(label)


def _axis_id(letter: str, index: int) -> str:
    return f"{letter}{index + 1}" if index else letter


def _domain(index: int, weights: list[float], gap: float) -> Span:
    gap = min(gap, 0.6 / len(weights))
    unit = (1 - gap * (len(weights) - 1)) / sum(weights)
    start = sum(weights[:index]) * unit + index * gap
    return start, min(start + weights[index] * unit, 1)


def _axis(axis: Axis, span: Span, look: Look) -> Json:
    line = look.theme.muted
    settings = {
        "type": "linear",
        "range": span,
        "title": {"text": _plain(axis.label), "standoff": 6, "font": {"size": look.font, "color": look.theme.ink}},
        "showgrid": False,
        "zeroline": False,
        "showline": True,
        "linecolor": line,
        "linewidth": 0.6,
        "ticks": "outside",
        "ticklen": 3,
        "tickwidth": 0.6,
        "tickcolor": line,
        "exponentformat": "power",
        "minexponent": 5,
        "automargin": not look.margins,
    }
    if axis.ticks is not None:
        settings |= {"tickvals": [at for at, _ in axis.ticks], "ticktext": [_plain(text) for _, text in axis.ticks]}
    return settings


def _marks(marks: list[Mark], x: str, y: str | None, theme: Theme) -> Iterator[Json]:
    """One shape for all the marks of a kind. Without a `y` axis they span the figure's height."""
    paths: dict[tuple[str, str, bool], str] = {}
    for mark in marks:
        corners = [(mark.start, 0), (mark.start, 1)] + ([] if mark.end is None else [(mark.end, 1), (mark.end, 0)])
        points = "L".join(f"{a},{b}" if mark.axis == "x" else f"{b},{a}" for a, b in corners)
        kind = (mark.axis, mark.kind, mark.end is not None)
        paths[kind] = paths.get(kind, "") + f"M{points}{'Z' if kind[2] else ''}"
    for (axis, style, shaded), path in paths.items():
        refs = (
            {"xref": x, "yref": f"{y} domain" if y else "paper"} if axis == "x" else {"xref": f"{x} domain", "yref": y}
        )
        colour = theme.of_mark(style)
        line = {"color": colour, "width": 0 if shaded else 1, "dash": "3px,3px" if style == "dashed" else "solid"}
        fill = {"fillcolor": colour, "opacity": 0.45 if style == "faint" else 0.16} if shaded else {}
        yield {"type": "path", "path": path, "layer": "below", "line": line, **refs, **fill}


def _texts(panel: Panel, span: Span, x: str, y: str, look: Look) -> Iterator[Json]:
    def text(words: str, size: float, colour: str, **place: Any) -> Json:
        base = {"xref": f"{x} domain", "yref": f"{y} domain", "y": 1, "yanchor": "bottom", "showarrow": False}
        return base | {"text": _plain(words), "font": {"size": size, "color": colour}, "borderpad": 0} | place

    ink, muted = look.theme.ink, look.theme.muted
    if panel.title:
        yield text(panel.title, look.font * 1.05, ink, x=0, xanchor="left", yshift=4)
    shading = (f"{'blue' if mark.kind == 'clamped' else 'grey'}: {mark.entry}" for mark in panel.marks if mark.entry)
    if note := "; ".join(filter(None, dict.fromkeys((panel.note, *shading)))):
        yield text(note, look.font * 0.9, muted, x=1, xanchor="right")
    for mark in (mark for mark in panel.marks if mark.label):
        middle = mark.start if mark.end is None else (mark.start + mark.end) / 2
        if mark.axis == "y":
            yield text(mark.label, look.font * 0.9, muted, x=1, xanchor="right", yref=y, y=middle)
        elif span[0] <= middle <= span[1]:
            at = (middle - span[0]) / (span[1] - span[0])
            is_cut = 1 - at < 0.25 * look.font * len(mark.label) / look.width
            yield text(
                mark.label, look.font * 0.9, muted, x=1 if is_cut else at, xanchor="right" if is_cut else "center"
            )


def _band_names(panel: Panel, span: Span, x: str, y: str, look: Look) -> Iterator[Json]:
    """Only the size of the whole is known here, so a name needs a band that is plainly large enough."""
    for room in rooms(panel.series, span):
        if room.top - room.bottom > 0.3 and (room.right - room.left) * look.width > len(room.label) * look.font:
            place = {"x": (room.left + room.right) / 2, "y": (room.bottom + room.top) / 2}
            anchors = {"xref": f"{x} domain", "yref": f"{y} domain", "xanchor": "center", "yanchor": "middle"}
            yield {"text": _plain(room.label), "font": {"color": look.theme.ink}, "showarrow": False} | place | anchors


def _traces(series: Series, panel: Panel, look: Look) -> Iterator[Json]:
    series = replace(series, x=np.ascontiguousarray(series.x), y=np.ascontiguousarray(series.y))
    pen, name = pen_of(series.style, look.theme), _plain(series.label)
    width = look.line * pen.weight
    trace = {"x": series.x, "y": series.y, "name": name, "legendgroup": name, "meta": dict(series.meta)}
    if look.margins:
        trace["hoverinfo"] = "skip"
    else:
        trace |= _point_tips(series, panel)
    if series.low is not None and series.high is not None:
        if series.kind == "line":
            yield _band(series, series.low, series.high, pen.colour) | {"legendgroup": name}
        else:
            bars = {"array": series.high - series.y, "arrayminus": series.y - series.low, "symmetric": False}
            colour = look.theme.ink if series.kind == "bars" else pen.colour
            trace["error_y"] = bars | {"color": colour, "thickness": 0.8, "width": 0}
    if series.kind == "bars":
        yield trace | {"type": "bar", "width": series.width, "marker": {"color": pen.colour}}
    elif series.kind == "share":
        yield trace | _share(series, look)
    elif series.kind == "points":
        symbol = ("circle", "square", "diamond", "triangle-up")[series.style.variant % 4]
        symbol, size = (f"{symbol}-open", 6) if series.style.hollow else (symbol, 3)
        if series.style.beyond:
            symbol, size = "triangle-up" if series.style.beyond == "^" else "triangle-down", 5
            trace |= {"hoverinfo": "skip", "hovertemplate": None}
        yield trace | {"mode": "markers", "marker": {"color": pen.colour, "size": width * size, "symbol": symbol}}
    else:
        dash = ",".join(f"{length * width:.1f}px" for length in pen.dashes) or "solid"
        trace |= {"mode": "lines", "line": {"color": pen.colour, "width": width, "dash": dash}}
        if series.stepped:
            trace["line"]["shape"] = "hvh"  # type: ignore[index]
        if (alone := isolated(series)).any():
            marker = {"color": pen.colour, "size": alone * width * 2.2, "opacity": 1, "line": {"width": 0}}
            trace |= {"mode": "lines+markers", "marker": marker}
        yield trace


def _share(series: Series, look: Look) -> Json:
    """Plotly does the stacking, so the trace's numbers stay the probabilities. A ghost is only an edge."""
    shape = "hvh" if len(series.x) <= _VISIBLE_STEPS else "linear"
    if series.style.emphasis == "ghost":
        edge = {"color": look.theme.muted, "width": 0.7, "shape": shape}
        return {"mode": "lines", "stackgroup": "ghosts", "fill": "none", "line": edge}
    edge = {"color": look.theme.paper, "width": 0.5, "shape": shape}
    return {"mode": "lines", "stackgroup": "shares", "fillcolor": fill_of(series.style, look.theme), "line": edge}


def _band(series: Series, low: Any, high: Any, colour: str) -> Json:
    """Each unbroken stretch as one outline: out along the high edge, and back along the low."""
    drawn = np.flatnonzero(np.isfinite(low) & np.isfinite(high))
    stretches = np.split(drawn, np.flatnonzero(np.diff(drawn) > 1) + 1)
    x = np.concatenate([np.r_[series.x[s], series.x[s[::-1]], np.nan] for s in stretches])
    y = np.concatenate([np.r_[high[s], low[s[::-1]], np.nan] for s in stretches])
    meta = {**series.meta, "signal": f"{series.meta.get('signal', '')} band"}
    look = {"mode": "none", "fill": "toself", "fillcolor": f"{colour}26", "hoverinfo": "skip", "showlegend": False}
    return {"x": x, "y": y, "meta": meta} | look


def _point_tips(series: Series, panel: Panel) -> Json:
    """A point's tooltip. On a logarithmic axis it gives the value, which travels beside the position."""
    parts = []
    values: list[Any] = []
    for letter, axis, positions in (("x", panel.x, series.x), ("y", panel.y, series.y)):
        parts.append(f"%{{customdata[{len(values)}]:.4~g}}" if axis.log else f"%{{{letter}:.4~g}}")
        if axis.log:
            values.append(axis.values_at(positions))
    tip = ", ".join(parts) + ("" if series.label else "<extra></extra>")
    return {"hovertemplate": tip} | ({"customdata": np.column_stack(values)} if values else {})


def _cell_tips(panel: Panel) -> Json:
    """A tooltip that gives a cell's settings as well as its value, where it has any."""
    if not panel.heatmap or not panel.heatmap.settings:
        return {}
    x, y = (_plain(axis.name) for axis in (panel.x, panel.y))
    lines = (f"{x}: %{{customdata[0]}}", f"{y}: %{{customdata[1]}}", f"{_plain(panel.heatmap.label)}: %{{z:.3~g}}")
    rounded = ([float(f"{value:.4g}") if value % 1 else value for value in each] for each in panel.heatmap.settings)
    return {"customdata": np.dstack(np.meshgrid(*rounded)), "hovertemplate": "<br>".join(lines) + "<extra></extra>"}


def _heatmap(heatmap: Heatmap, look: Look) -> Json:
    colours = DIVERGING if heatmap.diverging else SEQUENTIAL
    title = {"text": _plain(heatmap.label), "side": "right", "font": {"size": look.font, "color": look.theme.ink}}
    return {
        "type": "heatmap",
        "x": np.ascontiguousarray(heatmap.x),
        "y": np.ascontiguousarray(heatmap.y),
        "z": np.ascontiguousarray(heatmap.values),
        "colorscale": [[index / (len(colours) - 1), colour] for index, colour in enumerate(colours)],
        "colorbar": {"title": title, "thickness": 10, "outlinewidth": 0},
        "hovertemplate": "%{z:.3~g}<extra></extra>",
    } | ({"zmid": 0} if heatmap.diverging else {})
