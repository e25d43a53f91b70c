"""Which learner explains the data, judged by the evidence of each one's population fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.fit.matching import MAX_STEPS, match
from reachlab.models.fit.population import PopulationFit
from reachlab.models.fit.signed_ranks import signed_rank_p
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
        return any(is_clear(each.evidence - self.baseline.evidence) for each in self.ranked)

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
        return [each for each in (*self._rivals, self.baseline) if not is_clear(self.leader.evidence - each.evidence)]


def competes(model: Model) -> bool:
    """Whether a learner enters verdicts and plans. `LEFT_OUT` says why one that samples does not."""
    return not model.learner.samples


def is_clear(leads: Array) -> bool:
    """Whether participants' leads in log evidence add up to enough, and pass a two-sided Wilcoxon test at 5%."""
    return bool(leads.sum() >= CLEAR and (len(leads) < FEWEST_TO_TEST or signed_rank_p(leads) < 0.025))


def clear_winner(evidence: Array, baseline: Array) -> int | None:
    """Of (learners, participants), the row that clearly beats every other and the baseline."""
    best = int(evidence.sum(axis=1).argmax())
    rivals = (*(each for row, each in enumerate(evidence) if row != best), baseline)
    return best if all(is_clear(evidence[best] - each) for each in rivals) else None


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
