// By keyboard the lanes are one stop. The arrows go from item to item, and select as they go.
(() => {
  const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
  const LANES = { ArrowUp: -1, ArrowDown: 1 };
  const { data, send } = reachlab;
  const stopsOf = (lane) => [...lane.querySelectorAll(".stop")];
  const middle = (element) => element.getBoundingClientRect().left + element.getBoundingClientRect().width / 2;
  const current = () => document.querySelector('.lanes .stop[tabindex="0"]');
  let shown, editing = false;

  function go(stop) {
    stop.focus();
    if (!stop.closest(".hidden")) send(data(stop, "click"));
  }

  function along(stop, by) {
    const lane = stop.closest(".lane");
    const stops = stopsOf(lane);
    const next = stops[Math.min(Math.max(stops.indexOf(stop) + by, 0), stops.length - 1)];
    // Python knows the neighbours that are out of sight.
    if (stop.matches(".item") && data(lane.querySelector(".track"), "partial")) send({ do: "select_neighbour", item: data(stop, "id"), along: Math.min(Math.max(by, -1e6), 1e6) });
    else if (next !== stop) go(next);
  }

  function across(stop, by) {
    const lane = stop.closest(".lane")[by < 0 ? "previousElementSibling" : "nextElementSibling"];
    if (!lane) return;
    const [name, ...items] = stopsOf(lane);
    const away = (item) => Math.abs(middle(item) - middle(stop));
    go(stop.matches(".name") || !items.length ? name : items.reduce((best, item) => (away(item) < away(best) ? item : best)));
  }

  const firstBox = () => [':is([data-testid="times"], [data-testid="steps"])', ".cells input", "input", ".actions button"].map((kind) => document.querySelector(`#inspector ${kind}`)).find(Boolean);

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.defaultPrevented) return;
    if (key === "Escape" && target.closest("#inspector")) return current()?.focus();
    const stop = target.closest(".lanes .stop");
    // In a talk the arrows belong to the scenes.
    if (!stop || reachlab.state.session.presenting) return;
    if (key in STEPS) along(stop, STEPS[key]);
    else if (key in LANES) across(stop, LANES[key]);
    else if (key === "Enter" && target === stop) {
      editing = true;
      send(stop.matches(".chosen") ? { do: "refresh" } : data(stop, "click"));
    } else return;
    event.preventDefault();
  });

  // The Tab key goes from the lanes to the inspector, and then on through the plots to the rest of the side.
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Tab" || !event.target.closest(".workbench") || !current()) return;
    const all = [...document.querySelectorAll(".workbench :is(button, input, select, textarea, summary, [tabindex])")];
    const stops = all.filter((each) => each.tabIndex >= 0 && !each.disabled && each.checkVisibility());
    const inspector = stops.filter((each) => each.closest("#inspector"));
    const order = stops.filter((each) => !inspector.includes(each)).flatMap((each) => (each === current() ? [each, ...inspector] : [each]));
    const from = event.target.closest(".lanes") ? current() : event.target;
    const [wanted, usual] = [order, stops].map((list) => list.includes(from) && list[list.indexOf(from) + (event.shiftKey ? -1 : 1)]);
    if (!wanted || (wanted === usual && from === event.target)) return;
    event.preventDefault();
    wanted.focus();
  });

  // Enter leads to the item's values; and whatever has just been selected comes into view.
  document.addEventListener("reachlab:settled", () => {
    if (editing && !reachlab.state.queue.length) {
      const box = firstBox();
      box?.focus();
      box?.select?.();
      editing = false;
    }
    const lane = document.querySelector(".lane.selected");
    const now = `${lane?.id} ${lane && [...lane.parentElement.children].indexOf(lane)} ${reachlab.state.session.selection}`;
    if (now !== shown && !reachlab.holding) lane?.scrollIntoView({ block: "nearest" });
    shown = now;
  });
})();
