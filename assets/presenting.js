// The lab-meeting view: it grows with the screen, and its keys work wherever the focus is.
(() => {
  const HEIGHT = 720, NARROWEST = 960; // the screen on which a talk has the sizes that Python gives it
  const SIZES = /^(size|width|thickness|ticklen|standoff|[xy]shift|\w+width|[lrtb]|gap|pad)$/;
  const presenting = () => reachlab.state.session?.presenting;
  const scale = () => Math.min(innerHeight / HEIGHT, innerWidth / NARROWEST);

  function fit() {
    document.documentElement.style.setProperty("--talk-px", `${scale()}px`);
  }
  fit();
  addEventListener("resize", fit);

  // Some of a plot's settings, with all that is in pixels multiplied.
  function grown(part, by, key = "") {
    if (Array.isArray(part)) return part.map((each) => grown(each, by, key));
    if (typeof part === "number") return SIZES.test(key) ? part * by : part;
    if (key === "dash") return part.replace(/[\d.]+(?=px)/g, (length) => length * by);
    if (!part || typeof part !== "object") return part;
    return Object.fromEntries(Object.entries(part).map(([name, value]) => [name, grown(value, by, name)]));
  }

  function grownFigure({ data, ...rest }, by) {
    const pens = (trace) => ["line", "marker", "error_x", "error_y", "colorbar", "textfont"].filter((key) => key in trace);
    const figure = grown(rest, by);
    ((figure.layout.hoverlabel ??= {}).font ??= {}).size = figure.layout.font.size;
    return { ...figure, data: data.map((trace) => ({ ...trace, ...Object.fromEntries(pens(trace).map((key) => [key, grown(trace[key], by)])) })) };
  }

  const onResize = (listener) => (addEventListener("resize", listener), () => removeEventListener("resize", listener));
  const { Plot } = reachlab_components;
  reachlab_components.Plot = function GrowingPlot({ figure, height, ...props }) {
    const by = React.useSyncExternalStore(onResize, () => (presenting() ? scale() : 0));
    const shown = React.useMemo(() => (by ? grownFigure(figure, by) : figure), [figure, by]);
    return React.createElement(Plot, { ...props, figure: shown, height: height && height * (by || 1) });
  };

  // The overview is the browser's own to open. Whatever is done next closes it.
  const currentTile = () => document.querySelector('#scenes [aria-current="true"]');
  function overview(open) {
    const tile = currentTile() ?? document.querySelector(".tile");
    if (document.body.classList.toggle("overview", open && Boolean(tile))) tile.focus();
  }
  const inOverview = () => document.body.classList.contains("overview");
  document.addEventListener("click", ({ target }) => presenting() && overview(Boolean(target.closest("#talk .count"))));
  document.addEventListener("reachlab:settled", () => presenting() || overview(false));

  function overviewKey(key) {
    if (key === "o" || key === "Escape") return overview(false), true;
    const tiles = [...document.querySelectorAll("#scenes .tile")];
    const columns = Number(tiles[0].parentElement.style.getPropertyValue("--columns"));
    const by = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1, ArrowUp: -columns, ArrowDown: columns }[key];
    const tile = { Home: tiles[0], End: tiles.at(-1) }[key] ?? tiles[tiles.indexOf(document.activeElement) + by];
    tile?.focus();
    return Boolean(by || tile);
  }

  // The strip keeps the scene on screen in sight, and scrolls under one that is carried to its end.
  let followed;
  document.addEventListener("reachlab:settled", () => {
    const tile = currentTile();
    document.body.classList.toggle("with-scenes", Boolean(document.querySelector("#scenes .tiles")));
    if (tile !== followed) (followed = tile)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  document.addEventListener("pointermove", ({ clientX }) => {
    const tiles = reachlab.holding && document.querySelector(".ghost > .tile") && document.querySelector("#scenes .tiles");
    if (!tiles) return;
    const { left, right } = tiles.getBoundingClientRect();
    tiles.scrollLeft += (Math.max(clientX - right + 50, 0) + Math.min(clientX - left - 50, 0)) / 3;
  });

  // A clicker must step on and Space must play, whatever was last touched. Leaving a box sends what was typed in it.
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!presenting() || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || document.querySelector("dialog[open]")) return;
    const typing = target.matches("input.text, textarea");
    if (inOverview() || (key === "o" && !typing)) {
      if (!inOverview()) overview(true);
      else if (!overviewKey(key)) return;
      event.preventDefault();
      return void event.stopPropagation();
    }
    const step = reachlab.data(document.querySelector("#talk [data-clicker]"), "clicker")?.[key];
    if (step ? /Home|End/.test(key) && target.matches("[type=text]") : key !== " " || typing) return;
    event.preventDefault();
    event.stopPropagation();
    target.blur?.();
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = false;
    if (step) reachlab.send(step);
    else if (!event.repeat) document.querySelector(".transport .play")?.click();
  }, true);
})();
