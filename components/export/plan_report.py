"""A plan in words and rounded numbers, for a terminal and for the page's table."""

import textwrap

from reachlab.components.export.text_tables import Rows, aligned, paragraphs, short
from reachlab.components.figures.plan import NO_WINNER
from reachlab.models.analysis.plan import Plan, recovered
from reachlab.models.fields import Array


def confusion_rows(plan: Plan, names: list[str]) -> Rows:
    return [["true learner", *names, NO_WINNER], *_percentages(names, plan.outcomes)]


def plan_text(plan: Plan) -> str:
    parts = [plan.answer, textwrap.fill(" ".join([plan.detail, str(plan.people), *plan.notes]), 100)]
    sizes, power = plan.sizes[plan.shown], plan.power[:, plan.shown]
    parts.append(aligned([["power, at n =", *map(str, sizes)], *_percentages(plan.labels, power)]))
    if not plan.contrast:
        parts.append(f"Verdicts with {plan.participants:,} a group:\n" + aligned(confusion_rows(plan, plan.labels)))
    if not plan.contrast and plan.detected is not None:
        heads = ["first two groups differ early in their last block, at n =", *map(str, plan.sizes)]
        parts.append(aligned([heads, *_percentages(plan.labels, plan.detected)]))
    for label, parameters in plan.recovery.items():
        rows = [[name, *map(short, recovered(*pair).values())] for name, pair in parameters.items()]
        parts.append(aligned([[f"recovery of individuals, {label}", "r", "bias", "RMSE"], *rows]))
    return paragraphs(parts)


def _percentages(names: list[str], shares: Array) -> Rows:
    return [[name, *(f"{share:.0%}" for share in row)] for name, row in zip(names, shares, strict=True)]
