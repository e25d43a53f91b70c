"""Field-by-field arithmetic on a learner's state, written out for its own fields so that it compiles well."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from reachlab.models.compiler.functions import defined
from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.learners.learner import Learner, Trial


def mixer(example: Any) -> Callable[..., Any]:
    """mix(a, b, share) gives a + share·(b − a), for NamedTuples like `example`."""
    return _by_field(example, "a, b, share", (f"a.{f} + share * (b.{f} - a.{f})" for f in example._fields))


def fader(example: Any) -> Callable[..., Any]:
    """fade(a, b, steps) gives the state after `steps` updates, of which the first took it from a to b."""
    values = (
        f"{'each_faded' if np.ndim(value) else 'faded'}(a.{f}, b.{f}, steps)" for f, value in example._asdict().items()
    )
    return _by_field(example, "a, b, steps", values)


def faded(before: float, after: float, steps: float) -> float:
    """By the same factor on each step. A part of a step that changes the sign has no such factor, and is linear."""
    if steps == 1:
        return after
    if before == 0 or (steps < 1 and after / before < 0):
        return before + min(steps, 1.0) * (after - before)
    return before * (after / before) ** steps


def each_faded(before: Any, after: Any, steps: float) -> Array:
    result = before.copy()
    for index in np.ndindex(before.shape):
        if after[index] != before[index]:
            result[index] = faded(before[index], after[index], steps)
    return result


def guarded(function: Any, learner: Learner) -> Any:
    """A user's function of a state, given copies of its arrays, which it may change and the loop uses again."""
    state = learner.example[0]
    if not (learner.by_a_user and any(map(np.ndim, state))):
        return function
    values = (f"a.{f}.copy()" if np.ndim(value) else f"a.{f}" for f, value in state._asdict().items())
    copied = _by_field(state, "a", values)
    return lambda state, *others: function(copied(state), *others)


def sharer(example: Any, global_states: Iterable[str]) -> Callable[..., Any]:
    """share(copy, present) gives one direction's copy of the state with the present direction's global states."""
    for name in global_states:
        if name not in example._fields:
            raise InputError(f"{name} is called global, but the states are {', '.join(example._fields)}")
    values = (f"{'present' if f in global_states else 'copy'}.{f}" for f in example._fields)
    return _by_field(example, "copy, present", values)


def attacher(learner: Learner, value: str) -> Callable[..., Any]:
    """attach(trial, source) gives a `Trial` followed by the learner's inputs, each as `value` says with its field."""
    values = [*(f"trial.{f}" for f in Trial._fields), *(value.format(f) for f in learner.input_fields)]
    source = f"def attach(trial, source): return Fields({', '.join(values)})"
    return defined(source, "attach", {"Fields": learner.trial_class})


def writer(learner: Learner) -> Callable[..., None]:
    """write(out, run, t, error, prediction, state, report) stores a step's outputs, each in its row.

    An `out` of two rows takes only the error and the prediction, which is all that a fit needs.
    """
    state, report = learner.example
    homes = dict.fromkeys(state._fields, "state") | dict.fromkeys(getattr(report, "_fields", ()), "report")
    values = ["error", "prediction"]
    for name in (signal.field or signal.name for signal in learner.signals):
        if name not in homes and name != "prediction":
            fields = f"its state and its report have {', '.join(homes)}"
            raise InputError(f"{learner.name} declares the signal {name}, but {fields}; add it to one of them")
        values.append(f"{homes[name]}.{name}" if name in homes else name)
    lines = [f"out[{row}, run, t] = {value}" for row, value in enumerate(values)]
    body = "\n    ".join([*lines[:2], "if len(out) == 2: return", *lines[2:]])
    return defined(f"def write(out, run, t, error, prediction, state, report):\n    {body}", "write", {})


def _by_field(example: Any, arguments: str, values: Iterable[str]) -> Callable[..., Any]:
    source = f"def by_field({arguments}): return Fields({', '.join(values)})"
    return defined(source, "by_field", {"Fields": type(example), "faded": faded, "each_faded": each_faded})
