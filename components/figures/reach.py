"""The One reach page as a figure: paths, the belief over time, end points and simulated trials."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reachlab.components.figures.description import Axis, Figure, Mark, Panel, Series, Style
from reachlab.components.figures.report import Exhibit, Report
from reachlab.models.fields import Array
from reachlab.models.numerals import shown as as_text
from reachlab.models.observer.endpoints import Observer, spans
from reachlab.models.observer.reaches import CONTEXTS, REACH_CM, ContextFlash, Reach
from reachlab.models.reach.accounts import MODEL, RIVALS, Account, Course, EndPoints, course_of, sample
from reachlab.models.reach.edits import available, experiment_of, selected, shown
from reachlab.models.reach.transition import BLIND_MOVEMENTS, RISING, RUNS, SEEN_MOVEMENTS, drift_of
from reachlab.models.study.study import Study
from reachlab.models.study.view import View

END_POINT = "end point (cm)"
UNDECIDED = Mark(0.5, axis="y")
_BINS = 25
_ORIGIN = "Positions are measured rightward from the end of a reach without feedback."
WITHHELD = "Feedback is withheld in the shaded stretches."


def belief_axis(context: str) -> Axis:
    return Axis(f"P({context})", (-0.04, 1.04), ((0, "0"), (0.5, "0.5"), (1, "1")))


def time_axis(observer: Observer) -> Axis:
    return Axis("time (s)", (0, observer["duration"] * 1.02))


class Line(NamedTuple):
    """One reach under one account."""

    reach: Reach
    account: Account
    style: Style
    course: Course

    def series(self, signal: str, x: Array, y: Array) -> Series:
        own = self.account is MODEL
        meta = {"group": self.reach.name, "model": _model_of(self.account), "signal": signal}
        label = f"{(self.style.hue or 0) + 1}: {_called(self.reach)}" if own else self.account.label
        # A course has each flash's place twice, which only a signal that jumps there needs.
        moves = (np.diff(x, prepend=np.nan) != 0) | (np.diff(y, prepend=np.nan) != 0)
        return Series(label, x[moves], y[moves], self.style, meta=meta)


def lines_of(study: Study) -> list[Line]:
    """The reaches on show, a colour each, and then the rivals for the selected one."""
    reaches, chosen = shown(study), selected(study)
    wanted = [(r, MODEL, Style(hue, 0, "strong" if r == chosen else "normal")) for hue, r in enumerate(reaches)]
    wanted += [(chosen, RIVALS[name], rival_style(name, reaches.index(chosen))) for name in _rivals(study)]
    return [Line(reach, account, style, course_of(reach, study.observer, account)) for reach, account, style in wanted]


def rival_style(name: str, hue: int | None) -> Style:
    return Style(hue, {"switching": 1, "no_transitions": 2, "no_noise": 3, "weighting": 5}[name])


def reach_figure(study: Study, lines: list[Line] | None = None) -> Figure:
    """Whichever of the three experiments the study shows. Give its `lines` if they are at hand."""
    experiment = experiment_of(study)
    if experiment == "transition":
        return transition_figure(study)
    view, observer, lines = study.view.reach, study.observer, lines or lines_of(study)
    reaches, chosen = shown(study), selected(study)
    sampled = available(study) if view.pooled else [chosen]
    trials = sample(sampled, observer, view.trials, study.seed, view.motor_noise)
    limit = end_point_limit(sampled, observer, view.motor_noise)
    hue = reaches.index(chosen)
    whose = f"all {len(sampled)} reaches" if view.pooled else f"reach {hue + 1}"

    # The selected reach comes last, so that it lies on top where curves coincide.
    layers = sorted(lines, key=lambda line: line.reach == chosen)
    paths = tuple(line.series("finger_cm", line.course.distance, line.course.finger) for line in lines)
    paths += tuple(_flashes(lines[: len(reaches)], experiment))
    beliefs = tuple(line.series("posterior", line.course.seconds, line.course.belief) for line in layers)
    believed = belief_axis(CONTEXTS[experiment][1])
    distance, finger = Axis("distance (cm)", (0, REACH_CM * 1.02)), Axis("finger (cm)", (-limit, limit))
    schematic = "The finger's sideways position, which is schematic but for its end, with a symbol at each flash."
    belief = f"The probability P that the observer gives to the {CONTEXTS[experiment][1]} context."
    panels = (
        Panel("paths", distance, finger, paths, "Paths", caption=schematic, remarks=(_ORIGIN,)),
        Panel(
            "posterior", time_axis(observer), believed, beliefs, "Belief during the reach", (UNDECIDED,), caption=belief
        ),
        _end_points(lines, limit),
        histogram("trials", trials, view.motor_noise, limit, f"Simulated, {whose}", None if view.pooled else hue),
    )
    names = tuple(reach.name for reach in reaches)
    plotted = _plotted(study, sampled if view.pooled else reaches, shown=names, selected=chosen.name)
    caption = [f"Simulated reaches of a context observer in the {experiment} experiment.", task_told(experiment)]
    caption += [
        f"Reach {number} has {flashes_of(line.reach)}, and ends at {as_text(line.course.endpoint, 2)} cm."
        for number, line in enumerate(lines[: len(reaches)], 1)
    ]
    if rivals := ", ".join(line.account.label for line in lines[len(reaches) :]):
        caption.append(f"The rival accounts ({rivals}) are those of reach {hue + 1}.")
    return Figure(
        "One reach",
        panels if view.histogram else panels[:-1],
        plotted,
        columns=2 if view.histogram else 3,
        caption=" ".join(caption),
        redrawn=reach_figure,
    )


def task_told(experiment: str) -> str:
    first, second = CONTEXTS[experiment]
    return f"The cursor is hidden but for brief flashes, each in one of two contexts: {first} or {second}."


def _called(reach: Reach) -> str:
    """Its name, unless that is shorthand for its flashes."""
    if "@" not in reach.name and not reach.name.endswith(" none"):
        return reach.name
    return ", ".join(f"{flash.context} at {flash.at_cm:g} cm" for flash in _in_turn(reach)) or "no flash"


def _in_turn(reach: Reach) -> list[ContextFlash]:
    return sorted(reach.flashes, key=lambda flash: flash.at_cm)


def flashes_of(reach: Reach) -> str:
    """Such as "a rotated flash at 10 cm and a veridical flash at 16 cm"."""
    return " and ".join(f"a {flash.context} flash at {flash.at_cm:g} cm" for flash in _in_turn(reach)) or "no flash"


def transition_figure(study: Study) -> Figure:
    lines = [(run.label, Style(hue), run, MODEL) for hue, run in enumerate(RUNS)]
    lines += [(RIVALS[name].label, rival_style(name, 0), RISING, RIVALS[name]) for name in _rivals(study)]
    heights, beliefs = [], []
    for label, style, run, account in lines:
        drift, meta = drift_of(run, study.observer, account), {"group": run.label, "model": _model_of(account)}
        heights.append(Series(label, drift.movement, drift.height, style, meta=meta | {"signal": "height_cm"}))
        if run is RISING:  # the three runs share one belief, as their contexts are equally far apart
            beliefs.append(Series(label, drift.movement, drift.belief, style, meta=meta | {"signal": "posterior"}))
    last = SEEN_MOVEMENTS + BLIND_MOVEMENTS
    x = Axis("movements made", (0.9, last + 0.1), tuple((n, str(n)) for n in range(1, last + 1)))
    blind = Mark(SEEN_MOVEMENTS, last, meaning=WITHHELD)
    panels = (
        Panel(
            "height", x, Axis("finger height (cm)", (1.5, 8.5)), tuple(heights),
            marks=(replace(blind, label="no feedback"),),
            caption=f"The finger's height over {SEEN_MOVEMENTS} movements with feedback and {BLIND_MOVEMENTS} without. "
            f"After learning, the two contexts put it at {RISING.shown:g} or {RISING.other:g} cm. Before, the only "
            "other context is the everyday one, at 0 cm.",
        ),
        Panel(
            "posterior", x, belief_axis("context last seen"), tuple(beliefs), marks=(blind, UNDECIDED),
            caption="The probability P of the context that feedback showed, which is the same in all three runs.",
        ),
    )  # fmt: skip
    plotted, caption = (
        _plotted(study, (), experiment="transition"),
        "A simulated context observer, once feedback stops.",
    )
    return Figure("Transition experiment", panels, plotted, shared_x=True, caption=caption, redrawn=transition_figure)


def end_point_limit(reaches: Sequence[Reach], observer: Observer, motor_noise: float = 0.0) -> float:
    """Half the width of an axis that holds the end points. It moves in steps, so it rests through most of a drag."""
    return float(np.floor(2 * (spans(reaches, observer).max() + 3.5 * motor_noise) + 1.2) / 2)


def histogram(key: str, trials: EndPoints, motor_noise: float, limit: float, title: str, hue: int | None) -> Panel:
    edges, width = np.linspace(-limit, limit, _BINS + 1, retstep=True)
    centres = (edges[:-1] + edges[1:]) / 2

    def binned(label: str, ends: Array, style: Style) -> Series:
        shares = 100 * np.histogram(ends.clip(-limit, limit), edges)[0] / len(ends)
        meta = {"model": label, "signal": "percent_of_trials"}
        return Series(label, centres.round(12), shares, style, "histogram", width=float(width), meta=meta)

    switching = binned("switching", trials.switching, replace(rival_style("switching", hue), hollow=True))
    series = (switching, binned("mixing", trials.mixing, Style(hue)))
    noise = f"motor noise of SD {motor_noise:g} cm" if motor_noise else "no motor noise"
    caption = f"The end points of {len(trials.mixing):,} simulated trials, with {noise}, in bins of {width:.3g} cm."
    remarks = (_ORIGIN, "A mixing observer weighs the two contexts, and a switching one acts on the likelier.")
    x, y = Axis(END_POINT, (-limit, limit)), Axis("trials (%)")
    return Panel(key, x, y, series, title, caption=caption, remarks=remarks)


def _flashes(lines: list[Line], experiment: str) -> Iterator[Series]:
    """Where the finger was at each context's flashes. As on the page, the first context's are hollow."""
    for side, context in enumerate(CONTEXTS[experiment]):
        seen = [(line, flash.at_cm) for line in lines for flash in line.reach.flashes if flash.context == context]
        if seen:
            x, y = np.array([(at, line.course.finger_at(at)) for line, at in seen]).T
            meta, details = {"model": "observer", "signal": "flash"}, {"group": [line.reach.name for line, _ in seen]}
            yield Series(f"{context} flash", x, y, Style(hollow=not side), "points", meta=meta, details=details)


def _end_points(lines: list[Line], limit: float) -> Panel:
    """A row for each line, in its style. Reaches are numbered."""
    series = tuple(
        replace(line.series("endpoint_cm", np.array([line.course.endpoint]), np.array([-float(row)])), kind="rows")
        for row, line in enumerate(lines)
    )
    names = (f"reach {row}" if line.account is MODEL else line.account.label for row, line in enumerate(lines, 1))
    x, rows = Axis(END_POINT, (-limit, limit)), Axis.of("", names, downward=True)
    return Panel("endpoints", x, rows, series, "End points", (Mark(0),), remarks=(_ORIGIN,))


def _model_of(account: Account) -> str:
    return "observer" if account is MODEL else account.label


def _rivals(study: Study) -> list[str]:
    return [name for name in RIVALS if name in study.view.reach.rivals]


def _plotted(study: Study, reaches: Sequence[Reach], **view: object) -> Study:
    """The study cut down to what the figure shows."""
    shown = View(page="reach", reach=study.view.reach.model_copy(update={"shown": (), "selected": None} | view))
    return Study(reaches=tuple(reaches), observer=study.observer, seed=study.seed, view=shown)


def reach_report(study: Study) -> Report:
    """Its lines are equally thick, whichever is selected."""

    def drawn() -> Figure:
        lines = [] if experiment_of(study) == "transition" else lines_of(study)
        return reach_figure(study, [line._replace(style=replace(line.style, emphasis="normal")) for line in lines])

    return Report({"reach": Exhibit("One reach", drawn)})
