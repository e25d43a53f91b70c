"""Making and editing a model whose learner is typed equations."""

from collections.abc import Mapping

from reachlab.models.errors import InputError
from reachlab.models.fields import number
from reachlab.models.learners.common import SHARED
from reachlab.models.learners.equations.learner import (
    FIRST_EQUATIONS,
    FIRST_VALUES,
    MAX_VALUE,
    TYPED,
    USUAL_RANGE,
    range_for,
)
from reachlab.models.learners.equations.parsing import equations_in
from reachlab.models.parameters import Value
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model


def first_typed() -> Model:
    """Where "Your own…" begins: a single rate."""
    return Model(name=TYPED, equations=FIRST_EQUATIONS, parameters=FIRST_VALUES)


def typed_copy(model: Model) -> Model:
    """The same learner with the same values, as equations that can be edited."""
    if not model.learner.equations:
        raise InputError(f"{model.title} cannot be written as equations")
    text = model.learner.equations(model.parameters)
    own = [each for each in model.learner.parameters if each.name in equations_in(text).parameters]
    values = {each.name: float(model.parameters[each.name] or 0) for each in own}
    ranges = {
        each.name: (min(each.span[0], values[each.name]), max(each.span[1], values[each.name]))
        for each in own
        if (each.low, each.high) != USUAL_RANGE
    }
    return Model(name=TYPED, equations=text, ranges=ranges, parameters=values | _shared(model))


def retyped(model: Model, text: str, earlier: Mapping[str, Value]) -> Model:
    """With other equations. A parameter keeps its value through a rename, or takes back the one in `earlier`."""
    old, names = equations_in(model.equations or "").parameters, equations_in(text).parameters
    gone, come = [name for name in old if name not in names], [name for name in names if name not in old]
    renamed = {come[0]: gone[0]} if len(gone) == len(come) == 1 and come[0] not in earlier else {}
    known = {**earlier, **model.parameters}
    values = {name: known[was] for name in names if (was := renamed.get(name, name)) in known}
    ranges = {name: model.ranges[was] for name in names if (was := renamed.get(name, name)) in model.ranges}
    return changed(model, equations=text, ranges=ranges, parameters=values | _shared(model))


def with_typed_value(model: Model, name: str, value: object) -> Model:
    """A value outside a typed parameter's range widens the range."""
    ranges = dict(model.ranges)
    if name in equations_in(model.equations or "").parameters:
        (low, high), value = ranges.get(name, USUAL_RANGE), number(value, -MAX_VALUE, MAX_VALUE)
        if not low <= value <= high:
            ranges[name] = min(low, range_for(value)[0]), max(high, range_for(value)[1])
    return changed(model, ranges=ranges, parameters=model.parameters | {name: value})


def with_range(model: Model, name: str, low: object, high: object) -> Model:
    """The value moves into the new range if it lies outside."""
    others = {key: value for key, value in model.parameters.items() if key != name}
    ranged = changed(model, ranges=model.ranges | {name: (low, high)}, parameters=others)
    least, most = ranged.ranges[name]
    return changed(ranged, parameters=others | {name: min(max(model.parameters[name], least), most)})


def _shared(model: Model) -> dict[str, Value]:
    return {each.name: model.parameters[each.name] for each in SHARED}
