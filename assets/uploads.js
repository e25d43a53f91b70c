// Files that are dropped or chosen. The browser's cache holds each for as long as anything can bring it back.
(() => {
  const MAX_FILE_BYTES = 250e6;
  const MAX_FILES = 10_000;
  const DATA_ENDINGS = /\.(csv|tsv|tab|txt|dat|xls[xmb]?|ods|mat|rda|rds|rdata|gz|bz2|xz|zip)$/i;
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

  // A page keeps a file by keeping its key anywhere among its states of the data.
  function neededHere() {
    const sessions = [state.session, ...state.past, ...state.future];
    const offered = document.querySelector(".toast button")?.restores;
    return JSON.stringify([sessions.map((each) => [each.states?.data, each.own?.states?.data, each.private]), state.queue, offered, [...arriving]]);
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

  // So that the server stops working for a tab that has been closed.
  addEventListener("pagehide", () => state.session && navigator.sendBeacon(`/left/${state.session.tab}`));

  // Python asks for an upload when it first needs it, and again if it has since let go of it.
  reachlab.uploadAgain = async (key) => {
    const file = await caches.match(address(key));
    await fetch(address(key), file ? { method: "PUT", body: await file.blob() } : { method: "DELETE" });
  };

  async function open(file) {
    if (file.size > MAX_FILE_BYTES) return reachlab.tell(`${file.name} is larger than the limit of ${MAX_FILE_BYTES / 1e6} MB.`, true);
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

  reachlab.openFile = open;

  // Several files go as one, which components/pages/fit/dropped.py takes apart. Each comes with its path.
  function together(files, name) {
    const list = JSON.stringify(files.map(([path, file]) => [path, file.size]));
    return new File([`reachlab files\n${list}\n`, ...files.map(([, file]) => file)], name);
  }

  function openAll(files, names) {
    if (!files.length) return reachlab.tell(`${names.join(", ")} holds no data file.`, true);
    if (files.length > MAX_FILES) return reachlab.tell(`There are more than ${MAX_FILES.toLocaleString("en")} files, which is the limit.`, true);
    if (files.length === 1 && files[0][0] === names[0]) return open(files[0][1]);
    const first = names.find((name) => DATA_ENDINGS.test(name)) ?? names[0];
    return open(together(files, names.length > 1 ? `${first} and ${names.length - 1} more` : first));
  }

  // Only the data files of a folder are read, so that videos or figures beside them do not count toward the limit.
  async function gather(entry, files, inFolder) {
    if (files.length > MAX_FILES || (inFolder && entry.name.startsWith("."))) return;
    if (entry.isFile && (!inFolder || DATA_ENDINGS.test(entry.name))) {
      files.push([entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]);
    }
    const reader = entry.isDirectory ? entry.createReader() : null;
    for (let batch; reader && (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
      for (const inner of batch) await gather(inner, files, true);
    }
  }

  const loose = (files) => openAll(files.map((file) => [file.name, file]), files.map(({ name }) => name));

  document.addEventListener("change", async ({ target }) => {
    if (target.type !== "file" || !target.files.length) return;
    await loose([...target.files]);
    target.value = "";
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", async (event) => {
    const { files, items } = event.dataTransfer;
    if (!files.length) return;
    event.preventDefault();
    const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.some((entry) => entry.isDirectory)) return loose([...files]);
    const found = [];
    try {
      for (const entry of entries) await gather(entry, found, false);
    } catch (error) {
      return reachlab.tell(`The folder cannot be read: ${error.message}`, true);
    }
    openAll(found, entries.map(({ name }) => name));
  });
})();
