// Where a drag lands in the lanes, and how the lanes scroll and pan to meet it.
(() => {
  const EDGE = 14; // the lanes scroll when the pointer is this close to their top or bottom
  const TICK_MS = 30;
  const PAN_TICKS = 16;
  const { data, send } = reachlab;
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  const isBreak = (item) => item.matches(".pause, .day, .rest");

  // A group lands above or below a lane.
  function betweenLanes(lane, { clientY }) {
    const { left, top, bottom, width } = lane.getBoundingClientRect();
    const above = clientY < (top + bottom) / 2;
    const follower = above ? lane : lane.nextElementSibling;
    return { place: { before: data(follower, "drop")?.group.before }, area: { left, top: (above ? top : bottom) - 1, width, height: 2 } };
  }

  // An item lands before the first one whose middle is to the right of the pointer.
  function betweenItems(lane, source, { clientX }) {
    const track = lane.querySelector(".track");
    const { top, height } = lane.getBoundingClientRect();
    const items = [...track.querySelectorAll(".item")];
    const box = (item) => item.getBoundingClientRect();
    // Breaks take no room, so the end of the last block is also the end of the lane.
    const last = isBreak(source) || data(track, "beyond") ? items.length : items.findLastIndex((item) => !isBreak(item)) + 1;
    const stays = items.includes(source) && box(source).left <= clientX && clientX <= box(source).right;
    const follower = stays ? source : items.slice(0, last).find((item) => clientX < box(item).left + box(item).width / 2);
    const left = follower ? box(follower).left : Math.max(box(track).left, ...items.map((item) => box(item).right));
    // Past the last item in sight, a zoomed lane says which one comes next.
    return { place: { before: data(follower, "id") ?? data(track, "beyond") }, area: { left: left - 1, top, width: 2, height } };
  }

  reachlab.gapIn = (lane, kind, source, event) => (kind === "group" ? betweenLanes(lane, event) : betweenItems(lane, source, event));

  // For the length of one drag. `moved` is called when the lanes have moved under a resting pointer.
  reachlab.dragOverLanes = (kind, moved) => {
    const lanes = document.querySelector(".lanes");
    if (!lanes || kind === "scene") return { follow() {}, stop() {}, towards: (event) => event, distance: () => Infinity };
    const box = () => lanes.getBoundingClientRect();
    const more = { above: lanes.scrollTop > 1, below: lanes.scrollHeight - lanes.scrollTop - lanes.clientHeight > 1 };
    let pointer, entered = false, dwelt = 0;

    const level = ({ clientX }) => entered && box().left <= clientX && clientX <= box().right;

    function scroll() {
      const { top, bottom } = box();
      const over = Math.max(pointer.clientY - bottom + EDGE, 0) + Math.min(pointer.clientY - top - EDGE, 0);
      const edge = Math.abs(over) <= EDGE && lanes.clientHeight < 4 * EDGE; // too low a strip to spare its edges
      if (!edge) lanes.scrollTop += clamp(over / 3, -16, 16);
      more.above ||= lanes.scrollTop > 1;
    }

    // While zoomed, resting beside the tracks pans them.
    function pan() {
      const track = lanes.querySelector(".track[data-pan]");
      const { left, right } = track?.getBoundingClientRect() ?? {};
      const inside = box().top <= pointer.clientY && pointer.clientY <= box().bottom;
      const way = inside ? (pointer.clientX > right) - (pointer.clientX < left) : 0;
      dwelt = way ? dwelt + 1 : 0;
      if (way && dwelt % PAN_TICKS === 0 && !reachlab.state.queue.length) send({ ...data(track, "pan"), shift: way / 3 });
    }

    const timer = setInterval(() => {
      if (!pointer || !level(pointer)) return;
      scroll();
      pan();
      moved();
    }, TICK_MS);

    return {
      follow(event) {
        pointer = event;
        entered ||= event.clientY >= box().top;
      },
      stop: () => clearInterval(timer),
      // A pointer that has run past the fold is heading for the lanes there, and stands for the nearest in sight.
      towards(event) {
        if (!level(event)) return event;
        return { clientX: event.clientX, clientY: clamp(event.clientY, more.above ? box().top + 3 : -Infinity, more.below ? box().bottom - 3 : Infinity) };
      },
      distance({ clientX, clientY }) {
        const { top, bottom, right } = box();
        return Math.max(clientX - right, more.above ? 0 : top - clientY, more.below ? 0 : clientY - bottom);
      },
    };
  };
})();
