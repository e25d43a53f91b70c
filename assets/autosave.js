// When work is stored, and which work a tab starts with. A tab's own session and history are in sessionStorage.
(() => {
  const { state, archive } = reachlab;
  let link = null;
  let shown = null; // the last settled session, with the words and the digest that Python gave it
  let setAside = null; // the same for the speaker's own work, during a talk
  let untouched = false; // whether the screen has only the example, which nobody asked for

  reachlab.start = async ({ given, pages }, session) => {
    const held = await archive.held();
    const own = JSON.parse(sessionStorage.getItem("reachlab.tab"));
    const reloaded = performance.getEntriesByType("navigation")[0].type === "reload";
    let saved = own?.session, queue = own?.queue, stored = null;
    if (own) {
      Object.assign(state, JSON.parse(sessionStorage.getItem("reachlab.history")));
      archive.places = own.places ?? {};
      ({ setAside, untouched } = own);
      if (!queue.length && !saved.own) stored = archive.overtaking(saved.work);
      if (stored) Object.assign(state, { past: [...state.past, reachlab.stepTo(saved)], future: [] });
    } else if (!given && !location.hash) {
      stored = archive.all().find(({ key }) => !held.has(key));
    }
    if (stored) {
      // A closed tab's name finds the fits that the server still holds for it.
      const tab = own?.session.tab ?? (held.has(stored.session.tab) ? crypto.randomUUID() : stored.session.tab);
      saved = { ...stored.session, tab, work: archive.takeUp(stored), presenting: false };
      queue = stored.queue;
    }
    untouched = saved ? untouched && !stored : !given;
    state.queue = [...(queue ?? []).map(madeAgain), ...reachlab.arrive(pages, own, reloaded)];
    const shared = Boolean(own) && !reloaded && held.has(own.session.tab);
    if (shared) Object.assign(state, { past: [], future: [] }); // or a copy of a tab could undo the original's autosave
    reachlab.begin(session, { do: "resume", saved: saved ?? null, shared, newer: Boolean(own && stored) });
  };

  // Version 0.1 sent the Fit page's gestures through one, with their names in `what`.
  function madeAgain({ gesture }) {
    const { what, ...rest } = gesture;
    return { gesture: gesture.do === "on_fit_page" ? { ...rest, do: what } : gesture };
  }

  // Gestures still on their way, and text still being typed, are kept too, and made again after a reload.
  function pending() {
    const typed = reachlab.typedIn(document.activeElement);
    const gestures = [...state.queue.map(({ gesture }) => gesture), ...(typed ? [typed] : [])];
    return gestures.filter((gesture) => !["refresh", "cancel"].includes(gesture.do)).map((gesture) => ({ gesture }));
  }

  function store({ session: { drawn, own, ...session }, entry, returned }, queue = []) {
    // A scene is among its talk's scenes already, and a history is one tab's own.
    if (own && !session.edited) return;
    const afterHistory = queue.findIndex(({ gesture }) => ["undo", "redo", "open_autosave"].includes(gesture.do));
    queue = own ? [] : queue.slice(0, afterHistory < 0 ? undefined : afterHistory);
    if (untouched && !queue.length && !archive.placeOf(session.work).content) return;
    const content = entry.content + (queue.length ? JSON.stringify(queue) : "");
    // What another tab has only gone on from needs no entry of its own, unless Undo has asked for this very version.
    if (archive.overtaking(session.work) && content === archive.placeOf(session.work).content && !returned) return;
    const overtaken = archive.write({ ...entry, content, session, queue });
    if (overtaken && !document.hidden) reachlab.tell("This study was also changed in another tab. That version is under File.");
  }

  function guarded(write) {
    try {
      write();
    } catch (error) {
      if (error.name !== "QuotaExceededError") throw error;
      reachlab.tell("The browser has no room to autosave. Save the study, or remove old work in the File menu.", true);
    }
  }

  function keep() {
    if (!shown) return;
    const { drawn, ...session } = state.session;
    const queue = pending();
    guarded(() => store({ ...shown, session }, queue));
    guarded(() => {
      const { places } = archive;
      sessionStorage.setItem("reachlab.tab", JSON.stringify({ session, queue, link, places, setAside, untouched }));
    });
    reachlab.announce("kept");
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
  document.addEventListener("input", ({ target }) => target.type === "range" || keepSoon());

  document.addEventListener("reachlab:settled", ({ detail: reply }) => {
    const { session } = state;
    const left = shown && shown.session.work !== session.work;
    if (left) guarded(() => store(shown)); // at once, for nothing will store it later
    if (reply.displaced) guarded(() => store(reply.displaced));
    if (left || session.edited) untouched = false;
    setAside = session.own ? (setAside ?? shown) : null;
    shown = { session, entry: reply.entry };
    if (left && reply.restored) guarded(() => store({ ...shown, returned: true }));
    link = reply.link;
    archive.claim(session.tab);
    keepSoon();
  });
  reachlab.contentShown = () => shown?.entry.content;

  addEventListener("pagehide", () => {
    if (!shown) return;
    keep();
    if (setAside) guarded(() => store(setAside)); // last, so that a tab closed in mid-talk comes back as the speaker's work
    guarded(() => {
      sessionStorage.removeItem("reachlab.history"); // no history is better than an old one, if there is no room
      sessionStorage.setItem("reachlab.history", JSON.stringify({ past: fitting(state.past), future: fitting(state.future) }));
    });
  });
  // A page that the browser has kept frozen starts again, and so learns what other tabs have done.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

  // The most recent steps that fit in a million characters.
  function fitting(steps) {
    let room = 1e6;
    return steps.slice(steps.findLastIndex((step) => (room -= JSON.stringify(step).length) < 0) + 1);
  }
})();
