// What a reply asks of the browser besides repainting: a message, a download, the clipboard, a dialog, the mode.
(() => {
  const { state, send } = reachlab;
  let timer;

  reachlab.tell = (text, problem = false, offerUndo = false) => {
    const toast = document.querySelector(".toast") ?? document.createElement("div");
    Object.assign(toast, { className: `toast${problem ? " problem" : ""}`, popover: "manual", role: problem ? "alert" : "status" });
    (document.querySelector("dialog[open]") ?? document.body).append(toast);
    toast.textContent = text;
    if (offerUndo) {
      const undo = toast.appendChild(Object.assign(document.createElement("button"), { textContent: "Undo" }));
      Object.assign(undo.dataset, { click: JSON.stringify({ do: "undo" }), testid: "undo-removal" });
    }
    toast.onclick = () => toast.remove();
    toast.showPopover();
    clearTimeout(timer);
    timer = setTimeout(() => toast.remove(), problem ? 15000 : offerUndo ? 10000 : 4000);
  };

  document.addEventListener("reachlab:reply", ({ detail: reply }) => {
    if (reply.undoable) document.querySelector(".toast.problem")?.remove();
    // An offer to undo stands only while its step is the last one.
    if (reply.undoable || reply.restored) document.querySelector(".toast:has(button)")?.remove();
    const dialog = document.getElementById("dialog");
    if (state.session.dialog && !dialog.open) dialog.showModal();
    if (!state.session.dialog && dialog.open) dialog.close();
    if (reply.problem || reply.notice) reachlab.tell(reply.problem ?? reply.notice, Boolean(reply.problem), reply.offer_undo && reply.undoable);
    if (reply.download) Object.assign(document.createElement("a"), { href: reply.download, download: "" }).click();
    if (reply.copy) {
      const link = `${location.origin}/#${reply.copy}`;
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
    if (!presenting && document.fullscreenElement) document.exitFullscreen();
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
    if (!document.fullscreenElement && state.session.presenting) send({ do: "toggle_presenting", to: false });
  });
})();
