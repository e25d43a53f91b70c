"""The figure of the parameters that each participant's own likelihood gives."""

import numpy as np

from reachlab.components.figures.data import on_fit_page
from reachlab.components.figures.description import Axis, Figure, Panel, Series, Style
from reachlab.models.fitting.comparison import Comparison
from reachlab.models.fitting.people import People, typical_of


def people_figure(comparison: Comparison, people: People) -> Figure:
    """A panel for each free parameter: a dot for each participant, beside their group's median and its interval."""
    groups = np.array([person.group for person in people.members])
    names, free = list(dict.fromkeys(groups.tolist())), people.free
    x = Axis("", (-0.6, len(names) - 0.4), tuple((float(at), name or "everyone") for at, name in enumerate(names)))
    told = (
        f"For the parameters of {people.model.title}, each dot is the fit to one participant, "
        "beside the median with its 95% interval."
    )
    panels = []
    for parameter in (each for each in people.space.free if each.name in free):
        series = []
        for at, name in enumerate(names):
            values = people.values(parameter.name)[groups == name]
            meta = {"group": name, "model": people.model.label, "signal": parameter.name}
            middle, low, high = np.array(typical_of(values), dtype=float)[:, None]
            places, apart = np.full(len(values), float(at)), np.linspace(-0.3, 0.1, len(values))
            whose = {"participant": [person.participants[0] for person in people.members if person.group == name]}
            median = meta | {"signal": f"median {parameter.name}"}
            series += [
                Series("", places, values, Style(at, 0, "thin"), "points", meta=meta, shift=apart, details=whose),
                Series("", places[:1], middle, Style(None, 0, "strong"), "points", low, high, meta=median, shift=0.25),
            ]
        y = Axis(parameter.name.replace("_", " ") + (f" ({parameter.unit})" if parameter.unit else ""))
        panels.append(Panel(parameter.name, x, y, tuple(series), remarks=(told,)))
    return Figure("Participants' parameters", tuple(panels), on_fit_page(comparison.study()), columns=2)
