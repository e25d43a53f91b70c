"""COIN against its authors' program, and each part that the reference cannot see against an oracle of its own."""

import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from reachlab import Day, Group, InputError, Model, Study, simulate
from reachlab.models.kernels import Kernel
from reachlab.models.learners import coin, coin_filter, draws
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study.values import batch_of
from reachlab.models.trials import sampling
from reachlab.models.trials.outcome import outcome_of
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.trials.simulation import sample_runs
from support import REFERENCE, peak_memory

# The RMS and the largest difference from the reference's mean, and how far the ratio of SDs may be from 1.
TOLERANCES = {"spontaneous": (0.012, 0.07, 0.25), "evoked": (0.012, 0.07, 0.25), "cued": (0.003, 0.015, 0.1)}
REVERSAL = Group(name="reversal", sequence=(arm(0, 10), arm(30, 25), arm(-30, 8), arm(0, 10, feedback="clamp")))


def record(**changes):
    return batch_of(Model(name="coin"), changes)


def single_runs(group, count, **changes):
    return sample_runs(coin.LEARNER, schedule_of(group), record(**changes), 0, range(count))


def meets_reference(paradigm, cues=True, **changes):
    reference = pd.read_csv(REFERENCE / "coin.csv").query("paradigm == @paradigm")
    blocks = [
        (wrist if cues and cue == 2 else arm)(
            30 * np.nan_to_num(size), 1, feedback="clamp" if np.isnan(size) else "full"
        )
        for size, cue in zip(reference["perturbation"], reference["cue"], strict=True)
    ]
    output = single_runs(Group(name=paradigm, sequence=blocks), 200, **changes)["prediction"] / 30
    difference = output.mean(axis=0) - reference["mean"].to_numpy()
    ratio = np.sqrt(output.var(axis=0, ddof=1).mean() / (reference["sd"] ** 2).mean())
    found = (np.sqrt(np.mean(difference**2)), np.abs(difference).max(), abs(ratio - 1))
    return np.less_equal(found, TOLERANCES[paradigm]).all()


@pytest.mark.slow
@pytest.mark.parametrize("paradigm", TOLERANCES)
def test_it_matches_the_authors_program(paradigm):
    assert meets_reference(paradigm)


@pytest.mark.slow
@pytest.mark.parametrize(
    "wrong",
    [
        {"cues": False},
        *(pytest.param(each, marks=pytest.mark.long) for each in ({"stickiness": 0}, {"retention_sd": 1e-5})),
    ],
    ids=str,
)
def test_the_tolerances_reject_a_wrong_variant(wrong):
    assert not meets_reference("cued" if "cues" in wrong else "evoked", **wrong)


def test_with_one_known_context_it_is_a_kalman_filter():
    held = {"max_contexts": 1, "retention_sd": 1e-5, "drift_sd": 1e-5, "particles": 5}
    result = simulate(Group(name="g", sequence=(arm(6, 30), arm(0, 10, feedback="none"))), "coin", runs=300, **held)
    a, q, r = 0.9425, 0.0089**2, 0.03**2 + 0.0182**2
    mean, variance = 0.0, q / (1 - a**2)
    for t in range(40):
        gain = variance / (variance + r) * (t < 30)
        assert result["gain"][t] == pytest.approx(gain, abs=1e-3)
        assert result["prediction"][t] == pytest.approx(mean, abs=0.1)
        mean, variance = a * (mean + gain * (6 - mean)), a**2 * (1 - gain) * variance + q


def test_the_cap_on_contexts_holds():
    group = Group(name="g", sequence=[arm(rotation, 5) for rotation in (0, 60, -60, 120, -120)])
    free, capped = (single_runs(group, 3, max_contexts=cap, drift_sd=0.1) for cap in (10, 3))
    assert free["contexts"][:, -1].min() >= 5
    assert capped["contexts"].max() == 3
    assert not capped["posterior_novel"][capped["contexts"] == 3].any()


def test_contexts_out_of_use_keep_gathering_statistics():
    schedule, (particles, contexts) = schedule_of(REVERSAL), coin_filter.new_particles(20)
    out, no_cues = np.empty((len(coin.LEARNER.outputs), 1, len(schedule))), np.full(len(schedule), coin_filter.NO_CUE)
    p = record().reshape(1)[0]
    Kernel(coin_filter.run_trials)(
        schedule.steps, no_cues, p, particles, contexts, out, np.random.default_rng(0), np.zeros(1)
    )
    assert_array_equal(contexts["g22"][:, 0], len(schedule) - 1)
    assert_array_equal(contexts["transitions"].sum(axis=(1, 2)), len(schedule))
    assert_allclose(contexts["beta"].sum(axis=1), 1)


@pytest.mark.slow
def test_retention_drift_and_bias_are_drawn_from_their_posteriors():
    p = record(bias=True, retention_mean=0.5, retention_sd=0.02, drift_sd=0.05, process_noise=0.1).reshape(1)[0]
    before, after = np.array([0.9, 1.0, 1.2, 1.1]), np.array([0.6, 0.7, 0.75, 0.6])
    design = np.c_[before, np.ones(4)]
    particles, contexts = coin_filter.new_particles(20_000)
    statistics = (*design.T @ after, before @ before, before.sum(), 4, 500.0, 8000.0)
    for name, value in zip(("h1", "h2", "g11", "g12", "g22", "residual", "precision"), statistics, strict=True):
        contexts[name][:, 0] = value
    Kernel(coin_filter.redraw_dynamics)(particles, contexts, p, np.random.default_rng(0))

    precision = np.diag([0.02**-2, 0.05**-2])
    covariance = np.linalg.inv(precision + design.T @ design / 0.01)
    drawn = np.c_[contexts["retention"][:, 0], contexts["drift"][:, 0]]
    assert_allclose(drawn.mean(axis=0), covariance @ (precision @ [0.5, 0] + design.T @ after / 0.01), atol=1e-3)
    assert_allclose(np.cov(drawn.T), covariance, rtol=0.1)
    assert stats.kstest(contexts["bias"][:, 0], stats.norm(500 / 12_900, 12_900**-0.5).cdf).pvalue > 0.001


def test_the_bias_takes_over_slowly_from_the_explicit_part():
    result = simulate(Group(name="g", sequence=(arm(0, 10), arm(30, 120))), "coin", bias=True, bias_sd=0.05, runs=20)
    implicit, explicit = result["implicit"], result["explicit"]
    assert abs(implicit[9]) < 0.5 < implicit[20] < implicit[-1]
    assert explicit[-1] < explicit[20:60].max()
    assert result["prediction"][-1] < implicit[-1] + explicit[-1] < 31


@pytest.mark.parametrize(("pull", "sticky", "customers"), [(9.0, 3.0, 40), (0.3, 0.0, 500), (4.0, 3.0, 20_000)])
def test_tables_have_the_distribution_of_their_sum(pull, sticky, customers):
    exact = np.r_[1.0, np.zeros(99)]
    for chance in pull / (pull + sticky + np.arange(customers)):
        exact = (1 - chance) * exact + chance * np.r_[0, exact[:-1]]
    many = Kernel(lambda random: [draws.tables(pull, sticky, customers, random) for _ in range(40_000)])
    found = np.bincount(many(np.random.default_rng(0)), minlength=100) / 40_000
    assert np.abs(np.cumsum(found - exact)).max() < 0.01


@pytest.mark.parametrize(("mean", "sd"), [(0.9, 0.2), (1.02, 0.01), (1.5, 0.01), (-0.3, 1.0)])
def test_retention_is_truncated_and_not_clipped(mean, sd):
    random = np.random.default_rng(0)
    found = [draws.unit_normal(mean, sd, random) for _ in range(3000)]
    assert stats.kstest(found, stats.truncnorm(-mean / sd, (1 - mean) / sd, mean, sd).cdf).pvalue > 0.001


def test_resampling_is_systematic():
    random, weights = np.random.default_rng(0), np.array([0.0, 5, 0.5, 2, 0, 2.5])
    copies = np.array([draws.systematic(weights, random) for _ in range(2000)])
    assert (np.abs(copies - 0.6 * weights) < 1).all()
    assert_allclose(copies.mean(axis=0), 0.6 * weights, atol=0.04)


def test_a_seed_gives_one_result_on_any_number_of_cores(monkeypatch):
    def on(cores, seed=3):
        monkeypatch.setattr(sampling, "CORES", cores)
        return np.array(list(simulate(REVERSAL, "coin", runs=9, seed=seed).values()))

    assert_array_equal(on(1), on(5))
    assert (on(1)[0] != on(1, seed=4)[0]).any()


def test_an_outcome_is_the_mean_and_sd_of_its_runs_and_pools_those_of_one_kind():
    outcome = outcome_of(Study(), REVERSAL, Model(name="coin", parameters={"runs": 30}))
    runs = single_runs(REVERSAL, 30)
    mean, sd = runs["error"].mean(axis=0), runs["error"].std(axis=0, ddof=1)
    assert_allclose(outcome["error"], mean, atol=1e-9)
    assert_allclose(outcome.bands["error"], (mean - sd, mean + sd), atol=1e-6)

    known, share = runs["contexts"][:, 30], runs["share_kept"][:, 30]
    assert len(set(known)) > 1
    kept = known == np.bincount(known.astype(int), share).argmax()
    assert outcome["state_2"][30] == pytest.approx(np.average(runs["state_2"][kept, 30], weights=share[kept]))
    assert outcome["share_kept"][30] == pytest.approx(share[kept].sum() / 30)
    assert outcome["posterior_context_2"][30] > 0.95


def test_signals_that_never_apply_are_left_out():
    def labels(**parameters):
        outcome = outcome_of(Study(), REVERSAL, Model(name="coin", parameters={"runs": 20, **parameters}))
        return {signal.label for signal in outcome.signals if signal.panel in ("state", "posterior")}

    assert labels() == {"blend", "novel", "context 1", "context 2", "context 3"}
    assert labels(bias=True) >= {"implicit", "explicit"}


def test_the_scale_sets_the_unit():
    def output(size):
        return simulate(Group(name="g", sequence=(arm(size, 20),)), "coin", scale=size, runs=2)["prediction"] / size

    assert_allclose(output(16), output(64))


def test_not_even_one_signal_of_each_run_is_kept():
    run = partial(simulate, Group(name="g", sequence=(arm(30, 400),)), "coin", particles=2)
    one_signal = run(runs=1)["prediction"].nbytes
    assert peak_memory(lambda: run(runs=1500)) < 1500 * one_signal


def test_endless_breaks_are_refused():
    with pytest.raises(InputError, match="count as 300,000 steps"):
        simulate(Group(name="g", sequence=(*[Day()] * 300, arm(30))), "coin", day_steps=1000)


@pytest.mark.slow
def test_importing_the_registry_compiles_nothing():
    script = "from reachlab.models.learners import coin_filter; assert not coin_filter._run_trials.compiled.signatures"
    subprocess.run([sys.executable, "-c", script], check=True)
