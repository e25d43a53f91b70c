"""The matplotlib renderer: a figure description, drawn where its plan says."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure as Canvas
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D

from reachlab.components.export import legends
from reachlab.components.export.placement import BAR, BAR_GAP, LABEL_GAP, TICK, TICK_GAP, Box, Cell, Plan
from reachlab.components.export.plots import CELLS, Plotter, handle_of
from reachlab.components.export.print_styles import Inks
from reachlab.components.export.remarks import BRACKET
from reachlab.components.export.strip_drawing import StripPainter
from reachlab.components.export.ticks import Scale
from reachlab.components.figures.description import Span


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

        if image := Plotter(self.inks, self.font).plot(axes, panel, (box.width, box.height)):
            self._colour_bar(cell, image)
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

    def _colour_bar(self, cell: Cell, image: AxesImage) -> None:
        assert cell.colours
        (low, high), box, em = cell.colours.span, cell.box, self.em
        bar = self._axes(Box(box.left + box.width + BAR_GAP * em, box.top, BAR * em, box.height), "colour bar")
        bar.imshow(np.linspace(low, high, 256)[:, None], image.cmap, extent=(0, 1, low, high), **CELLS)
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
            [handle_of(entry, self.inks) for entry in legend.entries],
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
