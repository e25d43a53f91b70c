"""The paradigms on which theories of adaptation have been told apart, one trial a step."""

from functools import partial

from reachlab.models.presets.preset import Preset, arm, wrist
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Block, Group, Item, Repeat, stretches_in
from reachlab.models.study.study import Study
from reachlab.models.study.view import ExploreView, View

_SIZE = 30
_QUESTIONS = {
    "spontaneous-recovery": "Does an undone skill return by itself?",
    "evoked-recovery": "Can two reminders bring a skill back?",
    "rebound": "Does an undone skill swing back?",
    "gradual-abrupt": "Is a slow change learned like a sudden one?",
    "savings": "Is it quicker the second time?",
    "cued-alternation": "Can two opposite turns be kept apart?",
}


def _clamped(steps: int) -> Block:
    return arm(0, steps, feedback="clamp")


def _study(measure: str, sequences: dict[str, tuple[Item, ...]]) -> Study:
    groups = tuple(Group(name=name, sequence=sequence) for name, sequence in sequences.items())
    *_, last = stretches_in(groups[0].sequence)
    # Under a clamp every learner's error is the same, so these open on the hand angle too, early in the last block.
    view = View(
        panels=("error", "hand", "state", "posterior"),
        cursor=groups[0].steps - last.steps + 4,
        explore=ExploreView.model_validate({"measure": measure, "signal": "prediction"}),
    )
    return Study(groups=groups, models=(Model(name="two_rate"), Model(name="coin")), view=view)


def _preset(name: str, title: str, summary: str, measure: str, **groups: tuple[Item, ...]) -> Preset:
    return Preset(name, "Classic paradigms", title, summary, partial(_study, measure, groups), _QUESTIONS[name])


_REVERSED = (arm(0, 50), arm(_SIZE, 125), arm(-_SIZE, 15))
_PROBE = (arm(-_SIZE, 12), _clamped(20))
_ABRUPT = (arm(0, 32), arm(_SIZE, 100), *_PROBE)

PRESETS = (
    _preset(
        "spontaneous-recovery", "Spontaneous recovery",
        "The first memory returns in the clamp under Two rates and COIN, but not under Single rate.",
        "rebound", Spontaneous=(*_REVERSED, _clamped(150)),
    ),
    _preset(
        "evoked-recovery", "Evoked recovery",
        "Two reminder trials restore the first memory for dozens of steps under COIN, but a few under Two rates.",
        "rebound", Evoked=(*_REVERSED, _clamped(2), arm(_SIZE, 2), _clamped(146)),
    ),
    _preset(
        "rebound", "Rebound",
        "A short design in which Two rates and COIN swing back past zero, and Single rate only decays.",
        "rebound", Rebound=_ABRUPT,
    ),
    _preset(
        "gradual-abrupt", "Gradual against abrupt",
        "COIN learns a ramp in its old memory and a jump in a new one; Two rates uses the same states for both.",
        "rebound", Gradual=(arm(0, 32), arm(0, 40, rotation_to=_SIZE), arm(_SIZE, 60), *_PROBE), Abrupt=_ABRUPT,
    ),
    _preset(
        "savings", "Savings",
        "After a long washout COIN still relearns faster, while Two rates is back to naive.",
        "savings", Savings=(arm(0, 32), arm(_SIZE, 60), arm(0, 150), arm(_SIZE, 60)),
    ),
    _preset(
        "cued-alternation", "Cued alternation",
        "The effector announces the rotation: COIN and Kalman learn both, while Two rates chases each in turn.",
        "late_error",
        Cued=(
            Repeat(times=10, sequence=(wrist(0, 1), arm(0, 1))),
            Repeat(times=15, sequence=(wrist(_SIZE, 4), arm(-_SIZE, 4))),
            Repeat(times=2, sequence=(wrist(0, 4, feedback="clamp"), _clamped(4))),
        ),
    ),
)  # fmt: skip
