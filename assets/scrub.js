// Dragging a number's label sideways changes the number: a grain for every few pixels, and faster further out.
(() => {
  const PIXELS = 5;
  const FASTER_AFTER = 30;
  const FASTER = 5;
  let press = null, dragged = false;

  function valued({ clientX }) {
    const { gesture, at, low, high, grain } = press.scrub;
    const moved = Math.round(Math.abs(clientX - press.x) / PIXELS);
    const grains = Math.sign(clientX - press.x) * (Math.min(moved, FASTER_AFTER) + FASTER * Math.max(moved - FASTER_AFTER, 0));
    const snap = moved > FASTER_AFTER ? FASTER * grain : grain;
    const value = Number((Math.round((at + grains * grain) / snap) * snap).toPrecision(12));
    return { ...gesture, value: Math.min(Math.max(value, low), high) };
  }

  function finish(event) {
    dragged = Boolean(press?.drag);
    if (dragged) {
      reachlab.holding = false;
      reachlab.send(event ? valued(event) : { do: "cancel" }, { drag: press.drag });
    }
    press = null;
  }

  document.addEventListener("pointerdown", (event) => {
    const scrub = event.button === 0 && reachlab.data(event.target.closest("[data-scrub]"), "scrub");
    if (scrub) press = { scrub, x: event.clientX };
  });
  document.addEventListener("pointermove", (event) => {
    if (!press || (!press.drag && Math.abs(event.clientX - press.x) < PIXELS)) return;
    press.drag ??= crypto.randomUUID();
    reachlab.holding = true;
    reachlab.send(valued(event), { drag: press.drag, live: true });
  });
  document.addEventListener("pointerup", finish);
  // The click that ends a drag would put the caret in the label's box.
  document.addEventListener("click", (event) => dragged && event.target.closest("label") && event.detail && event.preventDefault());
  document.addEventListener("pointercancel", () => finish(null));
  document.addEventListener("keydown", (event) => event.key === "Escape" && press && finish(null));
})();
