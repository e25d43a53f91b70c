"""Figures of each participant's own values in a population fit."""

from collections.abc import Iterator, Sequence

import numpy as np

from reachlab.components.figures.description import Axis, Figure, Panel, Series, Style
from reachlab.components.pages.fit.figures.data import on_fit_page
from reachlab.components.pages.fit.figures.fit import model_style
from reachlab.models.fit.comparison import Comparison
from reachlab.models.fit.population import PopulationFit

DRAWN_IN = "Each person's values are drawn toward their group's, as far as their own data leaves them in doubt."


def people_figure(comparison: Comparison, label: str) -> Figure:
    """A panel for each free parameter: a dot for each participant, beside their group's typical value."""
    fit = comparison.populations[label]
    told = f"For the parameters of {comparison.title(label)}, each dot is one participant, beside the typical value "
    told += f"with its 95% interval. {DRAWN_IN}"
    typical = {group: fit.typical(group) for group in fit.sample.groups}

    def series(name: str) -> Iterator[Series]:
        for at, (group, people, style) in enumerate(_groups(comparison, fit, [name])):
            if not len(people):
                continue
            meta, whose = {"group": group, "model": label, "signal": name}, _whose(comparison, people)
            places, apart = np.full(len(people), float(at)), np.linspace(-0.3, 0.1, len(people))
            yield Series("", places, fit.own[name][people], style, "points", meta=meta, shift=apart, details=whose)
            middle, low, high = np.array(typical[group][name])[:, None]
            meta, ink = meta | {"signal": f"typical {name}"}, Style(None, 0, "strong")
            yield Series("", places[:1], middle, ink, "points", low, high, meta=meta, shift=0.25)

    x = Axis.of("", (group or "everyone" for group in typical))
    panels = tuple(
        Panel(p.name, x, Axis(p.label), (*series(p.name),), caption=f"Each participant's {p.label}.", remarks=(told,))
        for p in fit.coordinates.space.free
    )
    return Figure("Participants' parameters", panels, on_fit_page(comparison.study()), columns=2)


def pair_figure(comparison: Comparison, label: str, y: str, x: str) -> Figure:
    """One of the participants' parameters or noises against another."""
    fit, series = comparison.populations[label], []
    for group, people, style in _groups(comparison, fit, [x, y]):
        meta, name = {"group": group, "model": label, "signal": y}, group if len(fit.sample.groups) > 1 else ""
        values, style = (fit.own[x][people], fit.own[y][people]), Style(style.hue)
        series += [Series(name, *values, style, "points", meta=meta, details=_whose(comparison, people))] * bool(
            len(people)
        )
    labels = axis_labels(fit)
    told = f"Each dot is one participant in the fit of {comparison.title(label)}. {DRAWN_IN} Two values that the data "
    told += "cannot tell apart may go together for that reason alone."
    panel = Panel("pair", Axis(labels[x]), Axis(labels[y]), tuple(series))
    return Figure("One parameter against another", (panel,), on_fit_page(comparison.study()), caption=told)


def pair_among(fit: PopulationFit, wanted: Sequence[str]) -> tuple[str, str]:
    """The names that are wanted for y and x, if the fit has both, or else its first two."""
    x, y, *_ = fit.own
    return (wanted[0], wanted[1]) if len(wanted) == 2 and set(wanted) <= fit.own.keys() else (y, x)


def axis_labels(fit: PopulationFit) -> dict[str, str]:
    """For all that each participant has of their own."""
    noises = {name: fit.sample.paradigm.axis(name.replace("_", " ")) for name in fit.noise_names}
    return {parameter.name: parameter.label for parameter in fit.coordinates.space.free} | noises


def _groups(
    comparison: Comparison, fit: PopulationFit, names: Sequence[str]
) -> Iterator[tuple[str, np.ndarray, Style]]:
    """Each group, with its people's places. It has none where one of these parameters has no effect."""
    groups = fit.sample.groups
    for index, (group, members) in enumerate(zip(groups, fit.sample.members, strict=True)):
        fitted = all(fit.has_effect(name, group) for name in names if name in fit.free)
        hue = index if len(groups) > 1 else model_style(comparison, fit.label).hue
        yield group, np.flatnonzero(members * fitted), Style(hue, 0, "thin")


def _whose(comparison: Comparison, people: np.ndarray) -> dict[str, list[str]]:
    return {"participant": np.take(comparison.data.participants, people).tolist()}
