"""The workbench's figure: every group's curves with people's means, above the inner signals of the selected one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

import numpy as np

from reachlab.components.figures.description import ZERO, Axis, Entry, Figure, Mark, Panel, Series, Span, Style
from reachlab.components.figures.identity import Compared, drawn_signals, uncovered
from reachlab.components.figures.item_words import the_group
from reachlab.components.figures.outcomes import COMPARED, PINNED, Outcomes, meta_of, outcomes_of, signal_of, values_of
from reachlab.components.figures.timeline import broken, lane_of, offset_of, open_loop_marks, step_axis, traces_of
from reachlab.models.fields import Array
from reachlab.models.presets.findings import published_like
from reachlab.models.study.edits.learners import matched_pair
from reachlab.models.study.looks import is_hidden
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.study.view import PanelName
from reachlab.models.trials.disagreement import disagreement, gap_over
from reachlab.models.trials.mismatches import constant_panels
from reachlab.models.trials.outcome import Outcome, Solver, outcome_of
from reachlab.models.trials.schedule import schedule_of

PANELS = get_args(PanelName)
WATCHED = "inferred by an observer of the sequence"
_MAX_MARKS = 40
_CROWD = 5
"""With more groups than this, all but the selected one are thin."""
_GHOST = Style(emphasis="ghost")


def curves_figure(
    study: Study, solve: Solver = outcome_of, span: Span | None = None, now: Outcomes | None = None
) -> Figure:
    """`span` replaces the view's range of steps, and `now` is `outcomes_of` the study where that is at hand."""
    x, now = step_axis(study, span), now or outcomes_of(study, solve)
    marks = _breaks(study, study.selected_group, x.span) if study.selected_group and x.span else ()
    axes, keys, compared = axis_labels(study), shown_panels(study), Compared(study)
    last_compared = [key for key in keys if key in COMPARED][-1:]

    def filled(key: str) -> Panel:
        panel = Panel(key, x, Axis(axes[key]), marks=marks, note=_note(study, now, key, first=key == keys[0]))
        if key not in COMPARED:
            return _inner_panel(panel, study, now)
        if key in last_compared:
            panel = replace(panel, marks=(*marks, *_disagreement(study, now)))
        return with_people(_compared_panel(panel, study, now, compared), study, compared)

    strip = tuple(lane_of(study, group) for group in study.visible_groups)
    return Figure("Learning curves", tuple(map(filled, keys)), study, shared_x=True, strip=strip)


def axis_labels(study: Study) -> dict[str, str]:
    paradigm = study.paradigm
    in_unit = {"error": "error", "prediction": "adaptation", "state": "state"}
    usual = {"hand": paradigm.measure_axis, "gain": "gain", "posterior": "P(context)", "uncertainty": "uncertainty"}
    return usual | {key: paradigm.axis(what) for key, what in in_unit.items()} | dict(study.selected_model.learner.axes)


def possible_panels(study: Study) -> list[str]:
    """Those that the selected learner can fill.

    Outside a rotation study the prediction is the measure itself, and a constant gets no panel.
    """
    learner, group = study.selected_model.learner, study.selected_group
    filled = {*COMPARED, "posterior", *(signal.panel for signal in learner.signals)}
    if not study.paradigm.is_rotation:
        filled -= {"prediction", *(constant_panels(study.selected_model, schedule_of(group)) if group else ())}
    return [key for key in PANELS if key in filled]


def shown_panels(study: Study) -> list[str]:
    chosen = {"hand" if key == "prediction" and not study.paradigm.is_rotation else key for key in study.view.panels}
    return [key for key in possible_panels(study) if key in chosen] or ["error"]


def _compared_panel(panel: Panel, study: Study, now: Outcomes, compared: Compared) -> Panel:
    group = study.selected_group
    ghosts = compared_curves(study, now.pinned, compared, panel.key, ghost=True) if now.pinned else ()
    series = [*ghosts, *compared_curves(study, now, compared, panel.key)]
    legend, marks = list(compared_entries(study, compared, panel.key)), [*panel.marks, ZERO]
    if panel.key == "hand" and group and group.steps:
        schedule, offset = schedule_of(group), offset_of(group, study.view.align)
        for trace in traces_of(schedule, group.name, offset):
            series.insert(0, trace)
            legend.append(Entry(trace.label, trace.style, names="signal", meta=trace.meta))
        marks = [*open_loop_marks(schedule, offset), *marks]
    weight = (1.3 if panel.key == "hand" else 1) + 0.1 * min(len(compared.groups), 10)
    return replace(panel, series=tuple(series), marks=tuple(marks), legend=tuple(legend), weight=weight)


def compared_curves(
    study: Study, results: Outcomes, compared: Compared, panel: str, ghost: bool = False
) -> Iterator[Series]:
    selected = study.selected_group
    # Where curves coincide the selected group lies on top, and a short one above a long one that would hide it.
    for outcome in sorted(results.curves, key=lambda each: (each.group is selected, -len(each.schedule))):
        name, model = outcome.group.name, outcome.model
        if is_hidden(study.view, model.label):
            continue
        style, label = compared.curve(name, model.label), model.title
        if compared.of_groups:
            label = name if len(compared.models) == 1 else f"{name}, {model.title}"
            usual = "thin" if len(compared.groups) > _CROWD else "normal"
            style = replace(style, emphasis="strong" if outcome.group is selected else usual)  # type: ignore[arg-type]
        series = _series(
            study, outcome, signal_of(panel, study.paradigm), values_of(outcome, panel), label, style, ghost
        )
        if not ghost and (band := outcome.bands.get("prediction" if panel == "hand" else panel)):
            low, high = (-band[1], -band[0]) if panel == "hand" and study.paradigm.sign < 0 else band
            series = replace(series, low=low, high=high)
        yield broken(series, outcome.schedule)


def _inner_panel(panel: Panel, study: Study, now: Outcomes) -> Panel:
    lines = list(_signals(study, now.inner, panel.key))
    ghosts = list(_signals(study, now.pinned.inner if now.pinned else None, panel.key, ghost=True))
    if panel.key == "posterior" and _coincide(ghosts, lines):
        ghosts = []  # they would only outline the bands
    legend = tuple(inner_entries(study, now, panel.key, pinned=bool(ghosts)))
    if panel.key == "posterior":
        y = replace(panel.y, span=(0, 1), ticks=((0, "0"), (1, "1")))
        return replace(panel, y=y, series=(*lines, *ghosts), legend=legend, weight=0.75)
    constant = bool(lines) and all(np.fmax.reduce(line.y) == np.fmin.reduce(line.y) for line in lines)
    marks = (*panel.marks, ZERO)
    return replace(
        panel, series=(*ghosts, *uncovered(lines)), marks=marks, legend=legend, weight=0.55 if constant else 1
    )


def _coincide(ghosts: list[Series], lines: list[Series]) -> bool:
    def same(ghost: Series, line: Series) -> bool:
        return np.array_equal(ghost.x, line.x) and np.allclose(ghost.y, line.y, atol=1e-3)

    return len(ghosts) == len(lines) and all(map(same, ghosts, lines))


def _signals(study: Study, outcome: Outcome | None, panel: str, ghost: bool = False) -> Iterator[Series]:
    """A panel's inner signals, in the reverse of its legend, so that a sum lies beneath its parts."""
    if not outcome:
        return
    for signal, style in reversed(drawn_signals(outcome, panel)):
        if is_hidden(study.view, outcome.model.label, signal.label):
            continue
        series = _series(study, outcome, signal.name, outcome[signal.name], signal.label, style, ghost)
        if panel == "posterior":
            yield replace(series, y=np.nan_to_num(series.y), kind="share")
        else:
            yield broken(series, outcome.schedule)


def _series(study: Study, outcome: Outcome, signal: str, y: Array, label: str, style: Style, ghost: bool) -> Series:
    x = np.arange(1.0, len(outcome.schedule) + 1) + offset_of(outcome.group, study.view.align)
    if ghost:
        label, style = f"{label}, pinned", replace(style, emphasis="ghost")
    return Series(label, x, y, style, meta=meta_of(outcome, signal, ghost))


def _note(study: Study, results: Outcomes, panel: str, first: bool) -> str:
    if first and results.awaited:
        return f"{', '.join(results.awaited)}: starting…"
    sampled = [each for each in results.curves if each.runs and not is_hidden(study.view, each.model.label)]
    if first and sampled:
        slowest = min(sampled, key=lambda outcome: outcome.runs / outcome.model.parameters["runs"])
        wanted = slowest.model.parameters["runs"]
        runs = f"{slowest.runs:,} of {wanted:,}" if slowest.runs < wanted else f"{wanted:,}"
        return f"{slowest.model.title}: mean ± SD of {runs} runs"
    if not results.inner:
        return ""
    watched = panel == "posterior" and results.inner.watched
    return WATCHED if watched else results.inner.notes.get(panel, "")


def _breaks(study: Study, group: Group, span: Span) -> tuple[Mark, ...]:
    """A rule between the group's blocks, dashed at a day break; left out where they would crowd."""
    schedule = schedule_of(group)
    starts = schedule.edges[1:-1]
    at = starts + offset_of(group, study.view.align) + 0.5
    inside, overnight = (at >= span[0]) & (at <= span[1]), schedule.steps["days"][starts] > 0
    days, others = at[inside & overnight], at[inside & ~overnight]
    whose = f" of {the_group(group.name)}" if len(study.visible_groups) > 1 else ""
    between, overnight_rule = f"Faint vertical lines part the blocks{whose}.", "A dashed vertical line is a day break."
    return (
        *(Mark(x, meaning=between) for x in (others if len(others) <= _MAX_MARKS else ())),
        *(Mark(x, kind="dashed", meaning=overnight_rule) for x in (days if len(days) <= _MAX_MARKS else ())),
    )


def _disagreement(study: Study, results: Outcomes) -> Iterator[Mark]:
    """The stretch where learners differ most: the two that were matched if the match stands, and otherwise all."""
    rivals = [
        outcome
        for outcome in results.curves
        if outcome.group is study.selected_group and not is_hidden(study.view, outcome.model.label)
    ]
    matched = [model.label for model in matched_pair(study) or ()]
    pair = [outcome for outcome in rivals if outcome.model.label in matched]
    label, among = "learners differ most here, with their present parameters", rivals
    if len(pair) == 2:
        who = "learners" if len(rivals) == 2 else " and ".join(outcome.model.title for outcome in pair)
        label, among = f"{who} differ most here, even after a refit", pair
    if study.selected_group and (steps := disagreement([outcome["prediction"] for outcome in among], study.paradigm)):
        if among is pair:
            gap, by_chance = gap_over(steps, *pair)
            label += f": {study.paradigm.amount(gap)}{', which may be chance' if by_chance else ''}"
        offset = offset_of(study.selected_group, study.view.align) + 0.5
        meaning = f"The highlighted stretch is where {label.replace(' most here,', ' most,')}."
        yield Mark(steps.start + offset, steps.stop + offset, label, "highlight", meaning=meaning)


def compared_entries(study: Study, compared: Compared, panel: str) -> Iterator[Entry]:
    """Colours and dashes are explained apart: first the models, then the groups, then the ghosts."""
    chosen = study.selected_group.name if study.selected_group else ""
    labels, names = [model.label for model in study.models], [group.name for group in study.groups]
    pinned = study.view.pinned
    ghosts = [model for model in pinned.models if model.label in compared.models] if pinned else []

    def meta(name: str = chosen, label: str = study.selected_model.label) -> dict[str, str]:
        return {"group": name, "model": label, "signal": signal_of(panel, study.paradigm)}

    if not compared.of_groups or len(labels) > 1 or compared.models != labels:
        for model in study.models:
            style, hidden = compared.model(model.label), is_hidden(study.view, model.label)
            yield Entry(model.title, style, names="model", meta=meta(label=model.label), hidden=hidden)
    for name in compared.groups if compared.of_groups else ():
        style = Style(compared.hues[name], emphasis="strong" if name == chosen else "normal")
        if name in names:
            yield Entry(name, style, names="group", meta=meta(name))
        else:
            ghost = meta(name, study.selected_model.label + PINNED)
            yield Entry(f"{name}, pinned", replace(style, emphasis="ghost"), names="group", meta=ghost)
    for model in ghosts:
        # One entry serves the ghosts of all the models that are still there.
        if model.label not in labels or len(ghosts) == 1:
            label = "pinned" if labels == [model.label] else f"{model.title}, pinned"
            style = replace(compared.model(model.label), emphasis="ghost")
            yield Entry(label, style, names="model", meta=meta(label=model.label + PINNED))
    if len(ghosts) > 1 and any(model.label in labels for model in ghosts):
        yield Entry("pinned", _GHOST)


def inner_entries(study: Study, results: Outcomes, panel: str, pinned: bool) -> Iterator[Entry]:
    if not (inner := results.inner):
        return
    for signal, style in drawn_signals(inner, panel):
        hidden = is_hidden(study.view, inner.model.label, signal.label)
        kind = "share" if panel == "posterior" else "line"
        yield Entry(signal.label, style, kind, "signal", meta_of(inner, signal.name), hidden)  # type: ignore[arg-type]
    if pinned:
        yield Entry("pinned", _GHOST)


def with_people(panel: Panel, study: Study, compared: Compared) -> Panel:
    """A point stands in the middle of the steps that it averages. An edit to the schedule takes it away."""
    if panel.key not in ("prediction", "hand"):
        return panel
    sign, points, words = -1 if panel.key == "hand" else 1, [], ""
    for group in study.visible_groups:
        if not (found := published_like(study, group)):
            continue
        published, name = found
        words = words or f"People: {published.people} ({published.origin})"
        if means := [mean for mean in published.means if mean.group == name]:
            x = np.array([(mean.first + mean.last) / 2 for mean in means]) + offset_of(group, study.view.align)
            y, se = sign * np.array([mean.degrees for mean in means]), np.array([mean.se for mean in means])
            style = Style(compared.hues[group.name] if compared.of_groups else None, emphasis="strong")
            meta = {"group": group.name, "model": "people", "signal": signal_of(panel.key, study.paradigm)}
            label = f"people ({published.origin})"
            points.append(Series(label, x, y, style, "points", y - se, y + se, meta=meta))
    entries = [Entry(label, Style(), "points") for label in dict.fromkeys(each.label for each in points)]
    note = ". ".join(part for part in (words, panel.note) if part)
    return replace(panel, series=(*panel.series, *points), legend=(*(panel.legend or ()), *entries), note=note)
