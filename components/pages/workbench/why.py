"""At the cursor: why the learner does what it does there, and the value of every line.

Python draws one frame for each position. The browser asks for them in runs and only swaps them in, so
neither pointing nor playback makes a request for each step.
"""

import math
from collections.abc import Iterator
from html import escape
from typing import Any

from reachlab.components.figures.curves import shown_panels
from reachlab.components.figures.identity import Compared, drawn_signals
from reachlab.components.figures.outcomes import COMPARED, meta_of, signal_of, values_of
from reachlab.components.figures.palette import fill_of, pen_of
from reachlab.components.figures.timeline import item_label, offset_of, traces_of
from reachlab.components.pages.workbench.diagrams import Plane, probe_diagrams, targets_of, top_view, within_reach
from reachlab.components.pages.workbench.legends import reading
from reachlab.components.pages.workbench.panels import results, span_of
from reachlab.components.pages.workbench.readout import open_tab
from reachlab.components.pages.workbench.viewing import cursor_of, set_cursor, set_zoom
from reachlab.components.runtime.gestures import do
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.solver import failures
from reachlab.components.widgets.native import Cursor
from reachlab.models.fields import Array
from reachlab.models.numerals import shown, significant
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
    version = [str(hash(study.model_dump_json(exclude={"scenes"}))), screen.session.presenting]
    frames = frames_at(screen, range(at, at + 1))
    gestures = {"click": do(set_cursor), "zoom": do(set_zoom)}
    return Cursor(span=screen.once(span_of), at=at, stops=stops, frames=frames, version=version, **gestures)


def frames(request: dict[str, Any], stored: dict[str, Any]) -> dict[str, Any]:
    """The callback that answers the browser's wish for a run of frames."""
    positions = range(request["first"], request["last"] + 1)[:_MAX_FRAMES]
    return {"n": request["n"], "frames": frames_at(Screen(Session.from_store(stored)), positions)}


def frames_at(screen: Screen, positions: range) -> dict[str, dict[str, Any]]:
    study, found = screen.study, screen.once(results)
    values: dict[int, dict[str, str]] = {position: {} for position in positions}

    def steps_of(outcome: Outcome) -> tuple[int, range]:
        first = offset_of(outcome.group, study.view.align) + 1
        start, stop = (max(position - first, 0) for position in (positions.start, positions.stop))
        return first, range(len(outcome.schedule))[start:stop]

    def read(outcome: Outcome, numbers: Array, key: str, digits: int, unit: str = "") -> None:
        first, steps = steps_of(outcome)
        for step, value in zip(steps, numbers[steps.start : steps.stop].tolist(), strict=True):
            values[first + step][key] = shown(value, digits) + unit if math.isfinite(value) else ""

    label, name = study.selected_model.label, study.selected_group and study.selected_group.name
    lanes = {group.name: index for index, group in enumerate(study.groups)}
    paradigm, panels = study.paradigm, [key for key in shown_panels(study) if key in COMPARED]
    digits = {"state": paradigm.digits(), "gain": 3, "uncertainty": 2 * max(paradigm.digits(), 1)}
    for ghost, among in ((False, found.curves), (True, found.pinned.curves if found.pinned else [])):
        for outcome in among:
            if outcome.model.label == label and not ghost:
                read(outcome, outcome["error"], f"group {lanes[outcome.group.name]}", digits["state"], paradigm.suffix)
            for panel in panels if outcome.model.label == label or outcome.group.name == name else ():
                key = reading(meta_of(outcome, signal_of(panel, paradigm), ghost))
                read(outcome, values_of(outcome, panel), key, digits["state"])
    pictures: dict[int, str] = {}
    if inner := found.inner:
        for each in (each for each in inner.signals if each.panel):
            read(inner, inner[each.name], reading(meta_of(inner, each.name)), digits.get(each.panel or "", 2))
        for trace in traces_of(inner.schedule, inner.group.name) if "hand" in panels else ():
            read(inner, trace.y, reading(trace.meta), digits["state"])
        first, steps = steps_of(inner)
        if open_tab(screen) in ("cursor", "maths"):
            pictures = {first + step: html for step, html in zip(steps, _pictures(screen, inner, steps), strict=True)}

    group = study.selected_group
    nothing = f"{group.name} has no step here." if group and group.steps else "Add a block, then point at the plots."
    waiting = screen.once(failures).get(study.selected_model.label, "Working…")
    blank = f'<p class="quiet">{escape(waiting if group and group.steps and not inner else nothing)}</p>'
    return {
        str(position): {"html": pictures.get(position, blank), "values": values[position]} for position in positions
    }


def _pictures(screen: Screen, outcome: Outcome, steps: range) -> list[str]:
    if not steps:
        return []
    schedule, offset = outcome.schedule, offset_of(outcome.group, screen.study.view.align)
    hue = pen_of(Compared(screen.study).curve(outcome.group.name, outcome.model.label), screen.look().theme).colour
    whose = escape(f"{outcome.model.title} in {outcome.group.name}")
    contents = _worked_out(screen, outcome, steps) if open_tab(screen) == "maths" else _as_seen(outcome, steps)
    pictures = []
    for step, (sketches, words) in zip(steps, contents, strict=True):
        what = escape(item_label(schedule.block_at(step), schedule.paradigm))
        where = f", at {shown(offset + step + 1, 0)} on the axis" if offset else ""
        drawn = f'<div class="sketches" style="--hue:{hue}">{"".join(sketches)}</div>' if sketches else ""
        pictures.append(
            f'<h3>Step {step + 1:,} <span>{what}</span></h3><p class="whose">{whose}{where}</p>{drawn}{words}'
        )
    return pictures


def _as_seen(outcome: Outcome, steps: range) -> Iterator[tuple[list[str], str]]:
    """For each step: the reach from above, with what the learner would do if asked otherwise, and a sentence."""
    schedule, measure = outcome.schedule, outcome.measure
    for step, probed in zip(steps, probe_diagrams(outcome, steps), strict=True):
        cursor = None if schedule.steps["blur"][step] == math.inf else outcome["error"][step]
        reach = [top_view(measure[step], cursor)] if schedule.paradigm.is_rotation and len(probed) < 2 else []
        alone = len(probed) == 1 and len(targets_of(schedule)) > 1  # a plot by direction takes all the room
        yield probed if alone else [*reach, *probed], f'<p class="said">{escape(_step_in_words(outcome, step))}</p>'


def _worked_out(screen: Screen, outcome: Outcome, steps: range) -> Iterator[tuple[list[str], str]]:
    """For each step: the plane of ŵ and the observer's posterior, where there are such, and the update's numbers."""
    parameters, theme = in_effect(outcome.model), screen.look().theme
    fills = [fill_of(style, theme) for _, style in reversed(drawn_signals(outcome, "posterior"))]
    plane = Plane(outcome) if "w_wrist" in outcome.own else None
    courses = outcome.within_reaches(steps) if outcome.watched else None
    for step in steps:
        sketches = [plane.at(step)] if plane else []
        if courses:
            sketches.append(within_reach(courses[step - steps.start], fills, screen.study.observer["duration"]))
        lines = outcome.explained(step, parameters)
        working = "".join(f"<div><dt>{_maths(rule)}</dt><dd>{_maths(numbers)}</dd></div>" for rule, numbers in lines)
        yield sketches, f"<dl>{working}</dl>"


def _maths(text: str) -> str:
    return escape(text).replace("ᵀ", "<sup>T</sup>")


def _step_in_words(outcome: Outcome, step: int) -> str:
    """What is done to the reach, what the learner expects and sees, and what it expects next."""
    schedule, paradigm = outcome.schedule, outcome.schedule.paradigm
    now, feedback = schedule.steps[step], schedule.sights[schedule.sight_of_step[step]].feedback
    expected, error = float(outcome["prediction"][step]), float(outcome["error"][step])

    def sized(value: float) -> str:
        return ("+" if value > 0 and round(value, paradigm.digits()) else "") + paradigm.amount(value)

    if now["clamped"]:
        shown = (
            "The channel allows no error" if feedback == "channel" else f"The clamp shows an error of {sized(error)}"
        )
        parts = [f"The learner expects {sized(expected)}. {shown}, whatever it does."]
    else:
        word = paradigm.perturbation
        given = f"The {word} is {paradigm.signed(now['rotation'])}" if now["rotation"] else f"There is no {word}"
        parts = [f"{given} and the learner expects {sized(expected)},"]
        miss = f"{'the cursor' if paradigm.is_rotation else 'it'} misses by {paradigm.amount(abs(error))}"
        parts.append(
            f"but with no feedback it cannot see that {miss}." if now["blur"] == float("inf") else f"so {miss}."
        )
        if feedback == "flashes" and now["blur"] < float("inf"):
            places = " and ".join(map(significant, schedule.sights[schedule.sight_of_step[step]].flashes_cm[:3]))
            parts.append(f"It only glimpses that, at {places} cm.")
    if step + 1 < len(schedule) and schedule.block_of_step[step + 1] == schedule.block_of_step[step]:
        parts.append(f"On the next step it expects {sized(float(outcome['prediction'][step + 1]))}.")
    return " ".join(parts)
