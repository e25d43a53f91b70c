"""The observer watching a whole sequence: the context posterior of learners that infer none themselves."""

from typing import Any, NamedTuple

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.reach.observer import phase_at, track
from reachlab.models.sequence import REACH_CM, Block
from reachlab.models.trials.schedule import Schedule

MAX_CONTEXTS = 9
DAY_SECONDS = 86_400


class WithinReach(NamedTuple):
    phase: Array
    """The share of the reach's time that has passed, at each moment."""
    posterior: Array
    """(moments, contexts)"""


def contexts_of(schedule: Schedule) -> Array:
    """The rotations that the observer knows of in advance."""
    known = np.array(sorted({0.0, *(block.last_rotation for block in schedule.blocks)}))
    return known if len(known) <= MAX_CONTEXTS else np.linspace(known[0], known[-1], MAX_CONTEXTS)


def watch(schedule: Schedule, apparent: Array, observer: dict[str, Any]) -> Array:
    """The posterior (steps, contexts) at the end of each reach, given the rotation that each seemed to have."""
    step, _, posterior = _run(schedule, apparent, observer, range(0))
    return posterior[np.flatnonzero(np.diff(step, append=-1))]


def watch_closely(schedule: Schedule, apparent: Array, observer: dict[str, Any], steps: range) -> list[WithinReach]:
    """The course of the posterior during each of a few reaches."""
    step, phase, posterior = _run(schedule, apparent, observer, steps)
    edges = np.searchsorted(step, np.arange(steps.start, steps.stop + 1))
    return [WithinReach(phase[a:b], posterior[a:b]) for a, b in zip(edges, edges[1:], strict=False)]  # noqa: RUF007


def _moments(sightings: tuple[float, ...], constant_speed: bool, closely: bool) -> Array:
    """One reach as rows of (phase, cm at which the cursor is seen). Nothing can be learnt at 0 cm."""
    seen = list(zip(phase_at(sightings, constant_speed), sightings, strict=True))
    looks = [*np.linspace(0, 1, 21), *(phase for phase, _ in seen)] if closely else [1.0]
    return np.array(sorted(seen + [(phase, 0.0) for phase in looks]))


def _sightings(block: Block) -> tuple[float, ...]:
    return (REACH_CM,) if block.feedback in ("full", "clamp") else tuple(f.at_cm for f in block.flashes)


def _run(schedule: Schedule, apparent: Array, observer: dict[str, Any], closely: range) -> tuple[Any, ...]:
    """The step, phase and posterior of every moment of the sequence, up to the last step watched closely."""
    count = closely.stop or len(schedule)
    if not count:
        return np.empty(0, int), np.empty(0), np.empty((0, len(contexts_of(schedule))))

    # Most reaches are alike: lay out each kind once, then pick every step's rows from that table.
    kinds: dict[tuple[float, ...], int] = {}
    kind = np.array([kinds.setdefault(_sightings(block), len(kinds)) for block in schedule.blocks])
    kind = kind[schedule.block_of_step[:count]]
    kind[closely.start : closely.stop] += len(kinds)
    tables = [
        _moments(sightings, observer["constant_speed"], close)
        for close in ((False, True) if closely else (False,))
        for sightings in kinds
    ]
    lengths = np.array([len(table) for table in tables])
    step = np.repeat(np.arange(count), lengths[kind])
    first = np.cumsum(lengths[kind]) - lengths[kind]
    row = (np.cumsum(lengths) - lengths)[kind][step] + np.arange(len(step)) - first[step]
    phase, distance = np.concatenate(tables)[row].T

    seconds = np.diff(phase, prepend=0.0) * observer["duration"]
    breaks = schedule.steps["rest_minutes"] * 60 + schedule.steps["days"] * DAY_SECONDS
    seconds[first] = phase[first] * observer["duration"] + breaks[:count]
    misfit = (distance[:, None] * np.radians(apparent[step, None] - contexts_of(schedule))) ** 2
    return step, phase, track(seconds, misfit, observer["switch_rate"], observer["visual_noise"])
