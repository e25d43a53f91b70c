"""The workbench's report: its learning curves, and the table of the selected group's blocks."""

from dataclasses import replace
from functools import partial

import numpy as np

from reachlab.components.figures.description import Cell, Figure
from reachlab.components.figures.printed_curves import curves_report
from reachlab.components.figures.report import Exhibit, Report
from reachlab.components.figures.tables import table_figure
from reachlab.components.figures.timeline import item_label
from reachlab.models.errors import InputError
from reachlab.models.study.conditions import CLAMPING
from reachlab.models.study.edits.places import put
from reachlab.models.study.study import Study
from reachlab.models.trials.measures import WINDOW, early_error, late_error, naive_group
from reachlab.models.trials.outcome import Outcome, Solver


def workbench_report(study: Study, solve: Solver) -> Report:
    """`solve` gives the learners' curves."""
    report = curves_report(study, solve)
    blocks = Exhibit.of_table("Blocks", partial(_blocks_table, study, solve))
    return replace(report, exhibits={**report.exhibits, "blocks": blocks})


def block_numbers(study: Study, outcome: Outcome, index: int, solve: Solver) -> list[str]:
    """A block's early and late adaptation; then its early and late error and its savings, unless its error is fixed."""
    schedule, shown = outcome.schedule, outcome.schedule.paradigm.number
    adaptation = outcome["prediction"][schedule.span(index)]
    numbers = [shown(float(np.mean(part))) for part in (adaptation[:WINDOW], adaptation[-WINDOW:])]
    if schedule.blocks[index].feedbacks <= set(CLAMPING):
        return numbers
    early, late = (float(measure(outcome["error"], schedule, index)) for measure in (early_error, late_error))
    naive = solve(study, naive_group(schedule, index), outcome.model)
    savings = shown(float(early_error(naive["error"], naive.schedule)) - early) if naive else "…"
    return [*numbers, shown(early), shown(late), savings]


def _blocks_table(study: Study, solve: Solver) -> Figure:
    group, axis = study.selected_group, study.paradigm.axis
    if not (group and group.steps and (outcome := solve(study, group, study.selected_model))):
        raise InputError("there is nothing to list; give the selected group at least one block")
    heads = [Cell(axis(name), when) for name in ("adaptation", "error") for when in ("early", "late")]
    rows = [
        [f"{index + 1:,}. {item_label(block, study.paradigm)}", *block_numbers(study, outcome, index, solve)]
        for index, block in enumerate(outcome.schedule.blocks)
    ]
    key = (
        f"Simulated: {outcome.model.title} in {group.name}. Early and late are the means of a block’s first and last "
        f"{WINDOW} steps. Savings is a naive learner’s early error in the same block, minus this one’s."
    )
    shown = put(study, ["view", "table"], "blocks")
    return table_figure("Blocks", [["block", *heads, axis("savings")], *rows], shown, key)
