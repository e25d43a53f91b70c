"""A fit's checks of itself: in each window, what its reported values predict beside what people did."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stdtrit

from reachlab.models.data.recordings import Data, mean_of, standard_error_of
from reachlab.models.data.summaries.group_means import pools_of
from reachlab.models.data.summaries.windows import Window, step_name, usual_windows
from reachlab.models.fit.population import PopulationFit
from reachlab.models.numerals import counted

NOTABLE_DEGREES = 1.0
"""A smaller miss is not worth a word, however many people make it certain."""
MEASURE_WORDS = {"hand": "reaches", "aim_report": "aim reports", "probe": "probes"}
_PLACES = {"early": "early learning", "late": "late learning", "relearning": "relearning"}


@dataclass(frozen=True)
class Check:
    model: str
    group: str
    measure: str
    """A field of a recording."""
    window: Window
    observed: float
    se: float | None
    """Between participants, so one alone has none."""
    predicted: float
    participants: int

    @property
    def miss(self) -> float:
        return abs(self.predicted - self.observed)

    def fails(self, checks: int, scale: float) -> bool:
        """Whether it misses by more than chance allows at 5%, over so many checks (Bonferroni)."""
        if self.se is None or self.miss < NOTABLE_DEGREES * scale:
            return False
        return bool(self.miss > self.se * stdtrit(self.participants - 1, 1 - 0.025 / checks))


def checks_of(fit: PopulationFit, data: Data) -> list[Check]:
    """For each group, measure and usual window. Both sides are means over the same people and the same trials."""
    return list(_checks(fit, data))


def _checks(fit: PopulationFit, data: Data) -> Iterator[Check]:
    curves = dict(zip(data.recordings, fit.sample.by_recording(fit.typical_curves), strict=True))
    windows = usual_windows(data)
    for pool in pools_of(data):
        for index, measure in enumerate(fit.sample.measures):
            having = [each for each in pool.recordings if measure in each.per_trial]
            for window in windows if having else ():
                span = slice(window.first - data.first_step, window.last - data.first_step + 1)
                pairs = [(each.per_trial[measure][:, span], curves[each][:, index, span]) for each in having]
                seen = np.concatenate([mean_of(values, axis=1) for values, _ in pairs])
                said = np.concatenate([mean_of(curve + 0 * values, axis=1) for values, curve in pairs])
                if count := int(np.isfinite(seen).sum()):
                    se = float(standard_error_of(seen)) if count > 1 else None
                    observed, predicted = float(mean_of(seen)), float(mean_of(said))
                    yield Check(fit.label, pool.name, measure, window, observed, se, predicted, count)


def failures(checks: Sequence[Check], scale: float) -> list[Check]:
    """Those of one learner's checks that fail, the largest miss first."""
    return sorted((each for each in checks if each.fails(len(checks), scale)), key=lambda each: -each.miss)


def check_document(check: Check, data: Data) -> dict[str, Any]:
    measure = data.paradigm.measure_column if check.measure == "hand" else check.measure
    where = {"window": check.window.name, "first": check.window.first, "last": check.window.last}
    found = {"observed": check.observed, "se": check.se, "predicted": check.predicted}
    return {"model": check.model, "group": check.group, "measure": measure} | where | found


def shortfall(failed: Sequence[Check], data: Data) -> str:
    """The worst of some failures, to follow a learner's name: "falls 3.1° short in the rebound (trials 155–164)"."""
    worst, size = failed[0], data.paradigm.amount(failed[0].miss)
    name, window = worst.window.name, worst.window
    if name == "baseline" or worst.predicted * worst.observed < 0:
        how = f"is {size} off"
    else:
        how = f"falls {size} short" if abs(worst.predicted) < abs(worst.observed) else f"goes {size} too far"
    steps = f"{step_name(data)}{'s' if window.last > window.first else ''} {window}"
    what = "" if worst.measure == "hand" else f" for the {MEASURE_WORDS[worst.measure]}"
    whose = f" of {worst.group}" if len(pools_of(data)) > 1 else ""
    others = f" and fails {counted(len(failed) - 1, 'other check')}" if failed[1:] else ""
    return f"{how}{what} in {_PLACES.get(name, f'the {name}')}{whose} ({steps}){others}"
