"""What an author changes in a figure that is already built: its groups' colours, and its panels' axes and heights.

No number changes. Whatever a reader could mistake, as an axis that is reversed or cut, goes into the caption.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from reachlab.components.figures.description import REVERSED_NOTE, Axis, Figure, Panel, Series, Span, Style
from reachlab.components.figures.palette import LIGHT, mix, pen_of
from reachlab.components.figures.scales import x_span, y_span
from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.numerals import significant
from reachlab.models.study.export_view import ExportView, Limits
from reachlab.models.trials.schedule import schedule_of

Letter = Literal["x", "y"]
_LIKE_THE_MEASURE = ("aim", "probe", "residuals", "states")
"""The panels of data that have the measure's sign under another name."""
_SHADES = (0.0, 0.45, -0.45, 0.7, -0.7)
"""Of a group's colour, for its several schedules: toward paper when positive, toward ink when negative."""


def authored(figure: Figure, settings: ExportView) -> Figure:
    """The figure with the colours, the limits, the direction and the heights that `settings` choose."""
    figure = _recoloured(figure, settings.recolour)
    figure = _limited(figure, "x", settings.xlim, settings.hidden_panels)
    figure = _limited(figure, "y", settings.ylim, settings.hidden_panels)
    downward = running_downward(figure) if settings.upward else {}
    shares = {key: share for key, share in settings.height_share.items() if key not in settings.hidden_panels}

    def finished(panel: Panel) -> Panel:
        panel = _reversed(panel, downward[panel.key]) if panel.key in downward else panel
        return replace(panel, height_share=shares.get(panel.key, 0.0)) if shares else panel

    return replace(figure, panels=tuple(map(finished, figure.panels)))


# Colours


def group_colours(figure: Figure) -> dict[str, str]:
    """The colour of each group that has one. None has where colour tells the learners apart."""
    found: dict[str, str] = {}
    for panel in figure.panels:
        for name, series in _coloured(figure, panel):
            style = Style(series.style.hue, colour=series.style.colour)
            found.setdefault(_group_of(name, figure.groups), pen_of(style).colour)
    return found


def _coloured(figure: Figure, panel: Panel) -> list[tuple[str, Series]]:
    """The series whose colour says whose they are, each with that name."""
    named = [(each.meta["group"], each) for each in panel.series if "group" in each.meta]
    if figure.recipe and len(figure.study.groups) == 1:  # a lone group's data is in ink, and colours are its fits
        return [(name, each) for name, each in named if each.meta.get("model") == "data"]
    named = [(name, each) for name, each in named if _hue(each.style) is not None]
    pairs = {(name, each.style.hue) for name, each in named}
    one_to_one = len(pairs) == len(dict(pairs)) == len({hue for _, hue in pairs})
    return named if one_to_one and figure.groups else []


def _hue(style: Style) -> int | None:
    return style.hue if (style.level, style.part, style.rotation) == (None, None, None) else None


def _group_of(name: str, groups: Sequence[str]) -> str:
    """A group's several schedules are drawn under its name with a number or a sign after it."""
    return max((group for group in groups if f"{name} ".startswith(f"{group} ")), key=len, default=name)


def _recoloured(figure: Figure, colours: Mapping[str, str]) -> Figure:
    if not (colours := {name: colours[name] for name in group_colours(figure) if name in colours}):
        return figure

    def shaded(names: Iterable[str]) -> dict[str, str]:
        """The colour of each of these that is of a recoloured group."""
        owners, found = {name: _group_of(name, figure.groups) for name in sorted(names)}, {}
        for group, colour in colours.items():
            for rank, name in enumerate(name for name, owner in owners.items() if owner == group):
                shade = _SHADES[rank % len(_SHADES)]
                found[name] = mix(colour, LIGHT.paper if shade > 0 else LIGHT.ink, abs(shade))
        return found

    def by_hue(panel: Panel) -> dict[int | None, str]:
        hues = {name: series.style.hue for name, series in _coloured(figure, panel)}
        return {hues[name]: colour for name, colour in shaded(hues).items()}

    everywhere = {hue: colour for panel in reversed(figure.panels) for hue, colour in by_hue(panel).items()}

    def recoloured(panel: Panel) -> Panel:
        own, drawn = everywhere | by_hue(panel), [series for _, series in _coloured(figure, panel)]

        def style_of(style: Style, is_its_own: bool) -> Style:
            hue = _hue(style)
            return replace(style, colour=own[hue]) if hue in own and (hue is not None or is_its_own) else style

        series = tuple(replace(each, style=style_of(each.style, each in drawn)) for each in panel.series)
        styles = {each.style for each in drawn}
        legend = panel.legend and tuple(replace(e, style=style_of(e.style, e.style in styles)) for e in panel.legend)
        return replace(panel, series=series, legend=legend)

    of_lanes = shaded(lane.label for lane in figure.strip)
    strip = tuple(replace(lane, colour=of_lanes.get(lane.label)) for lane in figure.strip)
    return replace(figure, panels=tuple(map(recoloured, figure.panels)), strip=strip)


# Limits


def axes_of(figure: Figure, letter: Letter) -> list[list[Panel]]:
    """The axes that can take limits, each as the panels that share it. Categories, bands and heat maps take none."""
    found: dict[object, list[Panel]] = {}
    for panel in figure.panels:
        axis, is_stacked = getattr(panel, letter), any(series.kind == "share" for series in panel.series)
        if not (axis.categories or panel.heatmap or (letter == "y" and is_stacked)):
            shared = axis.span or figure.columns > 1 or (letter == "x" and figure.shared_x)
            found.setdefault(axis if shared else panel.key, []).append(panel)
    return list(found.values())


def limits_of(panels: Iterable[Panel], limits: Mapping[str, Limits]) -> Limits:
    """Those of any of the panels that share an axis hold for them all."""
    return next((limits[panel.key] for panel in panels if panel.key in limits), (None, None))


def usual_limits(panels: Sequence[Panel], letter: Letter) -> Span:
    """Where an axis ends if it is left alone, in its own unit."""
    ends = np.array([(x_span if letter == "x" else partial(y_span, steady=False))(panel) for panel in panels])
    low, high = getattr(panels[0], letter).values_at(np.array([ends.min(), ends.max()]))
    return float(low), float(high)


def _limited(figure: Figure, letter: Letter, limits: Mapping[str, Limits], hidden: Sequence[str]) -> Figure:
    panels = {panel.key: panel for panel in figure.panels}
    for sharing in axes_of(figure, letter) if limits else ():
        if (chosen := limits_of(sharing, limits)) != (None, None):
            axis = _within(getattr(sharing[0], letter), chosen, usual_limits(sharing, letter))
            cut = [replace(panel, **{letter: axis}) for panel in sharing]  # type: ignore[arg-type]
            if letter == "y":  # a count of strays was for the former limits
                cut = [replace(panel, note=re.sub(r"(; )?[\d,]+ off the scale", "", panel.note)) for panel in cut]
            told = _cut_off([panel for panel in cut if panel.key not in hidden], letter, axis)
            panels |= {panel.key: replace(panel, remarks=(*panel.remarks, *told)) for panel in cut}
    return replace(figure, panels=tuple(panels.values()))


def _within(axis: Axis, chosen: Limits, usual: Span) -> Axis:
    low, high = (end if end is not None else otherwise for end, otherwise in zip(chosen, usual, strict=True))
    if low >= high:
        ends = f"from {significant(low)} to {significant(high)}"
        raise InputError(f"the axis of {axis.name} would run {ends}; give it a lower limit and a higher one")
    if not axis.log:
        return replace(axis, span=(low, high), ticks=None)
    if low <= 0:
        raise InputError(f"the axis of {axis.name} is logarithmic; give it limits above 0")
    span = math.log10(low), math.log10(high)
    ticks = tuple(tick for tick in axis.ticks or () if span[0] <= tick[0] <= span[1])
    ends_ticked = tuple(zip(span, map(significant, (low, high)), strict=True))
    return replace(axis, span=span, ticks=ticks if len(ticks) > 1 else ends_ticked)


def _cut_off(panels: Sequence[Panel], letter: Letter, axis: Axis) -> tuple[str, ...]:
    """A sentence on what the limits hide, if they hide anything."""
    assert axis.span
    low, high = axis.span
    drawn: dict[str, list[Array]] = {
        "values": [],
        "the ends of some bands or intervals": [],
        "the feet of the bars": [],
        "part of the schedule": [],
    }
    values, edges, feet, traces = drawn.values()
    for panel in panels:
        first, last = panel.x.span if letter == "y" and panel.x.span else (-np.inf, np.inf)
        for series in (each for each in panel.series if each.is_data):
            seen = np.isfinite(series.y) & (series.x >= first) & (series.x <= last)
            if letter == "x" or not (series.kind == "points" or series.dotted):  # dots become arrowheads at the edge
                (traces if series.meta.get("model") == "schedule" else values).append(getattr(series, letter)[seen])
            edges += [edge[seen] for edge in (series.low, series.high) if edge is not None and letter == "y"]
            feet += [np.zeros(1)] if series.kind == "bars" and letter == "y" else []
    for what, arrays in drawn.items():
        joined, slack = np.concatenate([np.empty(0), *arrays]), 1e-9 * (high - low)
        beyond = np.array([(joined < low - slack).sum(), (joined > high + slack).sum()])
        if beyond.any():
            cuts = " and ".join(map(significant, axis.values_at(np.array(axis.span))[beyond > 0]))
            hidden = f"{beyond.sum():,} of {len(joined):,} values" if arrays is values else what
            return (f"The axis of {axis.name.split(' (')[0]} is cut at {cuts}, which hides {hidden}.",)
    return ()


# Adaptation upward


def running_downward(figure: Figure) -> dict[str, str]:
    """By key, the panels in which adaptation runs downward, each with what that is adaptation to."""
    paradigm, found = figure.study.paradigm, {}
    perturbed = _first_perturbation(figure)
    for panel in figure.panels:
        signals, kind = {series.meta.get("signal") for series in panel.series}, panel.key.split()[0]
        is_measure = paradigm.measure_column in signals or panel.y.label.startswith(paradigm.measure)
        if is_measure or kind in _LIKE_THE_MEASURE:
            sign = paradigm.sign * perturbed or _mean_sign(figure)
        else:
            sign = perturbed if "prediction" in signals or kind == "state" else 0
        if sign < 0 and not panel.heatmap:
            which = "positive" if perturbed > 0 else "negative"
            found[panel.key] = f" to a {which} {paradigm.perturbation}" if perturbed else ""
    return found


def _first_perturbation(figure: Figure) -> int:
    """The sign of the first sizeable perturbation in most groups, or in the first where they are even; else 0."""
    signs = []
    for angles in (schedule_of(group).angles for group in figure.study.groups if group.steps):
        if angles.any():
            signs.append(int(np.sign(angles[np.argmax(np.abs(angles) >= np.abs(angles).max() / 2)])))
    return int(np.sign(sum(signs))) or next(iter(signs), 0)


def _mean_sign(figure: Figure) -> float:
    """Where the data gives no perturbation, adaptation is the way that its hands went."""
    data = (each for panel in figure.panels for each in panel.series if each.meta.get("model") == "data")
    return float(np.sign(sum(np.nansum(series.y) for series in data)))


def _reversed(panel: Panel, to_what: str) -> Panel:
    low, high = y_span(panel, steady=False)
    y = replace(panel.y, label=panel.y.label and panel.y.label + REVERSED_NOTE, span=(high, low))
    told = f"Where an axis is reversed, negative values are at the top, so that adaptation{to_what} is upward."
    return replace(panel, y=y, remarks=(*panel.remarks, told))
