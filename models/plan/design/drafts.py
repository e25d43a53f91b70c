"""The schedules among which the search moves: what one is, how it is drawn and varied, and which blocks matter."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import copysign
from random import Random
from typing import Any, NamedTuple

import numpy as np

from reachlab.models.fields import Array, tidied
from reachlab.models.paradigms import ROTATION, Paradigm
from reachlab.models.plan.design.limits import BLOCKS, BREAKS, KINDS
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Block, Day, Group, Item, Rest, stretches_in
from reachlab.models.study.stretches import times
from reachlab.models.study.values import batch_of
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.trials.simulation import run_batch

_ANGLED = ("rotation", "angled_clamp")
_FEEDBACK = {"clamp": "clamp", "angled_clamp": "clamp", "no_feedback": "none", "no_aim": "none"}
_UNPROBED = {"probe_every": None, "probe": "no_aim", "probe_shuffle": False}
_PAUSES: dict[str, Rest | Day] = {"rest": Rest(), "day": Day()}

_ARM = Block(effector="arm", rotation=0, steps=1)
_ANGLE = 10.0


class _Piece(NamedTuple):
    """A block that the search chooses."""

    steps: int
    kind: str
    angle: float = 0.0
    """In degrees, whatever the paradigm."""
    pause: str = ""
    """The kind of break before it, if any."""
    switched: bool = False
    """Whether it is made with the other effector."""
    place: int = 0
    """The index of the lane's item that it stands in for."""


Draft = tuple[_Piece, ...]


def mirrored(pieces: Sequence[_Piece]) -> Draft:
    return tuple(piece._replace(angle=times(piece.angle, -1)) for piece in pieces)


def _items_of(piece: _Piece, size: float, pattern: Block, paradigm: Paradigm) -> Iterator[Item]:
    """The piece as a lane holds it, with its angle as a `size` in the study's unit. The rest is the pattern's."""
    if piece.pause:
        yield _PAUSES[piece.pause].model_copy()
    other = "wrist" if pattern.effector == "arm" else "arm"
    yield pattern.model_copy(
        update={
            "steps": piece.steps,
            "effector": other if piece.switched else pattern.effector,
            "rotation": size if piece.kind == "rotation" else 0.0,
            "clamp": size if piece.kind == "angled_clamp" else 0.0,
            "feedback": _FEEDBACK.get(piece.kind, "full"),
            "aim": piece.kind != "no_aim",
        }
        | ({"feedback": "channel", **_UNPROBED} if paradigm.is_force_field and piece.kind == "clamp" else {})
    )


def _example_of(kind: str, steps: int, angle: float) -> _Piece:
    """A block of this kind, or a rotation that comes after this break or with the other effector."""
    if kind in BLOCKS:
        return _Piece(steps, kind, angle if kind in _ANGLED else 0.0)
    return _Piece(steps, "rotation", angle, kind if kind in BREAKS else "", kind == "effectors")


@dataclass(frozen=True, eq=False)
class Frame:
    """A lane in which some items are open to change. Their steps are shared out among the pieces of a draft."""

    sequence: tuple[Item, ...]
    places: tuple[int, ...]
    """The indices of the open items."""
    kinds: Collection[str]
    max_rotation: float
    """In degrees, whatever the paradigm."""
    room: int
    """The most pieces in a draft."""
    paradigm: Paradigm = ROTATION

    def filled(self, draft: Draft) -> tuple[Item, ...]:
        """The lane with the draft in place of the open items."""
        items: list[Item] = []
        for index, item in enumerate(self.sequence):
            if index not in self._patterns:
                items.append(item)
            for piece in (piece for piece in draft if piece.place == index):
                items += _items_of(piece, self._in_unit(piece.angle), self._patterns[index], self.paradigm)
        return tuple(items)

    def _in_unit(self, angle: float) -> float:
        """The largest size stays as it was given, and the others are rounded as finely as whole degrees."""
        paradigm = self.paradigm
        if paradigm.is_rotation or abs(angle) == self.max_rotation:
            return tidied(angle * paradigm.scale)
        rounded = round(abs(angle) * paradigm.scale, paradigm.digits(0))
        return tidied(copysign(min(rounded, self.max_rotation * paradigm.scale), angle))

    def drawn(self, random: Random) -> Draft:
        count = random.randint((self._most + 1) // 2, self._most)
        edges = [0, *sorted(random.sample(range(1, self._steps), count - 1)), self._steps]
        places = random.sample(self.places, min(count, len(self.places)))
        places = sorted(places + random.choices(self.places, k=count - len(places)))
        spans = zip(pairwise(edges), places, strict=True)
        return _merged([self._piece(end - start, place, random) for (start, end), place in spans])

    def varied(self, draft: Draft, random: Random) -> Draft:
        """The draft with a change or two, which may happen to leave it as it is."""
        changes = {
            self._lengthen: 10, self._insert: 4, self._replace: 3, self._turn: 2, self._move: 2, self._remove: 1,
            self._reverse: 1,
        }  # fmt: skip
        for change in random.choices(list(changes), list(changes.values()), k=random.choice((1, 1, 2))):
            change(pieces := list(draft), random.randrange(len(draft)), random)
            draft = _merged(pieces)
        return draft

    def _lengthen(self, pieces: list[_Piece], at: int, random: Random) -> None:
        """It takes the steps from another piece, which may vanish."""
        giver = random.randrange(len(pieces))
        if giver != at:
            moved = self._some_of(pieces[giver].steps, random)
            pieces[at] = pieces[at]._replace(steps=pieces[at].steps + moved)
            pieces[giver] = pieces[giver]._replace(steps=pieces[giver].steps - moved)

    def _replace(self, pieces: list[_Piece], at: int, random: Random) -> None:
        old, new = pieces[at], self._piece(pieces[at].steps, pieces[at].place, random)
        only = random.choice([None, *self._extras])
        pieces[at] = old._replace(**{only: getattr(new, only)}) if only else new

    def _turn(self, pieces: list[_Piece], at: int, random: Random) -> None:
        if pieces[at].kind in _ANGLED:
            angle: float = round(pieces[at].angle) + random.choice((-1, 1)) * self._some_of(self.max_rotation, random)
            angle = angle if random.random() < 0.7 else copysign(self.max_rotation, angle)
            if angle:
                pieces[at] = pieces[at]._replace(angle=min(max(float(angle), -self.max_rotation), self.max_rotation))

    def _insert(self, pieces: list[_Piece], at: int, random: Random) -> None:
        """A new piece, at an end or in the middle of this one. Others are removed if there is then no room."""
        host = pieces[at]
        steps = self._some_of(host.steps, random)
        before = random.choice((0, host.steps - steps, random.randint(0, host.steps - steps)))
        place = host.place if 0 < before < host.steps - steps else self._place_beside(pieces, at, before > 0, random)
        parts = (
            host._replace(steps=before),
            self._piece(steps, place, random),
            host._replace(steps=host.steps - steps - before, pause="" if before else host.pause),
        )
        pieces[at : at + 1] = [part for part in parts if part.steps]
        while len(pieces) > self._most:
            self._remove(pieces, random.randrange(len(pieces)), random)

    def _remove(self, pieces: list[_Piece], at: int, random: Random) -> None:
        if len(pieces) > 1:
            steps = pieces.pop(at).steps
            heir = min(max(at - random.randrange(2), 0), len(pieces) - 1)
            pieces[heir] = pieces[heir]._replace(steps=pieces[heir].steps + steps)

    def _move(self, pieces: list[_Piece], at: int, random: Random) -> None:
        """A run of pieces goes elsewhere in the order."""
        places, end = [piece.place for piece in pieces], random.randint(at + 1, len(pieces))
        moved, others = pieces[at:end], pieces[:at] + pieces[end:]
        to = random.randint(0, len(others))
        order = zip([*others[:to], *moved, *others[to:]], places, strict=True)
        pieces[:] = [piece._replace(place=place) for piece, place in order]

    def _reverse(self, pieces: list[_Piece], at: int, _random: Random) -> None:
        """Every angle from this piece on changes its sign."""
        pieces[at:] = mirrored(pieces[at:])

    def _place_beside(self, pieces: list[_Piece], at: int, after: bool, random: Random) -> int:
        """Any place that keeps the pieces in order, so that an open item which has lost its piece can get one again."""
        around = [self.places[0], *(piece.place for piece in pieces), self.places[-1]]
        low, high = around[at + after : at + after + 2]
        return random.choice([place for place in self.places if low <= place <= high])

    def _piece(self, steps: int, place: int, random: Random) -> _Piece:
        """Rotations of the largest size are drawn most often, since they most often do best."""
        blocks = [kind for kind in BLOCKS if kind in self.kinds]
        kind = random.choices(blocks, [3 if kind == "rotation" else 1 for kind in blocks])[0]
        size = self.max_rotation if random.random() < 0.7 else float(random.randint(1, int(self.max_rotation)))
        breaks = [kind for kind in BREAKS if kind in self.kinds]
        pause = random.choice(breaks) if breaks and random.random() < 0.3 else ""
        switched = "effectors" in self.kinds and random.random() < 0.5
        return _Piece(steps, kind, random.choice((-size, size)) if kind in _ANGLED else 0.0, pause, switched, place)

    @staticmethod
    def _some_of(whole: float, random: Random) -> int:
        """From 1 to the whole, evenly on a logarithmic scale."""
        return round(whole ** random.random())

    @cached_property
    def _extras(self) -> list[str]:
        """The fields of a piece, beside its kind and angle, that the search may set."""
        allowed = {"pause": any(kind in self.kinds for kind in BREAKS), "switched": "effectors" in self.kinds}
        return [field for field, free in allowed.items() if free]

    @cached_property
    def _steps(self) -> int:
        return sum(self.sequence[place].steps for place in self.places)

    @cached_property
    def _most(self) -> int:
        return min(self.room, self._steps)

    @cached_property
    def _patterns(self) -> dict[int, Block]:
        return {place: first_block_of(self.sequence[place : place + 1]) for place in self.places}


def scattered_channels(items: Sequence[Item]) -> dict[str, Any]:
    """The fields with which the first of these blocks that does so scatters channel trials."""
    probed = (each for each in stretches_in(items) if isinstance(each, Block) and each.probe == "channel")
    return next(({key: getattr(each, key) for key in _UNPROBED} for each in probed), {})


def first_block_of(items: Sequence[Item]) -> Block:
    """A plain block with the effector, the targets and the cue with which these items begin, and their channels."""
    first = next(stretches_in(items))
    if isinstance(first, Block):
        kept = first.model_dump(include={"effector", "targets", "shuffle", "cue", "seed"})
        return Block(rotation=0, steps=1, **kept, **scattered_channels(items))
    targets = tuple(dict.fromkeys(first.column("target")))
    return Block(effector=first.column("effector")[0], rotation=0, steps=1, targets=targets, cue=first.column("cue")[0])


def _merged(pieces: Sequence[_Piece]) -> Draft:
    """Without empty pieces, and with neighbours that differ only in length made one."""
    kept: list[_Piece] = []
    for piece in pieces:
        if kept and piece == kept[-1]._replace(steps=piece.steps, pause=""):
            kept[-1] = kept[-1]._replace(steps=kept[-1].steps + piece.steps)
        elif piece.steps:
            kept.append(piece)
    return tuple(kept)


def sampler(kinds: Collection[str], paradigm: Paradigm, angle: float = _ANGLE) -> Group:
    """A short lane that has each of these kinds between two perturbations of so many degrees."""
    rotation = _example_of("rotation", 12, angle)
    pieces = [rotation, *(piece for kind in kinds for piece in (_example_of(kind, 6, angle), rotation))]
    items = (item for piece in pieces for item in _items_of(piece, piece.angle * paradigm.scale, _ARM, paradigm))
    return Group(name="sampler", sequence=tuple(items), paradigm=paradigm)


def that_matter(kinds: Collection[str], models: Sequence[Model]) -> list[str]:
    """The kinds, less those that both learners ignore or treat as a plainer one: to most, no feedback is a clamp."""
    kept: dict[str, Array] = {}
    for kind in (kind for kind in KINDS if kind in kinds):
        curves = _curves(kind, models)
        plainer = kept.values() if kind in BLOCKS else [_curves("rotation", models)]
        if not any(np.allclose(curves, other, rtol=0, atol=1e-9, equal_nan=True) for other in plainer):
            kept[kind] = curves
    return list(kept)


def _curves(kind: str, models: Sequence[Model]) -> Array:
    schedule = schedule_of(sampler([kind], models[0].paradigm))
    return np.array([run_batch(model.learner, schedule, batch_of(model, {}))["prediction"] for model in models])
