"""The model's side of Figs. 5, 6, 7, 9 and 10 of Vetter & Wolpert 2000, with the study's observer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import ZERO, Axis, Figure, Mark, Panel, Series, Style
from reachlab.components.figures.reach import (
    END_POINT,
    UNDECIDED,
    WITHHELD,
    belief_axis,
    end_point_limit,
    flashes_of,
    histogram,
    task_told,
    time_axis,
    transition_figure,
)
from reachlab.models.numerals import shown
from reachlab.models.observer.endpoints import endpoints
from reachlab.models.observer.reaches import (
    CONTEXTS,
    PLACES_CM,
    REACH_CM,
    Reach,
    condition,
    conditions,
    doubles,
    singles,
    trio,
)
from reachlab.models.observer.tracking import phase_at
from reachlab.models.presets import vetter
from reachlab.models.reach.accounts import MODEL, RIVALS, course_of, sample
from reachlab.models.reach.transition import follow
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study

_TRIALS, _MIDDLE_CM = 10_000, 0.5
MOTOR_NOISE_CM = 0.5
"""Ours, to show what scatter in the movement itself does to Fig. 5. The paper gives no figure for it."""


def fig5(study: Study) -> Figure:
    brief = conditions("rotation")[1:]
    full = [condition("rotation", (context, REACH_CM)) for context in CONTEXTS["rotation"]]
    limit = end_point_limit(brief, study.observer, MOTOR_NOISE_CM)

    def panel(key: str, reaches: Sequence[Reach], noise: float, title: str) -> Panel:
        made = histogram(key, sample(reaches, study.observer, _TRIALS, study.seed, noise), noise, limit, title, 0)
        what = f"Brief feedback pools the paper's {len(brief)} conditions that have flashes."
        if reaches is full:
            what = f"Full feedback is a flash of either context at the end, at {REACH_CM:g} cm."
        switching, mixing = (each.y[np.abs(each.x) < _MIDDLE_CM].sum() for each in made.series)
        middle = f"Bins within {_MIDDLE_CM:g} cm of 0 hold {mixing:.0f}% (mixing) and {switching:.0f}% (switching)."
        return replace(made, caption=f"{made.caption} {middle}", remarks=(what, *made.remarks))

    panels = tuple(
        panel(key, reaches, noise, title)
        for key, reaches, noise, title in (
            ("brief", brief, 0.0, "Brief feedback"),
            ("scattered", brief, MOTOR_NOISE_CM, "Brief feedback, motor noise"),
            ("full", full, MOTOR_NOISE_CM, "Full feedback, motor noise"),
        )
    )
    three = vetter.paper("rotation").view.reach.shown
    opened = vetter.study_of(brief, pooled=True, trials=_TRIALS, motor_noise=MOTOR_NOISE_CM, shown=three)
    caption = f"{task_told('rotation')} The paper gives no figure for motor noise, so we chose one."
    return _figure(5, "Mixing or switching", panels, study, opened, caption)


def fig6(study: Study) -> Figure:
    return _end_points(6, "rotation", study)


def fig7(study: Study) -> Figure:
    return _end_points(7, "translation", study)


def fig9(study: Study) -> Figure:
    seconds = np.linspace(0, 14, 281, dtype=float)
    first = (seconds < 3.5) | ((seconds >= 7) & (seconds < 9))
    gaps = ((2.0, 5.0), (10.0, 14.0))
    seen = ~np.any([(seconds > start) & (seconds <= end) for start, end in gaps], axis=0)
    x, marks = Axis("time (s)", (0, 14)), tuple(Mark(*gap, meaning=WITHHELD) for gap in gaps)
    truth = Series("true context", seconds, first.astype(float), Style(emphasis="ghost"), meta={"signal": "context"})

    def strategy(name: str) -> Panel:
        belief = follow(seconds, np.where(first, 0, 4.0), seen, 4.0, study.observer, RIVALS.get(name, MODEL))
        series = (truth, Series("", seconds, belief, meta={"model": name, "signal": "posterior"}))
        caption = (
            f"The probability P of the first of two contexts that lie 4 cm apart, over the true context (grey). It is "
            f"{belief[-1]:.2f} after the last {gaps[-1][1] - gaps[-1][0]:g} s without feedback."
        )
        return Panel(name, x, belief_axis("context 1"), series, f"{name.capitalize()} strategy", marks, caption=caption)

    opened = vetter.study_of((), experiment="transition", rivals=("weighting",))
    height = transition_figure(changed(opened, observer=study.observer)).panels[0]
    height = replace(height, title="Transition experiment", marks=tuple(replace(m, label="") for m in height.marks))
    panels = (strategy("weighting"), strategy("transition"), height)
    caption = "Weighting keeps its last belief, while the transition strategy expects that the context may change."
    return _figure(9, "Belief without feedback", panels, study, opened, caption)


def fig10(study: Study) -> Figure:
    observer, reaches = study.observer, trio("rotation")
    x, y, panels = time_axis(observer), belief_axis("rotated"), []
    for hue, reach in enumerate(reaches):
        course = course_of(reach, observer)
        times = phase_at([flash.at_cm for flash in reach.flashes], observer["constant_speed"]) * observer["duration"]
        marks = (
            UNDECIDED,
            *(Mark(time, kind="dashed", meaning="A dashed vertical line marks a flash.") for time in times),
        )
        meta = {"group": reach.name, "model": "observer", "signal": "posterior"}
        line = Series("", course.seconds, course.belief, Style(hue), meta=meta)
        title = ", then ".join(flash.context for flash in reach.flashes).capitalize()
        told = f"A reach with {flashes_of(reach)}, at whose end P is {course.belief[-1]:.2f}."
        panels.append(Panel(title.lower(), x, y, (line,), title, marks, caption=told))
    caption = f"{task_told('rotation')} P is the probability that the observer gives to the rotated context."
    return _figure(10, "Belief during a reach", tuple(panels), study, vetter.study_of(reaches), caption)


def _end_points(number: int, experiment: str, study: Study) -> Figure:
    places, contexts = PLACES_CM[experiment], CONTEXTS[experiment]
    x = Axis("place of the flash (cm)", (places[0] - 1, places[-1] + 1), tuple((at, str(at)) for at in places))
    limit = end_point_limit(conditions(experiment), study.observer)

    def curve(label: str, reaches: list[Reach], style: Style) -> Series:
        at, ends = np.array([r.flashes[0].at_cm for r in reaches]), endpoints(reaches, study.observer)
        meta, details = {"model": "observer", "signal": "endpoint_cm"}, {"group": [reach.name for reach in reaches]}
        return Series(label, at, ends, style, meta=meta, dotted=True, details=details)

    def panel(key: str, title: str, series: list[Series], caption: str) -> Panel:
        y = Axis(END_POINT, (-limit, limit))
        return Panel(key, x, y, tuple(series), title, (ZERO,), caption=caption)

    agreeing, conflicting = [], []
    for hue, (context, other) in enumerate((contexts, contexts[::-1])):
        agreeing.append(curve(context, singles(experiment, context), Style(hue)))
        agreeing.append(curve(f"{context}, and again at 10 cm", doubles(experiment, context, context), Style(hue, 1)))
        against = curve(context, doubles(experiment, context, other), Style(hue))
        told = f"A {context} flash at each place, with a {other} flash at 10 cm. {_from_to(against)}"
        conflicting.append(panel(context, f"Against {other} at 10 cm", [against], told))
    told = "A flash at each place, alone or with another of the same context at 10 cm."
    panels = (panel("consistent", "Single and consistent", agreeing, told), *conflicting)
    caption = f"{task_told(experiment)} End points are measured rightward from that of a reach without feedback."
    return _figure(number, f"The {experiment} experiment", panels, study, vetter.paper(experiment), caption)


def _from_to(curve: Series) -> str:
    first, last = (f"{shown(curve.y[at], 2)} cm with that flash at {curve.x[at]:g} cm" for at in (0, -1))
    return f"The end point goes from {first} to {last}."


def _figure(number: int, title: str, panels: tuple[Panel, ...], study: Study, opened: Study, caption: str) -> Figure:
    redrawn = {5: fig5, 6: fig6, 7: fig7, 9: fig9, 10: fig10}[number]
    made = changed(opened, observer=study.observer, seed=study.seed)
    caption = f"{title}, simulated after Fig. {number} of Vetter & Wolpert 2000. {caption}"
    title = f"Vetter & Wolpert, Fig. {number}: {title}"
    return Figure(title, panels, made, len(panels), caption=caption, redrawn=redrawn)
