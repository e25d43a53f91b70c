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

  let revision = 0;
  const differ = (trace, other) =>
    ["x", "y"].some((key) => trace[key].length !== other[key].length || trace[key].some((value, at) => (value === null) !== (other[key][at] === null) || Math.abs(value - other[key][at]) > 1e-12));

  // When only lines have moved, only they are painted. A drag keeps the y axes while its lines fit them.
  function paint(div, figure) {
    const { data } = figure;
    const layout = structuredClone(figure.layout);
    div.figure = figure;
    const dragging = reachlab.holding && div.drawn;
    for (const [name, axis] of dragging ? Object.entries(layout) : []) {
      const held = name.startsWith("yaxis") && div.layout[name]?.range;
      if (held && held[0] <= axis.range[0] && axis.range[1] <= held[1]) axis.range = [...held];
    }
    div.provisional = dragging && figure;
    div.size ??= [div.clientWidth, div.clientHeight];
    const scenery = figure.stack && reachlab.stacked(layout, figure.stack, div.size);
    div.dispatchEvent(new Event("reachlab:painting", { bubbles: true }));
    const { shapes, ...rest } = layout;
    const frame = JSON.stringify([rest, data.map(({ x, y, ...style }) => (scenery ? kindOf(style) : style))], (key, value) => (scenery && key === "range" ? undefined : value));
    const drawn = { frame, marks: JSON.stringify(shapes) }, marksMoved = drawn.marks !== div.drawn?.marks;
    const linesOnly = frame === div.drawn?.frame && (dragging || !marksMoved) && data.every((trace) => !trace.type);
    // Plotly's marks wait for the end of a drag.
    for (const layer of reachlab.plotly.markLayers(div)) layer.style.visibility = linesOnly && marksMoved ? "hidden" : "";
    if (!(linesOnly && (scenery ? movedInPlace(div, data, layout) : animated(div, data)))) {
      div.drawn = drawn;
      layout.datarevision = ++revision;
      Plotly.react(div, data.map((trace, index) => ({ ...trace, uid: `n${index}` })), layout, CONFIG);
    }
    if (scenery) scenery(div);
  }

  const handOver = (div, data) => data.forEach((trace, index) => Object.assign(div.data[index], trace));
  const kindOf = ({ name, legendgroup, meta, showlegend, fillcolor, line, ...kind }) => [kind, line?.shape];
  const penOf = ({ line, fillcolor }) => JSON.stringify([line, fillcolor]);

  // Plotly's own hover and zoom would not know of lines that are moved in place, but a stack uses neither.
  function movedInPlace(div, data, layout) {
    const rescaled = reachlab.plotly.rescale(div, layout);
    const changed = data.map((trace, index) => rescaled(trace) || penOf(trace) !== penOf(div.data[index]));
    const moved = [...data.keys()].filter((index) => changed[index] || differ(data[index], div.data[index]));
    handOver(div, data);
    return reachlab.plotly.moveLines(div, moved) || (!changed.includes(true) && animated(div, data));
  }

  // The lines are handed over first, so that a frame still to be painted can never bring back older ones.
  function animated(div, data) {
    handOver(div, data);
    return Plotly.animate(div, { data: data.map(() => ({})), traces: [...data.keys()] }, AT_ONCE).catch(() => {}); // a newer one interrupts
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
