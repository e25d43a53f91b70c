"""How often verdicts, intervals and group differences are right, in simulated studies.

    python -m benchmarks.calibration [STUDIES]

The people are simulated here by a loop of their own, with planning noise in the state that lasts.
"""

import sys
from functools import partial

import numpy as np
from scipy.special import expit, logit

import reachlab
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.fields import Array
from reachlab.models.fitting.comparison import Comparison
from reachlab.models.trials.schedule import schedule_of

TRUTHS = {
    "single_rate": {"retention": 0.98, "rate": 0.1},
    "two_rate": {"slow_retention": 0.992, "slow_rate": 0.02, "fast_retention": 0.59, "fast_rate": 0.21},
}
CASES = (  # people, spread, planning noise, and whether there are heavy tails and gaps
    (20, 0.2, 0.0, False),
    (20, 0.5, 1.0, False),
    (20, 0.8, 0.5, True),
    (60, 0.5, 1.0, True),
)
PAIRS = (  # the truth, its rival, and whether there are no-aim probes
    ("pea", "premo", False),
    ("premo", "pea", False),
    ("competition", "two_rate", True),
    ("two_rate", "competition", True),
    ("competition", "two_rate", False),
)


def study(truth: str, people: int, spread: float, planning: float, messy: bool, seed: int) -> Data:
    """Two equal groups on `rebound`, with 3° of execution noise and offsets with an SD of 1°."""
    random, lane = np.random.default_rng([seed, people, round(10 * spread)]), reachlab.load("rebound").groups[0]
    typical, steps = np.array(list(TRUTHS[truth].values())), schedule_of(lane).steps
    own = expit(logit(typical) + spread * random.standard_normal((people, len(typical))))
    shape, state = (people, len(steps)), np.zeros((people, len(typical) // 2))
    hand: Array = 3 * (random.standard_t(3, shape) / np.sqrt(3) if messy else random.standard_normal(shape))
    for t, step in enumerate(steps):
        hand[:, t] -= state.sum(axis=1)
        error = np.full(people, step["clamp"]) if step["clamped"] else step["rotation"] + hand[:, t]
        state = own[:, ::2] * state + own[:, 1::2] * error[:, None]
        state[:, 0] += planning * random.standard_normal(people)
    hand += random.standard_normal((people, 1))
    hand[random.random(shape) < (0.05 if messy else 0)] = np.nan
    return Data(
        tuple(
            Recording(name, lane.model_copy(update={"name": name}), tuple(f"{name}{n}" for n in range(len(h))), h)
            for name, h in zip("ab", np.split(hand, 2), strict=True)
        ),
        simulated=True,
    )


def row(truth: str, case: tuple[int, float, float, bool], studies: int) -> str:
    right = wrong = differ = 0
    covered = np.zeros(len(TRUTHS[truth]), int)
    for seed in range(studies):
        result = reachlab.fit(study(truth, *case, seed), list(TRUTHS), folds=0, starts=1)
        assert isinstance(result, Comparison)
        people = result.people[list(TRUTHS).index(truth)]
        right, wrong = right + (result.winner == truth), wrong + (result.winner not in (truth, None))
        differ += any(each.p < 0.05 for each in people.differences())
        for index, (name, value) in enumerate(TRUTHS[truth].items()):
            _, low, high = people.typical(name)
            covered[index] += low is not None and high is not None and low <= value <= high
    count, spread, planning, messy = case
    cells = (f"`{truth}`", count, spread, f"{planning:g}°", "yes" if messy else "no", right, wrong)
    return f"| {' | '.join(map(str, (*cells, ', '.join(map(str, covered)), differ)))} |"


def pair_row(truth: str, rival: str, probes: bool, studies: int) -> str:
    """20 of reachlab's own simulated people, who have no planning noise, at a spread of 0.5."""
    arm = partial(reachlab.Block, effector="arm", rotation=0)
    taught = (arm(rotation=30, steps=20), arm(rotation=30, steps=4, aim=not probes, feedback="none"))
    sequence = (arm(steps=20), *taught * 4, arm(rotation=-30, steps=12), arm(steps=30, feedback="none"))
    design = reachlab.Study(groups=(reachlab.Group(name="a", sequence=sequence),))
    winners = []
    for seed in range(studies):
        people = reachlab.cohort(design, model=truth, participants=20, spread=0.5, seed=seed)
        result = reachlab.fit(people, [truth, rival], folds=0, starts=1)
        assert isinstance(result, Comparison)
        winners.append(result.winner)
    cells = (f"`{truth}`", f"`{rival}`", "yes" if probes else "no", winners.count(truth), winners.count(rival))
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 100
    print("| truth | people | spread | planning noise | tails, gaps | right | wrong | covered | groups differ |")
    print("| --- " * 9 + "|")
    for each in CASES:
        for name in TRUTHS:
            print(row(name, each, count), flush=True)
    print("\n| truth | rival | no-aim probes | right | wrong |\n" + "| --- " * 5 + "|")
    for pair in PAIRS:
        print(pair_row(*pair, max(count // 5, 1)), flush=True)
