// A drag across a plot inside an element with `data-span`. It paints the stretch, and reports its first and last step.
// With Alt held, the drag is left to Plotly, which zooms.
(() => {
  const THRESHOLD = 4;
  let press = null;

  // The whole steps between the press and the pointer, within the axis.
  function covered({ range: [start, end], area, startX }, event) {
    const perPixel = (end - start) / area.width;
    const stepAt = (x) => Math.min(Math.max(Math.round(start + (x - area.left) * perPixel), Math.ceil(start)), Math.floor(end));
    const [low, high] = [stepAt(startX), stepAt(event.clientX)].sort((a, b) => a - b);
    return { low, high, from: area.left + (low - 0.5 - start) / perPixel, to: area.left + (high + 0.5 - start) / perPixel };
  }

  function finish(event) {
    if (press?.band && event) {
      const { low, high } = covered(press, event);
      reachlab.send({ ...press.gesture, first: low, last: high });
    } else if (press && event && press.click) {
      reachlab.send({ ...press.click, step: covered(press, event).low });
    }
    press?.band?.remove();
    press = null;
  }

  function plotUnder({ target }) {
    if (!target.closest("[data-span]") || !reachlab.plotly.isDataArea(target)) return undefined;
    return [...reachlab.plotly.plots()].find((each) => each.contains(target));
  }

  document.addEventListener("dblclick", (event) => {
    const plot = plotUnder(event);
    if (plot) Plotly.relayout(plot, reachlab.plotly.unzoomed(plot));
  });
  document.addEventListener("pointerdown", (event) => {
    const plot = event.button === 0 && event.isPrimary && !event.altKey && plotUnder(event);
    if (!plot) return;
    Plotly.Fx.unhover(plot);
    const frame = event.target.closest("[data-span]");
    event.preventDefault(); // so that Plotly gets no mouse events
    const [gesture, click] = [reachlab.data(frame, "span"), reachlab.data(frame, "pick")];
    press = { gesture, click, area: event.target.getBoundingClientRect(), range: plot.layout.xaxis.range, startX: event.clientX };
  });
  document.addEventListener("touchstart", (event) => press && event.stopPropagation(), true);
  document.addEventListener("pointermove", (event) => {
    if (!press || (!press.band && Math.abs(event.clientX - press.startX) < THRESHOLD)) return;
    press.band ??= document.body.appendChild(Object.assign(document.createElement("div"), { className: "span-band" }));
    const { low, high, from, to } = covered(press, event);
    press.band.style.cssText = `left:${from}px;width:${to - from}px;top:${press.area.top}px;height:${press.area.height}px`;
    press.band.dataset.steps = `${low}–${high}`;
  });
  document.addEventListener("pointerup", finish);
  document.addEventListener("pointercancel", () => finish(null));
  addEventListener("keydown", (event) => event.key === "Escape" && finish(null));
})();
