// The autosaves in localStorage, which all tabs share. A tab overwrites only what it has itself last read or written.
(() => {
  const PREFIX = "reachlab.autosave.";
  const MAX_UNEDITED = 5;
  const claimed = new Set();
  // A page that is left for another address may only be frozen, and would keep its locks.
  const left = new Promise((release) => addEventListener("pagehide", release));
  let latest = 0;

  const read = (key) => JSON.parse(localStorage.getItem(key));
  const unedited = ({ session, queue }) => !session.edited && !queue?.length;

  const archive = (reachlab.archive = {
    // For each piece of work that this tab has had open: its autosave's `key`, and the `content` last seen there.
    places: {},
    placeOf: (work) => (archive.places[work] ??= { key: PREFIX + work }),

    // A tab holds a lock on each autosave that it has had open, so that a new tab takes up another.
    claim(name) {
      if (!claimed.has(name)) navigator.locks.request(name, { mode: "shared" }, () => left);
      claimed.add(name);
    },
    held: async () => new Set((await navigator.locks.query()).held.map(({ name }) => name)),

    // Newest first.
    all() {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
      return keys.map((key) => ({ ...read(key), key })).sort((a, b) => b.saved - a.saved);
    },
    sameness: (record) => record.content ?? record.session.study,

    // Gives the name of a new piece of work that goes on in this autosave.
    takeUp({ key, content }) {
      const work = crypto.randomUUID();
      archive.places[work] = { key, content };
      archive.claim(key);
      return work;
    },

    // What another tab has put in this work's place since this one last looked.
    overtaking(work) {
      const { key, content } = archive.placeOf(work);
      const stored = read(key);
      return stored && stored.content !== content ? { ...stored, key } : null;
    },

    // Gives whether the work had been overtaken, and so went into an autosave of its own.
    write(record) {
      const { work } = record.session;
      const overtaken = Boolean(archive.overtaking(work)) && archive.overtaking(work).content !== record.content;
      if (overtaken) archive.places[work] = { key: PREFIX + crypto.randomUUID() };
      const place = archive.placeOf(work);
      const before = read(place.key);
      const numbered = before?.title === record.title && before.number && !unedited(record);
      const number = numbered ? before.number : freeNumber(record, place.key);
      const text = JSON.stringify({ format: 1, ...record, number, saved: (latest = Math.max(Date.now(), latest + 1)) });
      try {
        localStorage.setItem(place.key, text);
      } catch {
        for (const each of archive.all()) if (unedited(each) && each.key !== place.key) localStorage.removeItem(each.key);
        localStorage.setItem(place.key, text);
      }
      place.content = record.content;
      archive.claim(place.key);
      if (!before) archive.tidy();
      return overtaken;
    },

    // Removes all but the last few studies that were only opened, and all but one of those that are alike.
    async tidy() {
      const held = await archive.held();
      const records = archive.all();
      for (const { key } of records.filter(unedited).slice(MAX_UNEDITED)) localStorage.removeItem(key);
      // A study that is open may yet change, so only closed ones stand in for each other. An edited one is kept first.
      const closed = records.filter(({ key }) => !held.has(key) && key in localStorage);
      for (const alike of Map.groupBy(closed, archive.sameness).values()) {
        const kept = alike.find((each) => !unedited(each)) ?? alike[0];
        for (const { key } of alike) if (key !== kept.key && key !== alike[0].key) localStorage.removeItem(key);
      }
      reachlab.announce("tidied");
    },
    unedited,
  });

  // Edited studies of one title are numbered from the second on.
  function freeNumber(record, key) {
    if (unedited(record)) return undefined;
    const taken = archive.all().filter((each) => each.key !== key && each.title === record.title).map(({ number }) => number);
    let number = 1;
    while (taken.includes(number)) number++;
    return number;
  }
})();
