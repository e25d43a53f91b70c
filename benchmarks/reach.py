"""Single reaches and the papers' figures, through Python, the command line and the page."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import reachlab
from benchmarks.page import IMPORTS, SLIDER, repaint_interval, slide_latency
from benchmarks.studies import study_of
from benchmarks.timing import Row, command, timed
from reachlab.components.pages.papers.report import papers_report
from reachlab.models.observer.endpoints import endpoints
from reachlab.models.observer.reaches import CONTEXTS, Reach
from reachlab.models.observer.tracking import PUBLISHED
from reachlab.models.reach.accounts import sample
from tests.driving import browser, served


def _random_reaches(count: int) -> reachlab.Study:
    draw = random.Random(0)

    def one(number: int) -> Reach:
        experiment = draw.choice(list(CONTEXTS))
        flashes = [
            {"at_cm": draw.uniform(0, 25), "context": draw.choice(CONTEXTS[experiment])}
            for _ in range(draw.randrange(13))
        ]
        return Reach.model_validate({"name": str(number), "experiment": experiment, "flashes": flashes})

    return reachlab.Study(reaches=tuple(map(one, range(count))))


def _python() -> Iterator[Row]:
    paper, tenth, full = reachlab.load("vetter-wolpert-2000"), _random_reaches(100), _random_reaches(1000)
    large, small = timed(lambda: reachlab.reach(full)), timed(lambda: reachlab.reach(tenth))
    yield Row("Python: `reach`, 1,000 reaches of up to 12 flashes", large, "100 of them", small)
    rates = np.linspace(0, 3, 200)
    batch = timed(lambda: endpoints(paper.reaches, {"switch_rate": rates}))
    loop = timed(lambda: [endpoints(paper.reaches, {"switch_rate": rate}) for rate in rates])
    yield Row("Python: end points, 66 reaches × 200 values of q", batch, "a call for each value", loop)
    many, few = (timed(lambda n=n: sample(paper.reaches, PUBLISHED, n, 0)) for n in (100_000, 10_000))
    yield Row("Python: 100,000 simulated trials", many, "10,000", few)
    figures = timed(lambda: [exhibit.draw() for exhibit in papers_report(paper).exhibits.values()])
    table = reachlab.load("krakauer-2006")
    yield Row("Python: all nine figures of the papers", figures, "`run`, 13 groups", timed(lambda: reachlab.run(table)))


def _page() -> Iterator[Row]:
    with browser() as tab, tempfile.TemporaryDirectory() as folder:
        reachlab.save(study_of(3, 100), path := str(Path(folder) / "study.json"))
        with served(path) as address:
            slider = "a workbench slider, 3 × 100", slide_latency(tab.visit(address), tab.point(SLIDER, 0.92), -3)
        for preset, size in (("vetter-wolpert-2000-fig10", "3 reaches"), ("vetter-wolpert-2000", "66 reaches")):
            with served(preset) as address:
                latency = slide_latency(tab.visit(address), tab.point("reach-flash"), -7, upright=True)
                yield Row(f"page: flash to paint, {size}", latency, *slider)
                interval = repaint_interval(tab, tab.point("reach-flash"), -150, upright=True)
                yield Row(f"page: each repaint in a flash drag, {size}", interval, "1/12 s", 1 / 12)


def measure() -> Iterator[Row]:
    yield from _python()
    seconds = timed(lambda: command("reach", "vetter-wolpert-2000"), 3)
    yield Row("command: `reach`, 66 reaches", seconds, IMPORTS[0], timed(IMPORTS[1], 3))
    yield from _page()
