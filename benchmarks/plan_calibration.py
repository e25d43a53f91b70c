"""Checks each plan's power against separate studies of its people, and prints the manual's table of plans.

The studies are cohorts, analysed by `reachlab.fit` and `reachlab.summary`. Name some rows to run only those:

    python -m benchmarks.plan_calibration [STUDIES [SEED [ROW ...]]]
"""

import sys
from collections.abc import Callable
from functools import partial

import reachlab
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.explore.people import simulate_cohort
from reachlab.models.plan.result import Plan
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study

RATES = ["single_rate", "two_rate"]


def checked(question: str, plan: Plan, succeeds: Callable[[Model, Data], bool], studies: int, seed: int) -> None:
    """Prints a row for the true learner that has the least power."""
    assert plan.needed and plan.people
    power, people = plan.power[:, plan.sizes.index(plan.needed)], changed(plan.people, participants=plan.needed)
    truth, successes = plan.study.models[power.argmin()], 0
    for study in range(studies):
        recordings = []
        for index, group in enumerate(plan.study.groups):
            hand = simulate_cohort(group, truth, people, seed + 1, 2 * study + index).hand
            recordings.append(Recording(group.name, group, tuple(f"{group.name}{n}" for n in range(len(hand))), hand))
        successes += succeeds(truth, Data(tuple(recordings), simulated=True))
    print(
        f"| {question} | `{truth.label}` | {plan.needed} | {power.min():.1%} | {successes / studies:.1%} |", flush=True
    )


def is_named(truth: Model, data: Data) -> bool:
    return reachlab.fit(data, RATES).winner == truth.label


def differ_in_rate(truth: Model, data: Data) -> bool:
    return reachlab.fit(data, truth.name).differences().set_index("parameter")["p"]["rate"] < 0.05


def differ_in(window: tuple[int, int], _truth: Model, data: Data) -> bool:
    return reachlab.summary(data, {"window": window}).differences("window")[0].found.p < 0.05


def change(first: tuple[int, int], second: tuple[int, int], _truth: Model, data: Data) -> bool:
    return reachlab.summary(data, {"first": first, "second": second}).changes(data.groups[0])[0].found.p < 0.05


def twice(study: Study) -> Study:
    return changed(study, groups=[changed(study.groups[0], name=name) for name in ("Controls", "Patients")])


def main(studies: int = 1_000, seed: int = 101, *rows: int) -> None:
    one = reachlab.load("rebound")
    lane = [reachlab.Block(perturbation=1, steps=80, probe_every=5, probe="channel")]
    field = Study(paradigm="force_field", groups=(reachlab.Group(name="Field", sequence=tuple(lane)),))
    plan, slower, windows = partial(reachlab.plan, seed=seed), {"rate": 0.7}, ((40, 44), (45, 49))
    questions: list[tuple[str, Callable[[], Plan], Callable[[Model, Data], bool]]] = [
        ("which learner", partial(plan, one, RATES), is_named),
        ("which learner, with 20° of noise", partial(plan, one, RATES, noise=20), is_named),
        (
            "a rate 0.7 times as high, spread 0.3",
            partial(plan, twice(one), RATES[0], ratio=slower, spread=0.3),
            differ_in_rate,
        ),
        (
            "the same in steps 33 to 42, spread 0.6",
            partial(plan, twice(one), RATES[0], window=(33, 42), ratio=slower, spread=0.6),
            partial(differ_in, (33, 42)),
        ),
        (
            "the same in a force field, steps 1 to 20",
            partial(plan, twice(field), RATES[0], window=(1, 20), ratio=slower),
            partial(differ_in, (1, 20)),
        ),
        (
            "steps 40 to 44 against 45 to 49, noise 8°",
            partial(plan, one, RATES[1], window=windows, noise=8),
            partial(change, *windows),
        ),
    ]
    print(f"| question | true | needed | the plan's power | in {studies:,} separate studies |\n" + "| --- " * 5 + "|")
    for question, planned, succeeds in [questions[row - 1] for row in rows] or questions:
        checked(question, planned(), succeeds, studies, seed)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
