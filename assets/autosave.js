// What the browser keeps: this tab's session for a reload, autosaves for a closed tab, and uploaded files.
(() => {
  const PREFIX = "reachlab.autosave.";
  const MAX_FILE_BYTES = 100e6;
  const { state, send } = reachlab;
  const claimed = new Set();
  let link = null;

  // A tab holds a lock on each piece of work that it has had open, so that no other tab takes it up.
  function claim(work) {
    if (!claimed.has(work)) navigator.locks.request(work, { mode: "shared" }, () => new Promise(() => {}));
    claimed.add(work);
  }

  function autosaves() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => ({ key, ...JSON.parse(localStorage[key]) })).sort((a, b) => b.saved - a.saved);
  }

  reachlab.start = async ({ given }, session) => {
    const open = new Set((await navigator.locks.query()).held.map((lock) => lock.name));
    const own = JSON.parse(sessionStorage.getItem("reachlab.tab"));
    const fragment = location.hash.slice(1);
    const kept = own ?? (given || fragment ? null : autosaves().find((each) => !open.has(each.session.work)));
    const reloaded = performance.getEntriesByType("navigation")[0].type === "reload";
    const shared = Boolean(own) && !reloaded && open.has(own.session.work);
    state.queue = (kept?.queue ?? []).map(({ gesture }) => ({ gesture }));
    if (own) Object.assign(state, JSON.parse(sessionStorage.getItem("reachlab.history")));
    if (shared) Object.assign(state, { past: [], future: [] });
    // On a reload the address may be older than the session, as answers go on arriving until the page is gone.
    if (fragment && !(own && (reloaded || fragment === own.link))) state.queue.push({ gesture: { do: "open_link", fragment } });
    reachlab.begin(session, { do: "resume", saved: kept?.session ?? null, shared, hint: Number(localStorage.getItem("reachlab.hint")) });
  };

  let title = "";
  function keep() {
    if (link === null) return;
    const { drawn, ...session } = state.session;
    // Gestures still on their way are kept too, and made again after a reload.
    const queue = state.queue.filter(({ gesture }) => !["refresh", "cancel"].includes(gesture.do));
    try {
      sessionStorage.setItem("reachlab.tab", JSON.stringify({ session, queue, link }));
      localStorage.setItem("reachlab.hint", Math.max(session.hint, localStorage.getItem("reachlab.hint")));
      const record = { format: 1, saved: Date.now(), title, session, queue };
      if (session.edited || queue.length) localStorage.setItem(PREFIX + session.work, JSON.stringify(record));
    } catch {
      reachlab.tell("The browser has no room to autosave. Save the study, or remove old work in the File menu.", true);
    }
  }

  // Storage is slow, so it waits until the page has been painted.
  let soon = null;
  function keepSoon() {
    soon ??= setTimeout(() => {
      soon = null;
      keep();
    }, 150);
  }
  document.addEventListener("reachlab:queued", keepSoon);
  document.addEventListener("reachlab:settled", ({ detail: reply }) => {
    if (reply.link !== link) history.replaceState(null, "", reply.link ? `#${reply.link}` : location.pathname);
    ({ link, title } = reply);
    claim(state.session.work);
    keepSoon();
    if (reply.forget) caches.open("reachlab").then((cache) => cache.delete(`/files/${reply.forget}`));
  });
  addEventListener("pagehide", () => {
    keep();
    const recent = (steps) => steps.slice(-Math.floor(1e6 / state.session.study.length) || steps.length);
    sessionStorage.setItem("reachlab.history", JSON.stringify({ past: recent(state.past), future: recent(state.future) }));
  });
  addEventListener("hashchange", ({ newURL }) => {
    const fragment = new URL(newURL).hash.slice(1);
    if (!fragment || fragment === link) return;
    link = fragment;
    send({ do: "open_link", fragment });
  });

  function listAutosaves(list) {
    const element = (tag, properties, ...children) => {
      const made = Object.assign(document.createElement(tag), properties);
      made.append(...children);
      return made;
    };
    const rows = autosaves().filter((each) => each.session.work !== state.session.work).map(({ key, title, saved, session }) => {
      const when = new Date(saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const open = element("button", { className: "menu-item" }, title, element("small", {}, when));
      open.dataset.click = JSON.stringify({ do: "open_autosave", saved: session });
      const remove = element("button", { className: "quiet icon-button trash", title: "Delete this autosave", ariaLabel: "Delete this autosave" });
      remove.onclick = (event) => {
        event.stopPropagation();
        if (confirm(`Delete the autosave “${title}” for good?`)) localStorage.removeItem(key);
        listAutosaves(list);
      };
      return element("div", { className: "row" }, open, remove);
    });
    list.replaceChildren(...(rows.length ? [element("h3", {}, "Earlier work in this browser"), ...rows] : []));
  }
  document.addEventListener("toggle", ({ target }) => target.open && target.querySelectorAll(".autosaves").forEach(listAutosaves), true);

  // Python asks for an upload when it first needs it, and again if it has since let go of it.
  reachlab.uploadAgain = async (key) => {
    const file = await caches.match(`/files/${key}`);
    await fetch(`/files/${key}`, file ? { method: "PUT", body: await file.blob() } : { method: "DELETE" });
  };

  async function open(file) {
    if (file.size > MAX_FILE_BYTES) return reachlab.tell(`${file.name} is larger than the limit of 100 MB.`, true);
    const key = crypto.randomUUID();
    try {
      await (await caches.open("reachlab")).put(`/files/${key}`, new Response(file));
      send({ do: "open_file", key, name: file.name });
    } catch (error) {
      reachlab.tell(`${file.name} cannot be read: ${error.message}`, true);
    }
  }
  document.addEventListener("change", ({ target }) => {
    if (target.type === "file" && target.files.length) open(target.files[0]).then(() => (target.value = ""));
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  });
})();
