"""The Flask side: who may call, and the few routes besides Dash's."""

import io
import mimetypes
import zlib
from typing import get_args
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request, send_file, send_from_directory

from reachlab.components import adapter, assets
from reachlab.components.runtime import file_store
from reachlab.models.errors import InputError
from reachlab.models.study.view import PageName

SCRIPT_URL = "/assets/all.js"
# What the browser can do before the app has been built. Its first plot is slow, so it draws one that nobody sees.
PAGE_START = f"""<!DOCTYPE html><html lang="en"><head><meta charset="UTF-8">
<script src="/assets/plotly.js"></script>
<link rel="stylesheet" href="/assets/all.css"><link rel="preload" as="script" href="{SCRIPT_URL}">
<script>
document.fonts.forEach((font) => font.load());
document.body = document.createElement("body");
Plotly.newPlot(document.body, [{{ y: [0, 1] }}, {{ y: [0, 1], stackgroup: "all" }}]).then(Plotly.purge);
document.body.remove();
</script>"""
_PAGES = ("/", *(f"/{name}" for name in get_args(PageName)))
_LOCAL = ("127.0.0.1", "localhost")
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".ico": "image/x-icon",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
}


def equip(server: Flask) -> None:
    for ending, kind in _TYPES.items():  # Windows' registry may say otherwise, and then the browser refuses the file
        mimetypes.add_type(kind, ending)
    server.config.update(MAX_CONTENT_LENGTH=file_store.MAX_FILE_BYTES)
    server.before_request(_refuse_other_pages)
    server.after_request(_forbid_embedding)
    server.add_url_rule("/assets/plotly.js", "plotly", lambda: _cached(adapter.quick_plotly_script(), ".js"))
    server.add_url_rule("/assets/all.<any(js, css):ending>", view_func=_all_assets)
    server.add_url_rule("/assets/fonts/<name>", "font", lambda name: send_from_directory(assets.FOLDER / "fonts", name))
    server.add_url_rule("/files/<key>", view_func=_receive, methods=["PUT", "DELETE"])
    server.add_url_rule("/files/<key>/<name>", view_func=_send)
    server.add_url_rule("/left/<tab>", view_func=_left, methods=["POST"])


def _refuse_other_pages() -> None:
    """Another site may link to a page, and do nothing else."""
    if request.host.partition(":")[0].lower() not in _LOCAL:  # another site's name can be made to resolve here
        abort(400)
    origin = request.headers.get("Origin")
    foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
    if (foreign and request.path not in _PAGES) or (origin and urlsplit(origin).netloc != request.host):
        abort(403)


def _forbid_embedding(response: Response) -> Response:
    response.headers.setdefault(
        "Content-Security-Policy",
        "default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'",
    )
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def _all_assets(ending: str) -> Response:
    """One request, where a file each would take forty."""
    return _cached(assets.joined(ending).encode(), f".{ending}")


def _cached(content: bytes, ending: str) -> Response:
    return send_file(io.BytesIO(content), _TYPES[ending], etag=str(zlib.crc32(content)))


def _receive(key: str) -> tuple[str, int]:
    file_store.keep(key, request.get_data() if request.method == "PUT" else None)
    return "", 204


def _left(tab: str) -> tuple[str, int]:
    from reachlab.components.runtime import jobs  # which the early start does not wait for

    jobs.tab_left(tab)
    return "", 204


def _send(key: str, name: str) -> Response:
    try:
        content = file_store.read(key)
    except (file_store.Missing, InputError):
        abort(404)
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return Response(content, mimetype=kind, headers={"Content-Disposition": "attachment"})
