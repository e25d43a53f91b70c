"""The baseline page: the same job written the usual way, with plotly.express and four dcc.Graphs.

Run as `python -m benchmarks.stock STUDY RENDER_MODE`, it prints its address and serves.
"""

import logging
import socket
import sys

import pandas as pd
import plotly.express as px
import waitress
from dash import Dash, Input, Output, dcc, html

import reachlab
from reachlab.models.study.edits.learners import with_parameter

PANELS = (
    ["error"],
    ["w_upper_arm", "w_wrist", "w_arm"],
    ["gain_upper_arm", "gain_wrist"],
    ["posterior_0", "posterior_30"],
)


def main(source: str, mode: str) -> None:
    study = reachlab.load(source)
    app = Dash(__name__)
    slider = dcc.Slider(0.9, 1, 0.001, value=0.99, marks=None, updatemode="drag", id="retention")
    graphs = [dcc.Graph(id=f"graph-{index}", style={"height": 160}) for index in range(len(PANELS))]
    app.layout = html.Div([html.Div(slider, style={"width": 300}), *graphs])

    @app.callback([Output(graph, "figure") for graph in graphs], Input(slider, "value"))
    def draw(retention: float) -> list:
        table = reachlab.run(with_parameter(study, 0, "retention", retention))
        tidy = (pd.melt(table, ["group", "step"], signals) for signals in PANELS)
        return [px.line(part, "step", "value", color="group", line_dash="variable", render_mode=mode) for part in tidy]

    listener = socket.create_server(("127.0.0.1", 0))
    print(f"stock is at http://127.0.0.1:{listener.getsockname()[1]}/", file=sys.stderr, flush=True)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    waitress.serve(app.server, sockets=[listener])


if __name__ == "__main__":
    main(*sys.argv[1:])
