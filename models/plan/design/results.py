"""A design that was found, beside the lane that it improves on."""

from dataclasses import dataclass

import numpy as np

from reachlab.models.fields import Frozen, Seed
from reachlab.models.paradigms import Paradigm
from reachlab.models.progress import Progress, part_of, unreported
from reachlab.models.study.edits.designed_lanes import with_designed_lane
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.study.view import Population
from reachlab.models.trials.schedule import schedule_of

SMALLEST_GAP = 0.1
"""Degrees of RMS. Learners that come nearer than this count as the same, since no study could tell them apart."""


@dataclass(frozen=True)
class Needed:
    """By the label of the learner that is true, the participants for 80% power; None where 200 would not do."""

    before: dict[str, int | None]
    after: dict[str, int | None]
    saves_people: bool
    """Whether the design needs fewer to cover either learner, by more than the simulation's own error."""


class Refit(Frozen):
    truth: Model
    rival: Model
    """With the values that bring it nearest to the truth."""
    rms: float
    """Of what is left between their predictions on the steps that are measured, in the study's unit."""


class LaneGap(Frozen):
    """What one lane leaves between two learners."""

    group: Group
    refits: tuple[Refit, ...]
    """One for each learner that the other cannot imitate."""

    @property
    def nearest(self) -> Refit:
        return min(self.refits, key=lambda refit: refit.rms)

    @property
    def rms(self) -> float:
        """The narrower gap."""
        return self.nearest.rms

    @property
    def gap(self) -> float:
        """The same as a sum of squares over the steps, to which the evidence from one participant is proportional."""
        return self.rms**2 * int(schedule_of(self.group).measured.sum())


class Design(Frozen):
    models: tuple[Model, Model]
    """At their own values."""
    after: LaneGap
    before: LaneGap
    trials_per_step: int
    seed: Seed

    @property
    def group(self) -> Group:
        """The schedule that was found."""
        return self.after.group

    @property
    def paradigm(self) -> Paradigm:
        return self.group.paradigm

    @property
    def ratio(self) -> float | None:
        """Its gap as a multiple of the earlier lane's; None if that lane cannot tell the learners apart."""
        return self.after.gap / self.before.gap if self.before.rms >= SMALLEST_GAP * self.paradigm.scale else None

    @property
    def study(self) -> Study:
        """The schedule that was found and then the earlier lane, as the workbench is to show them."""
        fields = {"models": self.models, "trials_per_step": self.trials_per_step, "seed": self.seed}
        fields, view = fields | {"paradigm": self.paradigm}, {"panels": ("hand", "error", "state")}
        return self.added_to(Study.model_validate({"groups": (self.before.group,), "view": view, **fields}))

    def added_to(self, study: Study) -> Study:
        """The study with this schedule in view, under the two learners that come nearest on it."""
        return with_designed_lane(study, self.group, self.models, self.after.nearest.rival)

    def needed(self, people: Population | None = None, progress: Progress = unreported) -> Needed:
        """The participants that a plan finds each lane to need. It simulates and fits studies, and so takes a while."""
        from reachlab.models.fit.workers import Workers  # these import SciPy and pandas
        from reachlab.models.plan.assumptions import people_of
        from reachlab.models.plan.fitted import participants_needed

        study, labels = self.study, [model.label for model in self.models]
        people = people or people_of(study, study.view.plan)
        before, after = (
            participants_needed(study.stepped(lane.group), self.models, people, self.seed, Workers.reporting(report))
            for lane, report in ((self.before, part_of(progress, 0, 2)), (self.after, part_of(progress, 1, 2)))
        )
        old, new = (
            np.array([[size or np.inf for size in each] for each in lane]).max(axis=0) for lane in (before, after)
        )
        (needed, fewest, _), (now, _, most) = old, new
        counts = ({label: each[0] for label, each in zip(labels, lane, strict=True)} for lane in (before, after))
        return Needed(next(counts), next(counts), bool(now < fewest and most < needed))

    @property
    def headline(self) -> str:
        """The gaps, in a sentence."""
        earlier, now = f"“{self.before.group.name}”", f"{self.paradigm.amount(self.after.rms, 2)} RMS"
        if self.ratio is None:
            truth, rival = self.before.nearest.truth.title, self.before.nearest.rival.title
            return f"The design leaves a gap of {now}, whereas {rival} can imitate {truth} on {earlier}."
        times = f"{self.ratio:,.2f} times" if self.ratio < 10 else f"{self.ratio:,.0f} times"
        both = f"{now} against {self.paradigm.amount(self.before.rms, 2)}"
        return f"The design leaves {'only ' * (self.ratio < 1)}{times} the squared gap of {earlier}: {both}."

    @property
    def direction(self) -> str:
        """Which learner was taken as true."""
        if len(self.after.refits) == 2:
            return "Each learner was taken as true in turn with the other refitted, and the narrower gap counts."
        truth, rival = self.after.refits[0].truth.title, self.after.refits[0].rival.title
        return f"{truth} can imitate {rival}, so only the reverse is tried: {rival} is refitted to {truth}."

    def __repr__(self) -> str:
        return f"{self.headline} {self.direction} Whether it saves participants, needed() says."

    __str__ = __repr__
