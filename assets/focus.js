// Keeps the keyboard's place: when what had the focus goes, the focus passes to what stands for it.
(() => {
  const HEIRS = ':is(button, summary, [tabindex="0"]):not(:disabled, .trash, [tabindex="-1"])';
  let last = null;

  const usable = (element) => element?.isConnected && element !== document.body && !element.disabled && element.checkVisibility();
  const ancestorsOf = (element) => (element.parentElement ? [element.parentElement, ...ancestorsOf(element.parentElement)] : []);

  document.addEventListener("focusin", ({ target }) => {
    if (target.closest(".toast")) return;
    const menuName = target.closest(".menu")?.querySelector("summary").dataset.testid;
    last = { element: target, menuName, box: target.getBoundingClientRect(), ancestors: ancestorsOf(target) };
  });
  // Focus that was put down on purpose, by a click on the background, stays down.
  document.addEventListener("focusout", ({ target }) =>
    setTimeout(() => {
      if (last?.element === target && usable(target) && document.activeElement === document.body) last = null;
    }));

  // The same thing drawn anew, the menu that it was in, or else the nearest button in what is left around it.
  function heirOf({ element, menuName, box, ancestors }) {
    const menu = menuName && document.querySelector(`summary[data-testid="${menuName}"]`);
    const lanes = ancestors.find((each) => each.matches(".lanes"))?.querySelector('[tabindex="0"]');
    const known = [element, element.id && document.getElementById(element.id), menu, lanes].find(usable);
    if (known) return known;
    const away = (other) => Math.hypot(other.getBoundingClientRect().x - box.x, other.getBoundingClientRect().y - box.y);
    for (const ancestor of ancestors.filter((each) => each.isConnected)) {
      const heirs = [...ancestor.querySelectorAll(HEIRS)].filter(usable);
      if (heirs.length) return heirs.reduce((best, other) => (away(other) < away(best) ? other : best));
    }
  }

  // What inherits the focus after a removal was not chosen, so Delete spares it until the user has moved on.
  let inherited = false, pressed = false;
  addEventListener("pointerdown", (event) => ([inherited, pressed] = [false, event.buttons === 1]), true);
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => (pressed = false), true);
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (/^(Arrow.*|Tab|Enter|Home|End| )$/.test(key)) inherited = false;
    if (!/^(Delete|Backspace)$/.test(key) || target.matches("input, textarea")) return;
    if (inherited && (reachlab.state.queue.length || !target.matches(".chosen"))) event.stopPropagation();
    inherited = true;
  }, true);

  // Keys act on what has the focus, so in the lanes it goes to what is highlighted.
  function followHighlight() {
    const stop = document.activeElement.closest(".lanes .lane:not(.hidden) .stop:not(.chosen)");
    const highlighted = document.querySelector('.lanes .stop[tabindex="0"]');
    if (!stop || !highlighted || stop === highlighted) return;
    if (highlighted.matches(".chosen") || (stop.matches(".name") && !inherited)) highlighted.focus({ preventScroll: true });
    else inherited = true;
  }
  // A press that selects nothing, on a block's angle or with another button, leaves the focus where it is.
  addEventListener("mousedown", (event) => event.target.closest(event.button ? ".lanes .stop" : ".item button") && event.preventDefault());

  document.addEventListener("reachlab:settled", ({ detail: reply }) => {
    if (reply.offer_undo && !reachlab.state.queue.length) inherited = true;
    const named = reply.focus && document.getElementById(`stop-${reply.focus}`);
    if (named) named.focus({ preventScroll: true });
    else if (last && !reachlab.state.session.presenting && !usable(document.activeElement)) heirOf(last)?.focus({ preventScroll: true });
    if (!reachlab.state.queue.length && !pressed) followHighlight();
  });
})();
