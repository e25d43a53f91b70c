"""The result of planning a study: its answer in a sentence, and the numbers behind that."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.analysis.participants import Participants
from reachlab.models.analysis.power import WANTED, Curve, first_size
from reachlab.models.analysis.questions import Contrast, InWindow
from reachlab.models.fields import Array
from reachlab.models.study.study import Study


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    study: Study
    """It holds the true learners and the seed, and travels in the plan's figures."""
    people: Participants
    participants: int
    """The planned number in each group."""
    repeats: int
    reach: range
    """The numbers of participants a group that may be the answer."""
    needed: int | None
    """The participants a group for 80% power, whichever learner is true. None if none within reach would do."""
    curves: Mapping[str, Curve]
    """By the true learner's label, the power for the plan's question."""
    recovery: Mapping[str, Mapping[str, tuple[Array, Array]]]
    """By model and parameter: each simulated participant's true and fitted value."""
    contrast: Contrast | None = None
    """The difference between groups that is asked about. Without one, the question is which learner is true."""
    wins: Array = field(default_factory=lambda: np.empty((0, 0, 0)))
    """(true learner, size, learner): the share of studies in which that learner is the clear winner."""
    detected: Array | None = None
    """(true learner, size): the share of studies in which two groups differ, by default in their early error."""
    difference: float | None = None
    """The first group's true mean minus the second's, in the window or the parameter."""
    twins: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def labels(self) -> list[str]:
        return list(self.curves)

    @property
    def titles(self) -> dict[str, str]:
        """What people see each model called, by its label."""
        return {model.label: model.title for model in self.study.models}

    @property
    def sizes(self) -> tuple[int, ...]:
        """Participants in each group."""
        return self.curves[self.labels[0]].sizes

    @property
    def shown(self) -> slice:
        """Of `sizes`, all but those too small for a verdict to be tested, whose power is not comparable."""
        return slice(0 if self.contrast else bisect_left(self.sizes, self.reach[0]), None)

    @property
    def power(self) -> Array:
        """(true learner, size): the share of studies that name the true learner, or that find the difference."""
        return np.array([curve.power for curve in self.curves.values()])

    @property
    def confusion(self) -> Array:
        """(true, named): the share of studies at the planned size. The rest of a row have no clear winner."""
        return np.empty((0, 0)) if self.contrast else self.wins[:, self.sizes.index(self.participants)]

    @property
    def outcomes(self) -> Array:
        """`confusion`, with one more column for the studies that have no clear winner."""
        return np.column_stack([self.confusion, np.maximum(1 - self.confusion.sum(axis=1), 0)])

    @property
    def needed_interval(self) -> tuple[int | None, int | None]:
        """Where the two edges of the weakest curve's band have enough power."""
        within = np.isin(self.sizes, self.reach)
        sizes, curves = np.array(self.sizes)[within].tolist(), self.curves.values()
        fewest = first_size(sizes, np.min([curve.high[within] for curve in curves], axis=0))
        return fewest, first_size(sizes, np.min([curve.low[within] for curve in curves], axis=0))

    @property
    def answer(self) -> str:
        if self.twins:
            first, second = (self.titles[label] for label in self.twins[0])
            return f"No number of participants tells {first} from {second}: they are one model on this schedule."
        if self.contrast:
            first, second = (group.name for group in self.contrast.groups)
            if self.difference == 0:
                return f"{first} and {second} do not differ in {self.contrast}, so there is nothing to find."
            aim = f"to find that {first} and {second} differ in {self.contrast}"
        else:
            *others, last = self.titles.values()
            aim = (
                f"to tell {others[0]} from {last}"
                if len(others) == 1
                else f"to tell {', '.join(others)} and {last} apart"
            )
        if self.needed is None:
            return f"Even {self.reach[-1]} participants a group do not give {WANTED:.0%} power {aim}."
        return f"{self.needed} participants a group give {WANTED:.0%} power {aim}."

    @property
    def detail(self) -> str:
        """How sure the answer is, the power at the planned size, and the size of the difference."""
        if self.difference == 0:
            return "Give one of them a value of its own. Until then, the curve shows only false alarms."
        if self.twins:
            advice = "Leave one of the two out" if len(self.labels) > 2 else "Choose other learners"
            return f"{advice}, or design a schedule that parts them."
        fewest, most = self.needed_interval
        parts = []
        if self.needed and fewest != most:
            span = f"{fewest} to {most}" if most else f"{fewest} or more"
            parts.append(f"The simulation's own error allows {span}.")
        planned = self.power[:, self.sizes.index(self.participants)]
        weakest = f" if {self.titles[self.labels[planned.argmin()]]} is true" if np.ptp(planned) else ""
        parts.append(f"With {self.participants:,} a group the power is {planned.min():.0%}{weakest}.")
        if self.participants not in self.sizes[self.shown]:
            parts.append("A verdict on so few is not tested, and speaks only for them.")
        if self.difference is not None:
            size = f"{self.difference:z.2f}°" if isinstance(self.contrast, InWindow) else f"{self.difference:.3g}"
            parts.append(f"The true difference is {size.replace('-', '−')}.")
        return " ".join(parts)

    def table(self) -> pd.DataFrame:
        """A row for each true learner and size: the power with its interval, and the share that each learner wins."""
        parts = []
        for true, (label, curve) in enumerate(self.curves.items()):
            columns: dict[str, Any] = {"true_model": label, "participants": curve.sizes}
            if not self.contrast:
                columns |= {f"{name}_wins": wins for name, wins in zip(self.labels, self.wins[true].T, strict=True)}
            if self.detected is not None:
                columns["groups_differ"] = self.detected[true]
            parts.append(pd.DataFrame(columns | {"power": curve.power, "low": curve.low, "high": curve.high}))
        return pd.concat(parts, ignore_index=True)

    def document(self) -> dict[str, Any]:
        def by_label(rows: Any) -> dict[str, Any]:
            return dict(zip(self.labels, rows, strict=False))

        power = {
            "participants": list(self.sizes),
            "true_model_wins": {} if self.contrast else by_label(self.power.tolist()),
            **({} if self.detected is None else {"groups_differ": by_label(self.detected.tolist())}),
            "low": {label: curve.low.tolist() for label, curve in self.curves.items()},
            "high": {label: curve.high.tolist() for label, curve in self.curves.items()},
        }
        recovery = {
            label: {name: recovered(*pair) for name, pair in parameters.items()}
            for label, parameters in self.recovery.items()
        }
        return {
            "answer": self.answer,
            "needed": self.needed,
            "needed_interval": list(self.needed_interval) if self.needed else None,
            "simulated": {"participants": self.participants, **asdict(self.people), "repeats": self.repeats},
            "recovery": recovery,
            "confusion": by_label(map(by_label, self.confusion.tolist())),
            "power": power,
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return self.answer


def recovered(true: Array, fitted: Array) -> dict[str, float | None]:
    """How well the fitted values match the true. The correlation is None where either is constant."""
    correlation = float(np.corrcoef(true, fitted)[0, 1]) if np.ptp(true) and np.ptp(fitted) else None
    error = fitted - true
    return {"correlation": correlation, "bias": float(error.mean()), "rmse": float(np.sqrt(np.mean(error**2)))}
