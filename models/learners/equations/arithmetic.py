"""The operations that equations may use. One that has no answer gives NaN, and every operation passes NaN on."""

import numpy as np


def divide(a: float, b: float) -> float:
    return a / b if b else np.nan


def power(a: float, b: float) -> float:
    undefined = np.isnan(a) or np.isnan(b) or (a == 0 and b < 0)
    return np.nan if undefined else a * a if b == 2 else np.power(a, b)


def log(a: float) -> float:
    return np.log(a) if a > 0 else np.nan


def least(a: float, b: float) -> float:
    return a if a < b or np.isnan(a) else b


def most(a: float, b: float) -> float:
    return a if a > b or np.isnan(a) else b


def clip(a: float, low: float, high: float) -> float:
    return least(most(a, low), high)


def truth(holds: bool, a: float, b: float) -> float:
    """The result of comparing a with b, as 1 or 0."""
    return np.nan if np.isnan(a) or np.isnan(b) else 1.0 if holds else 0.0


def choose(if_so: float, condition: float, if_not: float) -> float:
    return np.nan if np.isnan(condition) else if_so if condition else if_not


def below(a: float, b: float) -> float:
    return truth(a < b, a, b)


def above(a: float, b: float) -> float:
    return truth(a > b, a, b)


def equal(a: float, b: float) -> float:
    return truth(a == b, a, b)


OPERATIONS = {
    "divide": divide, "power": power, "choose": choose, "below": below, "above": above, "equal": equal,
    "abs": abs, "sign": np.sign, "min": least, "max": most, "clip": clip,
    "exp": np.exp, "log": log, "sqrt": np.sqrt, "tanh": np.tanh,
}  # fmt: skip
