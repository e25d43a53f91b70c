// The workbench's cursor, and playback. Python draws the frames; this fetches them in runs and swaps them in.
(() => {
  const RUN = 120;
  const $ = (selector) => document.querySelector(selector);
  let given = null, frames = {}, asked = 0, waiting = null;
  let pointed = null, played = null, playing = null, work = null;

  const ends = () => [Math.ceil(given.span[0]), Math.floor(given.span[1])];
  const within = (position) => Math.min(Math.max(position, ends()[0]), ends()[1]);
  const share = (position) => (position - given.span[0]) / (given.span[1] - given.span[0]);

  function fetchAround(position) {
    if (reachlab.state.queue.length || (waiting && performance.now() - waiting < 3000)) return;
    const sparse = !playing && given.span[1] - given.span[0] > 2000; // one pixel is then many steps
    const [behind, ahead] = sparse ? [0, 0] : playing ? [0, RUN] : [RUN / 4, RUN / 4];
    const first = within(Math.min(position - behind, ends()[1] - behind - ahead));
    waiting = performance.now();
    reachlab.set("frames-request", { data: { n: ++asked, first, last: within(first + behind + ahead) } });
  }

  function paint() {
    if (!$(".stage") || !given) return;
    const position = within(played ?? pointed ?? given.at);
    $("#cursor").style.setProperty("--at", share(position));
    const edge = played === null ? null : `${share(position) * $("#cursor").clientWidth + 2}px`;
    for (const layer of reachlab.plotly.lineLayers($("#plots"))) {
      layer.style.clipPath = edge ? `polygon(0 0, ${edge} 0, ${edge} 100%, 0 100%) view-box` : "";
    }
    const [min, max] = ends();
    if (document.body.classList.contains("presenting")) Object.assign($(".scrub"), { min, max, value: played ?? max });
    const ahead = within(position + RUN / 4);
    if (!frames[position] || (playing && !frames[ahead])) fetchAround(frames[position] ? ahead : position);
    if (!frames[position]) return;
    const { html, values } = frames[position];
    if ($(".why").shown !== html) Object.assign($(".why"), { innerHTML: html, shown: html });
    for (const slot of document.querySelectorAll("[data-reads]")) {
      const value = values[reachlab.data(slot, "reads")] ?? "";
      if (slot.textContent !== value) slot.textContent = value;
    }
  }

  reachlab.placeCursor = (props) => {
    given = props;
    frames = { ...props.frames };
    [asked, waiting] = [asked + 1, null]; // an answer still on its way is about an older study
    const { session } = reachlab.state;
    if (!session.presenting || work !== `${session.work} ${session.scene}`) pause(null);
    work = `${session.work} ${session.scene}`;
    queueMicrotask(paint);
  };
  reachlab.receiveFrames = ({ n, frames: more }) => {
    if (n !== asked) return;
    frames = { ...(Object.keys(frames).length > 20 * RUN ? given.frames : frames), ...more };
    waiting = null;
    paint();
  };
  document.addEventListener("reachlab:idle", paint);

  function pointedAt(event) {
    if (!given || !event.target.closest?.("#plots, .track") || (event.type === "pointermove" && event.buttons)) return null;
    const { left, width } = $("#cursor").getBoundingClientRect();
    const part = (event.clientX - left) / width;
    return part < 0 || part > 1 ? null : within(Math.round(given.span[0] + part * (given.span[1] - given.span[0])));
  }
  document.addEventListener("pointermove", (event) => {
    if (pointed !== (pointed = pointedAt(event))) paint();
  });
  document.addEventListener("keydown", () => (pointed = null));

  // A click leaves the cursor, a drag zooms to the steps that it crosses, and a double click shows them all.
  let press = null;
  const partAt = ({ clientX }) => {
    const { left, width } = $("#cursor").getBoundingClientRect();
    return Math.min(Math.max((clientX - left) / width, 0), 1);
  };
  const brushed = (event) => Math.abs(event.clientX - press.event.clientX) >= 4 && [partAt(press.event), partAt(event)].sort((a, b) => a - b);
  const onPlots = ({ target }) => target.closest?.("#plots") && !target.closest("button");
  function endPress() {
    press = null;
    $(".brush")?.removeAttribute("style");
  }
  document.addEventListener("pointerdown", (event) => {
    const value = onPlots(event) && event.button === 0 ? pointedAt(event) : null;
    if (value === null) return;
    press = { event, click: { ...given.click, value, group: reachlab.groupAt(event) } };
    $("#plots .plot").focus({ focusVisible: false });
  });
  document.addEventListener("pointermove", (event) => {
    const parts = press && brushed(event);
    if (parts) $(".brush").style.cssText = `left: ${100 * parts[0]}%; right: ${100 * (1 - parts[1])}%`;
  });
  document.addEventListener("pointerup", (event) => {
    if (!press) return;
    const [low, high] = (brushed(event) || []).map((part) => given.span[0] + part * (given.span[1] - given.span[0]));
    reachlab.send(low === undefined ? press.click : { ...given.zoom, low, high });
    endPress();
  });
  document.addEventListener("pointercancel", endPress);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && endPress());
  document.addEventListener("dblclick", (event) => onPlots(event) && reachlab.send(given.zoom));

  function pause(position = played) {
    clearInterval(playing);
    [playing, played] = [null, position];
    $(".transport")?.classList.remove("playing");
  }

  function play() {
    const [first, last] = ends();
    const stride = Math.ceil((last - first) / 600); // so that no playback lasts much over a minute
    if (played === null || played >= last) played = first;
    $(".transport").classList.add("playing");
    playing = setInterval(() => {
      if (!$(".stage")) return pause(null);
      const stop = $(".stops").checked ? given.stops.find((each) => each > played && each <= played + stride) : undefined;
      played = stop ?? within(played + stride);
      if (stop !== undefined || played === ends()[1]) pause();
      paint();
    }, 100);
  }

  const ACTIONS = {
    play: () => (playing ? pause() : play()),
    back: () => pause(within((played ?? ends()[1]) - 1)),
    on: () => pause(played === null ? ends()[0] : within(played + 1)),
  };
  function act(action) {
    ACTIONS[action]();
    paint();
  }
  document.addEventListener("click", ({ target }) => target.dataset.playback && act(reachlab.data(target, "playback")));
  document.addEventListener("input", ({ target }) => {
    if (!target.matches(".scrub")) return;
    pause(Number(target.value));
    paint();
  });
  document.addEventListener("keydown", (event) => {
    const action = { ",": "back", ".": "on" }[event.key];
    if (!action || !reachlab.state.session?.presenting || !$(".stage") || event.target.matches("[type=text], [type=checkbox]")) return;
    event.preventDefault();
    document.activeElement.blur();
    act(action);
  });
})();
