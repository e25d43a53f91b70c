"""Where an experiment's result lies, and the numbers that state it, with people's where they are published.

Experiments end in their test. So the last item of the sequences says what to measure, unless a paper does.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import nan
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reachlab.models.fields import Array
from reachlab.models.presets import krakauer
from reachlab.models.presets.findings import published_like
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Block, Group
from reachlab.models.trials.contrasts import CONTRASTS, CONTROLS, STANDARD_ERROR, Phase
from reachlab.models.trials.measures import WINDOW, direction
from reachlab.models.trials.schedule import schedule_of

_LATE = 10
_CONTEXT = 10
"""How many steps are shown before a test that is too short to stand alone."""
_MAX_RESTS = 6


class WeightedMean(NamedTuple):
    """The mean over some of a group's steps, counted from 0, times a weight."""

    group: str
    steps: range | NDArray[np.intp]
    weight: float = 1.0


class Datum(NamedTuple):
    """One number of a result: the sum of its terms. It belongs to the group of the first."""

    name: str
    terms: tuple[WeightedMean, ...]
    people: float = nan
    margin: float = nan
    """Half the length of the whisker on people's value."""
    direction: float = nan

    def of(self, curves: Mapping[str, Array]) -> float:
        return float(sum(term.weight * curves[term.group][term.steps].mean() for term in self.terms))


@dataclass(frozen=True)
class MainResult:
    signal: Literal["error", "prediction"]
    label: str
    meaning: str
    """In these, {what} stands for the signal's name and {step} for a step's."""
    data: tuple[Datum, ...]
    stretches: Mapping[str, range]
    """By group, the steps that deserve a closer look."""
    stretch: str = "The last block"
    first_time: Mapping[str, range] = field(default_factory=dict)
    """The steps in which a lone group had met its last block before."""
    first_sign: int = 0
    """That of the first perturbation, where the question is whether its memory shows."""
    people: str = ""
    """Where people's values come from, or else what people did."""

    @property
    def by_direction(self) -> bool:
        return not np.isnan(self.data[0].direction)


def main_result(experiment: Experiment, groups: Sequence[Group]) -> MainResult | None:
    """None where the groups end in different kinds of test, or in no test at all."""
    found = [_of_group(group, alone=len(groups) == 1) for group in groups]
    results = [each for each in found if each]
    if len(results) < len(groups) or len({each.meaning for each in results}) != 1:
        return None
    stretches = {name: steps for each in results for name, steps in each.stretches.items()}
    result = replace(results[0], data=tuple(datum for each in results for datum in each.data), stretches=stretches)
    if len({each.first_sign for each in results}) > 1:
        result = replace(result, first_sign=0)
    return _as_krakauer_printed(result, experiment, groups) or _as_published(result, experiment, groups) or result


def _of_group(group: Group, alone: bool) -> MainResult | None:
    schedule, name = schedule_of(group), group.name
    last, steps, end = schedule.blocks[-1], schedule.steps, len(schedule)
    if not isinstance(last, Block) or last.irregular or not schedule.angles.any():
        return None
    test = range(schedule.edges[-2], end)
    closer = {name: test if len(test) > _CONTEXT else range(max(test.start - _CONTEXT, 0), end)}
    stretch = "The last block" if len(test) > _CONTEXT else "The end of the experiment"

    def result(label: str, meaning: str, *data: Datum) -> MainResult:
        named = (
            datum._replace(name=", ".join(filter(None, [name * (not alone), datum.name])) or name) for datum in data
        )
        return MainResult("prediction", label, meaning, tuple(named), closer, stretch)

    def change(label: str, step: int) -> Datum:
        return Datum(label, (WeightedMean(name, range(step, step + 1)), WeightedMean(name, range(step - 1, step), -1)))

    unseen = last.feedback == "none"
    if alone and 0 < len(rests := _rests_within_training(group)) <= _MAX_RESTS:
        meaning = "The shift in {what} from the {step} before a rest to the {step} after it"
        found = result("shift in {what}", meaning, *(change(f"rest {n}", at) for n, at in enumerate(rests, 1)))
        around = range(max(rests[0] - 2 * _CONTEXT, 0), min(rests[0] + 2 * _CONTEXT, end))
        return replace(
            found, stretches={name: around}, stretch=f"The {{step}}s around the {'first ' * (len(rests) > 1)}rest"
        )
    if unseen and len(set(last.targets)) > 2 and not set(last.targets) <= set(steps["target"][: test.start]):
        turned = (steps["target"][test] + 180) % 360 - 180
        targets = ((at, test.start + np.flatnonzero(turned == at)) for at in np.unique(turned).tolist())
        data = (Datum(f"{at:g}°".replace("-", "−"), (WeightedMean(name, own),), direction=at) for at, own in targets)
        return replace(result("{what}", "The mean {what} at each target of the last block", *data), stretches={})
    if unseen and last.steps == 1 and end > 1 and steps["clamped"][-2]:
        meaning = "The shift in {what} that the single clamped {step} at the end brings about"
        return replace(result("shift in {what}", meaning, change("", end - 1)), stretches={})
    if last.feedback == "clamp" and last.clamp:
        late = WeightedMean(name, test[-_LATE:])
        return result("late {what}", f"The mean {{what}} over the last {len(late.steps)} {{step}}s", Datum("", (late,)))
    if unseen or last.feedback in ("clamp", "channel"):
        item = next(each for each in reversed(group.sequence) if each.steps)
        opened = np.flatnonzero(steps["clamped"] + np.isinf(steps["blur"]))
        probes, arms = opened[opened >= end - item.steps], steps["upper_arm"]
        if np.ptp(arms[probes]):
            parts = (
                Datum(limb, (WeightedMean(name, probes[arms[probes] == n]),)) for n, limb in enumerate(("wrist", "arm"))
            )
            found = result("{what}", "The mean {what} of each effector in the final probes", *parts)
            return replace(found, stretches={name: range(max(end - 2 * item.steps, 0), end)})
        found = result("mean {what}", "The mean {what} over the last block", Datum("", (WeightedMean(name, test),)))
        taught = np.sign(schedule.angles[schedule.angles != 0])
        return replace(found, first_sign=int(taught[0]) if taught[0] != taught[-1] or alone else 0)
    early = WeightedMean(name, test[:WINDOW], direction(last))
    meaning = f"The early error, which is the mean over the first {len(early.steps)} {{step}}s of the "
    found = replace(result("early error", meaning + "last block", Datum("", (early,))), signal="error")
    if not alone or not last.angle or last not in schedule.blocks[:-1]:
        return found
    span = schedule.span(schedule.blocks.index(last))
    first = range(span.start, span.stop)
    both = (Datum("first time", (early._replace(steps=first[:WINDOW]),)), Datum("last time", (early,)))
    return replace(found, meaning=meaning + "block that is repeated", data=both, first_time={name: first})


def _rests_within_training(group: Group) -> list[int]:
    """The steps that follow a rest and go on with the same perturbation."""
    schedule = schedule_of(group)
    after = np.flatnonzero(schedule.steps["rest_minutes"][1:]) + 1
    return [at for at in after.tolist() if schedule.angles[at] == schedule.angles[at - 1] != 0]


def _as_published(result: MainResult, experiment: Experiment, groups: Sequence[Group]) -> MainResult | None:
    """With the measures of the findings' study that all these groups repeat."""
    found = [each for group in groups if (each := published_like(experiment, group))]
    if len(found) < len(groups) or len({published for published, _ in found}) > 1:
        return None
    published, names = found[0][0], {theirs: group.name for (_, theirs), group in zip(found, groups, strict=True)}
    origin = "as printed in" if published.origin == "printed" else "computed from the public data of"
    people = f"Points are people's means, {origin} {published.source}"
    if published.means:
        means = [mean for mean in published.means if mean.group in names]
        data = tuple(
            Datum(
                m.name or names[m.group],
                (WeightedMean(names[m.group], range(m.first - 1, m.last)),),
                m.degrees,
                m.se or nan,
            )
            for m in means
        )
        spans = dict.fromkeys(f"{m.first:,}" + f"–{m.last:,}" * (m.last > m.first) for m in means)
        meaning = f"The mean {{what}} in {{step}}{'s' * (len(spans) > 1)} {' and '.join(spans)}"
        people += ", ± SE where that is known." if any(mean.se for mean in means) else "."
        stretches = result.stretches if result.stretch == MainResult.stretch else {}
        result = replace(result, stretches=stretches, first_sign=0, people=people)
        return replace(result, signal="prediction", label="{what}", meaning=meaning, data=data)
    if at := {each.direction: each for each in published.by_direction}:
        data = tuple(
            datum._replace(people=own.degrees, margin=own.se) if (own := at.get(datum.direction)) else datum
            for datum in result.data
        )
        return replace(result, data=data, people=f"{people}, ± SE, with the two sides pooled.")
    return replace(result, people=f"In people ({published.source}): {published.people}.")


def _as_krakauer_printed(result: MainResult, experiment: Experiment, groups: Sequence[Group]) -> MainResult | None:
    """The paper's contrasts, where all these groups are in its Table 1."""
    names = dict(_numbered(groups))
    if experiment.trials_per_step != krakauer.TRIALS_PER_CYCLE or len(names) < len(groups):
        return None

    def early(phase: Phase, weight: int) -> WeightedMean:
        schedule = schedule_of(krakauer.GROUPS[phase[0]])
        start = schedule.span(phase[1]).start
        return WeightedMean(
            names[phase[0]], range(start, start + WINDOW), weight * direction(schedule.blocks[phase[1]])
        )

    order = list(names)
    contrasts = [c for c in (*CONTRASTS, *CONTROLS) if c.key in names and c.naive[0] in names and not c.naive[1]]
    data = tuple(
        Datum(
            names[each.key],
            (early(each.experienced, -1), early(each.naive, 1)),
            each.people,
            2 * STANDARD_ERROR if each in CONTRASTS else nan,
        )
        for each in sorted(contrasts, key=lambda each: order.index(each.key))
    )
    if not data:
        return None
    naive = {datum.terms[1].group for datum in data}
    whose = "a naive group with the same effector" if len(naive) > 1 else f"the naive “{min(naive)}”"
    meaning = (
        f"The benefit of earlier training, which is the mean error in the first {WINDOW} {{step}}s of "
        f"{whose.replace('{', '{{').replace('}', '}}')}, minus that in the last block"
    )
    people = (
        "Below 0, earlier training interfered. Points are people's values as printed by Krakauer et al. 2006, "
        "and any whiskers are ± 2 SE (our estimate)."
    )
    return replace(result, label="benefit", meaning=meaning, data=data, people=people)


def _numbered(groups: Sequence[Group]) -> Iterator[tuple[str, str]]:
    """The number in Table 1 and the name of each group that is there. Names decide between equal sequences."""
    free = dict(krakauer.GROUPS)
    for group in groups:
        alike = [n for n, own in free.items() if own.sequence == group.sequence and group.paradigm.is_rotation]
        if alike:
            number = next((n for n in alike if free[n].name == group.name), alike[0])
            del free[number]
            yield number, group.name
