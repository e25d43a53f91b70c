"""The Export dialog's folds for an author: the groups' names, colours and order, and the panels' limits and heights."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from reachlab.components import html
from reachlab.components.chrome.export_source import settings_of, with_settings
from reachlab.components.export import finishing
from reachlab.components.export.authoring import Letter, axes_of, group_colours, limits_of, usual_limits
from reachlab.components.export.grid import in_order
from reachlab.components.figures.description import Figure, Panel
from reachlab.components.runtime.gestures import Gesture, do, gesture, on
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button, icon_button, text_box
from reachlab.components.widgets.native import Field
from reachlab.models.errors import InputError
from reachlab.models.numerals import significant
from reachlab.models.study.export_view import BY_PANEL, ExportView

_BY_GROUP = ("group_order", "rename", "recolour")


@gesture
def rename_exported_group(session: Session, group: str, groups: list[str], value: str) -> Session:
    """An empty box gives the group its own name back."""
    renamed = _with(session, "rename", [group], None if value.strip() in ("", group) else value)
    settings_of(renamed).names_of(groups)  # which refuses a name that is taken
    return renamed


@gesture
def set_exported_value(session: Session, choice: Literal["recolour", "height_share"], key: str, value: str) -> Session:
    return _with(session, choice, [key], value.strip().removesuffix("%") or None)


@gesture
def limit_exported_axis(session: Session, letter: Letter, keys: list[str], end: int, value: str) -> Session:
    """`keys` are of the panels that share the axis, and `end` is 0 for its lower limit."""
    limits = getattr(settings_of(session), choice := f"{letter}lim")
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
    others = {key: each for key, each in getattr(settings_of(session), choice).items() if key not in keys}
    try:
        return with_settings(session, **{choice: others if value is None else others | {keys[0]: value}})
    except InputError as error:  # whose place is no place in the study
        raise InputError(error.cause) from None


def arrows(choice: str, keys: Sequence[str], key: str, name: str) -> Iterator[Any]:
    """The buttons that move `key` up and down among `keys`."""
    others = [each for each in keys if each != key]
    for picture, to in (("up", keys.index(key) - 1), ("down", keys.index(key) + 1)):
        send = do(order_exported, choice=choice, keys=[*others[:to], key, *others[to:]])
        yield icon_button(picture, f"Move {picture}", send, disabled=not 0 <= to < len(keys), name=f"{name}-{picture}")


def group_rows(session: Session, figure: Figure) -> list[Any]:
    """A row for each group of the figure: its colour, its name in print, and its place."""
    settings, built = settings_of(session), figure.as_built or figure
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
        moves = arrows("group_order", order, group, "export-group") if len(order) > 1 else ()
        return html.Div([swatch, name, *moves], className="row", key=group)

    return [html.Div(list(map(line, order)), className="named"), _reset(settings, _BY_GROUP, "groups")] if order else []


def axis_rows(settings: ExportView, figure: Figure, names: dict[str, str]) -> list[Any]:
    """A row for each y axis, with its panel's share of the height in a stack, and then one for each x axis."""
    figure = figure.as_built or figure
    shown = [panel for panel in figure.panels if panel.key not in settings.hidden_panels] or list(figure.panels)
    shown = in_order(shown, settings.panel_order) if figure.ordered_freely else shown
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
