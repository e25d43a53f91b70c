"""Data, a summary or a fit with its groups under other names and in another order. Nothing is fitted again."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from reachlab.models.data.recordings import Data, Recording
from reachlab.models.data.summaries.summary import Summary, summary_of
from reachlab.models.errors import quoted
from reachlab.models.fit.comparison import Comparison
from reachlab.models.fit.fitted_learner import FittedLearner, FittedToEveryone
from reachlab.models.fit.population import PopulationFit
from reachlab.models.fit.results import Fit

UNNAMED = "Data"
"""What the one group of a file without groups is called."""


def group_names(result: Data | Summary | Comparison) -> tuple[str, ...]:
    return tuple(group or UNNAMED for group in (result if isinstance(result, Data) else result.data).groups)


def regrouped_result(result: Data | Summary | Comparison, names: Mapping[str, str]) -> Data | Summary | Comparison:
    """`names` has the new name of every group, in the new order."""
    before = result if isinstance(result, Data) else result.data
    new = {group: names[group or UNNAMED] for group in before.groups}

    @cache
    def recording(each: Recording) -> Recording:
        several = len(before.by_group[each.group]) > 1
        name = new[each.group] + (f" {each.lane.name.split()[-1]}" if several else "")
        return replace(each, group=new[each.group], lane=each.lane.model_copy(update={"name": name}))

    def data(old: Data) -> Data:
        notes = tuple(_with_names(note, names) for note in old.notes)
        return replace(old, recordings=tuple(map(recording, old.recordings)), notes=notes, order=tuple(names.values()))

    def population(old: PopulationFit) -> PopulationFit:
        sample = replace(old.sample, recordings=tuple(map(recording, old.sample.recordings)))
        return replace(old, likelihood=replace(old.likelihood, sample=sample))

    def fit(old: Fit) -> Fit:
        return replace(old, scope={**old.scope, "group": new[old.scope["group"]]}) if "group" in old.scope else old

    def learner(old: FittedLearner) -> FittedLearner:
        if isinstance(old, FittedToEveryone):
            return replace(old, population=population(old.population))
        scopes = [tuple(map(recording, scope)) for scope in old.scopes]
        return replace(old, data=data(old.data), fits=tuple(map(fit, old.fits)), scopes=scopes)

    if isinstance(result, Data):
        return data(result)
    if isinstance(result, Summary):
        return summary_of(data(before), result.windows, result.comparing)
    baseline = result.baseline and population(result.baseline)
    return replace(result, data=data(before), learners=tuple(map(learner, result.learners)), baseline=baseline)


def _with_names(note: str, names: Mapping[str, str]) -> str:
    """A note on how the data was read has the names of groups in quotes."""
    new = {quoted(old): quoted(name) for old, name in names.items()}
    return re.sub("|".join(map(re.escape, new)), lambda found: new[found[0]], note)
