"""Exporting a figure or a table in any format. The page, the command line and Python all come through here."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reachlab.components.chrome import reports
from reachlab.components.export import finishing
from reachlab.components.export.spreadsheet import TABLE_ENDINGS, table_content
from reachlab.components.figures.description import Figure
from reachlab.components.figures.printed_curves import with_panels
from reachlab.models.errors import InputError
from reachlab.models.fields import chosen_names
from reachlab.models.outputs import Destination
from reachlab.models.presets.loading import load
from reachlab.models.study import embedding
from reachlab.models.study.edits.places import changed
from reachlab.models.study.export_view import SIZES, ExportView
from reachlab.models.study.study import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

SUFFIXES = embedding.SUFFIXES
ALL_SUFFIXES = (*SUFFIXES, *TABLE_ENDINGS, ".html", ".py", ".txt")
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
    described = describe(source, **choices)
    drawn = sheet.sheet_of(described, suffix)
    if destination:
        content = sheet.content_of(drawn, described, suffix) if suffix in SUFFIXES else render(described, suffix)
        destination.write(content)
    return drawn


def content_of(source: Any, suffix: str, **choices: Any) -> bytes:
    """The figure in the format of a file with this ending."""
    return render(describe(source, **choices), suffix.lower())


def describe(
    source: Any,
    *,
    name: str | None = None,
    panels: Iterable[str] | None = None,
    groups: Iterable[str] | None = None,
    windows: Any = None,
    **settings: Any,
) -> Figure:
    """The figure to export. Its study records these choices, and leaves out whatever is hidden."""
    if not isinstance(source, Study | Figure | str | Path):
        source, name = reports.report_of(source, name, windows).figure(), None
    elif windows:
        raise InputError("windows belong to the results figure of data or of a fit")
    if isinstance(source, Figure):
        if name or groups:
            raise InputError("a finished figure takes no name or groups; give a study")
        described = finishing.finished(source, settings_with(source.study.view.export, **settings))
    else:
        study = with_groups(load(source) if isinstance(source, str | Path) else source, groups)
        study = reports.showing(study, name.lower() if name else reports.name_in(study))
        if panels and study.view.page == "workbench":
            study, panels = with_panels(study, panels), None
        view = changed(study.view, export=settings_with(study.view.export, **settings))
        described = finishing.describe(changed(study, view=view), lambda cut: reports.study_report(cut).figure())
    return _with_panels(described, panels) if panels else described


def _with_panels(figure: Figure, wanted: Iterable[str]) -> Figure:
    """The figure with only these panels. A word that their keys share names several, such as a row of a grid."""
    keys, study = [panel.key for panel in figure.panels], figure.study
    named = {key: [key] for key in keys}
    for word in dict.fromkeys(word for key in keys for word in _words(key) if word not in keys):
        named[word] = [key for key in keys if word in _words(key)]
    shown = dict.fromkeys(key for name in chosen_names(wanted, list(named), "panels") for key in named[name])
    hidden, order = [key for key in keys if key not in shown], list(shown) if figure.ordered_freely else []
    export = changed(study.view.export, hidden_panels=hidden, panel_order=order)
    return replace(figure, study=changed(study, view=changed(study.view, export=export)))


def _words(key: str) -> list[str]:
    return [word for word in re.split(r"[:,\s]+", key) if word != "and"]


def render(described: Figure, suffix: str) -> bytes:
    """A figure from `describe` in the format of this ending. Each imports what it needs, and only .html needs Dash."""
    if suffix in SUFFIXES:
        from reachlab.components.export import sheet

        return sheet.content_of(sheet.sheet_of(described, suffix), described, suffix)
    if suffix in TABLE_ENDINGS:
        from reachlab.components.export import tables

        return table_content(tables.numbers(described), suffix)
    if suffix == ".html":
        from reachlab.components.chrome.talk.api import figure_page

        return figure_page(described).encode()
    from reachlab.components.export import caption, script

    return {".py": script.script, ".txt": caption.caption}[suffix](described).encode()


def with_groups(study: Study, groups: Iterable[str] | None) -> Study:
    """With only these groups visible, if any are named."""
    if not groups:
        return study
    names = [group.name for group in study.groups]
    shown = chosen_names(groups, names, "groups")
    return changed(study, view=changed(study.view, hidden_groups=[name for name in names if name not in shown]))


def settings_with(saved: ExportView, size: str | None = None, **given: Any) -> ExportView:
    """The saved settings with those given. A new width also gives up the saved height."""
    given = {key: value for key, value in given.items() if value is not None}
    if size is not None:
        (size,) = chosen_names(size, list(SIZES), "size")
        given = dict(zip(("width_mm", "height_mm"), SIZES[size], strict=True)) | given
    return changed(saved, **({"height_mm": None} if "width_mm" in given else {}) | given)


def _inputs(source: Any, name: str | None) -> Iterable[str | Path]:
    """The files behind `source` that its figure must not replace."""
    if not isinstance(source, str | Path):
        return getattr(getattr(source, "data", source), "sources", ())
    return () if Path(source).suffix.lower() in SUFFIXES and reports.remakes(load(source), name) else [source]
