// The divider under the lanes. Where it stands belongs to this browser window, not to the study.
(() => {
  const KEY = "reachlab:lanes-room";
  const FOLDED = 0; // lanes.css leaves room for one lane
  const LEAST_PLOTS = 180;
  const STRIDE = 32;
  const lanes = () => document.querySelector(".lanes");
  let room = JSON.parse(sessionStorage.getItem(KEY)); // in pixels; null leaves it to lanes.css
  let unfolded = null;

  function set(pixels) {
    const most = lanes() ? lanes().clientHeight + document.querySelector(".panels").clientHeight - LEAST_PLOTS : Infinity;
    room = pixels === null ? null : Math.round(Math.max(Math.min(pixels, most), FOLDED));
    sessionStorage.setItem(KEY, JSON.stringify(room));
    const { style, classList } = document.documentElement;
    style.setProperty("--room", room === null ? "" : `${room}px`);
    classList.toggle("lanes-sized", room !== null);
    classList.toggle("lanes-folded", room === FOLDED);
    document.querySelector(".lane.selected")?.scrollIntoView({ block: "nearest" });
  }
  set(room);

  function fold() {
    if (room === FOLDED) return set(unfolded);
    unfolded = room;
    set(FOLDED);
  }

  reachlab.dragDivider = (_, start) => {
    const [before, height] = [room, lanes().clientHeight];
    return {
      move: (event) => set(height + event.clientY - start.clientY),
      end: (event) => event || set(before),
    };
  };

  document.addEventListener("click", ({ target }) => target.matches(".divider .fold") && fold());
  document.addEventListener("dblclick", ({ target }) => target.matches(".divider") && set(null));
  document.addEventListener("keydown", (event) => {
    const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!way || !event.target.matches(".divider .fold")) return;
    event.preventDefault();
    set(lanes().clientHeight + way * STRIDE);
  });
})();
