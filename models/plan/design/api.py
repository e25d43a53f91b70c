"""Designing the schedule that best tells two of a study's learners apart."""

from collections.abc import Sequence

from reachlab.models.errors import InputError
from reachlab.models.explore.api import focused, model_for
from reachlab.models.plan.design.designing import design_of
from reachlab.models.plan.design.limits import Limits
from reachlab.models.plan.design.results import Design
from reachlab.models.presets.loading import load
from reachlab.models.progress import Report, unreported
from reachlab.models.study.edits.places import changed, unused_name
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Block, Group
from reachlab.models.study.study import Study


def design(
    models: Sequence[str | Model] = (),
    study: Study | None = None,
    *,
    group: str | None = None,
    steps: int | None = None,
    max_rotation: float | None = None,
    allow: str | Sequence[str] | None = None,
    blocks: int | None = None,
    change: int | str | Sequence[int] = (),
    seed: int | None = None,
    progress: Report = unreported,
) -> Design:
    """The schedule that leaves the widest gap between two learners, once one has been refitted to the other.

    `models` are labels in the study, learners' names or Models; by default the study's two. The schedule has so many
    `steps` in at most so many `blocks`, of the kinds in `allow`, with perturbations up to `max_rotation` in the study's
    unit. With `change`, only those blocks of the lane may change. The result is compared with the study's selected lane
    or `group`, and without a study with `rebound`, scaled to the same limits. Its `needed()` counts the people.
    """
    asked = changed(Limits(), steps=steps, max_rotation=max_rotation, allow=allow, blocks=blocks, change=change or ())
    if isinstance(models, Study):
        raise InputError('give the two learners first and then the study: design(["two_rate", "single_rate"], study)')
    given = Study(groups=(_rebound(asked),)) if study is None else study
    lane = focused(given, group=group).selected_group
    if lane is None:
        raise InputError("there is no lane to improve on yet; add a group with at least one block")
    chosen = [models] if isinstance(models, str | Model) else list(models or (study.models if study else ()))
    if len(chosen) != 2:
        raise InputError(f"give two learners to tell apart, not {len(chosen)}", ["model"])
    first, second = (model_for(given, each) for each in chosen)
    if first.label == second.label and first != second:
        second = changed(second, label=unused_name(second.label, [first.label]))
    return design_of(given if seed is None else changed(given, seed=seed), lane, (first, second), asked, progress)


def _rebound(limits: Limits) -> Group:
    """The preset's lane, stretched to these steps and this rotation."""
    lane = load("rebound").groups[0]
    blocks = [item for item in lane.sequence if isinstance(item, Block)]
    steps, largest = limits.steps or lane.steps, max(abs(block.rotation) for block in blocks)
    lengths = [max(block.steps * steps // lane.steps, 1) for block in blocks]
    lengths[lengths.index(max(lengths))] += steps - sum(lengths)
    scaled = (
        changed(block, steps=length, rotation=block.rotation / largest * limits.largest_in(lane.paradigm))
        for block, length in zip(blocks, lengths, strict=True)
    )
    return changed(lane, sequence=tuple(scaled))
