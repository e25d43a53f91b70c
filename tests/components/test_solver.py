"""The page's solver, which gives a learner that samples in instalments."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal

from reachlab import Day, Group, InputError, Model, Study
from reachlab.components.runtime import solver
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.presets.preset import arm
from reachlab.models.trials.outcome import outcome_of


@pytest.fixture(autouse=True)
def tabs_closed():
    yield
    with solver._changed:
        solver._drawings.clear()
        solver._make_room(None)
        solver._works.clear()


def study_of(*items, **parameters):
    models = (Model(name="coin", parameters=parameters), Model(name="two_rate"))
    return Study(groups=(Group(name="g", sequence=items),), models=models)


def draw(session):
    """Each model's outcome, and whether the page is to be drawn again."""
    screen, study = Screen(session), session.study
    solve = solver.solver_of(screen)
    return *(solve(study, study.groups[0], model) for model in study.models), screen.again_ms is not None


def instalments(session):
    deadline, again = time.monotonic() + 120, True
    while again:
        assert time.monotonic() < deadline
        coin, _, again = draw(session)
        if coin:
            yield coin
        time.sleep(0.01)


def assert_is_exact(found, study):
    whole = outcome_of(study, study.groups[0], study.models[0])
    for name, values in whole.own.items():
        assert_array_equal(found[name], values)


def test_the_mean_sharpens_into_what_python_gives():
    study = study_of(arm(30, 100), runs=60)
    found = list(instalments(Session.of(study)))
    runs = [outcome.runs for outcome in found]
    assert runs == sorted(runs)
    assert runs[0] < runs[-1] == 60
    assert_is_exact(found[-1], study)


def test_an_export_reuses_finished_runs(monkeypatch):
    study = study_of(arm(30), runs=3)
    assert_is_exact(solver.whole(study, study.groups[0], study.models[0]), study)
    list(instalments(Session.of(study)))
    monkeypatch.delattr(solver, "outcome_of")
    assert_is_exact(solver.whole(study, study.groups[0], study.models[0]), study)


def test_other_learners_are_drawn_while_coin_compiles(monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr(solver, "prepare", lambda _: compiled.wait(30))
    coin, two_rate, again = draw(Session.of(study_of(arm(30))))
    compiled.set()
    assert (coin, len(two_rate["error"]), again) == (None, 33, True)


def test_with_an_empty_cache_coin_is_compiled_in_another_process(tmp_path):
    script = """
import subprocess, sys
from reachlab.models.trials.compiling import prepare
from reachlab.models.learners import coin
subprocess.run = lambda command, **_: sys.exit(f"{command[-1]} elsewhere, {len(coin.predict.signatures)} here")
prepare(coin.LEARNER)
"""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    ran = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert ran.stderr == "coin elsewhere, 0 here\n"


def test_an_edit_stops_the_runs_that_it_outdates():
    endless = Session.of(study_of(arm(30, 100_000), particles=2000))
    draw(endless)
    (old,) = solver._works.values()
    while not old.running:
        time.sleep(0.01)
    *_, last = instalments(endless.with_study(study_of(arm(30), runs=8)))
    assert (last.runs, old.tally.runs, old.running) == (8, 0, {})


def test_thirty_visitors_each_get_their_own_within_the_memory_allowed(monkeypatch):
    monkeypatch.setattr(solver, "MAX_STEPS_HELD", 1000)
    monkeypatch.setattr(solver, "_LEASE_SECONDS", 0.1)
    studies = [study_of(arm(visitor % 20, 20), runs=4) for visitor in range(30)]
    with ThreadPoolExecutor(30) as visitors:
        found = list(visitors.map(lambda study: list(instalments(Session.of(study)))[-1], studies))
    assert len(solver._works) <= 1000 // 120
    for outcome, study in zip(found, studies, strict=True):
        assert_is_exact(outcome, study)


def test_a_refusal_reaches_the_page():
    with pytest.raises(InputError, match="coin's limit"):
        list(instalments(Session.of(study_of(*[Day()] * 300, arm(30), day_steps=1000))))
