"""The quick ways of painting give the picture that Plotly would."""

import pytest

import reachlab

SLIDER = '[data-testid="param-retention"] [role="slider"]'
MEASURES = """return [...document.querySelectorAll("#plots .scatterlayer .trace")].map((trace) => {
  const paths = [...trace.querySelectorAll(".js-line")].filter((path) => path.getAttribute("d"));
  const ys = paths.map((path) => path.getBBox()).flatMap(({ y, height }) => [y, y + height]);
  const length = paths.reduce((sum, path) => sum + path.getTotalLength(), 0);
  return [length, ys.length && Math.min(...ys), ys.length && Math.max(...ys)];
}).flat()"""
REDRAWN = "Plotly.redraw(document.querySelector('#plots .js-plotly-plot')).then(() => arguments[0]())"


def test_lines_that_a_drag_moves_in_place_lie_where_plotly_draws_them(start):
    tab = start(reachlab.load("example"))  # its day break leaves a gap in each line
    x, y = tab.point(SLIDER, 0.92)
    before = tab.js(MEASURES)
    tab.mouse((x, y), "down").pull(x - 30, y).settle()
    tab.js("window.redraws = 0; for (const name of ['react', 'animate']) Plotly[name] = async () => redraws++")
    tab.pull(x - 28, y).settle()
    moved = tab.js(MEASURES)
    assert tab.js("return redraws") == 0
    assert moved != pytest.approx(before, abs=0.5)
    tab.driver.execute_async_script(REDRAWN)
    assert moved == pytest.approx(tab.js(MEASURES), abs=0.5)


OUTLINES = """
const paths = [...document.querySelectorAll("#plots :is(.js-line, .js-fill)")];
return paths.filter((path) => path.getTotalLength()).reduce((all, path) => {
  const key = `${path.closest(".trace").classList} ${path.style.fill}`, { x, y, width, height } = path.getBBox();
  const [left, top, right, bottom, sum] = all[key] ?? [x, y, x, y, 0];
  const length = sum + (path.matches(".js-line") ? path.getTotalLength() : 0);
  all[key] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + width), Math.max(bottom, y + height), length];
  return all;
}, {});
"""


def test_a_drop_that_changes_the_axes_is_painted_in_place_as_plotly_would_draw_it(start):
    tab = start(opening="first")
    tab.js("const { react } = Plotly; window.redrawn = 0; Plotly.react = (...given) => (redrawn++, react(...given))")
    tab.drag("palette-arm", tab.point("lane", 0.8))
    assert tab.study.groups[0].steps == 132
    assert tab.js("return redrawn") == 0
    in_place = tab.js(OUTLINES)
    tab.js("Plotly.redraw(document.querySelector('#plots .plot > div'))")
    assert in_place == {key: pytest.approx(each, rel=0.002, abs=0.5) for key, each in tab.js(OUTLINES).items()}

    ticks = tab.js(
        "return [...document.querySelectorAll('#plots .xaxis text')].map((t) => [t.textContent, t.getBBox()])"
    )
    area = tab.js("return document.querySelector('#plots .nsewdrag').getBBox()")
    assert [text for text, _ in ticks] == ["20", "40", "60", "80", "100", "120"]
    for text, box in ticks:
        assert box["x"] + box["width"] / 2 == pytest.approx(area["x"] + area["width"] * (int(text) - 0.5) / 132, abs=1)
