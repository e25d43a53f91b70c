"""Random draws that particle filters need and NumPy lacks, for use inside compiled kernels."""

from typing import Any

import numpy as np
from numpy.random import Generator

from reachlab.models.fields import Array

BELOW_ONE = 1 - 1e-12
RARE = 6
"""Once fewer than one customer in this many opens a table, it is quicker to skip ahead than to ask each."""


def tables(pull: float, sticky: float, customers: int, random: Generator) -> int:
    """The tables that `pull` opens in a Chinese restaurant: Σ Bernoulli(pull / (pull + sticky + s)), s < customers.

    The cost grows with the logarithm of `customers`.
    """
    weight, opened = pull + sticky, 0
    asked = min(customers, int(RARE * pull) + 1)
    for s in range(asked):
        opened += random.random() * (weight + s) < pull
    while asked < customers:
        # The chance only falls: over a stretch, wait as if it kept its first value, then accept by how far it fell.
        first = weight + asked
        wait, end = -1 / np.log1p(-pull / first), min(customers, asked + int(first) + 1)
        while asked < end:
            asked += int(min(wait * random.standard_exponential(), end - asked))
            if asked < end:
                opened += random.random() * (weight + asked) < first
                asked += 1
    return opened


def gamma(shape: float, random: Generator) -> float:
    """Never quite zero, however small the shape."""
    return max(random.standard_gamma(shape), 1e-100)


def stick_remainder(concentration: float, random: Generator) -> float:
    """1 − z, for z ~ Beta(1, concentration)."""
    return random.random() ** (1 / concentration)


def unit_normal(mean: float, sd: float, random: Generator) -> float:
    """N(mean, sd²) truncated to [0, 1), for sd up to 1. A mean outside takes exponential proposals from the edge."""
    outside = max(-mean, mean - 1) / sd
    while True:
        if outside > 0:
            rate = (outside + np.hypot(outside, 2)) / 2
            depth = random.standard_exponential() / rate
            if 2 * random.standard_exponential() < (depth - 1 / rate) ** 2:
                continue
            value = sd * depth if mean < 0 else 1 - sd * depth
        else:
            value = mean + sd * random.standard_normal()
        if not (value < 0 or value > 1):
            return min(value, BELOW_ONE)


def systematic(weights: Array, random: Generator) -> Any:
    """How many of len(weights) evenly spaced points, with one random offset, fall on each weight."""
    total = 0.0
    for weight in weights:
        total += weight
    copies = np.zeros(len(weights), np.intp)
    offset, so_far, placed = random.random(), 0.0, 0
    for i, weight in enumerate(weights):
        so_far += weight
        while placed < len(weights) and placed + offset < so_far / total * len(weights):
            copies[i] += 1
            placed += 1
    return copies
