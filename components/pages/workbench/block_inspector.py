"""A block in the inspector: its length, rotation and feedback."""

from typing import Any

from reachlab.components import html
from reachlab.components.pages.workbench import editing
from reachlab.components.pages.workbench.block_design import more, probes
from reachlab.components.pages.workbench.fields import COUNTS, At, field, perturbations
from reachlab.components.pages.workbench.palette import feedbacks_in
from reachlab.components.runtime.gestures import on
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, button, choice, icon, icon_button
from reachlab.components.widgets.frames import note, row
from reachlab.models.observer.reaches import REACH_CM
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.sequence import Block, Table
from reachlab.models.trials.schedule import schedule_of

EFFECTORS = {"wrist": "Wrist", "arm": "Arm"}
_FLASH_GRAIN = 0.5


def block_fields(screen: Screen, at: At, block: Block) -> list[Any]:
    paradigm, channel = screen.study.paradigm, block.feedback == "channel"
    effector = effector_choice(screen, at, block)
    steps = field(at, block, "steps", "for" if effector else "Length", "Number of steps", COUNTS, "steps")
    feedback = choice(
        feedbacks_in(paradigm, block.feedback), block.feedback, at.do(editing.set_feedback), "Feedback", "feedback"
    )
    flip = button("Flip", at.do(editing.flip_item), "Flip the sign (F)")
    return [
        row(effector or (feedback if paradigm.is_force_field else None), steps),
        None if channel else row(*_angles(at, block, paradigm), flip),
        row(feedback) if effector or not paradigm.is_force_field else None,
        probes(at, block, paradigm) if paradigm.is_force_field and not channel else None,
        *(_flashes(at, block) if block.feedback == "flashes" else []),
        more(screen, at, block),
    ]


def effector_choice(screen: Screen, at: At, stretch: Block | Table) -> Any:
    """Only a rotation study has a wrist and an arm, unless a lane brought the wrist with it."""
    study = screen.study
    if not study.paradigm.is_rotation and not any("effector" in schedule_of(group).used for group in study.groups):
        return None
    chosen = stretch.effector if isinstance(stretch.effector, str) else None
    return choice(EFFECTORS, chosen, at.set("effector"), "Effector of all its steps", "effector")


def _angles(at: At, block: Block, paradigm: Paradigm) -> list[Any]:
    """Under a clamp the perturbation does nothing, so the clamp takes its place."""
    scale, unit, word = perturbations(paradigm), paradigm.unit, paradigm.perturbation.capitalize()
    if block.feedback == "clamp":
        return [field(at, block, "clamp", "Clamp at", "The error that the clamp shows", scale, unit)]
    way = {"rotation": "; counter-clockwise is positive", "force_field": "; 1 is the trained one, and 0 none"}
    return [
        field(at, block, "rotation", word, word + way.get(paradigm.kind, ""), scale, unit),
        field(at, block, "rotation_to", "ramp to", f"{word} on the last step; empty for no ramp", scale, unit),
    ]


def _flashes(at: At, block: Block) -> list[Any]:
    add = at.do(editing.add_flash)
    ruler = html.Div(
        [_flash(at, index, flash.at_cm) for index, flash in enumerate(block.flashes)],
        className="ruler",
        title="The reach: click to add a flash",
        **on(ruler=(0, REACH_CM), grain=_FLASH_GRAIN, click=add, drop={"flashes": add}),
        **attributes("ruler"),
    )
    ends = [html.Span(text, className="quiet") for text in ("0", f"{REACH_CM:g} cm")]
    blind = not any(flash.at_cm for flash in block.flashes)
    why = "A flash at 0 cm shows nothing" if block.flashes else "There are no flashes"
    return [
        row(ends[0], ruler, ends[1], icon_button("plus", "Add a flash", add)),
        *([note(f"{why}, so this block has no feedback.")] if blind else []),
    ]


def _flash(at: At, index: int, at_cm: float) -> html.Button:
    move, remove = at.set("flashes", index, "at_cm"), at.do(editing.remove_flash, index=index)
    keys = {
        "ArrowLeft": move | {"value": max(at_cm - _FLASH_GRAIN, 0)},
        "ArrowRight": move | {"value": min(at_cm + _FLASH_GRAIN, REACH_CM)},
        "Delete": remove,
    }
    tip = f"Flash at {at_cm:g} cm. Slide it, or drag it off to remove it."
    return html.Button(
        [icon("flashes"), f"{at_cm:g}"],
        className="flash",
        style={"left": f"{100 * at_cm / REACH_CM}%"},
        title=tip,
        **on(slide=move | {"also": ["inspector"]}, at=at_cm, out=remove, keys=keys),
        **attributes("flash", label=tip),
    )
