"""A plan in words and rounded numbers, for a terminal and for the page's table."""

from reachlab.components.export.fit_report import Rows, aligned, paragraphs, short
from reachlab.models.analysis.planning import Plan


def confusion_rows(plan: Plan, names: list[str]) -> Rows:
    rows = [[name, *(f"{share:.0%}" for share in row)] for name, row in zip(names, plan.confusion, strict=True)]
    return [["true", *names], *rows]


def plan_text(plan: Plan) -> str:
    document = plan.document()
    parts = [
        " ".join([f"{plan} All are simulated.", *plan.notes]),
        "The share of studies in which each learner has the lowest BIC:\n" + aligned(confusion_rows(plan, plan.labels)),
    ]
    for key, title in (("true_model_wins", "true learner wins"), ("groups_differ", "first two groups differ")):
        rows = [[label, *(f"{share:.0%}" for share in row)] for label, row in document["power"].get(key, {}).items()]
        if rows:
            parts.append(aligned([[f"{title}, at n =", *map(str, plan.sizes)], *rows]))
    for label, parameters in document["recovery"].items():
        rows = [[name, *map(short, found.values())] for name, found in parameters.items()]
        parts.append(aligned([[f"recovery of {label}", "r", "bias", "RMSE"], *rows]))
    return paragraphs(parts)
