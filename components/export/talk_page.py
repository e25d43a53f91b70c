"""A recorded talk as one HTML file that needs nothing else.

It holds the page's own style sheets and the scripts that paint, and player.js in place of the server.
"""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

import orjson

from reachlab.components import adapter
from reachlab.models.study import embedding
from reachlab.models.study.packing import pack
from reachlab.models.study.study import Study

_ASSETS = Path(__file__).parents[2] / "assets"
_PAINTERS = (
    "components.js", "cursor.js", "fitted.js", "gestures.js", "naming.js", "presenting.js", "small-multiples.js",
    "task.js", "task-page.js",
)  # fmt: skip
SHELL_BYTES = 2_700_000
"""About what a talk of no scenes would take. Most of it is Plotly."""


@dataclass(frozen=True)
class Picture:
    """One drawing of a scene. Both parts are JSON, packed as a link is, so users' text cannot be taken for markup."""

    regions: str
    frames: str
    """What the cursor shows, by position."""

    @property
    def size(self) -> int:
        return len(self.regions) + len(self.frames)


@dataclass(frozen=True)
class Slide:
    kept: Picture
    sliders: list[list[Picture | None]] = field(default_factory=list)
    """For each place of each slider, the regions that differ there. None is the place at which the scene was kept."""
    scrolled_to: int | None = None


def page(title: str, slides: Sequence[Slide], study: Study) -> str:
    scripts = [
        *adapter.react_scripts(),
        _ASSETS / "00-adapter.js",
        *map(Path(__file__).with_name, ("inflating.js", "player.js")),
        *(_ASSETS / name for name in _PAINTERS),
    ]
    styles = "".join(path.read_text(encoding="utf-8") for path in sorted(_ASSETS.glob("*.css")))
    styles = re.sub(r"fonts/[\w-]+\.ttf", _font, styles)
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
<script id="plotly" type="text/plain">{pack(adapter.quick_plotly_script())}</script>
{code}
</html>
"""


def _font(name: re.Match[str]) -> str:
    return f"data:font/ttf;base64,{base64.b64encode((_ASSETS / name[0]).read_bytes()).decode()}"
