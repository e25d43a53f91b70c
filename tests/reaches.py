"""Simulated reach data whose participants a test can spoil one by one."""

import numpy as np
import pandas as pd

ROTATION = np.repeat([0.0, 30, 0], [20, 60, 20])


def learned(rotation, retention=0.98, rate=0.12):
    """The hand of a one-state learner."""
    state, hand = 0.0, []
    for each in rotation:
        hand.append(-state)
        state = retention * state + rate * (each - state)
    return np.array(hand)


def person(name, rotation=ROTATION, gain=1.0, noise=2.0, **columns):
    random = np.random.default_rng(list(name.encode()))
    hand = gain * learned(rotation) + noise * random.standard_normal(len(rotation))
    trials = {"trial": np.arange(len(rotation)) + 1, "rotation": rotation, "hand_angle": hand}
    return pd.DataFrame({"subject": name} | trials | columns)


def people(count, prefix="p", **how):
    return table(*(person(f"{prefix}{number + 1}", **how) for number in range(count)))


def table(*parts):
    return pd.concat(parts, ignore_index=True)


def two_groups(**columns):
    return table(people(7, "y", group="young", **columns), people(5, "o", gain=0.7, noise=3, group="old", **columns))
