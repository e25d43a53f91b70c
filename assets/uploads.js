// Files that are dropped or chosen. The browser's cache holds each for as long as anything can bring it back.
(() => {
  const MAX_FILE_BYTES = 100e6;
  const SWEEP_MS = 1000;
  const { state, send, archive } = reachlab;
  const releases = new Map(); // by key, for the files that this tab holds a lock on
  const arriving = new Set();

  const address = (key) => `/files/${key}`;

  // A lock tells other tabs that this one needs the file.
  function hold(key) {
    if (releases.has(key)) return;
    const released = new Promise((release) => releases.set(key, release));
    return new Promise((granted) => navigator.locks.request(address(key), { mode: "shared" }, () => (granted(), released)));
  }

  // A page keeps a file by keeping its key anywhere among its private values.
  function neededHere() {
    const sessions = [state.session, ...state.past, ...state.future];
    const offered = document.querySelector(".toast button")?.restores;
    return JSON.stringify([sessions.map((each) => [each.private, each.own?.private]), state.queue, offered, [...arriving]]);
  }

  async function sweep() {
    const cache = await caches.open("reachlab");
    const keys = (await cache.keys()).map(({ url }) => url.split("/").at(-1));
    if (!keys.length || !state.session) return;
    const here = neededHere();
    for (const key of keys) {
      if (here.includes(key)) await hold(key);
      else if (releases.has(key)) {
        releases.get(key)();
        releases.delete(key);
        sweepSoon();
      }
    }
    const held = await archive.held();
    const stored = Object.values(localStorage).join() + neededHere();
    for (const key of keys.filter((key) => !held.has(address(key)) && !stored.includes(key))) {
      await cache.delete(address(key));
      await fetch(address(key), { method: "DELETE" }).catch(() => {}); // a server that has stopped holds nothing
    }
    if (document.querySelector(".toast button")?.restores) sweepSoon();
  }

  let soon = null;
  function sweepSoon() {
    soon ??= setTimeout(() => {
      soon = null;
      if (!reachlab.holding) sweep();
    }, SWEEP_MS);
  }
  for (const name of ["kept", "tidied"]) document.addEventListener(`reachlab:${name}`, sweepSoon);
  document.addEventListener("reachlab:settled", sweep, { once: true });

  // Python asks for an upload when it first needs it, and again if it has since let go of it.
  reachlab.uploadAgain = async (key) => {
    const file = await caches.match(address(key));
    await fetch(address(key), file ? { method: "PUT", body: await file.blob() } : { method: "DELETE" });
  };

  async function open(file) {
    if (file.size > MAX_FILE_BYTES) return reachlab.tell(`${file.name} is larger than the limit of 100 MB.`, true);
    const key = crypto.randomUUID();
    arriving.add(key);
    try {
      await hold(key);
      await (await caches.open("reachlab")).put(address(key), new Response(file));
      send({ do: "open_file", key, name: file.name });
    } catch (error) {
      reachlab.tell(`${file.name} cannot be read: ${error.message}`, true);
    }
    arriving.delete(key);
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
