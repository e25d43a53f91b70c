"""The page in Chromium: from a real mouse event to the frame that shows its lines."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import reachlab
from benchmarks.studies import study_of, tables_of
from benchmarks.timing import Row, python, timed
from tests.driving import Tab, browser, served

SLIDER = '[data-testid="param-retention"] [role="slider"]'
IMPORTS = ("importing dash, numba and pandas", lambda: python("-c", "import dash, numba, pandas"))

# The same stopwatch on both pages. A timer set within an animation frame fires once that frame is drawn.
STOPWATCH = """
window.watch = { event: 0, paints: [] };
for (const name of ["pointermove", "pointerup"]) addEventListener(name, (e) => (watch.event = e.timeStamp), true);
const painted = () => requestAnimationFrame(() => setTimeout(() => watch.paints.push(performance.now())));
new MutationObserver((changes) => {
  if (changes.some(({ target }) => target.closest?.(".scatterlayer, .heatmaplayer"))) painted();
}).observe(document.body, { subtree: true, childList: true, attributeFilter: ["d", "href"] });
"""


def to_paint(tab: Tab, act: Callable[[], object], quiet: float = 0.4) -> float:
    """Seconds from the last pointer event of `act` to the last repaint that follows it."""
    tab.js("watch.paints = []")
    act()
    tab.until(lambda: time.sleep(quiet) or tab.js(f"return performance.now() - watch.paints.at(-1) > {quiet * 1000}"))
    return tab.js("return watch.paints.at(-1) - watch.event") / 1000


def _moved(handle: tuple[int, int], pixels: float, upright: bool) -> tuple[int, int]:
    return (handle[0], round(handle[1] + pixels)) if upright else (round(handle[0] + pixels), handle[1])


def slide_latency(tab: Tab, handle: tuple[int, int], stride: int, quiet: float = 0.4, upright: bool = False) -> float:
    """The median of nine single moves, with the button held."""
    tab.js(f"if (!window.watch) {{ {STOPWATCH} }}")
    tab.mouse(handle, "down", _moved(handle, 3 * stride, upright))
    time.sleep(4 * quiet)
    moves = [to_paint(tab, lambda n=n: tab.pull(*_moved(handle, n * stride, upright)), quiet) for n in range(4, 13)]
    tab.release(*_moved(handle, 12 * stride, upright))
    return statistics.median(moves)


def repaint_interval(tab: Tab, handle: tuple[int, int], pixels: int, upright: bool = False) -> float:
    """Seconds for each repaint, during a drag of one second."""
    tab.mouse(handle, "down").js("watch.paints = []")
    start = time.perf_counter()
    while (share := time.perf_counter() - start) < 1:
        tab.pull(*_moved(handle, pixels * share, upright))
    count = tab.js("return new Set(watch.paints.map((at) => Math.round(at / 16))).size")
    tab.release(*_moved(handle, pixels, upright)).settle()
    return 1 / count


def drop_latency(tab: Tab, pause: float) -> float:
    """From a release that comes `pause` seconds after the block has reached its place."""

    def drop() -> float:
        x, y = tab.point("lane", 0.5)
        tab.mouse(tab.point("palette-arm"), "down", (x, y - 9), (x, y))
        time.sleep(pause)
        seconds = to_paint(tab, lambda: tab.mouse("up"))
        tab.click("undo")
        return seconds

    return statistics.median(drop() for _ in range(7))


def _stock_latency(tab: Tab, groups: int, steps: int) -> float:
    with served(str(groups), str(steps), module=("benchmarks.stock",)) as address:
        tab.driver.get(address)
        tab.until("[...document.querySelectorAll('.js-plotly-plot')].filter((plot) => plot.data?.length).length == 4")
        time.sleep(3)
        return slide_latency(tab, tab.point('[role="slider"]'), 6, quiet=1.0)


def _sizes(tab: Tab, folder: Path) -> Iterator[Row]:
    small = 0.0
    for groups, steps in ((3, 100), (13, 300), (1, 100_000)):
        reachlab.save(study_of(groups, steps), path := str(folder / "study.json"))
        size = f"{groups} × {steps:,} steps"
        with served(path) as address:
            slider = slide_latency(tab.visit(address), tab.point(SLIDER, 0.92), -3)
            small = small or slider
            if groups == 1:
                yield Row(f"page: slider to paint, {size}", slider, "the same, 3 × 100", small)
                continue
            twelfth = "a twelfth of a second", 1 / 12
            for how, pause in (("after a pause of 0.1 s", 0.1), ("with no pause", 0)):
                drop = drop_latency(tab, pause)
                yield Row(f"page: drop to paint {how}, {size}", drop, "a slider move", slider)
            yield Row(
                f"page: each repaint in a slider drag, {size}",
                repaint_interval(tab, tab.point(SLIDER, 0.6), -50),
                *twelfth,
            )
            yield Row(
                f"page: each repaint in an edge drag, {size}",
                repaint_interval(tab, tab.point(".edge", 0.3), -120),
                *twelfth,
            )
        stock = _stock_latency(tab, groups, steps)
        yield Row(f"page: slider to paint, {size}", slider, "stock Dash", stock)
    reachlab.save(tables_of(3, 600), path)
    with served(path) as address:
        slider = slide_latency(tab.visit(address), tab.point(SLIDER, 0.92), -3)
    yield Row("page: slider to paint, 3 tables of 600 steps", slider, "the same, 3 × 100", small)


def _first_plot(tab: Tab, **environment: str) -> float:
    """On the same port each time, as for a user, so that the browser's cache is warm after the first visit."""
    tab.driver.get("about:blank")
    start = time.perf_counter()
    with served(module=("reachlab", "serve", "--no-browser"), env=os.environ | environment) as address:
        tab.driver.get(address)
        tab.until("document.querySelector('.js-line')")
        return time.perf_counter() - start


def _first_visit(compiled: bool) -> float:
    with browser() as tab, tempfile.TemporaryDirectory() as empty:
        time.sleep(2)  # for the browser's own start to end
        return _first_plot(tab) if compiled else _first_plot(tab, NUMBA_CACHE_DIR=empty)


def starts() -> Iterator[Row]:
    with browser() as tab:
        again = statistics.median([_first_plot(tab) for _ in range(7)][2:])
    first, ever = (statistics.median(_first_visit(compiled) for _ in range(3)) for compiled in (True, False))
    imports = IMPORTS[0], timed(IMPORTS[1])
    yield Row("page: start to first plot", again, *imports)
    yield Row("page: start to first plot, with an empty browser cache", first, *imports)
    yield Row("page: start to first plot, with nothing cached or compiled", ever, *imports)


def measure() -> Iterator[Row]:
    with browser() as tab, tempfile.TemporaryDirectory() as folder:
        yield from _sizes(tab, Path(folder))
    yield from starts()
