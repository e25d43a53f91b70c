// Gives a talk from its file. It stands in for assets/00-queue.js: a gesture picks among pictures that Python drew beforehand.
reachlab.announce = (name, detail) => document.dispatchEvent(new CustomEvent(`reachlab:${name}`, { detail }));
crypto.randomUUID ??= () => String(Math.random()); // which a page has only from disk or over HTTPS

(() => {
  const slides = JSON.parse(document.getElementById("slides").textContent);
  const state = (reachlab.state = { session: null, queue: [] });
  const painted = new Map();
  let wanted = { scene: 0 }; // and perhaps `answered`, a `slider` at a `value`, the cursor `at` a step, and a `zoom`
  let frames = {};

  const { inflated } = reachlab;
  const unpacked = (text) => inflated(text).json();
  const overview = inflated(document.getElementById("overview").textContent).text();

  // A region as the viewer is looking at it. Lanes, plots and the cursor all take the zoom.
  function looked(json, { scene, answered, at, zoom }) {
    return JSON.parse(json, (_, node) => {
      const props = node?.props;
      if (props?.["data-answered"]) props["data-answered"] = String(Boolean(answered));
      else if (props?.["aria-current"]) props["aria-current"] = String(props.id === `stop-scene-${scene}`);
      else if (node?.type === "Cursor") Object.assign(props, { at: at ?? props.at, span: zoom ?? props.span });
      else if (zoom && props?.figure?.stack) Object.assign(props.figure.layout.xaxis, { range: zoom, tickvals: null, ticktext: null });
      else if (zoom && props?.className === "track") props.style = { "--low": zoom[0], "--high": zoom[1] };
      return node;
    });
  }

  async function show(change, anew = false) {
    const now = (wanted = { ...(anew ? {} : wanted), ...change });
    const { kept, sliders } = slides[now.scene];
    const moved = sliders[now.slider]?.[now.value];
    state.queue = [now];
    const [base, other] = await Promise.all([kept, moved].map((each) => each && unpacked(each.regions)));
    const held = await unpacked((moved ?? kept).frames);
    const scenes = await overview;
    if (now !== wanted) return;
    if (now.scene !== state.session?.scene) {
      painted.clear();
      reachlab.dash.renderNow(() => reachlab.fill("page", null));
    }
    frames = held;
    Object.assign(state, { session: { presenting: true, scene: now.scene }, queue: [] });
    document.body.classList.toggle("zoomed", Boolean(now.zoom));
    reachlab.dash.renderNow(() => {
      for (const [id, json] of Object.entries({ ...base, ...other, scenes })) {
        const version = id === "page" ? json : `${json} ${now.zoom} ${id === "cursor" && now.at} ${id === "talk" && now.answered}`;
        if (painted.get(id) !== version) reachlab.fill(id, looked(json, now));
        painted.set(id, version);
      }
    });
    if (!reachlab.holding) requestAnimationFrame(() => reachlab.holding || reachlab.announce("idle"));
  }

  function showScene(scene, answered = false) {
    if (!slides[scene]) return;
    history.replaceState(null, "", slides.length > 1 ? `#${scene + 1}` : "");
    show({ scene, answered }, true);
  }
  const sceneInAddress = () => Math.min(Math.max(parseInt(location.hash.slice(1)) || 1, 1), slides.length) - 1;

  // A question and its answer are a step each.
  function step({ by }) {
    if (slides[wanted.scene].asks && wanted.answered !== by > 0) show({ answered: by > 0 });
    else showScene(wanted.scene + by, by < 0);
  }

  const GESTURES = {
    step_scene: step,
    show_scene: ({ index }) => showScene(index),
    move_slider: ({ slider, value }) => show({ slider, value }),
    set_cursor: ({ value }) => show({ at: value }),
    set_zoom: ({ low, high }) => show({ zoom: low === undefined ? null : [low, Math.max(high, low + 2)] }),
    full_screen: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
  };
  reachlab.send = (gesture) => GESTURES[gesture.do]?.(gesture);

  // The cursor asks for a run of frames. A long design has one only every few steps, and the nearest stands in.
  reachlab.set = (_, { data: { n, first, last } }) => {
    const held = Object.keys(frames).map(Number);
    const nearest = (position) => held.reduce((best, each) => (Math.abs(each - position) < Math.abs(best - position) ? each : best));
    const positions = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    queueMicrotask(() => reachlab.receiveFrames({ n, frames: Object.fromEntries(positions.map((each) => [each, frames[each] ?? frames[nearest(each)]])) }));
  };

  addEventListener("hashchange", () => showScene(sceneInAddress()));
  addEventListener("DOMContentLoaded", async () => {
    const plotly = await inflated(document.getElementById("plotly").textContent).text();
    document.head.appendChild(document.createElement("script")).textContent = plotly;
    await Promise.allSettled([...document.fonts].map((font) => font.load())); // Plotly measures its text as it draws
    const regions = [["talk", "section"], ["page", "main"], ["scenes", "nav"]].map(([id, tag]) => React.createElement(reachlab_components.Region, { id, tag }));
    reachlab.dash.renderNow(() => ReactDOM.createRoot(document.querySelector(".app")).render(React.createElement(React.Fragment, null, ...regions)));
    showScene(sceneInAddress());
  });
})();
