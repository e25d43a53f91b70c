"""Studies that are not of rotations. Every number in their schedules is ours."""

from reachlab.models.paradigms import FORCE_FIELD, paradigm_of
from reachlab.models.presets.findings import fading_learner
from reachlab.models.presets.preset import Preset
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Block, Group, Rest
from reachlab.models.study.study import Study
from reachlab.models.study.view import ExploreView, View

_SECTION = "Other paradigms"
_SACCADES = paradigm_of({"name": "Saccades", "measure": "gain change", "unit": "%", "size": 35})


def _smith() -> Study:
    """The design of Smith, Ghazizadeh & Shadmehr 2006, under the values that they fitted."""
    sequence = (
        Block(steps=40, probe_every=8, probe="channel"),
        Block(rotation=1, steps=120, probe_every=8, probe="channel"),
        Block(rotation=-1, steps=15),
        Block(steps=50, feedback="channel"),
    )
    view = View(
        panels=("error", "hand", "state"), cursor=185, explore=ExploreView(measure="recovery", signal="prediction")
    )
    models = (Model(name="two_rate"), Model(name="single_rate"))
    return Study(paradigm=FORCE_FIELD, groups=(Group(name="Reversal", sequence=sequence),), models=models, view=view)


def _saccades() -> Study:
    """The target steps back by 35% of the way during each saccade, in sets with a minute between them."""
    stepped = Block(rotation=-35, steps=60, interval=1.5)
    sequence = (
        Block(steps=30, interval=1.5),
        *(item.model_copy() for item in (stepped, Rest(minutes=1), stepped, Rest(minutes=1), stepped)),
        Block(steps=60, feedback="clamp", interval=1.5),
    )
    view = View(panels=("error", "hand", "state"), cursor=91, explore=ExploreView(signal="prediction"))
    groups = (Group(name="Gain down", sequence=sequence),)
    return Study(paradigm=_SACCADES, groups=groups, models=(fading_learner(),), view=view)


PRESETS = (
    Preset(
        "smith-2006", _SECTION, "Force field: Smith et al. 2006",
        "A field, its brief reverse, then channel trials, where the first memory returns. The lengths are ours.",
        _smith, "Does an undone skill return by itself?",
    ),
    Preset(
        "saccades", _SECTION, "Saccades, in % of gain",
        "The target steps back in each saccade, and each minute’s rest undoes some learning. All its numbers are ours.",
        _saccades, "What does a minute’s rest undo?",
        "The target steps back while the eyes move, and people learn to make shorter saccades.",
    ),
)  # fmt: skip
