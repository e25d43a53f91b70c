"""What a block folds away: its targets, cue and instruction, its interval and own conditions, its probes and chance."""

import math
from typing import Any

from reachlab.components import html
from reachlab.components.pages.workbench import design_editing as edit
from reachlab.components.pages.workbench.fields import At, Scale, field, number, perturbations
from reachlab.components.runtime.gestures import do, on, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, button, checkbox, select, text_box
from reachlab.components.widgets.frames import labelled, note, row
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.conditions import MAX_CUE, condition_called
from reachlab.models.study.edits.blocks import RANDOM_KINDS, own_conditions_of
from reachlab.models.study.sequence import MAX_STEPS, Block, Table

_DIAL = range(0, 360, 15)
_PATTERNS = {
    "": "Other…",
    "even 1": "One target",
    **{f"even {count}": f"{count} evenly spaced" for count in (2, 3, 4, 6, 12, 16, 24)},
    **{f"fan {width}": f"{2 * width // 15 + 1} targets, 15° apart" for width in (45, 90, 135)},
}
_PROBES = {"no_aim": "unseen, no aiming", "none": "unseen", "clamp": "clamped at {}", "channel": "a channel"}
_RANDOM = {
    "jitter": ("Jitter", "Add an independent draw to each step"),
    "walk": ("Walk", "Add a random walk"),
    "stay": ("Switching sign", "Let the sign change at random"),
}


def more(screen: Screen, at: At, block: Block) -> html.Details:
    paradigm = screen.study.paradigm
    used = ", ".join(_in_use(block, paradigm))
    summary = html.Summary(
        [
            f"Targets, cue, time, {'' if paradigm.is_force_field else 'probes, '}chance",
            html.Span(used) if used else None,
        ],
        **attributes("block-more"),
    )
    no_aim = at.set("aim") | {"value": not block.aim}
    content = [
        html.Div([_dial(at, block), html.Div(_targets(screen, at, block))], className="targets"),
        averaged_note(screen) if block.targets != (0,) else None,
        row(
            field(at, block, "cue", "Cue", "A whole number that the learner can sense", Scale(0, MAX_CUE)),
            button("No aiming", no_aim, "People are told not to aim", pressed=not block.aim, name="no-aim"),
            button("As a table", at.do(edit.write_out), "Write the steps out, to edit each one", name="write-out"),
        ),
        conditions_row(screen, at, block),
        None if paradigm.is_force_field else probes(at, block, paradigm),
        *_random(at, block, paradigm),
    ]
    # The id keeps it open while the rows above it come and go.
    name = "-".join(map(str, ("more", *at.path)))
    return html.Details([summary, html.Div(content)], id=name, className="design used" if used else "design")


def _in_use(block: Block, paradigm: Paradigm) -> list[str]:
    count = len(set(block.targets))
    targets = f"{count} targets" if count > 1 else f"target {block.targets[0]:g}°"
    words = {
        targets.replace("-", "−"): block.targets != (0,),
        f"cue {block.cue}": block.cue,
        "no aiming": not block.aim,
        **dict.fromkeys(block.further, True),
        "probes": block.probe_every and not paradigm.is_force_field,
        "random": block.irregular,
    }
    return [text for text, used in words.items() if used]


def _dial(at: At, block: Block) -> html.Div:
    """Seen from above: 0° is to the right, and angles run counter-clockwise."""
    chosen = {target % 360 for target in block.targets}
    spots = []
    for direction in sorted({*_DIAL, *chosen}):
        tip = f"{direction:g}°: click to {'take this target away' if direction in chosen else 'add a target'}"
        spots.append(
            html.Button(
                style={"--angle": f"{direction}deg"},
                title=tip,
                tabIndex=-1,  # by keyboard, the box beside it does the same
                **on(click=at.do(edit.toggle_target, direction=direction)),
                **attributes(f"target-{direction:g}", label=tip, pressed=direction in chosen),
            )
        )
    marks = [html.Span(f"{angle}°", style={"--angle": f"{angle}deg"}) for angle in (0, 90, 180, 270)]
    return html.Div([*marks, *spots], className="dial", role="group", **attributes("dial", label="Targets"))


def _targets(screen: Screen, at: At, block: Block) -> list[Any]:
    listed = ", ".join(f"{target:.10g}" for target in block.targets)
    box = text_box(listed, at.do(edit.set_targets), "Directions in degrees, in their order", name="targets")
    arrange, trials = at.do(edit.arrange_targets), screen.study.trials_per_step
    rows = [
        row(labelled("Targets", box)),
        row(
            button("8 evenly spaced", arrange | {"value": "even 8"}, name="eight-targets"),
            select(_PATTERNS, "", arrange, "Other patterns of targets", "patterns"),
        ),
    ]
    if len(block.targets) > 1:
        passes = round(block.steps * trials / len(block.targets), 2)
        tip, shuffle = "Passes through the targets; it sets the steps", at.do(edit.set_random, kind="shuffle")
        rows.append(
            row(
                number("", passes, at.do(edit.set_passes), tip, Scale(1, MAX_STEPS), "passes", "passes"),
                checkbox("shuffled", block.shuffle, shuffle, "Reorder the targets on each pass", "shuffle-targets"),
            )
        )
    return rows


def averaged_note(screen: Screen) -> html.Div | None:
    """Says so where the learners cannot tell the targets apart."""
    if (trials := screen.study.trials_per_step) == 1:
        return None
    single = do(set_value, place=["trials_per_step"], value=1)
    return row(
        note(f"A step of {trials} trials averages over its targets."),
        button(
            "1 trial a step", single, "Let learners meet each target; the export has them either way", name="single"
        ),
    )


def conditions_row(screen: Screen, at: At, stretch: Block | Table) -> html.Div:
    """A box for the interval and for each of the study's own conditions, and one that adds another."""
    boxes = []
    for name in dict.fromkeys([*stretch.condition_names, *own_conditions_of(screen.study)]):
        condition, value = condition_called(name), stretch.stated(name) if name in stretch.condition_names else None
        if condition.is_plain_number and not isinstance(value, tuple):
            scale, change = Scale(math.ceil(condition.low), condition.high), at.do(edit.set_condition, name=name)
            empty = f"{screen.study.observer['duration']:g}" if name == "interval" else "none"
            box = number(
                condition.label,
                value,
                change,
                condition.meaning,
                scale,
                condition.unit,
                f"condition-{name}",
                empty=empty,
            )
            boxes.append(box)
    tip = "Name a number of your own, such as reward, that typed equations can read with input"
    new = text_box("", at.do(edit.add_condition), tip, placeholder="+ a condition", name="new-condition")
    return html.Div([*boxes, new], className="row conditions")


def probes(at: At, block: Block, paradigm: Paradigm) -> html.Div:
    """In a force field they are the channel trials."""
    counts = sorted({*range(2, 13), 15, 16, 20, 25, 30, 40, 50, block.probe_every or 2})
    options = {"": "none"} | {
        str(n): f"1 step in {n}" if block.probe_shuffle else f"every {_ordinal(n)} step" for n in counts
    }
    what = "Channel trials" if paradigm.is_force_field else "Probes"
    every = select(
        options, str(block.probe_every or ""), at.do(edit.set_probes), f"Which steps are {what.lower()}", "probes"
    )
    if not block.probe_every:
        return row(labelled(what, every))
    offered = ("channel",) if paradigm.is_force_field else ("no_aim", "none", "clamp")
    kinds = {key: _PROBES[key].format(paradigm.stated(0)) for key in (*offered, block.probe)}
    tip, shuffle = "Put each at a random place among its steps", at.do(edit.set_random, kind="probe_shuffle")
    return row(
        labelled(what, every),
        select(kinds, block.probe, at.set("probe"), "What a probe is", "probe") if len(kinds) > 1 else None,
        checkbox("at random", block.probe_shuffle, shuffle, tip, "shuffle-probes"),
    )


def _ordinal(count: int) -> str:
    return f"{count}{'th' if 10 < count % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(count % 10, 'th')}"


def _random(at: At, block: Block, paradigm: Paradigm) -> list[html.Div]:
    half = perturbations(paradigm).grain / 2
    sds, unit = Scale(half, paradigm.limit, half), paradigm.unit
    used = {kind: getattr(block, kind) != RANDOM_KINDS[kind][False] for kind in _RANDOM}
    switches = [
        button(
            text, at.do(edit.set_random, kind=kind, value=not used[kind]), tip, pressed=used[kind], name=f"use-{kind}"
        )
        for kind, (text, tip) in _RANDOM.items()
    ]
    amounts = {
        "jitter": field(at, block, "jitter", "Jitter SD", "The SD of each step's draw", sds, unit),
        "walk": field(at, block, "walk", "Walk SD", "The SD of each step of the walk", sds, unit),
        "stay": field(
            at, block, "stay", "P(stay)", "The chance that a step keeps the last one's sign", Scale(0, 1, 0.05)
        ),
    }
    seed = [
        field(at, block, "seed", "Seed", "The same seed always gives the same steps", Scale(0, 2**32 - 1)),
        button("Redraw", at.do(edit.draw_again), "Draw again, with another seed", name="redraw"),
    ]
    settings = row(*(amounts[kind] for kind in _RANDOM if used[kind]), row(*seed))
    return [row(html.Span("Random", className="quiet"), *switches), *([settings] if block.random else [])]
