"""The report of a plan: its figures, and its answer in words and rounded numbers."""

import textwrap
from functools import partial

from reachlab.components.figures.description import Figure
from reachlab.components.figures.report import Exhibit, Report
from reachlab.components.figures.tables import Rows, aligned, paragraphs, short, table_figure
from reachlab.components.pages.plan.power_figures import NO_WINNER, confusion_figure, power_figure, recovery_figure
from reachlab.models.fields import Array
from reachlab.models.plan.result import Plan, recovered


def power_report(plan: Plan) -> Report:
    exhibits = {"power": Exhibit("Power", partial(power_figure, plan))}
    if plan.wins is not None:
        exhibits["confusion"] = Exhibit("Confusion", partial(confusion_figure, plan))
        exhibits["verdicts"] = Exhibit.of_table("Verdicts", partial(_verdicts_table, plan))
    for label in plan.recovery:
        title = f"Recovery of {plan.titles[label]}"
        exhibits[f"recovery:{label}"] = Exhibit(title, partial(recovery_figure, plan, label))
    return Report(exhibits, partial(plan_text, plan), plan.table, plan.document)


def _verdicts_table(plan: Plan) -> Figure:
    title, rows = f"Verdicts with {plan.participants:,} a group", confusion_rows(plan, list(plan.titles.values()))
    key = f"The share of simulated studies that name each learner. {plan.people_in_words}"
    return table_figure(title, rows, plan.study, key)


def confusion_rows(plan: Plan, names: list[str]) -> Rows:
    return [["true learner", *names, NO_WINNER], *_percentages(names, plan.outcomes)]


def plan_text(plan: Plan) -> str:
    basis = plan.basis.text if plan.basis and not plan.hopeless else ""
    detail = " ".join(filter(None, [plan.detail, plan.people_in_words, *plan.notes]))
    parts = [plan.answer, textwrap.fill(basis, 100), textwrap.fill(detail, 100)]
    sizes, power = plan.sizes[plan.shown], plan.power[:, plan.shown]
    parts.append(aligned([["power, at n =", *map(str, sizes)], *_percentages(plan.labels, power)]))
    if plan.wins is not None:
        parts.append(f"Verdicts with {plan.participants:,} a group:\n" + aligned(confusion_rows(plan, plan.labels)))
    for label, parameters in plan.recovery.items():
        rows = [[name, *map(short, recovered(*pair).values())] for name, pair in parameters.items()]
        parts.append(aligned([[f"recovery of individuals, {label}", "r", "bias", "RMSE"], *rows]))
    if plan.preregistration:
        parts.append("For a preregistration:\n" + textwrap.fill(plan.preregistration, 100))
    return paragraphs(parts)


def _percentages(names: list[str], shares: Array) -> Rows:
    return [[name, *(f"{share:.0%}" for share in row)] for name, row in zip(names, shares, strict=True)]
