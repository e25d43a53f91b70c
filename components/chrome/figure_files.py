"""Exporting a figure or a table in any format. The page, the command line and Python all come through here."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from reachlab.components.chrome import reports
from reachlab.components.export import authoring, finishing
from reachlab.components.export.spreadsheet import TABLE_ENDINGS, table_content
from reachlab.components.figures.description import Figure, Panel
from reachlab.components.figures.printed_curves import with_panels
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import chosen_names
from reachlab.models.presets.loading import load
from reachlab.models.study import embedding
from reachlab.models.study.edits.places import changed
from reachlab.models.study.export_view import BY_PANEL, SIZES, ExportView
from reachlab.models.study.study import Study

SUFFIXES = embedding.SUFFIXES
ALL_SUFFIXES = (*SUFFIXES, *TABLE_ENDINGS, ".html", ".py", ".txt")
"""Besides the pictures: the plotted numbers, the interactive page, the script and the caption."""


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
    of_panels = {key: settings.pop(key) for key in BY_PANEL if settings.get(key) is not None}
    if isinstance(source, Figure):
        if name or groups:
            raise InputError("a finished figure takes no name or groups; give a study")
        own = (source.as_built or source).groups if source.recipe else ()
        figure, export = source, _for_groups(source.study.view.export, own, **settings)
    else:
        study = with_groups(load(source) if isinstance(source, str | Path) else source, groups)
        study = reports.showing(study, name.lower() if name else reports.name_in(study))
        if panels and study.view.page == "workbench":
            study, panels = with_panels(study, panels), None
        names = [group.name for group in study.groups if study.view.page in finishing.OWN_GROUPS]
        view = changed(study.view, export=_for_groups(study.view.export, names, **settings))
        figure = finishing.built_for_export(changed(study, view=view), lambda cut: reports.study_report(cut).figure())
        export = figure.study.view.export
    if panels:
        shown = _panels_named(panels, figure.panels, "panels")
        hidden = [panel.key for panel in figure.panels if panel.key not in shown]
        export = changed(export, hidden_panels=hidden, panel_order=shown)
    figure = finishing.ready_for_export(figure, _for_panels(export, figure.as_built or figure, of_panels))
    _require_colours(figure, settings.get("recolour"))
    return figure


def _for_groups(saved: ExportView, groups: Sequence[str], **given: Any) -> ExportView:
    """The settings with those given, which name a group by its own name or by its new one, in any letter case."""
    own = dict(zip(groups, groups, strict=True))
    for key in (key for key in ("rename", "group_order", "recolour") if given.get(key)):
        if not groups:
            raise InputError("this figure has no groups of yours", [key])
        names = [own[name] for name in chosen_names(_keyed(key, given[key]), list(own), key)]
        given[key] = names if key == "group_order" else dict(zip(names, given[key].values(), strict=True))
        if key == "rename":
            own = {new: old for old, new in settings_with(saved, rename=given[key]).rename.items() if old in own} | own
    return settings_with(saved, **given)


def _require_colours(figure: Figure, recolour: Any) -> None:
    if recolour and not authoring.group_colours(figure):
        raise InputError("in this figure colour does not tell groups apart", ["recolour"])


def _for_panels(saved: ExportView, figure: Figure, given: dict[str, Any]) -> ExportView:
    """The settings with these limits and heights. Limits that name no panel are for the first that can take them."""
    shown = {panel.key for panel in figure.panels if panel.key not in saved.hidden_panels}
    for key, chosen in given.items():
        sharing = [[panel] for panel in figure.panels]
        if key != "height_share":
            sharing = authoring.axes_of(figure, "x" if key == "xlim" else "y")
        if not (panels := [panel for each in sharing for panel in each if panel.key in shown]):
            raise InputError("no axis of this figure takes limits; it has categories, bands or a heat map", [key])
        values: dict[str, Any] = {}
        for name, value in _keyed(key, chosen).items():
            for named in _panels_named([name], panels, key) if name else [panels[0].key]:
                keys = next(keys for each in sharing if named in (keys := [panel.key for panel in each]))
                values |= dict.fromkeys(keys) | {keys[0]: value}
        saved = settings_with(saved, None, **{key: values})
    return saved


def _keyed(key: str, given: Any) -> Any:
    """A choice that is made by name, as a dict. Limits may come bare, and are then under an empty name."""
    if isinstance(given, Mapping) or (key == "group_order" and isinstance(given, Iterable)):
        return given
    if key in ("xlim", "ylim"):
        return {"": given}
    raise InputError(
        f"give {'a list of names' if key == 'group_order' else 'a dict by name'}, not {quoted(given)}", [key]
    )


def _panels_named(wanted: Iterable[str], panels: Sequence[Panel], what: str) -> list[str]:
    """The keys of these panels. A word that their keys share names several, such as a row of a grid."""
    keys = [panel.key for panel in panels]
    named = {key: [key] for key in keys}
    for word in dict.fromkeys(word for key in keys for word in _words(key) if word not in keys):
        named[word] = [key for key in keys if word in _words(key)]
    return list(dict.fromkeys(key for name in chosen_names(wanted, list(named), what) for key in named[name]))


def _words(key: str) -> list[str]:
    return [word for word in re.split(r"[:,\s]+", key) if word != "and"]


def render(described: Figure, suffix: str) -> bytes:
    """A figure from `describe` in the format of this ending. Each imports what it needs, and only .html needs Dash."""
    if suffix in SUFFIXES:
        from reachlab.components.export import sheet

        return sheet.picture_content(sheet.sheet_of(described, suffix), described, suffix)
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
    """The saved settings with those given. A new width also gives up the saved height.

    What is chosen by name joins what was saved, and None for a name takes that choice back.
    """
    given = {key: value for key, value in given.items() if value is not None}
    for key in given.keys() & {"rename", "recolour", *BY_PANEL}:
        chosen = {
            name: value for name, value in (getattr(saved, key) | _keyed(key, given[key])).items() if value is not None
        }
        given[key] = {name: _in_hex(colour) for name, colour in chosen.items()} if key == "recolour" else chosen
    if size is not None:
        (size,) = chosen_names(size, list(SIZES), "size")
        given = dict(zip(("width_mm", "height_mm"), SIZES[size], strict=True)) | given
    return changed(saved, **({"height_mm": None} if "width_mm" in given else {}) | given)


def _in_hex(colour: Any) -> str:
    """Any colour that matplotlib knows, as a study keeps it."""
    if isinstance(colour, str) and re.fullmatch("#[0-9a-f]{6}", colour):
        return colour
    from matplotlib.colors import is_color_like, to_hex

    if not is_color_like(colour) or str(colour).lower() == "none":
        raise InputError(f"{quoted(colour)} is not a colour; give a name such as teal, or #0072b2", ["recolour"])
    return to_hex(colour)


def inputs_of(source: Any, name: str | None) -> Iterable[str | Path]:
    """The files behind `source` that its figure must not replace."""
    if not isinstance(source, str | Path):
        return getattr(getattr(source, "data", source), "sources", ())
    return () if Path(source).suffix.lower() in SUFFIXES and reports.remakes(load(source), name) else [source]
