"""Figures of a plan. In all of them a colour is the learner that the cohorts were simulated from."""

import numpy as np

from reachlab.components.figures.description import Axis, Figure, Heatmap, Mark, Panel, Series, Style
from reachlab.models.analysis.planning import ALPHA, Plan, recovered
from reachlab.models.fields import Array

_SHARE = (-3.0, 103.0)


def power_figure(plan: Plan) -> Figure:
    panels, told = [_power("power", "The true learner has the lowest BIC", plan, plan.power)], str(plan)
    if plan.detected is not None:
        first, second = [group.name for group in plan.groups][:2]
        panels.append(_power("difference", f"{first} and {second} differ", plan, plan.detected.mean(axis=1)))
        told += f" Groups differ where Welch's test on the early error of their last block gives p < {ALPHA}."
    return Figure("Power", tuple(panels), plan.study, len(panels), caption=_caption(plan, told))


def confusion_figure(plan: Plan) -> Figure:
    at, titles = np.arange(len(plan.labels), dtype=float), list(plan.titles.values())
    x = Axis("lowest BIC", ticks=tuple(zip(at.tolist(), titles, strict=True)))
    y = Axis("true learner", ticks=tuple(zip(at.tolist(), titles[::-1], strict=True)))
    panel = Panel("confusion", x, y, heatmap=Heatmap(at, at, 100 * plan.confusion[::-1], "simulated studies (%)"))
    return Figure("Confusion", (panel,), plan.study, caption=_caption(plan, str(plan)))


def recovery_figure(plan: Plan, label: str) -> Figure:
    panels, count = [], len(plan.recovery[label])
    columns = count if count <= 4 else (count + 1) // 2
    for index, (name, (true, fitted)) in enumerate(plan.recovery[label].items()):
        ends, r = np.array([true.min(), true.max()]), recovered(true, fitted)["correlation"]
        dots = Series(
            "", true, fitted, Style(plan.labels.index(label)), "points", meta={"model": label, "signal": name}
        )
        series = (Series("", ends, ends, Style(emphasis="ghost")), dots)
        title = name.replace("_", " ") + ("" if r is None else f", r = {r:.2f}".replace("-", "−"))
        across = Axis("" if index + columns < count else "true")  # the title of a panel below needs the room
        panels.append(Panel(name, across, Axis("fitted"), series, title))
    learner = plan.titles[label]
    caption = _caption(plan, f"Recovery of the parameters of {learner}: each dot is the fit to one study's mean.")
    return Figure(f"Recovery of {learner}", tuple(panels), plan.study, columns, caption=caption)


def _power(key: str, title: str, plan: Plan, shares: Array) -> Panel:
    sizes = np.array(plan.sizes, dtype=float)
    series = tuple(
        Series(plan.titles[label], sizes, 100 * row, Style(hue, hue), meta={"model": label, "signal": key})
        for hue, (label, row) in enumerate(zip(plan.labels, shares, strict=True))
    )
    x = Axis("participants a group", ticks=tuple((float(size), str(size)) for size in plan.sizes))
    return Panel(key, x, Axis("simulated studies (%)", _SHARE), series, title, (Mark(80, kind="dashed", axis="y"),))


def _caption(plan: Plan, opening: str) -> str:
    people = plan.population
    how = (
        f"Each learner has {plan.winners.shape[1]:,} simulated studies, with motor noise of {people.noise:g}°, "
        f"a spread of {people.spread:g} and seed {plan.study.seed}."
    )
    return " ".join([opening, how, *plan.notes])
