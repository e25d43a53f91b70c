"""What one model does in one group: the learner's signals, with a context posterior beside them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.learners.explanation import PARADIGM, Explanation
from reachlab.models.learners.learner import Signal
from reachlab.models.observer.across_trials import Reaches, WithinReach, contexts_among, watch, watch_closely
from reachlab.models.observer.reaches import REACH_CM
from reachlab.models.parameters import Values
from reachlab.models.progress import Progress, unreported
from reachlab.models.study.conditions import CLAMPING
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Block, Group
from reachlab.models.study.values import batch_of, model_in
from reachlab.models.trials.sampling import Tally, tallies
from reachlab.models.trials.schedule import STEP, Schedule, Sight, schedule_of
from reachlab.models.trials.simulation import simulate

FAINT = 0.03
"""A context whose posterior never reaches this would only be a legend entry."""


@dataclass(frozen=True, eq=False)
class Outcome:
    experiment: Experiment
    group: Group
    model: Model
    """As the group has it, so compare its label with those of the study's models."""
    own: dict[str, Array]
    """The learner's outputs, a value for each step."""
    bands: dict[str, tuple[Array, Array]] = field(default_factory=dict)
    """The low and high edge of an output over runs, for a learner that samples: one SD either side."""
    runs: int | None = None
    """How many runs of such a learner the mean holds so far."""

    @cached_property
    def schedule(self) -> Schedule:
        return schedule_of(self.experiment.stepped(self.group))

    @cached_property
    def watched(self) -> bool:
        """Whether the posterior is the observer's, the learner having none of its own."""
        return not any(signal.panel == "posterior" for signal in self.model.learner.signals)

    @cached_property
    def signals(self) -> tuple[Signal, ...]:
        """All that it holds besides the error and the prediction. Those with a panel are plotted."""
        own = []
        for signal in self.model.learner.signals:
            peak = np.fmax.reduce(np.abs(self.own[signal.name]), initial=0) if signal.occasional else np.inf
            if peak:
                own.append(replace(signal, panel=None) if signal.panel == "posterior" and peak < FAINT else signal)
        return (*own, *(self._contexts if self.watched else ()))

    @cached_property
    def notes(self) -> Mapping[str, str]:
        """What the learner has to say about its panels, by panel."""
        notes = self.model.learner.notes
        return notes(self.own) if notes and len(self.schedule) else {}

    def __getitem__(self, name: str) -> Array:
        return self.own[name] if name in self.own else self._posteriors[name]

    @property
    def measure(self) -> Array:
        """What an experimenter would record on each step, such as the hand angle."""
        return self.schedule.paradigm.sign * self.own["prediction"] + 0.0

    def explained(self, step: int, parameters: Values) -> Explanation:
        """The learner's update on one step, with its numbers."""
        schedule, learner = self.schedule, self.model.learner
        at: dict[str, Any] = dict(zip(STEP.names or (), schedule.steps[step].item(), strict=True))
        at |= {name: 0.0 if (given := schedule.input(name)) is None else given[step] for name in learner.inputs}
        at |= parameters | {name: float(values[step]) for name, values in self.own.items()}
        return learner.explain(at | {PARADIGM: schedule.paradigm})

    def within_reaches(self, steps: range) -> list[WithinReach]:
        return watch_closely(self._reaches, self.experiment.observer, steps)

    @cached_property
    def _contexts(self) -> tuple[Signal, ...]:
        return tuple(
            Signal(
                f"posterior_{np.format_float_positional(r, trim='-')}", self.schedule.paradigm.signed(r), "posterior"
            )
            for r in contexts_of(self.schedule)
        )

    @cached_property
    def _reaches(self) -> Reaches:
        apparent = self.own["error"] + self.own["prediction"]
        return reaches_of(self.schedule, apparent, self.experiment.observer["duration"])

    @cached_property
    def _posteriors(self) -> dict[str, Array]:
        posterior = watch(self._reaches, self.experiment.observer)
        return {signal.name: column for signal, column in zip(self._contexts, posterior.T, strict=True)}


Solver = Callable[[Experiment, Group, Model], Outcome | None]
"""Like `outcome_of`. The page's solver answers None, or with fewer runs, while a slow learner works."""


def outcome_of(experiment: Experiment, group: Group, model: Model, report: Progress = unreported) -> Outcome:
    stepped = experiment.stepped(group)
    model = model_in(stepped, model)
    if not model.learner.samples:
        return Outcome(experiment, group, model, simulate(stepped, model))
    (tally,) = tallies(model.learner, schedule_of(stepped), batch_of(model, {}).reshape(1), experiment.seed, report)
    return outcome_so_far(experiment, group, model, tally)


def outcome_so_far(experiment: Experiment, group: Group, model: Model, tally: Tally) -> Outcome:
    own = dict(zip(model.learner.outputs, tally.means(), strict=True))
    return Outcome(experiment, group, model_in(group, model), own, tally.bands(), tally.runs)


@lru_cache(maxsize=8)
def contexts_of(schedule: Schedule) -> Array:
    """The rotations that the observer knows of in advance: a plain block's last, and all those of any other."""
    plain = {block.last_rotation for block in schedule.blocks if isinstance(block, Block) and not block.irregular}
    irregular = np.repeat([block.irregular for block in schedule.blocks], np.diff(schedule.edges)).astype(bool)
    return contexts_among([*plain, *np.unique(schedule.steps["rotation"][irregular]).tolist()])


def reaches_of(schedule: Schedule, apparent: Array, duration: float) -> Reaches:
    """`apparent` is the perturbation that each step seemed to have, and `duration` the seconds that a reach takes.

    The observer thinks in degrees, whatever the paradigm.
    """
    waits = np.append(0, (schedule.steps["interval"] - duration).clip(0))[:-1] if schedule.timed else 0
    sightings, scale = [_sightings(sight) for sight in schedule.sights], schedule.paradigm.scale
    return Reaches(
        contexts_of(schedule) / scale, sightings, schedule.sight_of_step, schedule.pauses + waits, apparent / scale
    )


def _sightings(sight: Sight) -> tuple[float, ...]:
    return (REACH_CM,) if sight.feedback in ("full", *CLAMPING) else sight.flashes_cm
