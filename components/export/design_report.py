"""A design in words and rounded numbers, for a terminal and for the page's table."""

from reachlab.components.export.text_tables import Rows
from reachlab.components.figures.timeline import describe
from reachlab.models.analysis.design.results import Design, Needed
from reachlab.models.analysis.power import MOST
from reachlab.models.study.sequence import Group, has_two_effectors

_MAX_TOLD = 12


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


def caution(design: Design, needed: Needed) -> str:
    """A sentence if the design needs more participants than the earlier lane does, to cover either learner."""
    before, after = (max(count or MOST + 1 for count in counts.values()) for counts in needed)
    more = f"Despite its wider gap, the design needs more participants than “{design.before.group.name}”."
    return more if after > before else ""


def _count(participants: int | None) -> str:
    return f"over {MOST}" if participants is None else str(participants)


def blocks_in_words(group: Group) -> str:
    items = group.sequence[:_MAX_TOLD]
    two_effectors = has_two_effectors(items)
    words = [
        (f"{item.steps:,} × " if item.steps else "") + describe(item, group.paradigm, two_effectors) for item in items
    ]
    return " · ".join(words) + (" · …" if group.sequence[_MAX_TOLD:] else "")
