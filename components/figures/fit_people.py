"""The figure of the parameters that each participant's own likelihood gives."""

from collections.abc import Iterator

import numpy as np

from reachlab.components.figures.data import on_fit_page
from reachlab.components.figures.description import Axis, Figure, Panel, Series, Style
from reachlab.components.figures.fit import model_style
from reachlab.models.fitting.comparison import Comparison
from reachlab.models.fitting.people import People

NOT_THE_CURVES = "These come from each participant's own errors and noise, so they can differ from the curves' values."


def people_figure(comparison: Comparison, people: People, typical: bool = True) -> Figure:
    """A panel for each free parameter: a dot for each participant, beside their group's `typical` value."""
    groups = people.groups
    hues = range(len(groups)) if len(groups) > 1 else [model_style(comparison, people.model.label).hue]
    beside = ", beside the typical value (the median, corrected for bias) with its 95% interval" if typical else ""
    told = f"For the parameters of {people.model.title}, each dot is the fit to one participant{beside}."
    told += f" {NOT_THE_CURVES}"

    def series(name: str) -> Iterator[Series]:
        for at, (group, hue) in enumerate(zip(groups, hues, strict=True)):
            if not len(values := people.estimates(name, group)):
                continue
            meta = {"group": group, "model": people.model.label, "signal": name}
            places, apart = np.full(len(values), float(at)), np.linspace(-0.3, 0.1, len(values))
            whose = {"participant": [people.members[i].participants[0] for i in people.moved(name, group).nonzero()[0]]}
            yield Series("", places, values, Style(hue, 0, "thin"), "points", meta=meta, shift=apart, details=whose)
            if typical:
                middle, low, high = np.array(people.typical(name, group), dtype=float)[:, None]
                meta, ink = meta | {"signal": f"typical {name}"}, Style(None, 0, "strong")
                yield Series("", places[:1], middle, ink, "points", low, high, meta=meta, shift=0.25)

    x = Axis.of("", (group or "everyone" for group in groups))
    panels = tuple(
        Panel(p.name, x, Axis(p.label), (*series(p.name),), caption=f"Each participant's {p.label}.", remarks=(told,))
        for p in people.space.free
        if p.name in people.free
    )
    return Figure("Participants' parameters", panels, on_fit_page(comparison.study()), columns=2)
