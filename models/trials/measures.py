"""The numbers that summarise a block. They take any leading batch axes, and a block's index after repeats."""

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.study.sequence import Block, Group
from reachlab.models.trials.schedule import Schedule

WINDOW = 6
"""Krakauer et al. compare groups on the mean of a block's first six steps."""


def direction(block: Block) -> float:
    """The sign that makes under-compensation positive. A block without rotation keeps its error's sign."""
    toward = block.clamp if block.feedback == "clamp" else block.last_rotation or block.rotation
    return -1.0 if toward < 0 else 1.0


def _within(values: Array, schedule: Schedule, index: int) -> Array:
    index = range(len(schedule.blocks))[index]
    return values[..., schedule.edges[index] : schedule.edges[index + 1]]


def early_error(error: Array, schedule: Schedule, index: int = -1) -> Array:
    return direction(schedule.blocks[index]) * np.mean(_within(error, schedule, index)[..., :WINDOW], axis=-1)


def late_error(error: Array, schedule: Schedule, index: int = -1) -> Array:
    return direction(schedule.blocks[index]) * np.mean(_within(error, schedule, index)[..., -WINDOW:], axis=-1)


def naive_group(block: Block) -> Group:
    """A group that meets the block first. Savings are its early error minus the experienced group's."""
    if block.rotation_to is None:
        block = block.model_copy(update={"steps": min(block.steps, WINDOW)})
    return Group(name="naive", sequence=(block,))
