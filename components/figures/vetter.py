"""The model's side of Figs. 5, 6, 7, 9 and 10 of Vetter & Wolpert 2000, with the study's observer."""

from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import Axis, Figure, Mark, Panel, Series, Style
from reachlab.components.figures.reach import (
    END_POINT,
    UNDECIDED,
    belief_axis,
    end_point_limit,
    histogram,
    time_axis,
    transition_figure,
)
from reachlab.models.observer.conditions import CONTEXTS, Reach
from reachlab.models.observer.endpoints import endpoints
from reachlab.models.observer.flashes import REACH_CM
from reachlab.models.observer.paper_conditions import (
    PLACES_CM,
    condition,
    conditions,
    doubles,
    singles,
    trio,
)
from reachlab.models.observer.rivals import MODEL, RIVALS
from reachlab.models.observer.sampling import sample
from reachlab.models.observer.time_course import course_of
from reachlab.models.observer.tracking import phase_at
from reachlab.models.observer.transition import follow
from reachlab.models.presets import vetter
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study

_TRIALS = 10_000
MOTOR_NOISE_CM = 0.5
"""Ours, to show what scatter in the movement itself does to Fig. 5. The paper gives no figure for it."""


def fig5(study: Study) -> Figure:
    brief = conditions("rotation")[1:]
    full = [condition("rotation", (context, REACH_CM)) for context in CONTEXTS["rotation"]]
    limit = end_point_limit(brief, study.observer, MOTOR_NOISE_CM)
    panels = tuple(
        histogram(key, sample(reaches, study.observer, _TRIALS, study.seed, noise), limit, title, 0)
        for key, reaches, noise, title in (
            ("brief", brief, 0.0, "Brief feedback"),
            ("scattered", brief, MOTOR_NOISE_CM, "Brief feedback, motor noise"),
            ("full", full, MOTOR_NOISE_CM, "Full feedback, motor noise"),
        )
    )
    opened = vetter.study_of(brief, pooled=True, trials=_TRIALS, shown=vetter.paper("rotation").view.reach.shown)
    caption = f"End points of {_TRIALS:,} simulated trials each. The motor noise, of SD {MOTOR_NOISE_CM} cm, is ours."
    return _figure(5, "Mixing or switching", panels, study, opened, caption)


def fig6(study: Study) -> Figure:
    return _end_points(6, "rotation", study)


def fig7(study: Study) -> Figure:
    return _end_points(7, "translation", study)


def fig9(study: Study) -> Figure:
    seconds = np.linspace(0, 14, 281, dtype=float)
    first = (seconds < 3.5) | ((seconds >= 7) & (seconds < 9))
    gaps = ((2.0, 5.0), (10.0, 14.0))
    shown = ~np.any([(seconds > start) & (seconds <= end) for start, end in gaps], axis=0)
    x, marks = Axis("time (s)", (0, 14)), tuple(Mark(*gap) for gap in gaps)
    truth = Series("true context", seconds, first.astype(float), Style(emphasis="ghost"))

    def strategy(name: str) -> Panel:
        belief = follow(seconds, np.where(first, 0, 4.0), shown, 4.0, study.observer, RIVALS.get(name, MODEL))
        series = (truth, Series("", seconds, belief))
        return Panel(name, x, belief_axis("context 1"), series, f"{name.capitalize()} strategy", marks)

    opened = vetter.study_of((), experiment="transition", rivals=("weighting",))
    height = transition_figure(changed(opened, observer=study.observer)).panels[0]
    height = replace(height, title="Transition experiment", marks=tuple(replace(m, label="") for m in height.marks))
    panels = (strategy("weighting"), strategy("transition"), height)
    caption = "Two strategies, and the test between them. Feedback is withheld in the shaded stretches."
    return _figure(9, "Belief without feedback", panels, study, opened, caption)


def fig10(study: Study) -> Figure:
    observer, reaches = study.observer, trio("rotation")
    x, y, panels = time_axis(observer), belief_axis("rotated"), []
    for hue, reach in enumerate(reaches):
        course = course_of(reach, observer)
        times = phase_at([flash.at_cm for flash in reach.flashes], observer["constant_speed"]) * observer["duration"]
        marks = (UNDECIDED, *(Mark(time, kind="dashed") for time in times))
        line = Series("", course.seconds, course.belief, Style(hue), meta={"group": reach.name, "signal": "posterior"})
        title = ", then ".join(flash.context for flash in reach.flashes).capitalize()
        panels.append(Panel(title.lower(), x, y, (line,), title, marks))
    caption = "The context posterior during three reaches; dashes mark the flashes, at 10 and 16 cm."
    return _figure(10, "Belief during a reach", tuple(panels), study, vetter.study_of(reaches), caption)


def _end_points(number: int, experiment: str, study: Study) -> Figure:
    places, contexts = PLACES_CM[experiment], CONTEXTS[experiment]
    x = Axis("place of the flash (cm)", (places[0] - 1, places[-1] + 1), tuple((at, str(at)) for at in places))
    limit = end_point_limit(conditions(experiment), study.observer)

    def curve(label: str, reaches: list[Reach], style: Style) -> tuple[Series, Series]:
        at, ends = np.array([r.flashes[0].at_cm for r in reaches]), endpoints(reaches, study.observer)
        return Series(label, at, ends, style, meta={"signal": "endpoint_cm"}), Series("", at, ends, style, "points")

    def panel(key: str, title: str, series: list[Series]) -> Panel:
        return Panel(key, x, Axis(END_POINT, (-limit, limit)), tuple(series), title, (Mark(0, axis="y"),))

    agreeing: list[Series] = []
    conflicting = []
    for hue, (context, other) in enumerate((contexts, contexts[::-1])):
        agreeing += curve(context, singles(experiment, context), Style(hue))
        agreeing += curve(f"{context}, and again at 10 cm", doubles(experiment, context, context), Style(hue, 1))
        against = curve(context, doubles(experiment, context, other), Style(hue))
        conflicting.append(panel(context, f"Against {other} at 10 cm", list(against)))
    panels = (panel("consistent", "Single and consistent", agreeing), *conflicting)
    caption = "The observer's end points, from that of a reach without feedback. Points mark the paper's conditions."
    return _figure(number, f"The {experiment} experiment", panels, study, vetter.paper(experiment), caption)


def _figure(number: int, title: str, panels: tuple[Panel, ...], study: Study, opened: Study, caption: str) -> Figure:
    made = changed(opened, observer=study.observer, seed=study.seed)
    title = f"Vetter & Wolpert, Fig. {number}: {title}"
    return Figure(title, panels, made, len(panels), caption=caption)
