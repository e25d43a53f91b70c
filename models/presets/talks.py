"""A short talk on each paper: press P to present, and step through its scenes."""

from typing import Any

from reachlab.models.observer.reaches import condition, trio
from reachlab.models.presets import krakauer, vetter
from reachlab.models.presets.preset import Preset
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.study import Scene, Study


def _talk(scenes: dict[str, Study]) -> Study:
    """A study that opens on its first scene."""
    told = tuple(Scene(title=title, view=study.view, **study.essentials) for title, study in scenes.items())
    return changed(next(iter(scenes.values())), scenes=told)


def _groups(*numbers: str, panels: tuple[str, ...], models: tuple[Model, ...] = (), **view: Any) -> Study:
    study = krakauer.study_of(*numbers)
    return changed(study, models=models or study.models, view=changed(study.view, panels=panels, **view))


def _krakauer() -> Study:
    estimates, gains = ("error", "state"), ("error", "state", "gain")
    history = Model(name="kalman", parameters={"history": 0.95})
    rivals = (Model(name="kalman"), Model(name="gated"))
    return _talk(
        {
            "The wrist learns a rotation faster than the arm": _groups(
                "1", "5a", panels=("error", "gain"), align="start", zoom=(0.5, 33.5), cursor=1
            ),
            "Wrist errors push the upper arm the other way, so the arm gains little": _groups(
                "4", panels=estimates, cursor=0
            ),
            "Arm errors are shared, so the wrist gets a head start": _groups("1", "5a", panels=estimates, cursor=1),
            "The cause is history: most everyday movements use the whole arm": _groups(
                "4", "5a", panels=estimates, models=(history,), cursor=-32, at_hand=("history",), readout="maths"
            ),
            "After wrist training the upper arm takes the blame, and the wrist is spared": _groups(
                "8", "7", panels=gains, cursor=-32
            ),
            "Where it fails: the model starts worse than naive, and people did not": _groups(
                "10", "9", panels=estimates, cursor=1
            ),
            "Our guess at a repair: a gate that drops a memory when it misleads": _groups(
                "10", "9", panels=("error", "posterior"), models=rivals, model=rivals[1].label, cursor=1
            ),
        }
    )


def _vetter() -> Study:
    none, early, late = (condition("rotation", *f) for f in ([], [("rotated", 4)], [("rotated", 16)]))
    one, agreeing, conflicting = trio("rotation")
    orders = [condition("translation", (a, 5), (b, 15)) for a, b in (("left", "right"), ("right", "left"))]
    brief = vetter.paper("rotation", pooled=True, rivals=("switching",))
    return _talk(
        {
            "Unseen, the finger hedges between two contexts; one flash tips it": vetter.study_of(
                (none, one), selected=one.name
            ),
            "A later flash counts more, as the cursors have drawn apart": vetter.study_of(
                (early, late), selected=late.name
            ),
            "A second flash renews the belief, or overturns it": vetter.study_of(
                (one, agreeing, conflicting), selected=conflicting.name
            ),
            "Equal evidence, yet the last flash wins: the context may have changed": vetter.study_of(
                orders, rivals=("no_transitions",)
            ),
            "Mixing fills the range of end points; switching leaves two": brief,
            "The test: with feedback gone, belief drifts back and the finger rises": vetter.study_of(
                (), experiment="transition", rivals=("weighting",)
            ),
        }
    )


PRESETS = (
    Preset("krakauer-2006-talk", "Talks", "Krakauer et al. 2006", "History and transfer, in 7 scenes.", _krakauer),
    Preset("vetter-wolpert-2000-talk", "Talks", "Vetter & Wolpert 2000", "One reach's context, in 6 scenes.", _vetter),
)  # fmt: skip
