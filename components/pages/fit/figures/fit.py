"""Figures of fits. Their studies hold the schedule and the fitted models, and never the data."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import ZERO, Axis, Figure, Lane, Panel, Series, Style
from reachlab.components.figures.identity import Compared, hue_of, uncovered
from reachlab.components.figures.item_words import the_model
from reachlab.components.figures.outcomes import signal_of
from reachlab.components.figures.scales import round_step
from reachlab.components.figures.timeline import lane_of, offset_of, trace_told
from reachlab.components.pages.fit.figures.data import (
    PALE,
    curves_of,
    hand_panel,
    legend_only,
    marked_as_fit,
    means,
    positions,
    sample_of,
    study_for,
    trial_axis,
    with_band,
)
from reachlab.components.pages.fit.figures.participants import ParticipantFits
from reachlab.models.data.recordings import Data, Recording, mean_of
from reachlab.models.data.shared_lanes import lane_as_run
from reachlab.models.data.summaries.groups import PooledGroup
from reachlab.models.data.summaries.windows import step_name, step_numbers
from reachlab.models.fields import Array
from reachlab.models.fit.comparison import Comparison, fitted_study
from reachlab.models.fit.endpoints import ObserverFit
from reachlab.models.fit.fitted_learner import FittedToMeans
from reachlab.models.fit.methods import held_values
from reachlab.models.fit.results import Fit
from reachlab.models.learners import LEARNERS
from reachlab.models.numerals import joined_with_and
from reachlab.models.paradigms import Paradigm
from reachlab.models.parameters import Parameter
from reachlab.models.study.edits.places import changed
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.trials.schedule import schedule_of

_OTHER_MEASURES = {"aim_report": ("aim", "reported aims"), "probe": ("probe", "no-cursor probes without aiming")}
"""The key and the note of each one's panel."""
_DASHES = (2, 3, 5, 8, 9)
_FIRST_HUES = ("two_rate", "single_rate", "kalman", "competition")
"""The learners that are most often fitted together take the colours that differ most."""


def data_figure(data: Data, comparison: Comparison | None = None) -> Figure:
    """The mean ± SE under the fitted curves, any aim reports and probes, and the residuals.

    Colour is the model, or with several means the group.
    """
    pools, study = curves_of(data), study_for(data, comparison.study() if comparison else None)
    paradigm = data.paradigm
    spread = "" if len(data.participants) == 1 else ", as the mean over participants ± SE"
    told = (
        f"The {paradigm.measure} on each {step_name(data)}{spread}. {trace_told(paradigm) * data.has_rotations}".strip()
    )
    hand = replace(hand_panel(data, pools, pale=comparison is not None), caption=told)
    caption = [f"Learning in {sample_of(data)}{', with fits' * bool(comparison)}."]
    panels = [hand, *(panel for measure in _OTHER_MEASURES for panel in _other_panel(data, pools, comparison, measure))]
    if comparison:
        curves = list(_fitted(comparison, pools, "hand"))
        hand = replace(hand, series=(*hand.series, *curves), caption=f"{told} {_lines_told(comparison, pools)}")
        panels = [hand, *panels[1:], _residual_panel(comparison, pools)]
        caption += [comparison.verdict(titles=True)]
    lanes = study.groups if all(len(pool.recordings) == 1 for pool in pools) and step_numbers(data)[0] == 1 else ()
    lanes = tuple(lane for pool in pools for lane in lanes if lane.name == pool.recordings[0].lane.name)
    figure = Figure(
        "Data and fits" if comparison else "Data",
        tuple(panels),
        study,
        shared_x=True,
        strip=_strip(study, lanes),
        caption=" ".join(caption),
        methods=tuple(data.public_notes),
    )
    return as_fitted(figure, comparison) if comparison else figure


def _strip(study: Study, groups: Sequence[Group]) -> tuple[Lane, ...]:
    """Groups that all did the same share one lane."""
    lanes = tuple(lane_of(study, group) for group in groups)
    if len({group.sequence for group in groups}) != 1:
        return lanes
    name = "All groups" if groups[1:] else "Schedule"
    return (replace(lanes[0], group=changed(groups[0], name=name), hue=None),)


def as_fitted(figure: Figure, comparison: Comparison) -> Figure:
    """So that its caption gives each learner's values as the fit had them, and only those that had an effect."""
    mattering = {each.model.label: {*each.values(), *held_values(each)} for each in comparison.learners}
    return replace(figure, models=tuple(map(comparison.fitted, comparison.order)), mattering=mattering)


def _drawn(comparison: Comparison, pools: Sequence[PooledGroup]) -> list[str]:
    """With many groups only the best learner is drawn."""
    return [comparison.best] if len(pools) > 3 else [model.label for model in comparison.models]


def _lines_told(comparison: Comparison, pools: Sequence[PooledGroup]) -> str:
    sentences, offsets = [], []
    for fitted in map(comparison.learner, _drawn(comparison, pools)):
        if isinstance(fitted, FittedToMeans):
            lines = f"The line of {fitted.model.title} is its fit" if comparison.judged else "Lines are fits"
            several = ", averaged" if "participant" in fitted.fits[0].scope else ""
            medians = " Where a parameter was fitted several times, its median is given." if fitted.fits[1:] else ""
            sentences.append(f"{lines} to {fitted.to}{several}.{medians}")
        else:
            fits = _by_group(fitted.fits, comparison.data)
            own = [comparison.paradigm.amount(fit.noise[fitted.population.noise_names[0]]) for fit in fits]
            offsets.append(f"{joined_with_and(own)} for {fitted.model.title}")
    whose = "each group's" if len(comparison.data.groups) > 1 else "the"
    typical = [f"Smooth lines are what {whose} typical values predict, with an offset of {'; '.join(offsets)}."]
    return " ".join(dict.fromkeys([*(typical if offsets else []), *sentences]))


def _by_group(fits: Sequence[Fit], data: Data) -> list[Fit]:
    return sorted(fits, key=lambda fit: data.groups.index(fit.scope["group"]) if "group" in fit.scope else 0)


def fitted_to_participants(comparison: Comparison, label: str) -> ParticipantFits:
    """One model's fits, for the grid of participants."""
    fitted, style = comparison.learner(label), replace(model_style(comparison, label), emphasis="strong")
    study = changed(fitted_study(comparison.data), models=(comparison.fitted(label),))
    return ParticipantFits(label, comparison.title(label), fitted.participant_curves(), style, fitted.to, study)


def _fitted(comparison: Comparison, pools: Sequence[PooledGroup], measure: str) -> list[Series]:
    """The lines of each learner that predicts this measure."""
    signal, lines = comparison.paradigm.measure_column if measure == "hand" else measure, list[Series]()
    for label in _drawn(comparison, pools):
        if curves := comparison.learner(label).curves(measure):
            lines += _lines(comparison, pools, label, curves, signal)
    return list(uncovered(lines)) if len(pools) == 1 else lines


def _lines(
    comparison: Comparison, pools: Sequence[PooledGroup], label: str, curves: Sequence[Array], signal: str
) -> Iterator[Series]:
    """A line for each pool, from a model's curve for each recording. Lines that groups share are in ink."""
    data, style = comparison.data, model_style(comparison, label)
    style = style if len(pools) == 1 else replace(style, variant=_dash(comparison, label))
    of = dict(zip(data.recordings, curves, strict=True))
    lines = [pool.average(of[each] for each in pool.recordings) for pool in pools]
    coincide = all(len(each) == len(lines[0]) and np.allclose(each, lines[0]) for each in lines)
    title, ink = comparison.title(label), replace(style, hue=None)
    if not coincide:
        yield legend_only(title, ink)
    for hue, (pool, y) in enumerate(zip(pools, lines, strict=True)):
        own = style if len(pools) == 1 else ink if coincide else replace(style, hue=hue)
        meta = {"group": pool.name, "model": label, "signal": signal}
        yield Series(title if coincide else "", positions(data, pool.steps), y, own, meta=meta)


def _other_panel(
    data: Data, pools: Sequence[PooledGroup], comparison: Comparison | None, measure: str
) -> Iterator[Panel]:
    """Where the data has this measure: its mean, and what each learner predicts of it."""
    series, (key, note) = list(means(data, pools, measure, pale=comparison is not None)), _OTHER_MEASURES[measure]
    if not series:
        return
    if comparison and (lines := _fitted(comparison, pools, measure)):
        series += lines
        note += ", fitted with the reaches" if comparison.judged else ", and the aim of the fit to the reaches alone"
    y = Axis(data.paradigm.axis(key))
    yield Panel(key, trial_axis(data), y, tuple(series), marks=(ZERO,), note=note, weight=0.6)


def _residual_panel(comparison: Comparison, pools: Sequence[PooledGroup]) -> Panel:
    best, paradigm, residuals = comparison.best, comparison.paradigm, []
    curves = dict(zip(comparison.data.recordings, comparison.learner(best).curves() or (), strict=True))
    for hue, pool in enumerate(pools):
        at = positions(comparison.data, pool.steps)
        misses = mean_of(pool.hand) - pool.average(curves[each] for each in pool.recordings)
        drawn = np.isfinite(misses) | (not paradigm.is_force_field)
        style = Style(model_style(comparison, best).hue if len(pools) == 1 else hue, emphasis="thin")
        meta = {"group": pool.name, "model": best, "signal": "residual"}
        residuals.append(Series("", at[drawn], misses[drawn], style, meta=meta))
    x, y = trial_axis(comparison.data), _residual_axis(residuals, paradigm)
    title = comparison.title(best)
    told = f"The residuals: the mean {paradigm.measure} minus the fit of {title}."
    return Panel("residuals", x, y, tuple(residuals), marks=(ZERO,), note=f"data − {title}", weight=0.28, caption=told)


def _residual_axis(residuals: list[Series], paradigm: Paradigm) -> Axis:
    """Even about zero, with three ticks, since the panel may be low."""
    largest = max(float(np.nan_to_num(np.abs(series.y)).max()) for series in residuals) or 1.0
    tick = round_step(largest, 1)
    end = 1.1 * max(largest, tick)
    label = "residual" if paradigm.is_force_field else paradigm.axis("residual")
    return Axis(label, (-end, end), ((-tick, f"−{tick:g}"), (0, "0"), (tick, f"{tick:g}")))


def model_style(comparison: Comparison, label: str) -> Style:
    """The best is the thick line. A built-in learner keeps its colour whichever others are fitted."""
    keys = {
        model.label: model.name if model.name in LEARNERS else f"typed {model.label}" for model in comparison.models
    }
    hue = list(dict.fromkeys([*_FIRST_HUES, *LEARNERS, *keys.values()])).index(keys[label])
    return Style(hue, emphasis="strong" if label == comparison.best else "normal")


def _dash(comparison: Comparison, label: str) -> int:
    """What tells the learners apart where colour is the group. The best is the solid line."""
    others = [model.label for model in comparison.models if model.label != comparison.best]
    return _DASHES[others.index(label) % len(_DASHES)] if label in others else 0


def over_data(figure: Figure, data: Data) -> Figure:
    """The workbench's figure, with the data under each lane that still has the data's schedule."""
    study = figure.study
    groups = {study.view.former_names.get(group.name, group.name): group for group in study.visible_groups}

    def laid(panel: Panel) -> Iterator[Series]:
        for each in data.recordings[: len(study.groups)] if panel.key in ("error", "hand") else ():
            group = groups.get(each.lane.name)
            if group and _is_lane_of(each, steps := schedule_of(group).steps):
                error = np.where(steps["clamped"], np.nan, steps["rotation"] - study.paradigm.sign * each.mean)
                style = Style(hue_of(study, group.name) if Compared(study).of_groups else None, PALE)
                x = np.arange(1.0, len(steps) + 1) + offset_of(group, study.view.align)
                meta = {"group": group.name, "model": "data", "signal": signal_of(panel.key, study.paradigm)}
                y = error if panel.key == "error" else each.mean
                drawn = np.isfinite(y) | (not study.paradigm.is_force_field)
                if drawn.any():
                    yield with_band("data", x[drawn], y[drawn], each.standard_error[drawn], style, meta)

    def over(panel: Panel) -> Panel:
        series = tuple(laid(panel))
        return replace(panel, series=(*series, *panel.series)) if series else panel

    return replace(figure, panels=tuple(map(over, figure.panels)))


def _is_lane_of(recording: Recording, steps: np.ndarray) -> bool:
    if np.array_equal(steps, recording.schedule.steps):
        return True
    return np.array_equal(steps, schedule_of(lane_as_run(recording)).steps)


def comparison_figure(comparison: Comparison) -> Figure:
    table, unit = comparison.ranking(), comparison.paradigm.axis("held-out MSE", 2)
    x = Axis.of("", map(comparison.title, table.index))
    names = {"log_evidence": "log evidence", "aic": "AIC", "bic": "BIC", "held_out_mse": unit}

    def panel(key: str) -> Panel:
        dots = []
        for index, (label, excess) in enumerate(
            (table[key] - table[key].agg("max" if comparison.judged else "min")).items()
        ):
            style, meta = model_style(comparison, label), {"model": label, "signal": key}
            dots.append(Series("", np.array([index], float), np.array([excess]), style, "points", meta=meta))
        told = f"Δ {names[key]} is each model's minus the best model's, so the best is at 0."
        return Panel(key, x, Axis(f"Δ {names[key]}"), tuple(dots), marks=(ZERO,), caption=told)

    panels = tuple(panel(key) for key in names if key in table)
    caption = f"Models compared on {sample_of(comparison.data)}. {comparison.verdict(titles=True)}"
    return Figure("Model comparison", panels, marked_as_fit(comparison.study()), shared_x=True, caption=caption)


def parameters_figure(comparison: Comparison, label: str) -> Figure:
    """Each free parameter of one model, for each group or participant, with its interval where it has one."""
    fits, model = _by_group(comparison.learner(label).fits, comparison.data), comparison.fitted(label)
    places = np.arange(1.0, len(fits) + 1)
    named = tuple((float(at), fit.scope.get("group", "everyone")) for at, fit in zip(places, fits, strict=True))
    each = "participant" in fits[0].scope
    x = Axis("participant" if each else "", (0.4, len(fits) + 0.6), None if each else named * (len(fits) > 1))
    panels = []
    for parameter in (p for p in model.learner.parameters if any(p.name in fit.bounds for fit in fits)):
        values = np.array(
            [fit.parameters[parameter.name] if parameter.name in fit.bounds else None for fit in fits], float
        )
        ends = np.array([fit.intervals.get(parameter.name, (np.nan, np.nan)) for fit in fits]).T
        low, high = ends if fits[0].intervals else (None, None)
        style, meta = model_style(comparison, label), {"model": label, "signal": parameter.name}
        series = Series("", places, values, style, "points", low, high, meta=meta)
        y = Axis(parameter.label)
        panels.append(Panel(parameter.name, x, y, (series,), caption=parameter_told(parameter, comparison.data)))
    caption = f"The fitted parameters of {model.title}{', with 95% bootstrap intervals' if fits[0].intervals else ''}."
    if label in comparison.populations:
        caption = f"The typical values of {model.title}, with 95% intervals."
    caption = caption.replace(model.title, f"{the_model(model.title)} in {sample_of(comparison.data)}", 1)
    study = marked_as_fit(changed(comparison.study(), models=(model,)))
    return Figure("Fitted parameters", tuple(panels), study, columns=2, caption=caption)


def parameter_told(parameter: Parameter, data: Data) -> str:
    """Its name with what it means."""
    meaning = re.sub(r"^[A-Z][a-z]", lambda start: start[0].lower(), parameter.meaning.split(";")[0])
    return f"The {parameter.words}{f': {meaning}' * bool(meaning)}.".replace(" step", f" {step_name(data)}")


def endpoints_figure(result: ObserverFit) -> Figure:
    data, fitted = result.data, result.fit.predicted
    ends = np.array([min(fitted.min(), data.mean.min()), max(fitted.max(), data.mean.max())])
    series = [Series("", ends, ends, Style(emphasis="ghost"))]
    for hue, name in enumerate(("rotation", "translation")):
        own = np.array([reach.experiment == name for reach in data.reaches])
        mean, error, meta = data.mean[own], data.standard_error[own], {"group": name, "signal": "endpoint_cm"}
        if own.any():
            series.append(Series(name, fitted[own], mean, Style(hue), "points", mean - error, mean + error, meta=meta))
    panel = Panel("endpoints", Axis("fitted end point (cm)"), Axis("measured end point (cm)"), tuple(series))
    caption = f"Each condition's mean end point ± SE against the fitted observer's. {result}"
    return Figure("Fit to end points", (panel,), marked_as_fit(result.study()), caption=caption)
