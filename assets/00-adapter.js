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
  // A group of our own in a plot's SVG, behind its lines.
  layerBelow(div) {
    const below = div.querySelector(".layer-below");
    return (below.ours ??= below.appendChild(document.createElementNS(below.namespaceURI, "g")));
  },
  // Gives a plot the ranges of this layout, and draws nothing. The function that it returns says if a trace is on a changed axis.
  rescale(div, layout) {
    const names = Object.keys(layout).filter((name) => layout[name]?.range && String(layout[name].range) !== String(div.layout[name].range));
    for (const name of names) {
      div.layout[name].range = layout[name].range;
      Object.assign(div._fullLayout[name], { range: [...layout[name].range] }).setScale();
    }
    return (trace) => names.some((name) => [trace.xaxis, trace.yaxis].includes(name.replace("axis", "")));
  },
  // Redraws the traces at these indices from `div.data`, several times faster than Plotly would, and says whether it
  // could: they must be lines or stacked bands that are already on show. A band moves with all those of its stack.
  moveLines(div, indices) {
    const stacks = new Set(indices.map((index) => div.data[index].stackgroup).filter(Boolean));
    const traces = div._fullData.filter(({ index, stackgroup }) => indices.includes(index) || stacks.has(stackgroup));
    const pathsOf = ({ uid }) => div.querySelectorAll(`${this.traceSelector(uid)} .js-line`);
    const plain = (trace) => trace.mode === "lines" && (trace.fill === "none" || trace.stackgroup) && pathsOf(trace).length;
    if (!traces.every(plain)) return false;
    const tops = {};
    for (const trace of traces) {
      const { x, y, stackgroup, line: pen, fillcolor } = div.data[trace.index];
      Object.assign(trace, { x, y });
      const { xaxis, yaxis } = div._fullLayout._plots[trace.xaxis + trace.yaxis], under = tops[stackgroup];
      if (under && String(under.x) !== String(x)) return false;
      const heights = stackgroup ? y.map((value, at) => value + (under?.heights[at] ?? 0)) : y;
      const points = x.map((value, at) => (value === null || (heights[at] ?? null) === null ? null : [xaxis.l2p(value), yaxis.l2p(heights[at])]));
      const stepped = trace.line.shape === "hvh";
      const through = (row) => row.map((point, at) => {
        const last = row[at - 1];
        return !point ? "" : !last ? `M${point}` : stepped ? `H${(last[0] + point[0]) / 2}V${point[1]}H${point[0]}` : `L${point}`;
      }).join("");
      const line = through(points);
      for (const [number, path] of pathsOf(trace).entries()) {
        path.setAttribute("d", number ? "" : line);
        Object.assign(path.style, { stroke: pen.color, strokeWidth: pen.width, strokeDasharray: pen.dash?.replace("solid", "") ?? "" });
      }
      if (stackgroup) tops[stackgroup] = { x, heights, points };
      if (trace.fill === "none") continue;
      const floor = under?.points ?? [points[0], points.at(-1)].map((point) => point && [point[0], yaxis.l2p(0)]);
      (under ? trace._prevtrace._nextFill : trace._ownFill).attr("d", line && `${line}L${through(floor.toReversed()).slice(1)}Z`).style("fill", fillcolor);
    }
    return true;
  },
  // The change for Plotly.relayout that takes every axis back to its range before any zoom.
  unzoomed: ({ _fullLayout: layout }) =>
    Object.fromEntries(Object.entries(layout)
      .filter(([, axis]) => axis?._rangeInitial0 !== undefined)
      .map(([name, axis]) => [`${name}.range`, [axis._rangeInitial0, axis._rangeInitial1]])),
};
