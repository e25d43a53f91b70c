"""What Krakauer et al. 2006 claim, put to any learner."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.learners import LEARNERS
from reachlab.models.numerals import shown
from reachlab.models.presets.krakauer import GROUPS
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Day, Group, Rest
from reachlab.models.trials.contrasts import CONTRASTS, CONTROLS, STANDARD_ERROR, PrintedContrast, early, measured, miss
from reachlab.models.trials.measures import early_error
from reachlab.models.trials.outcome import Solver, outcome_of
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.verdicts import Claim, Judgement, exceeds

TOLERANCE = 2 * STANDARD_ERROR

# The authors simulated these two, and tested no one on them.
ARM_AGAIN = Group(name="Arm, then arm", sequence=(arm(30), Day(), arm(30)))
ARM_DESPITE_WRIST = Group(name="Arm, opposite wrist, then arm", sequence=(arm(30), Rest(), wrist(-30), Day(), arm(30)))
_GROUPS = GROUPS | {group.name: group for group in (ARM_AGAIN, ARM_DESPITE_WRIST)}


@dataclass(frozen=True, eq=False)
class Replication:
    """One model's errors in each of the paper's groups, by the group's number."""

    errors: dict[str, Array]
    runs: int | None = None
    """For a learner that samples, the fewest runs in any group's mean so far."""

    @cached_property
    def contrasts(self) -> dict[str, float]:
        every = CONTRASTS + CONTROLS
        return {c.key: float(value) for c, value in zip(every, measured(self.errors, every), strict=True)}

    @property
    def miss(self) -> float:
        return float(miss(np.array([self.contrasts[c.key] for c in CONTRASTS])))

    def arm_savings(self, group: Group) -> float:
        return float(early(self.errors, ("5a", 0)) - early_error(self.errors[group.name], schedule_of(group)))


def replicate(model: Model, seed: int = 0, solve: Solver = outcome_of) -> Replication | None:
    """None while `solve` is still waiting for a slow learner."""
    experiment = Experiment(models=(model,), seed=seed)
    distinct = {group.sequence: group for group in _GROUPS.values()}
    outcomes = {sequence: solve(experiment, group, model) for sequence, group in distinct.items()}
    found = {key: outcome for key, group in _GROUPS.items() if (outcome := outcomes[group.sequence])}
    if len(found) < len(_GROUPS):
        return None
    runs = min((outcome.runs for outcome in found.values() if outcome.runs), default=None)
    return Replication({key: outcome["error"] for key, outcome in found.items()}, runs)


def published(parameter_set: str = "fitted") -> Model:
    label = "kalman" if parameter_set == "fitted" else f"kalman, {parameter_set}"
    return Model(name="kalman", label=label, parameters=LEARNERS["kalman"].parameter_sets[parameter_set])


@cache
def standing(name: str) -> Replication:
    """The replication by a learner at its defaults, or by the `generic` Kalman learner."""
    found = replicate(published(name) if name == "generic" else Model(name=name))
    assert found
    return found


def baselines() -> dict[str, float]:
    """The misses that any model's must be read against, in degrees."""
    return {
        "no effect at all": float(miss(np.zeros(len(CONTRASTS)))),
        "delta": standing("delta").miss,
        "generic kalman": standing("generic").miss,
    }


def _pattern(statement: str, rule: str, larger: str, smaller: str | None = None) -> Claim[Replication]:
    """That one contrast exceeds another, or else zero."""

    def verdict(contrasts: Mapping[str, float], digits: int = 1) -> Judgement:
        first, second = contrasts[larger], contrasts[smaller] if smaller else 0
        detail = f"{shown(first)}° against {shown(second)}°" if smaller else ""
        return Judgement(f"{shown(first - second, digits)}°", exceeds(first, second), detail)

    people = verdict({contrast.key: contrast.people for contrast in CONTRASTS}, 2)
    return Claim(statement, rule, people.number, lambda found: verdict(found.contrasts))


def _arm_keeps_savings(found: Replication) -> Judgement:
    kept, whole = found.arm_savings(ARM_DESPITE_WRIST), found.arm_savings(ARM_AGAIN)
    return Judgement(f"{shown(kept)}°", exceeds(kept, max(whole / 2, 0)), f"of {shown(whole)}°")


def _matching(contrast: PrintedContrast, scored: bool) -> Claim[Replication]:
    def judge(found: Replication) -> Judgement:
        value = found.contrasts[contrast.key]
        return Judgement(f"{shown(value)}°", abs(value - contrast.people) <= TOLERANCE if scored else None)

    group = f"Group {contrast.key}: {contrast.label}" if contrast.key in GROUPS else contrast.label.capitalize()
    return Claim(group, "", f"{contrast.people:g}°".replace("-", "−"), judge)


PATTERNS = (
    _pattern("The wrist learns faster than the arm", "A naive arm's early error exceeds a naive wrist's.", "arm"),
    _pattern("Transfer runs from arm to wrist only", "The wrist gains more (group 5a) than the arm (4).", "5a", "4"),
    _pattern("Prior wrist training blocks interference", "Group 7 still has savings.", "7"),
    _pattern("Prior wrist training blocks transfer", "Transfer is greater without it (5a) than with (9).", "5a", "9"),
    Claim(
        "The arm's savings outlast an opposite wrist block", "It keeps over half of the savings that it has without.",
        "simulated only", _arm_keeps_savings,
    ),
)  # fmt: skip
MATCHES = tuple(_matching(contrast, scored=True) for contrast in CONTRASTS)
UNSCORED = tuple(_matching(contrast, scored=False) for contrast in CONTROLS)
