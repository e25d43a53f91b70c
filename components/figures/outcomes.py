"""The outcomes that the workbench draws."""

from collections import Counter
from dataclasses import dataclass, replace

from reachlab.models.fields import Array
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.study import Study
from reachlab.models.trials.outcome import Outcome, Solver, outcome_of

PINNED = " (pinned)"
"""Follows the model's label in the `meta` of a ghost."""
COMPARED = ("error", "hand", "prediction")
"""The panels that compare every group and model. "hand" is that of the paradigm's measure."""


@dataclass(frozen=True)
class Outcomes:
    """What there is to draw of one experiment, under the study's view."""

    curves: list[Outcome]
    """Every visible group under every model."""
    inner: Outcome | None
    """The selected group under the selected model."""
    awaited: tuple[str, ...] = ()
    """The titles of the models whose first run is still to come."""
    pinned: "Outcomes | None" = None


def outcomes_of(study: Study, solve: Solver = outcome_of) -> Outcomes:
    pinned = study.view.pinned
    return replace(_results(study, study, solve), pinned=_results(study, pinned, solve) if pinned else None)


def signal_of(panel: str, paradigm: Paradigm) -> str:
    """The column that a comparing panel draws."""
    return paradigm.measure_column if panel == "hand" else panel


def values_of(outcome: Outcome, panel: str) -> Array:
    """What a comparing panel draws of an outcome."""
    return outcome.measure if panel == "hand" else outcome[panel]


def meta_of(outcome: Outcome, signal: str, ghost: bool = False) -> dict[str, str]:
    label = outcome.model.label
    return {"group": outcome.group.name, "model": label + PINNED if ghost else label, "signal": signal}


def _results(study: Study, experiment: Experiment, solve: Solver) -> Outcomes:
    groups = [group for group in experiment.groups if group.name not in study.view.hidden_groups and group.steps]
    curves = [found for group in groups for model in experiment.models if (found := solve(experiment, group, model))]
    chosen = (study.selected_group and study.selected_group.name, study.selected_model.label)
    inner = next((o for o in curves if (o.group.name, o.model.label) == chosen), None)
    arrived = Counter(outcome.model.label for outcome in curves)
    awaited = [m.title for m in experiment.models if m.learner.samples and arrived[m.label] < len(groups)]
    return Outcomes(curves, inner, tuple(awaited))
