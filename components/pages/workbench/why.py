"""At the cursor: why the learner does what it does there, and the value of every line.

Python draws one frame for each position. The browser asks for them in runs and only swaps them in, so
neither pointing nor playback makes a request for each step.
"""

import math
from html import escape
from typing import Any

from reachlab.components.figures.description import Style
from reachlab.components.figures.identity import hue_of
from reachlab.components.figures.palette import pen_of
from reachlab.components.figures.sequence import OVERLAID, signal_styles
from reachlab.components.figures.timeline import describe, offset_of
from reachlab.components.pages.workbench.panels import results, span_of
from reachlab.components.pages.workbench.step_diagrams import Plane, top_view, within_reach
from reachlab.components.pages.workbench.viewing import cursor_of, set_cursor
from reachlab.components.runtime.gestures import do
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.native import Cursor
from reachlab.models.numerals import shown
from reachlab.models.study.edits.learners import in_effect
from reachlab.models.trials.outcome import Outcome
from reachlab.models.trials.schedule import schedule_of

_MAX_FRAMES = 200
_MAX_STOPS = 500


def cursor(screen: Screen) -> Cursor:
    """What the browser needs to paint the cursor, with the frame where it rests."""
    study, group = screen.study, screen.study.selected_group
    at = cursor_of(study)
    offset = offset_of(group, study.view.align) if group else 0
    stops = (schedule_of(group).edges[1:-1][:_MAX_STOPS] + offset).tolist() if group else []
    # The browser drops the frames that it holds whenever this region is sent, so any change must show in it.
    version = [str(hash(study.model_dump_json())), screen.session.presenting]
    frames = _frames(screen, range(at, at + 1))
    return Cursor(span=screen.once(span_of), at=at, stops=stops, frames=frames, version=version, click=do(set_cursor))


def frames(request: dict[str, Any], stored: dict[str, Any]) -> dict[str, Any]:
    """The callback that answers the browser's wish for a run of frames."""
    positions = range(request["first"], request["last"] + 1)[:_MAX_FRAMES]
    return {"n": request["n"], "frames": _frames(Screen(Session.from_store(stored)), positions)}


def _frames(screen: Screen, positions: range) -> dict[str, dict[str, Any]]:
    study, found = screen.study, screen.once(results)
    values: dict[int, dict[str, str]] = {position: {} for position in positions}

    def steps_of(outcome: Outcome) -> tuple[int, range]:
        first = offset_of(outcome.group, study.view.align) + 1
        return first, range(max(positions.start - first, 0), min(positions.stop - first, len(outcome.schedule)))

    def read(outcome: Outcome, signal: str, key: str, digits: int, unit: str = "") -> None:
        first, steps = steps_of(outcome)
        for step in steps:
            values[first + step][key] = (
                (shown(value, digits) + unit) if math.isfinite(value := outcome[signal][step]) else ""
            )

    numbers = {group.name: index for index, group in enumerate(study.groups)}
    for outcome in found.errors:
        if outcome.model.label == study.selected_model.label:
            read(outcome, "error", f"group {numbers[outcome.group.name]}", 1, "°")
        if outcome.group is study.selected_group:
            for panel in OVERLAID:
                read(outcome, panel, f"{panel} {study.models.index(outcome.model)}", 1)
    pictures: dict[int, str] = {}
    if inner := found.inner:
        for signal in inner.signals:
            read(inner, signal.name, signal.name, {"state": 1, "gain": 3}.get(signal.panel or "", 2))
        first, steps = steps_of(inner)
        pictures = {first + step: html for step, html in zip(steps, _pictures(screen, inner, steps), strict=True)}

    group = study.selected_group
    nothing = f"{group.name} has no step here." if group and group.steps else "Add a block, then point at the plots."
    blank = f'<p class="quiet">{escape("Working…" if group and group.steps and not inner else nothing)}</p>'
    return {
        str(position): {"html": pictures.get(position, blank), "values": values[position]} for position in positions
    }


def _pictures(screen: Screen, outcome: Outcome, steps: range) -> list[str]:
    if not steps:
        return []
    schedule, theme, parameters = outcome.schedule, screen.look().theme, in_effect(outcome.model)
    styles = signal_styles(screen.study, outcome)
    pens = [pen_of(styles[signal], theme) for signal in outcome.signals if signal.panel == "posterior"]
    hue = pen_of(Style(hue_of(screen.study, outcome.group.name)), theme).colour
    plane = Plane(outcome) if "w_wrist" in outcome.own else None
    courses = outcome.within_reaches(steps) if outcome.watched else None

    pictures = []
    for step in steps:
        at: dict[str, Any] = parameters | dict(
            zip(schedule.steps.dtype.names or (), schedule.steps[step].item(), strict=True)
        )
        at |= {name: float(values[step]) for name, values in outcome.own.items()}
        block = schedule.block_at(step)
        sketches = [
            plane.at(step) if plane else "",
            top_view(-at["prediction"], None if block.feedback == "none" else at["error"]),
            within_reach(courses[step - steps.start], pens, screen.study.observer["duration"]) if courses else "",
        ]
        lines = outcome.model.learner.explain(at)
        working = "".join(f"<div><dt>{_maths(rule)}</dt><dd>{_maths(numbers)}</dd></div>" for rule, numbers in lines)
        pictures.append(
            f"<h3>Step {step + 1:,} <span>{escape(describe(block))}</span></h3>"
            f'<div class="sketches" style="--hue:{hue}">{"".join(sketches)}</div><dl>{working}</dl>'
        )
    return pictures


def _maths(text: str) -> str:
    return escape(text).replace("ᵀ", "<sup>T</sup>")
