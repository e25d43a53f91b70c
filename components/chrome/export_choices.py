"""The Export dialog's choices: the figure, its size and style, its panels and groups, and an author's changes."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

from reachlab.components import html
from reachlab.components.chrome.export_source import (
    Exporting,
    Preview,
    as_ticked,
    chosen_figure,
    export_settings,
    has_groups,
    offered_figures,
    with_key,
    with_settings,
    with_tick,
)
from reachlab.components.chrome.schedule_choices import (
    schedule_boxes,
    scheduled_study,
    tick_scheduled_group,
    ticked_groups,
)
from reachlab.components.export import finishing
from reachlab.components.export.authoring import (
    Letter,
    axes_of,
    group_colours,
    limits_of,
    running_downward,
    usual_limits,
)
from reachlab.components.export.grid import panels_in_order
from reachlab.components.figures.curves import shown_panels
from reachlab.components.figures.description import Figure, Panel
from reachlab.components.figures.printed_curves import RESULT_PANELS, asked_panels, panel_names
from reachlab.components.runtime.gestures import Gesture, do, gesture, on
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button, checkbox, choice, icon_button, select, text_box
from reachlab.components.widgets.frames import labelled
from reachlab.components.widgets.native import Field
from reachlab.models.errors import InputError
from reachlab.models.numerals import significant
from reachlab.models.study.export_view import BY_PANEL, SIZES, ExportView
from reachlab.models.study.study import Study

_BY_GROUP = ("group_order", "rename", "recolour")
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
        return with_settings(session, hidden_panels=with_key(export_settings(session).hidden_panels, key, not value))
    study, on_screen = as_ticked(session), shown_panels(session.study)
    wanted = with_key(asked_panels(study) or shown or on_screen, key, value)
    for each in panel_names(study):
        ticked = each in wanted
        session = with_tick(session, "panels", each, ticked, not ticked if each in RESULT_PANELS else each in on_screen)
    return with_tick(session, "panels", key, value, not value)


@gesture
def show_exported_group(session: Session, key: str, value: bool) -> Session:
    return with_tick(session, "groups", key, value, key not in session.study.view.hidden_groups)


def export_choices(session: Session, figure: Figure | None, preview: Preview | None) -> html.Div:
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
    if figure and (rows := _group_rows(session, figure)):
        sections.append(_folded("Names, colours and order", "export-names", *rows))
    curves = panel_names(study) if study.view.page == "workbench" else {}
    if figure and (rows := _axis_rows(study.view.export, figure, _names_of(figure) | curves)):
        sections.append(_folded("Limits and heights", "export-axes", *rows))
    if figure and figure.study.groups:
        design = scheduled_study(session, figure)
        names = {group.name: group.name for group in design.groups if group.steps}
        ticks = _members("Scheduled groups", names, ticked_groups(session, design), tick_scheduled_group)
        title = "The schedule’s groups and participants" if ticks else "A schedule for each participant"
        sections.append(_folded(title, "export-schedules", *schedule_boxes(session), ticks))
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
    keys = [panel.key for panel in panels_in_order(figure.panels, settings.panel_order)]
    shown = [key for key in keys if key not in settings.hidden_panels] or keys

    def line(key: str) -> html.Div:
        name = html.Span(key[0].upper() + key[1:].replace("_", " "))
        box = checkbox(name, key in shown, do(show_exported_panel, key=key), name="export-panels")
        return html.Div([box, *_arrows("panel_order", keys, key, "export")], className="row", key=key)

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


@gesture
def rename_exported_group(session: Session, group: str, groups: list[str], value: str) -> Session:
    """An empty box gives the group its own name back."""
    renamed = _with(session, "rename", [group], None if value.strip() in ("", group) else value)
    export_settings(renamed).names_of(groups)  # which refuses a name that is taken
    return renamed


@gesture
def set_exported_value(session: Session, choice: Literal["recolour", "height_share"], key: str, value: str) -> Session:
    return _with(session, choice, [key], value.strip().removesuffix("%") or None)


@gesture
def limit_exported_axis(session: Session, letter: Letter, keys: list[str], end: int, value: str) -> Session:
    """`keys` are of the panels that share the axis, and `end` is 0 for its lower limit."""
    limits = getattr(export_settings(session), choice := f"{letter}lim")
    ends: list[Any] = list(next((limits[key] for key in keys if key in limits), (None, None)))
    ends[end] = value.strip() or None
    return _with(session, choice, keys, None if ends == [None, None] else ends)


@gesture
def order_exported(session: Session, choice: Literal["group_order", "panel_order"], keys: list[str]) -> Session:
    return with_settings(session, **{choice: keys})


@gesture
def reset_export_choices(session: Session, choices: list[str]) -> Session:
    return with_settings(session, **{key: getattr(ExportView(), key) for key in choices})


def _with(session: Session, choice: str, keys: Sequence[str], value: Any) -> Session:
    """With `value` under the first of these keys, and nothing under the others."""
    others = {key: each for key, each in getattr(export_settings(session), choice).items() if key not in keys}
    try:
        return with_settings(session, **{choice: others if value is None else others | {keys[0]: value}})
    except InputError as error:  # whose place is no place in the study
        raise InputError(error.cause) from None


def _arrows(choice: str, keys: Sequence[str], key: str, name: str) -> Iterator[Any]:
    """The buttons that move `key` up and down among `keys`."""
    others = [each for each in keys if each != key]
    for picture, to in (("up", keys.index(key) - 1), ("down", keys.index(key) + 1)):
        send = do(order_exported, choice=choice, keys=[*others[:to], key, *others[to:]])
        yield icon_button(picture, f"Move {picture}", send, disabled=not 0 <= to < len(keys), name=f"{name}-{picture}")


def _group_rows(session: Session, figure: Figure) -> list[Any]:
    """A row for each group of the figure: its colour, its name in print, and its place."""
    settings, built = export_settings(session), figure.as_built or figure
    if figure.recipe:
        every, colours = list(built.groups), group_colours(built)
        drawn = every
    else:  # a study's figure has the new names already
        every = [group.name for group in session.study.groups if session.study.view.page in finishing.OWN_GROUPS]
        drawn = [name for name in every if settings.rename.get(name, name) in figure.groups]
        printed = group_colours(figure)
        colours = {name: printed[new] for name in drawn if (new := settings.rename.get(name, name)) in printed}
    order = settings.in_order(drawn)

    def line(group: str) -> html.Div:
        send = do(rename_exported_group, group=group, groups=every)
        name = text_box(settings.rename.get(group, group), send, f"Name of {group}", name="export-rename")
        swatch = None
        if group in colours and not settings.greyscale:
            told = attributes("export-recolour", label=f"Colour of {group}")
            change = on(change=do(set_exported_value, choice="recolour", key=group))
            swatch = Field(type="color", value=settings.recolour.get(group, colours[group]), **told, **change)
        moves = _arrows("group_order", order, group, "export-group") if len(order) > 1 else ()
        return html.Div([swatch, name, *moves], className="row", key=group)

    return [html.Div(list(map(line, order)), className="named"), _reset(settings, _BY_GROUP, "groups")] if order else []


def _axis_rows(settings: ExportView, figure: Figure, names: dict[str, str]) -> list[Any]:
    """A row for each y axis, with its panel's share of the height in a stack, and then one for each x axis."""
    figure = figure.as_built or figure
    shown = [panel for panel in figure.panels if panel.key not in settings.hidden_panels] or list(figure.panels)
    shown = panels_in_order(shown, settings.panel_order) if figure.ordered_freely else shown
    has_shares = figure.columns == 1 and len(shown) > 1
    sharing = {letter: {p.key: each for each in axes_of(figure, letter) for p in each} for letter in ("x", "y")}

    def box(value: float | None, send: Gesture, label: str, usual: str, name: str) -> Any:
        return text_box(value, send, label, placeholder=usual, name=f"export-{name}")

    def ends(letter: Letter, panel: Panel, name: str) -> Iterator[Any]:
        if not (panels := sharing[letter].get(panel.key)):
            yield from (html.Span(), html.Span())
            return
        chosen, usual = limits_of(panels, getattr(settings, f"{letter}lim")), usual_limits(panels, letter)
        for end, word in enumerate(("Lower", "Upper")):
            send = do(limit_exported_axis, letter=letter, keys=[each.key for each in panels], end=end)
            yield box(chosen[end], send, f"{word} limit of {name}", significant(usual[end], 2), f"{letter}lim")

    def share(panel: Panel) -> Any:
        send, label = (
            do(set_exported_value, choice="height_share", key=panel.key),
            f"Percent of the height for {names[panel.key]}",
        )
        return box(settings.height_share.get(panel.key), send, label, "auto", "height_share")

    def firsts(letter: Letter) -> list[Panel]:
        """Of the shown panels that share an axis, the first."""
        return list({id(sharing[letter][p.key]): p for p in reversed(shown) if p.key in sharing[letter]}.values())[::-1]

    cells: list[Any] = []
    axes: tuple[tuple[Letter, list[Panel]], ...] = (("y", shown if has_shares else firsts("y")), ("x", firsts("x")))
    for letter, panel in ((letter, panel) for letter, panels in axes for panel in panels):
        is_a_panel = (letter == "y" and len(sharing["y"].get(panel.key, ())) < 2) or (letter == "y" and has_shares)
        name = names[panel.key] if is_a_panel and len(shown) > 1 else getattr(panel, letter).name or names[panel.key]
        cells += [html.Span(name.rpartition(": ")[2].replace("_", " "), title=name), *ends(letter, panel, name)]
        cells += [share(panel) if letter == "y" else html.Span()] if has_shares else []
    heads = [html.Small(word) for word in ("", "from", "to", "height %")[: 3 + has_shares]]
    table = html.Div([*heads, *cells], className="limits", style={"--boxes": 2 + has_shares})
    return [table, _reset(settings, BY_PANEL, "axes")] if cells else []


def _reset(settings: ExportView, choices: Sequence[str], name: str) -> Any:
    if not any(getattr(settings, key) for key in choices):
        return None
    return button("Reset", do(reset_export_choices, choices=list(choices)), kind="quiet", name=f"export-reset-{name}")
