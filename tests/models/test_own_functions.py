"""Learners of ordinary functions, in the ways that people write them."""

import math
from collections import namedtuple
from typing import NamedTuple

import numpy as np
import pytest
from numpy.testing import assert_allclose

import reachlab
from reachlab import Day, Flash, Group, InputError, Learner, Model, Parameter, Study, simulate
from reachlab.models.compiler.translation import jitted
from reachlab.models.learners import LEARNERS
from reachlab.models.presets.preset import arm
from reachlab.models.trials.engine import engine_of

LANE = Group(
    name="g",
    sequence=[arm(30, 6, targets=[0, 45]), Day(), arm(30, 4, feedback="flashes", flashes=[Flash(at_cm=5)])],
)


class State(NamedTuple):
    x: float = 0


class Memory(NamedTuple):
    count: float
    x: np.ndarray


@pytest.fixture(autouse=True)
def forget():
    yield
    LEARNERS.pop("own", None)


def own(**changes):
    usual = {
        "start": lambda p: State(),
        "predict": lambda state, trial, p: state.x,
        "update": lambda state, trial, p: State(0.9 * state.x + 0.2 * trial.error),
    }
    reachlab.register(learner := Learner("own", **usual | changes))
    return learner


def in_place(state, trial, p):
    state.x[0] = 0.9 * state.x[0] + 0.2 * np.clip(trial.error, -math.inf, 100)
    return state._replace(count=state.count + 1)


@pytest.mark.parametrize(
    ("width", "compiled"), [(None, False), (30, False), pytest.param(None, True, marks=pytest.mark.slow)]
)
def test_an_array_that_is_changed_in_place_learns_and_fades_as_a_number_does(width, compiled):
    learner = own(
        start=lambda p: Memory(0, np.zeros(1))._replace(count=0.5),
        predict=lambda state, trial, p: state.x[0],
        update=in_place,
        decays=True,
    )
    if compiled:
        engine_of(learner).plain.compile()
        assert engine_of(learner).plain.ready
    found = simulate(LANE, "own", width=width)
    assert_allclose(found["prediction"], simulate(LANE, "single_rate", retention=0.9, rate=0.2, width=width)["state"])
    assert_allclose(found["count"][:2], [0.5, 1.5])


def test_a_state_with_the_name_of_a_column_does_not_replace_that_column():
    last = namedtuple("Last", "x error step")
    own(start=lambda p: last(0, 0, 0), update=lambda state, trial, p: last(0, trial.error, state.step + 5))
    table = reachlab.run(Study(groups=[Group(name="g", sequence=[arm(30, 2)])], models=[Model(name="own")]))
    assert table[["step", "error", "own_step", "own_error"]].to_numpy().tolist() == [[1, 30, 0, 0], [2, 30, 5, 30]]


def test_a_signal_without_a_field_is_told_which_there_are():
    own(signals=[reachlab.Signal("gain", "rate", "gain")])
    with pytest.raises(InputError, match="declares the signal gain, but its state and its report have x;"):
        simulate(LANE, "own")


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        ({"start": lambda p: None}, "start must return a NamedTuple"),
        ({"start": lambda p: Memory(0, [0, 0])}, "start gives x as a list"),
        ({"update": lambda state, trial, p: state.x + trial.error}, "update must return the next state, a State"),
        ({"predict": lambda state, trial, p: state.x + trial.error}, "predict cannot use trial.error"),
        ({"parameters": [Parameter("width", "w", "Of the relevant errors", 0.5)]}, 'its own use for "width"'),
        ({"parameters": [Parameter("seed", "s", "The first state", 0.5)]}, 'its own use for "seed"'),
        ({"signals": [reachlab.Signal("error", "x", "state", field="x")]}, 'already a column "error"'),
    ],
)
def test_a_mistake_is_named_when_the_learner_is_registered(mistake, told):
    with pytest.raises(InputError, match=told):
        own(**mistake)


def test_compiled_code_is_renewed_when_the_extensions_to_numba_change(monkeypatch):
    before = jitted(in_place, False).py_func.__qualname__
    monkeypatch.setattr("reachlab.models.compiler.translation._EXTENSIONS", 1)
    assert jitted(in_place, False).py_func.__qualname__ != before
