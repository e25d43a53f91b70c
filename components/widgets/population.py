"""The settings of simulated participants, which the Sweeps and Plan pages share."""

from typing import Any

from reachlab.components.runtime.gestures import do, set_value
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
    """Those of a cohort, which has no planning noise."""
    people = [_cohort_field(study, key, *PEOPLE[key]) for key in ("noise", "spread")]
    return [participants_field(study, "Participants"), *people, seed_field(study)]


def participants_field(study: Study, title: str) -> Any:
    return _cohort_field(study, "participants", title, "in each group", "The number of participants in each group")


def seed_field(study: Study) -> Any:
    seed = text_box(study.seed, do(set_value, place=["seed"]), "The same seed gives the same people", name="seed")
    reseed = do(set_value, place=["seed"], value=(study.seed + 1) % 2**32)
    return field("Seed", seed, button("Draw again", reseed, "Take the next seed", name="reseed"))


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
