"""After an upgrade of Dash or Plotly, a failure here names the entry of assets/00-adapter.js that broke."""

PROBES = """
const done = arguments[0], { dash, plotly } = reachlab, div = document.body.appendChild(document.createElement("div"));
const mark = { type: "line", x0: 0, x1: 1, y0: 1, y1: 1 };
const layout = { width: 321, height: 234, xaxis: { range: [0, 5] }, yaxis: { range: [1, 7] }, shapes: [mark] };
const holdsPath = (layers) => [...layers].some((layer) => layer.querySelector("path"));
const probes = {
  "plotly.plots": () => [...plotly.plots()].includes(div),
  "plotly.lineLayers": () => holdsPath(plotly.lineLayers(div)),
  "plotly.markLayers": () => holdsPath(plotly.markLayers(div)),
  "plotly.traceSelector": () => holdsPath(div.querySelectorAll(plotly.traceSelector("n0"))),
  "plotly.unzoomed": () => String(plotly.unzoomed(div)["xaxis.range"]) === "0,5",
  "plotly.isDataArea": () => [...div.querySelectorAll("rect")].filter(plotly.isDataArea).length === 1,
  "plotly.moveLines": () => {
    const path = div.querySelector(".js-line"), top = () => path.getBBox().y, before = top();
    div.data[0].y = [4, 5];
    const pixels = div.querySelector(".nsewdrag").getBBox().height / 6;
    return plotly.moveLines(div, [0]) && Math.abs(before - top() - pixels) < 0.1;
  },
  "plotly.rescale": () => {
    const changed = plotly.rescale(div, { yaxis: { range: [1, 13] }, xaxis: div.layout.xaxis });
    const height = div.querySelector(".nsewdrag").getBBox().height;
    const moved = changed({ yaxis: "y" }) && !changed({ xaxis: "x" }) && plotly.moveLines(div, [0]);
    return moved && Math.abs(div.querySelector(".js-line").getBBox().height - height / 12) < 0.1;
  },
  "plotly.layerBelow": () => plotly.layerBelow(div).compareDocumentPosition(div.querySelector(".js-line")) === 4,
  "the kinds of trace": () => {
    const kinds = ["scatter", "bar", "heatmap"], other = document.body.appendChild(document.createElement("div"));
    Plotly.newPlot(other, kinds.map((type) => ({ type, y: [1], z: [[1]] })));
    return kinds.every((kind) => other.querySelector(`.${kind}layer`));
  },
  "dash.renderNow": () => {
    dash.renderNow(() => reachlab.fill("talk", "painted"));
    return document.getElementById("talk").textContent === "painted";
  },
};
const works = (probe) => { try { return probe(); } catch { return false; } };
Plotly.newPlot(div, [{ x: [1, 2], y: [3, 4], mode: "lines", line: { color: "red", width: 1 }, uid: "n0" }], layout)
  .then(() => Plotly.relayout(div, { "xaxis.range": [1, 2] }))
  .then(() => done(Object.keys(probes).filter((name) => !works(probes[name]))));
"""


def test_every_entry_of_the_adapter_still_works(start):
    from flask import request

    failing = []
    tab = start(before_request=lambda: failing.pop() if failing and request.method == "POST" else None)
    assert tab.driver.execute_async_script(PROBES) == []

    failing.append(("", 503))
    tab.js("reachlab.dash.onFailedCallback(() => (window.onFailedCallback = true))")
    tab.click("flip").until("window.onFailedCallback")
    assert tab.complaints()  # which is the refused request, and is now read
