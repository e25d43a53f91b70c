"""Builds the Dash app. `python app.py` serves it, as `reachlab` does."""

from dataclasses import replace
from pathlib import Path

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html, page_registry

from reachlab.components.chrome.respond import respond
from reachlab.components.chrome.site import register_pages
from reachlab.components.pages.workbench.why import frames
from reachlab.components.runtime.server import PAGE_START, equip
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.frames import region
from reachlab.models.presets import FIRST, PRESETS
from reachlab.models.presets.loading import load
from reachlab.models.study.study import Study


def create_app(study: Study | None = None) -> Dash:
    """Without a `study`, a new tab takes up the last closed one's work, or else shows the first example."""
    app = Dash(
        __name__,
        title="reachlab",
        update_title="",
        assets_folder=str(Path(__file__).parent / "assets"),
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
    app.layout = html.Div(
        [
            region("header", tag="header"),
            region("talk", tag="section"),
            region("page", tag="main"),
            region("scenes", tag="nav"),
            region("dialog", tag="dialog"),
            html.Div("reachlab has stopped. Your work is kept here: start it again to go on.", id="gone"),
            dcc.Store("session", data=first.to_store()),
            dcc.Store("start", data={"given": study is not None, "pages": pages}),
            *(dcc.Store(f"{kind}{way}") for kind in ("", "early-", "frames-") for way in ("request", "reply")),
        ],
        className="app",
    )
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
