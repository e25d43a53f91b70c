// Gestures go to Python one at a time and in order; what comes back is painted. No logic of the study lives here.
reachlab.set = (id, props) => window.dash_clientside.set_props(id, props);
reachlab.announce = (name, detail) => document.dispatchEvent(new CustomEvent(`reachlab:${name}`, { detail }));

(() => {
  const RETRY_MS = 1000;
  const SENDING_MS = 5;
  const MAX_UNDO = 200;
  const state = (reachlab.state = { session: null, queue: [], past: [], future: [], page: null });
  const deferred = new Map();
  let sent = 0, flight = null, lastDrag = null, retry, poll;

  // `drag` names the drag that a gesture is part of: its values replace each other, and make one undo.
  // Any other option stays on the gesture's entry in the queue, for whoever gave it.
  reachlab.send = (gesture, { drag = null, live = false, ...more } = {}) => {
    const waiting = state.queue.at(-1);
    if (drag && waiting?.drag === drag && waiting !== flight?.entry) state.queue.pop();
    state.queue.push({ gesture, drag, live, ...more });
    if (!live) reachlab.announce("queued", state.queue.at(-1));
    next();
  };

  // A step of the history holds all that undo brings back. `turn` is the page that it is taken from, and the one it leads to.
  // `private` held the states in version 0.1, whose steps Python upgrades as they are taken.
  reachlab.stepTo = ({ study, ids, work, edited, origin, states, private: released, scene, own }, more) => {
    const ofWork = states && { study: states.study, data: states.data };
    return { study, ids, work, edited, origin, states: ofWork, private: released, scene, own, ...more };
  };

  // Undo, redo and a cancelled drag are settled when their turn comes, after all that went before.
  function resolved({ gesture, drag }) {
    const back = gesture.do === "undo" || (gesture.do === "cancel" && drag === lastDrag);
    if (!back && gesture.do !== "redo") return gesture.do === "cancel" ? { do: "refresh" } : gesture;
    const step = (back ? state.past : state.future).at(-1);
    return step ? { do: "restore", ...reachlab.stepTo(step, { turn: step.turn }) } : { do: "refresh" };
  }

  function next() {
    if (flight || !state.session || !state.queue.length) return;
    const entry = state.queue[0];
    flight = { entry, gesture: resolved(entry) };
    const early = reachlab.takeEarlyAnswer(flight.gesture);
    if (!early) return transmit();
    const n = ++sent;
    early.then((answer) => n === sent && (answer ? adopt(n, ...answer) : transmit()));
  }

  function adopt(n, session, reply) {
    reachlab.set("session", { data: session });
    reachlab.receive({ ...reply, n }, session);
  }

  function transmit() {
    clearTimeout(poll);
    reachlab.set("request", { data: { n: ++sent, gesture: flight.gesture, live: flight.entry.live } });
  }

  // The server keeps no session, so a gesture can safely be sent again once it is back.
  reachlab.dash.onFailedCallback(awaitServer);
  function awaitServer() {
    document.body.classList.add("offline");
    reachlab.fill("gone", "reachlab has stopped. Your work is kept here: start it again to go on.");
    clearTimeout(retry);
    retry = setTimeout(async () => {
      if (!(await fetch("/", { method: "HEAD" }).then((response) => response.ok, () => false))) return awaitServer();
      document.body.classList.remove("offline");
      if (flight) transmit();
    }, RETRY_MS);
  }

  function record({ entry, gesture }, reply, before, after) {
    const inTalk = Boolean(before.own || after.own);
    if (gesture.do === "restore") {
      const [from, to] = entry.gesture.do === "redo" ? [state.future, state.past] : [state.past, state.future];
      const { turn } = from.pop();
      if (entry.gesture.do !== "cancel") to.push(reachlab.stepTo(before, { turn: turn?.toReversed(), inTalk }));
      lastDrag = null;
    } else if (reply.undoable && !(entry.drag && entry.drag === lastDrag)) {
      state.past = [...state.past.slice(1 - MAX_UNDO), reachlab.stepTo(before, { turn: [reply.page, state.page], inTalk })];
      state.future = [];
      lastDrag = entry.drag;
    }
    // Once the speaker's own work is back, so is its own history.
    if (before.own?.work === after.work) {
      for (const side of ["past", "future"]) state[side] = state[side].filter((step) => !step.inTalk);
    }
  }

  reachlab.begin = (session, first) => {
    state.session = session;
    state.queue.unshift({ gesture: first });
    next();
  };

  reachlab.receive = (reply, session) => {
    if (!flight || reply.n !== sent) return;
    if (reply.missing) return void reachlab.uploadAgain(reply.missing).finally(transmit);
    // After an edit of the lanes the eye is on them and on the plots, so these get a frame before all else.
    const { lanes, plots, ...rest } = reply.regions;
    if (lanes && plots && !("page" in rest) && !flight.entry.live && !document.hidden) {
      reachlab.dash.renderNow(() => Object.entries({ lanes, plots }).forEach(([id, json]) => fill(id, json)));
      return void requestAnimationFrame(() => requestAnimationFrame(() => reachlab.receive({ ...reply, regions: rest }, session)));
    }
    const { live } = state.queue.shift();
    reply = { ...reply, to: flight.entry };
    record(flight, reply, state.session, session);
    Object.assign(state, { session, page: reply.page });
    flight = null;
    if ("page" in reply.regions) deferred.clear();
    for (const entry of Object.entries(reply.regions)) deferred.set(...entry);
    next();
    // In mid-drag, Dash is given a moment to send the next value, so that Python works while this one is painted.
    if (live && flight) setTimeout(() => reachlab.dash.renderNow(paint), SENDING_MS);
    else reachlab.dash.renderNow(paint);
    if (!live) reachlab.announce("settled", reply);
    reachlab.announce("reply", reply);
    if (!flight && reply.again) poll = setTimeout(() => flight || reachlab.holding || reachlab.send({ do: "refresh" }), reply.again);
  };

  function fill(id, json) {
    reachlab.fill(id, JSON.parse(json));
    deferred.delete(id);
  }

  // A region is not repainted under a slider that is still on the move.
  function paint() {
    const moving = (flight || reachlab.holding) && document.activeElement.matches("[type=range]") && document.activeElement;
    for (const [id, json] of deferred) {
      if (moving && id !== "page" && document.getElementById(id)?.contains(moving)) continue;
      fill(id, json);
    }
    if (!flight && !reachlab.holding) requestAnimationFrame(() => flight || reachlab.holding || reachlab.announce("idle"));
  }
})();
