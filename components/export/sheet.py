"""A figure description as a matplotlib figure, and that as the bytes of a file, the same on every run."""

import io
import math
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure as Canvas
from matplotlib.text import Text

from reachlab.components.export.drawing import Painter
from reachlab.components.export.lettering import font_rules
from reachlab.components.export.placement import Plan, plan_of
from reachlab.components.export.print_styles import Inks
from reachlab.components.export.table_drawing import paint_table, table_layout
from reachlab.components.figures.description import Figure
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
        plan = plan_of(figure, wanted)
    inks = Inks.of(figure, plan.font.size, wanted.greyscale)
    with _using(settings := settings | _look(plan, inks)):
        sheet = Sheet((plan.width / 72, plan.height / 72))
        sheet.settings = settings
        Painter(sheet, plan, inks).paint()
    return sheet


def _sheet_of_table(figure: Figure) -> Sheet:
    with _using(_ALWAYS):
        layout = table_layout(figure)
        sheet = Sheet((layout.width / 72, layout.height / 72))
        sheet.settings = _ALWAYS | {"font.size": layout.font.size}
        paint_table(sheet, layout, figure.study.view.export.greyscale)
    return sheet


def content_of(sheet: Sheet, figure: Figure, suffix: str) -> bytes:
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


def _look(plan: Plan, inks: Inks) -> dict[str, Any]:
    theme = inks.theme
    return (
        {"font.family": list(plan.font.families), "font.size": plan.font.size}
        | dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), theme.ink)
        | dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), theme.muted)
        | dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width", "hatch.linewidth"), inks.hairline)
    )
