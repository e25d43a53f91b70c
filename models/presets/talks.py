"""A short talk on each paper. What it says of a model is on the slide, and what it says of people is in the paper."""

from typing import Any

from reachlab.models.observer.reaches import Reach, condition
from reachlab.models.presets import krakauer, vetter
from reachlab.models.presets.preset import Preset
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.study import Scene, Study


def _scene(study: Study, title: str, text: str, answer: str = "", **view: Any) -> Scene:
    shown = changed(study.view, **{"at_hand": ()} | view)
    return Scene(title=title, text=text, answer=answer, wide=True, view=shown, **study.essentials)


def _talk(*scenes: Scene) -> Study:
    """A study that opens on its first scene."""
    return Study(view=scenes[0].view, scenes=scenes, **scenes[0].essentials)


def _groups(names: dict[str, str], *models: Model) -> Study:
    """Some of the paper's groups by number, renamed for what they did. The cursor is on the last block's first step."""
    study = krakauer.study_of(*names)
    groups = [changed(group, name=name) for group, name in zip(study.groups, names.values(), strict=True)]
    view = changed(study.view, group=groups[-1].name, panels=("error",), cursor=1)
    return changed(study, groups=groups, models=models or study.models, view=view)


def _krakauer() -> Study:
    first_day = _groups({"1": "Wrist", "5a": "Arm"})
    first_day = changed(first_day, groups=[changed(each, sequence=each.sequence[:1]) for each in first_day.groups])
    to_arm = _groups({"4": "Wrist, then arm"})
    to_arm = changed(to_arm, groups=[changed(first_day.groups[1], name="Arm only"), *to_arm.groups])
    lives = [Model(name="kalman", label=f"{share:.0%} arm", parameters={"history": share}) for share in (0.95, 0.05)]
    misled, inside = {"10": "Beginners", "9": "Trained"}, ("error", "state")
    return _talk(
        _scene(
            changed(first_day, view=changed(first_day.view, group="Wrist")),
            "The task: learn to aim against a turned cursor",
            "Krakauer et al. (2006) asked whether what one joint learns helps another. The curves that follow are "
            "simulated with their model, and the numbers for people are from their paper.",
            page="task", task_sketched=True,
        ),
        _scene(
            first_day,
            "The wrist learns faster than the arm",
            "A cycle is eight reaches. In the sixth, the model misses by 9.9° with the wrist and by 18.0° with the "
            "arm. Over the first six cycles its arm does 6.2° worse, and people’s did 5.1° worse.",
            cursor=6, align="start",
        ),
        _scene(
            _groups({"1": "Wrist only", "5a": "Arm, then wrist"}),
            "Training the arm gives the wrist a head start",
            "A day after the arm has learnt the turn, the model’s wrist starts with an error of 21.7°, not 30.0°. "
            "Over the first six cycles it gains 3.9°, and people gained 5.5°.",
        ),
        _scene(
            to_arm,
            "But training the wrist does little for the arm",
            "The wrist has learnt the turn, yet the arm starts at 26.5°, hardly below 30.0°. Why?",
            "The turn that the arm expects (ŵ) is a sum. After a night’s forgetting the wrist’s part is 21.2°, but the "
            "upper arm’s is −17.7°, which leaves 3.5°. In people, the arm’s gain was not significant.",
            panels=inside,
        ),
        _scene(
            _groups({"4": "Wrist, then arm"}, *lives),
            "The cause is habit: hand and upper arm usually move together",
            "Now the model takes its prior from everyday movements. If 95% of them use the whole arm, it ties the two "
            "parts together, and the arm starts at 23.0°. At 5%, the wrist’s lesson carries over: it starts at 11.8°.",
            at_hand=("history",),
        ),
        _scene(
            _groups({"1": "Beginners", "7": "Trained"}),
            "A trained wrist keeps its skill while the arm learns the opposite",
            "The model blames the opposite turn mostly on the upper arm’s part of ŵ, the turn that it expects. So next "
            "day the wrist starts at 15.2°, not 30.0°. Over six cycles it gains 3.4°, and people gained 6.5°.",
            panels=inside,
        ),
        _scene(
            _groups(misled),
            "Where the model fails: it trusts a memory that has turned wrong",
            "Now the trained wrist meets the opposite turn. The model misses by 44.8°, and a beginner by 30.0°. "
            "Did people pay that price?",
            "No. Over the first six cycles, training costs the model 22.4°, and it cost people only 0.1°.",
        ),
        _scene(
            _groups(misled, Model(name="gated")),
            "Our guess at a repair: drop a memory as soon as it misleads",
            "With such a gate, the trained wrist is nearly level with a beginner by the second cycle: it misses by "
            "22.7°, against 21.3°. The gate is not in the paper, and we tuned it on the paper’s own numbers.",
            cursor=2, at_hand=("hazard",),
        ),
    )  # fmt: skip


def _reaches(experiment: str, flashes: dict[str, list[tuple[str, float]]], **view: Any) -> Study:
    """Reaches by name, with the last selected."""
    reaches: list[Reach] = [changed(condition(experiment, *each), name=name) for name, each in flashes.items()]
    return vetter.study_of(reaches, selected=reaches[-1].name, histogram=False, **view)


def _vetter() -> Study:
    first = ("rotated", 10.0)
    glimpse = _reaches("rotation", {"No flash": [], "One flash": [first]})
    second = {"One flash": [first], "Two agree": [first, ("rotated", 16)], "Two conflict": [first, ("veridical", 16)]}
    orders = {"Left, then right": [("left", 5.0), ("right", 15)], "Right, then left": [("right", 5.0), ("left", 15)]}
    return _talk(
        _scene(
            glimpse,
            "The task: point at a target, with only a glimpse of the cursor",
            "Vetter & Wolpert (2000) taught people two contexts in random order, and asked how they tell which one "
            "they are in. All the curves that follow are from their model.",
            page="task", task_sketched=True,
        ),
        _scene(
            glimpse,
            "Unseen, the finger hedges; one flash tips it",
            "With no flash both contexts stay equally likely, and the finger ends between them, at 0. One flash of "
            "the rotated cursor at 10 cm raises the belief in it, and the finger ends 0.68 cm to the left.",
        ),
        _scene(
            _reaches("rotation", {"Early flash": [("rotated", 4)], "Late flash": [("rotated", 16)]}),
            "A later flash counts for more",
            "A flash at 16 cm moves the finger by 0.84 cm, and one at 4 cm by only 0.17 cm. Why?",
            "The two possible cursors draw apart as the reach goes on, so a late flash tells them apart better, and "
            "leaves less time to forget. People showed the same trend.",
            at_hand=("visual_noise",),
        ),
        _scene(
            _reaches("rotation", second),
            "A second flash renews the belief, or overturns it",
            "One flash sends the finger 0.68 cm left, and a second that agrees makes it 0.84 cm. One that conflicts "
            "sends it 0.84 cm to the right. People also followed the later flash.",
        ),
        _scene(
            _reaches("translation", orders, rivals=("no_transitions",)),
            "Even with equal evidence, the last flash wins",
            "Here the cursor is shifted left or right by a fixed amount, so both flashes are equally clear. "
            "Why do they not cancel?",
            "The context may have changed in between, so old evidence fades, and the finger ends 0.74 cm to one side. "
            "A model without such transitions (dotted) ends at 0. People followed the last flash.",
            at_hand=("switch_rate",),
        ),
        _scene(
            Study(),
            "Blending the contexts leaves one cluster, as people did",
            "After brief flashes, picking the likelier context (switching) leaves two clusters. Blending them (mixing) "
            "leaves one, once we add motor noise. With full feedback both split in two, and only then did people.",
            page="papers", papers={"section": "vetter"}, export={"figure": "vetter-fig5"},
        ),
        _scene(
            vetter.study_of((), experiment="transition", rivals=("weighting",)),
            "The test: does belief change while nothing is seen?",
            "Having learnt to point either 4 or 8 cm too high, the model drifts to 6 cm once the cursor goes. A belief "
            "that only feedback can change (weighting) would stay at 4 cm. Which did people do?",
            "They drifted, so belief does change. From 4 cm their fingers rose, whereas before learning they sank.",
        ),
    )  # fmt: skip


PRESETS = (
    Preset("krakauer-2006-talk", "Talks", "Krakauer et al. 2006", "History and transfer, in 8 scenes.", _krakauer),
    Preset("vetter-wolpert-2000-talk", "Talks", "Vetter & Wolpert 2000", "One reach's context, in 7 scenes.", _vetter),
)  # fmt: skip
