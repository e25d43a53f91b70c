"""`reachlab.figure`: any figure from Python, on a sheet of its own or in your own matplotlib axes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.typing import ColorType

from reachlab.components.chrome import figure_files
from reachlab.components.export import grid, plots, sheet
from reachlab.models.errors import InputError
from reachlab.models.outputs import Destination

if TYPE_CHECKING:
    from reachlab.models.data.summaries.windows import Windows

Ends = tuple[float | None, float | None]


def figure(
    source: Any,
    path: str | Path | None = None,
    *,
    ax: Axes | Sequence[Axes] | np.ndarray | None = None,
    name: str | None = None,
    panels: Iterable[str] | None = None,
    groups: Iterable[str] | None = None,
    windows: "Windows | None" = None,
    group_order: Iterable[str] | None = None,
    rename: Mapping[str, str | None] | None = None,
    recolour: Mapping[str, ColorType | None] | None = None,
    upward: bool | None = None,
    xlim: Ends | Mapping[str, Ends | None] | None = None,
    ylim: Ends | Mapping[str, Ends | None] | None = None,
    height_share: Mapping[str, float | None] | None = None,
    size: Literal["one-column", "two-columns", "slide"] | None = None,
    width_mm: float | None = None,
    height_mm: float | None = None,
    font_pt: float | None = None,
    dpi: int | None = None,
    letters: bool | None = None,
    strip: bool | None = None,
    greyscale: bool | None = None,
) -> Figure:
    """Draw a figure, and give it as a matplotlib figure. What you do not choose is as the study or analysis has it.

    Args:
        source: A study, a preset's name, a study's file or exported figure, or what `read_data`, `summary`, `fit`,
            `plan` or `design` gave.
        path: A file to write: .pdf, .svg or .png; .csv, .tsv or .xlsx for the plotted numbers; .txt for the caption;
            .py for a script; or .html for an interactive page.
        ax: Your own axes, one for each panel. With one, the first panel is drawn unless `panels` names another.
            They keep your fonts and frames, and get no letters and no strip.
        name: Which figure, such as "curves", "vetter-fig6" or, of data or a fit, "results".
        panels: Those to show, such as ["error", "gain"]. A results figure has them in this order.
        groups: Those of a study's groups to show.
        windows: For a results figure, as in {"late": (201, 280)}.
        group_order: The groups in the order wanted. Those left out come last.
        rename: The name to print for a group, as in {"Group 7": "Opposite"}. None takes a saved one back.
        recolour: Any matplotlib colour for a group, as in {"Group 7": "teal"}.
        upward: Whether to reverse the axes on which adaptation runs downward. The numbers keep their signs.
        xlim, ylim: (low, high) for the first panel, or by panel, as in {"error": (-5, 35)}. An end that is None
            follows the data. The caption says what the limits hide.
        height_share: A panel's percentage of the height of all the panels, as in {"error": 60}.
        size: 85 mm wide, 174 mm wide, or 16:9. Or give `width_mm`, and perhaps `height_mm`.
        font_pt: The size of the text. By default it suits the width.
        dpi: Of a PNG, from 300.
        letters: Whether the panels are lettered.
        strip: Whether the groups' sequences stand above the panels.
        greyscale: Whether markers and dashes stand in for colour.

    Returns:
        The matplotlib figure, which you can edit and save again. With `ax`, it is the one that holds those axes.

    Raises:
        InputError: For a name that the figure does not have, or a size that leaves its panels no room.
    """
    shown: dict[str, Any] = {
        "name": name,
        "panels": panels if panels is None or isinstance(panels, str) else list(panels),
        "groups": groups,
        "windows": windows,
    }
    shown |= {"group_order": group_order, "rename": rename, "recolour": recolour, "greyscale": greyscale}
    shown |= {"upward": upward, "xlim": xlim, "ylim": ylim}
    layout: dict[str, Any] = {"size": size, "width_mm": width_mm, "height_mm": height_mm, "font_pt": font_pt}
    layout |= {"dpi": dpi, "letters": letters, "strip": strip, "height_share": height_share}
    if ax is not None:
        for key in (key for key, value in (layout | {"path": path}).items() if value):
            raise InputError("does not go with ax, whose figure is yours to lay out and to save", [key])
        return _in_own_axes(ax, source, shown)

    inputs = figure_files.inputs_of(source, name) if path else ()
    destination = Destination.checked(path, figure_files.ALL_SUFFIXES, inputs) if path else None
    suffix = destination.ending if destination else ".pdf"
    described = figure_files.describe(source, **shown, **layout)
    drawn = sheet.sheet_of(described, suffix)
    if destination and suffix in figure_files.SUFFIXES:
        destination.write(sheet.picture_content(drawn, described, suffix))
    elif destination:
        destination.write(figure_files.render(described, suffix))
    return drawn


def _in_own_axes(ax: Any, source: Any, choices: dict[str, Any]) -> Figure:
    own = list(np.ravel(ax))
    if not own or not all(isinstance(each, Axes) for each in own):
        raise InputError(f"give matplotlib axes, as plt.subplots makes them, not a {type(ax).__name__}", ["ax"])
    described = figure_files.describe(source, **choices, strip=False)
    if len(own) == 1 and not choices["panels"] and described.panels:
        described = figure_files.describe(described, panels=[grid.printed_panels(described)[0].key])
    named = [each.casefold() for each in np.ravel(choices["panels"] or [])]
    in_turn = grid.panels_in_order(
        described.panels, named
    )  # the axes take the panels in the order in which they are named
    plots.draw_into(own, described if described.ordered_freely else replace(described, panels=tuple(in_turn)))
    return own[0].get_figure(root=True)
