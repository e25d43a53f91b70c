"""Builds the Dash app. `python app.py` serves it, as `reachlab` does."""

from dataclasses import replace
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, page_registry
from flask import Response

from reachlab.components import adapter, assets
from reachlab.components.chrome.respond import respond
from reachlab.components.chrome.site import register_pages
from reachlab.components.pages.workbench.why import frames
from reachlab.components.runtime.server import PAGE_START, SCRIPT_URL, equip
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.frames import region
from reachlab.components.widgets.native import App, Store
from reachlab.models.presets import FIRST, PRESETS
from reachlab.models.presets.loading import load
from reachlab.models.study.study import Study


class _Workbench(Dash):
    layout_json: bytes
    """Made before any request. Plotly's encoder fails on a component while another thread is importing pandas."""

    def serve_layout(self) -> Response:
        return Response(self.layout_json, mimetype="application/json")

    def interpolate_index(self, *unnamed: Any, **parts: Any) -> str:
        return super().interpolate_index(*unnamed, **parts | {"scripts": adapter.without_libraries(parts["scripts"])})


def create_app(study: Study | None = None) -> Dash:
    """Without a `study`, a new tab takes up the last closed one's work, or else shows the first example."""
    app = _Workbench(
        __name__,
        title="reachlab",
        update_title="",
        assets_folder=str(assets.FOLDER),
        assets_ignore=r"\.(js|css)$",
        external_scripts=[SCRIPT_URL],
        # A page's frame arrives with its regions, in the answer to a gesture, and so needs no `page_container`.
        use_pages=True,
        pages_folder="",
        suppress_callback_exceptions=True,
    )
    register_pages()
    pages = {name: {"path": page["relative_path"], "title": page["title"]} for name, page in page_registry.items()}
    first = Session.of(study) if study else replace(Session.of(load(FIRST)), origin=PRESETS[FIRST].title)
    equip(app.server)
    app.index_string = PAGE_START + app.index_string.partition("<head>")[2]
    app.layout = App(
        children=[
            region("header", tag="header"),
            region("talk", tag="section"),
            region("page", tag="main"),
            region("scenes", tag="nav"),
            region("dialog", tag="dialog"),
            region("gone"),
            Store(id="session", data=first.to_store()),
            Store(id="start", data={"given": study is not None, "pages": pages}),
            *(Store(id=f"{kind}{way}") for kind in ("", "early-", "frames-") for way in ("request", "reply")),
        ],
    )
    app.layout_json = Dash.serve_layout(app).get_data()
    session, quiet = State("session", "data"), {"prevent_initial_call": True}
    outputs = Output("session", "data"), Output("reply", "data")
    app.callback(*outputs, Input("request", "data"), session, **quiet)(respond)
    app.callback(Output("early-reply", "data"), Input("early-request", "data"), session, **quiet)(respond)
    app.callback(Output("frames-reply", "data"), Input("frames-request", "data"), session, **quiet)(frames)
    app.clientside_callback(ClientsideFunction("reachlab", "start"), Input("start", "data"), session)
    app.clientside_callback(ClientsideFunction("reachlab", "receive"), Input("reply", "data"), session, **quiet)
    app.clientside_callback(ClientsideFunction("reachlab", "receiveEarly"), Input("early-reply", "data"), **quiet)
    app.clientside_callback(ClientsideFunction("reachlab", "receiveFrames"), Input("frames-reply", "data"), **quiet)
    return app


if __name__ == "__main__":
    from reachlab.components.cli import main

    main()
