// All that our scripts use of Dash's and Plotly's private parts. tests/browser/test_adapter.py tries each entry.
window.reachlab = (window.dash_clientside ??= {}).reachlab = {};

reachlab.dash = {
  // Dash tells no script of a failed callback, but the browser's timings do.
  onFailedCallback(listener) {
    const failed = ({ name, encodedBodySize, responseStatus }) =>
      name.includes("_dash-update-component") && (!encodedBodySize || responseStatus >= 400);
    new PerformanceObserver((entries) => entries.getEntries().some(failed) && listener()).observe({ type: "resource" });
  },
  // Runs `update`, and has the React that Dash brings put its changes on the page before returning.
  renderNow: (update) => window.ReactDOM.flushSync(update),
};

reachlab.plotly = {
  // Whether an element is the one that covers exactly a panel's data, and takes the pointer there.
  isDataArea: (element) => element.matches(".nsewdrag"),
  plots: () => document.querySelectorAll(".js-plotly-plot"),
  // The SVG groups that hold the lines, and those that hold the marks, of the plots inside an element.
  lineLayers: (element) => element.querySelectorAll(".scatterlayer"),
  markLayers: (element) => element.querySelectorAll(".shapelayer"),
  // The CSS selector of all that is drawn for the trace with this uid.
  traceSelector: (uid) => `.scatterlayer .trace${uid}`,
  // Redraws the traces at these indices from `div.data`, several times faster than Plotly.animate, and says whether it
  // could: they must be plain lines that are already on show.
  moveLines(div, indices) {
    const traces = indices.map((index) => ({ index, paths: div.querySelectorAll(`${this.traceSelector(div.data[index].uid)} .js-line`) }));
    const plain = ({ mode, fill, line }) => mode === "lines" && fill === "none" && line.shape === "linear";
    if (!traces.every(({ index, paths }) => paths.length && plain(div._fullData[index]) && !div.data[index].stackgroup)) return false;
    for (const { index, paths } of traces) {
      const { x, y, xaxis, yaxis } = Object.assign(div._fullData[index], { x: div.data[index].x, y: div.data[index].y });
      const axes = div._fullLayout._plots[xaxis + yaxis], drawn = (at) => x[at] !== null && (y[at] ?? null) !== null;
      const points = x.map((_, at) => (drawn(at) ? `${drawn(at - 1) ? "L" : "M"}${axes.xaxis.l2p(x[at])},${axes.yaxis.l2p(y[at])}` : ""));
      paths.forEach((path, number) => path.setAttribute("d", number ? "" : points.join("")));
    }
    return true;
  },
  // The change for Plotly.relayout that takes every axis back to its range before any zoom.
  unzoomed: ({ _fullLayout: layout }) =>
    Object.fromEntries(Object.entries(layout)
      .filter(([, axis]) => axis?._rangeInitial0 !== undefined)
      .map(([name, axis]) => [`${name}.range`, [axis._rangeInitial0, axis._rangeInitial1]])),
};
