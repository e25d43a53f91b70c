"""A block: steps that follow one rule, which may be a ramp or random."""

import random
from collections.abc import Callable, Iterable, Iterator
from math import inf
from statistics import NormalDist
from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np
from pydantic import Field, PlainValidator, model_validator

from reachlab.models.errors import InputError
from reachlab.models.fields import Seed, between
from reachlab.models.study.conditions import CLAMPING, CONDITIONS, Effector, Feedback, OwnConditions, own_conditions
from reachlab.models.study.stretches import (
    MAX_STEPS,
    Count,
    Flashes,
    Rows,
    Size,
    Stretch,
    checked_as,
    column_of,
    either_name,
    times,
)

Perturbation = Annotated[float, checked_as("rotation")]
Spread = Annotated[float, between(0, CONDITIONS["rotation"].high)]
_SEED_STRIDE = 1_000_003
_SIGNED = ("rotation_to", *(name for name, each in CONDITIONS.items() if each.in_study_unit))
_SPREADS = ("jitter", "walk")

Draw = Callable[[], float]
Member = TypeVar("Member")


class Block(Stretch):
    """So many `steps` at one `rotation`, or along a ramp to `rotation_to`, under one kind of `feedback`."""

    kind: Literal["block"] = "block"
    effector: Effector = "arm"
    rotation: Annotated[Perturbation, either_name("rotation")] = 0.0
    rotation_to: Annotated[Perturbation | None, either_name("rotation_to")] = None
    steps: Count
    feedback: Feedback = "full"
    flashes: Flashes = ()
    clamp: Perturbation = 0.0
    targets: Annotated[tuple[Annotated[float, checked_as("target")], ...], Field(max_length=MAX_STEPS)] = (0.0,)
    shuffle: bool = False
    cue: Annotated[int, checked_as("cue")] = 0
    aim: bool = True
    interval: Annotated[float | None, checked_as("interval")] = None
    conditions: Annotated[dict[str, float], PlainValidator(own_conditions)] = Field(default=OwnConditions())
    probe_every: Annotated[int, between(2, MAX_STEPS, whole=True)] | None = None
    probe: Literal["no_aim", "none", "clamp", "channel"] = "no_aim"
    """What a probe is: unseen and without aiming, only unseen, clamped at 0, or a channel trial."""
    probe_shuffle: bool = False
    """Whether the probe falls at random among each `probe_every` steps, and not on the last of them."""
    jitter: Spread = 0.0
    walk: Spread = 0.0
    stay: Annotated[float, between(0, 1)] | None = None
    mirror: bool = False
    """Whether the draws of `jitter` and `walk` are subtracted, as in the mirror image of another block."""
    seed: Seed = 0

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key in ("flashes", "clamp"):
            if getattr(self, key) and self.feedback != key:
                raise InputError(f'has no effect unless "feedback" is "{key}"', [key])
        if self.probe_every is None and (self.probe != "no_aim" or self.probe_shuffle):
            raise InputError(
                'has no effect without "probe_every"', ["probe_shuffle" if self.probe_shuffle else "probe"]
            )
        if not self.targets:
            raise InputError("give at least one direction, or leave the key out for one target at 0°", ["targets"])
        return self

    def _always_written(self) -> set[str]:
        return super()._always_written() | {self.feedback}

    @property
    def size(self) -> Size:
        return Size(self.steps, 1, 0)

    @property
    def last_rotation(self) -> float:
        return self.rotation if self.rotation_to is None else self.rotation_to

    @property
    def angle(self) -> float:
        """The angle that it trains toward: the clamp's, a ramp's end, or else the rotation."""
        return self.clamp if self.feedback in CLAMPING else self.last_rotation or self.rotation

    @property
    def extents(self) -> dict[str, float]:
        """By key, each value that is in the study's unit."""
        return {key: value for key in (*_SIGNED, *_SPREADS) if (value := getattr(self, key))}

    @property
    def irregular(self) -> bool:
        """Whether its angle is other than level or a ramp."""
        return bool(self.jitter or self.walk) or self.stay is not None

    @property
    def plain(self) -> bool:
        """Whether its stated angle and feedback are those of every step."""
        return not self.irregular and self.probe_every is None

    @property
    def random(self) -> bool:
        """Whether its seed matters."""
        return self.irregular or self.shuffle or self.probe_shuffle

    @property
    def feedbacks(self) -> set[Feedback]:
        return {self.feedback, self._probe_feedback} if self.steps >= (self.probe_every or inf) else {self.feedback}

    @property
    def _probe_feedback(self) -> Feedback:
        return "none" if self.probe == "no_aim" else self.probe

    @property
    def effectors(self) -> set[Effector]:
        return {self.effector}

    def stated(self, name: str) -> Any:
        return self.targets if name == "target" else super().stated(name)

    def rows(self) -> Rows:
        rows = {name: getattr(self, name) for name in CONDITIONS if name != "target"} | self.conditions
        if self.rotation_to is not None:
            rows["rotation"] = np.linspace(self.rotation, self.rotation_to, self.steps).tolist()
        draw = random.Random(self.seed).random if self.random else _no_draw
        if self.irregular:
            varied = "clamp" if self.feedback == "clamp" else "rotation"
            rows[varied] = self._drawn(rows[varied], draw)
        rows["target"] = self._targets(self.steps, draw) if len(self.targets) > 1 else self.targets[0]
        return rows | self._probed(rows, self.probe_every) if self.probe_every else rows

    def trial_targets(self, trials_per_step: int) -> list[float]:
        """A target for each trial. Their order is drawn after the angles, as in `rows`."""
        draw = random.Random(self.seed).random
        if self.irregular:
            self._drawn(0.0, draw)
        return self._targets(self.steps * trials_per_step, draw)

    def scaled(self, factor: float) -> Self:
        changes = {key: times(getattr(self, key), factor) for key in _SIGNED}
        changes |= {key: times(getattr(self, key), abs(factor)) for key in _SPREADS}
        turned = factor < 0 and bool(self.jitter or self.walk)
        return self.model_copy(update=changes | {"mirror": self.mirror != turned})

    def unrolled(self, earlier: int = 0) -> Iterator[Self]:
        """The block itself, with a new seed if it is random and has occurred in `earlier` passes of a repeat."""
        yield self.reseeded(earlier)

    def reseeded(self, count: int) -> Self:
        return self.model_copy(update={"seed": later_seed(self.seed, count)}) if count and self.random else self

    def opening(self, steps: int) -> Self:
        """The shortest block whose first `steps` steps have the same conditions as this one's."""
        whole = self.rotation_to is not None or (self.irregular and self.shuffle) or self.probe_shuffle
        return self if whole else self.model_copy(update={"steps": min(self.steps, steps)})

    def at_one_target(self) -> Self:
        return self.model_copy(update={"targets": (0.0,)}) if any(self.targets) else self

    def _probed(self, rows: Rows, every: int) -> Rows:
        """The conditions that probes change. Their places have a stream of their own, so they move nothing else."""
        draw = random.Random(self.seed + 2**32).random
        starts = range(0, self.steps - every + 1, every)
        places = [start + (int(draw() * every) if self.probe_shuffle else every - 1) for start in starts]
        aim = self.aim and self.probe != "no_aim"
        probe = {"feedback": self._probe_feedback, "clamp": 0.0, "aim": aim} | ({"flashes": ()} if self.flashes else {})
        columns = {key: column_of(rows, key, self.steps) for key in probe}
        for key, value in probe.items():
            for place in places:
                columns[key][place] = value
        return columns

    def _drawn(self, stated: float | list[float], draw: Draw) -> list[float]:
        """Each step's angle, from draws for sign, walk and jitter in turn. The first step draws only its jitter.

        They may pass the paradigm's limit, to which a schedule holds them.
        """
        quantile, way = NormalDist().inv_cdf, -1 if self.mirror else 1
        sign, walked, angles = 1, 0.0, []
        for step, angle in enumerate(stated if isinstance(stated, list) else [stated] * self.steps):
            if step and self.stay is not None and draw() >= self.stay:
                sign = -sign
            if step and self.walk:
                walked += self.walk * quantile(draw())
            jitter = self.jitter * quantile(draw()) if self.jitter else 0.0
            angles.append(sign * angle + way * (walked + jitter) + 0.0)
        return angles

    def _targets(self, count: int, draw: Draw) -> list[float]:
        order: list[float] = []
        while len(order) < count:
            order += shuffled(self.targets, draw) if self.shuffle else self.targets
        return order[:count]


def shuffled(members: Iterable[Member], draw: Draw) -> list[Member]:
    """Sorted by one draw each. Python guarantees the stream of random(), but not that of shuffle()."""
    return sorted(members, key=lambda _: draw())


def later_seed(seed: int, count: int) -> int:
    """The seed of the same thing after it has been drawn `count` times."""
    return (seed + count * _SEED_STRIDE) % 2**32


def _no_draw() -> float:
    raise AssertionError("only a random block draws")
