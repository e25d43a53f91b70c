"""A figure as one HTML file that needs nothing else: the screen's own plot, with every point."""

import base64
from dataclasses import replace
from html import escape
from importlib.resources import files

import orjson

from reachlab.components import adapter
from reachlab.components.export import grid
from reachlab.components.export.caption import caption
from reachlab.components.export.legends import legends_of
from reachlab.components.figures.description import Figure
from reachlab.components.figures.palette import FONT, LIGHT
from reachlab.components.figures.screen import Json, Look, to_plotly

_CONFIG = {"responsive": True, "displaylogo": False, "modeBarButtons": [["zoom2d", "pan2d", "resetScale2d"]]}


def page(figure: Figure) -> str:
    places = grid.places(figure, figure.columns)
    rows, columns = (1 + max(place[axis] for place in places) for axis in (0, 1))
    whole = places == [divmod(index, columns) for index in range(len(places))]
    panels = tuple(panel for _, panel in grid.lettered(figure))
    shown = replace(figure, panels=panels, columns=columns, shared_x=figure.shared_x and whole)
    height = 300 + 100 * rows
    plot: Json = to_plotly(shown, Look(font=13, width=1100, height=height, thin=False)) | {"config": _CONFIG}
    if columns == 1:
        _legends_beside(shown, plot)
    plot["layout"]["margin"]["t"] += 16  # room for the zoom buttons
    data = orjson.dumps(plot, option=orjson.OPT_SERIALIZE_NUMPY).decode().replace("<", "\\u003c")
    font = base64.b64encode((files("reachlab") / "assets" / "fonts" / "Inter-Regular.ttf").read_bytes()).decode()
    plotly = adapter.plotly_script().read_text(encoding="utf-8")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'unsafe-inline' data: blob:">
<link rel="icon" href="data:,">
<title>{escape(figure.title)}</title>
<style>
@font-face {{ font-family: {FONT}; src: url(data:font/ttf;base64,{font}); }}
body {{ max-width: 1100px; margin: 2em auto; padding: 0 1em; color: {LIGHT.ink}; font: 14px/1.5 {FONT}, sans-serif; }}
h1 {{ font-size: 1.4em; font-weight: 400; }}
p {{ color: {LIGHT.muted}; }}
</style>
<h1>{escape(figure.title)}</h1>
<div id="figure" style="height: {height}px"></div>
<p>{escape(caption(figure, on_paper=False).removeprefix(f"{figure.title}. "))}</p>
<script>{plotly}</script>
<script>document.fonts.load("1em {FONT}").finally(() => Plotly.newPlot("figure", {data}));</script>
</html>
"""


def _legends_beside(figure: Figure, plot: Json) -> None:
    """Each panel of a stack gets its own, in the order of the figure's."""
    layout, listed = plot["layout"], set()
    ranks: dict[tuple[str, str], int] = {}
    for index, legend in enumerate(legends_of(figure)):
        number = str(index + 1) if index else ""
        low, high = layout[f"yaxis{number}"]["domain"]
        title = {"text": escape(legend.heading, quote=False), "font": {"size": 13, "color": LIGHT.ink}}
        place = {"x": 1.01, "y": high, "yanchor": "top", "maxheight": high - low, "tracegroupgap": 0}
        layout[f"legend{number}"] = place | {"title": title}
        ranks |= {(f"legend{number}", escape(e.label, quote=False)): rank for rank, e in enumerate(legend.entries)}
    for trace in plot["data"]:
        trace["legend"] = f"legend{trace['yaxis'][1:]}"
        entry = (trace["legend"], trace.get("name"))
        trace["showlegend"] = bool(trace.get("name")) and entry not in listed
        trace["legendrank"] = ranks.get(entry, len(ranks))
        listed.add(entry)
