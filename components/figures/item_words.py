"""What an item of a sequence is called: in full, and more briefly where there is little room."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from reachlab.models.numerals import counted, joined_with_and, significant
from reachlab.models.paradigms import ROTATION, Paradigm
from reachlab.models.study.conditions import condition_called
from reachlab.models.study.sequence import Block, Group, Item, Repeat, Table, stretches_in
from reachlab.models.trials.schedule import lay_out

_MAX_LISTED = 4
_MAX_TOLD = 16
"""How many items of one sequence a caption puts into words."""
_PROBES = {"no_aim": "no-aim probe", "none": "no-feedback probe", "clamp": "clamp probe", "channel": "channel"}
_SEEN = {"clamp": "clamped", "channel": "in a channel", "none": "without feedback", "flashes": "with flashes"}


class Wording(NamedTuple):
    """A label in three parts, of which the page makes the middle one stand out."""

    before: str
    main: str
    after: str = ""

    def __str__(self) -> str:
        return "".join(self)


@lru_cache(maxsize=4096)
def wordings(item: Item, paradigm: Paradigm, effector: bool) -> tuple[Wording, ...]:
    """An item's labels from the fullest to the shortest; `effector` says whether that is worth naming.

    A shorter one says less, and never something else: no number is cut, and "+30°" is never a clamp.
    """
    match item.kind:
        case "block":
            found = _of_block(item, paradigm, effector)
        case "table":
            found = _of_table(item, paradigm, effector)
        case "repeat":
            found = _of_repeat(item, paradigm, effector)
        case _:
            return (Wording("", f"rest, {item.minutes:g} min" if item.kind == "rest" else "day break"),)
    return tuple(dict.fromkeys(found))


def joint_wordings(items: Sequence[Item], paradigm: Paradigm, effector: bool) -> tuple[str, ...]:
    """Labels for several items in a row: first with their lengths, and then ever shorter."""
    fullest = [str(wordings(item, paradigm, effector)[0]) for item in items]
    lengths = [counted(items[0].steps, "step"), *(f"{item.steps:,}" for item in items[1:])]
    timed = [f"{words} for {length}" for words, length in zip(fullest, lengths, strict=True)]
    return (_between(fullest).join(timed), *_in_a_row(items, paradigm, effector))


def the_group(name: str) -> str:
    """A group's name as it stands in a sentence."""
    return name if "group" in name.lower() else f"the group “{name}”"


def the_model(title: str) -> str:
    """A learner's title as it stands in a sentence."""
    is_a_noun = title.endswith((" learner", " rule")) and not title.lower().startswith(("your ", "my ", "our ", "the "))
    return f"the {title}" if is_a_noun else f"the model “{title}”"


def design_in_words(groups: Sequence[Group], step: str, named: bool) -> str:
    """The groups' sequences as a paper gives them. `step` is its word for a step."""
    paradigm, items = groups[0].paradigm, [item for group in groups for item in group.sequence]
    blocks = [item for item in items if item.steps]
    effector = any("wrist" in stretch.effectors for stretch in stretches_in(items))
    all_alike = len(blocks) > 2 and len({item.steps for item in blocks}) == 1 and {"block"} == {b.kind for b in blocks}

    def one(item: Item) -> str:
        if item.kind == "repeat":
            return f"{item.times:,} × ({in_turn(item.sequence)}){' in random order' * item.shuffle}"
        if not item.steps:
            return f"a rest of {item.minutes:g} min" if item.kind == "rest" else "a day break"
        count = "" if all_alike else f"{counted(item.steps, step)} "
        if isinstance(item, Block):
            limb = f"{item.effector} " if all_alike else f"of the {item.effector} "
            return count + limb * effector + _in_prose(item, paradigm, step)
        return f"{count}as listed ({str(wordings(item, paradigm, effector)[0]).replace('table, ', '')})"

    def in_turn(sequence: Sequence[Item]) -> str:
        more = [f"and {len(sequence) - _MAX_TOLD:,} more"] * (len(sequence) > _MAX_TOLD)
        return ", ".join([*map(one, sequence[:_MAX_TOLD]), *more])

    alike: dict[str, list[str]] = {}
    for group in groups:
        alike.setdefault(in_turn(group.sequence), []).append(group.name)
    opening = [f"blocks of {counted(blocks[0].steps, step)}"] * all_alike
    told = [f"{joined_with_and(names)}: " * named + words for words, names in alike.items()]
    return ". ".join([*opening, *told]) + "." if named else ": ".join([*opening, *told]) + "."


def _in_prose(block: Block, paradigm: Paradigm, step: str) -> str:
    """What follows "30 trials", such as "at +30° (no aiming)"."""
    angle, seen = _angle(block, paradigm), _SEEN.get(block.feedback, "")
    if block.feedback == "clamp":
        words = f"in a {angle} error clamp"
    elif block.feedback == "channel" or (block.feedback == "none" and not (block.angle or block.irregular)):
        words = seen
    elif "→" in angle:
        words = f"ramping from {angle.replace('→', 'to')} {seen}"
    elif paradigm.is_force_field:
        words = f"in a {'null field' if angle == 'null' else f'field of {angle}'} {seen}"
    else:
        words = f"at {angle} {seen}"
    notes = [*_chance(block, paradigm), *(note.replace("no aim", "no aiming") for note in _notes(block))]
    if block.probe_every:
        notes.append(
            f"1 {step} in {block.probe_every:,} is a {_PROBES[block.probe]}{' at random' * block.probe_shuffle}"
        )
    if 1 < len(targets := sorted(set(block.targets))) <= _MAX_TOLD / 2:
        notes.append("at " + ", ".join(map(ROTATION.stated, targets)))
    return words.strip() + f" ({'; '.join(notes)})" * bool(notes)


def _in_a_row(items: Sequence[Item], paradigm: Paradigm, effector: bool, more: bool = False) -> Iterator[str]:
    own = [[str(each) for each in wordings(item, paradigm, effector)] for item in items]
    between = _between([texts[0] for texts in own])
    for level in range(max(map(len, own))):
        yield between.join([*(texts[min(level, len(texts) - 1)] for texts in own), *(["…"] if more else [])])


def _between(texts: list[str]) -> str:
    return "; " if any("," in text for text in texts) else ", "


def _of_block(block: Block, paradigm: Paradigm, effector: bool) -> Iterator[Wording]:
    clamp = "clamp " if block.feedback == "clamp" else ""
    limb = f"{block.effector}{',' if clamp else ''} " if effector else ""
    angle, seen, notes = _angle(block, paradigm), _feedback(block), _notes(block)
    chance = _chance(block, paradigm) if angle != "channel" else []
    named = limb + (clamp or ("field " if paradigm.is_force_field and not angle.isalpha() else ""))
    if block.probe_every:
        every = f"1 in {block.probe_every:,}" if block.probe_shuffle else f"every {block.probe_every:,}"
        notes.insert(0, f"{_PROBES[block.probe]} {every}")
    yield Wording(named, angle, _listed(*chance, seen, *notes))
    rule = "random" if chance else ""
    for kept in range(len(notes), -1, -1):
        if kept or block.aim:
            yield Wording(named, angle, _listed(rule, seen, *notes[:kept]))
    if seen == "no feedback":
        unseen = "no cursor" if paradigm.is_rotation else "unseen"
        briefs = (seen, unseen) if block.aim else (f"{unseen}, no aim", "no aim")
        yield from (Wording("", angle, _listed(rule, brief)) for brief in briefs)
        yield from (Wording(briefs[-1], ""), Wording("no FB", ""))
        return
    yield Wording(clamp, angle, _listed(rule, seen))
    if clamp or rule:
        yield Wording(clamp.strip() or rule, "")
    elif "→" in angle:
        end = f"→{paradigm.signed(block.last_rotation)}"
        yield from (Wording("", text) for text in (angle.replace(" → ", "→"), end, end.removesuffix(paradigm.suffix)))
    else:
        yield Wording("", angle)
        if block.rotation:
            yield Wording("", angle.removesuffix(paradigm.suffix))


def _angle(block: Block, paradigm: Paradigm) -> str:
    if block.feedback == "channel":
        return "channel"
    angle = block.clamp if block.feedback == "clamp" else block.rotation
    if block.feedback != "clamp" and block.last_rotation != angle:
        return f"{paradigm.signed(angle)} → {paradigm.signed(block.last_rotation)}"
    if paradigm.is_force_field and not (angle or block.irregular or block.feedback == "clamp"):
        return "null"
    return f"±{paradigm.stated(abs(angle))}" if angle and block.stay not in (None, 1) else paradigm.signed(angle)


def _feedback(block: Block) -> str:
    if block.flashes:
        return "flashes"
    return "no feedback" if block.feedback in ("none", "flashes") else ""


def _chance(block: Block, paradigm: Paradigm) -> list[str]:
    rules = (
        (block.stay is not None, f"same sign {100 * (block.stay or 0):.4g}%"),
        (block.walk, f"random walk, SD {paradigm.stated(block.walk)}"),
        (block.jitter, f"jitter, SD {paradigm.stated(block.jitter)}"),
    )
    return [words for applies, words in rules if applies]


def _notes(stretch: Block | Table) -> list[str]:
    """What else people are told and shown, the most telling first."""

    def values(name: str) -> set:
        return set(stretch.distinct(name)) - {None}

    aims, cues, targets = values("aim"), values("cue"), values("target")
    notes = [] if all(aims) else ["some without aim" if any(aims) else "no aim"]
    if any(cues):
        notes.append(f"cue {significant(min(cues))}" if len(cues) == 1 else f"{len(cues)} cues")
    for name in stretch.further:
        low, high, condition = min(values(name)), max(values(name)), condition_called(name)
        span = significant(low) if low == high else f"{significant(low)} to {significant(high)}"
        notes.append(f"{name} {span} {condition.unit}".rstrip())
    if len(targets) > 1 or any(targets):
        notes.append(f"{len(targets)} targets" if len(targets) > 1 else f"target {ROTATION.stated(min(targets))}")
    return notes


def _of_table(table: Table, paradigm: Paradigm, effector: bool) -> Iterator[Wording]:
    found = lay_out((table,), paradigm).angles
    low, high = (paradigm.signed(float(f"{angle:.3g}")) for angle in (found.min(), found.max()))
    limb = f"{' and '.join(sorted(table.effectors, reverse=True))} " if effector else ""
    angles = low if low == high else f"{low} to {high}"
    some = "" if len(table.feedbacks) == 1 else "some "
    notes = [*(some + words for kind, words in _SEEN.items() if kind in table.feedbacks), *_notes(table)]
    for kept in range(len(notes), -1, -1):
        yield Wording(f"{limb}table, ", angles, _listed(*notes[:kept]))
    yield from (Wording("table, ", angles), Wording("table", ""))


def _of_repeat(repeat: Repeat, paradigm: Paradigm, effector: bool) -> Iterator[Wording]:
    times, order = f"{repeat.times:,} ×", " shuffled" if repeat.shuffle else ""
    for inner in _in_a_row(repeat.sequence[:_MAX_LISTED], paradigm, effector, len(repeat.sequence) > _MAX_LISTED):
        yield Wording("", times, f" ({inner}){order}")
    yield from (Wording("", times, order), Wording("", times))


def _listed(*notes: str) -> str:
    return "".join(f", {note}" for note in notes if note)
