"""A block or a table in the inspector: what is always in sight, what is folded away, and a table's cells."""

import math
from typing import Any

from reachlab.components import html
from reachlab.components.pages.workbench import editing
from reachlab.components.pages.workbench.fields import COUNTS, ItemAddress, Scrubbing, field, number, perturbations
from reachlab.components.pages.workbench.palette import feedbacks_in
from reachlab.components.pages.workbench.pasting import paste_at_cell
from reachlab.components.runtime.gestures import do, on, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import (
    attributes,
    button,
    checkbox,
    choice,
    icon,
    icon_button,
    select,
    text_box,
)
from reachlab.components.widgets.frames import labelled, note, row
from reachlab.models.observer.reaches import REACH_CM
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.conditions import CLAMPING, MAX_CUE, condition_called
from reachlab.models.study.edits.blocks import RANDOM_KINDS, own_conditions_of
from reachlab.models.study.sequence import MAX_STEPS, Block, Table
from reachlab.models.trials.schedule import schedule_of

_EFFECTORS = {"wrist": "Wrist", "arm": "Arm"}
_FLASH_GRAIN = 0.5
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
_ROWS = 5


def block_fields(screen: Screen, at: ItemAddress, block: Block) -> list[Any]:
    paradigm, channel = screen.study.paradigm, block.feedback == "channel"
    effector = _effector_choice(screen, at, block)
    steps = field(at, block, "steps", "for" if effector else "Length", "Number of steps", COUNTS, "steps")
    feedback = choice(
        feedbacks_in(paradigm, block.feedback), block.feedback, at.do(editing.set_feedback), "Feedback", "feedback"
    )
    flip = button("Flip", at.do(editing.flip_item), "Flip the sign (F)")
    return [
        row(effector or (feedback if paradigm.is_force_field else None), steps),
        None if channel else row(*_angles(at, block, paradigm), flip),
        row(feedback) if effector or not paradigm.is_force_field else None,
        _probes(at, block, paradigm) if paradigm.is_force_field and not channel else None,
        *(_flashes(at, block) if block.feedback == "flashes" else []),
        _more(screen, at, block),
    ]


def _effector_choice(screen: Screen, at: ItemAddress, stretch: Block | Table) -> Any:
    """Only a rotation study has a wrist and an arm, unless a lane brought the wrist with it."""
    study = screen.study
    if not study.paradigm.is_rotation and not any("effector" in schedule_of(group).used for group in study.groups):
        return None
    chosen = stretch.effector if isinstance(stretch.effector, str) else None
    return choice(_EFFECTORS, chosen, at.set("effector"), "Effector of all its steps", "effector")


def _angles(at: ItemAddress, block: Block, paradigm: Paradigm) -> list[Any]:
    """Under a clamp the perturbation does nothing, so the clamp takes its place."""
    scale, unit, word = perturbations(paradigm), paradigm.unit, paradigm.perturbation.capitalize()
    if block.feedback == "clamp":
        return [field(at, block, "clamp", "Clamp at", "The error that the clamp shows", scale, unit)]
    way = {"rotation": "; counter-clockwise is positive", "force_field": "; 1 is the trained one, and 0 none"}
    return [
        field(at, block, "rotation", word, word + way.get(paradigm.kind, ""), scale, unit),
        field(at, block, "rotation_to", "ramp to", f"{word} on the last step; empty for no ramp", scale, unit),
    ]


def _flashes(at: ItemAddress, block: Block) -> list[Any]:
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


def _flash(at: ItemAddress, index: int, at_cm: float) -> html.Button:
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


def _more(screen: Screen, at: ItemAddress, block: Block) -> html.Details:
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
        _averaged_note(screen) if block.targets != (0,) else None,
        row(
            field(at, block, "cue", "Cue", "A whole number that the learner can sense", Scrubbing(0, MAX_CUE)),
            button("No aiming", no_aim, "People are told not to aim", pressed=not block.aim, name="no-aim"),
            button("As a table", at.do(editing.write_out), "Write the steps out, to edit each one", name="write-out"),
        ),
        _conditions_row(screen, at, block),
        None if paradigm.is_force_field else _probes(at, block, paradigm),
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


def _dial(at: ItemAddress, block: Block) -> html.Div:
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
                **on(click=at.do(editing.toggle_target, direction=direction)),
                **attributes(f"target-{direction:g}", label=tip, pressed=direction in chosen),
            )
        )
    marks = [html.Span(f"{angle}°", style={"--angle": f"{angle}deg"}) for angle in (0, 90, 180, 270)]
    return html.Div([*marks, *spots], className="dial", role="group", **attributes("dial", label="Targets"))


def _targets(screen: Screen, at: ItemAddress, block: Block) -> list[Any]:
    listed = ", ".join(f"{target:.10g}" for target in block.targets)
    box = text_box(listed, at.do(editing.set_targets), "Directions in degrees, in their order", name="targets")
    arrange, trials = at.do(editing.arrange_targets), screen.study.trials_per_step
    rows = [
        row(labelled("Targets", box)),
        row(
            button("8 evenly spaced", arrange | {"value": "even 8"}, name="eight-targets"),
            select(_PATTERNS, "", arrange, "Other patterns of targets", "patterns"),
        ),
    ]
    if len(block.targets) > 1:
        passes = round(block.steps * trials / len(block.targets), 2)
        tip, shuffle = "Passes through the targets; it sets the steps", at.do(editing.set_random, kind="shuffle")
        rows.append(
            row(
                number("", passes, at.do(editing.set_passes), tip, Scrubbing(1, MAX_STEPS), "passes", "passes"),
                checkbox("shuffled", block.shuffle, shuffle, "Reorder the targets on each pass", "shuffle-targets"),
            )
        )
    return rows


def _averaged_note(screen: Screen) -> html.Div | None:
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


def _conditions_row(screen: Screen, at: ItemAddress, stretch: Block | Table) -> html.Div:
    """A box for the interval and for each of the study's own conditions, and one that adds another."""
    boxes = []
    for name in dict.fromkeys([*stretch.condition_names, *own_conditions_of(screen.study)]):
        condition, value = condition_called(name), stretch.stated(name) if name in stretch.condition_names else None
        if condition.is_plain_number and not isinstance(value, tuple):
            scale, change = Scrubbing(math.ceil(condition.low), condition.high), at.do(editing.set_condition, name=name)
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
    new = text_box("", at.do(editing.add_condition), tip, placeholder="+ a condition", name="new-condition")
    return html.Div([*boxes, new], className="row conditions")


def _probes(at: ItemAddress, block: Block, paradigm: Paradigm) -> html.Div:
    """In a force field they are the channel trials."""
    counts = sorted({*range(2, 13), 15, 16, 20, 25, 30, 40, 50, block.probe_every or 2})
    options = {"": "none"} | {
        str(n): f"1 step in {n}" if block.probe_shuffle else f"every {_ordinal(n)} step" for n in counts
    }
    what = "Channel trials" if paradigm.is_force_field else "Probes"
    every = select(
        options, str(block.probe_every or ""), at.do(editing.set_probes), f"Which steps are {what.lower()}", "probes"
    )
    if not block.probe_every:
        return row(labelled(what, every))
    offered = ("channel",) if paradigm.is_force_field else ("no_aim", "none", "clamp")
    kinds = {key: _PROBES[key].format(paradigm.stated(0)) for key in (*offered, block.probe)}
    tip, shuffle = "Put each at a random place among its steps", at.do(editing.set_random, kind="probe_shuffle")
    return row(
        labelled(what, every),
        select(kinds, block.probe, at.set("probe"), "What a probe is", "probe") if len(kinds) > 1 else None,
        checkbox("at random", block.probe_shuffle, shuffle, tip, "shuffle-probes"),
    )


def _ordinal(count: int) -> str:
    return f"{count}{'th' if 10 < count % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(count % 10, 'th')}"


def _random(at: ItemAddress, block: Block, paradigm: Paradigm) -> list[html.Div]:
    half = perturbations(paradigm).grain / 2
    sds, unit = Scrubbing(half, paradigm.limit, half), paradigm.unit
    used = {kind: getattr(block, kind) != RANDOM_KINDS[kind][False] for kind in _RANDOM}
    switches = [
        button(
            text,
            at.do(editing.set_random, kind=kind, value=not used[kind]),
            tip,
            pressed=used[kind],
            name=f"use-{kind}",
        )
        for kind, (text, tip) in _RANDOM.items()
    ]
    amounts = {
        "jitter": field(at, block, "jitter", "Jitter SD", "The SD of each step's draw", sds, unit),
        "walk": field(at, block, "walk", "Walk SD", "The SD of each step of the walk", sds, unit),
        "stay": field(
            at, block, "stay", "P(stay)", "The chance that a step keeps the last one's sign", Scrubbing(0, 1, 0.05)
        ),
    }
    seed = [
        field(at, block, "seed", "Seed", "The same seed always gives the same steps", Scrubbing(0, 2**32 - 1)),
        button("Redraw", at.do(editing.draw_again), "Draw again, with another seed", name="redraw"),
    ]
    settings = row(*(amounts[kind] for kind in _RANDOM if used[kind]), row(*seed))
    return [row(html.Span("Random", className="quiet"), *switches), *([settings] if block.random else [])]


def table_fields(screen: Screen, at: ItemAddress, table: Table) -> list[Any]:
    name = "-".join(map(str, (at.item, *at.path)))
    shown = screen.session.state(editing.RowsShown)
    first = min(shown.first, max(table.steps - _ROWS + 1, 1)) if shown.table == name else 1
    show = do(editing.show_rows, table=name)
    rows = range(first - 1, min(first - 1 + _ROWS, table.steps))
    return [
        row(
            _effector_choice(screen, at, table),
            button("Flip", at.do(editing.flip_item), "Flip every sign (F)"),
            number("Row", first, show, "The first row shown", Scrubbing(1, table.steps), f"of {table.steps:,}", "row"),
            icon_button("up", "Earlier rows", show | {"value": max(first - _ROWS, 1)}, disabled=first == 1),
            icon_button("down", "Later rows", show | {"value": first + _ROWS}, disabled=first + _ROWS > table.steps),
        ),
        html.Div(_cells(at, table, rows, screen.study.paradigm), className="cells-frame"),
        _conditions_row(screen, at, table),
        _averaged_note(screen) if table.varies("target") or table.target else None,
        *([] if at.path else [note("Pasted cells replace this table, or fill down from a box.")]),
    ]


def _cells(at: ItemAddress, table: Table, rows: range, paradigm: Paradigm) -> html.Table:
    def wanted(key: str) -> bool:
        condition = condition_called(key)
        if condition.only_with:
            return condition.only_with in table.feedbacks
        if key == "effector" or condition.is_plain_number:
            return table.varies(key) or key in table.further
        return paradigm.is_rotation or not condition.optional or table.stated(key) != condition.default

    columns = {key: table.column(key) for key in table.condition_names if wanted(key)}
    head = html.Tr([html.Th(paradigm.perturbation if key == "rotation" else key) for key in ("", *columns)])

    def cell(place: int, key: str, index: int) -> html.Td:
        paste = at.do(paste_at_cell, keys=list(columns)[place:], row=index)
        return html.Td(_cell(at, columns, key, index, paradigm), **on(paste=paste))

    body = [html.Tr([html.Th(f"{n + 1:,}"), *(cell(*each, n) for each in enumerate(columns))]) for n in rows]
    return html.Table([html.Thead(head), html.Tbody(body)], className="cells", **attributes("cells"))


def _cell(at: ItemAddress, columns: dict[str, tuple[Any, ...]], key: str, index: int, paradigm: Paradigm) -> Any:
    value, feedback = columns[key][index], columns["feedback"][index]
    change, label, name = at.do(editing.set_cell, key=key, row=index), f"{key} in row {index + 1:,}", f"cell-{key}"
    condition = condition_called(key)
    if condition.only_with not in (None, feedback) or (key == "rotation" and feedback in CLAMPING):
        return None
    if condition.kind == "switch":
        return checkbox("", value, change, f"{condition.meaning} in row {index + 1:,}", name)
    if condition.words:
        words = feedbacks_in(paradigm, value) if key == "feedback" else condition.words
        return select({word: word for word in words}, value, change, label, name)
    if key == "flashes":
        value, label = " ".join(f"{flash.at_cm:g}" for flash in value), f"{label}, in cm"
    return text_box(
        round(value, paradigm.digits(2) if condition.in_study_unit else 3) if isinstance(value, float) else value,
        change,
        label,
        name=name,
    )
