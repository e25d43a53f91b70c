"""The Export dialog's choices: the figure, its size and style, and its panels and groups."""

from collections.abc import Callable
from typing import Any

from reachlab.components import html
from reachlab.components.chrome.export_authoring import arrows, axis_rows, group_rows
from reachlab.components.chrome.export_source import (
    Exporting,
    Preview,
    as_ticked,
    chosen_figure,
    has_groups,
    offered_figures,
    settings_of,
    with_key,
    with_settings,
    with_tick,
)
from reachlab.components.chrome.schedule_export import design_of, schedule_options, tick_scheduled_group, ticked_groups
from reachlab.components.export.authoring import running_downward
from reachlab.components.export.grid import in_order
from reachlab.components.figures.curves import shown_panels
from reachlab.components.figures.description import Figure
from reachlab.components.figures.printed_curves import RESULT_PANELS, asked_panels, panel_names
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, checkbox, choice, select, text_box
from reachlab.components.widgets.frames import labelled
from reachlab.models.study.export_view import SIZES, ExportView
from reachlab.models.study.study import Study

_SIZES = {"one-column": "One column", "two-columns": "Two columns", "slide": "Slide"}


@gesture
def set_export_size(session: Session, value: str) -> Session:
    width, height = SIZES[value]
    return with_settings(session, width_mm=width, height_mm=height, font_pt=None)


@gesture
def set_export_choice(session: Session, key: str, value: str | bool) -> Session:
    """An empty box leaves the choice to reachlab."""
    return with_settings(session, **{key: value if str(value).strip() else ExportView.model_fields[key].default})


@gesture
def choose_export_figure(session: Session, value: str) -> Session:
    return session.with_state(Exporting, figure=value, saving=None)


@gesture
def show_exported_panel(session: Session, key: str, value: bool, shown: list[str] | None = None) -> Session:
    """`shown` are the panels that the curves have, which an export chose until one was ticked."""
    if session.study.view.page != "workbench":
        return with_settings(session, hidden_panels=with_key(settings_of(session).hidden_panels, key, not value))
    study, on_screen = as_ticked(session), shown_panels(session.study)
    wanted = with_key(asked_panels(study) or shown or on_screen, key, value)
    for each in panel_names(study):
        ticked = each in wanted
        session = with_tick(session, "panels", each, ticked, not ticked if each in RESULT_PANELS else each in on_screen)
    return with_tick(session, "panels", key, value, not value)


@gesture
def show_exported_group(session: Session, key: str, value: bool) -> Session:
    return with_tick(session, "groups", key, value, key not in session.study.view.hidden_groups)


def choices(session: Session, figure: Figure | None, preview: Preview | None) -> html.Div:
    study = as_ticked(session)
    titles = {key: title for key, (title, _) in offered_figures(session).items()}
    which = select(titles, chosen_figure(session), do(choose_export_figure), "Figure", "export-figure")
    sections: list[Any] = [
        _section("Figure", which) if len(titles) > 1 else None,
        _size(study.view.export, preview),
        _style(study.view.export, figure),
        _panels(study, figure),
        _groups(study),
    ]
    if figure and (rows := group_rows(session, figure)):
        sections.append(_folded("Names, colours and order", "export-names", *rows))
    curves = panel_names(study) if study.view.page == "workbench" else {}
    if figure and (rows := axis_rows(study.view.export, figure, _names_of(figure) | curves)):
        sections.append(_folded("Limits and heights", "export-axes", *rows))
    if figure and figure.study.groups:
        design = design_of(session, figure)
        names = {group.name: group.name for group in design.groups if group.steps}
        ticks = _members("Scheduled groups", names, ticked_groups(session, design), tick_scheduled_group)
        title = "The schedule’s groups and participants" if ticks else "A schedule for each participant"
        sections.append(_folded(title, "export-schedules", *schedule_options(session), ticks))
    return html.Div(sections, className="choices")


def _folded(title: str, name: str, *content: Any) -> html.Details:
    return html.Details([html.Summary(title, className="quiet", **attributes(name)), *content], key=name)


def _section(title: str, *content: Any) -> html.Div:
    return html.Div([html.H3(title), *content], role="group", **attributes(label=title))


def _size(settings: ExportView, preview: Preview | None) -> html.Div:
    def box(label: str, key: str, unit: str, usual: str) -> Any:
        send = do(set_export_choice, key=key)
        field = text_box(getattr(settings, key), send, f"{label} in {unit}", placeholder=usual, name=f"export-{key}")
        return labelled(label, field, unit)

    size = next((name for name, each in SIZES.items() if each == (settings.width_mm, settings.height_mm)), None)
    boxes = [
        box("Width", "width_mm", "mm", ""),
        box("Text", "font_pt", "pt", f"{preview.font_pt:g}" if preview else "auto"),
        box("Height", "height_mm", "mm", "auto"),
        box("PNG", "dpi", "dpi", str(settings.png_dpi)),
    ]
    sizes = choice(_SIZES, size, do(set_export_size), "85 mm, 174 mm or 16:9", "export-size")
    return _section("Size", sizes, _folded("Exact size and text", "export-exact", html.Div(boxes, className="boxes")))


def _style(settings: ExportView, figure: Figure | None) -> html.Div:
    def switch(label: str, key: str, tip: str) -> Any:
        return checkbox(label, getattr(settings, key), do(set_export_choice, key=key), tip, f"export-{key}")

    switches = [
        switch("Letters", "letters", "Letter the panels A, B, C…"),
        switch("Greyscale", "greyscale", "Markers and dashes tell the lines apart"),
        *([switch("Sequences", "strip", "The lanes, above the plots")] if figure and figure.strip else []),
    ]
    upward = switch("Adaptation upward", "upward", "Reverse the axes on which adaptation runs downward")
    can_turn = settings.upward or (figure and running_downward(figure))
    return _section("Style", html.Div(switches, className="checks"), upward if can_turn else None)


def _panels(study: Study, figure: Figure | None) -> html.Div | None:
    if figure and figure.ordered_freely:
        return _ordered_panels(study.view.export, figure)
    if study.view.page == "workbench":
        shown = asked_panels(study) or ([panel.key for panel in figure.panels] if figure else shown_panels(study))
        return _members("Panels", panel_names(study), shown, show_exported_panel, shown=shown)
    names = _names_of(figure) if figure else {}
    shown = [key for key in names if key not in study.view.export.hidden_panels] or list(names)
    return _members("Panels", names, shown, show_exported_panel)


def _ordered_panels(settings: ExportView, figure: Figure) -> html.Div:
    keys = [panel.key for panel in in_order(figure.panels, settings.panel_order)]
    shown = [key for key in keys if key not in settings.hidden_panels] or keys

    def line(key: str) -> html.Div:
        name = html.Span(key[0].upper() + key[1:].replace("_", " "))
        box = checkbox(name, key in shown, do(show_exported_panel, key=key), name="export-panels")
        return html.Div([box, *arrows("panel_order", keys, key, "export")], className="row", key=key)

    return _section("Panels", html.Div(list(map(line, keys)), className="ordered"))


def _names_of(figure: Figure) -> dict[str, str]:
    """The panels by their titles or y axes if those tell them apart, and otherwise by their keys."""
    names = {panel.key: panel.title or panel.y.label for panel in figure.panels}
    return names if len(set(names.values()) - {""}) == len(names) else {key: key for key in names}


def _groups(study: Study) -> html.Div | None:
    if not has_groups(study):
        return None
    names = {group.name: group.name for group in study.groups}
    return _members("Groups", names, [group.name for group in study.visible_groups], show_exported_group)


def _members(
    title: str, names: dict[str, str], ticked: list[str], show: Callable[..., Session], **more: Any
) -> html.Div | None:
    test_id, longest = f"export-{title.lower().replace(' ', '-')}", max(map(len, names.values()), default=0)
    columns = {"--columns": 3 if longest <= 11 else 2 if longest <= 17 else 1}
    boxes = [
        checkbox(html.Span(name), key in ticked, do(show, key=key, **more), name, test_id)
        for key, name in names.items()
    ]
    return _section(title, html.Div(boxes, className="checks", style=columns)) if len(names) > 1 else None
