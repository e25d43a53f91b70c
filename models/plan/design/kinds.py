"""Which kinds of block and break make any difference to two learners."""

from collections.abc import Collection, Sequence

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.paradigms import Paradigm
from reachlab.models.plan.design.drafts import example_of, items_of
from reachlab.models.plan.design.limits import BLOCKS, KINDS
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Block, Group
from reachlab.models.study.values import batch_of
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.trials.simulation import run_batch

_ARM = Block(effector="arm", rotation=0, steps=1)
_ANGLE = 10.0


def sampler(kinds: Collection[str], paradigm: Paradigm, angle: float = _ANGLE) -> Group:
    """A short lane that has each of these kinds between two perturbations of so many degrees."""
    rotation = example_of("rotation", 12, angle)
    pieces = [rotation, *(piece for kind in kinds for piece in (example_of(kind, 6, angle), rotation))]
    items = (item for piece in pieces for item in items_of(piece, piece.angle * paradigm.scale, _ARM, paradigm))
    return Group(name="sampler", sequence=tuple(items), paradigm=paradigm)


def that_matter(kinds: Collection[str], models: Sequence[Model]) -> list[str]:
    """The kinds, less those that both learners ignore or treat as a plainer one: to most, no feedback is a clamp."""
    kept: dict[str, Array] = {}
    for kind in (kind for kind in KINDS if kind in kinds):
        curves = _curves(kind, models)
        plainer = kept.values() if kind in BLOCKS else [_curves("rotation", models)]
        if not any(np.allclose(curves, other, rtol=0, atol=1e-9, equal_nan=True) for other in plainer):
            kept[kind] = curves
    return list(kept)


def _curves(kind: str, models: Sequence[Model]) -> Array:
    schedule = schedule_of(sampler([kind], models[0].paradigm))
    return np.array([run_batch(model.learner, schedule, batch_of(model, {}))["prediction"] for model in models])
