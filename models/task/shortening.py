"""The short version of a long lane, for someone who has a few minutes."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from reachlab.models.study.conditions import CONDITIONS
from reachlab.models.study.edits.places import changed
from reachlab.models.study.sequence import Block, Item, Repeat, Rest, Table
from reachlab.models.study.study import Study

LONG = 120
"""A lane of more reaches than this has a short version."""
_SHORT = 100
"""About how many reaches that has at most."""
_FEWEST_STEPS, _FEWEST_PASSES = 4, 3
_REST_MINUTES = 0.25


def is_long(study: Study) -> bool:
    return any(group.steps * study.trials_per_step > LONG for group in study.groups)


def shortened(study: Study) -> Study:
    """With one reach for each step, and brief rests. If a lane is still long, all shrink by the same factor.

    A study with no long lane stays as it is.
    """
    if not is_long(study):
        return study
    longest = max(group.steps for group in study.groups)
    factor = _SHORT / longest if longest > LONG else 1.0
    paced = partial(_paced, trials_per_step=study.trials_per_step)
    groups = [changed(g, sequence=_shrunk((item.mapped(paced) for item in g.sequence), factor)) for g in study.groups]
    return changed(study, groups=groups, trials_per_step=1)


def _paced(stretch: Block | Table, trials_per_step: int) -> Block | Table:
    """With the interval of one trial in place of that of a step."""

    def of_one(interval: float | None) -> float | None:
        return interval and max(interval / trials_per_step, CONDITIONS["interval"].low)

    given = stretch.interval
    return changed(stretch, interval=tuple(map(of_one, given)) if isinstance(given, tuple) else of_one(given))


def _shrunk(sequence: Iterable[Item], factor: float) -> tuple[Item, ...]:
    return tuple(_smaller(item, factor) for item in sequence)


def _smaller(item: Item, factor: float) -> Item:
    if isinstance(item, Rest):
        return Rest(minutes=min(item.minutes, _REST_MINUTES))
    if isinstance(item, Repeat):  # fewer passes come first, so that each keeps its pattern
        wanted, fewest = item.times * factor, min(item.times, _FEWEST_PASSES)
        times, inner = max(round(wanted), fewest), min(wanted / fewest, 1.0)
        return changed(item, times=times, sequence=_shrunk(item.sequence, inner))
    if isinstance(item, Block):  # which still visits each of its targets, and has a probe
        fewest = max(_FEWEST_STEPS, len(set(item.targets)), item.probe_every or 0)
        return changed(item, steps=min(item.steps, max(round(item.steps * factor), fewest)))
    if isinstance(item, Table):
        return item.taken(_rows_kept(item, factor))
    return item


def _rows_kept(table: Table, factor: float) -> list[int]:
    """The first few of every so many rows, so that all phases stay and no cycle of targets is cut to one."""
    run = max(_FEWEST_STEPS, min(len(set(table.column("target"))), _SHORT // 5))
    return np.flatnonzero(np.arange(table.steps) % round(run / factor) < run).tolist()
