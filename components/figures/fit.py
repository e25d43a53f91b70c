"""Figures of fits. Their studies hold the schedule and the fitted models, and never the data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from reachlab.components.figures.data import (
    PALE,
    curves_of,
    hand_panel,
    legend_only,
    means,
    on_fit_page,
    positions,
    study_for,
    trial_axis,
    with_band,
)
from reachlab.components.figures.description import ZERO, Axis, Figure, Panel, Series, Style
from reachlab.components.figures.identity import Compared, hue_of
from reachlab.components.figures.outcomes import signal_of
from reachlab.components.figures.participants import Fitted
from reachlab.components.figures.scales import round_step
from reachlab.components.figures.signals import uncovered
from reachlab.components.figures.timeline import lane_of, offset_of
from reachlab.models.data.recordings import Data, mean_of
from reachlab.models.data.summaries.group_means import Pool
from reachlab.models.data.summaries.windows import step_numbers
from reachlab.models.fields import Array
from reachlab.models.fitting.comparison import FITTED_TO, Comparison, study_of
from reachlab.models.fitting.contrasts import ContrastFit
from reachlab.models.fitting.endpoints import ObserverFit
from reachlab.models.learners import LEARNERS
from reachlab.models.study.edits.places import changed
from reachlab.models.trials.contrasts import CONTRASTS, PEOPLE, STANDARD_ERROR
from reachlab.models.trials.schedule import schedule_of

_DASHES = (2, 3, 5, 8, 9)
_FIRST_HUES = ("two_rate", "single_rate", "kalman", "competition")
"""The learners that are most often fitted together take the colours that differ most."""


def result_figure(result: Comparison | ContrastFit | ObserverFit) -> Figure:
    if isinstance(result, Comparison):
        return data_figure(result.data, result)
    return contrasts_figure(result) if isinstance(result, ContrastFit) else endpoints_figure(result)


def data_figure(data: Data, comparison: Comparison | None = None) -> Figure:
    """The mean ± SE under the fitted curves, any aim reports, and the residuals.

    Colour is the model, or with several means the group.
    """
    pools, study = curves_of(data), study_for(data, comparison.study() if comparison else None)
    hand = hand_panel(data, pools, pale=comparison is not None)
    hand = replace(hand, caption="The hand angle as mean ± SE, over the perturbation with its sign turned.")
    caption = [f"Data of {data}."]
    panels = [hand, *_aim_panel(data, pools, comparison)]
    if comparison:
        # With many groups only the best model is drawn.
        labels = [comparison.best] if len(pools) > 3 else [model.label for model in comparison.models]
        curves = [s for label in labels for s in _fitted(comparison, pools, label, comparison.curves(label))]
        curves = uncovered(curves) if len(pools) == 1 else curves
        by = comparison.method["by"]
        told = f"{hand.caption} Lines are fits to {FITTED_TO[by]}{', averaged' if by == 'participant' else ''}."
        hand = replace(hand, series=(*hand.series, *curves), caption=told)
        panels = [hand, *panels[1:], _residual_panel(comparison, pools)]
        caption += [comparison.verdict(titles=True)]
        caption += ["Where a parameter was fitted several times, its median is given."] if by != "all" else []
    lanes = study.groups if all(len(pool.recordings) == 1 for pool in pools) and step_numbers(data)[0] == 1 else ()
    return Figure(
        "Data and fits" if comparison else "Data",
        tuple(panels),
        study,
        shared_x=True,
        strip=tuple(lane_of(study, group) for group in lanes),
        caption=" ".join([*caption, *data.public_notes]),
    )


def fitted_to_participants(comparison: Comparison, label: str) -> Fitted:
    """One model's fits, for the grid of participants."""
    to = FITTED_TO[comparison.method["by"]]
    style = replace(model_style(comparison, label), emphasis="strong")
    study = changed(study_of(comparison.data), models=(comparison.fitted(label),))
    return Fitted(label, comparison.title(label), comparison.participant_curves(label), style, to, study)


def _fitted(
    comparison: Comparison, pools: Sequence[Pool], label: str, curves: Sequence[Array], signal: str = "hand_angle"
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


def _aim_panel(data: Data, pools: Sequence[Pool], comparison: Comparison | None) -> Iterator[Panel]:
    """Where the data has aim reports: those, and the explicit state of each fitted model that has one."""
    series, note = list(means(data, pools, "aim_report", pale=comparison is not None)), "reported aims"
    if not series:
        return
    if comparison and (aiming := [model.label for model in comparison.models if "explicit" in model.learner.outputs]):
        for label in aiming:
            series += _fitted(comparison, pools, label, comparison.state_curves(label, "explicit"), "explicit")
        note += ", and the fitted explicit state"
        if all(each.schedule.steps["aim"].all() for each in data.recordings):
            note += "; without no-aim probes, it could be either state"
    yield Panel("aim", trial_axis(data), Axis("aim (°)"), tuple(series), marks=(ZERO,), note=note, weight=0.6)


def _residual_panel(comparison: Comparison, pools: Sequence[Pool]) -> Panel:
    best = comparison.best
    curves, residuals = dict(zip(comparison.data.recordings, comparison.curves(best), strict=True)), []
    for hue, pool in enumerate(pools):
        misses = mean_of(pool.hand) - pool.average(curves[each] for each in pool.recordings)
        style = Style(model_style(comparison, best).hue if len(pools) == 1 else hue, emphasis="thin")
        meta = {"group": pool.name, "model": best, "signal": "residual"}
        residuals.append(Series("", positions(comparison.data, pool.steps), misses, style, meta=meta))
    x, y = trial_axis(comparison.data), _residual_axis(residuals)
    title = comparison.title(best)
    told = f"The residuals: the mean hand angle minus the fit of {title}."
    return Panel("residuals", x, y, tuple(residuals), marks=(ZERO,), note=f"data − {title}", weight=0.28, caption=told)


def _residual_axis(residuals: list[Series]) -> Axis:
    """Even about zero, with three ticks, since the panel may be low."""
    largest = max(float(np.nan_to_num(np.abs(series.y)).max()) for series in residuals) or 1.0
    tick = round_step(largest, 1)
    end = 1.1 * max(largest, tick)
    return Axis("residual (°)", (-end, end), ((-tick, f"−{tick:g}"), (0, "0"), (tick, f"{tick:g}")))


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


def with_data(figure: Figure, data: Data) -> Figure:
    """The workbench's figure, with the data under each lane that still has the data's schedule."""
    study = figure.study

    def laid(panel: Panel) -> Iterator[Series]:
        for each in data.recordings[: len(study.groups)] if panel.key in ("error", "hand") else ():
            group = next((group for group in study.visible_groups if group.name == each.lane.name), None)
            if group and np.array_equal(steps := schedule_of(group).steps, each.schedule.steps):
                error = np.where(steps["clamped"], np.nan, steps["rotation"] - study.paradigm.sign * each.mean)
                style = Style(hue_of(study, group.name) if Compared(study).of_groups else None, PALE)
                x = np.arange(1.0, len(steps) + 1) + offset_of(group, study.view.align)
                meta = {"group": each.lane.name, "model": "data", "signal": signal_of(panel.key, study.paradigm)}
                y = error if panel.key == "error" else each.mean
                yield with_band("data", x, y, each.standard_error, style, meta)

    def over(panel: Panel) -> Panel:
        series = tuple(laid(panel))
        return replace(panel, series=(*series, *panel.series)) if series else panel

    return replace(figure, panels=tuple(map(over, figure.panels)))


def comparison_figure(comparison: Comparison) -> Figure:
    table = comparison.ranking()
    if comparison.people:
        table = pd.DataFrame({"people": {each.model.label: each.aic.sum() for each in comparison.judged.ranked}})
    x = Axis.of("", map(comparison.title, table.index))
    names = {
        "people": "AIC, summed over participants",
        "aic": "AIC",
        "bic": "BIC",
        "held_out_mse": "held-out MSE (deg²)",
    }

    def panel(key: str) -> Panel:
        dots = []
        for index, (label, excess) in enumerate((table[key] - table[key].min()).items()):
            style, meta = model_style(comparison, label), {"model": label, "signal": key}
            dots.append(Series("", np.array([index], float), np.array([excess]), style, "points", meta=meta))
        return Panel(key, x, Axis(f"Δ {names[key]}"), tuple(dots), marks=(ZERO,))

    panels = tuple(panel(key) for key in names if key in table)
    caption = f"How far each model falls behind the best. {comparison.verdict(titles=True)}"
    return Figure("Model comparison", panels, on_fit_page(comparison.study()), shared_x=True, caption=caption)


def parameters_figure(comparison: Comparison, label: str) -> Figure:
    """Each free parameter of one model, for each group or participant, with its interval where it has one."""
    fits, model = comparison.of(label), comparison.fitted(label)
    places = np.arange(1.0, len(fits) + 1)
    named = tuple((float(at), fit.scope.get("group", "all")) for at, fit in zip(places, fits, strict=True))
    each = comparison.method["by"] == "participant"
    x = Axis("participant" if each else "", (0.4, len(fits) + 0.6), None if each else named)
    panels = []
    for parameter in (p for p in model.learner.parameters if any(p.name in fit.bounds for fit in fits)):
        values = np.array([fit.parameters[parameter.name] for fit in fits], float)
        ends = np.array([fit.intervals.get(parameter.name, (np.nan, np.nan)) for fit in fits]).T
        low, high = ends if fits[0].intervals else (None, None)
        style, meta = model_style(comparison, label), {"model": label, "signal": parameter.name}
        series = Series("", places, values, style, "points", low, high, meta=meta)
        y = Axis(parameter.label)
        panels.append(Panel(parameter.name, x, y, (series,)))
    caption = f"The fitted parameters of {model.title}{', with 95% bootstrap intervals' if fits[0].intervals else ''}."
    study = on_fit_page(changed(comparison.study(), models=(model,)))
    return Figure("Fitted parameters", tuple(panels), study, columns=2, caption=caption)


def contrasts_figure(result: ContrastFit) -> Figure:
    at, label = np.arange(len(CONTRASTS), dtype=float), result.fit.model
    ends = PEOPLE - STANDARD_ERROR, PEOPLE + STANDARD_ERROR
    people = Series("people ± SE", at, PEOPLE, Style(emphasis="ghost"), "bars", *ends, 0.25, meta={"signal": "people"})

    def bars(hue: int, text: str, signal: str, values: Array) -> Series:
        meta = {"model": label, "signal": signal}
        return Series(text, at, values, Style(hue), "bars", width=0.25, meta=meta, shift=0.27 * hue)

    fitted = bars(0, "fitted to all nine", "fitted", result.fit.predicted)
    series = (replace(people, shift=-0.27), fitted, bars(1, "left out", "left_out", result.left_out))
    x = Axis.of("contrast, by its group", (contrast.key for contrast in CONTRASTS))
    panel = Panel("contrasts", x, Axis("naive − experienced early error (°)"), series, marks=(ZERO,))
    caption = f"The nine contrasts of Krakauer et al. 2006; the SE is our estimate. {result}"
    return Figure("Fit to the contrasts", (panel,), on_fit_page(result.study()), caption=caption)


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
    return Figure("Fit to end points", (panel,), on_fit_page(result.study()), caption=caption)
