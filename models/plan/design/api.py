"""Designing the schedule that best tells two of a study's learners apart.

It chooses which learner is taken as true, searches, and compares what it finds with the study's lane.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from reachlab.models.errors import InputError, quoted
from reachlab.models.explore.api import focused, model_for
from reachlab.models.fields import tidied
from reachlab.models.numerals import counted
from reachlab.models.plan.design.drafts import Frame, first_block_of, sampler, scattered_channels, that_matter
from reachlab.models.plan.design.limits import MAX_STEPS, Limits, kinds_in
from reachlab.models.plan.design.results import SMALLEST_GAP, Design, LaneGap
from reachlab.models.plan.design.search import Contest, Search, Tick
from reachlab.models.presets.loading import load
from reachlab.models.progress import Progress, unreported
from reachlab.models.study.edits.places import changed, unused_name
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Block, Group
from reachlab.models.study.study import Study
from reachlab.models.study.values import model_in
from reachlab.models.trials.compiling import prepare_for_many
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.trials.simulation import simulate

NAME = "Designed"
_SAMPLED, _SAMPLES_CONFIRMED = 40, 4
_IMITATED = SMALLEST_GAP / 10
"""A learner that is followed this closely on random schedules is not worth a search."""
_LAST_REFITS = 3
"""The gaps that are reported are the least of this many thorough refits, each from other starts."""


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
    progress: Progress = unreported,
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
    return _searched(given if seed is None else changed(given, seed=seed), lane, (first, second), asked, progress)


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


def _searched(
    experiment: Experiment, lane: Group, models: tuple[Model, Model], limits: Limits, report: Progress = unreported
) -> Design:
    """The schedule within these limits that best tells the models apart, with the values that they have in the lane."""
    _require_refittable(models)
    paradigm, pair = experiment.paradigm, [model_in(lane, model) for model in models]
    frame = _frame(lane, limits, that_matter(limits.allowed_in(paradigm), pair))
    _prepare(experiment, lane, pair)
    contests = _contests(experiment, frame, pair, partial(report, 0))
    labels = {model.label for model in models}
    lane = changed(lane, parameters={label: own for label, own in lane.parameters.items() if label in labels})
    taken = {lane.name, *(group.name for group in experiment.groups)}
    name = unused_name(NAME, taken) if NAME in taken else NAME

    while contests:
        draft = Search(experiment, frame, contests).best(report)
        group = changed(lane, name=name, sequence=frame.filled(draft))
        after = _compared(experiment, group, contests, partial(report, 1))
        if after.rms >= SMALLEST_GAP * paradigm.scale:
            before = _compared(experiment, lane, contests, partial(report, 1))
            if limits.change and after.gap <= before.gap * (1 + 1e-6):
                gap = paradigm.amount(before.rms, 2)
                raise InputError(f"no allowed change was found that widens the gap of {gap} RMS")
            return Design(
                models=models, after=after, before=before, trials_per_step=experiment.trials_per_step,
                seed=experiment.seed,
            )  # fmt: skip
        del contests[after.refits.index(after.nearest)]
    raise InputError(_alike(experiment, frame, pair, limits, partial(report, 1)))


def _require_refittable(models: Sequence[Model]) -> None:
    for model in models:
        if model.learner.samples:
            raise InputError(
                f"{model.title} samples, so it is too slow for the thousands of refits in a search, and one that "
                "stopped short would pass for a gap; choose two learners that do not sample"
            )
    if models[0].label == models[1].label:
        raise InputError(f"both learners are {models[0].title}; choose two that differ")


def _frame(lane: Group, limits: Limits, kinds: Sequence[str]) -> Frame:
    blocks = [index for index, item in enumerate(lane.sequence) if item.steps]
    if not blocks:
        raise InputError(f"{quoted(lane.name)} has no blocks to improve on; add one, or choose another group")
    if lane.steps > MAX_STEPS and (limits.change or limits.steps is None):
        raise InputError(f"{quoted(lane.name)} has {lane.steps:,} steps, and a design at most {MAX_STEPS:,}")
    paradigm, most = lane.paradigm, limits.most_blocks(lane)
    largest = tidied(limits.largest_in(paradigm) / paradigm.scale)
    if not limits.change:
        effector, channels = first_block_of(lane.sequence).effector, scattered_channels(lane.sequence)
        whole = Block(effector=effector, steps=limits.steps or lane.steps, **channels)
        return Frame((whole,), (0,), kinds, largest, most, paradigm)
    if limits.change[-1] > len(blocks):
        raise InputError(f"{quoted(lane.name)} has no block {limits.change[-1]}; its last is {len(blocks)}", ["change"])
    if limits.steps not in (None, lane.steps):
        raise InputError(f"a lane keeps its {lane.steps:,} steps when only some of its blocks change", ["steps"])
    places = tuple(blocks[number - 1] for number in limits.change)
    if (kept := len(blocks) - len(places)) >= most:
        cause = f"the lane keeps {counted(kept, 'block')} and the marked ones need another"
        raise InputError(f"{cause}; allow at least {kept + 1}, or mark more", ["blocks"])
    return Frame(lane.sequence, places, kinds, largest, most - kept, paradigm)


def _prepare(experiment: Experiment, lane: Group, pair: Sequence[Model]) -> None:
    """Refuses a learner that is undefined in the lane, and has both compiled."""
    group = _plain(experiment, lane)
    for model in pair:
        simulate(group, model)
        prepare_for_many(model.learner)
        if len(set(schedule_of(group).steps["target"])) > 1:
            prepare_for_many(model.learner, directed=True)


def _plain(experiment: Experiment, group: Group) -> Group:
    """The group as a contest meets it. Its own values are in the contest's models already."""
    return experiment.stepped(Group(name=group.name, sequence=group.sequence))


def _contests(experiment: Experiment, frame: Frame, pair: Sequence[Model], tick: Tick) -> list[Contest]:
    """One for each learner that the other fails to imitate on some random schedule."""
    random = Random(experiment.seed)
    drawn = (Group(name=NAME, sequence=frame.filled(frame.drawn(random))) for _ in range(_SAMPLED))
    samples = [experiment.stepped(group) for group in drawn]
    examples = [experiment.stepped(sampler(frame.kinds, frame.paradigm, frame.max_rotation)), *samples[:2]]
    contests = (Contest(truth, rival, examples) for truth, rival in (pair, pair[::-1]))
    return [contest for contest in contests if _differs(contest, samples, experiment.seed, tick)]


def _differs(contest: Contest, samples: Sequence[Group], seed: int, tick: Tick) -> bool:
    schedules, imitated = {group: schedule_of(group) for group in samples}, _IMITATED * samples[0].paradigm.scale
    if all(contest.goal(schedule) is None for schedule in schedules.values()):
        raise InputError(f"{contest.truth.title} runs away or is undefined on these schedules; change its values")
    for _ in range(_SAMPLES_CONFIRMED):
        estimates = {group: contest.estimate(schedule, imitated) for group, schedule in schedules.items()}
        widest = max(estimates, key=estimates.__getitem__)
        if estimates[widest] <= imitated:
            return False
        if contest.confirm(widest, seed, tick).rms > imitated:
            return True
    return False


def _compared(experiment: Experiment, group: Group, contests: Sequence[Contest], tick: Tick) -> LaneGap:
    plain, refits = _plain(experiment, group), []
    for contest in contests:
        seeds = ((experiment.seed + later) % 2**32 for later in range(1, _LAST_REFITS + 1))
        refits.append(min((contest.confirm(plain, seed, tick) for seed in seeds), key=lambda r: r.rms))
    return LaneGap(group=group, refits=tuple(refits))


def _alike(experiment: Experiment, frame: Frame, pair: Sequence[Model], limits: Limits, tick: Tick) -> str:
    """Says that two learners cannot be told apart, and what else would make them differ."""
    paradigm, helpful = frame.paradigm, []
    words, allowed = kinds_in(paradigm), limits.allowed_in(paradigm)
    for kind in that_matter(words, pair):
        if kind not in allowed and _contests(experiment, replace(frame, kinds=[*frame.kinds, kind]), pair, tick):
            helpful.append(words[kind])
    remedy = f"; they differ once you allow {' or '.join(helpful)}" if helpful else ""
    return (
        f"{pair[0].title} and {pair[1].title} cannot be told apart within these limits: refitted, each follows the "
        f"other to within {paradigm.stated(SMALLEST_GAP * paradigm.scale, 2)} RMS{remedy}"
    )
