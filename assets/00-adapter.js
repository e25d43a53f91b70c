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
  drawnSize: ({ _fullLayout: { width, height } }) => ({ width, height }),
  // The change for Plotly.relayout that takes every axis back to its range before any zoom.
  unzoomed: ({ _fullLayout: layout }) =>
    Object.fromEntries(Object.entries(layout)
      .filter(([, axis]) => axis?._rangeInitial0 !== undefined)
      .map(([name, axis]) => [`${name}.range`, [axis._rangeInitial0, axis._rangeInitial1]])),
};
