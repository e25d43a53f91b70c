"""The One reach page as a figure: paths, the belief over time, end points and simulated trials."""

from collections.abc import Sequence

import numpy as np

from reachlab.components.figures.description import Axis, Figure, Mark, Panel, Series, Style
from reachlab.models.fields import Array
from reachlab.models.reach import bench
from reachlab.models.reach.conditions import CONTEXTS, Reach
from reachlab.models.reach.course import Course, course_of
from reachlab.models.reach.endpoints import Observer, spans
from reachlab.models.reach.rivals import MODEL, RIVALS, Account
from reachlab.models.reach.sampling import Trials, sample
from reachlab.models.reach.transition import BLIND_MOVEMENTS, RUNS, SEEN_MOVEMENTS, drift_of
from reachlab.models.sequence import REACH_CM
from reachlab.models.study import Study
from reachlab.models.views.view import View

END_POINT = "end point (cm)"
UNDECIDED = Mark(0.5, axis="y")
_BINS = 41


def belief_axis(context: str) -> Axis:
    return Axis(f"P({context})", (-0.04, 1.04), ((0, "0"), (0.5, "0.5"), (1, "1")))


def time_axis(observer: Observer) -> Axis:
    return Axis("time (s)", (0, observer["duration"] * 1.02))


def reach_figure(study: Study) -> Figure:
    """Whichever of the three experiments the study shows."""
    experiment = bench.experiment_of(study)
    if experiment == "transition":
        return transition_figure(study)
    view, observer = study.view.reach, study.observer
    reaches, chosen = bench.shown(study), bench.selected(study)
    lines = [
        (reach.name, Style(hue, 0, "strong" if reach == chosen else "normal"), course_of(reach, observer), reach, MODEL)
        for hue, reach in enumerate(reaches)
    ]
    hue = reaches.index(chosen)
    lines += [(r.label, Style(hue, v), course_of(chosen, observer, r), chosen, r) for v, r in _rivals(study)]

    def series(signal: str, x: str, y: str) -> tuple[Series, ...]:
        return tuple(
            Series(label, getattr(course, x), getattr(course, y), style, meta=_meta(reach, account, signal))
            for label, style, course, reach, account in lines
        )

    sampled = bench.available(study) if view.pooled else [chosen]
    trials = sample(sampled, observer, view.trials, study.seed, view.motor_noise)
    limit = end_point_limit(sampled, observer, view.motor_noise)
    whose = f"all {len(sampled)} reaches" if view.pooled else chosen.name
    panels = (
        Panel(
            "paths", Axis("distance (cm)", (0, REACH_CM)), Axis("finger, rightward (cm)", (-limit, limit)),
            series("finger_cm", "distance", "finger"), "Paths",
        ),
        Panel(
            "posterior", time_axis(observer), belief_axis(CONTEXTS[experiment][1]),
            series("posterior", "seconds", "belief"), "Belief during the reach", (UNDECIDED,),
        ),
        _end_points(lines, limit),
        histogram("trials", trials, limit, f"{view.trials:,} simulated trials", whose, None if view.pooled else hue),
    )  # fmt: skip
    names = tuple(reach.name for reach in reaches)
    plotted = _plotted(study, sampled if view.pooled else reaches, shown=names, selected=chosen.name)
    caption = f"The context observer in the {experiment} experiment. The trials are simulated, and the paths schematic."
    return Figure("One reach", panels, plotted, columns=2, caption=caption)


def transition_figure(study: Study) -> Figure:
    lines = [(run.label, Style(hue), run, MODEL) for hue, run in enumerate(RUNS)]
    lines += [(rival.label, Style(0, variant), RUNS[0], rival) for variant, rival in _rivals(study)]
    drifts = [(label, style, drift_of(run, study.observer, account)) for label, style, run, account in lines]
    last = SEEN_MOVEMENTS + BLIND_MOVEMENTS
    x = Axis("movements made", (0.9, last + 0.1), tuple((n, str(n)) for n in range(1, last + 1)))
    blind = Mark(SEEN_MOVEMENTS, last, "no feedback")
    heights = tuple(Series(n, d.movement, d.height, style, meta={"signal": "height_cm"}) for n, style, d in drifts)
    # The three runs share one belief: their contexts are equally far apart.
    beliefs = tuple(
        Series(n, d.movement, d.belief, style, meta={"signal": "posterior"}) for n, style, d in drifts if style.hue == 0
    )
    panels = (
        Panel("height", x, Axis("finger height (cm)", (1.5, 8.5)), heights, "Finger height", (blind,)),
        Panel("posterior", x, belief_axis("context last seen"), beliefs, "Belief", (blind, UNDECIDED)),
    )
    caption = "The context observer over three movements with feedback and four without."
    return Figure("Transition experiment", panels, _plotted(study, (), experiment="transition"), 1, True, (), caption)


def end_point_limit(reaches: Sequence[Reach], observer: Observer, motor_noise: float = 0.0) -> float:
    """Half the width of an axis that holds the end points. It moves in steps, so it rests through most of a drag."""
    return float(np.floor(2 * (spans(reaches, observer).max() + 3.5 * motor_noise) + 1.2) / 2)


def histogram(key: str, trials: Trials, limit: float, title: str, note: str = "", hue: int | None = None) -> Panel:
    edges = np.linspace(-limit, limit, _BINS + 1)

    def shares(ends: Array) -> Array:
        return 100 * np.histogram(ends.clip(-limit, limit), edges)[0] / len(ends)

    width = edges[1] - edges[0]
    outline = np.concatenate([[0], np.repeat(shares(trials.switching), 2), [0]])
    series = (
        Series("mixing", edges[1:] - width / 2, shares(trials.mixing), Style(hue), "bars", width=0.86 * width),
        Series("switching", np.repeat(edges, 2), outline, Style(hue, _variant("switching"))),
    )
    return Panel(key, Axis(END_POINT, (-limit, limit)), Axis("trials (%)"), series, title, note=note)


def _end_points(lines: list[tuple[str, Style, Course, Reach, Account]], limit: float) -> Panel:
    """A stem from the no-feedback end point to each, in the style of its line."""
    series: list[Series] = []
    for row, (label, style, course, reach, account) in enumerate(lines):
        x, y, meta = np.array([0, course.endpoint]), np.full(2, -float(row)), _meta(reach, account, "endpoint_cm")
        series += [Series(label, x, y, style), Series("", x[1:], y[1:], style, "points", meta=meta)]
    rows = Axis("", (0.4 - len(lines), 0.6), ())
    return Panel("endpoints", Axis(END_POINT, (-limit, limit)), rows, tuple(series), "End points", (Mark(0),))


def _variant(rival: str) -> int:
    return {"switching": 1, "no_transitions": 2, "no_noise": 3, "weighting": 5}[rival]


def _rivals(study: Study) -> list[tuple[int, Account]]:
    return [(_variant(name), rival) for name, rival in RIVALS.items() if name in study.view.reach.rivals]


def _meta(reach: Reach, account: Account, signal: str) -> dict[str, str]:
    return {"group": reach.name, "model": "observer" if account is MODEL else account.label, "signal": signal}


def _plotted(study: Study, reaches: Sequence[Reach], **view: object) -> Study:
    """The study cut down to what the figure shows."""
    shown = View(page="reach", reach=study.view.reach.model_copy(update={"shown": (), "selected": None} | view))
    return Study(reaches=tuple(reaches), observer=study.observer, seed=study.seed, view=shown)
