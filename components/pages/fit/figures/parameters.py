"""Figures of each participant's own values in a population fit, with the tests between groups."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import Axis, Bracket, Figure, Panel, Series, Style
from reachlab.components.figures.item_words import the_model
from reachlab.components.figures.scales import without_strays
from reachlab.components.pages.fit.figures.data import MAX_BRACKETS, marked_as_fit, sample_of
from reachlab.components.pages.fit.figures.fit import model_style, parameter_told
from reachlab.models.fit.comparison import Comparison
from reachlab.models.fit.population import PopulationFit
from reachlab.models.numerals import p_value, significant, unbroken

DRAWN_IN = "Each person's values are shrunk toward their group's, as far as their own data leaves them in doubt."


def people_figure(comparison: Comparison, label: str) -> Figure:
    """A panel for each free parameter: a dot for each participant, beside their group's typical value."""
    fit = comparison.populations[label]
    told = "Each dot is one participant, and the black point beside them is the typical value with its 95% interval. "
    told += DRAWN_IN
    typical = {group: fit.typical(group) for group in comparison.data.groups}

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

    x = Axis.of("", typical) if len(typical) > 1 else Axis("", (-0.55, 0.55), ())
    panels = []
    for parameter in fit.coordinates.space.free:
        brackets = tuple(_brackets(fit, parameter.name, list(typical)))
        caption = parameter_told(parameter, comparison.data)
        panel = Panel(parameter.name, x, Axis(parameter.label), (*series(parameter.name),), caption=caption)
        remarks: tuple[str, ...] = (told, _tests_told(fit)) if brackets else (told,)
        if not all(fit.has_effect(parameter.name, group) for group in typical):
            remarks += ("A group has no dots for a parameter that has no effect on its schedule.",)
        panels.append(without_strays(replace(panel, brackets=brackets, remarks=remarks)))
    opening = f"The parameters of {the_model(comparison.title(label))}, fitted to {sample_of(comparison.data)}."
    return Figure("Participants' parameters", tuple(panels), marked_as_fit(comparison.study()), 2, caption=opening)


def _brackets(fit: PopulationFit, name: str, groups: list[str]) -> Iterator[Bracket]:
    """One for each pair of groups, the narrow ones first. Of many, only those that differ are printed."""
    pairs = [(sorted(map(groups.index, each.groups)), each) for each in fit.differences if each.parameter == name]
    for (start, end), each in sorted(pairs, key=lambda pair: pair[0][1] - pair[0][0]):
        row = {"group": each.groups[0], "minus": each.groups[1], "model": fit.label, "signal": "difference"}
        numbers = {"difference": each.difference, "low": each.low, "high": each.high, "p": each.p}
        printed = len(groups) <= MAX_BRACKETS and (each.p < 0.05 or len(fit.differences) <= MAX_BRACKETS)
        yield Bracket(start, end, unbroken(p_value(each.p)) if printed else "", {**row, **numbers})


def _tests_told(fit: PopulationFit) -> str:
    test = "by Student's test with Bonferroni's correction for all parameters and pairs"
    clear = [
        f"{each.parameter.replace('_', ' ')}, {' − '.join(each.groups)}: {significant(each.difference, 2)} (95% "
        f"interval {significant(each.low, 2)} to {significant(each.high, 2)}), {unbroken(p_value(each.p))}"
        for each in fit.differences
        if each.p < 0.05
    ]
    if not clear:
        return f"No typical value differs between groups at p < 0.05, {test}."
    brackets = " (brackets)" * (len(fit.sample.groups) <= MAX_BRACKETS)
    return f"Differences between groups with p < 0.05{brackets}, {test}: {'; '.join(clear)}."


def pair_figure(comparison: Comparison, label: str, y: str, x: str) -> Figure:
    """One of the participants' parameters or noises against another."""
    fit, series = comparison.populations[label], []
    for group, people, style in _groups(comparison, fit, [x, y]):
        meta, name = {"group": group, "model": label, "signal": y}, group if len(fit.sample.groups) > 1 else ""
        values, style = (fit.own[x][people], fit.own[y][people]), Style(style.hue)
        series += [Series(name, *values, style, "points", meta=meta, details=_whose(comparison, people))] * bool(
            len(people)
        )
    labels = parameter_labels(fit)
    told = (
        f"The {labels[y]} against the {labels[x]} in the fit of {the_model(comparison.title(label))} to "
        f"{sample_of(comparison.data)}, with a dot for each. {DRAWN_IN} Two values that the data cannot tell apart may "
        "go together for that reason alone."
    )
    panel = Panel("pair", Axis(labels[x]), Axis(labels[y]), tuple(series))
    at_one_place = tuple(replace(each, x=0 * each.x) for each in series)
    panel = replace(without_strays(replace(panel, series=at_one_place)), series=panel.series)
    return Figure("One parameter against another", (panel,), marked_as_fit(comparison.study()), caption=told)


def pair_among(fit: PopulationFit, wanted: Sequence[str]) -> tuple[str, str]:
    """The names that are wanted for y and x, if the fit has both, or else its first two."""
    x, y, *_ = fit.own
    return (wanted[0], wanted[1]) if len(wanted) == 2 and set(wanted) <= fit.own.keys() else (y, x)


def parameter_labels(fit: PopulationFit) -> dict[str, str]:
    """For all that each participant has of their own."""
    noises = {name: fit.sample.paradigm.axis(name.replace("_", " ")) for name in fit.noise_names}
    return {parameter.name: parameter.label for parameter in fit.coordinates.space.free} | noises


def _groups(
    comparison: Comparison, fit: PopulationFit, names: Sequence[str]
) -> Iterator[tuple[str, np.ndarray, Style]]:
    """Each group, with its people's places. It has none where one of these parameters has no effect."""
    groups = comparison.data.groups
    for index, group in enumerate(groups):
        members = fit.sample.members[fit.sample.groups.index(group)]
        fitted = all(fit.has_effect(name, group) for name in names if name in fit.free)
        hue = index if len(groups) > 1 else model_style(comparison, fit.label).hue
        yield group, np.flatnonzero(members * fitted), Style(hue, 0, "thin")


def _whose(comparison: Comparison, people: np.ndarray) -> dict[str, list[str]]:
    return {"participant": np.take(comparison.data.participants, people).tolist()}
