// Gives a line for each piece of text on the page that is clipped, or that lies on another.
// A box that scrolls hides nothing for good. An ellipsis is clipping, unless the element is in `arguments[0]`.
const [mayEnd] = arguments, SLACK = 1;
const scope = document.querySelector("dialog[open]") ?? document.body;
const faults = [], boxes = [], styles = new Map();
const styleOf = (element) => styles.get(element) ?? styles.set(element, getComputedStyle(element)).get(element);
const named = (element) => `<${element.closest("[id]")?.id} ${element.localName}.${element.getAttribute("class") ?? ""}>`;

// What is left of a box within the elements that hold it, and the first of them that cuts it for good.
function seen(box, element) {
  let { left, right, top, bottom } = box, cutter = null, [scrollsX, scrollsY] = [false, false];
  for (let holder = element; holder; holder = holder.parentElement) {
    const { overflowX, overflowY, display, position } = styleOf(holder), page = holder === document.documentElement;
    if (display === "inline" && holder.localName !== "svg") continue;
    if (holder instanceof SVGElement && holder.localName !== "svg") continue;
    if (overflowX === "visible" && overflowY === "visible" && !page) continue;
    const edges = page ? { left: 0, top: 0, right: innerWidth, bottom: innerHeight } : holder.getBoundingClientRect();
    if (overflowX !== "visible" || page) {
      scrollsX ||= /auto|scroll/.test(overflowX) && !holder.matches("#page, .side");
      if (!scrollsX && (left < edges.left - SLACK || right > edges.right + SLACK)) cutter ??= holder;
      [left, right] = [Math.max(left, edges.left), Math.min(right, edges.right)];
    }
    if (overflowY !== "visible" || page) {
      scrollsY ||= /auto|scroll/.test(overflowY);
      if (!scrollsY && (top < edges.top - SLACK || bottom > edges.bottom + SLACK)) cutter ??= holder;
      [top, bottom] = [Math.max(top, edges.top), Math.min(bottom, edges.bottom)];
    }
    if (right - left < SLACK || bottom - top < SLACK) return { cutter, gone: true };
    if (position === "fixed") break;
  }
  return { left, right, top, bottom, cutter };
}

const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT), range = document.createRange();
while (walker.nextNode()) {
  const node = walker.currentNode, element = node.parentElement, text = node.data.trim();
  if (!text || element.closest("script, style, title, option, .unseen, .toast, #js-plotly-tester")) continue;
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
  range.selectNodeContents(node);
  const upright = !element.closest("text[transform*='rotate(-90']");
  for (const { left, right, top, bottom, width, height } of range.getClientRects()) {
    if (width < 1 || height < 1) continue;
    // A line's box holds some air above and below its letters.
    const [dx, dy] = upright ? [0, height * 0.17] : [width * 0.17, 0];
    const box = seen({ left: left + dx, right: right - dx, top: top + dy, bottom: bottom - dy }, element);
    if (box.cutter && !box.cutter.matches(mayEnd)) faults.push(`"${text}" is clipped by ${named(box.cutter)}`);
    if (!box.gone) boxes.push({ ...box, text, element, node });
  }
}
for (const field of scope.querySelectorAll("input.number")) {
  if (field.checkVisibility() && field.scrollWidth > field.clientWidth + SLACK) faults.push(`"${field.value}" is clipped by its box`);
}

boxes.sort((a, b) => a.top - b.top);
boxes.forEach((a, index) => {
  for (let next = index + 1; next < boxes.length && boxes[next].top < a.bottom - SLACK; next++) {
    const b = boxes[next], shared = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    if (shared > SLACK && a.node !== b.node) faults.push(`"${a.text}" ${named(a.element)} is on "${b.text}" ${named(b.element)}`);
  }
});
return [...new Set(faults)];
