"""A recorded talk as one HTML file that needs nothing else.

It holds the page's own style sheets and the scripts that paint, and player.js in place of the server.
"""

import base64
import re
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

import orjson

from reachlab.components import adapter, html
from reachlab.components.chrome.talk.presenting import heading
from reachlab.components.chrome.talk.recording import Slide, Slider
from reachlab.components.chrome.talk.thumbnails import overview
from reachlab.components.export import grid
from reachlab.components.export.legends import legends_of
from reachlab.components.figures.description import Figure
from reachlab.components.figures.palette import DARK, LIGHT
from reachlab.components.figures.screen import Json, to_plotly
from reachlab.components.runtime.page import Screen, json_of
from reachlab.components.widgets.controls import attributes, icon_button, menu
from reachlab.components.widgets.frames import table_exhibit
from reachlab.components.widgets.native import Plot
from reachlab.models.study import embedding
from reachlab.models.study.embedding import pack
from reachlab.models.study.study import Study

_ASSETS = Path(__file__).parents[3] / "assets"
_PAINTERS = (
    "components.js", "cursor.js", "fitted.js", "gestures.js", "naming.js", "presenting.js", "small-multiples.js",
    "stack.js", "task.js", "task-page.js",
)  # fmt: skip
SHELL_BYTES = 1_400_000
"""About what a talk of no scenes would take. Most of it is Plotly."""
_KEYS = "The arrow keys or a clicker step through the scenes. Home and End go to the first and last, and O shows all."
_PLAYING = "Space plays the trials. Point at a curve to read it, drag to zoom, and double-click to see it all."
_SLIDERS = "Sliders move one at a time, through these values, which were computed in advance:"
_REOPENING = "Drop this file on reachlab to open its study and change anything."


def page(title: str, slides: Sequence[Slide], study: Study) -> str:
    scripts = [
        *adapter.react_scripts(),
        _ASSETS / "00-adapter.js",
        _ASSETS.parent / "components/export/inflating.js",
        Path(__file__).with_name("player.js"),
        *(_ASSETS / name for name in _PAINTERS),
    ]
    styles = "".join(path.read_text(encoding="utf-8") for path in sorted(_ASSETS.glob("*.css")))
    styles = re.sub(r"fonts/[\w-]+\.ttf", _font, styles)
    tiles = overview(study.scenes, 0, DARK if study.view.dark else LIGHT)
    code = "".join(f"<script>{path.read_text(encoding='utf-8')}</script>" for path in scripts)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
{embedding.html_tag_of(study)}
<meta name="viewport" content="width=1280">
<meta http-equiv="Content-Security-Policy" content="default-src 'unsafe-inline' data: blob:">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>{styles}</style>
<body class="presenting sent{" dark" if study.view.dark else ""}">
<noscript>This talk needs JavaScript. Open it in a web browser.</noscript>
<div class="app"></div>
<script id="slides" type="application/json">{orjson.dumps(slides).decode()}</script>
<script id="overview" type="text/plain">{pack(json_of(tiles))}</script>
<script id="plotly" type="text/plain">{pack(adapter.quick_plotly_script())}</script>
{code}
</html>
"""


def _font(name: re.Match[str]) -> str:
    return f"data:font/ttf;base64,{base64.b64encode((_ASSETS / name[0]).read_bytes()).decode()}"


def bar(title: str, index: int, count: int, sliders: list[Slider], plays: bool, caption: str = "") -> list[Any]:
    values = [
        html.P([html.B(slider.name), html.Br(), ", ".join(map(slider.label, slider.places))])
        for slider in sliders
        if slider.values
    ]
    fixed = len(values) < len(sliders)
    about = [
        html.P(caption) if caption else None,
        html.P(" ".join([*([_KEYS] if count > 1 else []), *([_PLAYING] if plays else [])])),
        *([html.P(_SLIDERS), *values] if values else []),
        html.P("A value without a slider would have made this file too large, or too slow to make.") if fixed else None,
        html.P(_REOPENING, className="quiet"),
    ]
    return [
        *heading(title, index, count if count > 1 else 0),
        menu("About", html.Div(about, className="about", **attributes("about-text")), "about"),
        icon_button("enlarge", "Full screen", {"do": "full_screen"}, name="full-screen"),
    ]


def note(text: str) -> html.P:
    return html.P(text, className="alone")


def figure_alone(screen: Screen, figure: Figure) -> html.Div:
    """With every point, so that a zoom shows them."""
    if figure.table:
        return html.Div(table_exhibit(figure), className="table-alone")
    places = grid.places(figure)
    rows, columns = (1 + max(place[axis] for place in places) for axis in (0, 1))
    whole = places == [divmod(index, columns) for index in range(len(places))]
    panels = tuple(panel for _, panel in grid.lettered(figure))
    shown = replace(figure, panels=panels, columns=columns, shared_x=figure.shared_x and whole)
    plot = to_plotly(shown, screen.look(width=1200, height=max(630, 137 * rows), thin=False))
    if columns == 1:
        _legends_beside(shown, plot)
    return html.Div(Plot(figure=plot, label=figure.title), className="alone", style={"--rows": rows})


def _legends_beside(figure: Figure, plot: Json) -> None:
    """Each panel of a stack gets its own, in the order of the figure's."""
    layout, listed = plot["layout"], set()
    ranks: dict[tuple[str, str], int] = {}
    for index, legend in enumerate(legends_of(figure)):
        number = str(index + 1) if index else ""
        low, high = layout[f"yaxis{number}"]["domain"]
        title = {"text": escape(legend.heading, quote=False), "font": {"size": layout["font"]["size"]}}
        place = {"x": 1.01, "y": high, "yanchor": "top", "maxheight": high - low, "tracegroupgap": 0}
        layout[f"legend{number}"] = place | {"title": title}
        ranks |= {(f"legend{number}", escape(e.label, quote=False)): rank for rank, e in enumerate(legend.entries)}
    for trace in plot["data"]:
        trace["legend"] = f"legend{trace['yaxis'][1:]}"
        entry = (trace["legend"], trace.get("name"))
        trace["showlegend"] = bool(trace.get("name")) and entry not in listed
        trace["legendrank"] = ranks.get(entry, len(ranks))
        listed.add(entry)
