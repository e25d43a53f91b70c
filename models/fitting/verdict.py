"""Which learner explains the data, judged by each participant's own likelihood."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.fitting.matching import MAX_STEPS, match
from reachlab.models.fitting.people import FEWEST_TO_TEST, People
from reachlab.models.fitting.ranks import signed_rank_p
from reachlab.models.numerals import counted, p_value
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study

CLEAR = 6
"""A difference in an information criterion that counts as strong evidence."""
NONE_EXPLAINS = "None of these learners explains the data: none beats a baseline that does not learn."
LEFT_OUT = "is left out of the verdict, because its likelihood varies with the seed."
_SAME_LOG_LIKELIHOOD, _SAME_DEGREES = 1, 0.5


@dataclass(frozen=True, eq=False)
class Verdict:
    entrants: Sequence[People]
    """Each learner's fits to the same participants."""

    @cached_property
    def ranked(self) -> list[People]:
        """By summed AIC, the lowest first."""
        return sorted(self.entrants, key=lambda each: each.aic.sum())

    @cached_property
    def explaining(self) -> list[People]:
        """Those that beat the baseline, and that follow the data when they run on their own errors."""
        return [
            each
            for each in self.ranked
            if is_clear(each.baseline_aic - each.aic) and follows(each.found("free_run_gain"))
        ]

    @cached_property
    def leader(self) -> People:
        return (self.explaining or self.ranked)[0]

    @cached_property
    def twin(self) -> People | None:
        """A rival that is the same model as the leader on this schedule."""
        return next(iter(self._twins), None)

    @cached_property
    def winner(self) -> str | None:
        clear = self.explaining and not self._unbeaten and not self.twin
        return self.leader.model.label if clear else None

    def sentence(self, names: Mapping[str, str]) -> str:
        """The finding for two or more learners, which are called by these names."""
        if not self.explaining:
            return NONE_EXPLAINS
        first = names[self.leader.model.label]
        rivals = [each for each in self._rivals if each not in self._twins]
        unbeaten = [each for each in self._unbeaten if each in rivals]
        alike = " and ".join(names[each.model.label] for each in (self.leader, *self._twins))
        one_model = f"{alike} are one model on this schedule"
        if not rivals:
            return f"No clear winner: {one_model}."
        rival = (unbeaten or rivals)[0]
        leads, second = rival.aic - self.leader.aic, names[rival.model.label]
        if leads.sum() < 0:
            only = f"only {first} follows the data and beats a baseline"
            text = f"No clear winner: {second} has the lower AIC, but {only}"
        elif unbeaten:
            text = f"No clear winner: the AIC of {first} is {_lead_over(second, leads)}"
        elif self.twin:
            text = f"{one_model}, and it explains the data best: the AIC of {first} is {_lead_over(second, leads)}"
        else:
            text = f"{first} explains the data best: its AIC is {_lead_over(second, leads)}"
        if unbeaten:
            return f"{text}. {one_model}." if self.twin else f"{text}."
        if len(leads) < FEWEST_TO_TEST:
            return f"{text}. This speaks only for the {counted(len(leads), 'participant')} fitted."
        return f"{text}."

    @cached_property
    def _twins(self) -> list[People]:
        return [each for each in self._rivals if _are_one_model(self.leader, each)]

    @cached_property
    def _rivals(self) -> list[People]:
        return [each for each in self.ranked if each is not self.leader]

    @cached_property
    def _unbeaten(self) -> list[People]:
        return [each for each in self._rivals if not is_clear(each.aic - self.leader.aic)]


def competes(model: Model) -> bool:
    """Whether a learner enters verdicts and plans. `LEFT_OUT` says why one that samples does not."""
    return not model.learner.samples


def is_clear(leads: Array) -> bool:
    """Whether participants' leads in AIC add up to enough, and pass a two-sided Wilcoxon test at 5% in their favour."""
    if leads.sum() < CLEAR or len(leads) < FEWEST_TO_TEST:
        return bool(leads.sum() >= CLEAR)
    return signed_rank_p(leads) < 0.025


def follows(gains: Array) -> bool:
    """Whether participants' gains in squared error add up to a gain.

    No loss counts for more than the largest gain, or one person's unstable fit would outweigh everyone else's.
    """
    return bool(np.maximum(gains, -gains.max(initial=0)).sum() > 0)


def _lead_over(rival: str, leads: Array) -> str:
    text = f"{leads.sum():,.1f} below that of {rival}"
    if len(leads) > 1:
        text += f" in all, and lower for {(leads > 0).sum()} of {len(leads)} participants"
    if len(leads) < FEWEST_TO_TEST:
        return text
    return f"{text} (Wilcoxon {p_value(min(2 * signed_rank_p(leads), 2 * signed_rank_p(-leads), 1))})"


@lru_cache(maxsize=8)
def _are_one_model(first: People, second: People) -> bool:
    """Whether they fit most participants equally well, and each can be refitted to give the other's curves.

    AIC would choose between such learners by their numbers of parameters alone.
    """
    if np.median(np.abs(first.found("log_likelihood") - second.found("log_likelihood"))) > _SAME_LOG_LIKELIHOOD:
        return False
    lanes = list({person.lane.name: person.lane for person in first.members}.values())
    steps = np.cumsum([lane.steps for lane in lanes])
    lanes = [lane for lane, so_far in zip(lanes, steps, strict=True) if so_far <= MAX_STEPS]
    pairs = ((first.model, second.model), (second.model, first.model))
    return bool(lanes) and all(match(Study(), *pair, lanes).after < _SAME_DEGREES for pair in pairs)
