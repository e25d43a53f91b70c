"""The outcomes that the workbench draws."""

from collections import Counter
from dataclasses import dataclass, replace

from reachlab.models.fields import Array
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.study import Study
from reachlab.models.trials.outcome import Outcome, Solver, outcome_of

PINNED = " (pinned)"
"""Follows the model's label in the `meta` of a ghost."""
COMPARED = {"error": "error", "hand": "hand_angle", "prediction": "prediction"}
"""The panels that compare every group and model, and the signal of each."""


@dataclass(frozen=True)
class Results:
    """What there is to draw of one experiment, under the study's view."""

    curves: list[Outcome]
    """Every visible group under every model."""
    inner: Outcome | None
    """The selected group under the selected model."""
    awaited: tuple[str, ...] = ()
    """The titles of the models whose first run is still to come."""
    pinned: "Results | None" = None


def results_of(study: Study, solve: Solver = outcome_of) -> Results:
    pinned = study.view.pinned
    return replace(_results(study, study, solve), pinned=_results(study, pinned, solve) if pinned else None)


def values_of(outcome: Outcome, signal: str) -> Array:
    """A signal's values. The hand angle is the prediction with its sign turned."""
    return 0 - outcome["prediction"] if signal == "hand_angle" else outcome[signal]


def meta_of(outcome: Outcome, signal: str, ghost: bool = False) -> dict[str, str]:
    label = outcome.model.label
    return {"group": outcome.group.name, "model": label + PINNED if ghost else label, "signal": signal}


def _results(study: Study, experiment: Experiment, solve: Solver) -> Results:
    groups = [group for group in experiment.groups if group.name not in study.view.hidden_groups and group.steps]
    curves = [found for group in groups for model in experiment.models if (found := solve(experiment, group, model))]
    chosen = (study.selected_group and study.selected_group.name, study.selected_model.label)
    inner = next((o for o in curves if (o.group.name, o.model.label) == chosen), None)
    arrived = Counter(outcome.model.label for outcome in curves)
    awaited = [m.title for m in experiment.models if m.learner.samples and arrived[m.label] < len(groups)]
    return Results(curves, inner, tuple(awaited))
