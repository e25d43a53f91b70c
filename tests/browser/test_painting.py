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
