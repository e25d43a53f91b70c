"""The experiments behind well-known findings, with what people did in them. `papers/findings.py` judges learners."""

from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from reachlab.models.presets.preset import Preset, arm
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Block, Group, Item, Rest
from reachlab.models.study.study import Study
from reachlab.models.study.view import View


class Mean(NamedTuple):
    """People's adaptation over some steps of one group."""

    group: str
    first: int
    last: int
    """Steps count from 1, and both ends are included."""
    degrees: float
    se: float = 0.0
    """0 where only the SE of a difference is known, or none."""
    name: str = ""
    """What tells it from another mean of its group."""


class AtDirection(NamedTuple):
    """People's adaptation at one angle from the trained target."""

    direction: float
    degrees: float
    se: float


@dataclass(frozen=True, eq=False)
class PublishedStudy:
    name: str
    title: str
    source: str
    groups: tuple[Group, ...]
    people: str
    """What people did, in words."""
    origin: Literal["computed", "printed", "direction only"]
    """Computed figures are our sums on the authors' public data, and are not in their paper."""
    means: tuple[Mean, ...] = ()
    by_direction: tuple[AtDirection, ...] = ()
    trials_per_step: int = 1
    cursor: int = 1

    def study(self, *models: Model) -> Study:
        view = View(panels=("prediction", "state", "gain"), cursor=self.cursor, model=models[0].label)
        return Study(groups=self.groups, models=models, trials_per_step=self.trials_per_step, view=view)


def _group(name: str, *items: Item) -> Group:
    return Group(name=name, sequence=items)


def _clamped(angle: float, steps: int, aim: bool = True) -> Block:
    return arm(0, steps, feedback="clamp", clamp=angle, aim=aim)


def _unseen(steps: int, aim: bool = True) -> Block:
    return arm(0, steps, feedback="none", aim=aim)


SATURATION = PublishedStudy(
    "error-size", "Adaptation saturates with error size", "Zhang et al. 2024, Exp. 2",
    tuple(_group(f"{angle}° clamp", _clamped(angle, 80, aim=False)) for angle in (2, 4, 8, 16, 32, 64, 95)),
    "about equal at 8°, 16° and 32°, and less at 64° and 95°", "direction only", trials_per_step=4, cursor=10,
)  # fmt: skip
SAVINGS = PublishedStudy(
    "long-washout", "Savings outlasts a long washout", "Hadjiosif, Morehead & Smith 2023, Exp. 2",
    (_group("Long washout", arm(0, 220), arm(30, 80), arm(0, 800), arm(30, 80)),),
    "15.2 ± 1.6° in trials 2–10, then 8.1 ± 1.2° more", "computed",
    (
        Mean("Long washout", 222, 230, 15.2, 1.6, "first time"),
        Mean("Long washout", 1102, 1110, 15.2 + 8.1, name="second time"),
    ),
    cursor=1102,
)  # fmt: skip
WAIT = PublishedStudy(
    "minute-wait", "A minute’s wait undoes part of it", "Hadjiosif, Morehead & Smith 2023, Exps. 1–2",
    (_group("Wait", arm(30, 70), Rest(minutes=1), arm(30, 10)),),
    "from 26.7 ± 0.4°, a drop of 7.5 ± 0.6°", "computed",
    (Mean("Wait", 61, 70, 26.7, 0.4, "before the rest"), Mean("Wait", 71, 71, 26.7 - 7.5, name="after the rest")),
    cursor=71,
)  # fmt: skip
_CLAMPED_THEN_UNSEEN = (_clamped(15, 100, aim=False), _unseen(10, aim=False))
_WASHOUT = (_clamped(-15, 23, aim=False), arm(0, 37, aim=False))
RELEARNING = PublishedStudy(
    "implicit-relearning", "Implicit relearning is weaker", "Avraham, Morehead, Kim & Ivry 2021, Exp. 2",
    (_group("Relearning", *_CLAMPED_THEN_UNSEEN, *_WASHOUT, *_CLAMPED_THEN_UNSEEN),),
    "24.9 ± 2.7° in the first unseen cycle, then 5.0 ± 1.3° less", "computed",
    (
        Mean("Relearning", 101, 101, 24.9, 2.7, "first time"),
        Mean("Relearning", 271, 271, 24.9 - 5.0, name="second time"),
    ),
    trials_per_step=4, cursor=271,
)  # fmt: skip
RECOVERY = PublishedStudy(
    "recovery-in-clamp", "Spontaneous recovery follows a reversal", "Ruttle, ’t Hart & Henriques 2021",
    (_group("Recovery", arm(0, 64), arm(30, 160), arm(-30, 16), _clamped(0, 48)),),
    "−11.0 ± 1.5° in the last 4 reversed trials, then +6.2 ± 1.6° in the clamp", "computed",
    (Mean("Recovery", 237, 240, -11.0, 1.5, "end of reversal"), Mean("Recovery", 241, 288, 6.2, 1.6, "clamp")),
    cursor=245,
)  # fmt: skip
CONSISTENCY = PublishedStudy(
    "consistency", "Consistent errors teach more", "after Herzfeld et al. 2014; the schedule is ours",
    tuple(
        _group(name, arm(10, 300, stay=stay), _unseen(50), _clamped(10, 1), _unseen(1))
        for name, stay in (("Consistent", 0.9), ("Switching", 0.1))
    ),
    "more is learned from one error after errors that persisted", "direction only", cursor=351,
)  # fmt: skip
STEPWISE = PublishedStudy(
    "steps-or-jump", "Steps build more implicit learning than a jump", "Albert et al. 2022, Exp. 1",
    (
        _group("Steps", *(arm(angle, 66) for angle in (15, 30, 45, 60)), _unseen(10, aim=False)),
        _group("Jump", arm(60, 264), _unseen(10, aim=False)),
    ),
    "21.36° after steps, against 11.72° after a jump", "printed",
    (Mean("Steps", 265, 265, 21.36), Mean("Jump", 265, 265, 11.72)), cursor=265,
)  # fmt: skip
GENERALIZATION = PublishedStudy(
    "generalization", "Learning spreads to nearby directions", "Hadjiosif, Morehead & Smith 2023, Exp. 4",
    (
        _group(
            "Generalization", arm(30, 120),
            arm(0, 3 * 19, feedback="none", targets=tuple(range(-135, 136, 15)), shuffle=True),
        ),
    ),
    "15.2 ± 1.4°, 10.2 ± 0.7° and 4.9 ± 0.7° at 0°, ±45° and ±90°, a width of 38°", "computed",
    by_direction=tuple(
        AtDirection(*each)
        for each in ((-90, 4.9, 0.7), (-45, 10.2, 0.7), (0, 15.2, 1.4), (45, 10.2, 0.7), (90, 4.9, 0.7))
    ),
    cursor=149,
)  # fmt: skip
PEOPLES_WIDTH = 38.0
PUBLISHED_STUDIES = (SATURATION, SAVINGS, WAIT, RELEARNING, RECOVERY, CONSISTENCY, STEPWISE, GENERALIZATION)

_CLAMP_TASK = "People reach while the cursor misses by a fixed angle, and their hand drifts the other way."
_STEPS = {group.steps for published in PUBLISHED_STUDIES for group in published.groups}


def fading_learner() -> Model:
    """Two rates, of which the fast one fades with the seconds, and not with the trials. The values are ours."""
    equations = (
        "input dt\nprediction = slow + fast\nslow <- A*slow + Bs*error\nfast <- (fast + Bf*error) * exp(-dt/tau)"
    )
    values = {"A": 0.995, "Bs": 0.04, "Bf": 0.15, "tau": 20}
    return Model(name="equations", label="Fades in seconds", equations=equations, parameters=values)


def published_like(experiment: Experiment, group: Group) -> tuple[PublishedStudy, str] | None:
    """The published study in which people did just what this group does, and the name of their group."""
    if group.steps not in _STEPS or not experiment.paradigm.is_rotation:
        return None
    alike = (published for published in PUBLISHED_STUDIES if published.trials_per_step == experiment.trials_per_step)
    return next(((p, own.name) for p in alike for own in p.groups if own.sequence == group.sequence), None)


def _study(published: PublishedStudy, names: tuple[str, ...], parameters: dict[str, float]) -> Study:
    return published.study(*(Model(name=name, parameters=parameters) for name in names))


def _preset(published: PublishedStudy, summary: str, question: str, *learners: str, **parameters: float) -> Preset:
    task = _CLAMP_TASK if published in (SATURATION, RELEARNING) else ""
    return Preset(
        published.name,
        "Findings",
        published.title,
        summary,
        partial(_study, published, learners, parameters),
        question,
        task,
    )


PRESETS = (
    _preset(SATURATION, "Clamps from 2° to 95° (Zhang et al. 2024).", "Do larger errors teach more?", "pea"),
    _preset(
        SAVINGS,
        "Relearning after 800 trials (Hadjiosif et al. 2023).",
        "Does a skill outlast a long washout?",
        "error_memory",
        "two_rate",
    ),
    _preset(WAIT, "One rest, late in learning (Hadjiosif et al. 2023).", "How much is lost in a minute?", "two_rate"),
    _preset(RELEARNING, "The same clamp twice (Avraham et al. 2021).", "Is it weaker the second time?", "pea", "premo"),
    _preset(
        RECOVERY,
        "A reversal, then a clamp (Ruttle et al. 2021).",
        "Does an undone skill return?",
        "two_rate",
        "single_rate",
    ),
    _preset(
        CONSISTENCY,
        "Signs that stay or switch (Herzfeld et al. 2014).",
        "Do lasting errors teach more?",
        "error_memory",
    ),
    _preset(
        STEPWISE,
        "To 60° in four steps or one (Albert et al. 2022).",
        "Do small steps teach more than a jump?",
        "competition",
    ),
    _preset(
        GENERALIZATION,
        "Probes at 19 targets (Hadjiosif et al. 2023).",
        "Does a skill spread to other directions?",
        "two_rate",
        width=PEOPLES_WIDTH,
    ),
)
