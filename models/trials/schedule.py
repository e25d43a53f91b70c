"""A group's sequence laid out step by step, as the arrays that kernels read."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import inf, radians

import numpy as np
from numpy.typing import NDArray

from reachlab.models.fields import Records
from reachlab.models.study.sequence import Block, Group, Item, unroll

STEP = np.dtype(
    [
        ("rotation", float),
        ("upper_arm", float),  # the cue is c = (upper_arm, 1): 0 for the wrist alone, 1 for the whole arm
        ("clamped", float),  # 1 where the cursor is shown at `clamp`, whatever the hand did
        ("clamp", float),
        ("blur", float),  # deg² added per cm² of visual noise: 0 with full feedback, infinite with none
        ("rest_minutes", float),  # before this step
        ("days", float),  # day breaks before this step
        ("target", float),  # its direction in degrees
        ("cue", float),  # a whole number that the learner can sense
        ("aim", float),  # 0 where people are told not to aim
    ]
)


@dataclass(frozen=True, eq=False)
class Schedule:
    steps: Records
    """One STEP for each step; read-only."""
    blocks: tuple[Block, ...]
    """In the order that they happen, after repeats."""
    edges: NDArray[np.intp]
    """Block i covers steps[edges[i]:edges[i + 1]]."""

    def __len__(self) -> int:
        return len(self.steps)

    @cached_property
    def block_of_step(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.blocks)), np.diff(self.edges))


def schedule_of(group: Group) -> Schedule:
    return _lay_out(group.sequence)


@lru_cache(maxsize=64)
def _lay_out(sequence: tuple[Item, ...]) -> Schedule:
    blocks, rows = [], []
    minutes = days = 0.0
    for item in unroll(sequence):
        if item.kind == "rest":
            minutes += item.minutes
        elif item.kind == "day":
            days += 1
        else:
            clamped = item.feedback == "clamp"
            blocks.append(item)
            seen = (item.rotation, item.effector == "arm", clamped, item.clamp, _blur(item))
            rows.append((*seen, minutes, days, 0, 0, 1))
            minutes = days = 0.0

    lengths = np.array([block.steps for block in blocks], dtype=np.intp)
    edges = np.concatenate([[0], np.cumsum(lengths)])
    firsts = np.array(rows, dtype=STEP)
    later = firsts.copy()
    later["rest_minutes"] = later["days"] = 0
    steps = np.repeat(later, lengths)
    steps[edges[:-1]] = firsts
    for block, start in zip(blocks, edges, strict=False):
        if block.rotation_to is not None:
            ramp = np.linspace(block.rotation, block.rotation_to, block.steps)
            steps["rotation"][start : start + block.steps] = ramp
    steps.flags.writeable = False
    return Schedule(steps, tuple(blocks), edges)


def _blur(block: Block) -> float:
    if block.feedback in ("full", "clamp"):
        return 0.0
    information = sum(radians(flash.at_cm) ** 2 for flash in block.flashes)
    return 1 / information if information else inf
