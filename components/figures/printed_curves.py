"""Learning curves for a paper: the workbench's panels that say something, and then the experiment's result."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from reachlab.components.figures.curves import (
    axis_labels,
    compared_curves,
    curves_figure,
    possible_panels,
    shown_panels,
)
from reachlab.components.figures.description import ZERO, Axis, Entry, Figure, Mark, Panel, Series, Style
from reachlab.components.figures.identity import Compared
from reachlab.components.figures.item_words import the_group, the_model
from reachlab.components.figures.outcomes import COMPARED, Outcomes, outcomes_of, signal_of, values_of
from reachlab.components.figures.report import Exhibit, Report
from reachlab.components.figures.short_names import short_names
from reachlab.components.figures.timeline import (
    open_loop_marks,
    shown_span,
    step_word,
    trace_told,
    trial_label,
    whole_span,
)
from reachlab.models.fields import Array, chosen_names
from reachlab.models.numerals import joined_with_and
from reachlab.models.presets import story_of
from reachlab.models.study.edits.learners import matched_pair
from reachlab.models.study.edits.places import changed
from reachlab.models.study.looks import is_hidden
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study
from reachlab.models.trials.main_result import MainResult, main_result
from reachlab.models.trials.measures import WINDOW
from reachlab.models.trials.outcome import Outcome, Solver, outcome_of

RESULT_PANELS = {"test": "test, enlarged", "result": "result"}
Curves = dict[str, dict[str, Array]]
"""One signal, by the learner's title and then by the group's name."""
_CHOSEN = 2
"""A screen that was cut down to so few panels is printed as it is."""
_LEVEL = 0.02
"""Of a panel's range: a line that strays no more than this, on average, is level."""
_LARGE = 0.6
"""A test that takes this share of the axis needs no closer look."""
_MAX_TOLD, _LETTERS = 14, 28
_ONE_COLUMN_EMS, _ABREAST_MM = 26, 150
"""The width that the test and the result each need, and that of a sheet on which they stand side by side."""


def curves_report(study: Study, solve: Solver = outcome_of) -> Report:
    return Report({"curves": Exhibit("Learning curves", lambda: printed_curves(study, solve))})


def printed_curves(study: Study, solve: Solver = outcome_of) -> Figure:
    """Where the view lists its `result_panels`, it has just the panels that the view names."""
    view, keys, now = study.view, shown_panels(study), outcomes_of(study, solve)
    screen, result = curves_figure(study, now=now), None if now.awaited else visible_result(study)
    panels = screen.panels if view.panels or not view.result_panels else ()
    wanted: tuple[str, ...] | None = view.result_panels
    if wanted is None and len(view.panels) > _CHOSEN:
        panels = _telling(study, now, panels)
        has_its_point = view.pinned or shown_span(study) != whole_span(study)
        wanted = _worthwhile(study, result) if result and not has_its_point else ()
        if view.export.height_mm:  # which was chosen for the screen's number of rows
            rows = len(wanted) if view.export.width_mm < _ABREAST_MM else bool(wanted)
            panels = panels[: max(len(screen.panels) - rows, 1)]
    key = _compared_key(result, [panel.key for panel in panels] or keys, study) if result else ""
    makers = {"test": _test_panel, "result": _result_panel}
    closer = [make(study, now, result, key) for name, make in makers.items() if result and name in (wanted or ())]
    closer = [replace(panel, small=True, least_ems=_ONE_COLUMN_EMS) for panel in closer if panel.series]
    if result and [panel.key for panel in closer] == ["test"]:
        told = result_in_words(study, _curves(study, now, key), result, key)
        closer = [replace(closer[0], caption=f"{closer[0].caption} {told}")]
    over_time = [_for_print(panel, study, now, {each.key for each in closer}) for panel in panels]
    lone = changed(study, models=(study.selected_model,), view=changed(view, panels=("posterior",), pinned=None))
    return replace(
        screen,
        panels=(*over_time, *closer),
        shared_x=not closer,
        strip=screen.strip if over_time else (),
        caption=_caption(study, now),
        redrawn=lambda other: curves_figure(changed(lone, observer=other.observer)),
    )


def with_panels(study: Study, names: Iterable[str]) -> Study:
    """The study with just these panels in its exported curves."""
    keys = chosen_names(names, list(panel_names(study)), "panels")
    results = [key for key in RESULT_PANELS if key in keys]
    view = changed(study.view, panels=[key for key in keys if key not in results], result_panels=results)
    return changed(study, view=view)


def asked_panels(study: Study) -> list[str]:
    """Those that were named, if any were."""
    results = study.view.result_panels
    return [] if results is None else [*(shown_panels(study) if study.view.panels or not results else ()), *results]


def panel_names(study: Study) -> dict[str, str]:
    """By key, all the panels that can be asked for."""
    axes, result = axis_labels(study), visible_result(study)
    closer = {key: name for key, name in RESULT_PANELS.items() if result and (result.stretches or key != "test")}
    return {key: axes[key] for key in possible_panels(study)} | closer


def visible_result(study: Study) -> MainResult | None:
    groups = [group for group in study.visible_groups if group.steps]
    return main_result(study, groups) if groups and Compared(study).models else None


def _telling(study: Study, now: Outcomes, panels: tuple[Panel, ...]) -> tuple[Panel, ...]:
    """Without the panels that say nothing new, or that follow one group of a crowd. The hand replaces a held error."""
    kept, crowded = list[Panel](), Compared(study).crowded
    for panel in panels:
        if panel.key == "error" and "hand" in shown_panels(study):  # it is the gap between the hand and the trace
            continue
        if panel.key == "error" and now.curves and all(each.schedule.steps["clamped"].all() for each in now.curves):
            hand = changed(study, view=changed(study.view, panels=("hand",)))
            kept += curves_figure(hand, now=now).panels if "prediction" not in shown_panels(study) else ()
        elif (
            panel.key in COMPARED
            or any(each.style.emphasis == "ghost" for each in panel.series)
            or is_hidden(study.view, study.selected_model.label)
            or (now.inner and not crowded and not _is_idle(panel, now.inner))
        ):
            kept.append(panel)
    return tuple(kept) or panels


def _is_idle(panel: Panel, inner: Outcome) -> bool:
    """Whether each of an inner panel's lines only repeats the prediction, or is level under each kind of step."""
    steps = inner.schedule.steps
    if panel.key == "posterior" and inner.watched:  # an observer of the sequence is in doubt only after flashes
        return not any(sight.flashes for sight in inner.schedule.sights)
    lines = [np.nan_to_num(inner[each.meta["signal"]]) for each in panel.series]
    if not lines:
        return True
    kinds = np.unique(steps[["blur", "upper_arm", "aim"]], return_inverse=True)[1]
    near = _LEVEL * (max(0, np.max(lines)) - min(0, np.min(lines)))

    def says_nothing(line: np.ndarray) -> bool:
        level = (np.bincount(kinds, line) / np.bincount(kinds))[kinds]
        return min(np.abs(line - level).mean(), np.abs(line - inner["prediction"]).max()) <= near

    return all(map(says_nothing, lines))


def _worthwhile(study: Study, result: MainResult) -> tuple[str, ...]:
    low, high = whole_span(study)
    small = 0 < max(map(len, result.stretches.values()), default=0) < _LARGE * (high - low)
    numbers = len(result.data) > 1 or not np.isnan(result.data[0].people)
    closer = small and (numbers or len(Compared(study).models) > 1 or result.first_sign != 0)
    return ("test",) * (closer and not Compared(study).crowded) + ("result",) * numbers


def _compared_key(result: MainResult, keys: list[str], study: Study) -> str:
    """The comparing panel whose signal the result is given in."""
    if result.signal == "error":
        return "error"
    return "prediction" if "hand" not in keys and study.paradigm.is_rotation else "hand"


def _for_print(panel: Panel, study: Study, now: Outcomes, closer: set[str]) -> Panel:
    """What the screen says in notes, or by the weight of a line, goes into the caption."""
    compares = panel.key in COMPARED
    series = [_evenly(each) if compares else each for each in panel.series]
    legend = [replace(each, style=_even(each.style)) if compares else each for each in panel.legend or ()]
    if study.view.pinned:
        legend = [replace(each, label=re.sub(r"(^|, )pinned$", r"\1earlier", each.label)) for each in legend]
    if "result" in closer:  # people's values stand there
        series = [each for each in series if each.meta.get("model") != "people"]
        legend = [each for each in legend if each.kind != "points"]
    marks = (replace(m, label="") for m in panel.marks if m.kind != "highlight" or matched_pair(study))
    return replace(
        panel,
        x=replace(panel.x, label=trial_label(study, aligned=True)),
        series=tuple(series),
        legend=tuple(legend),
        marks=tuple(marks),
        note="",
        caption=_panel_caption(panel, study, now, with_people="result" not in closer),
        weight=(1.6 if "test" in closer else 2.2) if compares else min(panel.weight, 0.75),
    )


def _even(style: Style) -> Style:
    return replace(style, emphasis="normal") if style.emphasis in ("strong", "thin") else style


def _evenly(series: Series) -> Series:
    return replace(series, style=_even(series.style))


def _test_panel(study: Study, now: Outcomes, result: MainResult, key: str) -> Panel:
    """The stretch that the result is taken from. A block that is repeated lies over its first time."""
    compared, series = Compared(study), []
    unaligned = changed(study, view=changed(study.view, align="start"))
    signs = {each.group.name: -1.0 if each.schedule.angles[-1] < 0 else 1.0 for each in now.curves}
    from_one = result.stretch == MainResult.stretch or len(set(result.stretches.values())) > 1
    turned = result.signal == "error" and len(set(signs.values())) > 1
    for line in map(_evenly, compared_curves(unaligned, now, compared, key)):
        name = line.meta["group"]
        for steps, first in ((result.first_time.get(name), True), (result.stretches.get(name), False)):
            if steps:
                inside = (line.x > steps.start + 0.5) & (line.x <= steps.stop)
                y, low, high = (
                    None if each is None else each[inside] * (signs[name] if turned else 1)
                    for each in (line.y, line.low, line.high)
                )
                part = replace(line, x=line.x[inside] - steps.start * from_one, y=y, low=low, high=high)  # type: ignore[arg-type]
                if first:
                    label, style = f"{line.label}, first time", replace(line.style, variant=1)
                    part = replace(part, label=label, style=style, low=None, high=None)
                series.append(part)
    entries = list(_key(study, compared, "line"))
    legend = [Entry(name, e.style) for name, e in zip(_brief([e.label for e in entries]), entries, strict=True)]
    legend += [Entry("first time", Style(variant=1))] * bool(result.first_time)
    ends = [np.nanmin(each.x) for each in series], [np.nanmax(each.x) for each in series]
    label = trial_label(study) + " of the last block" * (result.stretch == MainResult.stretch)
    caption = f"{result.stretch.format(step=step_word(study))}, enlarged to show the {_name_of(key, study)}."
    caption += " Dashed lines show the same block the first time." * bool(result.first_time)
    caption += " The sign is turned where the perturbation was negative." * turned
    x = Axis(label, span := (min(ends[0], default=1) - 0.5, max(ends[1], default=1) + 0.5))
    y_axis, marks = Axis(axis_labels(study)[key]), [ZERO]
    if key == "error" and result.stretch == MainResult.stretch:
        marks.append(
            Mark(0.5, WINDOW + 0.5, "early", "highlight", meaning=f"“Early” is the first {WINDOW} {step_word(study)}s.")
        )
    if not from_one and len(now.curves) == len(compared.models):
        marks += (each for each in open_loop_marks(now.curves[0].schedule) if each.lies_in(span))
    caption += "".join(f" The curves of {joined_with_and(names)} coincide." for names in _coinciding(series))
    return Panel(
        "test", x, y_axis, tuple(series), marks=tuple(marks), legend=tuple(legend), weight=3.2, caption=caption
    )


def _coinciding(lines: list[Series]) -> Iterator[list[str]]:
    """The labels of each set of lines that lie on each other."""
    alike: dict[bytes, list[str]] = {}
    for line in lines:
        alike.setdefault(np.r_[line.x, line.y.round(6) + 0.0].tobytes(), []).append(line.label)
    return (sorted(labels) for labels in alike.values() if labels[1:])


def _key(study: Study, compared: Compared, kind: str) -> Iterator[Entry]:
    """The learners, unless colour and a lone learner say all; and for lines the groups."""
    models = _visible_models(study)
    if kind == "bars" or len(models) > 1 or not compared.of_groups:
        for model in models:
            style = Style(variant=4) if compared.of_groups and len(models) == 1 else compared.model(model.label)
            yield Entry(model.title, style, "bars" if kind == "bars" else "line")
    if kind == "line" and compared.of_groups:
        yield from (
            Entry(group.name, Style(compared.hues[group.name])) for group in study.visible_groups if group.steps
        )


def _result_panel(study: Study, now: Outcomes, result: MainResult, key: str) -> Panel:
    """A bar for each number under each learner, or a line over the targets' directions, beside people's values."""
    compared, paradigm, data, models = Compared(study), study.paradigm, result.data, _visible_models(study)
    signal, (*predicted, people) = signal_of(key, paradigm), _numbers(study, _curves(study, now, key), result, key)
    at = np.array([datum.direction if result.by_direction else index for index, datum in enumerate(data)], float)
    known, owners = np.isfinite(people), np.array([datum.terms[0].group for datum in data])
    width = min(0.72 / (len(models) + known.any()), 0.1 * len(data) + 0.1)
    shifts = (np.arange(len(models) + 1) - (len(models) + known.any() - 1) / 2) * width * (not result.by_direction)
    series = []
    for model, y, shift in zip(models, predicted, shifts.tolist(), strict=False):
        for name in dict.fromkeys(owners.tolist()):
            own, meta = owners == name, {"group": name, "model": model.label, "signal": signal}
            line = Series(model.title, at[own], y[own], compared.curve(name, model.label), meta=meta, shift=shift)
            series.append(line if result.by_direction else replace(line, kind="bars", width=0.9 * width))
    legend = list(_key(study, compared, "line" if result.by_direction else "bars"))
    if known.any():
        y, margin = people[known], np.array([datum.margin for datum in data])[known]
        meta, details = {"model": "people", "signal": signal}, {"group": owners[known].tolist()}
        points = Series("people", at[known], y, Style(), "points", y - margin, y + margin, meta=meta, details=details)
        series.append(replace(points, shift=float(shifts[-1])))
        legend.append(Entry("people", Style(), "points"))
    label = result.label.format(what=_name_of(key, study))
    return Panel(
        "result",
        Axis("target direction (°)") if result.by_direction else Axis.of("", _brief([datum.name for datum in data])),
        Axis(label if key == "hand" and not paradigm.suffix else paradigm.axis(label)),
        tuple(series),
        marks=(ZERO,),
        legend=tuple(legend),
        weight=3.2 if result.by_direction else 2,
        caption=result_in_words(study, _curves(study, now, key), result, key),
    )


def _brief(names: list[str]) -> Iterator[str]:
    """Long names are shortened, as the first legend has them whole."""
    return (next(form for form in forms if len(form) <= _LETTERS) for forms in short_names(tuple(names)))


def _visible_models(study: Study) -> list[Model]:
    return [model for model in study.models if not is_hidden(study.view, model.label)]


def _curves(study: Study, now: Outcomes, key: str) -> Curves:
    return {
        model.title: {each.group.name: values_of(each, key) for each in now.curves if each.model.label == model.label}
        for model in _visible_models(study)
    }


def _numbers(study: Study, curves: Curves, result: MainResult, key: str) -> Array:
    """A row for each learner and one for people, with a column for each datum."""
    rows = ([datum.of(own) for datum in result.data] for own in curves.values())
    return np.array([*rows, [datum.people * _sign(study, key) for datum in result.data]])


def _sign(study: Study, key: str) -> int:
    return study.paradigm.sign if key == "hand" else 1


def result_in_words(study: Study, curves: Curves, result: MainResult, key: str) -> str:
    """What is measured, and its values. Of very many, only those that people have too."""
    titles, told = list(curves), []
    for datum, (*predicted, people) in zip(result.data, _numbers(study, curves, result, key).T, strict=True):
        amounts = map(study.paradigm.amount, predicted)
        words = joined_with_and([f"{y} for {who}" if titles[1:] else y for y, who in zip(amounts, titles, strict=True)])
        words = f"{datum.name}, " * (len(result.data) > 1) + words
        if np.isfinite(people) or len(result.data) <= _MAX_TOLD:
            told.append(words if np.isnan(people) else f"{words} (people {study.paradigm.amount(people)})")
    meaning = result.meaning.format(what=_name_of(key, study), step=step_word(study))
    parts = [f"{meaning}: {'; '.join(told)}." if told else f"{meaning}.", result.people]
    if result.first_sign:
        side = "below" if result.first_sign * _sign(study, key) < 0 else "above"
        parts.insert(1, f"A value {side} 0 is in the direction that was learned first.")
    return " ".join(filter(None, parts))


def _name_of(key: str, study: Study) -> str:
    return {"error": "error", "prediction": "adaptation", "hand": study.paradigm.measure}[key]


def _panel_caption(panel: Panel, study: Study, now: Outcomes, with_people: bool) -> str:
    paradigm, step, model, group = study.paradigm, step_word(study), study.selected_model, study.selected_group
    perturbation, several = paradigm.perturbation, len(study.visible_groups) > 1
    of_group = f" in {the_group(group.name)}" if group and several else ""
    who = the_model(model.title) if study.models[1:] else "the model"
    whose = who + of_group
    name = panel.y.label.split(" (")[0]
    symbol = "" if name in ("state", "variance", "uncertainty") else f" {name.removeprefix('state ')}"
    watched, parts = now.inner and now.inner.watched, len(panel.series) > 1
    each = f"each {name[2:-1]}" if name.startswith("P(") else "each possibility"
    told = {
        "error": f"The error on each {step}: the part of the {perturbation} that is not yet made up for.",
        "prediction": f"The adaptation on each {step}: the learner's compensation for the perturbation.",
        "hand": f"The {paradigm.measure} on each {step}. {trace_told(paradigm, of_group)}",
        "state": f"The state{symbol} of {whose}: its estimate of the {perturbation}{', by part' * parts}.",
        "gain": f"The share of each error that {who} learns{of_group} ({name}).",
        "uncertainty": f"The variance{symbol} of each estimate of {whose}.",
        "posterior": f"{panel.y.label}, stacked: the probability that "
        + (f"an ideal observer{of_group} gives to each {perturbation}." if watched else f"{whose} gives to {each}."),
    }[panel.key]
    if now.inner and (note := now.inner.notes.get(panel.key)):
        told += f" ({note[0].upper()}{note[1:]}.)"
    people = any(series.meta.get("model") == "people" for series in panel.series)
    if people and with_people and (result := visible_result(study)):
        told += f" {result.people}"
    return told


def _caption(study: Study, now: Outcomes) -> str:
    question, _ = story_of(study)
    sampled = {each.model.title: each.runs for each in now.curves if each.runs and each.bands}
    titles = [model.title for model in _visible_models(study) or [study.selected_model]]
    who = f"the models {joined_with_and(titles)}" if titles[1:] else the_model(titles[0])
    parts = [question, f"Simulated learning curves of {who}."]
    parts += [
        f"Those of {title} are the mean of {runs:,} runs, with a band of ± 1 SD." for title, runs in sampled.items()
    ]
    if study.view.pinned:
        parts.append("Pale lines are an earlier version, for comparison.")
    return " ".join(filter(None, parts))
