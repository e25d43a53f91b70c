"""Vetter & Wolpert's model of one reach, and the four rival accounts that they compare it with."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from reachlab.models.fields import Array
from reachlab.models.observer.endpoints import Observer

# Evidence that cancels leaves p at ½ only to rounding.
_TIE = 1e-6


@dataclass(frozen=True, eq=False)
class Account:
    label: str
    meaning: str
    changes: Mapping[str, float] = field(default_factory=dict)
    """The observer's parameters that it replaces."""
    holds: bool = False
    """Whether the belief stands still while nothing is seen."""
    switches: bool = False
    """Whether it acts on the likelier context alone."""

    def observer(self, observer: Observer) -> Observer:
        return {**observer, **self.changes}

    def believed(self, belief: Array, shown: ArrayLike) -> Array:
        """This account's belief at each moment, given the filter's belief and whether the cursor was shown."""
        return _as_last_shown(belief, shown) if self.holds else belief

    def acted_on(self, belief: Array, shown: ArrayLike) -> Array:
        """The weight of the context in the movement: the belief itself, or under switching 0 or 1, and ½ at a tie."""
        if not self.switches:
            return belief
        # While nothing is seen a belief fades toward ½ but never reaches it, so the likelier context stays the same.
        seen = _as_last_shown(belief, shown)
        return np.where(np.abs(seen - 0.5) < _TIE, 0.5, seen > 0.5)


def _as_last_shown(belief: Array, shown: ArrayLike) -> Array:
    """For each moment along the last axis, the belief when the cursor was last shown, and ½ before the first time."""
    latest = np.maximum.accumulate(np.where(shown, np.arange(belief.shape[-1]), -1), axis=-1)
    return np.where(latest < 0, 0.5, np.take_along_axis(belief, latest, axis=-1))


MODEL = Account("model", "Expects the context to change, sees with noise, and mixes the two movements")
RIVALS = {
    "no_transitions": Account(
        "no transitions", "q = 0: the context cannot change, so the order of flashes is lost", {"switch_rate": 0}
    ),
    "no_noise": Account("no noise", "σᵥ² = 0: the last flash decides", {"visual_noise": 0}),
    "switching": Account("switching", "Makes the likelier context's movement, not a mixture", switches=True),
    "weighting": Account("weighting", "Favours recent flashes, but holds its belief while it sees nothing", holds=True),
}
