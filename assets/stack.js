// The workbench's stack of panels. Redrawing axes is most of Plotly's time, so here Plotly draws only the lines and the
// frame, and we paint the ticks and the marks. An edit that changes an axis then costs no more than a slider's move.
(() => {
  const axesOf = (layout) => Object.entries(layout).filter(([name]) => /^[xy]axis/.test(name));

  // The gaps are in pixels, as are those of the legends beside the panels, and a low panel gets fewer ticks.
  function arrange(layout, { weights, gap }, size) {
    [layout.width, layout.height] = size.map((pixels) => Math.max(pixels, 10));
    const height = size[1] - layout.margin.t - layout.margin.b;
    const unit = (height - gap * (weights.length - 1)) / weights.reduce((sum, weight) => sum + weight);
    let top = height;
    for (const [index, weight] of unit > 0 ? weights.entries() : []) {
      const domain = [Math.max(top - weight * unit, 0) / height, top / height];
      const nticks = Math.min(Math.floor((weight * unit) / (1.25 * layout.font.size)), 8);
      Object.assign(layout[`yaxis${index ? index + 1 : ""}`], { domain, nticks });
      top -= weight * unit + gap;
    }
    layout.xaxis.nticks = Math.min(Math.max((size[0] - layout.margin.l - layout.margin.r) / 80, 4), 9) + 1;
  }

  // At most `nticks` multiples of 1, 2 or 5 times a power of ten.
  function roundTicks([from, to], nticks, least = 0) {
    const rough = Math.max((to - from) / nticks, least), decade = 10 ** Math.floor(Math.log10(rough));
    const step = decade * [1, 2, 5, 10].find((times) => times * decade >= rough), first = Math.ceil(from / step);
    return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, at) => (first + at) * step);
  }

  // A range is two round numbers with a twentieth added at each end. In a low panel, round ticks might leave only a 0.
  function endTicks([from, to], room) {
    const [low, high] = [from + (to - from) / 22, to - (to - from) / 22];
    const ends = [low, high].map((end) => (Math.abs(end) < 1e-9 * (to - from) ? 0 : end));
    return Math.min(-low, high) > (to - from) / (room + 0.8) ? [...ends, 0] : ends;
  }

  const [plain, scientific] = ["standard", "scientific"].map((notation) =>
    new Intl.NumberFormat("en", { notation, maximumSignificantDigits: 8, useGrouping: "min2", signDisplay: "negative" }));
  const worded = (value) => (value && Math.abs(Math.log10(Math.abs(value))) > 5.9 ? scientific : plain).format(value).replaceAll("-", "−").replace("E", "e");

  // Pairs of a value and its markup.
  function ticksOf({ range, nticks, tickvals, ticktext }, upright) {
    const span = range.toSorted((a, b) => a - b);
    const values = tickvals ?? (upright && nticks < 6 ? endTicks(span, nticks) : roundTicks(span, nticks, upright ? 0 : 1));
    return values.map((value, at) => [value, ticktext?.[at] ?? worded(value)]).filter(([value]) => span[0] <= value && value <= span[1]);
  }

  // The ticks, rules and marks of a layout, as SVG.
  function scenery(layout) {
    const { margin, width, height, font } = layout;
    const paper = { range: [0, 1], domain: [0, 1] }, wide = width - margin.l - margin.r, tall = height - margin.t - margin.b;
    const axisAt = (ref) => (ref === "paper" ? paper : { ...layout[ref.replace(/^(.)(\d*).*/, "$1axis$2")], ...(ref.endsWith("domain") && { range: [0, 1] }) });
    const along = ({ range, domain }, value) => {
      const share = Math.min(Math.max((value - range[0]) / (range[1] - range[0]), 0), 1);
      return domain[0] + share * (domain[1] - domain[0]);
    };
    const [x, y] = [(axis, value) => margin.l + wide * along(axis, value), (axis, value) => height - margin.b - tall * along(axis, value)];
    const inside = ({ range }, value) => Math.min(...range) < value && value < Math.max(...range);
    const stroke = (d, colour, thick, dash = "solid") => `<path d="${d}" fill="none" stroke="${colour}" stroke-width="${thick}" stroke-dasharray="${dash.replace("solid", "none")}"/>`;

    const marks = layout.shapes.map(({ path, xref, yref, line, fillcolor, opacity }) => {
      const [across, up] = [axisAt(xref), axisAt(yref)];
      const pieces = path.split("M").slice(1).map((piece) => piece.replace("Z", "").split("L").map((point) => point.split(",").map(Number)));
      // A shading is cut off at the axis's ends, and a rule beyond them is left out.
      const shown = pieces.filter(([[x0, y0], [x1]]) => fillcolor || (x0 === x1 ? inside(across, x0) : inside(up, y0)));
      const d = shown.map((points) => `M${points.map(([at, level]) => `${x(across, at)},${y(up, level)}`).join("L")}`).join("");
      return fillcolor ? `<path d="${d}" fill="${fillcolor}" opacity="${opacity}"/>` : stroke(d, line.color, line.width, line.dash);
    });
    const axes = axesOf(layout).map(([name, axis]) => {
      const upright = name.startsWith("y"), ticks = ticksOf(axis, upright), [left, foot] = [margin.l, height - margin.b], apart = axis.ticklen + font.size / 5;
      const zero = axis.zeroline && inside(axis, 0) ? stroke(`M${left},${y(axis, 0)}h${wide}`, axis.zerolinecolor, 1) : "";
      const dashes = ticks.map(([value]) => (upright ? `M${left},${y(axis, value)}h-${axis.ticklen}` : `M${x(axis, value)},${foot}v${axis.ticklen}`));
      const words = ticks.map(([value, text]) => upright
        ? `<text text-anchor="end" x="${left - apart}" y="${y(axis, value) + 0.35 * font.size}">${text}</text>`
        : `<text text-anchor="middle" x="${x(axis, value)}" y="${foot + apart + font.size}">${text}</text>`);
      return `<g class="${name}">${zero}${stroke(dashes.join(""), axis.tickcolor, axis.tickwidth)}${words.join("")}</g>`;
    });
    return `<g font-size="${font.size}" fill="${font.color}">${marks.join("")}${axes.join("")}</g>`;
  }

  // Sizes a layout for a stack, and takes out what we paint. Gives a function that paints that, once Plotly has drawn.
  reachlab.stacked = (layout, stack, size) => {
    arrange(layout, stack, size);
    const markup = scenery(layout);
    layout.shapes = [];
    layout.xaxis.title.standoff += layout.xaxis.ticklen + 1.25 * layout.font.size;
    for (const [, axis] of axesOf(layout)) {
      Object.assign(axis, { ticks: "", showticklabels: false, zeroline: false, tickvals: [], ticktext: [] });
    }
    return (div) => {
      const layer = reachlab.plotly.layerBelow(div);
      if (layer.markup !== markup) Object.assign(layer, { innerHTML: markup, markup });
    };
  };
})();
