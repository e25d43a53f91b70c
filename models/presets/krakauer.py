"""The 13 groups of Table 1 in Krakauer et al. 2006. The shoulder counts as the arm, and baselines are left out."""

from functools import partial

from reachlab.models.observer.reaches import Flash
from reachlab.models.presets.preset import Preset, arm, wrist
from reachlab.models.study.sequence import Day, Group, Item, Rest
from reachlab.models.study.study import Study
from reachlab.models.study.view import View

TRIALS_PER_CYCLE = 8
_SECTION = "Krakauer et al. 2006"
_REST, _DAY = Rest(minutes=5), Day()

_TABLE_1: dict[str, tuple[Item, ...]] = {
    "1": (wrist(30),),
    "2": (wrist(30), _DAY, wrist(30)),
    "3": (wrist(30), _REST, wrist(-30), _DAY, wrist(30)),
    "4": (wrist(30), _DAY, arm(30)),
    "5a": (arm(30), _DAY, wrist(30)),
    "5b": (arm(30), _DAY, wrist(30)),
    "5c": (arm(-30), _DAY, wrist(-30)),
    "5d": (wrist(30), _DAY, arm(30)),
    "6": (arm(30), _REST, arm(-30), _DAY, wrist(30)),
    "7": (wrist(30), _REST, arm(-30), _DAY, wrist(30)),
    "8": (arm(-30), _DAY, wrist(30)),
    "9": (wrist(30), _REST, arm(-30), _DAY, wrist(-30)),
    "10": (wrist(-30),),
}
GROUPS = {number: Group(name=f"Group {number}", sequence=items) for number, items in _TABLE_1.items()}


def study_of(*numbers: str, selected: str | None = None) -> Study:
    """Some of the groups, lined up at their last block as the paper compares them."""
    view = View(align="last_block", group=GROUPS[selected or numbers[-1]].name)
    return Study(groups=tuple(GROUPS[n] for n in numbers), trials_per_step=TRIALS_PER_CYCLE, view=view)


def _first() -> Study:
    """Groups 3 and 7, without their rests: the least that shows interference, and what blocks it."""
    groups = [
        Group(name=f"{middle.effector.capitalize()} reversed", sequence=(wrist(30), middle, Day(), wrist(30)))
        for middle in (wrist(-30), arm(-30))
    ]
    return Study(groups=tuple(groups), trials_per_step=TRIALS_PER_CYCLE, view=View(group=groups[1].name, cursor=3))


def _empty() -> Study:
    """A step is as long as in the work that its learner's values come from."""
    return Study(groups=(Group(name="Group 1"),), trials_per_step=TRIALS_PER_CYCLE)


def _example() -> Study:
    blind, glimpsed = arm(30, 17, feedback="none"), wrist(15, 32, feedback="flashes", flashes=[Flash(at_cm=4)])
    mine = Group(name="Your group", sequence=(wrist(-30, 25), arm(30, 25), blind, _DAY, glimpsed))
    groups = (GROUPS["1"], GROUPS["7"], mine)
    return Study(groups=groups, trials_per_step=TRIALS_PER_CYCLE, view=View(group=mine.name, cursor=3))


def _experiment(number: int, title: str, summary: str, question: str, *groups: str, selected: str) -> Preset:
    build = partial(study_of, *groups, selected=selected)
    return Preset(f"krakauer-2006-exp{number}", _SECTION, f"Experiment {number}: {title}", summary, build, question)


PRESETS = (
    Preset(
        "first", "Start", "Two ways to unlearn", "The opposite turn undoes the wrist’s skill, but less so in the arm.",
        _first, "Does learning the opposite erase a skill?",
        "People steer a cursor that is turned 30° from their hand, and learn to aim against it.",
    ),
    Preset(
        "example", "Start", "Worked example", "Groups 1 and 7, and a lane with a bit of everything.", _example,
        "What do the wrist and the arm teach each other?",
    ),
    Preset("empty", "Start", "Empty lane", "One lane to fill.", _empty, "What will your experiment ask?"),
    Preset(
        "krakauer-2006", _SECTION, "All 13 groups", "The whole of Table 1.",
        partial(study_of, *GROUPS, selected="7"), "How does what came before change learning?",
    ),
    _experiment(
        1, "savings and interference", "The wrist relearns faster, unless it met the opposite rotation.",
        "Is it quicker the second time?", "1", "2", "3", selected="3",
    ),
    _experiment(
        2, "one-way transfer", "The arm teaches the wrist more than the wrist teaches the arm.",
        "Does one joint teach the other?", "1", "4", "5a", "5b", "5c", "5d", selected="5a",
    ),
    _experiment(
        3, "interference blocked", "Wrist training protects the wrist from the arm's opposite rotation.",
        "Can earlier training protect a skill?", "1", "6", "7", "8", selected="7",
    ),
    _experiment(
        4, "transfer blocked", "Wrist training also stops the arm from helping the wrist.",
        "Can earlier training block a benefit?", "10", "9", selected="9",
    ),
)  # fmt: skip
