"""Shorter forms of groups' names that still tell the groups apart."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

# A number with its sign or letter and its degree mark, a run of capitals, or any other word up to its next capital.
_WORD = re.compile(r"(?:(?<![^\W_])[a-z+−-])?\d+(?:\.\d+)?(?:°|[a-z](?![a-z]))?|[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_STUBS = (9, 6, 3)


@lru_cache(maxsize=8)
def short_names(names: tuple[str, ...]) -> list[list[str]]:
    """For each name, its forms from the whole to the shortest. No form could be read as another of the names.

    Words go one at a time, those that most names share first. Then long words are cut, and only then does a
    number lose its unit ("5 min") or its noun ("cohort 12"). The last form is the group's number in the list.
    """
    words = [_WORD.findall(name) for name in names]
    shared = Counter(word for each in words for word in set(each))
    return [
        list(dict.fromkeys([name, *_forms(name, words[:index] + words[index + 1 :], shared), f"#{index + 1}"]))
        for index, name in enumerate(names)
    ]


def _forms(name: str, others: list[list[str]], shared: Counter[str]) -> Iterator[str]:
    found = list(_WORD.finditer(name))
    own = [match[0] for match in found]
    if own in others:  # the names differ in punctuation alone
        return
    rivals = [other for other in others if not _within(own, other)]
    kept = dict(enumerate(own))
    units = {index for index in kept if index and own[index - 1].isdigit() and own[index].isalpha()}
    numbers = {index for index in kept if own[index][0].isdigit() and index + 1 not in units}
    nouns = {index - 1 for index in numbers if index and own[index - 1].isalpha()} - units
    for turn in (set(kept) - units - nouns, units | nouns):
        for index in sorted(turn, key=lambda index: (-shared[own[index]], own[index][-1].isdigit(), -index)):
            going = {index} | ({index + 1} & units) | ({index - 1} & nouns)  # each goes with its number
            fewer = {at: word for at, word in kept.items() if at not in going}
            if fewer and fewer != kept and not any(_within(list(fewer.values()), rival) for rival in rivals):
                kept = fewer
                yield _joined(name, found, kept)
        for length in _STUBS:
            yield _joined(name, found, {at: _cut(word, length, shared) for at, word in kept.items()})


def _within(words: Sequence[str], name: Sequence[str]) -> bool:
    """Whether the name has these words, in this order."""
    rest = iter(name)
    return all(word in rest for word in words)


def _cut(word: str, length: int, vocabulary: Counter[str]) -> str:
    """The word's first letters, with as many more as tell it from every other word. A number stays whole."""
    for end in range(length, len(word) - 2) if word.isalpha() else ():
        if not any(other != word and other.startswith(word[:end]) for other in vocabulary):
            return f"{word[:end]}."
    return word


def _joined(name: str, found: list[re.Match[str]], kept: dict[int, str]) -> str:
    """The kept words, with what stood between neighbours. An ellipsis stands wherever words are left out."""
    text = ""
    for index, word in kept.items():
        if index - 1 in kept:
            text += name[found[index - 1].end() : found[index].start()]
        elif index:
            text = f"{text.rstrip('.')}…"
        text += word
    return text if len(found) - 1 in kept else f"{text.rstrip('.')}…"
