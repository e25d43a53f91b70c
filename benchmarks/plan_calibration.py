"""Checks a plan's power against studies that share no participants, and prints the table in docs/planning.md.

python benchmarks/plan_calibration.py [STUDIES]
"""

import sys
from collections.abc import Callable
from functools import partial

import reachlab
from reachlab.models.analysis.participants import simulate_participants
from reachlab.models.analysis.plan import Plan
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model

RATES = (Model(name="single_rate"), Model(name="two_rate"))


def row(question: str, plan: Plan, truth: Model, succeeds: Callable[[Data], bool], studies: int) -> str:
    size, curve, successes = plan.needed or 32, plan.curves[truth.label], 0
    for study in range(studies):
        recordings = []
        for index, group in enumerate(plan.study.groups):
            hand = simulate_participants(group, truth, plan.people, size, [1, study, index]).hand
            recordings.append(Recording(group.name, group, tuple(f"{group.name}{n}" for n in range(size)), hand))
        successes += succeeds(Data(tuple(recordings), simulated=True))
    at = plan.sizes.index(size)
    planned = f"{curve.power[at]:.0%} ({curve.low[at]:.0%} to {curve.high[at]:.0%})"
    return f"| {question} | {size} | {planned} | {successes / studies:.0%} |"


def is_named(truth: Model, data: Data) -> bool:
    return reachlab.fit(data, RATES).winner == truth.label


def differ_in_rate(data: Data) -> bool:
    return reachlab.fit(data, RATES[0]).differences().set_index("parameter")["p"]["rate"] < 0.05


def differ_in_window(data: Data) -> bool:
    return reachlab.summary(data, {"early": (33, 42)}).document()["windows"][0]["differences"][0]["p"] < 0.05


def main(studies: int = 200) -> None:
    one = changed(reachlab.load("rebound"), models=RATES)
    faster = {"single_rate": {"rate": 1.4 * RATES[0].parameters["rate"]}}  # type: ignore[operator]
    two = changed(one, groups=(one.groups[0], changed(one.groups[0], name="faster", parameters=faster)))
    print(f"| question | needed | the plan's power | in {studies} separate studies |\n| --- | --- | --- | --- |")
    plan = reachlab.plan(one, noise=10, planning_noise=1)
    for truth in RATES:
        question = f"which learner, if `{truth.label}` is true; noises of 10° and 1°"
        print(row(question, plan, truth, partial(is_named, truth), studies))
    plan = reachlab.plan(two, RATES[0], parameter="rate")
    print(row("the parameter, if one group's `rate` is 1.4 times as high", plan, RATES[0], differ_in_rate, studies))
    plan = reachlab.plan(two, RATES[0], window=(33, 42))
    print(row("the first ten rotated steps of those groups", plan, RATES[0], differ_in_window, studies))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
