"""The measures that a sweep can map: one number in the study's unit for each run of a group."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array, Records
from reachlab.models.learners.learner import Learner
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.edits.places import put
from reachlab.models.study.sequence import Block, Group, Table, stretches_in, written_blocks
from reachlab.models.trials import contrasts
from reachlab.models.trials.measures import direction, early_error, late_error, naive_group
from reachlab.models.trials.schedule import Schedule, schedule_of
from reachlab.models.trials.simulation import run_batch


@dataclass(frozen=True, eq=False)
class Runs:
    """Some sets of parameters in one group."""

    learner: Learner
    schedule: Schedule
    records: Records
    seed: int

    @cached_property
    def result(self) -> dict[str, Array]:
        return run_batch(self.learner, self.schedule, self.records, self.seed)


@dataclass(frozen=True)
class Score:
    label: str
    meaning: str
    score: Callable[[Runs, int], Array]
    """Of the block with this index after repeats."""
    suits: Callable[[Block | Table], bool] | None
    """The blocks that it makes most sense of; None if it does not look at the group at all."""
    diverging: bool = False
    needs: str = ""
    """What a group must have for it to mean anything."""

    @property
    def of_a_block(self) -> bool:
        return self.suits is not None


def _savings(batch: Runs, index: int) -> Array:
    naive = replace(batch, schedule=schedule_of(naive_group(batch.schedule, index)))
    return early_error(naive.result["error"], naive.schedule) - early_error(
        batch.result["error"], batch.schedule, index
    )


def _adaptation(batch: Runs) -> tuple[Array, float]:
    """The adaptation on every step, signed so that the group's first rotation is positive, and that sign."""
    blocks = batch.schedule.blocks
    sign = direction(next((block for block in blocks if block.angle and _guided(block)), blocks[0]))
    return sign * batch.result["prediction"], sign


def _peak(batch: Runs, index: int) -> Array:
    return _adaptation(batch)[0][..., batch.schedule.span(index)].max(axis=-1)


def _recovery(batch: Runs, index: int) -> Array:
    """The largest rise of adaptation above both zero and its lowest so far. Decay from either side scores 0."""
    (adaptation, sign), span = _adaptation(batch), batch.schedule.span(index)
    # The step before counts, so that recovery over a break does too, unless that step itself trained this way.
    untrained = span.start > 0 and sign * batch.schedule.angles[span.start - 1] <= 0
    regained = adaptation[..., span.start - 1 if untrained else span.start : span.stop].clip(min=0)
    return (regained - np.minimum.accumulate(regained, axis=-1)).max(axis=-1)


def _miss(batch: Runs, _: int) -> Array:
    return contrasts.miss(contrasts.predicted(batch.learner, batch.records, batch.seed))


def _guided(block: Block | Table) -> bool:
    return bool(block.feedbacks & {"full", "flashes"})


def _untaught(block: Block | Table) -> bool:
    """Whether it shows no error to learn from."""
    return not _guided(block) and not ("clamp" in block.feedbacks and block.angle)


SCORES = {
    "early_error": Score(
        "early error", "The mean error of the block's first six steps, which is above 0 if the hand falls short.",
        lambda batch, index: early_error(batch.result["error"], batch.schedule, index), _guided,
    ),
    "late_error": Score(
        "late error", "The mean error of the block's last six steps, which is above 0 if the hand falls short.",
        lambda batch, index: late_error(batch.result["error"], batch.schedule, index), _guided,
    ),
    "savings": Score(
        "savings", "A naive learner's early error in the block, minus this one's.", _savings, _guided, diverging=True
    ),
    "recovery": Score(
        "recovery", "How far adaptation to the first perturbation comes back in the block. Plain decay scores 0.",
        _recovery, _untaught, needs="a block with a clamp at 0, a channel or no feedback",
    ),
    "rebound": Score(
        "peak adaptation", "The most adaptation to the group's first perturbation in the block, kept or regained.",
        _peak, lambda block: not _guided(block), diverging=True, needs="a block with a clamp, a channel or no feedback",
    ),
    "miss": Score(
        "miss on the human contrasts",
        "The root mean square distance from the nine contrasts of Krakauer et al. 2006, in their own groups.",
        _miss, None,
    ),
}  # fmt: skip
"""Each name is also in `view.MeasureName`, for the study file, and in `common.OWN_USE`, which no parameter takes."""


def measures_in(paradigm: Paradigm) -> dict[str, Score]:
    """The contrasts of Krakauer et al. are for rotations."""
    return {name: each for name, each in SCORES.items() if each.of_a_block or paradigm.is_rotation}


def measured_block(group: Group, measure: Score, number: int | None) -> tuple[int, int]:
    """The block's number as written, from 1, and the index after repeats of its last pass.

    Without a `number` it is the last block that suits the measure, or failing that the last of all.
    """
    blocks = list(written_blocks(group.sequence))
    if number is None:
        suited = [n for n, (_, block) in enumerate(blocks, 1) if measure.suits and measure.suits(block)]
        if measure.needs and not suited:
            raise InputError(f"{measure.label} needs {measure.needs}, and {quoted(group.name)} has none")
        number = max(suited, default=len(blocks))
    if not 1 <= number <= len(blocks):
        raise InputError(f"{quoted(group.name)} has no block {number}; give 1 to {len(blocks)}", ["block"])
    place, _ = blocks[number - 1]
    marked = Block(effector="arm", rotation=0, steps=1)
    passes = stretches_in(put(group, place, marked).sequence)
    return number, max(index for index, item in enumerate(passes) if item is marked)
