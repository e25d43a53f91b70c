// The reaching task, on the page and in the file that is sent. Python lays out every trial and instruction
// (components/export/task_file.py); this shows them, records the pointer, and keeps each reach in the browser.
(() => {
  const STILL_MS = 300; // before a target comes
  const SEEN_MS = 450; // for which the end of a reach stays on screen
  const READING_MS = 1000; // for a few words
  const FLASH_MS = 100;
  const SLOW_MS = 400;
  const NIGHT_MS = 6 * 3600e3; // a break this long starts a new day
  // As shares of a reach:
  const ONSET = 0.05, TARGET = 0.07;
  const FIRST_LETTER = "(".charCodeAt(0);
  const RADIANS = Math.PI / 180;
  // Headless Chromium has an idle pointer in the screen's corner. In full screen, it undoes each move of a locked one.
  const SCREENLESS = navigator.userAgent.includes("HeadlessChrome");

  function make(tag, className, ...children) {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children.filter(Boolean));
    return element;
  }

  function button(label, name, onclick, className = "") {
    const element = Object.assign(make("button", className, label), { type: "button", onclick });
    element.dataset.testid = name;
    return element;
  }

  const wrapped = (degrees) => degrees - 360 * Math.round(degrees / 360);

  // One person's trials, and their reaches so far. A reach is [hand angle, reaction ms, movement ms, clock ms].
  class Run {
    constructor(task, number) {
      const listed = (list) => (list.letters ? Array.from(list.letters, (letter) => list.values[letter.charCodeAt(0) - FIRST_LETTER]) : list);
      const person = task.people[number - 1];
      this.columns = Object.entries(person.trials).map(([name, place]) => [name, listed(task.lists[place])]);
      Object.assign(this, { task, number, person, pauses: task.lists[person.pauses], count: this.columns[0][1].length });
      this.key = `reachlab.task.${task.id}.${number}`;
      this.reaches = stored(this.key) ?? [];
    }

    trial(index) {
      return Object.fromEntries(this.columns.map(([name, values]) => [name, values[index]]));
    }

    keep(reaches) {
      this.reaches = reaches;
      store(this.key, reaches);
      store(`reachlab.task.${this.task.id}`, this.number);
    }

    get file() {
      let day = 1;
      const rows = this.reaches.map(([hand, reaction, movement, clock], index, all) => {
        const trial = this.trial(index);
        if (index && clock - all[index - 1][3] > NIGHT_MS) day++;
        const times = [reaction, movement, clock - all[0][3]].map((ms) => (ms / 1000).toFixed(3));
        return [this.person.cells, index + 1, day, ...this.task.recorded.map((name) => trial[name]), hand, ...times, new Date(clock).toISOString()];
      });
      return new File([[this.task.header, ...rows, ""].join("\n")], `reaches-${this.person.name}.csv`, { type: "text/csv" });
    }

    save() {
      const { file } = this;
      Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name }).click();
    }
  }

  // A browser may be full, or set to keep nothing. The task then goes on, and says so.
  const unstored = new Map();
  function stored(key) {
    try {
      return unstored.get(key) ?? JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }
  function store(key, value) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
      unstored.delete(key);
    } catch {
      unstored.set(key, value);
    }
  }

  // Runs the task in `root`, and gives a function that ends it. The file asks for a participant's number. The page is
  // a `host`, which has one person, and: `screen()`, the element to fill the screen; `watch(hands)`, which is told of
  // each reach; `forgot(undo)`, which is told when reaches make way for new ones; and perhaps `fit(file)`.
  reachlab.runTask = (root, task, host = null) => {
    const [home, target, cursor] = ["home", "target", "dot"].map((name) => make("i", `task-${name}`));
    const [remark, reminder, card, bar] = ["remark", "reminder", "card", "bar"].map((name) => make("div", `task-${name}`));
    root.replaceChildren(make("div", "task-field", home, target, cursor, remark, reminder), bar, card);
    root.dataset.testid = "task";
    card.setAttribute("aria-live", "polite");
    cursor.dataset.testid = "task-cursor";

    const listening = new AbortController();
    const listen = (source, name, act) => source.addEventListener(name, act, { capture: true, signal: listening.signal });
    const timers = {};
    const later = (name, ms, act) => (clearTimeout(timers[name]), (timers[name] = setTimeout(act, ms)));
    const locked = () => document.pointerLockElement === root;
    let run = null, reach = null, phase = null;
    let earliest = 0; // when the next target may come
    let read = -1; // the trial whose pause has been read
    let filled = false; // whether it was the task that filled the screen
    const putOff = (ms) => (earliest = Math.max(earliest, performance.now() + ms));

    function enter(next, ...content) {
      Object.values(timers).forEach(clearTimeout);
      root.dataset.phase = phase = next;
      delete root.dataset.target;
      const unkept = content.length && unstored.has(run?.key) && make("p", "task-problem", "This browser is not keeping your reaches. Save them before you close the tab.");
      card.replaceChildren(...[...content, unkept].filter(Boolean));
      bar.style.scale = `${run ? run.reaches.length / run.count : 0} 1`;
    }

    // `distance` is a share of the reach, and `direction` is in degrees counter-clockwise from the right.
    function place(element, distance, direction) {
      const pixels = (distance * innerHeight) / 4;
      element.style.translate = `${pixels * Math.cos(direction * RADIANS)}px ${-pixels * Math.sin(direction * RADIANS)}px`;
    }
    const show = (element, shown) => (element.style.visibility = shown ? "" : "hidden");

    // Before and after

    function ready() {
      run = host && new Run(task, 1);
      read = -1;
      const last = stored(`reachlab.task.${task.id}`);
      const unfinished = !host && last && new Run(task, last);
      const usual = unfinished?.reaches?.length < unfinished?.count ? last : "";
      const code = Object.assign(make("input", ""), { inputMode: "numeric", autocomplete: "off", placeholder: usual });
      code.dataset.testid = "task-code";
      const [length, problem, more] = [make("p", "task-length"), make("p", "task-problem"), make("div", "task-buttons")];
      const start = button("Start", "task-start", begin, "task-main");

      function typed() {
        const number = Number(/^\s*p?0*(\d+)\s*$/i.exec(code.value || String(usual))?.[1]);
        if (!host) run = task.people[number - 1] ? new Run(task, number) : null;
        const made = run?.reaches.length;
        length.textContent = made ? `${host ? "You have" : `Number ${number} has`} made ${made} of ${run.count} reaches here.` : `${(run?.person ?? task).length}.`;
        start.textContent = made ? "Go on" : "Start";
        problem.textContent = "";
        more.replaceChildren(...(made ? [button(host ? "Start again" : "Not you? Save those, and start afresh", "task-again", () => (forget(), typed()))] : []));
      }
      function begin() {
        typed();
        if (run) return run.reaches.length === run.count ? done() : goOn();
        problem.textContent = `Type the number that you were given, from 1 to ${task.people.length}.`;
        code.focus();
      }
      Object.assign(code, { oninput: typed, onkeydown: ({ key }) => void (key === "Enter" && begin()) });

      enter(
        "ready",
        make("div", "task-sketch", make("i", "task-home"), make("i", "task-target"), make("i", "task-dot")),
        make("h1", "", "Slice through the target"),
        make("p", "", "When a target appears, move the cursor through it in one quick, straight stroke. Then bring your hand back, and hold still."),
        length,
        make("div", "task-buttons", !host && make("label", "", "Your number", code), start),
        problem,
        more,
        make("small", "", `Use a mouse or a trackpad. Esc pauses.${host ? "" : " Nothing is sent anywhere: at the end you save a file."}`),
      );
      typed();
      code.focus();
      watched();
    }

    function forget() {
      const [earlier, { reaches }] = [run, run];
      if (!host) earlier.save();
      earlier.keep([]);
      watched();
      host?.forgot(() => (earlier.keep(reaches), open()));
    }

    function done() {
      const save = button(host ? "Save as CSV" : "Save my reaches", "task-save", () => run.save(), host?.fit ? "" : "task-main");
      const fit = host?.fit && button("Fit my reaches", "task-fit", () => host.fit(run.file), "task-main");
      const next = host ? button("Again", "task-again", () => (forget(), ready())) : button("Next participant", "task-next", ready);
      const words = host ? "The dots are your reaches, and the lines are what was predicted." : "Save your reaches, and give the file to whoever gave you your number.";
      enter("done", make("h1", "", host ? `That was ${run.count} reaches` : "Done. Thank you!"), make("p", "", words), make("div", "task-buttons", fit, save, next));
      release();
      watched();
    }

    function open() {
      ready();
      if (run && run.reaches.length === run.count) done();
    }

    const watched = () => host?.watch(run.reaches.map(([hand]) => hand));

    // The pointer and the screen

    function goOn() {
      if (phase === "pause" && card.querySelector(".task-told")) read = run.reaches.length;
      document.activeElement.blur();
      if (locked()) return next();
      run = new Run(task, run.number); // another tab may have gone further
      if (!root.requestPointerLock) return refused();
      root.requestPointerLock()?.catch(() => {}); // `pointerlockerror` tells of it
      if (document.fullscreenElement || SCREENLESS) return;
      const screen = host?.screen() ?? root;
      filled = screen === root;
      screen.requestFullscreen().catch(() => {}); // the task works in a window too
    }

    function release() {
      if (locked()) document.exitPointerLock();
      if (filled && document.fullscreenElement) document.exitFullscreen();
      filled = false;
    }

    function pause({ title, lines, seconds }, className = "") {
      const clock = seconds && make("p", "task-clock");
      const ends = (run.reaches.at(-1)?.[3] ?? Date.now()) + 1000 * seconds;
      const save = run.reaches.length && button("Save the reaches so far", "task-save", () => run.save());
      const prompt = make("p", "task-prompt", "Press ", make("kbd", "", "Space"), " to go on");
      const freed = make("div", "task-buttons task-freed", button("Go on", "task-resume", goOn, "task-main"), save, button("Stop for now", "task-stop", () => (release(), ready())));
      enter("pause", make("h1", className, title), ...lines.map((line) => make("p", "", line)), clock, prompt, freed);
      (function count() {
        if (!clock) return;
        const left = Math.max(Math.ceil((ends - Date.now()) / 1000), 0);
        clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
        prompt.classList.toggle("task-early", left > 0);
        if (left) later("rest", 250, count);
      })();
      watched();
    }

    listen(document, "pointerlockchange", () => {
      root.classList.toggle("task-locked", locked());
      putOff(READING_MS); // the screen may still be filling
      if (locked()) return next();
      if (phase !== "wait" && phase !== "go") return;
      if (run.reaches.length === run.count) return done();
      pause({ title: "Paused", lines: [`${run.reaches.length} of ${run.count} reaches are made, and kept.`] });
    });
    listen(document, "pointerlockerror", refused);
    function refused() {
      pause({ title: "The browser kept the pointer", lines: ["Wait a moment, and try again. The task needs a computer with a mouse or a trackpad."] });
    }

    // A window that changes its size changes the reach, and moves the pointer. The trial begins again.
    listen(window, "resize", () => {
      putOff(READING_MS);
      if (phase === "go") next();
    });

    listen(window, "keydown", (event) => {
      const goesOn = phase === "pause" && event.key === " " && !event.target.closest("input, textarea, dialog, .task button");
      if (!locked() && !goesOn) return;
      event.stopPropagation();
      if (event.key === "Escape") document.exitPointerLock();
      if (event.key === " ") event.preventDefault();
      if (goesOn && !event.repeat) goOn();
    });

    // A trial

    function next() {
      const index = run.reaches.length;
      if (index === run.count) return done();
      const trial = run.trial(index);
      const told = run.pauses[index];
      if (told && read !== index) return pause(told, "task-told");
      if (reminder.textContent !== trial.reminder && !told) putOff(READING_MS);
      reminder.textContent = trial.reminder;
      if (phase !== "wait") {
        enter("wait");
        remark.textContent = "";
        stirred();
      }
      show(target, false);
      place(cursor, 0, 0);
      show(cursor, true);
      reach = { trial, x: 0, y: 0, glimpses: [...(trial.glimpses ?? [])] };
      awaitStillness();
    }

    let moved = 0;
    function stirred() {
      moved = performance.now();
      home.getAnimations().forEach((each) => each.cancel());
      home.animate({ scale: [2.2, 1], opacity: [0.15, 1] }, STILL_MS);
    }

    function awaitStillness() {
      const left = Math.max(moved + STILL_MS, earliest) - performance.now();
      if (left > 0) return later("target", left, awaitStillness);
      const { trial } = reach;
      enter("go");
      root.dataset.target = trial.target;
      remark.textContent = "";
      target.classList.remove("task-hit");
      target.style.color = trial.colour;
      place(target, 1, trial.target);
      show(target, true);
      Object.assign(reach, { shown: performance.now(), clock: Date.now() });
    }

    listen(document, "mousemove", ({ movementX, movementY, timeStamp }) => {
      if (!locked() || !(movementX || movementY)) return;
      if (phase === "wait") stirred();
      if (phase === "go") move(movementX / (innerHeight / 4), -movementY / (innerHeight / 4), Math.max(timeStamp, reach.shown));
    });

    // The hand moves by (dx, dy), in reaches. The cursor is placed at once, so the next frame has it.
    function move(dx, dy, now) {
      const { x, y, trial, glimpses } = reach;
      // The hand's direction where this move takes it so far from the start.
      function directionAt(distance) {
        const [a, b, c] = [dx * dx + dy * dy, x * dx + y * dy, x * x + y * y - distance * distance];
        const share = distance ? (Math.sqrt(Math.max(b * b - a * c, 0)) - b) / a : 1;
        return Math.atan2(y + share * dy, x + share * dx) / RADIANS;
      }
      const seenAt = (direction) => (trial.clamp === null ? direction + trial.rotation : trial.target + trial.clamp);

      Object.assign(reach, { x: x + dx, y: y + dy });
      const distance = Math.hypot(reach.x, reach.y), ended = distance >= 1 - 1e-9;
      const direction = ended ? directionAt(1) : Math.atan2(reach.y, reach.x) / RADIANS;
      if (distance >= ONSET) reach.left ??= now;
      if (!trial.glimpses) place(cursor, Math.min(distance, 1), seenAt(direction));
      else show(cursor, false);
      while (glimpses[0] <= (ended ? 1 : distance)) flash(glimpses[0], seenAt(directionAt(glimpses.shift())));
      if (ended) end(direction, seenAt(direction), now);
    }

    function flash(distance, direction) {
      const dot = cursor.parentElement.appendChild(make("i", "task-dot task-flash"));
      place(dot, distance, direction);
      setTimeout(() => dot.remove(), FLASH_MS);
    }

    function end(direction, seen, now) {
      const { trial, shown, left, clock } = reach;
      const hand = Number(wrapped(direction - trial.target).toFixed(2));
      run.keep([...run.reaches, [hand, Math.round(left - shown), Math.round(now - left), clock]]);
      enter("wait");
      stirred();
      target.classList.toggle("task-hit", !trial.glimpses && Math.abs(wrapped(seen - trial.target)) * RADIANS <= TARGET);
      remark.textContent = now - left > SLOW_MS ? "Faster" : "";
      earliest = shown + 1000 * trial.interval;
      if (remark.textContent) putOff(READING_MS);
      later("seen", SEEN_MS, next);
      // The plot waits until the end of the reach is on screen.
      if (!filled) later("plot", FLASH_MS, watched);
    }

    open();
    return () => {
      listening.abort();
      Object.values(timers).forEach(clearTimeout);
      release();
    };
  };
})();
