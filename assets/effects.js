// What a reply asks of the browser besides repainting: a message, a download, the clipboard, a dialog, the mode.
(() => {
  const { state, send } = reachlab;
  let timer, press = null;

  // `action` is what a button in the message does.
  reachlab.tell = (text, problem = false, action = null, label = "Undo") => {
    const toast = document.querySelector(".toast") ?? document.createElement("div");
    Object.assign(toast, { className: `toast${problem ? " problem" : ""}`, popover: "manual", role: problem ? "alert" : "status" });
    (document.querySelector("dialog[open]") ?? document.body).append(toast);
    toast.textContent = text;
    if (action) {
      const button = Object.assign(document.createElement("button"), { textContent: label, onclick: action });
      toast.appendChild(button).dataset.testid = label === "Undo" ? "undo-removal" : "offer";
    }
    toast.onclick = () => toast.remove();
    toast.showPopover();
    clearTimeout(timer);
    timer = setTimeout(() => toast.remove(), problem ? 15000 : action ? 10000 : 4000);
    return toast;
  };

  // One press of the pointer can make two gestures: it leaves a box, and it clicks.
  addEventListener("pointerdown", () => (press = Symbol()), true);
  addEventListener("pointerup", () => setTimeout((ended) => press === ended && (press = null), 0, press), true);
  document.addEventListener("reachlab:queued", ({ detail: entry }) => (entry.press = press));

  // A problem goes with the next thing that is done after it could be read. An offer to undo goes with the next step.
  function dismiss({ to: entry, undoable, restored }) {
    const toast = document.querySelector(".toast");
    const { waiting = [], during } = toast?.cause ?? {};
    const unread = entry.gesture.do === "refresh" || waiting.includes(entry) || (during && during === entry.press);
    if (toast?.matches(".problem") ? !unread : toast?.querySelector("button") && (undoable || restored)) toast.remove();
  }

  document.addEventListener("reachlab:reply", ({ detail: reply }) => {
    dismiss(reply);
    const dialog = document.getElementById("dialog");
    if (state.session.dialog && !dialog.open) dialog.showModal();
    if (!state.session.dialog && dialog.open) dialog.close();
    const undo = reply.offer_undo && reply.undoable ? () => send({ do: "undo" }) : null;
    if (reply.problem) reachlab.tell(reply.problem, true).cause = { waiting: [...state.queue], during: reply.to.press };
    else if (reply.offer) reachlab.tell(reply.notice, false, () => send(reply.offer.gesture), reply.offer.label);
    else if (reply.notice) reachlab.tell(reply.notice, false, undo);
    if (reply.download) Object.assign(document.createElement("a"), { href: reply.download, download: "" }).click();
    if (reply.copy_text) navigator.clipboard.writeText(reply.copy_text).catch(() => prompt("Copy it from here:", reply.copy_text));
    if (reply.copy) {
      const link = `${location.origin}${location.pathname}#${reply.copy}`;
      navigator.clipboard.writeText(link).catch(() => reachlab.tell("The link is in the address bar; copy it from there."));
    }
    const due = reachlab.data(document.querySelector("[data-now]"), "now");
    if (due && !state.queue.length && !reply.problem) send(due);
  });

  document.addEventListener("reachlab:settled", ({ detail: reply }) => {
    const classes = document.body.classList;
    const { presenting } = state.session;
    // A browser may refuse full screen, and the view works without it.
    if (presenting && !classes.contains("presenting")) {
      document.documentElement.requestFullscreen().catch(() => {});
      document.querySelector(".toast")?.remove();
    }
    if (!presenting && document.fullscreenElement === document.documentElement) document.exitFullscreen();
    classes.toggle("presenting", presenting);
    classes.toggle("dark", reply.dark);
    classes.toggle("no-undo", !state.past.length);
    classes.toggle("no-redo", !state.future.length);
  });

  document.addEventListener("cancel", (event) => {
    if (event.target.id !== "dialog") return;
    event.preventDefault();
    send({ do: "show_dialog" });
  }, true);
  document.addEventListener("fullscreenchange", () => {
    const reaching = document.querySelector(".task:not([data-phase=ready], [data-phase=done])"); // where Esc only pauses
    if (!document.fullscreenElement && state.session.presenting && !reaching) send({ do: "toggle_presenting", to: false });
  });
})();
