"""Making and editing a model whose learner is typed equations."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import TypedDict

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
from reachlab.models.learners.equations.parsing import NAME, equations_in
from reachlab.models.parameters import Value
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study


def first_typed() -> Model:
    """The single-rate model with which "Your own…" begins."""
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
    return Model(name=TYPED, equations=text, ranges=ranges, paradigm=model.paradigm, parameters=values | _shared(model))


class Setting(TypedDict):
    """All that a study holds of one typed parameter."""

    value: Value
    range: tuple[float, float]
    groups: dict[str, Value]
    """The values of the groups that have their own, by the group's name."""


def settings_of(study: Study, model: Model) -> dict[str, Setting]:
    own = {group.name: group.parameters.get(model.label, {}) for group in study.groups}
    return {
        name: Setting(
            value=model.parameters[name],
            range=model.ranges.get(name, USUAL_RANGE),
            groups={group: values[name] for group, values in own.items() if name in values},
        )
        for name in equations_in(model.equations or "").parameters
    }


def retyped(study: Study, index: int, text: str, earlier: Mapping[str, Setting], since: str | None = None) -> Study:
    """With other equations. A parameter keeps its setting through a rename, or takes back the one in `earlier`.

    `since` is the text before the typing began, whose settings are in `earlier`. Renames are found by comparing with
    it, so the half-typed names on the way leave no trace. A new parameter that is a size of error starts at a third of
    the usual perturbation, since 0 to 1 could leave it almost nothing to learn from. A new time starts at 20 s, since
    nothing would outlast one step otherwise.
    """
    model, names = study.models[index], equations_in(text).parameters
    old, since = settings_of(study, model), since or model.equations or ""
    gone, come = [name for name in old if name not in names], [name for name in names if name not in old]
    carried = {come[0]: old[gone[0]]} if len(gone) == len(come) == 1 else {}
    size = model.paradigm.size
    angles = {
        name: Setting(value=float(f"{size / 3:.2g}"), range=(0, 2 * size), groups={})
        for name in equations_in(text).in_unit_of("error")
    }
    times = {name: Setting(value=20, range=(1, 120), groups={}) for name in equations_in(text).in_unit_of("dt")}
    renamed = {new: {**earlier, **old}[was] for was, new in _renames(since, text)}
    known = {**times, **angles, **carried, **earlier, **renamed, **old}
    kept = {name: known[name] for name in names if name in known}
    values = {name: each["value"] for name, each in kept.items()}
    ranges = {name: each["range"] for name, each in kept.items() if tuple(each["range"]) != USUAL_RANGE}
    new = changed(model, equations=text, ranges=ranges, parameters=values | _shared(model))
    study = put(study, ("models", index), new)
    for place, group in enumerate(study.groups):
        if own := {name: each["groups"][group.name] for name, each in kept.items() if group.name in each["groups"]}:
            own = group.parameters.get(model.label, {}) | own
            study = put(study, ("groups", place, "parameters"), group.parameters | {model.label: own})
    return study


def _renames(before: str, after: str) -> Iterator[tuple[str, str]]:
    """Each parameter with the new one that stands in its place."""
    olds, news = (equations_in(text).parameters for text in (before, after))
    were, are = words_in(before), words_in(after)
    # In a long text the matcher skips the commonest words, which keeps it quick.
    for change, start, stop, first, last in SequenceMatcher(None, were, are).get_opcodes():
        if change == "replace" and stop - start == last - first:
            pairs = zip(were[start:stop], are[first:last], strict=True)
            yield from ((was, new) for was, new in pairs if was in olds and new in news and new not in olds)


def words_in(text: str) -> list[str]:
    """The names, digits and signs of equations, which may have mistakes."""
    return re.findall(rf"{NAME}|\S", re.sub("#.*", "", text))


def widened(model: Model, name: str, value: object) -> Model:
    """The model with a range that holds this value, if the parameter is one of its equations'."""
    if not model.equations or name not in equations_in(model.equations).parameters:
        return model
    (low, high), value = model.ranges.get(name, USUAL_RANGE), number(value, -MAX_VALUE, MAX_VALUE)
    if low <= value <= high:
        return model
    wider = min(low, range_for(value)[0]), max(high, range_for(value)[1])
    return changed(model, ranges=model.ranges | {name: wider})


def with_typed_value(model: Model, name: str, value: object) -> Model:
    """A value outside a typed parameter's range widens the range."""
    return changed(widened(model, name, value), parameters=model.parameters | {name: value})


def with_range(model: Model, name: str, low: object, high: object) -> Model:
    """The value moves into the new range if it lies outside."""
    others = {key: value for key, value in model.parameters.items() if key != name}
    ranged = changed(model, ranges=model.ranges | {name: (low, high)}, parameters=others)
    least, most = ranged.ranges[name]
    return changed(ranged, parameters=others | {name: min(max(model.parameters[name], least), most)})


def _shared(model: Model) -> dict[str, Value]:
    return {each.name: model.parameters[each.name] for each in SHARED}
