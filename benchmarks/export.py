"""An export beside the same figure from matplotlib alone. Run as a module, it is that baseline: STUDY FILE."""

import io
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import reachlab
from benchmarks.timing import Row, command, python, timed
from reachlab.components.chrome import figure_files
from reachlab.components.figures.description import Figure
from reachlab.components.figures.timeline import extents, item_label


def by_hand(figure: Figure, suffix: str, file: object = None) -> None:
    """What one would write: a grid under constrained layout, with the same lines, lanes, legends and live text."""
    import matplotlib
    from matplotlib.figure import Figure as Canvas

    rows, lanes = -(-len(figure.panels) // figure.columns), len(figure.strip)
    heights = [0.17 * lanes] * bool(lanes) + [1.4] * rows
    settings = {"pdf.fonttype": 42, "svg.fonttype": "none", "font.size": 8, "path.simplify": suffix == ".png"}
    with matplotlib.rc_context(settings | {"agg.path.chunksize": 5000}):
        canvas = Canvas((174 / 25.4, sum(heights) + 0.3), layout="constrained")
        grid = list(canvas.subplots(len(heights), figure.columns, height_ratios=heights, squeeze=False).flat)
        if lanes:
            strip = grid.pop(0)
            strip.set_yticks(range(lanes), [lane.label for lane in figure.strip])
            for row, lane in enumerate(figure.strip):
                blocks = [each for each in extents(lane.group.sequence, lane.offset) if each[0].steps]
                strip.broken_barh([(start, end - start) for _, start, end in blocks], (row - 0.4, 0.8))
                for item, start, end in blocks:
                    strip.text((start + end) / 2, row, item_label(item, lane.group.paradigm), ha="center", va="center")
        for axes, panel in zip(grid, figure.panels, strict=False):
            for series in panel.series:
                axes.plot(series.x, series.y, dashes=(3, 2 * bool(series.style.variant)), label=series.label)
            axes.set(xlabel=panel.x.label, ylabel=panel.y.label, title=panel.title)
            if axes.get_legend_handles_labels()[1] and (figure.columns == 1 or axes is grid[figure.columns]):
                axes.legend(loc="upper left", bbox_to_anchor=(1, 1), ncols=1 + (len(panel.series) > 6))
        canvas.savefig(file or io.BytesIO(), format=suffix[1:], dpi=600)


def measure() -> Iterator[Row]:
    blocks = [reachlab.Block(effector=name, rotation=turn, steps=250) for name, turn in (("wrist", 30), ("arm", -20))]
    long = reachlab.Study(groups=[reachlab.Group(name="long", sequence=[reachlab.Repeat(times=200, sequence=blocks)])])
    cases = {
        "3 groups": (reachlab.load("example"), None),
        "13 groups": (reachlab.load("krakauer-2006"), None),
        "12 panels": (reachlab.load("krakauer-2006"), "krakauer-fig5"),
        "100,000 steps": (long, None),
    }
    for what, (study, name) in cases.items():
        described = figure_files.describe(study, name=name)
        for suffix in figure_files.SUFFIXES:
            ours = timed(partial(figure_files.content_of, study, suffix, name=name), 3)
            plain = timed(partial(by_hand, described, suffix), 3)
            yield Row(f"Python: export {what} as {suffix[1:].upper()}", ours, "matplotlib alone", plain)
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".pdf", ".svg"):
            path = str(Path(folder, f"figure{suffix}"))
            ours = timed(partial(command, "figure", "krakauer-2006", "-o", path), 3)
            plain = timed(partial(python, "-m", "benchmarks.export", "krakauer-2006", path), 3)
            what = f"command: `figure`, 13 groups as {suffix[1:].upper()}"
            yield Row(what, ours, "a script that simulates, then uses matplotlib", plain)


if __name__ == "__main__":
    by_hand(figure_files.describe(sys.argv[1]), Path(sys.argv[2]).suffix, sys.argv[2])
