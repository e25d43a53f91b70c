"""Which learner explains the data, judged by the evidence of each one's population fit, and where it falls short.

A fit checks itself in each window, by setting what its reported values predict beside what people did.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy.special import ndtr, stdtrit

from reachlab.models.data.recordings import Data, mean_of, standard_error_of
from reachlab.models.data.summaries.groups import pooled_groups
from reachlab.models.data.summaries.windows import Window, step_name, usual_windows
from reachlab.models.fields import Array
from reachlab.models.fit.matching import MAX_STEPS, match
from reachlab.models.fit.population import PopulationFit
from reachlab.models.numerals import counted, joined_with_and, p_value
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study

CLEAR = 3
"""A lead in log evidence that counts as strong: odds of 20 to 1."""
FEWEST_TO_TEST = 6
"""With fewer participants, ranks give no test at 5%."""
NONE_EXPLAINS = "None of these learners explains the data: none beats a baseline that does not learn"
LEFT_OUT = "is left out of the verdict, because its likelihood varies with the seed."
SAME_DEGREES = 1.0
"""Two fitted curves agree if they are nowhere further apart than this."""
_MATCHED_SHARE = 0.025
"""The RMS gap that a refit may leave, as a share of the curves' own RMS: 0.5° for a usual rotation."""

_MOST_FOR_EXACT = 100

NOTABLE_DEGREES = 1.0
"""A smaller miss is not worth a word, however many people make it certain."""
MEASURE_WORDS = {"hand": "reaches", "aim_report": "aim reports", "probe": "probes"}
_PLACES = {"early": "early learning", "late": "late learning", "relearning": "relearning"}


@dataclass(frozen=True, eq=False)
class Verdict:
    entrants: Sequence[PopulationFit]
    """Each learner's fit to the same participants."""
    baseline: PopulationFit

    @cached_property
    def ranked(self) -> list[PopulationFit]:
        """By summed evidence, the highest first."""
        return sorted(self.entrants, key=lambda each: -each.evidence.sum())

    @property
    def leader(self) -> PopulationFit:
        return self.ranked[0]

    @cached_property
    def explains(self) -> bool:
        """Whether any learner beats no learning."""
        return any(_is_clear(each.evidence - self.baseline.evidence) for each in self.ranked)

    @cached_property
    def unconverged(self) -> list[PopulationFit]:
        return [each for each in (*self.ranked, self.baseline) if not each.converged]

    @cached_property
    def twins(self) -> list[PopulationFit]:
        """The rivals that are the same model as the leader on this schedule."""
        return [each for each in self.ranked[1:] if are_one_model(self.leader, each)]

    @cached_property
    def winner(self) -> str | None:
        clear = clear_winner(np.array([each.evidence for each in self.ranked]), self.baseline.evidence) == 0
        return self.leader.label if clear and not self.unconverged and not self.twins else None

    def finding(self, names: Mapping[str, str]) -> str:
        """The answer, as a sentence without its full stop. The learners are called by these names."""
        if self.unconverged:
            which = joined_with_and([names.get(each.label, "no learning") for each in self.unconverged])
            return f"No verdict: the fit of {which} did not converge"
        if not self.explains:
            return NONE_EXPLAINS
        first = names[self.leader.label]
        alike = joined_with_and([names[each.label] for each in (self.leader, *self.twins)])
        if self._unbeaten:
            rivals = [names.get(each.label, "no learning") for each in (self.leader, *self.twins, *self._unbeaten)]
            return f"No clear winner between {joined_with_and(rivals)}"
        if self.twins:
            best = ", which explains the data best" if self._rivals else ""
            return f"No clear winner: {alike} are one model on this schedule{best}"
        return f"{first} explains the data best" if self._rivals else f"{first} explains the data"

    def grounds(self, names: Mapping[str, str]) -> str:
        """The leader's evidence against that of its nearest rival."""
        if self.unconverged:
            return "Fix some of its parameters, or narrow their bounds."
        rival = (self._unbeaten or self._rivals or [self.baseline])[0] if self.explains else self.baseline
        leads = self.leader.evidence - rival.evidence
        side = "above" if leads.sum() >= 0 else "below"
        text = f"The log evidence of {names[self.leader.label]} is {abs(leads.sum()):,.1f} {side} that of "
        text += names.get(rival.label, "no learning")
        if len(leads) > 1:
            text += f", and higher for {(leads > 0).sum():,} of {len(leads):,} participants"
        if len(leads) < FEWEST_TO_TEST:
            return f"{text}. This speaks only for the {counted(len(leads), 'participant')} fitted."
        return f"{text} (Wilcoxon {p_value(min(2 * signed_rank_p(leads), 2 * signed_rank_p(-leads), 1))})."

    @cached_property
    def _rivals(self) -> list[PopulationFit]:
        return [each for each in self.ranked[1:] if each not in self.twins]

    @cached_property
    def _unbeaten(self) -> list[PopulationFit]:
        return [each for each in (*self._rivals, self.baseline) if not _is_clear(self.leader.evidence - each.evidence)]


def competes(model: Model) -> bool:
    """Whether a learner enters verdicts and plans. `LEFT_OUT` says why one that samples does not."""
    return not model.learner.samples


def _is_clear(leads: Array) -> bool:
    """Whether participants' leads in log evidence add up to enough, and pass a two-sided Wilcoxon test at 5%."""
    return bool(leads.sum() >= CLEAR and (len(leads) < FEWEST_TO_TEST or signed_rank_p(leads) < 0.025))


def clear_winner(evidence: Array, baseline: Array) -> int | None:
    """Of (learners, participants), the row that clearly beats every other and the baseline."""
    best = int(evidence.sum(axis=1).argmax())
    rivals = (*(each for row, each in enumerate(evidence) if row != best), baseline)
    return best if all(_is_clear(evidence[best] - each) for each in rivals) else None


def are_one_model(first: PopulationFit, second: PopulationFit) -> bool:
    """Whether their fitted curves agree, and each can also be refitted to give the other's usual curves.

    The evidence would choose between such learners by their priors alone. A learner that merely contains another
    agrees with it on the other's data, and fails the second test.
    """
    assert first.model and second.model
    paradigm = first.sample.paradigm
    if np.nanmax(np.abs(first.typical_curves - second.typical_curves)) > SAME_DEGREES * paradigm.scale:
        return False
    lanes = [each.lane for each in first.sample.recordings]
    steps = np.cumsum([lane.steps for lane in lanes])
    lanes = [lane for lane, so_far in zip(lanes, steps, strict=True) if so_far <= MAX_STEPS]
    simpler, richer = (each.usual_model for each in sorted((first, second), key=lambda each: len(each.free)))
    gaps = (match(Study(paradigm=paradigm), *pair, lanes).after for pair in ((simpler, richer), (richer, simpler)))
    allowed = _MATCHED_SHARE * np.sqrt(np.nanmean(first.typical_curves[:, 0] ** 2))
    return bool(lanes) and all(gap < allowed for gap in gaps)


def signed_rank_p(differences: Array) -> float:
    """Wilcoxon's one-sided p for differences above zero. A plan asks thousands of times, too often for SciPy's."""
    differences = differences[differences != 0]
    count = len(differences)
    against = int((np.flatnonzero(differences[np.abs(differences).argsort()] < 0) + 1).sum())
    if count <= _MOST_FOR_EXACT:
        return float(_signed_rank_tails(count)[against])
    return float(ndtr((against + 0.5 - count * (count + 1) / 4) / np.sqrt(count * (count + 1) * (2 * count + 1) / 24)))


@lru_cache(maxsize=_MOST_FOR_EXACT + 1)
def _signed_rank_tails(count: int) -> Array:
    """For each sum, the chance that a random subset of the ranks adds up to no more."""
    chances = np.ones(1)
    for rank in range(1, count + 1):
        chances = (np.append(chances, np.zeros(rank)) + np.append(np.zeros(rank), chances)) / 2
    return chances.cumsum()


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
    for pool in pooled_groups(data):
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


def failed_checks(checks: Sequence[Check], scale: float) -> list[Check]:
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
    whose = f" of {worst.group}" if len(pooled_groups(data)) > 1 else ""
    others = f" and fails {counted(len(failed) - 1, 'other check')}" if failed[1:] else ""
    return f"{how}{what} in {_PLACES.get(name, f'the {name}')}{whose} ({steps}){others}"
