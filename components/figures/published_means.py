"""What people did, marked on the curves of a group that repeats one of the findings' experiments."""

from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import Entry, Panel, Series, Style
from reachlab.components.figures.identity import Compared
from reachlab.components.figures.outcomes import signal_of
from reachlab.components.figures.timeline import offset_of
from reachlab.models.presets.findings import published_like
from reachlab.models.study.study import Study


def with_people(panel: Panel, study: Study, compared: Compared) -> Panel:
    """A point stands in the middle of the steps that it averages. An edit to the schedule takes it away."""
    if panel.key not in ("prediction", "hand"):
        return panel
    sign, points, words = -1 if panel.key == "hand" else 1, [], ""
    for group in study.visible_groups:
        if not (found := published_like(study, group)):
            continue
        published, name = found
        words = words or f"People: {published.people} ({published.origin})"
        if means := [mean for mean in published.means if mean.group == name]:
            x = np.array([(mean.first + mean.last) / 2 for mean in means]) + offset_of(group, study.view.align)
            y, se = sign * np.array([mean.degrees for mean in means]), np.array([mean.se for mean in means])
            style = Style(compared.hues[group.name] if compared.of_groups else None, emphasis="strong")
            meta = {"group": group.name, "model": "people", "signal": signal_of(panel.key, study.paradigm)}
            label = f"people ({published.origin})"
            points.append(Series(label, x, y, style, "points", y - se, y + se, meta=meta))
    entries = [Entry(label, Style(), "points") for label in dict.fromkeys(each.label for each in points)]
    note = ". ".join(part for part in (words, panel.note) if part)
    return replace(panel, series=(*panel.series, *points), legend=(*(panel.legend or ()), *entries), note=note)
