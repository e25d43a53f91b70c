"""The page's solver, which gives a learner that samples in instalments."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from numpy.testing import assert_array_equal

from reachlab import Day, Group, InputError, Model, Study
from reachlab.components.runtime import jobs, solver
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.presets.preset import arm
from reachlab.models.trials.outcome import outcome_of
from reachlab.models.trials.sampling import one_run
from support import until


@pytest.fixture(autouse=True)
def runs(monkeypatch, compiled_coin):
    """Each test has its own jobs, and tabs that stay however slowly it runs."""
    monkeypatch.setattr(solver, "RUNS", runs := jobs.Jobs(solver.RUNS.capacity))
    monkeypatch.setattr(jobs, "_LEASE_SECONDS", float("inf"))
    yield runs
    for job in runs.held.values():
        job.cancel()


@pytest.fixture
def gate(monkeypatch):
    """Runs from number `gate.open` on are held until it rises or they are halted. `gate.begun` lists them all."""
    gate = SimpleNamespace(open=0, begun=[])

    def held_run(*arguments):
        *_, number, halt = arguments
        gate.begun.append(number)
        until(lambda: number < gate.open or halt[0])
        return one_run(*arguments)

    monkeypatch.setattr(solver, "one_run", held_run)
    return gate


def study_of(*items, **parameters):
    models = (Model(name="coin", parameters=parameters), Model(name="two_rate"))
    return Study(groups=(Group(name="g", sequence=items),), models=models)


def draw(session):
    """Each model's outcome, and whether the page is to be drawn again."""
    screen, study = Screen(session), session.study
    solve = solver.solver_of(screen)
    return *(solve(study, study.groups[0], model) for model in study.models), screen.again_ms is not None


def completed(session):
    """Draw until the page is at rest, and give the last outcome."""

    def at_rest():
        coin, _, again = draw(session)
        return not again and coin

    return until(at_rest)


def mean_of(session, runs):
    return until(lambda: (coin := draw(session)[0]) and coin.runs == runs and coin)


def assert_is_exact(found, study):
    whole = outcome_of(study, study.groups[0], study.models[0])
    for name, values in whole.own.items():
        assert_array_equal(found[name], values)


def test_the_mean_sharpens_into_what_python_gives(gate):
    session = Session.of(study_of(arm(30, 100), runs=9))
    assert draw(session)[::2] == (None, True)
    for gate.open in (1, 4, 9):
        assert_is_exact(mean_of(session, gate.open), study_of(arm(30, 100), runs=gate.open))
    assert completed(session).runs == 9


def test_an_export_reuses_finished_runs(monkeypatch):
    study = study_of(arm(30), runs=3)
    assert_is_exact(solver.whole(study, study.groups[0], study.models[0]), study)
    completed(Session.of(study))
    monkeypatch.delattr(solver, "outcome_of")
    assert_is_exact(solver.whole(study, study.groups[0], study.models[0]), study)


def test_other_learners_are_drawn_while_coin_compiles(monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr(solver, "prepare", lambda _: until(compiled.is_set))
    coin, two_rate, again = draw(Session.of(study_of(arm(30))))
    compiled.set()
    assert (coin, len(two_rate["error"]), again) == (None, 33, True)


def test_with_an_empty_cache_coin_is_compiled_in_another_process(tmp_path):
    script = """
import subprocess, sys
from reachlab.models.trials.compiling import prepare
from reachlab.models.learners import coin, coin_filter
kernel = coin_filter._run_trials.compiled
subprocess.Popen = lambda command, **_: sys.exit(f"{command[-1]} elsewhere, {len(kernel.signatures)} here")
prepare(coin.LEARNER)
"""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    ran = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert ran.stderr == "coin elsewhere, 0 here\n"


def test_an_edit_stops_the_runs_that_it_outdates(runs, gate):
    gate.open = 1
    endless = Session.of(study_of(arm(30, 100_000), particles=2000))
    draw(endless)
    (old,) = runs.held.values()
    until(lambda: gate.begun)
    assert completed(endless.with_study(study_of(arm(30), runs=1))).runs == 1
    until(lambda: old.done)
    assert (old.cancelled, old.result) == (True, None)


def test_runs_that_were_stopped_go_on_from_where_they_were(gate):
    gate.open, session = 3, Session.of(study := study_of(arm(30), runs=6))
    mean_of(session, 3)
    completed(session.with_study(study_of(arm(10), runs=1)))
    assert draw(session)[0].runs == 3
    gate.open = 6
    assert_is_exact(completed(session), study)
    assert gate.begun.count(2) == 1


def test_visitors_share_runs_and_the_edit_of_one_does_not_stop_them(gate):
    one, other = (Session.of(study_of(arm(30), runs=4)) for _ in range(2))
    draw(one), draw(other), draw(one.with_study(study_of(arm(10), runs=1)))
    gate.open = 4
    completed(other)
    assert gate.begun.count(1) == 1


def test_a_new_label_starts_no_runs_and_a_new_value_does(runs):
    session = Session.of(study_of(arm(30), runs=1))
    completed(session)
    assert draw(session.put(["models", 0, "label"], "Mine"))[0].model.label == "Mine"
    assert len(runs.held) == 1
    completed(session.put(["models", 0, "parameters", "particles"], 20))
    assert len(runs.held) == 2


def test_a_groups_own_values_and_its_steps_are_those_that_python_runs():
    session = Session.of(study_of(arm(30, targets=[0, 90]), runs=2))
    for place, value in ((["groups", 0, "parameters"], {"coin": {"particles": 20}}), (["trials_per_step"], 2)):
        completed(session)
        session = session.put(place, value)
        assert_is_exact(completed(session), session.study)


def test_visitors_beyond_the_memory_allowed_wait_until_another_leaves(runs):
    runs.capacity = 250
    first, second, third = (Session.of(study_of(arm(angle, 20), runs=2)) for angle in (10, 20, 30))
    completed(first), completed(second)
    assert draw(third)[::2] == (None, True)
    runs.release(first.tab, ())
    assert_is_exact(completed(third), third.study)
    assert sum(job.size for job in runs.held.values()) == 240
    with pytest.raises(InputError, match="250 steps in all"):
        draw(Session.of(study_of(arm(30, 200))))


def test_thirty_visitors_each_get_their_own():
    studies = [study_of(arm(visitor % 20, 20), runs=4) for visitor in range(30)]
    with ThreadPoolExecutor(30) as visitors:
        found = list(visitors.map(completed, map(Session.of, studies)))
    for outcome, study in zip(found, studies, strict=True):
        assert_is_exact(outcome, study)


def test_work_rests_while_no_tab_is_looking_and_stops_when_it_is_replaced(monkeypatch):
    screen, slept = Screen(Session.of(Study())), threading.Event()
    monkeypatch.setattr(jobs, "_LEASE_SECONDS", 0)
    monkeypatch.setattr(jobs, "time", SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: slept.set()))
    old = jobs.watch(screen, "slot", 1, lambda job: job.report(0.5, rest=True), meanwhile="before")
    until(slept.is_set)
    assert (old.done, old.progress, old.result) == (False, 0.5, "before")
    new = jobs.watch(screen, "slot", 2, lambda _: "after")
    until(lambda: old.done and new.done)
    assert (old.cancelled, new.result) == (True, "after")


def test_a_refusal_reaches_the_page():
    with pytest.raises(InputError, match="coin's limit"):
        completed(Session.of(study_of(*[Day()] * 300, arm(30), day_steps=1000)))
