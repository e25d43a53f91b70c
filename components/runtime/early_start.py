"""Serving while the app is still being imported, so that the browser can read its scripts in the meantime."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, request

from reachlab.components.runtime.server import PAGE_START, equip


def started_early(app: Future[Flask]) -> WSGIApplication:
    """The app, once there is one. Until then the start of its page and our assets are sent, and all else waits."""
    early = Flask(__name__, static_folder=None)
    equip(early)

    @early.get("/")
    def page() -> Response:
        environment = request.environ

        def pieces() -> Iterator[bytes]:
            yield PAGE_START.encode()
            yield Response.from_app(app.result(), environment).get_data().removeprefix(PAGE_START.encode())

        return Response(pieces(), mimetype="text/html")

    def serve(environment: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_early = not app.done() and early.url_map.bind("").test(environment["PATH_INFO"], "GET")
        return (early if is_early else app.result())(environment, start_response)

    return serve
