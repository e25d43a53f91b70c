"""Figures of fits. Their studies hold the schedule and the fitted models, and never the data."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import Axis, Figure, Mark, Panel, Series, Style
from reachlab.components.figures.identity import hue_of
from reachlab.components.figures.scales import round_step
from reachlab.components.figures.timeline import lane_of, offset_of
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.fields import Array
from reachlab.models.fitting.comparison import Comparison, study_of
from reachlab.models.fitting.contrasts import ContrastFit
from reachlab.models.fitting.endpoints import ObserverFit
from reachlab.models.learners import LEARNERS
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.study import Study
from reachlab.models.trials.contrasts import CONTRASTS, PEOPLE, STANDARD_ERROR
from reachlab.models.trials.schedule import schedule_of

MAX_LANES = 13
_PALE = 4
"""The variant of a hue that data takes; fits take the others."""
_DASHES = (0, 2, 3, 5, 8, 9)
_ZERO = (Mark(0, axis="y"),)


def result_figure(result: Comparison | ContrastFit | ObserverFit) -> Figure:
    if isinstance(result, Comparison):
        return data_figure(result.data, result)
    return contrasts_figure(result) if isinstance(result, ContrastFit) else endpoints_figure(result)


def data_figure(data: Data, comparison: Comparison | None = None) -> Figure:
    """The mean ± SE under the fitted curves, and the residuals. Colour is the model, or with several lanes the lane."""
    recordings = data.recordings[:MAX_LANES]
    study = comparison.study() if comparison else study_of(data)
    study = on_fit_page(changed(study, groups=study.groups[:MAX_LANES]))
    lone = len(recordings) == 1
    hands = [_ideal(recordings[0])] if lone else []
    for hue, each in enumerate(recordings):
        style = Style(None if lone else hue, _PALE if comparison else 0)
        hands.append(_measured(each, each.mean, "data" if lone else each.lane.name, style, "hand_angle"))
    curves, residuals = _fitted(comparison, recordings) if comparison else ([], [])

    unit = "trial" if data.trials_per_step == 1 else f"cycle of {data.trials_per_step} trials"
    x, people = Axis(unit, (0.5, max(len(each.mean) for each in recordings) + 0.5)), len(data.participants)
    what = "simulated " * data.simulated + (
        "one participant" if people == 1 else "mean ± SE" + f" of {people:,}" * lone
    )
    what += f"; the first {MAX_LANES} of {len(data.recordings):,} lanes" * (len(data.recordings) > MAX_LANES)
    panels = [Panel("hand", x, Axis("hand angle (°)"), (*hands, *curves), marks=_ZERO, note=what)]
    caption = [f"Hand angle of {data}, as mean ± SE."]
    if comparison:
        note = f"data − {comparison.best}"
        panels.append(Panel("residuals", x, _residual_axis(residuals), tuple(residuals), marks=_ZERO, note=note))
        to = {"all": "the mean", "group": "each group's mean", "participant": "each participant, averaged"}
        caption += [f"Lines are fits to {to[comparison.method['by']]}.", comparison.verdict()]
    strip = tuple(lane_of(study, group) for group in study.groups)
    title = "Data and fits" if comparison else "Data"
    return Figure(
        title, tuple(panels), study, shared_x=True, strip=strip, caption=" ".join([*caption, *data.public_notes])
    )


def _fitted(comparison: Comparison, recordings: tuple[Recording, ...]) -> tuple[list[Series], list[Series]]:
    """Every model's curves, and the best one's residuals. With many lanes only the best is drawn."""
    best, curves, residuals = comparison.best, [], []
    for label in (best,) if len(recordings) > 3 else (model.label for model in comparison.models):
        for hue, (each, curve) in enumerate(zip(recordings, comparison.curves(label), strict=False)):
            style, meta = model_style(comparison, label), {"group": each.lane.name, "model": label}
            style = style if len(recordings) == 1 else replace(style, hue=hue)
            curves.append(Series(label, _steps(each), curve, style, meta=meta | {"signal": "hand_angle"}))
            if label == best:
                thin = replace(style, emphasis="normal")
                residuals.append(Series("", _steps(each), each.mean - curve, thin, meta=meta | {"signal": "residual"}))
    return curves, residuals


def _residual_axis(residuals: list[Series]) -> Axis:
    """Even about zero, with three ticks, since the panel may be low."""
    largest = max(float(np.nan_to_num(np.abs(series.y)).max()) for series in residuals) or 1.0
    tick = round_step(largest, 1)
    end = 1.1 * max(largest, tick)
    return Axis("residual (°)", (-end, end), ((-tick, f"−{tick:g}"), (0, "0"), (tick, f"{tick:g}")))


def model_style(comparison: Comparison, label: str) -> Style:
    """A learner keeps its colour whichever others are fitted, and the best is the solid line."""
    labels = [model.label for model in comparison.models]
    model, others = comparison.models[labels.index(label)], [each for each in labels if each != comparison.best]
    order = sorted(LEARNERS, key=lambda name: name != "two_rate")
    if label == comparison.best:
        return Style(order.index(model.name), 0, "strong")
    return Style(order.index(model.name), _DASHES[1 + others.index(label) % 5])


def with_data(figure: Figure, data: Data) -> Figure:
    """The workbench's figure, with the data under each lane that still has the data's schedule."""
    study = figure.study

    def laid(panel: Panel) -> Iterator[Series]:
        for each in data.recordings[: len(study.groups)] if panel.key in ("error", "prediction") else ():
            group = next((group for group in study.visible_groups if group.name == each.lane.name), None)
            if group and np.array_equal(steps := schedule_of(group).steps, each.schedule.steps):
                error = np.where(steps["clamped"], np.nan, steps["rotation"] + each.mean)
                style = Style(hue_of(study, group.name), _PALE)
                series = _measured(each, error if panel.key == "error" else -each.mean, "data", style, panel.key)
                yield replace(series, x=series.x + offset_of(group, study.view.align))

    return replace(figure, panels=tuple(replace(p, series=(*laid(p), *p.series)) for p in figure.panels))


def comparison_figure(comparison: Comparison) -> Figure:
    table = comparison.ranking()
    x = Axis("", (-0.6, len(table) - 0.4), tuple((float(index), label) for index, label in enumerate(table.index)))
    names = {"aic": "AIC", "bic": "BIC", "held_out_mse": "held-out MSE (deg²)"}

    def panel(key: str) -> Panel:
        dots = []
        for index, (label, excess) in enumerate((table[key] - table[key].min()).items()):
            style, meta = replace(model_style(comparison, label), variant=0), {"model": label, "signal": key}
            dots.append(Series("", np.array([index], float), np.array([excess]), style, "points", meta=meta))
        return Panel(key, x, Axis(f"Δ {names[key]}"), tuple(dots), marks=_ZERO)

    panels = tuple(panel(key) for key in names if key in table)
    caption = f"How far each model falls behind the best. {comparison.verdict()}"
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
        style, meta = replace(model_style(comparison, label), variant=0), {"model": label, "signal": parameter.name}
        series = Series("", places, values, style, "points", low, high, meta=meta)
        y = Axis(parameter.name.replace("_", " ") + f" ({parameter.unit})" * bool(parameter.unit))
        panels.append(Panel(parameter.name, x, y, (series,)))
    caption = f"The fitted parameters of {label}" + ", with 95% bootstrap intervals" * bool(fits[0].intervals) + "."
    study = on_fit_page(changed(comparison.study(), models=(model,)))
    return Figure("Fitted parameters", tuple(panels), study, columns=2, caption=caption)


def contrasts_figure(result: ContrastFit) -> Figure:
    at, label = np.arange(len(CONTRASTS), dtype=float), result.fit.model
    ends = PEOPLE - STANDARD_ERROR, PEOPLE + STANDARD_ERROR
    series = (
        Series(
            "people ± SE", at - 0.27, PEOPLE, Style(emphasis="ghost"), "bars", *ends, 0.25, meta={"signal": "people"}
        ),
        *(
            Series(text, at + 0.27 * hue, values, Style(hue), "bars", width=0.25, meta={"model": label, "signal": key})
            for hue, (text, key, values) in enumerate(
                (("fitted to all nine", "fitted", result.fit.predicted), ("left out", "left_out", result.left_out))
            )
        ),
    )
    x = Axis("contrast, by its group", (-0.6, at[-1] + 0.6), tuple((float(i), c.key) for i, c in enumerate(CONTRASTS)))
    panel = Panel("contrasts", x, Axis("naive − experienced early error (°)"), series, marks=_ZERO)
    caption = f"The nine contrasts of Krakauer et al. 2006; the SE is our estimate. {result}"
    return Figure("Fit to the contrasts", (panel,), on_fit_page(result.study()), caption=caption)


def endpoints_figure(result: ObserverFit) -> Figure:
    data, fitted = result.data, result.fit.predicted
    ends = np.array([min(fitted.min(), data.mean.min()), max(fitted.max(), data.mean.max())])
    series = [Series("", ends, ends, Style(emphasis="ghost"))]
    for hue, name in enumerate(("rotation", "translation")):
        own = np.array([reach.experiment == name for reach in data.reaches])
        mean, error, meta = data.mean[own], data.standard_error[own], {"group": name, "signal": "endpoint_cm"}
        series += [Series(name, fitted[own], mean, Style(hue), "points", mean - error, mean + error, meta=meta)] * bool(
            own.any()
        )
    panel = Panel("endpoints", Axis("fitted end point (cm)"), Axis("measured end point (cm)"), tuple(series))
    caption = f"Each condition's mean end point ± SE against the fitted observer's. {result}"
    return Figure("Fit to end points", (panel,), on_fit_page(result.study()), caption=caption)


def on_fit_page(study: Study) -> Study:
    """Marks a figure's study as one that cannot remake it alone."""
    return put(study, ["view", "page"], "fit")


def _steps(recording: Recording) -> Array:
    return np.arange(1.0, len(recording.mean) + 1)


def _measured(recording: Recording, values: Array, label: str, style: Style, signal: str) -> Series:
    error = np.nan_to_num(recording.standard_error)
    low, high = (values - error, values + error) if error.any() else (None, None)
    meta = {"group": recording.lane.name, "model": "data", "signal": signal}
    return Series(label, _steps(recording), values, style, low=low, high=high, meta=meta)


def _ideal(recording: Recording) -> Series:
    steps = recording.schedule.steps
    cancels = np.where((steps["clamped"] == 0) & np.isfinite(steps["blur"]), 0 - steps["rotation"], np.nan)
    meta = {"group": recording.lane.name, "model": "schedule", "signal": "hand_angle"}
    return Series("−rotation", _steps(recording), cancels, Style(None, 1, "ghost"), meta=meta)
