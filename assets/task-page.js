// The task as a part of a page: task.js beside a plot, on which each reach is painted as it is made.
reachlab_components.Reaching = function Reaching({ task, figure }) {
  const root = React.useRef();
  const [hands, watch] = React.useState([]);
  React.useLayoutEffect(() => reachlab.runTask(root.current, task, {
    watch,
    screen: () => (reachlab.state.session.presenting ? document.documentElement : root.current), // the room sees the plot
    forgot: (undo) => reachlab.tell?.("Removed your reaches.", false, undo),
    fit: reachlab.openFile, // which a talk that was sent does not have
  }), [task.id]);

  // The axis holds still, so a reach beyond it is an arrowhead at its edge.
  const shown = React.useMemo(() => {
    const [low, high] = figure.layout.yaxis.range, inset = (high - low) / 80;
    const y = hands.map((hand) => Math.min(Math.max(hand, low + inset), high - inset));
    const symbol = hands.map((hand, at) => (hand > y[at] ? "triangle-up" : hand < y[at] ? "triangle-down" : "circle"));
    const yours = figure.data.at(-1);
    const size = hands.map((_, at) => yours.marker.size * (at === hands.length - 1 && hands.length < yours.x.length ? 2 : 1.2));
    const marker = { ...yours.marker, symbol, size, opacity: 0.85, line: { width: 0 } };
    const reaches = { ...yours, x: yours.x.slice(0, y.length), y, customdata: hands, hovertemplate: "%{customdata:.1f}°", marker };
    return { ...figure, data: figure.data.with(-1, y.length ? reaches : yours) };
  }, [figure, hands]);

  const plot = React.createElement(reachlab_components.Plot, { figure: shown, label: "Your reaches over the prediction" });
  return React.createElement("div", { className: "reaching" }, React.createElement("div", { className: "task", ref: root }), plot);
};
