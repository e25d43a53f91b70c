"""The matplotlib renderer: a figure description, drawn where its plan says."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import Affine2D

from reachlab.components.export import legends
from reachlab.components.export.placement import BAR, BAR_GAP, LABEL_GAP, TICK, TICK_GAP, Box, Cell, Plan
from reachlab.components.export.print_styles import Inks
from reachlab.components.export.remarks import BRACKET
from reachlab.components.export.strip_drawing import StripPainter
from reachlab.components.export.ticks import Scale
from reachlab.components.figures.description import Entry, Heatmap, Mark, Series, Span
from reachlab.components.figures.palette import DIVERGING, SEQUENTIAL
from reachlab.components.figures.scales import isolated
from reachlab.components.figures.shares import rooms, stacked
from reachlab.components.figures.thinning import thinned

Options = dict[str, Any]
_MARKERS_A_LINE = 7


class Painter:
    def __init__(self, canvas: Canvas, plan: Plan, inks: Inks) -> None:
        self.canvas, self.plan, self.inks, self.theme = canvas, plan, inks, inks.theme
        self.font, self.em = plan.font, plan.font.size
        # From the plan's points to shares of the sheet.
        self.points = Affine2D().scale(1 / plan.width, -1 / plan.height).translate(0, 1)

    def paint(self) -> None:
        for cell in self.plan.cells:
            self._panel(cell)
        if self.plan.strip:
            strip = StripPainter(self.plan.strip, self.plan.strip_box, self.font, self.inks, self._write)
            strip.paint(self.canvas, self.points + self.canvas.transFigure)

    def _axes(self, box: Box, name: str) -> Axes:
        left, bottom = self.points.transform((box.left, box.top + box.height))
        size = (box.width / self.plan.width, box.height / self.plan.height)
        return self.canvas.add_axes((left, bottom, *size), label=name, facecolor="none", autoscale_on=False)

    def _write(self, text: str, left: float, top: float, colour: str = "", bold: bool = False, **more: Any) -> None:
        """`top` is that of the first line's slot, so that texts side by side share a baseline."""
        x, y = self.points.transform((left, top + self.font.height(text) - 0.27 * self.em))
        colour, font = colour or self.theme.ink, self.font.properties(bold)
        self.canvas.text(x, y, text, color=colour, fontproperties=font, **more)

    def _panel(self, cell: Cell) -> None:
        box, panel, em = cell.box, cell.panel, self.em
        axes = self._axes(box, panel.key)
        axes.set(xlim=cell.x.span, ylim=cell.y.span)
        self._scale(axes.xaxis, cell.x, cell.labels_x)
        self._scale(axes.yaxis, cell.y, cell.labels_y)
        axes.spines["left"].set_visible(panel.y.ticks != () or bool(panel.y.label))
        font = self.font.properties()
        axes.set_xlabel(cell.x_label, fontproperties=font)
        axes.xaxis.set_label_coords(0.5, -((TICK + TICK_GAP + 0.15) * em + cell.x.depth) / box.height)
        axes.set_ylabel(cell.y_label, fontproperties=font)
        axes.yaxis.set_label_coords(-cell.gutter / box.width, 0.5)

        if panel.heatmap:
            self._heatmap(axes, cell, panel.heatmap)
        self._marks(axes, panel.marks)
        self._shares(axes, cell)
        for index, series in enumerate(panel.series):
            if series.kind != "share":
                self._series(axes, series, (index * 0.382 + 0.3) % 1)
        for words in cell.words:
            self._write(
                words.text, box.left + words.left, box.top - words.rise, self.theme.muted if words.muted else ""
            )
            if words.bracket:
                self._bracket(box, words.bracket, box.top - words.rise + self.font.height(words.text) + 0.1 * em)
        if cell.letter:
            self._write(cell.letter, box.left - cell.letter_back, box.top - cell.letter_rise + 0.05 * em, bold=True)
        self._legend(axes, cell)

    def _bracket(self, box: Box, ends: Span, top: float) -> None:
        x, y = box.left + np.repeat(ends, 2), top + np.array([1, 0, 0, 1]) * BRACKET * self.em
        place = self.points + self.canvas.transFigure
        self.canvas.add_artist(Line2D(x, y, color=self.theme.muted, linewidth=self.inks.hairline, transform=place))

    def _scale(self, axis: Axis, scale: Scale, labelled: bool) -> None:
        axis.set_tick_params(length=TICK * self.em, pad=TICK_GAP * self.em, label1On=labelled)
        if scale.turned:
            axis.set_tick_params(labelrotation=90)
        axis.set_ticks([at for at, _ in scale.ticks], [text for _, text in scale.ticks])

    def _marks(self, axes: Axes, marks: tuple[Mark, ...]) -> None:
        theme = self.theme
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

    def _shares(self, axes: Axes, cell: Cell) -> None:
        shares = [thinned(series, cell.x.span) for series in cell.panel.series if series.kind == "share"]
        for series, *edges in stacked(shares):
            x = np.r_[series.x[:1] - 0.5, series.x, series.x[-1:] + 0.5]  # the outer steps are as wide as the others
            bottom, top = (np.r_[edge[:1], edge, edge[-1:]] for edge in edges)
            axes.fill_between(x, bottom, top, step="mid", label=series.label, **self.inks.band(series.style))
        for series, _, top in stacked(shares, ghosts=True):
            edge: Options = {"color": self.theme.muted, "linewidth": self.inks.hairline, "drawstyle": "steps-mid"}
            axes.add_line(Line2D(series.x, top, **edge))
        for room in rooms(shares, cell.x.span):
            wide, tall = (room.right - room.left) * cell.box.width, (room.top - room.bottom) * cell.box.height
            length = self.font.width(room.label) + 0.3 * self.em
            lying = wide >= length and tall >= self.font.line
            if lying or (tall >= length and wide >= self.font.line):
                where: Options = {"transform": axes.transAxes, "ha": "center", "va": "center_baseline"}
                where |= {"rotation": 0 if lying else 90, "rotation_mode": "anchor"}
                middle = (room.left + room.right) / 2, (room.bottom + room.top) / 2
                axes.text(*middle, room.label, fontproperties=self.font.properties(), **where)

    def _series(self, axes: Axes, series: Series, stagger: float) -> None:
        """`stagger`, from 0 to 1, keeps the markers of lines that coincide apart."""
        inks, style, x, y = self.inks, series.style, series.x, series.y
        if series.kind == "bars":
            axes.bar(x, y, series.width, label=series.label, **inks.bar(style))
        elif series.kind == "points":
            axes.add_line(Line2D(x, y, label=series.label, zorder=3, **inks.point(style)))
        else:
            stroke, drawn = inks.stroke(style), np.flatnonzero(np.isfinite(y))
            if "marker" in stroke and len(drawn):
                low, high = axes.get_xlim()
                count = max(round(_MARKERS_A_LINE * np.ptp(x[drawn]) / (high - low)), 1)
                later = drawn[1:] if len(drawn) > 1 else drawn  # a stem's first point is only where it starts
                stroke["markevery"] = list(later[((np.arange(count) + stagger) / count * len(later)).astype(int)])
            drawstyle: Any = "steps-mid" if series.stepped else "default"
            axes.add_line(Line2D(x, y, label=series.label, drawstyle=drawstyle, **stroke))
            if (alone := isolated(series)).any():  # one path of dots is far smaller in a file than as many markers
                dots = (x[alone, None] + np.array([0, 1e-4, np.nan]) * np.ptp(axes.get_xlim())).ravel()
                dot = {"color": stroke["color"], "linewidth": stroke["linewidth"] * 2, "solid_capstyle": "round"}
                axes.add_line(Line2D(dots, np.repeat(y[alone], 3), snap=False, **dot))
        if series.low is None or series.high is None:
            return
        if series.kind == "line":
            axes.fill_between(x, series.low, series.high, color=inks.colour(style), alpha=0.16, linewidth=0)
        else:
            colour = self.theme.ink if series.kind == "bars" else inks.colour(style)
            axes.vlines(x, series.low, series.high, colors=colour, linewidth=inks.line * 0.7, zorder=2.5)

    def _heatmap(self, axes: Axes, cell: Cell, heatmap: Heatmap) -> None:
        assert cell.colours
        colours = ("#f4f4f4", "#111111") if self.inks.greyscale else DIVERGING if heatmap.diverging else SEQUENTIAL
        (low, high), box, em = cell.colours.span, cell.box, self.em
        ramp = {"cmap": LinearSegmentedColormap.from_list("reachlab", colours), "vmin": low, "vmax": high}
        look: Options = {"origin": "lower", "aspect": "auto", "interpolation": "nearest"} | ramp
        axes.imshow(heatmap.values, extent=(*cell.x.span, *cell.y.span), **look)
        if self.inks.greyscale and heatmap.diverging and min(heatmap.values.shape) > 1:  # greys do not show the sign
            axes.contour(heatmap.x, heatmap.y, heatmap.values, [0], colors="white", linewidths=self.inks.line)
        bar = self._axes(Box(box.left + box.width + BAR_GAP * em, box.top, BAR * em, box.height), "colour bar")
        bar.imshow(np.linspace(low, high, 256)[:, None], extent=(0, 1, low, high), **look)
        bar.set(xlim=(0, 1), ylim=(low, high), xticks=[], frame_on=False)
        self._scale(bar.yaxis, cell.colours, True)
        bar.yaxis.tick_right()
        bar.yaxis.set_label_position("right")
        bar.set_ylabel(cell.colour_label, fontproperties=self.font.properties())
        bar.yaxis.set_label_coords(1 + (TICK + TICK_GAP + LABEL_GAP + cell.colours.depth / em) / BAR, 0.5)

    def _legend(self, axes: Axes, cell: Cell) -> None:
        legend, box = cell.legend, cell.box
        left, top = box.left, box.top - cell.legend_rise
        if cell.beside:
            left, top = left + box.width + BAR_GAP * self.em, box.top
        if legend.heading:
            self._write(legend.heading, left, top)
        if not legend.entries:
            return
        top += 0 if legend.indent else self.font.height(legend.heading)
        made = axes.legend(
            [_handle(entry, self.inks) for entry in legend.entries],
            [""] * len(legend.entries),  # matplotlib would pass over a label that starts with "_"
            ncols=legend.columns,
            loc="upper left",
            bbox_to_anchor=tuple(self.points.transform((left + legend.indent, top))),
            bbox_transform=self.canvas.transFigure,
            prop=self.font.properties(),
            handlelength=legends.HANDLE,
            handletextpad=legends.HANDLE_GAP,
            columnspacing=legends.COLUMN_GAP,
        )
        for text, entry in zip(made.get_texts(), legend.entries, strict=True):
            text.set_text(entry.label)


def _handle(entry: Entry, inks: Inks) -> Artist:
    if entry.kind == "bars":
        return Patch(**inks.bar(entry.style))
    if entry.kind == "share":
        return Patch(**inks.band(entry.style))
    if entry.kind in ("faint", "clamped"):
        return Patch(**inks.stretch(entry.kind))
    return Line2D([], [], **(inks.point if entry.kind == "points" else inks.stroke)(entry.style))
