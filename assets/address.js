// The address bar: its path is the page, and its fragment is a link to the study on screen.
(() => {
  const { state, send } = reachlab;
  const OURS = { reachlab: true }; // marks the entries of the browser's history that this script has written
  let pages = {}, shown = null, linked = null;

  const pageHere = () => Object.keys(pages).find((name) => pages[name].path === location.pathname.replace(/\/$/, ""));

  // The gestures that take the screen to the address. The fragment of one of our own entries is the study as it was
  // when that entry was left, so Back and Forward change the page and never the work.
  function arrival(hasWork) {
    const [fragment, page] = [location.hash.slice(1), pageHere()];
    const opens = fragment && fragment !== linked && !(hasWork && history.state?.reachlab);
    return [...(opens ? [{ do: "open_link", fragment }] : []), ...(page ? [{ do: "show_page", page }] : [])];
  }

  // On a reload the address may be older than the session, as answers go on arriving until the page is gone.
  reachlab.arrive = (registry, own, reloaded) => {
    [pages, linked] = [registry, own?.link];
    const gestures = own && reloaded ? [] : arrival(Boolean(own));
    return gestures.map((gesture) => ({ gesture, arriving: true }));
  };

  addEventListener("popstate", () => {
    // Back is no way to step through a talk, so it leaves the talk first.
    const gestures = [...(state.session?.presenting ? [{ do: "toggle_presenting", to: false }] : []), ...arrival(true)];
    for (const gesture of gestures.length ? gestures : [{ do: "refresh" }]) send(gesture, { arriving: true });
  });

  document.addEventListener("reachlab:settled", ({ detail: { page, link, to: entry } }) => {
    const turned = shown && page !== shown && !entry.arriving && !state.session.presenting;
    [shown, linked] = [page, link];
    document.title = pages[page].title;
    const address = pages[page].path + (link ? `#${link}` : "");
    if (state.queue.some(({ arriving }) => arriving)) return;
    if (turned) history.pushState(OURS, "", address);
    else if (address !== location.pathname + location.hash || !history.state) history.replaceState(OURS, "", address);
  });
})();
