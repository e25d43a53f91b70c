"""The matplotlib renderer: a figure drawn where its layout says, and that as the bytes of a file."""

import io
import math
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure as Canvas
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from reachlab.components.export import legends
from reachlab.components.export.labels import BRACKET, Scale
from reachlab.components.export.lettering import font_rules
from reachlab.components.export.placement import (
    BAR,
    BAR_GAP,
    LABEL_GAP,
    TICK,
    TICK_GAP,
    Box,
    PlacedPanel,
    SheetLayout,
    sheet_layout,
)
from reachlab.components.export.plots import CELLS, Plotter, handle_of
from reachlab.components.export.print_styles import Inks
from reachlab.components.export.strip_drawing import StripPainter
from reachlab.components.export.table_drawing import paint_table, table_layout
from reachlab.components.figures.description import Figure, Span
from reachlab.components.figures.geometry import as_drawn
from reachlab.models.errors import InputError
from reachlab.models.study import embedding

MAX_PIXELS = 150_000_000

# matplotlib's settings belong to the whole process, so one figure is drawn at a time.
_lock = threading.RLock()
_DEFAULTS: Any = {key: matplotlib.rcParamsDefault[key] for key in matplotlib.rcParamsDefault if key != "backend"}
_ALWAYS = {
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "reachlab",
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.solid_capstyle": "butt",
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "legend.labelspacing": 0.04,
    "agg.path.chunksize": 5_000,
}


class Sheet(Canvas):
    """A matplotlib figure that keeps its text live and its fonts embedded when it is edited and saved again."""

    settings: dict[str, Any]

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with _using(self.settings):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        self.savefig(file := io.BytesIO(), format="png", dpi=150)
        return file.getvalue()


def sheet_of(figure: Figure, suffix: str = ".pdf") -> Sheet:
    """Drawn as `figure.study.view.export` says."""
    if figure.table:
        return _sheet_of_table(figure)
    figure, wanted = as_drawn(figure), figure.study.view.export
    # Only for pixels may matplotlib skip the points that lie on a line already.
    settings = _ALWAYS | {"path.simplify": suffix == ".png"}
    with _using(settings):
        layout = sheet_layout(figure, wanted)
    inks = Inks.of(figure, layout.font.size, wanted.greyscale)
    with _using(settings := settings | _look(layout, inks)):
        sheet = Sheet((layout.width / 72, layout.height / 72))
        sheet.settings = settings
        SheetPainter(sheet, layout, inks).paint()
    return sheet


def _sheet_of_table(figure: Figure) -> Sheet:
    with _using(_ALWAYS):
        layout = table_layout(figure)
        sheet = Sheet((layout.width / 72, layout.height / 72))
        sheet.settings = _ALWAYS | {"font.size": layout.font.size}
        paint_table(sheet, layout, figure.study.view.export.greyscale)
    return sheet


def picture_content(sheet: Sheet, figure: Figure, suffix: str) -> bytes:
    """The file, with the figure's study inside."""
    metadata = {"Title": figure.title} | embedding.metadata_of(figure.study, suffix)
    if suffix == ".png":
        return pixels_of(sheet, figure.study.view.export.png_dpi, metadata)
    undated = {"CreationDate" if suffix == ".pdf" else "Date": None}
    sheet.savefig(file := io.BytesIO(), format=suffix[1:], dpi=300, metadata=metadata | undated)
    if suffix == ".pdf":
        return file.getvalue()
    texts = [text for text in sheet.findobj(Text) if text.get_text()]
    with _lock:
        rules = font_rules(
            [text.get_text() for text in texts], any(text.get_fontweight() != "normal" for text in texts)
        )
    opening = b'<style type="text/css">'
    # A drawing program passes over the fonts inside, and without Inter would fall back on one with serifs.
    svg = re.sub(rb"(<text style=\"[^\"]*font(?:-family)?: [^;\"]*)", rb"\1, Arial, sans-serif", file.getvalue())
    return svg.replace(opening, opening + f"{rules}text{{white-space:pre}}".encode(), 1)


def pixels_of(sheet: Sheet, dpi: float, metadata: dict[str, str] | None = None) -> bytes:
    """A PNG of at least `dpi`: the least that makes the width a whole number of pixels."""
    width, height = sheet.get_size_inches()
    if width * height * dpi**2 > MAX_PIXELS:
        raise InputError(f"at {dpi:g} dpi this PNG would pass {MAX_PIXELS // 10**6} megapixels; make a PDF or an SVG")
    exact = (math.floor(width * dpi) + 1.000001) / width
    sheet.savefig(file := io.BytesIO(), format="png", dpi=exact, metadata=metadata)
    return file.getvalue()


@contextmanager
def _using(settings: dict[str, Any]) -> Iterator[None]:
    """These settings over matplotlib's defaults, whatever the user's own are."""
    with _lock, matplotlib.rc_context(_DEFAULTS | settings):
        yield


def _look(layout: SheetLayout, inks: Inks) -> dict[str, Any]:
    theme = inks.theme
    return (
        {"font.family": list(layout.font.families), "font.size": layout.font.size}
        | dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), theme.ink)
        | dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), theme.muted)
        | dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width", "hatch.linewidth"), inks.hairline)
    )


class SheetPainter:
    def __init__(self, canvas: Canvas, layout: SheetLayout, inks: Inks) -> None:
        self.canvas, self.layout, self.inks, self.theme = canvas, layout, inks, inks.theme
        self.font, self.em = layout.font, layout.font.size
        # From the layout's points to shares of the sheet.
        self.points = Affine2D().scale(1 / layout.width, -1 / layout.height).translate(0, 1)

    def paint(self) -> None:
        for cell in self.layout.cells:
            self._panel(cell)
        if self.layout.strip:
            strip = StripPainter(self.layout.strip, self.layout.strip_box, self.font, self.inks, self._write)
            strip.paint(self.canvas, self.points + self.canvas.transFigure)

    def _axes(self, box: Box, name: str) -> Axes:
        left, bottom = self.points.transform((box.left, box.top + box.height))
        size = (box.width / self.layout.width, box.height / self.layout.height)
        return self.canvas.add_axes((left, bottom, *size), label=name, facecolor="none", autoscale_on=False)

    def _write(self, text: str, left: float, top: float, colour: str = "", bold: bool = False, **more: Any) -> None:
        """`top` is that of the first line's slot, so that texts side by side share a baseline."""
        x, y = self.points.transform((left, top + self.font.height(text) - 0.27 * self.em))
        colour, font = colour or self.theme.ink, self.font.properties(bold)
        self.canvas.text(x, y, text, color=colour, fontproperties=font, **more)

    def _panel(self, cell: PlacedPanel) -> None:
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

    def _colour_bar(self, cell: PlacedPanel, image: AxesImage) -> None:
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

    def _legend(self, axes: Axes, cell: PlacedPanel) -> None:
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
