"""Columns whose labels need explaining: targets that are only numbered, and types of trial."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from reachlab.models.data.columns.cells import label_key, labels
from reachlab.models.data.columns.names import mentions, role_by_name
from reachlab.models.data.columns.table import Table
from reachlab.models.data.lanes import CLAMPED, FEEDBACK, FULL, UNSEEN
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, giving, setting
from reachlab.models.data.reading.angles import AS_THEY_ARE, wrapped
from reachlab.models.data.reading.evidence import UNUSUAL_CURSOR, feedback_marked_by, misfit_under
from reachlab.models.data.reading.layout import Layout
from reachlab.models.errors import InputError, explained, not_one_of, quoted
from reachlab.models.fields import Array, number, one_of

_FEEDBACKS = {"hidden": UNSEEN, "clamp": CLAMPED}
_MEANINGS = {"hidden": "had no cursor", "clamp": "were clamped"}
_MAX_TARGETS, _MAX_TYPES = 36, 8
_SPACINGS = (45, 15, 10, 22.5, 5, 2.5)
"""Targets usually lie at multiples of one of these, the likeliest first."""


class LabelValues(NamedTuple):
    """The numbers that the user gave to the labels of a column, by the labels' indices."""

    column: str
    numbers: Mapping[int, float]

    def values(self, table: Table) -> Array:
        """For each row its label's number, or NaN."""
        codes, texts = labels(table.frame[self.column])
        return np.array([self.numbers.get(code, np.nan) for code in range(len(texts) + 1)])[codes]


def targets_in(table: Table, reading: Reading) -> LabelValues | None:
    """The direction of each numbered target, from the option `targets`."""
    if reading.targets is None:
        return None
    with explained("targets"):
        said = _parsed(reading.targets, table, lambda text: number(text, -360, 360))
        for code, text in enumerate(labels(table.frame[said.column])[1]):
            if code not in said.numbers:
                raise InputError(f"target {quoted(text)} has no direction")
    return said


def trial_types_in(table: Table, reading: Reading) -> LabelValues | None:
    """The feedback code of each type of trial, from the option `trial_types`."""
    if reading.trial_types is None:
        return None
    with explained("trial_types"):
        return _parsed(reading.trial_types, table, lambda text: _FEEDBACKS[one_of(text.lower(), _FEEDBACKS)])


def with_feedback(conditions: Array, feedback: Array) -> Array:
    """The conditions with this feedback, on the rows for which it is not NaN and that had a cursor."""
    conditions = conditions.copy(order="F")
    rows = np.isfinite(feedback) & (conditions[:, FEEDBACK] != _FEEDBACKS["hidden"])
    conditions[rows, FEEDBACK] = feedback[rows]
    return conditions


def ask_about_numbered_targets(
    table: Table, unused: Sequence[str], hand: Array, position: np.ndarray, baseline: int
) -> None:
    """Asks for the targets' directions, if the values differ by a label far more than they scatter.

    Only the first trials count, or the `baseline` trials before any rotation, since learning differs by target too.
    """
    for name, codes, texts in _labelled_among(table, unused, 2, _MAX_TARGETS):
        is_named = role_by_name(name) == "target" or re.search(r"targ|tgt", name, re.IGNORECASE)
        if not is_named and (np.diff(codes) != 0).mean() < 0.3:
            continue
        early = position < max(baseline, 3 * len(texts))
        if len(np.unique(position[early & (codes >= 0)])) < 2 * len(texts):  # row numbers never come again
            continue
        found = {code: _centre(hand[:, early & (codes == code)]) for code in range(len(texts))}
        offsets = [offsets for _, offsets in found.values() if len(offsets) > 1]
        if len(offsets) < 2:
            continue
        centres = np.array([centre for centre, offsets in found.values() if len(offsets) > 1])
        scatter = 1.5 * np.median(np.abs(np.concatenate(offsets)))  # the SD of a normal spread, by its median
        apart = np.abs(wrapped(centres - centres[:, None])).max()
        error = scatter / min(map(len, offsets)) ** 0.5
        if apart > max(4 * scatter, 8 * error, 9):
            every = [found[code] if len(found[code][1]) else _centre(hand[:, codes == code]) for code in found]
            directions = _rounded(np.array([centre for centre, _ in every]), max(3 * error, 2))
            said = {text: f"{angle:g}" for text, angle in sorted(zip(texts, directions, strict=True))}
            where = ", ".join(f"{text} at {angle}°" for text, angle in said.items())
            answers = [
                setting("targets", _as_option(name, said), f"the targets were {where}, as the first reaches suggest")
            ]
            raise Question(
                f"the first reaches differ by {apart:.0f}° with column {quoted(name)}, like directions in the room,"
                " but it only names the targets",
                [*answers, setting("angles", "hand", AS_THEY_ARE)],
            )


def ask_about_trial_types(table: Table, unused: Sequence[str], layout: Layout, conditions: Array, hand: Array) -> None:
    """Asks about a column of three or more labels, if people learned under some as if they had no cursor."""
    names = [name for name in unused if table.kind(name) != "flag" and not mentions(name, "other", "stage")]
    for name, codes, texts in _labelled_among(table, names, 3, _MAX_TYPES):
        if found := _feedback_by_label(codes, layout, conditions, hand):
            answers = []
            for roles in (found, dict.fromkeys(found, "hidden"), dict.fromkeys(found, "clamp")):
                said = {texts[code]: role for code, role in sorted(roles.items())}
                meaning = " and ".join(f"trials of {quoted(text)} {_MEANINGS[role]}" for text, role in said.items())
                answers.append(setting("trial_types", _as_option(name, said), meaning))
            raise Question(
                f"column {quoted(name)} {UNUSUAL_CURSOR}",
                [*{each.meaning: each for each in answers}.values(), giving(name, "ignore", "do not use the column")],
            )


def _feedback_by_label(codes: np.ndarray, layout: Layout, conditions: Array, hand: Array) -> dict[int, str]:
    """Which labels are better taken as "hidden" or "clamp". The clearest are settled first, and then the rest."""

    def taken(some: Sequence[int], role: str) -> Array:
        return with_feedback(conditions, np.where(np.isin(codes, some), _FEEDBACKS[role], np.nan))

    def misfit(trial: tuple[Sequence[int], str]) -> float:
        """The misfit with these labels in this role. Each further label must lower it by 3% to be worth it."""
        return misfit_under(layout, taken(*trial), hand) * 1.03 ** len(trial[0])

    def convincing(sets: Iterable[Sequence[int]]) -> list[tuple[Sequence[int], str]]:
        marked = (
            (some, feedback_marked_by(np.isin(codes, some).astype(float), layout, conditions, hand)) for some in sets
        )
        return [(some, role) for some, roles in marked for role in roles if role in _FEEDBACKS]

    def needs_each(some: Sequence[int]) -> bool:
        """Whether each label still shows as hidden once the others are."""
        rests = {code: taken([other for other in some if other != code], "hidden") for code in some}
        return all("hidden" in feedback_marked_by((codes == at).astype(float), layout, rests[at], hand) for at in some)

    found: dict[int, str] = {}
    while len(left := np.unique(codes[(conditions[:, FEEDBACK] == FULL) & (codes >= 0)])) > 1:
        # Several labels without a cursor may show only together.
        sets = [some for size in range(2, 4 if len(left) <= 5 else 3) for some in combinations(left.tolist(), size)]
        together = sorted((some for some in sets if len(some) < len(left)), key=lambda some: misfit((some, "hidden")))
        better = convincing([*combinations(left.tolist(), 1), *filter(needs_each, together[:1])])
        if not better:
            break
        some, role = min(better, key=misfit)
        found |= dict.fromkeys(some, role)
        conditions = taken(some, role)
    return found


def _labelled_among(
    table: Table, names: Sequence[str], least: int, most: int
) -> Iterator[tuple[str, np.ndarray, list[str]]]:
    """Each column of a few words or small whole numbers, with its `labels`."""
    for name in names:
        kind = table.kind(name)
        if kind == "words" or (kind != "empty" and np.isin(np.nan_to_num(table.values(name)[:500]), range(100)).all()):
            codes, texts = labels(table.frame[name])
            if least <= len(texts) <= most:
                yield name, codes, texts


def _centre(angles: Array) -> tuple[float, Array]:
    """The middle of some directions, and how far each is from it."""
    angles = angles[np.isfinite(angles)]
    if not len(angles):
        return 0.0, angles
    mean = np.degrees(np.angle(np.exp(1j * np.radians(angles)).mean()))
    centre = float(mean + np.median(wrapped(angles - mean)))
    return centre, wrapped(angles - centre)


def _rounded(directions: Array, tolerance: float) -> Array:
    """The directions on the likeliest grid that fits them all."""
    grids = (spacing * np.round(directions / spacing) + 0.0 for spacing in _SPACINGS)
    return next(grid for grid in grids if np.abs(grid - directions).max() <= tolerance)


def _as_option(column: str, said: Mapping[str, str]) -> str:
    """The value of the option `targets` or `trial_types`, such as "target: 1=0, 2=90"."""
    return f"{column}: {', '.join(f'{label}={value}' for label, value in said.items())}"


def _parsed(text: str, table: Table, value_of: Callable[[str], float]) -> LabelValues:
    """Reads what `_as_option` writes."""
    named = [name for name in table.names if text.casefold().startswith(f"{name.casefold()}:")]
    column = max(named, key=len, default=None)
    *pairs, rest = re.split(r"=([^,=]*)(?:,|$)", text[len(column or "") + 1 :])
    if column is None or not pairs or rest.strip():
        raise InputError(f"give one of the file's columns as COLUMN: LABEL=VALUE, LABEL=VALUE, not {quoted(text)}")
    texts = labels(table.frame[column])[1]
    codes = {label_key(label): code for code, label in enumerate(texts)}
    numbers = {}
    for label, value in zip(map(str.strip, pairs[::2]), pairs[1::2], strict=True):
        if label_key(label) not in codes:
            raise not_one_of(label, texts[:_MAX_TARGETS], [])
        numbers[codes[label_key(label)]] = value_of(value.strip())
    return LabelValues(column, numbers)
