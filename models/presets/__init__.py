"""Ready-made studies, by name."""

from functools import cache

from reachlab.models.presets import classic, findings, krakauer, other_paradigms, talks, vetter
from reachlab.models.presets.preset import Preset
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Group

_MODULES = (krakauer, vetter, classic, other_paradigms, talks, findings)
PRESETS = {preset.name: preset for module in _MODULES for preset in module.PRESETS}
FIRST = "first"
"""The preset with which the page opens."""

_TASKS = {
    "rotation": "People steer a cursor that is turned away from their hand, and learn to aim against the turn.",
    "force_field": "People reach while a robot pushes their hand aside, and learn to push back.",
    "own": "People meet a perturbation, and their {} changes to make up for it.",
}


def story_of(experiment: Experiment) -> tuple[str, str]:
    """The question that it asks, while its lanes are a preset's, and the task that its people do."""
    task = _TASKS[experiment.paradigm.kind].format(experiment.paradigm.measure)
    for groups, preset in _with_lanes():
        if groups == experiment.groups:
            return preset.question, preset.task or task
    return "", task


@cache
def _with_lanes() -> list[tuple[tuple[Group, ...], Preset]]:
    return [(preset.build().groups, preset) for preset in PRESETS.values() if preset.question]
