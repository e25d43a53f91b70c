"""A figure in any format: those that `export/` makes, and the interactive page, which the app's own pages draw."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reachlab.components.export import api
from reachlab.components.export.spreadsheet import TABLE_ENDINGS
from reachlab.components.figures.description import Figure
from reachlab.components.pages.papers import report as catalog
from reachlab.models.outputs import Destination
from reachlab.models.presets.loading import load

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

ALL_SUFFIXES = (*api.SUFFIXES, *TABLE_ENDINGS, ".html", ".py", ".txt")
"""Besides the pictures: the plotted numbers, the interactive page, the script and the caption."""


def figure(source: Any, path: str | Path | None = None, **choices: Any) -> "Canvas":
    """The matplotlib figure of a study, a preset, a file, or what `fit`, `plan`, `summary` or `read_data` gave.

    A `path` is written too, in the format of its ending. What is not chosen is as the study's view has it:

    - name: which figure, such as "curves", "vetter-fig6" or, of data or a fit, "results"
    - size: "one-column", "two-columns" or "slide"; or width_mm, and perhaps height_mm
    - font_pt, dpi
    - panels, groups: the names of those to show; a results figure has its panels in that order
    - windows: for a results figure, as in {"late": (201, 280)}
    - letters, strip, greyscale: True or False
    """
    from reachlab.components.export import sheet

    destination = Destination.checked(path, ALL_SUFFIXES, _inputs(source, choices.get("name"))) if path else None
    suffix = destination.ending if destination else ".pdf"
    described = api.describe(source, **choices)
    drawn = sheet.sheet_of(described, suffix)
    if destination:
        content = sheet.content_of(drawn, described, suffix) if suffix in api.SUFFIXES else render(described, suffix)
        destination.write(content)
    return drawn


def render(described: Figure, suffix: str) -> bytes:
    """A figure from `describe` in the format of this ending. Only the interactive page needs Dash."""
    if suffix != ".html":
        return api.render(described, suffix)
    from reachlab.components.chrome.talk.api import figure_page

    return figure_page(described).encode()


def _inputs(source: Any, name: str | None) -> Iterable[str | Path]:
    """The files behind `source` that its figure must not replace."""
    if not isinstance(source, str | Path):
        return getattr(getattr(source, "data", source), "sources", ())
    return () if Path(source).suffix.lower() in api.SUFFIXES and catalog.remakes(load(source), name) else [source]
