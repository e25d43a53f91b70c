"""One panel's plot in matplotlib axes: those of a sheet of ours, or a user's own."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.markers import TICKDOWN
from matplotlib.patches import Patch
from matplotlib.transforms import offset_copy

from reachlab.components.export import grid
from reachlab.components.export.labels import BRACKET, remarks_of
from reachlab.components.export.legends import Legend, legends_of
from reachlab.components.export.lettering import Type
from reachlab.components.export.placement import colour_span
from reachlab.components.export.print_styles import Inks
from reachlab.components.figures.description import Entry, Figure, Heatmap, Mark, Panel, Series, Span
from reachlab.components.figures.geometry import as_drawn, rooms, stacked, thinned
from reachlab.components.figures.palette import DIVERGING, SEQUENTIAL
from reachlab.components.figures.scales import isolated, x_span, y_span
from reachlab.models.errors import InputError
from reachlab.models.numerals import counted

Options = dict[str, Any]
CELLS: Options = {"origin": "lower", "aspect": "auto", "interpolation": "nearest"}
"""How the cells of a heat map and of its colour bar are drawn."""
_MARKERS_A_LINE = 7
_SMALL = 0.8
"""The size of the words above a user's axes, as a share of their font's."""


class Plotter:
    """Draws what lies inside a panel's frame."""

    def __init__(self, inks: Inks, font: Type) -> None:
        self.inks, self.font = inks, font

    def plot(self, axes: Axes, panel: Panel, size: tuple[float, float]) -> AxesImage | None:
        """`size` is that of the axes, in points. A heat map gives its image, for a colour bar."""
        image = self._heatmap(axes, panel, panel.heatmap) if panel.heatmap else None
        self._marks(axes, panel.marks)
        self._shares(axes, panel, size)
        for index, series in enumerate(panel.series):
            if series.kind != "share":
                self._series(axes, series, x_span(panel), (index * 0.382 + 0.3) % 1)
        return image

    def _marks(self, axes: Axes, marks: tuple[Mark, ...]) -> None:
        theme = self.inks.theme
        for axis, kind, shaded in dict.fromkeys((mark.axis, mark.kind, mark.end is not None) for mark in marks):
            alike = [mark for mark in marks if (mark.axis, mark.kind, mark.end is not None) == (axis, kind, shaded)]
            corners = np.array([[(m.start, 0), (m.start, 1), (m.end or 0, 1), (m.end or 0, 0)] for m in alike])
            shapes = list((corners if axis == "x" else corners[..., ::-1])[:, : 4 if shaded else 2])
            place: Options = {"transform": axes.get_xaxis_transform() if axis == "x" else axes.get_yaxis_transform()}
            if shaded and kind == "highlight" and self.inks.greyscale:  # it would pass for any other shading
                bar: Options = {"color": theme.muted, "linewidth": self.inks.line * 2, "clip_on": True}
                axes.add_collection(LineCollection([shape[1:3] for shape in shapes], **bar, **place), False)
            elif shaded:
                axes.add_collection(PolyCollection(shapes, zorder=0, **self.inks.stretch(kind), **place), False)
            else:
                dashes: Any = (0, (4, 4)) if kind == "dashed" else "-"
                line = {"color": theme.of_mark(kind), "linewidth": self.inks.hairline, "linestyle": dashes}
                axes.add_collection(LineCollection(shapes, zorder=0.5, **line, **place), False)
        for mark in (mark for mark in marks if mark.label and mark.axis == "y"):
            where: Options = {"transform": axes.get_yaxis_transform(), "ha": "right", "va": "bottom", "clip_on": True}
            axes.text(1, mark.start, mark.label, color=theme.muted, fontproperties=self.font.properties(), **where)

    def _shares(self, axes: Axes, panel: Panel, size: tuple[float, float]) -> None:
        span = x_span(panel)
        shares = [thinned(series, span) for series in panel.series if series.kind == "share"]
        for series, *edges in stacked(shares):
            x = np.r_[series.x[:1] - 0.5, series.x, series.x[-1:] + 0.5]  # the outer steps are as wide as the others
            bottom, top = (np.r_[edge[:1], edge, edge[-1:]] for edge in edges)
            axes.fill_between(x, bottom, top, step="mid", label=series.label, **self.inks.band(series.style))
        for series, _, top in stacked(shares, ghosts=True):
            edge: Options = {"color": self.inks.theme.muted, "linewidth": self.inks.hairline, "drawstyle": "steps-mid"}
            axes.add_line(Line2D(series.x, top, **edge))
        for room in rooms(shares, span):
            wide, tall = (room.right - room.left) * size[0], (room.top - room.bottom) * size[1]
            length = self.font.width(room.label) + 0.3 * self.font.size
            lying = wide >= length and tall >= self.font.line
            if lying or (tall >= length and wide >= self.font.line):
                where: Options = {"transform": axes.transAxes, "ha": "center", "va": "center_baseline"}
                where |= {"rotation": 0 if lying else 90, "rotation_mode": "anchor"}
                middle = (room.left + room.right) / 2, (room.bottom + room.top) / 2
                axes.text(*middle, room.label, fontproperties=self.font.properties(), **where)

    def _series(self, axes: Axes, series: Series, span: Span, stagger: float) -> None:
        """`stagger`, from 0 to 1, keeps the markers of lines that coincide apart."""
        inks, style, x, y = self.inks, series.style, series.x, series.y
        if series.kind == "bars":
            axes.bar(x, y, series.width, label=series.label, **inks.bar(style))
        elif series.kind == "points":
            axes.add_line(Line2D(x, y, label=series.label, zorder=3, **inks.point(style)))
        else:
            stroke, drawn = inks.stroke(style), np.flatnonzero(np.isfinite(y))
            if "marker" in stroke and len(drawn):
                count = max(round(_MARKERS_A_LINE * np.ptp(x[drawn]) / np.ptp(span)), 1)
                later = drawn[1:] if len(drawn) > 1 else drawn  # a stem's first point is only where it starts
                stroke["markevery"] = list(later[((np.arange(count) + stagger) / count * len(later)).astype(int)])
            drawstyle: Any = "steps-mid" if series.stepped else "default"
            axes.add_line(Line2D(x, y, label=series.label, drawstyle=drawstyle, **stroke))
            if (alone := isolated(series)).any():  # one path of dots is far smaller in a file than as many markers
                dots = (x[alone, None] + np.array([0, 1e-4, np.nan]) * np.ptp(span)).ravel()
                dot = {"color": stroke["color"], "linewidth": stroke["linewidth"] * 2, "solid_capstyle": "round"}
                axes.add_line(Line2D(dots, np.repeat(y[alone], 3), snap=False, **dot))
        if series.low is None or series.high is None:
            return
        if series.kind == "line":
            axes.fill_between(x, series.low, series.high, color=inks.colour(style), alpha=0.16, linewidth=0)
        else:
            colour = self.inks.theme.ink if series.kind == "bars" else inks.colour(style)
            axes.vlines(x, series.low, series.high, colors=colour, linewidth=inks.line * 0.7, zorder=2.5)

    def _heatmap(self, axes: Axes, panel: Panel, heatmap: Heatmap) -> AxesImage:
        colours = ("#f4f4f4", "#111111") if self.inks.greyscale else DIVERGING if heatmap.diverging else SEQUENTIAL
        ramp, (low, high) = LinearSegmentedColormap.from_list("reachlab", colours), colour_span(heatmap)
        extent = (*x_span(panel), *y_span(panel))
        image = axes.imshow(heatmap.values, ramp, vmin=low, vmax=high, extent=extent, **CELLS)
        if self.inks.greyscale and heatmap.diverging and min(heatmap.values.shape) > 1:  # greys do not show the sign
            axes.contour(heatmap.x, heatmap.y, heatmap.values, [0], colors="white", linewidths=self.inks.line)
        return image


def handle_of(entry: Entry, inks: Inks) -> Artist:
    if entry.kind == "bars":
        return Patch(**inks.bar(entry.style))
    if entry.kind == "share":
        return Patch(**inks.band(entry.style))
    if entry.kind in ("faint", "clamped"):
        return Patch(**inks.stretch(entry.kind))
    return Line2D([], [], **(inks.point if entry.kind == "points" else inks.stroke)(entry.style))


def draw_into(own: Sequence[Axes], figure: Figure) -> None:
    """Each shown panel in one of a user's axes, in their fonts and frames. Nothing outside those axes is touched."""
    figure = as_drawn(figure)
    panels = tuple(panel for _, panel in grid.lettered(figure))
    if len(own) != len(panels):
        keys = ", ".join(panel.key for panel in panels)
        raise InputError(f"{len(own)} axes for {counted(len(panels), 'panel')} ({keys}); choose with panels=", ["ax"])
    font = Type(rcParams["font.size"], tuple(rcParams["font.family"]))
    plotter = Plotter(Inks.of(figure, font.size, figure.study.view.export.greyscale), font)
    for axes, panel, legend in zip(own, panels, legends_of(replace(figure, panels=panels)), strict=True):
        texts, listed = set(axes.texts), axes.get_legend_handles_labels()
        wide, tall = (pixels * 72 / axes.figure.dpi for pixels in (axes.bbox.width, axes.bbox.height))
        if image := plotter.plot(axes, panel, (wide, tall)):
            assert panel.heatmap
            bar = axes.figure.colorbar(image, cax=axes.inset_axes((1.03, 0, 0.04, 1)))
            bar.set_label(panel.heatmap.label, parse_math=False)
        _own_frame(axes, panel)
        _own_words(axes, panel, (wide, tall), plotter)
        _own_legend(axes, legend, listed, plotter.inks)
        for text in set(axes.texts) - texts:  # a $ in a group's name is no mathematics
            text.set_parse_math(False)


def _own_frame(axes: Axes, panel: Panel) -> None:
    """An axis without limits of its own also makes room for whatever else the user draws."""
    spans = x_span(panel), y_span(panel)
    axes.update_datalim(np.transpose(spans))
    axes.autoscale_view()
    for own, axis, limit in ((axes.xaxis, panel.x, axes.set_xlim), (axes.yaxis, panel.y, axes.set_ylim)):
        if axis.label:
            own.set_label_text(axis.label, parse_math=False)
        if axis.ticks is not None:
            own.set_ticks([at for at, _ in axis.ticks], [text for _, text in axis.ticks], parse_math=False)
        if axis.span:
            limit(axis.span)


def _own_words(axes: Axes, panel: Panel, size: tuple[float, float], plotter: Plotter) -> None:
    """The title, the note and the brackets stand above the axes, and follow them when they are laid out anew."""
    font, theme, (wide, tall) = replace(plotter.font, size=plotter.font.size * _SMALL), plotter.inks.theme, size
    words = remarks_of(panel, x_span(panel), wide, font)
    if any(each.bracket and each.rise > 0.6 * tall for each in words):
        crowded = f"the brackets of {panel.key} have no room above these axes, and are left out; the caption has them"
        warnings.warn(crowded, stacklevel=5)
        words = remarks_of(replace(panel, brackets=()), x_span(panel), wide, font)
    for each in words:
        foot, middle = each.rise - font.height(each.text), (each.left + font.width(each.text) / 2) / wide
        place: Options = {"xycoords": "axes fraction", "textcoords": "offset points", "ha": "center", "va": "bottom"}
        axes.annotate(
            each.text, (middle, 1), (0, foot), size=font.size, color=theme.muted if each.muted else None, **place
        )
        if each.bracket:
            above = offset_copy(axes.transAxes, axes.get_figure(root=True), y=foot - 0.1 * font.size, units="points")
            look: Options = {"marker": TICKDOWN, "ms": BRACKET * font.size, "mew": plotter.inks.hairline}
            look |= {"color": theme.muted, "linewidth": plotter.inks.hairline, "clip_on": False}
            axes.add_artist(Line2D(np.divide(each.bracket, wide), [1, 1], transform=above, **look))
    if panel.title:
        rise = max((each.rise for each in words), default=0)
        axes.set_title(panel.title, pad=rcParams["axes.titlepad"] + rise, parse_math=False)


def _own_legend(axes: Axes, legend: Legend, listed: tuple[list[Artist], list[str]], inks: Inks) -> None:
    """It also has what the user had `listed` there before."""
    if not (legend.entries or legend.heading):
        return
    handles = [*listed[0], *(handle_of(entry, inks) for entry in legend.entries)]
    made = axes.legend(handles, [*listed[1], *[""] * len(legend.entries)], title=legend.heading)
    made.get_title().set_parse_math(False)
    for text, entry in zip(made.get_texts()[len(listed[1]) :], legend.entries, strict=True):
        text.set(text=entry.label, parse_math=False)
