"""The card that sets up a sweep or a cohort."""

from typing import Any

from reachlab.components.figures.timeline import describe
from reachlab.components.pages.explore.sweep_figure import SIGNALS
from reachlab.components.runtime.gestures import Gesture, do, gesture, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import choice, select, text_box
from reachlab.components.widgets.frames import field, labelled, note
from reachlab.components.widgets.population import population_fields
from reachlab.models.explore.api import ranges_of, usual_count
from reachlab.models.explore.grids import Varied, variables_of
from reachlab.models.explore.scores import MEASURES, measures_in
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.sequence import written_blocks
from reachlab.models.study.study import Study
from reachlab.models.study.view import Range

VIEW = ("view", "explore")
_MAX_BLOCKS = 100
"""How many a menu lists."""


@gesture
def set_range(session: Session, axis: str, key: str, value: Any) -> Session:
    """Choosing another thing to vary takes its usual range; choosing the other axis's swaps the two."""
    explore = session.study.view.explore
    ranges = dict(zip("xy", ranges_of(session.study).values(), strict=False))
    if key == "name":
        swapped = {other: ranges[axis] for other in ranges if ranges[other].name == value}
        taken = next((each for each in ranges.values() if each.name == value), None)
        ranges |= swapped | {axis: taken or Range(name=value, count=ranges[axis].count)}
    else:
        ranges[axis] = changed(ranges[axis], **{key: None if value == "" else value})
    study = put(session.study, VIEW, changed(explore, **ranges))
    for variable, given in ranges_of(study).items():
        variable.values(given, 2)  # refuses a value that is out of range
    return session.with_study(study)


@gesture
def set_measured_block(session: Session, value: str) -> Session:
    return session.put([*VIEW, "block"], value or None)


def setter(*place: str) -> Gesture:
    return do(set_value, place=[*VIEW, *place])


def settings(screen: Screen) -> list[Any]:
    study, view = screen.study, screen.study.view.explore
    if view.mode == "cohort":
        return population_fields(study)
    titles = ("Across", "Up") if view.mode == "map" else ("Vary",)
    parts = []
    for title, axis, (variable, given) in zip(titles, "xy", ranges_of(study).items(), strict=False):
        parts += _range_rows(study, title, axis, variable, given)
    if view.mode == "fan":
        parts.append(field("Curves", choice(SIGNALS, view.signal, setter("signal"), "What the curves show", "signal")))
    labels, measure = {name: each.label for name, each in measures_in(study.paradigm).items()}, MEASURES[view.measure]
    parts.append(field("Measure", select(labels, view.measure, setter("measure"), "Measure", "measure")))
    if measure.suits and study.selected_group:
        blocks = {"": "the last block that suits it"} | {
            str(number): f"block {number}: {describe(block, study.paradigm)}"
            for number, (_, block) in enumerate(written_blocks(study.selected_group.sequence), 1)
            if number <= _MAX_BLOCKS or number == view.block
        }
        chosen = str(view.block) if str(view.block) in blocks else ""
        parts.append(
            field("In", select(blocks, chosen, do(set_measured_block), "The block that is measured", "measured"))
        )
    return [*parts, note(measure.meaning)]


def _range_rows(study: Study, title: str, axis: str, variable: Varied, given: Range) -> list[Any]:
    def box(key: str, value: float, label: str) -> Any:
        return text_box(value, do(set_range, axis=axis, key=key), label, name=f"{axis}-{key}")

    variables = list(variables_of(study.selected_model, study.selected_group).values())
    names = {each.name: each.words for each in [*variables[: 2 * _MAX_BLOCKS], variable]}
    low, high = variable.ends(given)
    return [
        field(
            title,
            select(
                names, variable.name, do(set_range, axis=axis, key="name"), variable.parameter.meaning, f"{axis}-name"
            ),
        ),
        field(
            "",
            box("low", low, f"Lowest {variable.label}"),
            labelled("to", box("high", high, f"Highest {variable.label}"), variable.parameter.unit),
            labelled("", box("count", given.count or usual_count(study), "Number of values"), "values"),
        ),
    ]
