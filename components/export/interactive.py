"""A figure as one HTML file that needs nothing else: the screen's own plot, with every point."""

import base64
from dataclasses import replace
from html import escape
from importlib.resources import files

import orjson

from reachlab.components.export import grid
from reachlab.components.export.prose import caption
from reachlab.components.figures.description import Figure
from reachlab.components.figures.palette import FONT, LIGHT
from reachlab.components.figures.screen import Look, to_plotly

_CONFIG = {"responsive": True, "displaylogo": False, "modeBarButtons": [["zoom2d", "pan2d", "resetScale2d"]]}


def page(figure: Figure) -> str:
    places = grid.places(figure, figure.columns)
    rows, columns = (1 + max(place[axis] for place in places) for axis in (0, 1))
    whole = places == [divmod(index, columns) for index in range(len(places))]
    panels = tuple(replace(panel, title=f"{letter}  {panel.title}".strip()) for letter, panel in grid.lettered(figure))
    shown = replace(figure, panels=panels, columns=columns, shared_x=figure.shared_x and whole)
    height = 260 + 170 * rows
    plot = to_plotly(shown, Look(font=13, width=1100, height=height, thin=False)) | {"config": _CONFIG}
    data = orjson.dumps(plot, option=orjson.OPT_SERIALIZE_NUMPY).decode().replace("<", "\\u003c")
    font = base64.b64encode((files("reachlab") / "assets" / "fonts" / "Inter-Regular.ttf").read_bytes()).decode()
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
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
<p>{escape(caption(figure, strip=False).removeprefix(f"{figure.title}. "))}</p>
<script>{plotly}</script>
<script>document.fonts.load("1em {FONT}").finally(() => Plotly.newPlot("figure", {data}));</script>
</html>
"""
