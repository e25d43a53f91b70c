"""The particle filter of COIN (Heald, Lengyel & Wolpert 2021). `run_trials` is the main loop.

Everything here is in units of `scale` degrees. A particle knows its first `known` contexts; the next one is the
candidate, which stands for all that it has not met. Cues are counted in the same way.
"""

from typing import Any

import numpy as np
from numpy.random import Generator

from reachlab.models.errors import InputError
from reachlab.models.fields import Array, Records
from reachlab.models.kernels import Kernel
from reachlab.models.learners import draws
from reachlab.models.learners.common import (
    error_of,
    flash_variance,
    idle_steps,
    require_short_breaks,
)

MAX_CONTEXTS = 10
MAX_CUES = 8
NO_CUE = -1

CONTEXT = np.dtype(
    [
        *((name, float) for name in ("mean", "variance")),  # of its state, after the last trial
        *((name, float) for name in ("predicted", "predicted_variance")),  # and before this one
        *((name, float) for name in ("retention", "drift", "bias", "beta")),  # a, d, b and its global weight β
        ("weight", float),  # π·φ before the observation, and π·φ·f after it
        ("fit", float),  # the exponent of f
        *((name, float) for name in ("h1", "h2", "g11", "g12", "g22")),  # statistics for a and d
        *((name, float) for name in ("residual", "precision")),  # and for b
        ("transitions", np.int32, MAX_CONTEXTS + 1),
        ("departures", np.int32),
        ("cues", np.int32, MAX_CUES),
        ("cued", np.int32),  # their sum
    ],
    align=True,
)
PARTICLE = np.dtype(
    [
        ("known", np.intp),
        ("current", np.intp),
        ("likeliest", np.intp),
        ("weight", float),
        ("omega", float, MAX_CUES + 1),
    ]
)

# The rows of a kernel's output, in the order of the signals in coin.py.
ERROR, PREDICTION, BLEND, STATES = range(4)
POSTERIORS = STATES + MAX_CONTEXTS
NOVEL, IMPLICIT, EXPLICIT, GAIN, VARIANCE, KNOWN, KEPT = POSTERIORS + MAX_CONTEXTS + np.arange(7)


def predict(particles: Records, contexts: Records, cue: int, p: Any, row: Array) -> None:
    """Which context comes next, each context's state, and the output: their blend."""
    kappa = p.concentration * p.stickiness / (1 - p.stickiness)
    second_moment = 0.0
    for i, particle in enumerate(particles):
        last = contexts[i, particle.current]
        total = blend = bias = square = 0.0
        for j in range(particle.known + 1):
            c = contexts[i, j]
            c.weight = p.concentration * c.beta + last.transitions[j] + kappa * (j == particle.current)
            c.weight /= p.concentration + kappa + last.departures
            if cue != NO_CUE:
                expected = p.cue_concentration * particle.omega[cue] + c.cues[cue]
                c.weight *= expected / (p.cue_concentration + c.cued)
            if j < particle.known:
                c.predicted = c.retention * c.mean + c.drift
                c.predicted_variance = c.retention**2 * c.variance + p.process_noise**2
            else:
                c.predicted = c.drift / (1 - c.retention)
                c.predicted_variance = p.process_noise**2 / (1 - c.retention**2)
            total += c.weight
            blend += c.weight * (c.predicted + c.bias)
            bias += c.weight * c.bias
            square += c.weight * ((c.predicted + c.bias) ** 2 + c.predicted_variance)
        particle.weight = total
        share = 1 / (total * len(particles))
        row[BLEND] += blend * share
        row[IMPLICIT] += bias * share
        second_moment += square * share
        row[EXPLICIT] += contexts[i, particle.likeliest].predicted / len(particles)
    row[VARIANCE] = second_moment - row[BLEND] ** 2


def weigh(particles: Records, contexts: Records, y: float, noise: float) -> None:
    """Multiply each weight by the likelihood of y, relative to the best so that they cannot all underflow."""
    best = -np.inf
    for i, particle in enumerate(particles):
        for j in range(particle.known + 1):
            c = contexts[i, j]
            c.fit = -0.5 * (y - c.predicted - c.bias) ** 2 / (c.predicted_variance + noise) if c.weight else -np.inf
            best = max(best, c.fit)
    for i, particle in enumerate(particles):
        particle.weight = 0.0
        for j in range(particle.known + 1):
            c = contexts[i, j]
            c.weight *= np.exp(c.fit - best) / np.sqrt(c.predicted_variance + noise)
            particle.weight += c.weight


def resample(particles: Records, contexts: Records, random: Generator) -> None:
    """Survivors stay where they are, and their further copies take the places of the rest."""
    copies = draws.systematic(particles["weight"], random)
    free = 0
    for i in range(len(particles)):
        for _ in range(copies[i] - 1):
            while copies[free]:
                free += 1
            for j in range(max(particles[i].known, particles[free].known) + 1):
                contexts[free, j] = contexts[i, j]
            particles[free] = particles[i]
            free += 1


def choose_context(particles: Records, contexts: Records, cue: int, random: Generator) -> None:
    """Draw the active context from its responsibility, and count the transition and the cue."""
    for i, particle in enumerate(particles):
        left, chosen, likeliest = random.random() * particle.weight, 0, 0
        for j in range(particle.known + 1):
            weight = contexts[i, j].weight
            if left >= 0 and weight > 0:
                chosen = j
            if weight > contexts[i, likeliest].weight:
                likeliest = j
            left -= weight
        last = contexts[i, particle.current]
        last.transitions[chosen] += 1
        last.departures += 1
        if cue != NO_CUE:
            contexts[i, chosen].cues[cue] += 1
            contexts[i, chosen].cued += 1
        particle.current, particle.likeliest = chosen, likeliest


def learn(particles: Records, contexts: Records, y: float, noise: float, p: Any, random: Generator) -> None:
    """The Kalman update of the active context. Every known one, active or not, adds a draw to its statistics."""
    q = p.process_noise**2
    for i, particle in enumerate(particles):
        for j in range(max(particle.known, particle.current + 1)):
            c = contexts[i, j]
            seen = 1 / noise if j == particle.current else 0.0  # the precision of y
            gain = c.predicted_variance * seen / (c.predicted_variance * seen + 1)
            mean, variance = c.predicted + gain * (y - c.bias - c.predicted), (1 - gain) * c.predicted_variance
            if j < particle.known:
                back = c.retention * c.variance / c.predicted_variance
                spread = np.sqrt(max(c.variance + back**2 * (variance - c.predicted_variance), 0.0))
                before = c.mean + back * (mean - c.predicted) + spread * random.standard_normal()
                narrowed = q / (1 + q * seen)
                x = narrowed * ((c.retention * before + c.drift) / q + seen * (y - c.bias))
                x += np.sqrt(narrowed) * random.standard_normal()
                c.h1, c.h2 = c.h1 + x * before, c.h2 + x
                c.g11, c.g12, c.g22 = c.g11 + before**2, c.g12 + before, c.g22 + 1
            else:
                x = mean + np.sqrt(variance) * random.standard_normal()
            c.residual, c.precision = c.residual + seen * (y - x), c.precision + seen
            c.mean, c.variance = mean, variance


def add_new_contexts(particles: Records, contexts: Records, new_cue: int, p: Any, random: Generator) -> None:
    """Makes a candidate that has just been used a known context, and splits its weight with a new candidate."""
    for i, particle in enumerate(particles):
        if particle.current == particle.known:
            particle.known += 1
            if particle.known < p.max_contexts:
                newest = contexts[i, particle.current]
                passed = draws.stick_remainder(p.novelty, random) * newest.beta
                newest.beta, contexts[i, particle.known].beta = newest.beta - passed, passed
        if new_cue != NO_CUE:
            passed = draws.stick_remainder(p.cue_novelty, random) * particle.omega[new_cue]
            particle.omega[new_cue], particle.omega[new_cue + 1] = particle.omega[new_cue] - passed, passed


def redraw_weights(particles: Records, contexts: Records, cues_met: int, p: Any, random: Generator) -> None:
    """β and ω, each from a Dirichlet over its table counts. Tables that only stickiness opened do not count."""
    kappa = p.concentration * p.stickiness / (1 - p.stickiness)
    for i, particle in enumerate(particles):
        total = 0.0
        for j in range(particle.known + (particle.known < p.max_contexts)):
            c = contexts[i, j]
            pull, tables = p.concentration * c.beta, 0
            for k in range(particle.known):
                opened = draws.tables(pull, kappa * (k == j), contexts[i, k].transitions[j], random)
                tables += max(opened, 1) if j == k == 0 else opened
            c.beta = draws.gamma(max(tables, 1) if j < particle.known else p.novelty, random)
            total += c.beta
        for j in range(particle.known + 1):
            contexts[i, j].beta /= total

        if cues_met:
            for cue in range(cues_met):
                pull, tables = p.cue_concentration * particle.omega[cue], 0
                for j in range(particle.known):
                    tables += draws.tables(pull, 0.0, contexts[i, j].cues[cue], random)
                particle.omega[cue] = draws.gamma(max(tables, 1), random)
            particle.omega[cues_met] = draws.gamma(p.cue_novelty, random)
            total = 0.0
            for cue in range(cues_met + 1):
                total += particle.omega[cue]
            for cue in range(cues_met + 1):
                particle.omega[cue] /= total


def redraw_dynamics(particles: Records, contexts: Records, p: Any, random: Generator) -> None:
    """Retention, drift and bias from their posteriors. The candidate has no statistics, and so gets the prior."""
    per_q, of_a, of_d = 1 / p.process_noise**2, 1 / p.retention_sd**2, 1 / p.drift_sd**2
    for i, particle in enumerate(particles):
        for j in range(particle.known + 1):
            c = contexts[i, j]
            drift_variance = 1 / (of_d + c.g22 * per_q)  # given the retention
            slope = c.g12 * per_q * drift_variance
            variance = 1 / (of_a + max(c.g11 - slope * c.g12, 0.0) * per_q)
            mean = variance * (of_a * p.retention_mean + (c.h1 - slope * c.h2) * per_q)
            c.retention = draws.unit_normal(mean, np.sqrt(variance), random)
            c.drift = drift_variance * c.h2 * per_q - slope * c.retention
            c.drift += np.sqrt(drift_variance) * random.standard_normal()
            if p.bias:
                variance = 1 / (1 / p.bias_sd**2 + c.precision)
                c.bias = variance * c.residual + np.sqrt(variance) * random.standard_normal()


def report_contexts(particles: Records, contexts: Records, noise: float, p: Any, row: Array) -> None:
    """Each context's state and responsibility, over the particles that know the most common number of contexts."""
    votes, known = np.zeros(MAX_CONTEXTS + 1), 0
    for particle in particles:
        votes[particle.known] += 1
        if votes[particle.known] > votes[known]:
            known = particle.known
    row[KNOWN], row[KEPT] = known, votes[known] / len(particles)
    for i, particle in enumerate(particles):
        for j in range(particle.known + 1):
            c = contexts[i, j]
            responsibility = c.weight / particle.weight
            row[GAIN] += responsibility * c.predicted_variance / ((c.predicted_variance + noise) * len(particles))
            if particle.known == known:
                row[POSTERIORS + j if j < known else NOVEL] += responsibility / votes[known]
                if j < known:
                    row[STATES + j] += p.scale * c.predicted / votes[known]
    row[STATES + known : POSTERIORS] = np.nan


def run_trials(
    steps: Records, cues: Any, p: Any, particles: Records, contexts: Records, out: Array, random: Generator, halt: Array
) -> None:
    """One run over all the steps. It fills `out`, and returns early once another thread sets halt[0]."""
    redraw_dynamics(particles, contexts, p, random)
    row = np.empty(len(out))
    cues_met: Any = np.intp(0)  # a plain 0 would make numba compile what takes it twice
    for t, step in enumerate(steps):
        # A break is a run of channel trials without a cue, reported nowhere.
        for to_go in range(round(idle_steps(step, p)), -1, -1):
            if halt[0]:
                return
            cue = NO_CUE if to_go else cues[t]
            row[:] = 0.0
            predict(particles, contexts, cue, p, row)
            row[PREDICTION] = p.scale * row[BLEND]
            row[ERROR] = error_of(step, row[PREDICTION])

            y, noise = 0.0, p.sensory_noise**2 + p.motor_noise**2 + flash_variance(step, p) / p.scale**2
            if to_go or (step.clamped and step.clamp == 0):
                noise = np.inf
            if noise < np.inf:
                y = (row[ERROR] + row[PREDICTION]) / p.scale + np.sqrt(noise) * random.standard_normal()
                weigh(particles, contexts, y, noise)
            if noise < np.inf or cue != NO_CUE:
                resample(particles, contexts, random)
            report_contexts(particles, contexts, noise, p, row)

            choose_context(particles, contexts, cue, random)
            learn(particles, contexts, y, noise, p, random)
            add_new_contexts(particles, contexts, cue if cue == cues_met else NO_CUE, p, random)
            cues_met = max(cues_met, cue + 1)
            redraw_weights(particles, contexts, cues_met, p, random)
            redraw_dynamics(particles, contexts, p, random)

        row[BLEND], row[VARIANCE] = row[PREDICTION], p.scale**2 * row[VARIANCE]
        for part in (IMPLICIT, EXPLICIT):
            row[part] *= p.scale if p.bias else np.nan
        for signal, value in enumerate(row):
            out[signal, 0, t] = value


def new_particles(count: int) -> tuple[Records, Records]:
    """Particles that have met no context and no cue, and their contexts."""
    particles, contexts = np.zeros(count, PARTICLE), np.zeros((count, MAX_CONTEXTS + 1), CONTEXT)
    particles["omega"][:, 0] = contexts["beta"][:, 0] = 1
    return particles, contexts


def cues_of(steps: Records) -> Any:
    """Each step's cue: its pairing of effector and cue, numbered in order of appearance. If all are alike, NO_CUE."""
    _, first, which = np.unique(2 * steps["cue"] + steps["upper_arm"], return_index=True, return_inverse=True)
    if len(first) > MAX_CUES:
        raise InputError(f"a group has {len(first)} pairings of effector and cue; coin's limit is {MAX_CUES}")
    return first.argsort().argsort()[which] if len(first) > 1 else np.full(len(steps), NO_CUE)


_run_trials = Kernel(run_trials)


def kernel(steps: Records, runs: Records, out: Array, random: Generator, halt: Array) -> None:
    require_short_breaks("coin", steps, runs)
    p = runs.copy()[0]
    _run_trials(steps, cues_of(steps), p, *new_particles(int(p["particles"])), out, random, halt)
