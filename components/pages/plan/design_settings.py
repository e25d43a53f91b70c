"""The card that says what the Design tab searches for."""

from typing import Any

from reachlab.components import html
from reachlab.components.figures.timeline import describe
from reachlab.components.pages.plan.design_gestures import (
    Designing,
    choosable,
    choose_design_lane,
    choose_design_learner,
    set_design_limit,
    set_design_marking,
    toggle_design_limit,
)
from reachlab.components.pages.plan.work import Planner
from reachlab.components.runtime.gestures import do
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import checkbox, choice, select, text_box
from reachlab.components.widgets.frames import field, labelled
from reachlab.models.plan.design.drafts import that_matter
from reachlab.models.plan.design.limits import MAX_STEPS, MIN_STEPS, Limits, kinds_in
from reachlab.models.study.sequence import Group, has_two_effectors
from reachlab.models.study.values import model_in

_ALWAYS_OFFERED = ("rotation", "washout", "clamp", "angled_clamp", "no_feedback")
_MAX_LISTED = 100


def side(screen: Screen, _planner: Planner) -> list[Any]:
    study, designing = screen.study, Designing.of(screen.session)
    pair, lane, limits = designing.pair(study), designing.lane(study), designing.limits
    titles = {label: model.title for label, model in choosable(study).items()}
    tip = "A learner that samples, such as COIN, is too slow to refit and is not listed"
    parts = [html.H2("Tell apart", title=tip)]
    for index, model in enumerate(pair):
        choose = do(choose_design_learner, index=index)
        parts.append(select(titles, model.label, choose, tip, f"design-learner-{index}"))
    if not lane:
        return parts

    names = {group.name: group.name for group in study.groups}
    lanes = select(names, lane.name, do(choose_design_lane), "The lane to improve on", "design-group")
    scopes = {False: "All of it", True: "Some blocks"}
    scope = choice(scopes, designing.marking, do(set_design_marking), "What may change", "design-marking")
    steps = _box("steps", limits.steps or lane.steps, f"From {MIN_STEPS} to {MAX_STEPS:,} steps", "steps")
    paradigm, words = study.paradigm, kinds_in(study.paradigm)
    allowed, tip = (
        limits.allowed_in(paradigm),
        f"The largest {paradigm.perturbation}" + " or clamp" * ("angled_clamp" in words),
    )
    largest = _box(
        "max_rotation",
        limits.largest_in(paradigm),
        tip,
        "× the trained field" if paradigm.is_force_field else paradigm.unit,
    )
    kinds = {*_ALWAYS_OFFERED, *that_matter(words, [model_in(lane, model) for model in pair])}
    return [
        *parts,
        html.H2("Schedule"),
        field("Improve on", lanes),
        field("Change", scope),
        _marks(lane, limits) if designing.marking else field("Length", steps),
        field("Angles up to" if paradigm.is_rotation else "Sizes up to", largest),
        field(
            "At most",
            _box("blocks", designing.asked.most_blocks(lane), "The most blocks that the lane may have", "blocks"),
        ),
        html.H2("Allowed"),
        html.Div([_kind(kind, words[kind], kind in allowed) for kind in words if kind in kinds], className="boxes"),
    ]


def _box(key: str, value: float, tip: str, unit: str) -> Any:
    return labelled("", text_box(value, do(set_design_limit, key=key), tip, name=f"design-{key}"), unit)


def _kind(kind: str, words: str, allowed: bool) -> Any:
    toggle = do(toggle_design_limit, key="allow", member=kind)
    return checkbox(words[0].upper() + words[1:], allowed, toggle, name=f"design-{kind}")


def _marks(lane: Group, limits: Limits) -> Any:
    blocks = [item for item in lane.sequence if item.steps][:_MAX_LISTED]
    two_effectors = has_two_effectors(blocks)
    boxes = [
        checkbox(
            [describe(block, lane.paradigm, two_effectors), html.Span(f"{block.steps:,} steps", className="quiet")],
            number in limits.change,
            do(toggle_design_limit, key="change", member=number),
            "This block may change",
            f"design-block-{number}",
        )
        for number, block in enumerate(blocks, 1)
    ]
    return html.Div(boxes, className="marks")
