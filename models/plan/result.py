"""A plan: its answer in a sentence, what that rests on, and the numbers behind it."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reachlab.models.fields import Array
from reachlab.models.study.study import Study
from reachlab.models.study.view import Population

ALPHA = 0.05
WANTED = 0.8
"""The power that counts as enough."""
MOST = 200
"""The most participants a group that a plan would ask for."""
ALWAYS = (4, 8, 16, 32)
"""The sizes that every plan reports."""
NO_EFFECT = "State the effect that you expect. Until then, the curve shows only false alarms."
PILOT = "pilot"
"""Stands for the true learner's label where no learner is simulated."""


@dataclass(frozen=True, eq=False)
class Curve:
    sizes: tuple[int, ...]
    power: Array
    low: Array
    high: Array
    """The 95% interval of the power at each size, for the error of simulating."""


class SampleSize(NamedTuple):
    """Where the power first reaches 80%, and where the two edges of its band do. None is out of reach."""

    needed: int | None
    fewest: int | None
    most: int | None

    @classmethod
    def of(cls, *curves: Curve) -> "SampleSize":
        """For all of these curves at once. They have the same sizes."""
        weakest = np.min([(each.power, each.high, each.low) for each in curves], axis=0)
        return cls(*(curves[0].sizes[enough.argmax()] if enough.any() else None for enough in weakest >= WANTED))


OUT_OF_REACH = SampleSize(None, None, None)


@dataclass(frozen=True)
class Basis:
    """The effect that an answer rests on, and where its parts came from."""

    difference: float
    difference_from: str
    sd: float
    sd_from: str
    effect_size: float | None
    """None where people do not differ at all."""
    text: str


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    study: Study
    """It holds the true learners and the plan's settings, and travels in the plan's figures."""
    aim: str
    """What the power is for, as in "to tell Single rate from Two rates"."""
    test: str
    """When a study succeeds, as in "Welch's test gives p < 0.05"."""
    participants: int
    """The planned number in each group."""
    reach: range
    """The numbers of participants a group that may be the answer."""
    size: SampleSize
    curves: Mapping[str, Curve]
    """By the true learner's label, the power for the plan's question."""
    method: str
    """How the power was found, in a sentence."""
    basis: Basis | None
    people: Population | None
    """Those who were simulated. None are, where a pilot gives the difference and the scatter."""
    hopeless: tuple[str, str] | None = None
    """Why no number would do, and what to do about it."""
    recovery: Mapping[str, Mapping[str, tuple[Array, Array]]] = field(default_factory=dict)
    """By model and parameter: each simulated participant's true and fitted value."""
    wins: Array | None = None
    """(true learner, size, learner): the share of studies in which that learner is the clear winner."""
    early: Array | None = None
    """(true learner, size): beside `wins`, the power to find that the first two groups differ in their early error."""
    notes: tuple[str, ...] = ()

    @property
    def question(self) -> str:
        return self.study.view.plan.question

    @property
    def needed(self) -> int | None:
        """The participants a group for 80% power, whichever learner is true. None if none within reach would do."""
        return self.size.needed

    @property
    def needed_interval(self) -> tuple[int | None, int | None]:
        return self.size.fewest, self.size.most

    @property
    def difference(self) -> float | None:
        """The first group or window minus the second."""
        return self.basis.difference if self.basis and self.question != "learners" else None

    @property
    def labels(self) -> list[str]:
        return list(self.curves)

    @property
    def titles(self) -> dict[str, str]:
        """What people see each true learner called, by its label."""
        known = {model.label: model.title for model in self.study.models}
        return {label: known.get(label, label) for label in self.curves}

    @property
    def sizes(self) -> tuple[int, ...]:
        """Participants in each group."""
        return self.curves[self.labels[0]].sizes

    @property
    def shown(self) -> slice:
        """Of `sizes`, all but those too small to be tested, whose power is not comparable."""
        return slice(bisect_left(self.sizes, self.reach[0]), None)

    @property
    def power(self) -> Array:
        """(true learner, size): the share of studies that name the true learner, or that find the difference."""
        return np.array([curve.power for curve in self.curves.values()])

    @property
    def confusion(self) -> Array:
        """(true, named): the share of studies at the planned size. The rest of a row have no clear winner."""
        return np.empty((0, 0)) if self.wins is None else self.wins[:, self.sizes.index(self.participants)]

    @property
    def outcomes(self) -> Array:
        """`confusion`, with one more column for the studies that have no clear winner."""
        return np.column_stack([self.confusion, np.maximum(1 - self.confusion.sum(axis=1), 0)])

    @property
    def counted(self) -> str:
        """What a size counts."""
        return "participants" if self.question == "change" else "participants a group"

    @property
    def answer(self) -> str:
        if self.hopeless:
            return self.hopeless[0]
        if self.needed is None:
            return f"Even {self.reach[-1]} {self.counted} do not give {WANTED:.0%} power {self.aim}."
        return f"{self.needed} {self.counted} give {WANTED:.0%} power {self.aim}."

    @property
    def detail(self) -> str:
        """The power at the answer and at the planned size, and how sure the answer is."""
        if self.hopeless:
            return self.hopeless[1]
        parts = [self._power_at(self.needed)] if self.needed else []
        if self.needed and self.size.fewest != self.size.most:
            span = f"{self.size.fewest} to {self.size.most}" if self.size.most else f"{self.size.fewest} or more"
            parts.append(f"The simulation's own error allows {span}.")
        if self.participants != self.needed:
            parts.append(self._power_at(self.participants, "the planned "))
        if self.question == "learners" and self.participants < self.reach[0]:
            parts.append("A verdict on so few is not tested, and speaks only for them.")
        return " ".join(parts)

    @property
    def people_in_words(self) -> str:
        return people_in_words(self.people, self.study) if self.people else ""

    @property
    def preregistration(self) -> str:
        """A paragraph that justifies the sample size. It is empty where no size would do."""
        if not self.needed or not self.basis:
            return ""
        power = self.power[:, self.sizes.index(self.needed)].min()
        whichever = ", whichever is true" if self.question == "learners" else ""
        parts = [
            f"We will test {self.needed} {self.counted}, which gives {_percent(power)} power {self.aim}{whichever}.",
            f"The result counts as found if {self.test}.",
            self.basis.text,
            self.people_in_words,
            self.method,
            "The calculation was made with reachlab.",
        ]
        return " ".join(filter(None, parts))

    def table(self) -> pd.DataFrame:
        """A row for each true learner and size: the power with its interval, and the share that each learner wins."""
        parts, differ = [], self._groups_differ
        for true, (label, curve) in enumerate(self.curves.items()):
            columns: dict[str, Any] = {"true_model": label, "participants": curve.sizes}
            if self.wins is not None:
                columns |= {f"{name}_wins": wins for name, wins in zip(self.labels, self.wins[true].T, strict=True)}
            if differ is not None:
                columns["groups_differ"] = differ[true]
            parts.append(pd.DataFrame(columns | {"power": curve.power, "low": curve.low, "high": curve.high}))
        return pd.concat(parts, ignore_index=True)

    def document(self) -> dict[str, Any]:
        def by_label(rows: Any) -> dict[str, Any]:
            return dict(zip(self.labels, rows, strict=False))

        power = {
            "participants": list(self.sizes),
            "power": by_label(self.power.tolist()),
            "true_model_wins": {} if self.wins is None else by_label(self.power.tolist()),
            **({} if self._groups_differ is None else {"groups_differ": by_label(self._groups_differ.tolist())}),
            "low": {label: curve.low.tolist() for label, curve in self.curves.items()},
            "high": {label: curve.high.tolist() for label, curve in self.curves.items()},
        }
        recovery = {
            label: {name: recovered(*pair) for name, pair in parameters.items()}
            for label, parameters in self.recovery.items()
        }
        people = self.people.model_dump() if self.people else {}
        return {
            "answer": self.answer,
            "needed": self.needed,
            "needed_interval": list(self.needed_interval) if self.needed else None,
            "basis": self.basis and asdict(self.basis),
            "preregistration": self.preregistration,
            "simulated": people | {"participants": self.participants, "repeats": self.study.view.plan.repeats},
            "recovery": recovery,
            "confusion": by_label(map(by_label, self.confusion.tolist())),
            "power": power,
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return self.answer

    @property
    def _groups_differ(self) -> Array | None:
        return {"learners": self.early, "change": None}.get(self.question, self.power)

    def _power_at(self, size: int, which: str = "") -> str:
        at = self.sizes.index(size)
        weakest = self.labels[self.power[:, at].argmin()]
        curve, true = self.curves[weakest], f" if {self.titles[weakest]} is true" if len(self.labels) > 1 else ""
        band = f" ({curve.low[at]:.0%} to {curve.high[at]:.0%})" if curve.high[at] - curve.low[at] > 0.1 else ""
        return f"With {which}{size:,} the power is {_percent(curve.power[at])}{band}{true}."


def _percent(power: float) -> str:
    """No study is certain to succeed."""
    return "over 99%" if power >= 0.995 else f"{power:.0%}"


def people_in_words(people: Population, study: Study) -> str:
    stated, spreads = study.paradigm.stated, sorted(people.spreads.values()) or [people.spread]
    spread = " to ".join(dict.fromkeys(f"{each:.2g}" for each in (spreads[0], spreads[-1])))
    return (
        f"The participants are simulated, with motor noise of {stated(people.noise, 3)}, planning noise of "
        f"{stated(people.planning_noise or 0, 2)}, offsets of {stated(people.offset or 0, 2)} and parameters "
        f"that differ between them with an SD of {spread} in log odds."
    )


def recovered(true: Array, fitted: Array) -> dict[str, float | None]:
    """How well the fitted values match the true. The correlation is None where either is constant."""
    correlation = float(np.corrcoef(true, fitted)[0, 1]) if np.ptp(true) and np.ptp(fitted) else None
    error = fitted - true
    return {"correlation": correlation, "bias": float(error.mean()), "rmse": float(np.sqrt(np.mean(error**2)))}
