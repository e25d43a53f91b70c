// The few components that HTML lacks. Their Python side is components/widgets/native.py.
(() => {
  const make = (...parts) => window.React.createElement(...parts);

  // The browser owns a field while someone is using it; otherwise it shows what Python last said.
  function show(field) {
    const { value } = field.dataset;
    if (value === undefined || field.typing) return;
    if (field.type === "checkbox") field.checked = value === "true";
    else if (field.value !== value) field.value = value;
  }
  document.addEventListener("reachlab:idle", () => document.querySelectorAll("[data-change]").forEach(show));

  function Field({ value, options, setProps, children, ...attributes }) {
    const ref = React.useRef();
    React.useLayoutEffect(() => show(ref.current), [value, attributes["data-change"]]);
    const choices = options?.map(([key, label]) => make("option", { key, value: key }, label));
    return make(options ? "select" : "input", { ref, "data-value": value, autoComplete: "off", ...attributes }, choices);
  }

  function Drawing({ markup, className }) {
    return make("div", { className, dangerouslySetInnerHTML: { __html: markup } });
  }

  const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false, showAxisDragHandles: false };
  const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };

  // The gaps of a stack are in pixels, as are those of the legends beside it, and a low panel gets fewer ticks.
  function stack(layout, { weights, gap }, size) {
    [layout.width, layout.height] = size.map((pixels) => Math.max(pixels, 10));
    const height = size[1] - layout.margin.t - layout.margin.b;
    const unit = (height - gap * (weights.length - 1)) / weights.reduce((sum, weight) => sum + weight);
    let top = height;
    for (const [index, weight] of unit > 0 ? weights.entries() : []) {
      const domain = [Math.max(top - weight * unit, 0) / height, top / height];
      const axis = layout[`yaxis${index ? index + 1 : ""}`], nticks = Math.floor((weight * unit) / (1.25 * layout.font.size));
      Object.assign(axis, { domain, nticks: Math.min(nticks, 8) });
      if (nticks < 6) axis.tickvals ??= endTicks(axis.range, nticks);
      top -= weight * unit + gap;
    }
  }

  // A range is two round numbers with a twentieth added at each end. Plotly's own ticks might leave only a 0.
  function endTicks([from, to], room) {
    const [low, high] = [from + (to - from) / 22, to - (to - from) / 22].map((end) => Number(end.toPrecision(8)));
    const ends = [low, high].map((end) => (Math.abs(end) < 1e-9 * (to - from) ? 0 : end));
    return Math.min(-low, high) > (to - from) / (room + 0.8) ? [...ends, 0] : ends;
  }

  let revision = 0;
  const differ = (trace, other) =>
    ["x", "y"].some((key) => trace[key].length !== other[key].length || trace[key].some((value, at) => (value === null) !== (other[key][at] === null) || Math.abs(value - other[key][at]) > 1e-12));

  // Redrawing axes is most of Plotly's time, so when only lines have moved, only they are painted. To that end
  // a drag keeps the y axes while its lines fit them, and hides the marks that it moves; its end puts both right.
  function paint(div, figure) {
    const { data } = figure;
    const layout = structuredClone(figure.layout);
    div.figure = figure;
    const dragging = reachlab.holding && div.drawn;
    for (const [name, axis] of dragging ? Object.entries(layout) : []) {
      const held = name.startsWith("yaxis") && div.layout[name]?.range;
      if (held && held[0] <= axis.range[0] && axis.range[1] <= held[1]) axis.range = [...held];
    }
    div.size ??= [div.clientWidth, div.clientHeight];
    if (figure.stack) stack(layout, figure.stack, div.size);
    div.dispatchEvent(new Event("reachlab:painting", { bubbles: true }));
    const { shapes, ...rest } = layout;
    const drawn = { frame: JSON.stringify([rest, data.map(({ x, y, ...style }) => style)]), marks: JSON.stringify(shapes) };
    const marksMoved = drawn.marks !== div.drawn?.marks;
    const linesOnly = drawn.frame === div.drawn?.frame && (dragging || !marksMoved) && data.every((trace) => !trace.type);
    div.provisional = dragging && figure;
    for (const layer of reachlab.plotly.markLayers(div)) layer.style.visibility = linesOnly && marksMoved ? "hidden" : "";
    if (!linesOnly) {
      div.drawn = drawn;
      layout.datarevision = ++revision;
      return void Plotly.react(div, data.map((trace, index) => ({ ...trace, uid: `n${index}` })), layout, CONFIG);
    }
    const moved = [...data.keys()].filter((index) => differ(data[index], div.data[index]));
    // The lines are handed over first, so that a frame still to be painted can never bring back older ones.
    data.forEach(({ x, y }, index) => Object.assign(div.data[index], { x, y }));
    // Plotly's own hover and zoom would not know of lines that are moved in place, but a stack uses neither.
    if (figure.stack && reachlab.plotly.moveLines(div, moved)) return;
    Plotly.animate(div, { data: data.map(() => ({})), traces: [...data.keys()] }, AT_ONCE).catch(() => {}); // a newer one interrupts
  }
  document.addEventListener("reachlab:idle", () => {
    for (const div of reachlab.plotly.plots()) if (div.provisional) paint(div, div.provisional);
  });

  function Plot({ figure, height, click, keys, label }) {
    const ref = React.useRef();
    const gesture = React.useRef();
    gesture.current = click;
    // A plot that is scrolled out of sight catches up when it comes back.
    const [seen, setSeen] = React.useState(true);
    React.useLayoutEffect(() => void (seen && paint(ref.current, figure)), [figure, seen]);
    React.useLayoutEffect(() => {
      const div = ref.current;
      div.on("plotly_click", ({ points: [{ x, y, data }] }) =>
        gesture.current && reachlab.send({ ...gesture.current, x, y, panel: div.layout.meta[(Number(data.yaxis.slice(1)) || 1) - 1] }));
      div.on("plotly_relayout", (change) => "xaxis.range[0]" in change && (div.drawn = null));
      div.on("plotly_doubleclick", () => div.figure.stack || Plotly.relayout(div, reachlab.plotly.unzoomed(div)));
      const resizes = new ResizeObserver(() => {
        const [width, height] = [div.clientWidth, div.clientHeight];
        if (!width || String(div.size) === String([width, height])) return;
        div.size = [width, height];
        if (div.figure.stack) return void paint(div, div.figure);
        // A legend that wraps anew changes the margin, and is put in its place only by a second drawing.
        Plotly.relayout(div, { autosize: true }).then(() => div.data && Plotly.redraw(div));
      });
      const sights = new IntersectionObserver((entries) => setSeen(entries.at(-1).isIntersecting), { rootMargin: "200px" });
      resizes.observe(div);
      sights.observe(div);
      return () => {
        sights.disconnect();
        resizes.disconnect();
        Plotly.purge(div);
      };
    }, []);
    const access = { role: "figure", "aria-label": label, tabIndex: keys ? 0 : undefined, "data-keys": keys && JSON.stringify(keys) };
    return make("div", { className: "plot", style: { height }, ...access }, make("div", { ref }));
  }

  function Cursor(props) {
    React.useLayoutEffect(() => reachlab.placeCursor(props), [props.frames, props.version]);
    return [make("div", { key: "line", className: "cursor-line" }), make("div", { key: "brush", className: "brush" })];
  }

  // Dash's time for each update grows with the components that it tracks, so it tracks regions and not their insides.
  const contents = new Map(), redraws = new Map();
  reachlab.fill = (id, content) => {
    contents.set(id, content);
    redraws.get(id)?.();
  };

  function built(node) {
    if (Array.isArray(node)) return node.flatMap(built);
    if (!node?.type) return [node];
    const { children, ...props } = node.props;
    const inside = children === null || children === undefined ? [] : built(children);
    return [make(components[node.type] ?? node.type.toLowerCase(), { key: props.id, ...props }, ...inside)];
  }

  function Region({ id, className, tag }) {
    const [, redraw] = React.useReducer((count) => count + 1, 0);
    React.useLayoutEffect(() => void redraws.set(id, redraw), [id]);
    return make(tag, { id, className }, ...built(contents.get(id)));
  }

  const App = ({ children }) => make("div", { className: "app" }, children);
  const Store = () => null;

  const components = (window.reachlab_components = { App, Store, Region, Field, Drawing, Plot, Cursor });
})();
