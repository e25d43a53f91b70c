"""The claims of Vetter & Wolpert 2000, as tests of an observer with any parameters. The pass rules are ours."""

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.numerals import shown
from reachlab.models.observer.endpoints import Observer, endpoints
from reachlab.models.observer.reaches import CONTEXTS, Reach, conditions, singles
from reachlab.models.reach.transition import RISING, drift_of
from reachlab.models.verdicts import Claim, Judgement, exceeds

FLAT_SHARE = 0.1


def _pull(reaches: list[Reach], observer: Observer) -> Array:
    """The cm that each reach ends toward the context of its latest flash."""
    latest = [reach.side_of(max(reach.flashes, key=lambda flash: flash.at_cm)) for reach in reaches]
    return endpoints(reaches, observer) * (1 - 2 * np.array(latest))


def _doubles(agreeing: bool) -> list[Reach]:
    pairs = [reach for experiment in CONTEXTS for reach in conditions(experiment) if len(reach.flashes) == 2]
    return [reach for reach in pairs if (reach.flashes[0].context == reach.flashes[1].context) == agreeing]


def _cm(value: float) -> str:
    return f"{shown(value, 2)} cm"


def _growth(pull: Array, holds: bool) -> Judgement:
    return Judgement(_cm(pull[-1] - pull[0]), holds, f"from {shown(pull[0], 2)} to {shown(pull[-1], 2)}")


def _later_counts_more(observer: Observer) -> Judgement:
    pull = _pull(singles("rotation", "rotated"), observer)
    return _growth(pull, exceeds(np.diff(pull).min()))


def _second_wins(observer: Observer) -> Judgement:
    least = _pull(_doubles(agreeing=False), observer).min()
    return Judgement(_cm(least), exceeds(least), "at the least")


def _adding_up(observer: Observer) -> Judgement:
    pairs = _doubles(agreeing=True)
    alone = [[reach.model_copy(update={"flashes": (reach.flashes[i],)}) for reach in pairs] for i in (0, 1)]
    gain = _pull(pairs, observer) - np.maximum(*(_pull(each, observer) for each in alone))
    return Judgement(f"{shown(gain.mean(), 3)} cm", exceeds(gain.mean()) and not exceeds(0, gain.min()), "on average")


def _drifting(observer: Observer) -> Judgement:
    height = drift_of(RISING, observer).height
    return Judgement(_cm(height[-1] - RISING.shown), exceeds(height[-1], max(height.min(), RISING.shown)))


def _place_is_immaterial(observer: Observer) -> Judgement:
    pull = _pull(singles("translation", "right"), observer)
    return _growth(pull, exceeds(FLAT_SHARE * pull.mean(), np.ptp(pull)))


CLAIMS = (
    Claim(
        "Later flashes count more under rotation", "One flash moves the end point further at each step, 4 to 16 cm.",
        "grows", _later_counts_more,
    ),
    Claim(
        "The second of two conflicting flashes wins", "Every such reach ends on the side of its later flash.",
        "second wins", _second_wins,
    ),
    Claim(
        "Consistent flashes add up", "Two never move the end point less than the stronger alone, and on average more.",
        "equal or greater", _adding_up,
    ),
    Claim(
        "Belief drifts without feedback", "Knowing 4 and 8 cm, the finger rises from 4 cm over four blind movements.",
        "rises", _drifting,
    ),
    Claim(
        "Under translation a flash's place does not matter",
        f"From 5 to 15 cm, one flash's effect varies by less than {FLAT_SHARE:.0%} of its mean.",
        "constant", _place_is_immaterial,
    ),
)  # fmt: skip
