"""What a design holds that a learner passes over, and whether its defaults suit the length of a step.

Whether something has an effect is found by running the schedule without it, so it is known for any learner.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.learners import LEARNERS
from reachlab.models.learners.common import DAY_STEPS, REST_STEPS, WIDTH
from reachlab.models.learners.learner import Learner
from reachlab.models.observer.tracking import DURATION
from reachlab.models.parameters import Parameter, Value
from reachlab.models.presets.findings import PEOPLES_WIDTH
from reachlab.models.study.conditions import as_input
from reachlab.models.study.edits.learners import in_effect
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.values import batch_of, model_in
from reachlab.models.trials.outcome import contexts_of
from reachlab.models.trials.schedule import Schedule, schedule_of
from reachlab.models.trials.simulation import run_batch

Feature = Literal["rest_minutes", "days", "target", "cue", "aim", "interval"]
"""A field of a schedule's steps."""

_ABSENT: dict[Feature, float] = {"rest_minutes": 0, "days": 0, "target": 0, "cue": 0, "aim": 1, "interval": DURATION}
_SETTINGS: dict[Feature, tuple[str, Value]] = {
    "rest_minutes": (REST_STEPS.name, 5.0),
    "days": (DAY_STEPS.name, DAY_STEPS.default),
    "target": (WIDTH.name, PEOPLES_WIDTH),
}
"""The shared parameter that gives each an effect, and a value to begin with."""


class Inert(NamedTuple):
    feature: Feature
    setting: tuple[str, Value] | None
    """A parameter and a value with which it would have an effect, if there is one."""


class StepUnit(NamedTuple):
    learner: Learner
    """Whose defaults the model has: its own learner's, or those of the one that its equations were copied from."""
    trials: int


def features_of(schedule: Schedule) -> list[Feature]:
    """Those that come after some learning could have begun. Before that, no learner has anything to change."""
    taught = np.flatnonzero((schedule.angles != 0) & (schedule.steps["blur"] < np.inf))
    if not len(taught):
        return []
    later = schedule.steps[taught[0] + 1 :]
    present = {key: bool((later[key] != absent).any()) for key, absent in _ABSENT.items()}
    present |= {key: bool(np.ptp(schedule.steps[key])) for key in ("target", "cue")}
    present["aim"] = bool(np.ptp(schedule.steps["aim"][taught[0] :]))  # never to aim suits a learner that cannot
    present["interval"] &= schedule.timed
    return [key for key in _ABSENT if present[key]]


def inert_features(model: Model, schedule: Schedule) -> tuple[Inert, ...]:
    """Those of the schedule's features without which the model would predict just the same."""
    return _inert_features(model.model_dump_json(), model.learner, schedule) if features_of(schedule) else ()


@lru_cache(maxsize=64)
def _inert_features(model_text: str, _learner: Learner, schedule: Schedule) -> tuple[Inert, ...]:
    return tuple(_inert(Model.model_validate_json(model_text), schedule))


def _inert(model: Model, schedule: Schedule) -> Iterator[Inert]:
    whole = _prediction(model, schedule)
    for feature in features_of(schedule):
        without = _without(schedule, feature)
        if _differ(whole, _prediction(model, without)):
            continue
        name, value = _setting_for(feature, schedule)
        helps = name in model.parameters and model.parameters[name] != value
        try:
            helps = helps and _differ(*(_prediction(model, each, **{name: value}) for each in (schedule, without)))
        except InputError:  # a break may be too long to take step by step
            helps = False
        yield Inert(feature, (name, value) if helps else None)


def _setting_for(feature: Feature, schedule: Schedule) -> tuple[str, Value]:
    """The longest rest counts for no more steps than a day usually does, or it would erase all that was learned."""
    name, value = _SETTINGS.get(feature, ("", None))
    if feature == "rest_minutes" and value and DAY_STEPS.default:
        value = min(value, float(f"{DAY_STEPS.default / schedule.steps['rest_minutes'].max():.2g}"))
    return name, value


@lru_cache(maxsize=32)
def _without(schedule: Schedule, feature: Feature) -> Schedule:
    steps = schedule.steps.copy()
    steps[feature] = _ABSENT[feature]
    steps.flags.writeable = False
    return replace(schedule, steps=steps)


def _prediction(model: Model, schedule: Schedule, **changes: Value) -> Array:
    """Of a learner that samples, one light run: with the same seed, it differs only if the schedule matters."""
    light = {"runs": 1, **model.learner.lighter} if model.learner.samples else {}
    return run_batch(model.learner, schedule, batch_of(model, light | changes))["prediction"]


def _differ(first: Array, second: Array) -> bool:
    return not np.allclose(first, second, rtol=1e-9, atol=1e-9, equal_nan=True)


def effective_parameters(model: Model, groups: Iterable[Group], signals: Collection[str] = ()) -> set[str]:
    """The parameters at another value of which the prediction, or one of these signals, would differ in some group."""
    learner, found = model.learner, set[str]()
    light = {"runs": 1, **learner.lighter} if learner.samples else {}
    read = [name for name in learner.outputs if name == "prediction" or name in signals]

    def outputs(own: Model, schedule: Schedule, **changes: Value) -> Array:
        run = run_batch(learner, schedule, batch_of(own, light | changes))
        return np.array([run[name] for name in read])

    def matters(own: Model, schedule: Schedule, usual: Array, parameter: Parameter) -> bool:
        if (
            learner.samples and parameter.scale == "count" and parameter.name != DAY_STEPS.name
        ):  # a light run cannot tell
            return True
        others = other_values(parameter, in_effect(own)[parameter.name])
        try:
            return any(_differ(usual, outputs(own, schedule, **{parameter.name: value})) for value in others)
        except InputError:
            return True

    for group in groups:
        own, schedule = model_in(group, model), schedule_of(group)
        usual = outputs(own, schedule)
        left = (
            p for p in learner.offered if p.name not in found and p.name not in group.parameters.get(model.label, ())
        )
        found.update([p.name for p in left if matters(own, schedule, usual, p)])
    return found


def other_values(parameter: Parameter, value: Value) -> list[Value]:
    """A value on each side of this one. A parameter that is off has none."""
    if value is None or parameter.scale == "switch":
        return [] if value is None else [not value]
    halfway = ((value + end) / 2 for end in parameter.span if end != value)
    return [round(each) if parameter.scale == "count" else each for each in halfway]


def unread_conditions(learner: Learner, schedule: Schedule) -> list[str]:
    """The user's own conditions that the learner has no input for."""
    read = set(map(as_input, learner.inputs))
    return [name for name in schedule.conditions if as_input(name) not in read]


def constant_panels(model: Model, schedule: Schedule) -> set[str]:
    """The inner panels whose lines would all be level, were the learner at its defaults. So no slider moves a panel."""
    return _constant_panels(model.learner, schedule) if len(schedule) else set()


@lru_cache(maxsize=64)
def _constant_panels(learner: Learner, schedule: Schedule) -> set[str]:
    if learner.samples:
        return set()
    try:
        found = run_batch(learner, schedule, np.array(learner.defaults, learner.record))
    except InputError:  # which the panels themselves will tell of
        return set()
    moving = {signal.panel for signal in learner.signals if not np.ptp(found[signal.name]) <= 0}
    return {"gain", "uncertainty", *(["posterior"] if len(contexts_of(schedule)) < 2 else [])} - moving


def step_unit_of(model: Model) -> StepUnit | None:
    """How many trials a step was in the work that the model's values come from, while it still has any of them."""
    sources = (
        [each.within(model.paradigm) for each in LEARNERS.values() if each.equations]
        if model.equations
        else [model.learner]
    )
    source = max(sources, key=lambda learner: _defaults_kept(model, learner))
    found = re.search(r"\d+|one trial", source.step_unit)
    if not (found and _defaults_kept(model, source)):
        return None
    return StepUnit(source, int(found[0]) if found[0].isdigit() else 1)


def _defaults_kept(model: Model, learner: Learner) -> int:
    """How many of the learner's fitted parameters the model has at a published value; none unless it has them all."""
    fitted = [parameter for parameter in learner.parameters if parameter.fitted]
    if any(parameter.name not in model.parameters for parameter in fitted):
        return 0
    sets = [{}, *learner.parameter_sets.values()]
    return max(sum(model.parameters[p.name] == values.get(p.name, p.default) for p in fitted) for values in sets)
