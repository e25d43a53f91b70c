"""The baseline page: four dcc.Graphs of plotly.express lines behind a slider, as Dash's tutorial would have them.

It simulates nothing, draws only two lines a panel for each group, and keeps to SVG, as WebGL is slow without a GPU.
Run as `python -m benchmarks.stock GROUPS STEPS`, it prints its address and serves.
"""

import logging
import socket
import sys

import numpy as np
import pandas as pd
import plotly.express as px
import waitress
from dash import Dash, Input, Output, dcc, html

PANELS = 4


def main(groups: int, steps: int) -> None:
    app = Dash(__name__)
    slider = dcc.Slider(1, 100, 1, value=20, marks=None, updatemode="drag", id="decay")
    graphs = [dcc.Graph(id=f"graph-{index}", style={"height": 160}) for index in range(PANELS)]
    app.layout = html.Div([html.Div(slider, style={"width": 300}), *graphs])
    group, line, step = (axis.ravel() for axis in np.indices((groups, 2, steps)))

    @app.callback([Output(graph, "figure") for graph in graphs], Input(slider, "value"))
    def draw(decay: float) -> list:
        table = pd.DataFrame({"group": group, "line": line, "step": step})
        table["value"] = group + line / 2 + (1 - 1 / decay) ** step
        return [px.line(table, "step", "value", color="group", line_dash="line", render_mode="svg") for _ in graphs]

    listener = socket.create_server(("127.0.0.1", 0))
    print(f"stock is at http://127.0.0.1:{listener.getsockname()[1]}/", file=sys.stderr, flush=True)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    waitress.serve(app.server, sockets=[listener])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
