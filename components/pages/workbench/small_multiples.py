"""A small plot for each group, where there are too many for colour to say which curve is whose.

small-multiples.js copies the curves from the plot, so a slider's move sends nothing more for them.
"""

import math
from typing import Any

from reachlab.components import html
from reachlab.components.figures.curves import axis_labels
from reachlab.components.figures.description import Style
from reachlab.components.figures.identity import Compared
from reachlab.components.figures.lane_pictures import LanePicture
from reachlab.components.figures.outcomes import signal_of
from reachlab.components.figures.palette import pen_of
from reachlab.components.figures.short_names import short_names
from reachlab.components.pages.workbench.lanes import pictures, shape
from reachlab.components.pages.workbench.panels import span_of
from reachlab.components.pages.workbench.readout import open_tab, repeated_panel
from reachlab.components.runtime.gestures import do, on, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes
from reachlab.components.widgets.native import FirstThatFits

_MOST_COLUMNS = 5


def small_multiples(screen: Screen) -> list[Any] | None:
    panel = screen.once(repeated_panel)
    if not panel or open_tab(screen) != "groups":
        return None
    names = tuple(group.name for group in screen.study.groups)
    forms, hues = dict(zip(names, short_names(names), strict=True)), Compared(screen.study).hues
    shown = [picture for picture in screen.once(pictures) if picture.lane.group.steps]
    cells = [_cell(screen, picture, forms[picture.lane.label], hues[picture.lane.label]) for picture in shown]
    (low, high), (least, most) = screen.once(span_of), shown[0].angles if shown else (0, 0)
    columns = min(math.ceil(math.sqrt(len(cells))), _MOST_COLUMNS)
    paradigm, label = screen.study.paradigm, axis_labels(screen.study)[panel]
    sign = paradigm.sign if panel == "hand" else 1
    style = {"--columns": columns, "--low": low, "--high": high, "--least": least, "--most": most, "--sign": sign}
    return [
        html.H3(label[0].upper() + label[1:]),
        html.P(
            f"Same axes. Shaded: {'−' if sign < 0 else ''}{paradigm.perturbation}. Grey: the other groups.",
            className="whose",
        ),
        html.Div(cells, className="multiples", style=style, **on(signal=signal_of(panel, paradigm))),
    ]


def _cell(screen: Screen, picture: LanePicture, forms: list[str], hue: int) -> html.Button:
    name, selected = picture.lane.label, picture.lane.group is screen.study.selected_group
    words = FirstThatFits(
        wordings=[[form] for form in forms],
        className="words strong" if selected else "words",
        children=html.Span(className="part"),
    )
    return html.Button(
        [words, html.Div([shape(picture), html.Canvas()], className="axes")],
        className="quiet multiple",
        style={"--hue": pen_of(Style(hue), screen.look().theme).colour},
        title=f"{name}: click to select",
        tabIndex=-1,  # the lanes are the keyboard's way to a group
        **on(click=do(set_value, place=["view", "group"], value=name), lights={"group": name}, group=name),
        **attributes("multiple", pressed=selected, label=name),
    )
