"""The settings of simulated participants, which the Sweeps and Plan pages share."""

from typing import Any

from reachlab.components.runtime.gestures import Gesture, do, set_value
from reachlab.components.widgets.controls import button, text_box
from reachlab.components.widgets.frames import field, labelled
from reachlab.models.study.study import Study

PEOPLE = {
    "noise": ("Motor noise", "{} SD on each step", "How far the hand strays from its aim; that error is learned from"),
    "planning_noise": (
        "Planning noise",
        "{} SD on each step",
        "How far the aim itself wanders; this noise accumulates",
    ),
    "spread": (
        "Spread",
        "SD of log odds",
        "How much the parameters differ between people: 0.2 moves a small rate, or 1 − retention, by about 20%",
    ),
}
"""The title, the unit (with a place for the study's) and the meaning of each setting."""


def population_fields(study: Study) -> list[Any]:
    """Those of a cohort. A plan starts from the same people."""
    people = [_cohort_field(study, key, *PEOPLE[key]) for key in ("noise", "spread")]
    size = _cohort_field(
        study, "participants", "Participants", "in each group", "The number of participants in each group"
    )
    return [size, *people, seed_field(study.seed, do(set_value, place=["seed"]))]


def seed_field(seed: int, setter: Gesture) -> Any:
    box = text_box(seed, setter, "The same seed gives the same people", name="seed")
    return field(
        "Seed", box, button("Draw again", setter | {"value": (seed + 1) % 2**32}, "Take the next seed", name="reseed")
    )


def _cohort_field(study: Study, key: str, title: str, unit: str, tip: str) -> Any:
    setter = do(set_value, place=["view", "explore", "population", key])
    return field(
        title,
        labelled(
            "",
            text_box(getattr(study.view.explore.population, key), setter, tip, name=key),
            unit.format(study.paradigm.unit).strip(),
        ),
    )
