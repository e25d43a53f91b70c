// A few lines of text that are reported as they are typed, with a mark on the line that Python found wrong.
(() => {
  const PAUSE_MS = 1500; // typing that goes on within this time is one step to undo
  const make = (...parts) => React.createElement(...parts);

  reachlab_components.Editor = function Editor({ value, gesture, wrong, setProps, children, ...attributes }) {
    const [text, setText] = React.useState(value);
    const run = React.useRef({ time: 0 });
    // Once every key has been answered, Python's text is the typed one, unless an undo or another study replaced it.
    React.useEffect(() => {
      const follow = () => reachlab.state.queue.length || setText(value);
      follow();
      document.addEventListener("reachlab:idle", follow);
      return () => document.removeEventListener("reachlab:idle", follow);
    }, [value]);

    function typed({ target }) {
      const drag = performance.now() - run.current.time < PAUSE_MS ? run.current.drag : crypto.randomUUID();
      run.current = { drag, time: performance.now() };
      setText(target.value);
      reachlab.send({ ...gesture, value: target.value }, { drag });
    }
    // The same lines lie under the text box, unseen. They give it its height, its numbers and its mark.
    const lines = text.split("\n").map((line, index) => make("div", { key: index, className: index + 1 === wrong ? "wrong" : "" }, line || " "));
    const box = make("textarea", { value: text, onChange: typed, rows: 1, spellCheck: false, autoCapitalize: "off", "aria-invalid": Boolean(wrong), ...attributes });
    return make("div", { className: "editor" }, make("div", { "aria-hidden": true }, lines), box);
  };
})();
