// Text that is never clipped: of several wordings, from the fullest to the shortest, it shows the first that fits.
(() => {
  const pen = document.createElement("canvas").getContext("2d");
  const widths = new Map();

  function widthOf(text, font) {
    const key = `${font} ${text}`;
    if (!widths.has(key)) widths.set(key, Object.assign(pen, { font }).measureText(text).width);
    return widths.get(key);
  }

  // How many lines a text takes, when it is broken at spaces.
  function linesOf(text, font, room) {
    let [lines, line] = [1, ""];
    for (const word of text.split(" ")) {
      if (widthOf(word, font) > room) return Infinity;
      const longer = line ? `${line} ${word}` : word;
      [lines, line] = widthOf(longer, font) > room ? [lines + 1, word] : [lines, longer];
    }
    return lines;
  }

  // A wording has one text for each `.part` in the box. The box's style gives it `--share` of its width, less `--spare` pixels.
  function chosen(box, { width, height }) {
    const style = getComputedStyle(box);
    const room = width * (style.getPropertyValue("--share") || 1) - style.getPropertyValue("--spare");
    const parts = [...box.querySelectorAll(".part")];
    const fonts = parts.map((part) => getComputedStyle(part)).map(({ fontWeight, fontSize, fontFamily }) => `${fontWeight} ${fontSize} ${fontFamily}`);
    const lines = parts.length > 1 ? 1 : Math.floor(height / parseFloat(style.lineHeight));
    const fits = (texts) =>
      lines > 1 ? linesOf(texts[0], fonts[0], room) <= lines : texts.reduce((sum, text, at) => sum + widthOf(text, fonts[at]), 0) <= room;
    const texts = box.wordings.find(fits) ?? [];
    return parts.map((part, at) => [part, texts[at] ?? ""]);
  }

  // All is measured before anything is written, so that the page is laid out once.
  const sizes = new ResizeObserver((entries) => {
    for (const [part, text] of entries.flatMap(({ target, contentRect }) => (target.isConnected ? chosen(target, contentRect) : []))) {
      if (part.textContent !== text) part.textContent = text;
    }
  });

  function refit(box) {
    sizes.unobserve(box);
    sizes.observe(box);
  }

  document.fonts.addEventListener("loadingdone", () => {
    widths.clear();
    document.querySelectorAll(".fitted").forEach(refit);
  });

  // The box's size must not depend on its text.
  reachlab_components.FirstThatFits = function FirstThatFits({ wordings, className, children }) {
    const ref = React.useRef();
    React.useLayoutEffect(() => {
      const box = Object.assign(ref.current, { wordings });
      sizes.observe(box);
      return () => sizes.unobserve(box);
    }, [JSON.stringify(wordings), className]);
    return React.createElement("span", { ref, className: `fitted ${className}` }, children);
  };
})();
