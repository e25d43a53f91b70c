"""Which learner explains which finding: at its present values, and at values drawn over its usual ranges.

A finding is judged by the direction of its effect, with a margin. The rules and the margins are ours.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from reachlab.models.errors import InputError
from reachlab.models.fields import Array, Records
from reachlab.models.learners import LEARNERS
from reachlab.models.learners.common import REST_STEPS
from reachlab.models.learners.learner import Learner
from reachlab.models.numerals import shown
from reachlab.models.paradigms import ROTATION
from reachlab.models.parameters import Parameter
from reachlab.models.presets import findings as studies
from reachlab.models.presets.findings import PublishedStudy
from reachlab.models.progress import Progress, unreported
from reachlab.models.study.edits.places import unused_name
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.values import batch_of
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.trials.simulation import FURTHEST, checked_seed, default_model, run_batch

if TYPE_CHECKING:
    import pandas as pd

DRAWS = 200
SAMPLED_DRAWS, SAMPLED_RUNS = 24, 16
"""A learner that samples gets fewer draws, and each is the mean of this many runs of its `lighter` form."""
DRAWN = WeakKeyDictionary[Learner, Array]()
"""The verdicts of each learner's draws, once they are finished."""
_CHUNK = 25
_ROUNDING = 1e-6

Pair = tuple[Array, Array]
"""The two means of the prediction that a finding compares, each with a value for each set of parameters."""


@dataclass(frozen=True, eq=False)
class Finding:
    published: PublishedStudy
    rule: str
    unit: Literal["°", "×"]
    value: Callable[[Array, Array], Array]
    """The learner's number, from the pair."""
    holds: Callable[[Array, Array], NDArray[np.bool_]]
    measure: Callable[..., Pair] | None = None
    """The pair, from the prediction in each of `groups`. None takes the same steps as people's two means."""
    only: tuple[str, ...] = ()
    """The names of the groups that the rule needs, if it does not need all."""

    @property
    def groups(self) -> list[Group]:
        return [group for group in self.published.groups if not self.only or group.name in self.only]

    def pair(self, curves: Sequence[Array]) -> Pair:
        """NaN for a learner that runs away, under a clamp too. Where no hand could go, nothing is explained."""
        by_name = {
            group.name: np.where(np.abs(curve).max(axis=-1, keepdims=True) <= FURTHEST, curve, np.nan)
            for group, curve in zip(self.groups, curves, strict=True)
        }
        if self.measure:
            return self.measure(*by_name.values())
        first, second = (by_name[m.group][..., m.first - 1 : m.last].mean(axis=-1) for m in self.published.means)
        return first, second


class Result(NamedTuple):
    """One finding under one model."""

    value: float
    """NaN where the learner runs away, or learns nothing to compare."""
    holds: bool
    pair: tuple[float, float]

    def number(self, finding: Finding) -> str:
        if np.isnan(self.value):
            return "runaway" if np.isnan(self.pair).any() else "–"
        if finding.unit == "×" and self.value > 99:  # a ratio to next to nothing says less than its two terms
            return "/".join(f"{shown(term, 0 if abs(term) >= 9.95 else 1).removesuffix('.0')}°" for term in self.pair)
        digits = 0 if abs(self.value) >= 100 else 2 if finding.unit == "×" else 1
        return shown(self.value, digits) + finding.unit


def _ratio(above: Array, below: Array) -> Array:
    """Where `below` shows no learning, it is infinite if `above` does, and otherwise NaN."""
    unmatched = np.where((above > _ROUNDING) & (below <= _ROUNDING), np.inf, np.nan)
    return np.where(below > _ROUNDING, above / np.maximum(below, _ROUNDING), unmatched)


def _gain(published: PublishedStudy, rule: str) -> Finding:
    return Finding(published, rule, "°", lambda first, second: second - first, lambda first, second: second - first > 1)


def _loss(published: PublishedStudy, rule: str) -> Finding:
    return Finding(published, rule, "°", lambda first, second: first - second, lambda first, second: first - second > 1)


FINDINGS = (
    Finding(
        studies.SATURATION, "the last 10 cycles at 64° are at most 1.5 times those at 16°", "×",
        _ratio, lambda large, small: _ratio(large, small) <= 1.5,
        lambda at_16, at_64: (at_64[..., -10:].mean(axis=-1), at_16[..., -10:].mean(axis=-1)),
        only=("16° clamp", "64° clamp"),
    ),
    _gain(studies.SAVINGS, "trials 2–10 gain over 1° the second time"),
    _loss(studies.WAIT, "the next trial is over 1° below the last 10"),
    _loss(studies.RELEARNING, "it is over 1° less"),
    Finding(
        studies.RECOVERY, "below 0°, then above 0.5°", "°",
        lambda _, clamp: clamp, lambda reversal, clamp: (reversal < 0) & (clamp > 0.5),
    ),
    Finding(
        studies.CONSISTENCY, "one clamp teaches over 1.1 times as much", "×",
        _ratio, lambda consistent, switching: _ratio(consistent, switching) > 1.1,
        lambda consistent, switching: (np.diff(consistent)[..., -1], np.diff(switching)[..., -1]),
    ),
    _loss(studies.STEPWISE, "the first trial without aiming is over 1° more after steps"),
)  # fmt: skip


def result_of(finding: Finding, curves: Sequence[Array]) -> Result:
    """From one prediction for each of the finding's groups."""
    first, second = finding.pair(curves)
    return Result(
        float(finding.value(first, second)), bool(finding.holds(first, second)), (float(first), float(second))
    )


def results_of(model: Model, seed: int = 0) -> list[Result]:
    """For each of FINDINGS, at the model's own values."""
    return [result_of(each, _curves(each, model.learner, batch_of(model, {}), seed)) for each in FINDINGS]


def _curves(finding: Finding, learner: Learner, runs: Records, seed: int) -> list[Array]:
    return [run_batch(learner, schedule_of(group), runs, seed)["prediction"] for group in finding.groups]


def drawn_parameters(learner: Learner) -> list[Parameter]:
    """Those that a fit would free, the switches, and what a rest counts as. The others keep their defaults."""
    wanted = (p for p in learner.parameters if p.fitted or p.scale == "switch" or p.name == REST_STEPS.name)
    return [parameter for parameter in wanted if parameter.default is not None]


def draws_of(learner: Learner) -> Records:
    """Sets of values, even over each slider's range and on its scale. They are the same every time."""
    count, random = SAMPLED_DRAWS if learner.samples else DRAWS, np.random.default_rng(0)
    runs = np.full(count, np.array(learner.defaults, learner.record))
    for parameter in drawn_parameters(learner):
        (low, high), shares = parameter.span, (random.permutation(count) + random.random(count)) / count
        curved = parameter.scale == "log" and low > 0
        values = low * (high / low) ** shares if curved else low + (high - low) * shares
        runs[parameter.name] = values.round() if parameter.scale in ("count", "switch") else values
    for name, most in ({"runs": SAMPLED_RUNS, **learner.lighter} if learner.samples else {}).items():
        runs[name] = np.minimum(runs[name], most)
    if learner.derive:
        learner.derive(runs)
    return runs


def drawn_verdicts(learner: Learner) -> Iterator[Array]:
    """Whether each finding holds, a few draws at a time: (draws, findings)."""
    runs, size = draws_of(learner), 1 if learner.samples else _CHUNK
    for first in range(0, len(runs), size):
        part = runs[first : first + size]
        yield np.column_stack([each.holds(*each.pair(_curves(each, learner, part, first))) for each in FINDINGS])


def verdicts_of(learner: Learner, report: Progress = unreported) -> Array:
    """All of `drawn_verdicts`. They do not depend on the learner's present values, so they are worked out once."""
    if learner not in DRAWN:
        count, parts = len(draws_of(learner)), []
        try:
            for part in drawn_verdicts(learner):
                parts.append(part)
                report(sum(map(len, parts)) / count)
        except InputError:  # there are no draws of a learner that cannot run at one of them
            parts = [np.empty((0, len(FINDINGS)), bool)]
        DRAWN[learner] = np.vstack(parts)
    return DRAWN[learner]


def usually(model: Model, result: Result, verdicts: Array) -> Literal["never", "sometimes", "always"]:
    """Over the draws, and the model's own values too if they are usual ones."""
    own = [(model.parameters[p.name], p.span) for p in drawn_parameters(model.learner)]
    held = np.append(verdicts, result.holds) if all(low <= v <= high for v, (low, high) in own) else verdicts
    return "always" if held.all() else "sometimes" if held.any() else "never"


def models_of(experiment: Experiment) -> list[Model]:
    """The experiment's typed models, and then every learner: as the experiment has it, or else at its defaults.

    The findings are of rotations, so all are in degrees.
    """
    labels = [model.label for model in experiment.models]
    found = [model for model in experiment.models if model.equations]
    for name in LEARNERS:
        own = [model for model in experiment.models if model.name == name]
        found += own or [Model(name=name, label=unused_name(name, labels) if name in labels else name)]
    return [model.converted(ROTATION) for model in found]


def findings(*models: Experiment | Model | str, draws: bool = True, seed: int | None = None) -> "pd.DataFrame":
    """A row for each finding and model: its `value`, whether it `holds`, and in what `share` of the draws it does.

    Give learners' names, models, or a study for its models. With none, every learner is judged at its defaults.
    `seed` is that of a learner that samples, and is a study's own by default.
    """
    import pandas as pd

    rows = []
    for given in models or tuple(LEARNERS):
        for model in (each.converted(ROTATION) for each in _models_in(given)):
            own_seed = given.seed if isinstance(given, Experiment) else 0
            results = results_of(model, own_seed if seed is None else checked_seed(seed))
            verdicts = verdicts_of(model.learner) if draws else None
            for index, (finding, result) in enumerate(zip(FINDINGS, results, strict=True)):
                row = {"finding": finding.published.name, "model": model.label, "value": result.value}
                row |= {"unit": finding.unit, "holds": result.holds}
                if verdicts is not None:
                    row |= {"share": verdicts[:, index].mean(), "usually": usually(model, result, verdicts[:, index])}
                rows.append(row)
    return pd.DataFrame(rows)


def _models_in(given: object) -> Sequence[Model]:
    if isinstance(given, Experiment):
        return given.models
    if isinstance(given, Model | str):
        return [given if isinstance(given, Model) else default_model(given)]
    raise InputError(f"give learners’ names, models or a study, not a {type(given).__name__}")
