"""A block: steps that follow one rule, which may be a ramp or random."""

import random
from collections.abc import Callable, Iterable, Iterator
from math import inf
from statistics import NormalDist
from typing import Annotated, Literal, Self, TypeVar

import numpy as np
from pydantic import Field, model_validator

from reachlab.models.errors import InputError
from reachlab.models.fields import Seed, between
from reachlab.models.study.stretches import (
    MAX_ANGLE,
    MAX_STEPS,
    Count,
    Cue,
    Degrees,
    Direction,
    Effector,
    Feedback,
    Flashes,
    Rows,
    Sight,
    Size,
    Stretch,
    opposite,
)

_SEED_STRIDE = 1_000_003
_OPTIONAL = (
    "rotation_to", "targets", "shuffle", "cue", "aim", "probe_every", "probe", "jitter", "walk", "stay", "mirror",
    "seed",
)  # fmt: skip

Draw = Callable[[], float]
Member = TypeVar("Member")


class Block(Stretch):
    kind: Literal["block"] = "block"
    effector: Effector
    rotation: Degrees
    rotation_to: Degrees | None = None
    steps: Count
    feedback: Feedback = "full"
    flashes: Flashes = ()
    clamp: Degrees = 0.0
    targets: Annotated[tuple[Direction, ...], Field(max_length=MAX_STEPS)] = (0.0,)
    shuffle: bool = False
    cue: Cue = 0
    aim: bool = True
    probe_every: Annotated[int, between(2, MAX_STEPS, whole=True)] | None = None
    probe: Literal["no_aim", "none", "clamp"] = "no_aim"
    """What a probe is: unseen and without aiming, only unseen, or clamped at 0°."""
    jitter: Annotated[float, between(0, MAX_ANGLE)] = 0.0
    walk: Annotated[float, between(0, MAX_ANGLE)] = 0.0
    stay: Annotated[float, between(0, 1)] | None = None
    mirror: bool = False
    """Whether the draws of `jitter` and `walk` are subtracted, as in the mirror image of another block."""
    seed: Seed = 0

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key in ("flashes", "clamp"):
            if getattr(self, key) and self.feedback != key:
                raise InputError(f'has no effect unless "feedback" is "{key}"', [key])
        if self.probe != "no_aim" and self.probe_every is None:
            raise InputError('has no effect without "probe_every"', ["probe"])
        if not self.targets:
            raise InputError("give at least one direction, or leave the key out for one target at 0°", ["targets"])
        return self

    def _unused_keys(self) -> set[str]:
        return self._at_default(*_OPTIONAL) | ({"flashes", "clamp"} - {self.feedback})

    @property
    def size(self) -> Size:
        return Size(self.steps, 1, 0)

    @property
    def last_rotation(self) -> float:
        return self.rotation if self.rotation_to is None else self.rotation_to

    @property
    def angle(self) -> float:
        """The angle that it trains toward: the clamp's, a ramp's end, or else the rotation."""
        return self.clamp if self.feedback == "clamp" else self.last_rotation or self.rotation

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
        return self.irregular or self.shuffle

    @property
    def feedbacks(self) -> set[Feedback]:
        return {self.feedback, self._probe_feedback} if self.steps >= (self.probe_every or inf) else {self.feedback}

    @property
    def _probe_feedback(self) -> Feedback:
        return "clamp" if self.probe == "clamp" else "none"

    @property
    def effectors(self) -> set[Effector]:
        return {self.effector}

    def rows(self) -> Rows:
        rotation: float | list[float] = self.rotation
        clamp: float | list[float] = self.clamp
        if self.rotation_to is not None:
            rotation = np.linspace(self.rotation, self.rotation_to, self.steps).tolist()
        draw = random.Random(self.seed).random if self.random else _no_draw
        if self.irregular and self.feedback == "clamp":
            clamp = self._drawn(clamp, draw)
        elif self.irregular:
            rotation = self._drawn(rotation, draw)
        target = self._targets(self.steps, draw) if len(self.targets) > 1 else self.targets[0]
        sight = Sight(self.feedback, tuple(flash.at_cm for flash in self.flashes))
        rows = Rows(rotation, self.effector == "arm", clamp, target, self.cue, self.aim, sight)
        return self._probed(rows, self.probe_every) if self.probe_every else rows

    def trial_targets(self, trials_per_step: int) -> list[float]:
        """A target for each trial. Their order is drawn after the angles, as in `rows`."""
        draw = random.Random(self.seed).random
        if self.irregular:
            self._drawn(0.0, draw)
        return self._targets(self.steps * trials_per_step, draw)

    def mirrored(self) -> Self:
        """Every rotation and clamp changes its sign, the drawn ones too. The targets stay where they are."""
        changes = {
            "rotation": opposite(self.rotation),
            "rotation_to": None if self.rotation_to is None else opposite(self.rotation_to),
            "clamp": opposite(self.clamp),
            "mirror": not self.mirror if self.jitter or self.walk else self.mirror,
        }
        return self.model_copy(update=changes)

    def unrolled(self, earlier: int = 0) -> Iterator[Self]:
        """The block itself, with a new seed if it is random and has occurred in `earlier` passes of a repeat."""
        yield self.reseeded(earlier)

    def reseeded(self, count: int) -> Self:
        return self.model_copy(update={"seed": later_seed(self.seed, count)}) if count and self.random else self

    def opening(self, steps: int) -> Self:
        """The shortest block whose first `steps` steps have the same conditions as this one's."""
        whole = self.rotation_to is not None or (self.irregular and self.shuffle)
        return self if whole else self.model_copy(update={"steps": min(self.steps, steps)})

    def at_one_target(self) -> Self:
        return self.model_copy(update={"targets": (0.0,)}) if any(self.targets) else self

    def _probed(self, rows: Rows, every: int) -> Rows:
        probe = {"sight": Sight(self._probe_feedback), "clamp": 0.0, "aim": self.aim and self.probe != "no_aim"}
        columns = {key: rows.column(key, self.steps) for key in probe}
        for key, value in probe.items():
            columns[key][every - 1 :: every] = [value] * (self.steps // every)
        return rows._replace(**columns)

    def _drawn(self, stated: float | list[float], draw: Draw) -> list[float]:
        """Each step's angle, from draws for sign, walk and jitter in turn. The first step draws only its jitter."""
        quantile, way = NormalDist().inv_cdf, -1 if self.mirror else 1
        sign, walked, angles = 1, 0.0, []
        for step, angle in enumerate(stated if isinstance(stated, list) else [stated] * self.steps):
            if step and self.stay is not None and draw() >= self.stay:
                sign = -sign
            if step and self.walk:
                walked += self.walk * quantile(draw())
            jitter = self.jitter * quantile(draw()) if self.jitter else 0.0
            angles.append(min(max(sign * angle + way * (walked + jitter), -MAX_ANGLE), MAX_ANGLE) + 0.0)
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
