"""From a session to the regions that the browser must repaint."""

import zlib
from collections.abc import Mapping
from typing import Any

import orjson

from reachlab.components import adapter, html
from reachlab.components.runtime.failures import told
from reachlab.components.runtime.page import Page, Region, Screen


def draw(screen: Screen, page: Page, around: Mapping[str, Region]) -> tuple[dict[str, str], dict[str, int]]:
    """The JSON of each region that differs from what is on screen, and the checksums of all."""
    before = screen.session.drawn
    if before.get("page") != (which := zlib.crc32(page.title.encode())):
        before = {}
    regions = {**around, **page.regions}
    names = [*page.live, *screen.dragging.get("also", ())] if screen.dragging and before else list(regions)
    texts = {name: json_of(_filled(regions[name], screen)) for name in names if name in regions}
    drawn = before | {name: zlib.crc32(text) for name, text in texts.items()} | {"page": which}
    if not before:
        texts["page"] = json_of(page.layout())
    return {name: text.decode() for name, text in texts.items() if drawn[name] != before.get(name)}, drawn


def _filled(region: Region, screen: Screen) -> Any:
    try:
        return region(screen)
    except Exception as error:
        return html.P(told(error, "A region", study=screen.study), className="problem", role="alert")


def json_of(content: Any) -> bytes:
    return orjson.dumps(content, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY)


def _plain(part: Any) -> Any:
    """A component as its type and props; else a NumPy value that orjson does not take as it is."""
    return adapter.described(part) or part.tolist()
