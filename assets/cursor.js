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
    const width = $("#cursor").clientWidth;
    for (const layer of reachlab.plotly.lineLayers($("#plots"))) {
      const edge = `${share(position) * width + 2}px`;
      layer.style.clipPath = played === null ? "" : `polygon(0 0, ${edge} 0, ${edge} 100%, 0 100%) view-box`;
    }
    const [min, max] = ends();
    if (document.body.classList.contains("presenting")) Object.assign($(".scrub"), { min, max, value: played ?? max });
    const ahead = within(position + RUN / 4);
    if (!frames[position] || (playing && !frames[ahead])) fetchAround(frames[position] ? ahead : position);
    if (!frames[position]) return;
    $(".why").innerHTML = frames[position].html;
    for (const slot of document.querySelectorAll("[data-reads]")) {
      slot.textContent = frames[position].values[reachlab.data(slot, "reads")] ?? "";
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

  // Plotly covers the page while a button is down, so a click is a press and a release in one place.
  document.addEventListener("pointerdown", (press) => {
    const value = press.target.closest("#plots .plot") && pointedAt(press);
    if (value === null) return;
    const group = reachlab.groupAt(press);
    press.target.closest(".plot").focus({ focusVisible: false });
    document.addEventListener("pointerup", (release) => {
      if (Math.abs(release.clientX - press.clientX) < 4) reachlab.send({ ...given.click, value, group });
    }, { once: true });
  });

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
    const action = { " ": "play", ",": "back", ".": "on" }[event.key];
    if (!action || !reachlab.state.session?.presenting || !$(".stage") || event.target.matches("[type=text], [type=checkbox]")) return;
    event.preventDefault();
    document.activeElement.blur();
    act(action);
  });
})();
