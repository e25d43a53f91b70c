"""The workbench's figure: every group's error, above the inner signals of the selected one."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from reachlab.components.figures.breaks import broken
from reachlab.components.figures.description import Axis, Figure, Mark, Panel, Series, Span, Style
from reachlab.components.figures.identity import dash_of, hue_of
from reachlab.components.figures.timeline import lane_of, offset_of, step_axis
from reachlab.models.learners.learner import Signal
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.trials.disagreement import disagreement
from reachlab.models.trials.outcome import Outcome, Solver, outcome_of
from reachlab.models.trials.schedule import schedule_of

PANELS = {
    "error": "error (°)",
    "prediction": "adaptation (°)",
    "state": "state (°)",
    "gain": "gain",
    "posterior": "P(context)",
    "uncertainty": "uncertainty",
}
OVERLAID = ("error", "prediction")
"""The panels that compare every group and model."""
WATCHED = "inferred by an observer of the sequence"
_MAX_MARKS = 40


@dataclass(frozen=True)
class Results:
    """What there is to draw of one experiment, under the study's view."""

    errors: list[Outcome]
    """Every visible group under every model."""
    inner: Outcome | None
    """The selected group under the selected model."""
    awaited: tuple[str, ...] = ()
    """The labels of the models whose first run is still to come."""


def results_of(study: Study, solve: Solver = outcome_of, pinned: Experiment | None = None) -> Results:
    experiment = pinned or study
    groups = [group for group in experiment.groups if group.name not in study.view.hidden_groups and group.steps]
    errors = [found for group in groups for model in experiment.models if (found := solve(experiment, group, model))]
    chosen = (study.selected_group and study.selected_group.name, study.selected_model.label)
    inner = next((o for o in errors if (o.group.name, o.model.label) == chosen), None)
    arrived = Counter(outcome.model.label for outcome in errors)
    return Results(errors, inner, tuple(m.label for m in experiment.models if arrived[m.label] < len(groups)))


def sequence_figure(
    study: Study, solve: Solver = outcome_of, span: Span | None = None, now: Results | None = None
) -> Figure:
    """`span` replaces the view's range of steps, and `now` is `results_of` the study where that is at hand."""
    x, now = step_axis(study, span), now or results_of(study, solve)
    before = results_of(study, solve, study.view.pinned) if study.view.pinned else Results([], None)
    marks = _breaks(study, study.selected_group, x.span) if study.selected_group and x.span else ()
    axes = axis_labels(study)

    keys = shown_panels(study)
    compared = [key for key in keys if key in OVERLAID][-1:]

    def panel(key: str) -> Panel:
        series = [*map(_ghost, _lines(study, before, key)), *_lines(study, now, key)]
        shown = tuple(each for each in series if each.key not in study.view.hidden_lines)
        if key == "posterior":
            y, more = Axis(axes[key], (-0.07, 1.07), ((0, "0"), (0.5, "0.5"), (1, "1"))), []
        else:
            y, more = Axis(axes[key]), [Mark(0, axis="y"), *(_disagreement(study, now) if key in compared else ())]
        return Panel(key, x, y, shown, marks=(*marks, *more), note=_note(now, key, first=key == keys[0]))

    strip = tuple(lane_of(study, group) for group in study.visible_groups)
    return Figure(
        "Learning curves", tuple(map(panel, keys)), study, shared_x=True, strip=strip, caption=_caption(study)
    )


def axis_labels(study: Study) -> dict[str, str]:
    return PANELS | dict(study.selected_model.learner.axes)


def possible_panels(study: Study) -> list[str]:
    """Those that the selected learner can fill."""
    filled = {*OVERLAID, "posterior", *(signal.panel for signal in study.selected_model.learner.signals)}
    return [key for key in PANELS if key in filled]


def shown_panels(study: Study) -> list[str]:
    return [key for key in possible_panels(study) if key in study.view.panels] or ["error"]


def error_key(label: str) -> str:
    return f"error of {label}"


def signal_styles(study: Study, outcome: Outcome) -> dict[Signal, Style]:
    """A colour is a group, so signals differ by dash and shade. One label looks the same in every panel."""
    own = [signal for signal in outcome.signals if signal.panel and signal.name in outcome.own]
    # The observer's contexts run from the most counter-clockwise down, as they would on an axis.
    signals = [*own, *(signal for signal in reversed(outcome.signals) if signal.name not in outcome.own)]
    variants: dict[str, int] = {}
    for signal in signals:
        taken = {variants.get(other.label) for other in signals if other.panel == signal.panel}
        variants.setdefault(signal.label, next(number for number in count() if number not in taken))
    return {signal: Style(hue_of(study, outcome.group.name), variants[signal.label]) for signal in signals}


def _lines(study: Study, results: Results, panel: str) -> Iterator[Series]:
    if panel not in OVERLAID:
        for signal, style in signal_styles(study, results.inner).items() if results.inner else ():
            if signal.panel == panel and results.inner:
                yield _series(study, results.inner, signal.name, signal.label, style, key=signal.label)
        return
    several_groups, selected = len(study.visible_groups) > 1, study.selected_group
    # Where curves coincide the selected group lies on top, and a short one above a long one that would hide it.
    for outcome in sorted(results.errors, key=lambda each: (each.group is selected, -len(each.schedule))):
        name, label, models = outcome.group.name, outcome.model.label, outcome.experiment.models
        strong = several_groups and outcome.group is selected
        style = Style(hue_of(study, name), dash_of(study, label), "strong" if strong else "normal")
        text = name if len(models) == 1 else f"{name}, {label}" if several_groups else label
        yield _series(study, outcome, panel, text, style, key=error_key(label))


def _series(study: Study, outcome: Outcome, signal: str, label: str, style: Style, key: str) -> Series:
    x = np.arange(1.0, len(outcome.schedule) + 1) + offset_of(outcome.group, study.view.align)
    low, high = outcome.bands.get(signal, (None, None))
    meta = {"group": outcome.group.name, "model": outcome.model.label, "signal": signal}
    return broken(Series(label, x, outcome[signal], style, low=low, high=high, key=key, meta=meta), outcome.schedule)


def _note(results: Results, panel: str, first: bool) -> str:
    if first and results.awaited:
        return f"{', '.join(results.awaited)}: starting…"
    sampled = [outcome for outcome in results.errors if outcome.runs]
    if first and sampled:
        slowest = min(sampled, key=lambda outcome: outcome.runs / outcome.model.parameters["runs"])
        wanted = slowest.model.parameters["runs"]
        runs = f"{slowest.runs:,}" + f" of {wanted:,}" * (slowest.runs < wanted)
        return f"{slowest.model.label}: mean ± SD of {runs} runs"
    if not results.inner:
        return ""
    watched = panel == "posterior" and results.inner.watched
    return WATCHED if watched else results.inner.notes.get(panel, "")


def _ghost(series: Series) -> Series:
    meta = {**series.meta, "model": f"{series.meta['model']} (pinned)"}
    return replace(series, label="", style=replace(series.style, emphasis="ghost"), low=None, high=None, meta=meta)


def _breaks(study: Study, group: Group, span: Span) -> tuple[Mark, ...]:
    """A rule between the group's blocks, dashed at a day break; left out where they would crowd."""
    schedule = schedule_of(group)
    starts = schedule.edges[1:-1]
    at = starts + offset_of(group, study.view.align) + 0.5
    inside, overnight = (at >= span[0]) & (at <= span[1]), schedule.steps["days"][starts] > 0
    days, others = at[inside & overnight], at[inside & ~overnight]
    return (
        *(Mark(x) for x in (others if len(others) <= _MAX_MARKS else ())),
        *(Mark(x, kind="dashed") for x in (days if len(days) <= _MAX_MARKS else ())),
    )


def _disagreement(study: Study, results: Results) -> Iterator[Mark]:
    rivals = [
        outcome["prediction"]
        for outcome in results.errors
        if outcome.group is study.selected_group and error_key(outcome.model.label) not in study.view.hidden_lines
    ]
    if study.selected_group and len(rivals) > 1 and (steps := disagreement(rivals)):
        offset = offset_of(study.selected_group, study.view.align) + 0.5
        yield Mark(steps.start + offset, steps.stop + offset, "learners differ most", "highlight")


def _caption(study: Study) -> str:
    group, panels = study.selected_group, shown_panels(study)
    parts = ["Simulated learning, step by step."]
    if group and set(panels) - set(OVERLAID):
        parts.append(f"The inner signals are those of {group.name} under {study.selected_model.label}.")
    parts.append("Lines break between blocks, and a dashed rule marks a day break.")
    if study.view.pinned:
        parts.append("Pale lines are an earlier, pinned state.")
    return " ".join(parts)
