"""What an item of a sequence is called: in full, and more briefly where there is little room."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from reachlab.models.numerals import counted, degrees
from reachlab.models.study.sequence import Block, Item, Repeat, Table
from reachlab.models.trials.schedule import lay_out

_MAX_LISTED = 4
_PROBES = {"no_aim": "no-aim", "none": "no-feedback", "clamp": "clamp"}


class Wording(NamedTuple):
    """A label in three parts, of which the page makes the middle one stand out."""

    before: str
    main: str
    after: str = ""

    def __str__(self) -> str:
        return "".join(self)


@lru_cache(maxsize=4096)
def wordings(item: Item, effector: bool) -> tuple[Wording, ...]:
    """An item's labels from the fullest to the shortest; `effector` says whether that is worth naming.

    A shorter one says less, and never something else: no number is cut, and "+30°" is never a clamp.
    """
    match item.kind:
        case "block":
            found = _of_block(item, effector)
        case "table":
            found = _of_table(item, effector)
        case "repeat":
            found = _of_repeat(item, effector)
        case _:
            return (Wording("", f"rest, {item.minutes:g} min" if item.kind == "rest" else "day break"),)
    return tuple(dict.fromkeys(found))


def joint_wordings(items: Sequence[Item], effector: bool) -> tuple[str, ...]:
    """Labels for several items in a row: first with their lengths, and then ever shorter."""
    fullest = [str(wordings(item, effector)[0]) for item in items]
    lengths = [counted(items[0].steps, "step"), *(f"{item.steps:,}" for item in items[1:])]
    timed = [f"{words} for {length}" for words, length in zip(fullest, lengths, strict=True)]
    return (_between(fullest).join(timed), *_in_a_row(items, effector))


def _in_a_row(items: Sequence[Item], effector: bool, more: bool = False) -> Iterator[str]:
    own = [[str(each) for each in wordings(item, effector)] for item in items]
    between = _between([texts[0] for texts in own])
    for level in range(max(map(len, own))):
        yield between.join([*(texts[min(level, len(texts) - 1)] for texts in own), *(["…"] if more else [])])


def _between(texts: list[str]) -> str:
    return "; " if any("," in text for text in texts) else ", "


def _of_block(block: Block, effector: bool) -> Iterator[Wording]:
    clamp = "clamp " if block.feedback == "clamp" else ""
    limb = f"{block.effector}{',' if clamp else ''} " if effector else ""
    angle, seen, chance = _angle(block), _feedback(block), _chance(block)
    notes = _notes(len(set(block.targets)), block.targets[0], {block.cue}, block.aim)
    if block.probe_every:
        notes.insert(0, f"{_PROBES[block.probe]} probe every {block.probe_every:,}")
    yield Wording(limb + clamp, angle, _listed(*chance, seen, *notes))
    rule = "random" if chance else ""
    for kept in range(len(notes), -1, -1):
        if kept or block.aim:
            yield Wording(limb + clamp, angle, _listed(rule, seen, *notes[:kept]))
    if seen == "no feedback":
        briefs = (seen, "no cursor") if block.aim else ("no cursor, no aim", "no aim")
        yield from (Wording("", angle, _listed(rule, brief)) for brief in briefs)
        yield from (Wording(briefs[-1], ""), Wording("no FB", ""))
        return
    yield Wording(clamp, angle, _listed(rule, seen))
    if clamp or rule:
        yield Wording(clamp.strip() or rule, "")
    elif "→" in angle:
        end = f"→{degrees(block.last_rotation)}"
        yield from (Wording("", text) for text in (angle.replace(" ", ""), end, end.rstrip("°")))
    else:
        yield Wording("", angle)
        if block.rotation:
            yield Wording("", angle.rstrip("°"))


def _angle(block: Block) -> str:
    angle = block.clamp if block.feedback == "clamp" else block.rotation
    if block.feedback != "clamp" and block.last_rotation != angle:
        return f"{degrees(angle)} → {degrees(block.last_rotation)}"
    return f"±{degrees(angle)[1:]}" if angle and block.stay not in (None, 1) else degrees(angle)


def _feedback(block: Block) -> str:
    if block.flashes:
        return "flashes"
    return "no feedback" if block.feedback in ("none", "flashes") else ""


def _chance(block: Block) -> list[str]:
    rules = (
        (block.stay is not None, f"same sign {100 * (block.stay or 0):.4g}%"),
        (block.walk, f"random walk, SD {block.walk:.4g}°"),
        (block.jitter, f"jitter, SD {block.jitter:.4g}°"),
    )
    return [words for applies, words in rules if applies]


def _notes(targets: int, first_target: float, cues: set[int], aim: bool) -> list[str]:
    """What else people are told and shown, the most telling first."""
    notes = [] if aim else ["no aim"]
    if any(cues):
        notes.append(f"cue {min(cues)}".replace("-", "−") if len(cues) == 1 else f"{len(cues)} cues")
    if targets > 1 or first_target:
        notes.append(f"{targets} targets" if targets > 1 else f"target {degrees(first_target).lstrip('+')}")
    return notes


def _of_table(table: Table, effector: bool) -> Iterator[Wording]:
    schedule = lay_out((table,))
    steps = schedule.steps
    low, high = (degrees(float(f"{angle:.3g}")) for angle in (schedule.angles.min(), schedule.angles.max()))
    limb = f"{' and '.join(sorted(table.effectors, reverse=True))} " if effector else ""
    angles = low if low == high else f"{low} to {high}"
    some = "" if len(table.feedbacks) == 1 else "some "
    kinds = {"clamp": "clamped", "none": "without feedback", "flashes": "with flashes"}
    seen = [some + words for kind, words in kinds.items() if kind in table.feedbacks]
    aimed = bool(steps["aim"].any())
    notes = _notes(len(set(steps["target"])), steps["target"][0], set(map(int, steps["cue"])), aimed)
    if aimed and not steps["aim"].all():
        notes.insert(0, "some without aim")
    for kept in range(len(seen) + len(notes), -1, -1):
        yield Wording(f"{limb}table, ", angles, _listed(*[*seen, *notes][:kept]))
    yield from (Wording("table, ", angles), Wording("table", ""))


def _of_repeat(repeat: Repeat, effector: bool) -> Iterator[Wording]:
    times, order = f"{repeat.times:,} ×", " shuffled" if repeat.shuffle else ""
    for inner in _in_a_row(repeat.sequence[:_MAX_LISTED], effector, more=len(repeat.sequence) > _MAX_LISTED):
        yield Wording("", times, f" ({inner}){order}")
    yield from (Wording("", times, order), Wording("", times))


def _listed(*notes: str) -> str:
    return "".join(f", {note}" for note in notes if note)
