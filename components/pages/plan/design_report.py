"""The report of a design: its figure, and its answer in words and rounded numbers."""

from functools import partial

from reachlab.components.figures.report import Exhibit, Report
from reachlab.components.figures.tables import Rows, table_figure
from reachlab.components.figures.timeline import item_label
from reachlab.components.pages.plan.design_figure import design_figure
from reachlab.models.plan.design.results import Design, Needed
from reachlab.models.plan.result import MOST
from reachlab.models.study.edits.places import put
from reachlab.models.study.sequence import Group, has_two_effectors

_MAX_TOLD = 12


def design_report(design: Design, needed: Needed | None = None) -> Report:
    """With a table of the two lanes, once the participants that they need have been counted."""
    exhibits = {"design": Exhibit("Design", partial(design_figure, design))}
    if needed:
        title, key = "The participants that each lane needs", f"The counts are for 80% power. {advice(design, needed)}"
        study = put(design.study, ["view", "page"], "plan")
        exhibits["lanes"] = Exhibit.of_table(
            title, partial(table_figure, title, design_rows(design, needed), study, key)
        )
    return Report(exhibits)


def design_rows(design: Design, needed: Needed | None) -> Rows:
    """A heading, the design and the earlier lane, with the participants needed once they are known."""
    rows = [["lane", "steps", *(f"participants if {model.title} is true" for model in design.models)]]
    for lane, counts in ((design.after, needed and needed.after), (design.before, needed and needed.before)):
        cells = (_count(counts[model.label]) if counts else "…" for model in design.models)
        rows.append([lane.group.name, blocks_in_words(lane.group), *cells])
    return rows


def needed_in_words(design: Design, needed: Needed) -> str:
    return " ".join(
        f"If {model.title} is true, 80% power takes {_count(needed.after[model.label])} participants on the design, "
        f"and {_count(needed.before[model.label])} on “{design.before.group.name}”."
        for model in design.models
    )


def advice(design: Design, needed: Needed) -> str:
    """Which lane to run, by the participants that cover either learner."""
    before, after = (
        None if None in each.values() else max(filter(None, each.values())) for each in (needed.before, needed.after)
    )
    lane = f"“{design.before.group.name}”"
    if needed.saves_people:
        return f"The design needs {after} participants for 80% power, where {lane} needs {_count(before)}."
    if before is None and after is None:
        return f"Neither the design nor {lane} gives 80% power with {MOST} participants."
    within = ", which is within the simulation's error" if after and after < (before or MOST + 1) else ""
    counts = f"it needs {_count(before)} participants, and the design {_count(after)}{within}"
    return f"Keep {lane}, which is as good: {counts}."


def _count(participants: int | None) -> str:
    return f"over {MOST}" if participants is None else str(participants)


def blocks_in_words(group: Group) -> str:
    items = group.sequence[:_MAX_TOLD]
    two_effectors = has_two_effectors(items)
    words = [
        (f"{item.steps:,} × " if item.steps else "") + item_label(item, group.paradigm, two_effectors) for item in items
    ]
    return " · ".join(words) + (" · …" if group.sequence[_MAX_TOLD:] else "")
