"""Where everything goes on the sheet, in points from its top left corner.

Text is measured first, and the panels take what is left. So nothing is scaled, clipped or laid over data.
matplotlib's constrained layout cannot do this: it neither wraps text nor fits legends to a panel, nor finds the height.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from reachlab.components.export import grid, strip
from reachlab.components.export.labels import Scale, Words, across, counts_steps, least_height, remarks_of, upright
from reachlab.components.export.legends import Legend, legends_of, set_within
from reachlab.components.export.lettering import Type, faces_for
from reachlab.components.figures.description import Axis, Figure, Heatmap, Panel, Span
from reachlab.components.figures.geometry import repeats_title
from reachlab.components.figures.scales import x_span, y_span
from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.study.export_view import PAGE_MM, ExportView

POINTS_PER_MM = 72 / 25.4
# In font sizes.
TICK, TICK_GAP, LABEL_GAP, BAR_GAP, BAR = 0.35, 0.25, 0.35, 0.8, 0.9
_LEAST_WIDTH, _LEAST_HEIGHT, _GOOD_HEIGHT = 4.0, 3.0, 4.6


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


@dataclass
class PlacedPanel:
    """A panel in its place."""

    panel: Panel
    row: int
    column: int
    letter: str
    key: Legend
    """What its legend is to say."""
    spans: tuple[Span, Span]
    whole_x: bool
    labels_x: bool = True
    labels_y: bool = True
    """False where a neighbour's axis serves."""
    x: Scale = field(init=False)
    y: Scale = field(init=False)
    colours: Scale | None = None
    x_label: str = ""
    y_label: str = ""
    colour_label: str = ""
    legend: Legend = field(default_factory=Legend)
    beside: bool = False
    """Whether the legend stands to the right of the panel, and not above it."""
    legend_rise: float = 0.0
    letter_rise: float = 0.0
    letter_back: float = 0.0
    words: list[Words] = field(default_factory=list)
    gutter: float = 0.0
    box: Box = field(default=Box(0, 0, 0, 0))


@dataclass(frozen=True)
class SheetLayout:
    font: Type
    width: float
    height: float
    cells: list[PlacedPanel]
    strip: strip.Strip | None
    strip_box: Box


def sheet_layout(figure: Figure, settings: ExportView) -> SheetLayout:
    """The first arrangement that leaves the panels enough room."""
    families = tuple(face.name for face in faces_for(_texts(figure, settings.strip)))
    width = settings.width_mm * POINTS_PER_MM
    height = settings.height_mm and settings.height_mm * POINTS_PER_MM
    tried = []
    for size in [settings.font_pt] if settings.font_pt else text_sizes(settings.width_mm):
        font = Type(size, families)
        # Legends stand beside a wide stack of panels, if they are no taller than their panel.
        for beside in (True, False) if figure.columns == 1 and width > 45 * size else (False,):
            layout = _Fitting(figure, settings, font, width, height, beside).layout()
            if _room(layout, _GOOD_HEIGHT) >= 1 and not (height and layout.strip_box.height > height * 0.4):
                return layout
            tried.append(layout)
    best = max(tried, key=lambda layout: _room(layout, _LEAST_HEIGHT))
    if _room(best, _LEAST_HEIGHT) >= 1:
        return best
    raise InputError(_why_not(best, settings))


def text_sizes(width_mm: float) -> list[float]:
    """From the size that suits the width down to the least that can be read there."""
    if width_mm <= PAGE_MM:
        return [7, 6] if width_mm < 120 else [8, 7, 6]
    return [round(size * width_mm / 338.67) for size in (16, 14, 12, 11, 10)]


def _room(layout: SheetLayout, height: float) -> float:
    """The size of the tightest panel, as a share of what it needs."""
    font, shares = layout.font, []
    for cell in layout.cells:
        shares.append(cell.box.width / (_LEAST_WIDTH * font.size) * cell.x.fits)
        shares.append(cell.box.height / _needed(cell, font, layout.width, height) + 1e-9)
    return min(shares)


def _needed(cell: PlacedPanel, font: Type, sheet_width: float, height: float) -> float:
    """The height that a panel needs: `height` font sizes unless it is meant to be low, and room for its words."""
    label = font.longest_word(cell.panel.y.label if cell.labels_y else "") - 1.3 * font.size  # it may reach the gaps
    is_low = cell.panel.weight < 0.6 or cell.panel.height_share is not None
    least = (_LEAST_HEIGHT if is_low else height) * font.size
    return max(least, min(label, 7 * font.size), least_height(cell.panel.y, font, sheet_width / 4))


def _why_not(layout: SheetLayout, settings: ExportView) -> str:
    count, font = len(layout.cells), f"{layout.font.size:g} pt"
    panels = f"{count} panels" if count > 1 else "the panel"
    if any(cell.box.width < _LEAST_WIDTH * layout.font.size or not cell.x.fits for cell in layout.cells):
        return f"{settings.width_mm:g} mm is too narrow for {panels} at {font}; widen it, or use a smaller font"
    lanes = f", a strip of {len(layout.strip.lanes)} groups" if layout.strip else ""
    return (
        f"{layout.height / POINTS_PER_MM:g} mm is too low for {panels}{lanes} and the legends at {font}; "
        f"make it taller, use a smaller font, or leave out {'the strip, ' if lanes else ''}panels or groups"
    )


def _texts(figure: Figure, with_strip: bool) -> set[str]:
    texts = {lane.label for lane in figure.strip if with_strip}
    texts |= {text for legend in legends_of(figure) for text in (legend.heading, *(e.label for e in legend.entries))}
    for panel in figure.panels:
        texts |= {panel.title, panel.note, panel.x.label, panel.y.label, panel.heatmap.label if panel.heatmap else ""}
        texts |= {mark.label for mark in panel.marks} | {bracket.label for bracket in panel.brackets}
        texts |= {text for axis in (panel.x, panel.y) for _, text in axis.ticks or ()}
    return texts


def colour_span(heatmap: Heatmap) -> Span:
    values = heatmap.values[np.isfinite(heatmap.values)]
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)
    if heatmap.diverging:
        low, high = -max(-low, high), max(-low, high)
    return (
        (low, high)
        if high - low > 1e-9 * max(abs(high), 1e-3)
        else (low - 0.5 - abs(low) / 2, high + 0.5 + abs(low) / 2)
    )


def _cells(figure: Figure, ems: float) -> list[PlacedPanel]:
    """The panels in a grid that suits a sheet `ems` font sizes wide."""
    panels, places = grid.lettered(figure), grid.places(figure, ems)
    legends = legends_of(replace(figure, panels=tuple(panel for _, panel in panels)))
    cells = {
        place: PlacedPanel(
            panel, *place, letter, legend, (x_span(panel), y_span(panel, steady=False)), counts_steps(panel)
        )
        for (letter, panel), place, legend in zip(panels, places, legends, strict=True)
    }
    for (row, column), cell in reversed(cells.items()):
        left, above, below = (cells.get(place) for place in ((row, column - 1), (row - 1, column), (row + 1, column)))
        panel = cell.panel
        if below and (figure.shared_x or (figure.columns == 1 and panel.x.span and not panel.small)):
            cell.labels_x = not figure.shared_x and below.panel.x != panel.x
        if left and (left.panel.y.ticks, left.spans[1]) == (panel.y.ticks, cell.spans[1]):
            cell.labels_y = panel.y.label not in ("", left.panel.y.label)
        if above and repeats_title(panel, above.panel) and cell.letter == above.letter:
            cell.panel, cell.letter = replace(panel, title=""), ""
    return list(cells.values())


class _Fitting:
    """One arrangement. Text wraps to the panels' size, which depends on the text, so it is found in a few passes."""

    def __init__(
        self, figure: Figure, settings: ExportView, font: Type, width: float, height: float | None, beside: bool
    ) -> None:
        self.font, self.width, self.height, self.beside = font, width, height, beside
        self.margin = font.size * (0.3 if settings.width_mm <= PAGE_MM else 1.2)
        self.cells = _cells(figure, width / font.size)
        self.rows = [list(cells) for _, cells in groupby(self.cells, lambda cell: cell.row)]
        columns = 1 if figure.columns == 1 else 1 + max(cell.column for cell in self.cells)
        # The panels of a grid line up. In a stack, so do those of the rows that have equally many.
        self.grids: dict[int, list[PlacedPanel]] = defaultdict(list)
        for row in self.rows:
            self.grids[max(columns, len(row))] += row
        self.lanes = figure.strip if settings.strip and next(iter(self.grids)) == 1 else ()
        weights = np.array([row[0].panel.weight if figure.columns == 1 else 1.0 for row in self.rows])
        self.weights = weights / weights.mean()
        shape = 0.6 if columns > 1 else 0.5 / min(len(self.rows), 4) ** 0.85
        self.natural_height = max(shape * width / columns, 7 * font.size * np.clip(weights.mean(), 1, 1.25))
        # Where height is scarce, letters stand in a margin of their own and not on a line of their own.
        self.letter_margin = 1.4 * font.size if height and columns == 1 and self.cells[0].letter else 0.0

    def layout(self) -> SheetLayout:
        em, first = self.font.size, self.cells[0]
        mean = self.height / len(self.rows) if self.height else self.natural_height
        for columns, cells in self.grids.items():
            for cell in cells:
                cell.box = Box(0, 0, self.width / columns * 0.8, 0)
        for turn in range(8):
            for columns, cells in self.grids.items():
                self._across(cells, columns, self._heights(max(mean, _LEAST_HEIGHT * em)))
            gutter, panels = first.box.left - self.margin, [cell.panel for cell in self.cells]
            lanes = strip.set_out(self.lanes, first.spans[0], gutter, first.box.width, self.font, self.height, panels)
            top = self.margin + (lanes.height + 0.5 * em if lanes else 0)
            heads, feet = list(map(self._head, self.rows)), [max(map(self._foot, row)) for row in self.rows]
            text = top + sum(heads) + sum(feet) + self.margin
            # What was set for a lower panel also fits a taller one, so the last pass may only gain height.
            mean, before = (self.height - text) / len(self.rows) if self.height else mean, mean
            if turn and mean >= before - 1e-6:
                break
        heights = self._heights(mean)
        for row, head, tall, foot in zip(self.rows, heads, heights, feet, strict=True):
            for cell in row:
                cell.box = cell.box._replace(top=top + head, height=tall)
            top += head + tall + foot
        box = first.box._replace(top=self.margin, height=lanes.height if lanes else 0)
        return SheetLayout(self.font, self.width, self.height or text + sum(heights), self.cells, lanes, box)

    def _heights(self, mean: float) -> list[float]:
        """Each row has the least height, and its weight's share of the rest. A free sheet grows to what rows need."""
        font, least = self.font, _LEAST_HEIGHT * self.font.size
        heights = least + (mean - least) * self.weights
        needs = np.array(
            [1.15 * max(_needed(cell, font, self.width, _GOOD_HEIGHT) for cell in row) for row in self.rows]
        )
        if not self.height:
            heights = np.maximum(heights, needs if len(self.grids) > 1 or 1 in self.grids else max(needs))
        if any(cell.panel.height_share for cell in self.cells):
            shares = self._shares(heights)
            heights = shares * (heights.sum() if self.height else max(heights.sum(), *(needs / shares)))
        return heights.tolist()

    def _shares(self, usual: Array) -> Array:
        """Each row's share of the height: as chosen, and for the others, of the rest as their `usual` heights are."""
        chosen = np.array([max(cell.panel.height_share or 0 for cell in row) for row in self.rows]) / 100
        if chosen.all():
            return chosen / chosen.sum()
        if chosen.sum() > 0.95:
            raise InputError(f"the shares of the height add up to {chosen.sum():.0%}; leave some for the other panels")
        return np.where(chosen, chosen, (1 - chosen.sum()) * usual / usual[chosen == 0].sum())

    def _across(self, cells: list[PlacedPanel], columns: int, heights: list[float]) -> None:
        """Sets the text of one grid's axes, and the left edge and the width of its panels."""
        font, em, wide = self.font, self.font.size, self._wide(cells[0])
        before, after = [0.0] * columns, [0.0] * columns
        before[0] = strip.gutter(self.lanes, font, self.width)
        for cell in cells:
            tall = heights[cell.row]
            cell.y = upright(cell.panel.y, cell.spans[1], tall, font, self.width / 4)
            room = max(tall + 0.4 * em, min(font.longest_word(cell.panel.y.label), 8 * em))
            cell.y_label = font.wrapped(cell.panel.y.label, room) if cell.labels_y else ""
            cell.x = across(cell.panel.x, cell.spans[0], wide, font, cell.whole_x)
            after[cell.column] = max(after[cell.column], cell.x.overhang + 0.2 * em, self._after(cell, tall))
        for column in range(columns):
            stack = [cell for cell in cells if cell.column == column]
            # The labels of a column's y axes line up.
            ticks = (TICK + TICK_GAP + LABEL_GAP) * em
            gutter = ticks + max(cell.y.depth if cell.y_label else 0 for cell in stack)
            needs = (max(gutter + font.height(cell.y_label), ticks + cell.y.depth * cell.labels_y) for cell in stack)
            labelled = max(needs) + self.letter_margin
            before[column] = max(before[column], labelled)
            for cell in stack:
                cell.gutter, cell.letter_back = gutter, max(labelled, 1.2 * em) if cell.labels_y else 0.7 * em
        gap = 0.6 * em
        wide = (self.width - 2 * self.margin - sum(before) - sum(after) - gap * (columns - 1)) / columns
        lefts, edge = [], self.margin
        for column in range(columns):
            lefts.append(edge + before[column])
            edge = lefts[-1] + wide + after[column] + gap
        for cell in cells:
            cell.x = across(cell.panel.x, cell.spans[0], max(wide, _LEAST_WIDTH * em), font, cell.whole_x)
            cell.x_label = font.wrapped(cell.panel.x.label, max(wide, _LEAST_WIDTH * em)) if cell.labels_x else ""
        wide -= max(0, *(cell.x.overhang - after[cell.column] for cell in cells))
        for cell in cells:
            cell.box = Box(lefts[cell.column], 0, wide, 0)

    def _wide(self, cell: PlacedPanel) -> float:
        """The width that its text is set for, even where the arrangement is about to be refused."""
        return max(cell.box.width, _LEAST_WIDTH * self.font.size)

    def _after(self, cell: PlacedPanel, tall: float) -> float:
        """The room that a colour bar or a legend takes to the right of a panel."""
        font, em = self.font, self.font.size
        if heatmap := cell.panel.heatmap:
            cell.colours = upright(Axis(), colour_span(heatmap), tall, font, math.inf)
            cell.colour_label = font.wrapped(heatmap.label, tall)
            text = cell.colours.depth + font.height(cell.colour_label)
            return text + (BAR_GAP + BAR + TICK + TICK_GAP + LABEL_GAP) * em
        beside = self.beside and len(self.rows[cell.row]) == 1
        cell.legend = set_within(cell.key, font, self.width * 0.24, tall + em) if beside else Legend()
        cell.beside = beside and cell.legend.height <= tall + em
        return cell.legend.width + BAR_GAP * em if cell.beside and cell.legend.width else 0.0

    def _head(self, row: list[PlacedPanel]) -> float:
        """Sets what stands above a row of panels, and gives its height."""
        font, em, wide = self.font, self.font.size, self._wide(row[0])
        for cell in row:
            cell.words = remarks_of(cell.panel, cell.spans[0], wide, font)
        rise = 0.25 * em + max((words.rise for cell in row for words in cell.words), default=0)
        above = [cell for cell in row if not cell.beside and (cell.key.entries or cell.key.heading)]
        for cell, following in zip(above, [*above[1:], None], strict=False):
            clear = max(em, following.letter_back) if following and len(above) == len(row) else em
            end = following.box.left - clear if following else self.width - self.margin
            cell.legend = set_within(cell.key, font, max(end - cell.box.left, 6 * em))
        legends = max((cell.legend.height + 0.15 * em for cell in above), default=0)

        def indent(cell: PlacedPanel) -> float:
            return 0.0 if cell.labels_y or not cell.letter else 0.6 * em

        titles = [font.wrapped(cell.panel.title, wide - indent(cell)) for cell in row]
        tallest = max(map(font.height, titles))
        # A legend that serves several panels stands above their titles, and one panel's own below.
        shared = len(above) < len(row)
        lowest = (0.6 if self.letter_margin else 1.5) * em if row[0].letter else 0
        title_rise = rise + tallest + (0 if shared else legends)
        letter_rise = max(title_rise, lowest) if tallest or shared or not self.letter_margin else lowest
        for cell, title in zip(row, titles, strict=True):
            cell.words += [Words(title, indent(cell), title_rise)] if title else []
            cell.legend_rise = legends + (letter_rise + (0.25 * em if tallest or lowest else 0) if shared else rise)
            cell.letter_rise = letter_rise
        return max(max(cell.letter_rise, cell.legend_rise if above else 0, 0.6 * em) for cell in row)

    def _foot(self, cell: PlacedPanel) -> float:
        em, gap = self.font.size, 0.4 * (cell.row < len(self.rows) - 1)
        if not cell.labels_x:
            return (TICK + gap) * em
        return (TICK + TICK_GAP + 0.15 + 2 * gap) * em + cell.x.depth + self.font.height(cell.x_label)
