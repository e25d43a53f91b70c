// The File menu's list of autosaves. Only the browser has them, so it draws them itself.
(() => {
  const { state, send, archive } = reachlab;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const nameOf = ({ title, number }) => (number > 1 ? `${title} (${number})` : title);

  function open(record, list) {
    // Another tab may have gone on since the list was drawn.
    const now = archive.all().find(({ key }) => key === record.key) ?? record;
    list.closest(".menu").open = false;
    send({ do: "open_autosave", saved: now.session, work: archive.takeUp(now) });
    for (const { gesture } of now.queue ?? []) send(gesture);
  }

  function remove(alike, list) {
    const texts = alike.map(({ key }) => [key, localStorage.getItem(key)]).filter(([, text]) => text);
    for (const [key] of texts) localStorage.removeItem(key);
    const toast = reachlab.tell(`Removed “${nameOf(alike[0])}” from this browser.`, false, (event) => {
      for (const [key, text] of texts) localStorage[key] ??= text;
      event.stopPropagation();
      toast.remove();
      draw(list);
    });
    toast.lastChild.restores = texts; // whose data files stay for as long as the button does
    draw(list);
    reachlab.announce("tidied");
  }

  // What sets a version apart from the others of its title, the one on screen among them.
  function differences(record, all) {
    const others = all.filter((other) => other.title === record.title && other.content !== record.content && other.facts);
    const own = (record.facts ?? []).filter((fact) => others.some((other) => !other.facts.includes(fact)));
    return own.length > 3 ? [...own.slice(0, 2), `and ${own.length - 2} more differences`] : own;
  }

  function row(alike, list, all) {
    const [record] = alike;
    const when = new Date(record.saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const edit = !archive.unedited(record) && record.session.last_edit;
    const apart = differences(record, all);
    const details = [record.summary, ...(apart.length ? apart : [edit && `Last edit: ${edit}`]), when].filter(Boolean).map((text) => element("small", {}, text));
    const opener = element("button", { className: "menu-item", onclick: () => open(record, list) }, nameOf(record), ...details);
    const label = `Remove ${nameOf(record)}`;
    const remover = element("button", { className: "quiet icon-button trash", title: label, ariaLabel: label });
    remover.onclick = (event) => {
      event.stopPropagation();
      remove(alike, list);
    };
    return element("div", { className: "row" }, opener, remover);
  }

  // Studies that are alike are listed once, and the one on screen not at all.
  function draw(list) {
    const { work } = state.session;
    const ownKey = archive.overtaking(work) ? null : archive.placeOf(work).key;
    const all = archive.all();
    const others = all.filter(({ key, content }) => key !== ownKey && content !== reachlab.contentShown());
    const entries = [...Map.groupBy(others.sort((a, b) => archive.unedited(a) - archive.unedited(b)), archive.sameness).values()];
    const sections = Map.groupBy(entries, ([first]) => (archive.unedited(first) ? "Opened lately" : "Earlier work in this browser"));
    list.replaceChildren(...[...sections].flatMap(([title, members]) => [element("h3", {}, title), ...members.map((alike) => row(alike, list, all))]));
  }
  document.addEventListener("toggle", ({ target }) => target.open && target.querySelectorAll(".autosaves").forEach(draw), true);
})();
