"""The settings of a simulated cohort, which the Explore page and a study's plan share."""

from typing import Any

from dash import html

from reachlab.components.runtime.gestures import do, set_value
from reachlab.components.widgets.controls import button, text_box
from reachlab.components.widgets.frames import labelled, row
from reachlab.models.study.study import Study

_FIELDS = {
    "participants": ("Participants", "in each group", "How many are simulated in each group"),
    "noise": ("Motor noise", "° SD on each step", "How far the hand strays from its aim; that error is learned from"),
    "spread": (
        "Spread",
        "SD of log odds",
        "How much the parameters differ between people: 0.2 moves a small rate, or 1 − retention, by about 20%",
    ),
}


def population_fields(study: Study) -> list[Any]:
    fields = []
    for key, (title, unit, tip) in _FIELDS.items():
        setter = do(set_value, place=["view", "explore", "population", key])
        box = text_box(getattr(study.view.explore.population, key), setter, tip, name=key)
        fields.append(field(title, labelled("", box, unit)))
    seed = text_box(study.seed, do(set_value, place=["seed"]), "The same seed gives the same people", name="seed")
    reseed = do(set_value, place=["seed"], value=(study.seed + 1) % 2**32)
    return [*fields, field("Seed", seed, button("Draw again", reseed, "Take the next seed", name="reseed"))]


def field(title: str, *controls: Any) -> Any:
    return row(html.Span(title, className="title"), *controls)
