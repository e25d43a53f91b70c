// Clicks, keys and fields, reported as the gestures that their elements name.
reachlab.data = (element, name) => (element?.dataset[name] === undefined ? undefined : JSON.parse(element.dataset[name]));

// Where a pointer is along a ruler, in the ruler's units.
reachlab.along = (ruler, event) => {
  const [low, high] = reachlab.data(ruler, "ruler");
  const box = ruler.getBoundingClientRect();
  const share = reachlab.data(ruler, "upright") ? (box.bottom - event.clientY) / box.height : (event.clientX - box.left) / box.width;
  return low + share * (high - low);
};

// A ruler with a grain keeps its values on that grain, and between its ends.
reachlab.snap = (ruler, value) => {
  const [low, high] = reachlab.data(ruler, "ruler");
  const grain = reachlab.data(ruler, "grain");
  return grain ? Math.min(Math.max(Number((Math.round(value / grain) * grain).toPrecision(12)), low), high) : value;
};

(() => {
  const { data, send } = reachlab;
  const PAGE_KEYS = { "Ctrl+z": { do: "undo" }, "Ctrl+Shift+z": { do: "redo" }, "Ctrl+y": { do: "redo" }, "Ctrl+s": { do: "save_file" } };
  let slid = null; // the slider in use: its drag's name, and its last gesture

  document.addEventListener("click", (event) => {
    const element = event.target.closest("[data-click], [data-slide]");
    const gesture = data(element, "click");
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target) && (!gesture || !!event.target.closest(".stays-open"));
    if (!gesture) return;
    if ("extend" in gesture) gesture.extend = event.shiftKey || event.ctrlKey || event.metaKey;
    if ("at" in gesture) gesture.at = reachlab.along(element.closest("[data-ruler]"), event);
    if (data(element, "grain")) gesture.value = reachlab.snap(element, reachlab.along(element, event));
    send(gesture);
  });

  document.addEventListener("input", ({ target }) => {
    const gesture = data(target, "change");
    if (target.type === "text") target.typing ??= gesture;
    if (!gesture || target.type !== "range") return;
    const value = data(target, "log") ? Number((10 ** target.value).toPrecision(3)) : Number(Number(target.value).toPrecision(10));
    slid = { drag: slid?.drag ?? crypto.randomUUID(), gesture: { ...gesture, value } };
    reachlab.holding = true;
    const box = target.closest(".parameter")?.querySelector("[type=text]");
    if (box) box.value = value;
    send(slid.gesture, { drag: slid.drag, live: true });
  });

  function letGo() {
    if (!slid) return;
    reachlab.holding = false;
    send(slid.gesture, { drag: slid.drag });
    slid = null;
  }
  // A slider that ends where it began fires no change.
  for (const name of ["pointerup", "pointercancel"]) document.addEventListener(name, () => setTimeout(letGo));

  // What was typed goes to the thing that the box stood for when typing began.
  reachlab.typedIn = (box) => box?.typing && { ...box.typing, value: box.value };
  function commit(box) {
    const gesture = reachlab.typedIn(box);
    box.typing = undefined;
    if (gesture) send(gesture);
  }
  document.addEventListener("focusout", ({ target }) => commit(target));
  document.addEventListener("pointerdown", ({ target }) => target === document.activeElement || commit(document.activeElement), true);

  document.addEventListener("change", ({ target }) => {
    const gesture = data(target, "change");
    if (!gesture) return;
    if (target.type === "range") letGo();
    else if (target.type === "text") commit(target);
    else send({ ...gesture, value: target.type === "checkbox" ? target.checked : target.value });
  });

  function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
    const plain = { Backspace: "Delete", "=": "+" }[key] ?? (key.length === 1 ? key.toLowerCase() : key);
    return (ctrlKey || metaKey ? "Ctrl+" : "") + (shiftKey && /^[a-z]/i.test(plain) ? "Shift+" : "") + plain;
  }

  document.addEventListener("keydown", (event) => {
    const { target } = event;
    const key = nameOf(event);
    if (target.type === "text" && key === "Enter") return commit(target);
    if (target.typing && key === "Escape") {
      event.preventDefault();
      target.typing = undefined;
      target.value = target.dataset.value;
      return;
    }
    const menu = document.querySelector(".menu[open]");
    if (menu && key === "Escape") return void (menu.open = false);
    if (event.altKey || (key === "Enter" && target.matches("button"))) return;
    const named = (element, name) => data(element, name)?.[key];
    const free = !target.matches("[type=text], textarea, select") && !document.querySelector("dialog[open]");
    const item = data(target.closest("[data-id]"), "id");
    const onItem = item && named(target.closest("[data-itemkeys]"), "itemkeys");
    // The keys that start and end a talk come first. Its clicker is in presenting.js.
    const talk = named(document.querySelector("#talk [data-anywhere]"), "anywhere");
    // Every other key acts on what has focus. A slider or a tick box keeps its keys from whatever holds it.
    const focused = !target.matches("input") && (named(target.closest("[data-keys]"), "keys") ?? (onItem && { ...onItem, item }));
    const gesture = (free && (talk || focused)) || (!target.typing && PAGE_KEYS[key]);
    if (!gesture) return;
    event.preventDefault();
    // Focus moves on after a removal, so a held Delete would eat one thing after another.
    if (!(event.repeat && key === "Delete")) send(gesture);
  });
})();
