"""A group's sequence laid out step by step, as the arrays that kernels read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import inf, radians
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reachlab.models.fields import Array, Records
from reachlab.models.observer.flashes import Flash
from reachlab.models.study.sequence import Block, Break, Group, Item, Table, unroll
from reachlab.models.study.stretches import Sight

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
    blocks: tuple[Block | Table, ...]
    """In the order that they happen, after repeats. A table counts as one block."""
    edges: NDArray[np.intp]
    """Block i covers steps[edges[i]:edges[i + 1]]."""
    sights: tuple[Sight, ...]
    """Each kind of feedback that occurs."""
    sight_of_step: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.steps)

    @cached_property
    def block_of_step(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.blocks)), np.diff(self.edges))

    @cached_property
    def angles(self) -> Array:
        """The perturbation of each step: the clamp's angle where there is one, and otherwise the rotation."""
        return np.where(self.steps["clamped"], self.steps["clamp"], self.steps["rotation"])

    def span(self, index: int) -> slice:
        """The steps of one block. A negative index counts from the end."""
        index = range(len(self.blocks))[index]
        return slice(self.edges[index], self.edges[index + 1])

    def block_at(self, step: int) -> Block:
        """The block that a step is in or, if the steps of that differ, a block of that step alone."""
        block = self.blocks[self.block_of_step[step]]
        if isinstance(block, Block) and block.plain and len(block.targets) == 1:
            return block
        row, sight = self.steps[step], self.sights[self.sight_of_step[step]]
        return Block(
            effector="arm" if row["upper_arm"] else "wrist",
            steps=1,
            feedback=sight.feedback,
            flashes=tuple(Flash(at_cm=at) for at in sight.flashes_cm),
            targets=(row["target"],),
            aim=bool(row["aim"]),
            **{key: row[key] for key in ("rotation", "clamp", "cue")},
        )


def schedule_of(group: Group) -> Schedule:
    return lay_out(group.sequence)


@lru_cache(maxsize=64)
def lay_out(sequence: tuple[Item, ...]) -> Schedule:
    blocks: list[Block | Table] = []
    pauses = []
    minutes = days = 0.0
    for item in unroll(sequence):
        if isinstance(item, Break):
            minutes, days = minutes + item.minutes, days + item.days
        else:
            blocks.append(item)
            pauses.append((minutes, days))
            minutes = days = 0.0

    edges = np.cumsum([0, *(block.steps for block in blocks)], dtype=np.intp)
    steps = np.zeros(edges[-1], STEP)
    steps["rest_minutes"][edges[:-1]], steps["days"][edges[:-1]] = np.reshape(pauses, (-1, 2)).T
    once = {id(block): block for block in blocks}  # the passes of a repeat share their blocks
    rows_of = {key: block.rows() for key, block in once.items()}
    rows = [rows_of[id(block)] for block in blocks]
    for key in ("rotation", "clamp", "target", "cue", "aim"):
        steps[key] = _by_step([getattr(each, key) for each in rows], edges)
    steps["upper_arm"] = _by_step([each.arm for each in rows], edges)

    sights: dict[Sight, int] = defaultdict(lambda: len(sights))
    numbered = [[sights[one] for one in r.sight] if isinstance(r.sight, list) else sights[r.sight] for r in rows]
    sight_of_step = _by_step(numbered, edges).astype(np.intp)
    steps["clamped"] = np.take([sight.feedback == "clamp" for sight in sights], sight_of_step)
    steps["blur"] = np.take([_blur(sight) for sight in sights], sight_of_step)
    steps.flags.writeable = False
    return Schedule(steps, tuple(blocks), edges, tuple(sights), sight_of_step)


def _by_step(values: Sequence[Any], edges: NDArray[np.intp]) -> Array:
    """From each block's one value, or its list of them, to a value for each step."""
    spread = np.repeat(np.array([0 if isinstance(each, list) else each for each in values], float), np.diff(edges))
    for index, each in enumerate(values):
        if isinstance(each, list):
            spread[edges[index] : edges[index + 1]] = each
    return spread


def _blur(sight: Sight) -> float:
    if sight.feedback in ("full", "clamp"):
        return 0.0
    information = sum(radians(at) ** 2 for at in sight.flashes_cm)
    return 1 / information if information else inf
