"""The population fit of `two_rate`, beside NUTS on the same model in NumPyro."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from numpyro import distributions
from numpyro.infer import NUTS

import reachlab
from benchmarks.timing import Row, timed
from reachlab.models.data.recordings import Recording
from reachlab.models.fit.likelihood import DRIFT_RETENTION, LEAST_NOISE, TAILS_FROM
from reachlab.models.fit.mixed import PRIOR_PEOPLE, Prior

RECORDED = Path(__file__).resolve().parents[2] / "shared/data/thart-rebound/tworatedata.rda"
WARM_UP, SAMPLES = 500, 1000
jax.config.update("jax_enable_x64", True)


def _values(at: Any) -> dict[str, Any]:
    slow_retention, slow_rate, share, fast_rate = jax.nn.sigmoid(at[..., :4]).T
    rates = {"slow_retention": slow_retention, "slow_rate": slow_rate, "fast_retention": share * slow_retention}
    return rates | {"fast_rate": fast_rate, "offset": at[..., 4]}


def _log_likelihoods(at: Any, people: Recording) -> Any:
    """For each person, but for a constant."""
    p, noise, planning = _values(at), jnp.exp(2 * at[:, 5]) + LEAST_NOISE**2, jnp.exp(2 * at[:, 6])

    def step(state: Any, trial: Any) -> Any:
        (slow, fast, drift, doubt), (rotation, clamped, clamp, hand, seen) = state, trial
        variance, innovation = doubt + noise, seen * (hand + slow + fast - p["offset"] - drift)
        square = innovation**2 / variance
        weight = TAILS_FROM**2 / jnp.maximum(square, TAILS_FROM**2)
        score = -seen * (jnp.log(variance) + weight * square - TAILS_FROM**2 * jnp.log(weight)) / 2
        trust, error = seen * doubt / variance, jnp.where(clamped, clamp, rotation - slow - fast)
        return (
            p["slow_retention"] * slow + p["slow_rate"] * error,
            p["fast_retention"] * fast + p["fast_rate"] * error,
            DRIFT_RETENTION * (drift + trust * weight * innovation),
            DRIFT_RETENTION**2 * (1 - trust) * doubt + planning,
        ), score

    steps, zeros = people.schedule.steps, jnp.zeros(len(at))
    trials = steps["rotation"], steps["clamped"] > 0, steps["clamp"], *people.summable.mT
    return jax.lax.scan(step, (zeros, zeros, zeros, planning), trials)[1].sum(axis=0)


def _posterior(people: Recording, prior: Prior) -> tuple[Any, float]:
    """One chain's draws of the typical coordinates, and the processor's seconds for them once it is compiled."""

    def model() -> None:
        mean = numpyro.sample("mean", distributions.Normal(prior.centre, prior.sd))
        scatter = distributions.InverseGamma(PRIOR_PEOPLE / 2, PRIOR_PEOPLE / 2 * prior.variance)
        scores = numpyro.sample("scores", distributions.Normal(np.zeros((len(people.hand), len(prior.sd)))))
        at = mean + jnp.sqrt(numpyro.sample("variance", scatter)) * scores
        numpyro.factor("reaches", _log_likelihoods(at, people).sum())

    kernel = NUTS(model, init_strategy=numpyro.infer.init_to_median)
    first = kernel.init(jax.random.PRNGKey(0), WARM_UP, None, (), {})

    def draw(state: Any, _: None) -> Any:
        state = kernel.sample(state, (), {})
        return state, state.z["mean"]

    chain = jax.jit(lambda state: jax.lax.scan(draw, state, length=WARM_UP + SAMPLES)[1]).lower(first).compile()
    start = time.process_time()
    draws = chain(first).block_until_ready()
    return draws[WARM_UP:], time.process_time() - start


def measure() -> Iterator[Row]:
    simulated = reachlab.cohort(reachlab.load("rebound"), model="two_rate", participants=17, noise=6)
    data = reachlab.read_data(RECORDED if RECORDED.exists() else simulated)
    fit, (people,) = reachlab.fit(data).populations["two_rate"], data.recordings
    leads = fit.solution.parabolas.height - _log_likelihoods(fit.solution.parabolas.at, people)
    assert np.ptp(leads / np.isfinite(people.hand).sum(axis=1)) < 1e-9, "the two likelihoods are not the same"
    draws, seconds = _posterior(people, fit.estimate.prior)
    for name, values in _values(draws).items():
        (low, middle, high), ours = np.quantile(values, [0.025, 0.5, 0.975]), fit.typical()[name]
        print(name, "here", np.round(ours, 4), "by NUTS", np.round([middle, low, high], 4), file=sys.stderr)
        assert low < ours.value < high, f"{name} is outside the posterior's 95% interval"
    ours = timed(lambda: reachlab.fit(data).document(), 11, time.process_time)
    baseline = f"NUTS in NumPyro, one compiled chain of {WARM_UP} + {SAMPLES:,}"
    yield Row(f"Python: the population fit of `two_rate`, {data}", ours, baseline, seconds)
