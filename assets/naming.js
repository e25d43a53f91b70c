// Which curve is whose, on the workbench: names written beside the curves, and a light on whatever is pointed at.
(() => {
  const NEAR = 7, COLUMN = 3; // pixels
  const plot = () => document.querySelector("#plots .plot > div");
  const plain = (markup) => new DOMParser().parseFromString(markup, "text/html").body.textContent;
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // From the values of a trace's panel to pixels within the plot.
  function scalesOf({ layout }, trace) {
    const { margin, width, height, xaxis } = layout;
    const { range, domain } = layout[trace.yaxis.replace("y", "yaxis")];
    const [top, bottom] = [domain[1], domain[0]].map((share) => margin.t + (1 - share) * (height - margin.t - margin.b));
    const [left, right] = [margin.l, width - margin.r];
    const between = (value, [low, high], from, to) => from + ((value - low) / (high - low)) * (to - from);
    return { left, right, top, bottom, x: (v) => between(v, xaxis.range, left, right), y: (v) => between(v, range, bottom, top) };
  }

  // The step of a trace that lies nearest to a pixel, with its distance from the line.
  function nearest(trace, scales, px, py) {
    let best = { distance: Infinity };
    trace.x.forEach((x, index) => {
      if (trace.y[index] === null) return;
      const next = (trace.y[index + 1] ?? null) === null ? index : index + 1;
      const [x0, x1] = [scales.x(x), scales.x(trace.x[next])];
      if (x1 < px - NEAR || x0 > px + NEAR) return;
      const [y0, y1] = [scales.y(trace.y[index]), scales.y(trace.y[next])];
      const along = Math.min(Math.max(((px - x0) * (x1 - x0) + (py - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1), 0), 1);
      const distance = Math.hypot(x0 + along * (x1 - x0) - px, y0 + along * (y1 - y0) - py);
      if (distance < best.distance) best = { distance, trace, index: along < 0.5 ? index : next };
    });
    return best;
  }

  // The band under a pixel, or else the nearest line and all that coincide with it, the topmost first.
  function tracesAt({ clientX, clientY }) {
    const div = plot(), box = div.getBoundingClientRect();
    const [px, py] = [clientX - box.left, clientY - box.top];
    const hits = [];
    let stacked = 0;
    for (const trace of div.data.filter((each) => each.name && each.x.length && each.stackgroup !== "ghosts")) {
      const scales = scalesOf(div, trace);
      if (py < scales.top - 2 || py > scales.bottom + 2 || px < scales.left || px > scales.right) continue;
      if (!trace.stackgroup) {
        hits.unshift(nearest(trace, scales, px, py));
        continue;
      }
      const half = (trace.x[1] - trace.x[0] || 1) / 2;
      const index = trace.x.findIndex((x) => scales.x(x - half) <= px && px <= scales.x(x + half));
      if (py >= scales.y((stacked += trace.y[index]))) return [{ trace, index }];
    }
    const least = Math.min(NEAR, ...hits.map((hit) => hit.distance));
    return hits.filter((hit) => hit.distance <= least + 0.5);
  }

  const dimmer = document.head.appendChild(element("style"));
  const tip = element("div", { className: "curve-tip" });
  let scrolling = null;

  // In each panel that holds a wanted trace, the others fade, with their names. The lanes and small plots of these groups light up.
  function light(wanted, groups) {
    const traces = plot()?.data ?? [];
    const panels = new Set(traces.filter(wanted).map((trace) => trace.yaxis));
    const faded = traces.filter((trace) => panels.has(trace.yaxis) && !wanted(trace) && !trace.stackgroup);
    const selectors = (uid) => `#plots ${reachlab.plotly.traceSelector(uid)}, .curve-names [data-trace="${CSS.escape(uid)}"]`;
    const rules = faded.map(({ uid }) => `${selectors(uid)} { opacity: 0.2 !important; }`).join("");
    if (rules !== dimmer.textContent) dimmer.textContent = rules;
    for (const lane of document.querySelectorAll(".workbench [data-group]")) lane.classList.toggle("lit", groups.includes(reachlab.data(lane, "group")));
    clearTimeout(scrolling);
    scrolling = setTimeout(() => document.querySelector(".lane.lit:not(:hover)")?.scrollIntoView({ block: "nearest" }), 500);
  }

  function name(hits, { clientX, clientY }) {
    if (!hits.length) return tip.remove();
    const lines = hits.slice(0, 4).map(({ trace, index }) => {
      const value = element("span", { textContent: String(Number(trace.y[index].toPrecision(3))).replace("-", "−") });
      const line = element("div", { textContent: plain(trace.name) });
      line.style.setProperty("--hue", trace.fillcolor ?? trace.line.color);
      line.append(value);
      return line;
    });
    tip.replaceChildren(...lines, ...(hits.length > 4 ? [`and ${hits.length - 4} more`] : []));
    Object.assign(tip.style, { left: `${clientX + 14}px`, bottom: `${innerHeight - clientY + 8}px` });
    document.body.append(tip);
  }

  function point(event) {
    if (!plot()?.data) return tip.remove();
    if (event.buttons && !dimmer.textContent && !tip.isConnected) return; // a drag, with nothing to put out
    const target = event.buttons ? null : event.target;
    const hits = target?.closest?.("#plots .plot") ? tracesAt(event) : [];
    name(hits, event);
    if (hits.length) {
      const named = (trace) => hits.some((hit) => hit.trace.legendgroup === trace.legendgroup);
      return light(named, hits.map((hit) => hit.trace.meta.group));
    }
    const lane = reachlab.data(target?.closest?.(".lane"), "group");
    const sought = reachlab.data(target?.closest?.("[data-lights]"), "lights") ?? (lane === undefined ? null : { group: lane });
    const matches = (trace) => Object.entries(sought).every(([key, value]) => [value, `${value} band`].includes(trace.meta[key]));
    light((trace) => sought && matches(trace), [sought?.group]);
  }
  let last = null;
  // Going from lane to lane by keyboard lights each, as pointing does.
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches(".lanes .stop:focus-visible")) point((last = { target }));
    else if (last?.target && !last.type) point((last = {}));
  });
  document.addEventListener("pointermove", (event) => point((last = event)));
  document.documentElement.addEventListener("pointerleave", () => point((last = {})));
  document.addEventListener("reachlab:idle", () => plot() || tip.remove()); // a key may turn the page under a resting pointer

  // The group of the curve under the pointer. The selected one lies on top, so it wins where several coincide.
  reachlab.groupAt = (event) => tracesAt(event)[0]?.trace.meta.group;

  // For each narrow column of a panel, the highest and lowest pixel that a line touches there.
  function outline(trace, scales) {
    const columns = [];
    trace.x.forEach((x, index) => {
      if (trace.y[index] === null) return;
      const next = (trace.y[index + 1] ?? null) === null ? index : index + 1;
      const [x0, x1, y0, y1] = [scales.x(x), scales.x(trace.x[next]), scales.y(trace.y[index]), scales.y(trace.y[next])];
      const at = (px, otherwise) => (px > x0 && px < x1 ? y0 + ((px - x0) / (x1 - x0)) * (y1 - y0) : otherwise);
      const end = Math.min(x1, scales.right);
      for (let column = Math.floor(Math.max(x0, scales.left) / COLUMN); column * COLUMN <= end; column++) {
        const ys = [at(column * COLUMN, y0), at((column + 1) * COLUMN, y1), ...(columns[column] ?? [])];
        columns[column] = [Math.min(...ys), Math.max(...ys)];
      }
    });
    return columns;
  }

  // The box just above or below a line that is furthest from every other line, if any is plainly nearer its own.
  function placeFor(own, others, taken, scales, width, height) {
    const count = Math.ceil(width / COLUMN);
    let best = null;
    for (let first = Math.ceil(scales.left / COLUMN) + 1; (first + count) * COLUMN <= scales.right; first += 2) {
      const under = own.slice(first, first + count).filter(Boolean);
      if (under.length < count * 0.8) continue;
      const [high, low] = [Math.min(...under.map(([y]) => y)), Math.max(...under.map(([, y]) => y))];
      for (const top of [high - height - 1, low + 1]) {
        const box = { left: first * COLUMN, right: (first + count) * COLUMN, top, bottom: top + height };
        const crossed = taken.some((b) => b.left < box.right + 6 && box.left < b.right + 6 && b.top < box.bottom && box.top < b.bottom);
        if (crossed || top < scales.top || box.bottom > scales.bottom) continue;
        let clear = 12;
        for (const other of others) {
          for (let column = first; column < first + count && clear > 0; column++) {
            if (!other[column]) continue;
            const [near, far] = own[column] ?? [box.top, box.bottom];
            clear = Math.min(clear, Math.max(other[column][0] - Math.max(box.bottom, far), Math.min(box.top, near) - other[column][1]));
          }
        }
        const score = clear - (low - high) / 3;
        if (clear >= 1.2 && low - high < 1.5 * height && score > (best?.score ?? -Infinity)) best = { ...box, score };
      }
    }
    return best;
  }

  const names = element("div", { className: "curve-names" });

  function write() {
    const div = plot();
    if (!div?.data || reachlab.holding) return;
    div.parentElement.append(names);
    names.replaceChildren();
    const panels = new Set(div.data.filter(({ meta }) => div.figure.names.some(({ signal }) => signal === meta.signal)).map(({ yaxis }) => yaxis));
    const lines = div.data.filter((trace) => trace.name && panels.has(trace.yaxis));
    const outlines = new Map(lines.map((trace) => [trace, outline(trace, scalesOf(div, trace))]));
    const texts = new Map(div.figure.names.map(({ text, ...meta }) =>
      [lines.find((trace) => Object.entries(meta).every(([key, value]) => trace.meta[key] === value)), text]));
    texts.delete(undefined);
    const [taken, written] = [[], new Set()];

    // Writes one name for these lines, which lie on each other in these columns.
    function place(traces, columns) {
      const label = names.appendChild(element("span"));
      for (const trace of traces) {
        const part = label.appendChild(element("b", { textContent: texts.get(trace) }));
        part.style.setProperty("--hue", trace.line.color);
        part.dataset.trace = trace.uid;
      }
      const others = lines.filter((each) => !traces.includes(each) && each.yaxis === traces[0].yaxis).map((each) => outlines.get(each));
      const box = placeFor(columns, others, taken, scalesOf(div, traces[0]), label.offsetWidth, label.offsetHeight);
      if (!box) return label.remove();
      label.style.cssText = `left: ${box.left}px; top: ${box.top}px`;
      taken.push(box);
      traces.forEach((trace) => written.add(trace));
    }

    for (const trace of texts.keys()) place([trace], outlines.get(trace));
    // Groups with the same history share a curve, and then a label.
    for (const trace of texts.keys()) {
      const rivals = [...texts.keys()].filter((each) => each.yaxis === trace.yaxis), shared = new Map();
      outlines.get(trace).forEach((here, column) => {
        const alike = rivals.filter((each) => outlines.get(each)[column]?.every((y, end) => Math.abs(y - here[end]) < 0.01));
        const key = alike.map(({ uid }) => uid).join();
        if (alike.length > 1 && alike.length < 4) shared.set(key, shared.get(key) ?? { alike, columns: [] }).get(key).columns[column] = here;
      });
      for (const { alike, columns } of shared.values()) if (!written.has(trace)) place(alike, columns);
    }
  }

  // Names wait until the lines have come to rest, so that a slider's move costs nothing here.
  let writing = null;
  document.addEventListener("reachlab:painting", ({ target }) => {
    if (target !== plot()) return;
    const kind = JSON.stringify([target.figure.names, target.size, target.figure.layout.xaxis.range, target.figure.stack]);
    if (reachlab.holding || kind !== names.kind) names.replaceChildren();
    names.kind = kind;
    clearTimeout(writing);
    target.parentElement.ariaBusy = true;
    writing = setTimeout(() => {
      target.parentElement?.removeAttribute("aria-busy");
      write();
      if (last && !reachlab.holding) point(last.target?.isConnected ? last : {});
    }, 120);
  });
})();
