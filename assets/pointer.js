// Drags by mouse, pen or finger. They paint a ghost and a marker, and report where the thing landed.
(() => {
  const THRESHOLD = 4;
  const OFF_RULER = 44;
  const { data, send } = reachlab;
  let press = null;

  const overlay = (className) => document.body.appendChild(Object.assign(document.createElement("div"), { className }));

  // Carrying something to a target that accepts its kind.
  function carry(source, start) {
    const { kind, gesture, out } = data(source, "drag");
    const box = source.getBoundingClientRect();
    const ghost = overlay("ghost");
    const marker = overlay("marker");
    const width = Math.min(box.width, 160);
    ghost.append(source.cloneNode(true));
    ghost.querySelectorAll("[data-testid]").forEach((element) => element.removeAttribute("data-testid"));
    ghost.style.cssText = `width:${width}px;height:${box.height}px;--hue:${getComputedStyle(source).getPropertyValue("--hue")}`;
    const grip = { x: Math.min(start.clientX - box.left, width - 8), y: start.clientY - box.top };
    if (out) source.classList.add("lifted");

    function aim(event) {
      const target = document.elementsFromPoint(event.clientX, event.clientY).find((element) => data(element, "drop")?.[kind]);
      if (!target) {
        const home = source.closest("[data-home]")?.getBoundingClientRect();
        const near = home && event.clientY > home.top - 8 && event.clientY < home.bottom + 8 && event.clientX < home.right;
        return { gesture: near || event.altKey ? undefined : out };
      }
      const landed = { ...gesture, ...data(target, "drop")[kind] };
      const area = target.getBoundingClientRect();
      if ("copy" in landed) landed.copy = event.altKey;
      if (data(target, "ruler")) landed.value = reachlab.snap(target, reachlab.along(target, event));
      const track = target.querySelector(".track");
      if (!track) return { gesture: landed, area };
      const items = [...track.querySelectorAll("[data-id]")].map((item) => [item, item.getBoundingClientRect()]);
      const [follower, next] = items.find(([, each]) => event.clientX < each.left + each.width / 2) ?? [];
      const left = next?.left ?? items.at(-1)?.[1].right ?? track.getBoundingClientRect().left;
      // Past the last item in sight, a zoomed lane says which one comes next.
      const before = data(follower, "id") ?? data(track, "beyond");
      return { gesture: { ...landed, before }, area: { left: left - 1, top: area.top, width: 2, height: area.height } };
    }

    let aimed, area, alt;
    return {
      move(event) {
        ({ gesture: aimed, area } = aim(event));
        alt = event.altKey;
        ghost.style.translate = `${event.clientX - grip.x}px ${event.clientY - grip.y}px`;
        ghost.dataset.will = aimed?.copy ? "copy" : aimed && aimed === out ? "remove" : "";
        marker.style.cssText = area ? ["left", "top", "width", "height"].map((key) => `${key}:${area[key]}px`).join(";") : "display:none";
      },
      end(event) {
        if (event && event.altKey !== alt) aimed = aim(event).gesture;
        source.classList.remove("lifted");
        ghost.remove();
        marker.remove();
        send((event && aimed) ?? { do: "refresh" });
      },
    };
  }

  // Sliding a handle along its ruler, which is live. The scale is that at the start of the drag.
  function slide(handle, start) {
    const ruler = handle.closest("[data-ruler]");
    const [gesture, at, out, upright] = [data(handle, "slide"), data(handle, "at"), data(handle, "out"), data(ruler, "upright")];
    const [axis, across] = upright ? ["clientY", "clientX"] : ["clientX", "clientY"];
    const perPixel = reachlab.along(ruler, { [axis]: 1 }) - reachlab.along(ruler, { [axis]: 0 });
    const drag = crypto.randomUUID();
    if ("held" in gesture) gesture.held = data(ruler, "ruler");
    const valued = (event) => ({ ...gesture, value: reachlab.snap(ruler, at + (event[axis] - start[axis]) * perPixel) });
    const off = (event) => Boolean(out) && Math.abs(event[across] - start[across]) > OFF_RULER;
    return {
      move(event) {
        handle.classList.toggle("lifted", off(event));
        send(valued(event), { drag, live: true });
      },
      end(event) {
        handle.classList.remove("lifted");
        send(!event ? { do: "cancel" } : off(event) ? out : valued(event), { drag });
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
    const source = event.button === 0 && event.isPrimary && event.target.closest("[data-slide], [data-drag]");
    if (source) press = { source, start: event };
  });
  document.addEventListener("pointermove", (event) => {
    if (!press || !event.isPrimary) return;
    const { source, start } = press;
    if (!press.drag && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < THRESHOLD) return;
    press.drag ??= ("slide" in source.dataset ? slide : carry)(source, start);
    reachlab.holding = true;
    press.drag.move(event);
  });
  document.addEventListener("selectstart", (event) => press && event.preventDefault());
  document.addEventListener("pointerup", finish);
  document.addEventListener("pointercancel", () => finish(null));
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !press?.drag) return;
    event.stopPropagation();
    finish(null);
  }, true);
})();
