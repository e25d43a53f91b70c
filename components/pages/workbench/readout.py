"""The lower right of the workbench: the tabs over the cursor's frame, and the table of blocks."""

from typing import Any

from dash import html

from reachlab.components.figures.timeline import describe
from reachlab.components.pages.workbench.panels import results
from reachlab.components.runtime.gestures import do, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.solver import solver_of
from reachlab.components.widgets.controls import choice
from reachlab.components.widgets.frames import table
from reachlab.models.numerals import shown
from reachlab.models.trials.measures import WINDOW, early_error, late_error, naive_group
from reachlab.models.trials.schedule import schedule_of

_MAX_ROWS = 40
_COLUMNS = {
    "early": f"Mean error of the block's first {WINDOW} steps; positive is under-compensation",
    "late": f"Mean error of its last {WINDOW} steps",
    "savings": "A naive learner's early error in the same block, minus this one's",
}


def tabs(screen: Screen) -> Any:
    options = {"cursor": "Why", "blocks": "Blocks"}
    return choice(options, screen.study.view.readout, do(set_value, place=["view", "readout"]), "Readout", "readout")


def blocks(screen: Screen) -> list[Any] | None:
    if screen.study.view.readout != "blocks":
        return None
    outcome = screen.once(results).inner
    if outcome is None:
        return [html.H3("Blocks"), html.P("Add a block to see its early and late error.", className="quiet")]
    schedule, error = outcome.schedule, outcome["error"]
    rows = []
    for index, block in enumerate(schedule.blocks[:_MAX_ROWS]):
        early, fresh = float(early_error(error, schedule, index)), naive_group(block)
        naive = screen.once(solver_of)(screen.study, fresh, outcome.model)
        savings = shown(float(early_error(naive["error"], schedule_of(fresh))) - early) if naive else "…"
        rows.append([describe(block), shown(early), shown(float(late_error(error, schedule, index))), savings])
    heads = ["block", *(html.Abbr(f"{name} (°)", title=meaning) for name, meaning in _COLUMNS.items())]
    more = [html.P(f"The first {_MAX_ROWS} of {len(schedule.blocks):,} blocks.", className="quiet")]
    return [
        html.H3(outcome.group.name),
        table(heads, rows, "blocks"),
        *(more if len(schedule.blocks) > _MAX_ROWS else []),
    ]
