// Copies each group's curves from the workbench's plot into its own small plot, over the other groups' in grey.
(() => {
  const LAG_MS = 90; // they follow the plot by this much, so that a slider's move is painted without them
  const others = document.createElement("canvas");
  let box = null, size = null, drawn = null, asked = false;

  function pathOf({ x, y }, [left, right], [low, high], [width, height]) {
    const path = new Path2D();
    let joined = false;
    for (let index = 0; index < x.length; index++) {
      if (y[index] !== null) {
        const point = [((x[index] - left) / (right - left)) * width, ((high - y[index]) / (high - low)) * height];
        if (!joined) path.moveTo(...point);
        path.lineTo(...point); // also where it starts, which makes a dot of a block of one step
      }
      joined = y[index] !== null;
    }
    return path;
  }

  function cleared(canvas, [width, height]) {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = Object.assign(canvas.getContext("2d"), { lineJoin: "round", lineCap: "round" });
    pen.clearRect(0, 0, width, height);
    return pen;
  }

  function draw() {
    asked = false;
    const found = document.querySelector(".multiples"), figure = document.querySelector("#plots .plot > div")?.figure;
    const canvases = [...(found?.querySelectorAll("canvas") ?? [])];
    if (box !== (box = canvases[0])) {
      sizes.disconnect();
      size = null;
      if (box) sizes.observe(box);
    }
    if (!figure || !size?.every(Boolean) || (drawn?.figure === figure && drawn.size === size)) return;
    const signal = reachlab.data(found, "signal");
    const lines = figure.data.filter(({ meta, line }) => meta.signal === signal && line);
    if (!lines.length) return;
    drawn = { figure, size };
    const range = figure.layout[lines[0].yaxis.replace("y", "yaxis")].range;
    if (found.range !== (found.range = range.join())) ["--bottom", "--top"].forEach((end, at) => found.style.setProperty(end, range[at]));
    const paths = lines.map((line) => pathOf(line, figure.layout.xaxis.range, range, size));

    const grey = Object.assign(cleared(others, size), { strokeStyle: figure.layout.font.color, lineWidth: 0.6 * devicePixelRatio });
    paths.forEach((path) => grey.stroke(path));
    for (const canvas of canvases) {
      const pen = cleared(canvas, size), group = reachlab.data(canvas.closest(".multiple"), "group");
      pen.globalAlpha = 0.16;
      pen.drawImage(others, 0, 0);
      Object.assign(pen, { globalAlpha: 1, lineWidth: 1.7 * devicePixelRatio });
      lines.forEach(({ meta, line }, index) => {
        if (meta.group !== group) return;
        pen.strokeStyle = line.color;
        pen.setLineDash(line.dash === "solid" ? [] : line.dash.split(",").map((length) => parseFloat(length) * devicePixelRatio));
        pen.stroke(paths[index]);
      });
    }
  }

  // All the small plots have one size, so the first is measured.
  const sizes = new ResizeObserver(([{ contentRect }]) => {
    size = [contentRect.width, contentRect.height].map((pixels) => Math.round(pixels * devicePixelRatio));
    draw();
  });

  for (const name of ["reachlab:painting", "reachlab:idle"]) {
    document.addEventListener(name, () => {
      if (!asked) setTimeout(draw, LAG_MS);
      asked = true;
    });
  }
})();
