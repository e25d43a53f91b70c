// Drags by mouse, pen or finger. They paint a ghost and a marker, and report where the thing landed.
(() => {
  const THRESHOLD = 4;
  const FAR = 44; // how far from its place a thing must be dragged to be removed
  const BESIDE = 16; // how far beside a ruler the pointer still counts as on it
  const { data, send } = reachlab;
  let press = null;

  const overlay = (className) => document.body.appendChild(Object.assign(document.createElement("div"), { className }));
  const accepting = (kind) => (element) => data(element, "drop")?.[kind];

  // A copy of the source that follows the pointer and says what a release would do, and a marker where it would land.
  function ghostOf(source, start) {
    const box = source.getBoundingClientRect();
    const [ghost, marker] = [overlay("ghost"), overlay("marker")];
    const width = Math.min(Math.max(box.width, 16), 160);
    ghost.append(source.cloneNode(true));
    for (const element of ghost.querySelectorAll("*")) {
      for (const name of ["id", "data-id", "data-testid"]) element.removeAttribute(name);
    }
    ghost.style.cssText = `width:${width}px;height:${box.height}px;--hue:${getComputedStyle(source).getPropertyValue("--hue")}`;
    const grip = { x: Math.min(start.clientX - box.left, width - 8), y: start.clientY - box.top };
    return {
      show(event, will, area, shown = true) {
        ghost.hidden = !shown;
        ghost.style.translate = `${event.clientX - grip.x}px ${event.clientY - grip.y}px`;
        ghost.dataset.will = will;
        marker.style.cssText = area ? ["left", "top", "width", "height"].map((key) => `${key}:${area[key]}px`).join(";") : "display:none";
      },
      remove: () => [ghost, marker].forEach((each) => each.remove()),
    };
  }

  // The gesture of a drop on this target, and the area to mark.
  function landing(source, target, event) {
    const { kind, gesture } = data(source, "drag");
    const landed = { ...gesture, ...data(target, "drop")[kind] };
    if ("copy" in landed) landed.copy = event.altKey;
    if (data(target, "ruler")) landed.value = reachlab.snap(target, reachlab.along(target, event));
    const gap = target.matches(".lane") ? reachlab.gapIn(target, kind, source, event) : { area: target.getBoundingClientRect() };
    return { gesture: { ...landed, ...gap.place }, area: gap.area };
  }

  // Carrying something to a target that accepts its kind. Its `out` gesture is sent if it is left far from any.
  function carry(source, start) {
    const { kind, out } = data(source, "drag");
    const ghost = ghostOf(source, start);
    const lanes = reachlab.dragOverLanes(kind, () => show(latest));
    let latest = start, aimed;
    if (out) source.classList.add("lifted");

    function aim(event) {
      const under = ({ clientX, clientY }) => document.elementsFromPoint(clientX, clientY).find(accepting(kind));
      const target = under(event) ?? under(lanes.towards(event));
      if (target) return landing(source, target, event);
      return { gesture: event.altKey || lanes.distance(event) < FAR ? undefined : out };
    }

    function show(event) {
      const { gesture, area } = aim(event);
      [latest, aimed] = [event, gesture];
      reachlab.askEarly(gesture);
      ghost.show(event, gesture?.copy ? "copy" : gesture && gesture === out ? "remove" : "", area);
    }

    return {
      move(event) {
        lanes.follow(event);
        show(event);
      },
      end(event) {
        if (event && event.altKey !== latest.altKey) show(event);
        source.classList.remove("lifted");
        lanes.stop();
        ghost.remove();
        send((event && aimed) ?? { do: "refresh" });
      },
    };
  }

  // Sliding a handle along its ruler, which is live. The scale is that at the start of the drag.
  // A handle that can also be carried (`drag`) goes over to the nearest ruler that accepts it.
  function slide(handle, start) {
    const ruler = handle.closest("[data-ruler]");
    const [gesture, at, out, upright] = [data(handle, "slide"), data(handle, "at"), data(handle, "out"), data(ruler, "upright")];
    const [axis, across, low, high] = upright ? ["clientY", "clientX", "left", "right"] : ["clientX", "clientY", "top", "bottom"];
    const perPixel = reachlab.along(ruler, { [axis]: 1 }) - reachlab.along(ruler, { [axis]: 0 });
    const drag = crypto.randomUUID();
    const kind = data(handle, "drag")?.kind;
    const rulers = kind ? [...document.querySelectorAll("[data-ruler]")].filter(accepting(kind)) : [ruler];
    const ghost = out && ghostOf(handle, start);
    if ("held" in gesture) gesture.held = data(ruler, "ruler");
    const valued = (event) => ({ ...gesture, value: reachlab.snap(ruler, at + (event[axis] - start[axis]) * perPixel) });

    // Nothing, while the handle is on its own ruler.
    function elsewhere(event) {
      if (!out) return undefined;
      const away = (each) => Math.max(each.getBoundingClientRect()[low] - event[across], event[across] - each.getBoundingClientRect()[high]);
      const nearest = rulers.reduce((best, each) => (away(each) < away(best) ? each : best));
      if (away(nearest) > BESIDE && Math.abs(event[across] - start[across]) > FAR) return { gesture: out };
      return nearest === ruler ? undefined : landing(handle, nearest, event);
    }

    return {
      move(event) {
        const other = elsewhere(event);
        handle.classList.toggle("lifted", Boolean(other));
        ghost?.show(event, other?.gesture.copy ? "copy" : other?.gesture === out ? "remove" : "", other?.area, Boolean(other));
        send(other ? valued(start) : valued(event), { drag, live: true });
      },
      end(event) {
        handle.classList.remove("lifted");
        ghost?.remove();
        send(event ? (elsewhere(event)?.gesture ?? valued(event)) : { do: "cancel" }, { drag });
      },
    };
  }

  function finish(event) {
    const drag = press?.drag;
    press = null;
    if (!drag) return;
    reachlab.holding = false;
    drag.end(event);
    // The click that ends a drag is no gesture of its own.
    const swallow = (click) => click.stopPropagation();
    addEventListener("click", swallow, { capture: true, once: true });
    for (const name of ["pointerdown", "keydown"]) {
      addEventListener(name, () => removeEventListener("click", swallow, true), { capture: true, once: true });
    }
  }

  document.addEventListener("pointerdown", (event) => {
    const source = event.button === 0 && event.isPrimary && event.target.closest("[data-slide], [data-drag], .divider");
    if (source) press = { source, start: event };
  });
  document.addEventListener("pointermove", (event) => {
    if (!press || !event.isPrimary) return;
    const { source, start } = press;
    if (!press.drag && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < THRESHOLD) return;
    press.drag ??= (source.matches(".divider") ? reachlab.dragDivider : "slide" in source.dataset ? slide : carry)(source, start);
    reachlab.holding = true;
    press.drag.move(event);
  });
  // A removal may bring another bin under the pointer, which the second half of a double click is not meant for.
  let lastBin;
  addEventListener("click", (event) => {
    const bin = event.target.closest(".trash")?.dataset.click;
    if (event.detail > 1 && bin && lastBin && bin !== lastBin) event.stopPropagation();
    else lastBin = bin;
  }, true);
  document.addEventListener("selectstart", (event) => press && event.preventDefault());
  document.addEventListener("pointerup", finish);
  document.addEventListener("pointercancel", () => finish(null));
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !press?.drag) return;
    event.stopPropagation();
    finish(null);
  }, true);
})();
