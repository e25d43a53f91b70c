"""The Kalman learner through Python and the command line, beside two general filtering libraries."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import psutil
from dynamax.linear_gaussian_ssm import lgssm_filter
from dynamax.linear_gaussian_ssm.inference import make_lgssm_params
from filterpy.kalman import KalmanFilter

import reachlab
from benchmarks.page import IMPORTS
from benchmarks.studies import study_of
from benchmarks.timing import Row, command, timed
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.trials.schedule import schedule_of

RETENTION, DRIFT, NOISE, PRIOR = 0.9968, 0.0041, 3.8, np.array([[1.7, -1.4], [-1.4, 1.6]])


def _group(steps: int) -> reachlab.Group:
    return reachlab.Group(name="timed", sequence=(wrist(30, steps // 2), arm(-30, steps // 2)))


def cues_and_rotations(group: reachlab.Group) -> tuple[np.ndarray, np.ndarray]:
    steps = schedule_of(group).steps
    return np.stack([steps["upper_arm"], np.ones(len(steps))], axis=1)[:, None], steps["rotation"][:, None]


def with_filterpy(cues: np.ndarray, rotations: np.ndarray) -> np.ndarray:
    learner = KalmanFilter(2, 1)
    learner.F, learner.Q, learner.R, learner.P = RETENTION * np.eye(2), DRIFT * np.eye(2), NOISE * np.eye(1), PRIOR
    errors = []
    for cue, rotation in zip(cues, rotations, strict=True):
        learner.update(rotation, H=cue)
        errors.append(learner.y.item())
        learner.predict()
    return np.array(errors)


def with_dynamax(cues: np.ndarray, rotations: np.ndarray, noise: np.ndarray) -> Callable[[], object]:
    def run(variance: jax.Array) -> object:
        model = make_lgssm_params(
            jnp.zeros(2),
            jnp.array(PRIOR),
            RETENTION * jnp.eye(2),
            DRIFT * jnp.eye(2),
            jnp.array(cues),
            variance * jnp.eye(1),
        )
        return lgssm_filter(model, jnp.array(rotations))

    compiled = jax.jit(jax.vmap(run) if noise.ndim else run)
    return lambda: jax.block_until_ready(compiled(noise))


def _seconds_and_memory(*arguments: str) -> tuple[float, float]:
    """Of one command, whose output is thrown away. The memory is the most that it was seen to hold, in MB."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "reachlab", *arguments], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 1e6


def measure() -> Iterator[Row]:
    jax.config.update("jax_enable_x64", True)
    for steps, noise in ((3000, np.array(NOISE)), (300, np.linspace(1, 9, 1000))):
        group = _group(steps)
        inputs = cues_and_rotations(group)
        np.testing.assert_allclose(with_filterpy(*inputs), reachlab.simulate(group)["error"], atol=1e-8)
        ours = timed(partial(reachlab.simulate, group, "kalman", noise=noise), 31)
        what = f"Python: `simulate`, {noise.size:,} × {steps:,} steps"
        yield Row(what, ours, "filterpy", noise.size * timed(partial(with_filterpy, *inputs)))
        yield Row(what, ours, "dynamax", timed(with_dynamax(*inputs, noise), 15))

    imports = timed(IMPORTS[1])
    yield Row("command: `run krakauer-2006`", timed(lambda: command("run", "krakauer-2006")), IMPORTS[0], imports)
    small, large = study_of(10, 10_000), study_of(10, 100_000)
    tenth = timed(lambda: reachlab.run(small), 3)
    yield Row("Python: `run`, 1,000,000 steps", timed(lambda: reachlab.run(large), 3), "ten times 100,000", 10 * tenth)
    with tempfile.TemporaryDirectory() as folder:
        reachlab.save(small, path := Path(folder) / "study.json")
        one = timed(lambda: command("run", str(path)), 3)
        yield Row("command: `run`, 100,000 steps", one, IMPORTS[0], imports)
        twelve = tuple(reachlab.Model(name="kalman", label=f"copy {number}") for number in range(12))
        reachlab.save(reachlab.Study(groups=large.groups, models=twelve), path)
        seconds, megabytes = _seconds_and_memory("run", str(path))
        what = f"command: `run`, 1,000,000 steps × 12 learners, in {megabytes:,.0f} MB"
        yield Row(what, seconds, "120 runs of 100,000 steps", 120 * one)
