"""The reaches of Vetter & Wolpert 2000, as studies that open on the One reach page."""

from collections.abc import Iterable
from typing import Any

from reachlab.models.observer.reaches import CONTEXTS, Reach, conditions, doubles, singles, trio
from reachlab.models.presets.preset import Preset
from reachlab.models.study.study import Study
from reachlab.models.study.view import ReachView, View

_SECTION = "Vetter & Wolpert 2000"


def study_of(reaches: Iterable[Reach], **view: Any) -> Study:
    """A study that opens on the One reach page."""
    return Study(reaches=tuple(reaches), view=View(page="reach", reach=ReachView(**view)))


def paper(*experiments: str, **view: Any) -> Study:
    """All the conditions of some experiments, showing an early, a late and a conflicting flash."""
    shown = []
    for experiment in experiments:
        left, right = CONTEXTS[experiment]
        alone = singles(experiment, right)
        shown += [alone[0], alone[-1], doubles(experiment, left, right)[-2]]
    reaches = (reach for experiment in experiments for reach in conditions(experiment))
    return study_of(reaches, shown=tuple(reach.name for reach in shown), **view)


PRESETS = (
    Preset(
        "vetter-wolpert-2000", _SECTION, "All 66 reaches", "The rotation and translation experiments.",
        lambda: paper(*CONTEXTS),
    ),
    Preset(
        "vetter-wolpert-2000-fig10", _SECTION, "Three reaches", "One flash, two that agree and two that conflict.",
        lambda: study_of(trio("rotation")),
    ),
)  # fmt: skip
