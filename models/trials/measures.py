"""The numbers that summarise a block. They take any leading batch axes, and a block's index after repeats."""

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.study.sequence import Block, Group, Table
from reachlab.models.trials.schedule import Schedule

WINDOW = 6
"""Krakauer et al. compare groups on the mean of a block's first six steps."""


def direction(block: Block | Table) -> float:
    """The sign that makes under-compensation positive. A block without rotation keeps its error's sign."""
    return -1.0 if block.angle < 0 else 1.0


def signed(values: Array, schedule: Schedule, index: int) -> Array:
    """A block's values times its direction. In a table or a random block, each step has its own direction."""
    block, span = schedule.blocks[index], schedule.span(index)
    signs = np.where(schedule.angles[span] < 0, -1.0, 1.0) if block.irregular else direction(block)
    return signs * values[..., span]


def early_error(error: Array, schedule: Schedule, index: int = -1) -> Array:
    return np.mean(signed(error, schedule, index)[..., :WINDOW], axis=-1)


def late_error(error: Array, schedule: Schedule, index: int = -1) -> Array:
    return np.mean(signed(error, schedule, index)[..., -WINDOW:], axis=-1)


def naive_group(schedule: Schedule, index: int) -> Group:
    """A group that meets this block first. Savings are its early error minus the experienced group's."""
    opening = schedule.blocks[index].opening(WINDOW)
    return Group(name="naive", sequence=(opening,), paradigm=schedule.paradigm, usual_interval=schedule.usual_interval)
