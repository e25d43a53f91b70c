"""One fit: its parameters, its goodness of fit, and warnings about parameters that the data do not determine."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.fit.search import Predict, slopes_at
from reachlab.models.fit.space import Space
from reachlab.models.numerals import counted
from reachlab.models.parameters import Values

NO_EFFECT = "has no effect here, so it was held"
UNIDENTIFIED = "cannot be identified"


@dataclass(frozen=True, eq=False)
class Fit:
    model: str
    """The model's label."""
    parameters: Values
    """Every parameter's value, free or fixed."""
    bounds: Mapping[str, tuple[float, float]]
    """The bounds of each free parameter."""
    warnings: Mapping[str, str]
    """A warning for each parameter that needs one, by its name."""
    predicted: Array = field(repr=False)
    mse: float
    r_squared: float
    points: int
    log_likelihood: float | None = None
    """None in a population fit, which is judged by its evidence, and not by AIC or BIC."""
    estimated: int = 0
    """How many quantities AIC and BIC count: the free parameters, and the residual variance if it is estimated."""
    scope: Mapping[str, str] = field(default_factory=dict)
    """The group and the participant, where the fit is not to everyone."""
    intervals: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """The 95% interval of each free parameter, and in a population fit of each offset."""
    noise: Mapping[str, float] = field(default_factory=dict)
    """In a population fit: the offset and both noises, for each measure."""
    held_out: Array | None = field(default=None, repr=False)
    """The squared error of each participant, or each contrast, under a fit to others."""

    @property
    def aic(self) -> float:
        return math.nan if self.log_likelihood is None else 2 * self.estimated - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        if self.log_likelihood is None:
            return math.nan
        return self.estimated * math.log(self.points) - 2 * self.log_likelihood

    @property
    def measures(self) -> dict[str, float]:
        held_out = {} if self.held_out is None else {"held_out_mse": float(self.held_out.mean())}
        criteria = () if self.log_likelihood is None else ("log_likelihood", "aic", "bic")
        return {key: getattr(self, key) for key in ("mse", "r_squared", *criteria)} | held_out

    def row(self) -> dict[str, Any]:
        """Its measures, and each free parameter with its interval, for a table."""
        row: dict[str, Any] = {"model": self.model, **self.scope, **self.measures}
        for name, value in {**{name: self.parameters[name] for name in self.bounds}, **self.noise}.items():
            row[name] = value
            row |= dict(zip((f"{name}_low", f"{name}_high"), self.intervals.get(name, ()), strict=False))
        return row | {"warnings": "; ".join(f"{name} {text}" for name, text in self.warnings.items())}

    def document(self) -> dict[str, Any]:
        told = {key: dict(getattr(self, key)) for key in ("bounds", "warnings", "intervals")}
        told |= {"noise": dict(self.noise)} if self.noise else {}
        counts = {"points": self.points} | ({} if self.log_likelihood is None else {"estimated": self.estimated})
        return {"model": self.model, **self.scope, "parameters": self.parameters} | self.measures | counts | told


def effective(predict: Predict, space: Space, points: int) -> Space:
    """The space without the parameters that change nothing, such as `overnight` in a study of one day."""
    position = (space.usual[0] + 2 * space.usual[1]) / 3
    curves = predict(space.rows(position * (1 - np.eye(len(position) + 1, len(position), -1) / 5)))
    still = (curves[1:] == curves[0]).all(axis=1)
    space = space.holding([parameter.name for parameter, idle in zip(space.free, still, strict=True) if idle])
    if points <= len(space.free):
        raise InputError(f"{counted(points, 'value')} cannot settle {counted(len(space.free), 'free parameter')}")
    return space


def least_squares_fit(label: str, predict: Predict, space: Space, position: Array, target: Array, weight: Array) -> Fit:
    """The fit at `position`, taking the weighted residuals to be independent and normal, with one variance."""
    curve, slopes = slopes_at(predict, space, position)
    used, misses, size = weight[weight > 0], weight * (curve - target), float((weight * target) @ (weight * target))
    # A fit to noiseless values is exact only to rounding, which must not decide between models.
    variance = max(float(misses @ misses), 1e-10 * size, 1e-300) / len(used)
    log_likelihood = np.log(used).sum() - len(used) / 2 * (math.log(2 * math.pi * variance) + 1)

    # Unidentified: the 95% interval from the slopes here is wider than the parameter's usual range.
    scores = slopes * weight / math.sqrt(max(variance, 1e-6 * size / len(used)))
    information, directions = np.linalg.eigh(np.where(np.isfinite(product := scores @ scores.T), product, 0))
    errors = np.sqrt(directions**2 @ (1 / np.maximum(information, 1e-6)))
    vague = 2 * 1.96 * errors > space.usual[1] - space.usual[0]
    return fit_at(label, space, position, vague, curve, target, weight, float(log_likelihood), len(position) + 1)


def fit_at(
    label: str, space: Space, position: Array, vague: Any, curve: Array, target: Array, weight: Array,
    log_likelihood: float, estimated: int,
) -> Fit:  # fmt: skip
    """The fit at `position`, with its warnings. `vague` says which free parameters are unidentified."""
    warnings = dict.fromkeys(space.idle, NO_EFFECT)
    for parameter, at, unsure in zip(space.free, position, vague, strict=True):
        if not 1e-6 < at < 1 - 1e-6:
            side = "upper" if at > 0.5 else "lower"
            warnings[parameter.name] = f"sits on its {side} bound" + (f", and {UNIDENTIFIED}" if unsure else "")
        elif unsure:
            warnings[parameter.name] = UNIDENTIFIED
    goodness = goodness_of(curve, target, weight)
    return Fit(label, space.at(position), space.bounds, warnings, curve, *goodness, log_likelihood, estimated)


def goodness_of(curve: Array, target: Array, weight: Array) -> tuple[float, float, int]:
    """The weighted mean squared error, the share of the variance that is explained, and the number of points."""
    share = weight**2 / (np.sum(weight**2) or 1)
    mse, spread = float(share @ (curve - target) ** 2), float(share @ (target - share @ target) ** 2)
    return mse, 1 - mse / spread if spread else 0.0, int(np.count_nonzero(weight))
