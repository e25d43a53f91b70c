"""Turning a file's trial numbers into positions, also where they start again, run on or repeat."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import in_running_order, mentions, role_by_name
from reachlab.models.data.columns.roles import Columns
from reachlab.models.data.columns.table import cell_numbers, is_number, labels, text_of
from reachlab.models.data.options import labels_option
from reachlab.models.data.questions import Answer, Question, about_column, choice, setting
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted

MEANINGS = {
    "participant": "it names participants",
    "group": "it names groups, and participants are numbered afresh in each",
    "day": "it names days of the same participants",
    "block": "it names blocks that follow one another",
}
_MANY = 0.1
"""If more than this share of the rows repeat a trial number, that is how the file is numbered, and no mistake."""


def trial_positions(
    columns: Columns, group: np.ndarray, unit: np.ndarray, day: np.ndarray, by_restarts: bool,
    notes: list[str],
) -> tuple[np.ndarray, int]:  # fmt: skip
    """Each row's trial from 0, and how many trials came before the file's first."""
    trial = cell_numbers(columns["trial"])
    whole = np.clip(np.nan_to_num(trial, nan=0.5), -1e9, 1e9).astype(int)
    if (whole != trial).any():
        row, name = np.argmax(whole != trial), quoted(columns["trial"].name)
        raise InputError(f"row {row + 1:,} of column {name} does not hold a whole trial number")
    position, skipped = whole - whole.min(), max(int(whole.min()) - 1, 0)
    repeats = repeated(unit, position).sum()
    if not repeats:
        first, last = _extremes(unit, position)
        if len(first) > 1 and (np.sort(first)[1:] > np.sort(last)[:-1]).all():
            notes.append("The trial numbers run on across participants, so each was counted from their own first.")
            return position - first[unit], 0
        return position, skipped

    stages = {"day": day} if day.any() else {}
    if by_restarts:
        stages = {"time": restarts(trial, unit)}
    elif "block" in columns and (block := _block_order(columns["block"], unit, notes)) is not None:
        stages["block"] = np.unique(day * (block.max() + 1) + block, return_inverse=True)[1]
    best, found = position, None
    for name, stage in stages.items():
        joined = _end_to_end(position, stage, group, unit, columns.get("block") if name == "block" else None)
        if (left := repeated(unit, joined).sum()) < repeats:
            best, repeats, found = joined, left, name
    if found in ("block", "time"):
        notes.append("The trial numbers start again in each block, so the blocks were put end to end.")
    return best, skipped


def repeated(unit: np.ndarray, position: np.ndarray) -> np.ndarray:
    """Which rows have the place of an earlier one."""
    place = unit * (position.max() + 1) + position
    return np.zeros(len(place), bool) if (np.diff(place) > 0).all() else pd.Series(place).duplicated().to_numpy()


def restarts(trial: Array, unit: np.ndarray) -> np.ndarray:
    """For each row, how often its participant's trial numbers have gone back so far."""
    return pd.Series(trial).groupby(unit).diff().lt(0).groupby(unit).cumsum().to_numpy()


def rank_within(unit: np.ndarray, order: np.ndarray) -> np.ndarray:
    """For each row, how many lower values of `order` its unit has."""
    size = order.max() + 1
    codes, pairs = pd.factorize(unit * size + order, sort=True)
    owners = pairs // size
    return (np.arange(len(pairs)) - np.searchsorted(owners, owners))[codes]


def numbers_in_labels(names: Sequence[str]) -> Array | None:
    """The number in each label, if all are like "Day 2" and "Day 10", and otherwise None."""
    if all(map(is_number, names)):
        return cell_numbers(pd.Series(names))
    if (
        all(len(re.findall(r"\d+", name)) == 1 for name in names)
        and len({re.sub(r"[\d\W_]", "", n).lower() for n in names}) == 1
    ):
        return np.array([float(re.sub(r"\D", "", name)) for name in names])
    return None


def are_whole_sessions(part: np.ndarray, columns: Columns) -> bool:
    """Whether each part of the rows looks like a whole experiment, in which the rotation changes, and not a phase."""
    rotation = labels(columns["rotation"])[0] if "rotation" in columns else np.zeros(len(part), int)
    if rotation.min() == rotation.max():
        counts = np.bincount(pd.factorize(part)[0])
        return bool((counts == np.median(counts)).mean() > 2 / 3)
    return bool((pd.Series(rotation).groupby(part).nunique() > 1).mean() > 2 / 3)


def roles_that_part(name: str, whole: bool, has_people: bool) -> dict[str, str]:
    """The roles to offer for a column that divides a participant's rows, the likeliest first."""
    apart = "group" if has_people else "participant"
    if mentions(name, "session"):
        order = ["day", "block", apart]
    elif not mentions(name, "stage") and (whole or mentions(name, "group" if has_people else "person")):
        order = [apart, "day", "block"]
    else:
        order = ["block", "day", apart]
    return {role: MEANINGS[role] for role in order}


def question_about_repeats(
    twice: np.ndarray, columns: Columns, unused: pd.DataFrame, unit: np.ndarray, position: np.ndarray,
    hand: Array, answered: bool,
) -> Question:  # fmt: skip
    """The question about repeated trials: a column may tell them apart, numbers may restart, or rows be copies.

    `answered` means that the user has already said what the restarts are, and that repeats remain.
    """
    has_people = bool(unit.any()) or len(hand) > 1
    copies = pd.DataFrame({"unit": unit, "position": position, "hand": hand[0]}).duplicated()[twice].mean() > 0.9
    in_everyone = len(np.unique(unit[twice])) > max(unit.max(), 1)  # as after a few trials of practice
    if (twice.mean() > _MANY or in_everyone) and not copies:
        coded = {str(name): labels(column)[0] + 1 for name, column in unused.items()}
        for name in sorted(coded, key=lambda name: coded[name].max()):
            part = unit * (coded[name].max() + 1) + coded[name]
            is_stretch = len(np.unique(part)) <= len(part) / 3
            if is_stretch and repeated(part, position).sum() <= _MANY * twice.sum():
                roles = roles_that_part(name, are_whole_sessions(part, columns), has_people)
                question = about_column("has its own trial numbers for each of its values", name, roles)
                both = [question.answers, _only_one_label(unused[name])]
                is_lopsided = np.bincount(coded[name]).max() > 0.8 * len(unit) and not mentions(name, "stage")
                is_scattered = np.count_nonzero(np.diff(part)) > 2 * len(np.unique(part))
                both = both[::-1] if is_lopsided and is_scattered else both
                return Question(question.doubt, [*both[0], *both[1]], columns=[name])
        again = restarts(cell_numbers(columns["trial"]), unit)
        if not answered and 0 < again.max() <= np.bincount(unit).max() / 3:
            ways = {"blocks": "each start is a new block"}
            if not has_people:
                people = {"people": "each start is another participant"}
                ways = people | ways if are_whole_sessions(again, columns) else ways | people
            doubt = f"the trial numbers start again {counted(again.max(), 'time')}, and no column says why"
            return choice(doubt, "duplicates", ways)

    row = int(twice.argmax())
    whose = f" of participant {text_of(columns['participant'].iloc[row])}" if "participant" in columns else ""
    doubt = f"trial {text_of(columns['trial'].iloc[row])}{whose} comes twice, and {twice.sum():,} in all are repeated"
    ways = {"first": "keep the first", "mean": "average them", "order": "number the rows in the file's order"}
    if twice.mean() > 0.5 and not copies:
        doubt = f"each trial number is on about {1 / (1 - twice.mean()):.0f} rows, as if it counted cycles or samples"
        ways = {
            "order": "each row is a reach; number them in the file's order",
            "mean": ways["mean"],
            "first": ways["first"],
        }
    return choice(doubt, "duplicates", ways)


def _only_one_label(column: pd.Series) -> list[Answer]:
    """The answers that read only the rows of one label, the commonest first, for a column of two or three."""
    codes, texts = labels(column)
    texts = [texts[code] for code in np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")]
    others = {text: dict.fromkeys((other for other in texts if other != text), "skip") for text in texts[:3]}
    answers = [
        setting("trial_types", labels_option(str(column.name), skipped), f"only the rows of {quoted(text)} are trials")
        for text, skipped in others.items()
    ]
    return answers if 1 < len(texts) <= 3 else []


def _extremes(key: np.ndarray, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest position for each key from 0."""
    low, high = np.full(key.max() + 1, position.max()), np.zeros(key.max() + 1, int)
    np.minimum.at(low, key, position)
    np.maximum.at(high, key, position)
    return low, high


def _block_order(column: pd.Series, unit: np.ndarray, notes: list[str]) -> np.ndarray | None:
    """Each row's block from 0: by its number, or for words and flags by the order of the participant's rows.

    Rows that were sorted by the alphabet have lost that order, so phases of known names get their usual one.
    """
    codes, names = labels(column)
    if codes.min() < 0:
        return None
    is_flag = set(names) == {"0", "1"} and role_by_name(str(column.name)) != "block"
    if not is_flag and (order := numbers_in_labels(names)) is not None:
        return np.unique(order, return_inverse=True)[1][codes]
    steps = pd.Series(codes).groupby(unit).diff().fillna(0)
    usual = in_running_order(names) or names
    if usual != names == sorted(names, key=str.casefold) and steps.min() >= 0:
        notes.append(f"The blocks were in alphabetical order, and were put in this one: {', '.join(usual)}.")
        return np.array([*map(usual.index, names)])[codes]
    return steps.ne(0).groupby(unit).cumsum().to_numpy()


def _end_to_end(
    position: np.ndarray, stage: np.ndarray, group: np.ndarray, unit: np.ndarray, names: pd.Series | None
) -> np.ndarray:
    """Positions that run on through days or blocks.

    Rows may be missing, so each stage is as long as anyone in the group has it. Participants who did the named blocks
    in another order are counted apart.
    """
    if names is not None:
        done = pd.DataFrame({"unit": unit, "stage": stage, "name": labels(names)[0]}).drop_duplicates()
        if done.groupby("stage")["name"].nunique().max() > 1:
            orders = done.sort_values("stage").groupby("unit")["name"].agg(tuple)
            group = pd.factorize(orders)[0][unit] * (group.max() + 1) + group
    key, pairs = pd.factorize(group * (stage.max() + 1) + stage, sort=True)
    low, high = _extremes(key, position)
    owner = pairs // (stage.max() + 1)
    starts_again = (owner[1:] == owner[:-1]) & (low[1:] <= high[:-1])
    shift = pd.Series([0, *np.where(starts_again, high[:-1] + 1, 0)]).groupby(owner).cumsum().to_numpy()
    return position + shift[key]
