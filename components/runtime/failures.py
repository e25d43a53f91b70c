"""What the page says when work fails. A place in the study is named as the page shows it, not as a file spells it."""

import logging
import re

from reachlab.models.errors import InputError, Place
from reachlab.models.fields import Frozen
from reachlab.models.learners import LEARNERS
from reachlab.models.study.edits.places import get
from reachlab.models.study.study import Study

_MEMBERS = {
    "groups": "group",
    "models": "learner",
    "reaches": "reach",
    "scenes": "scene",
    "sequence": "item",
    "flashes": "flash",
}
_LABELS = {
    **dict.fromkeys(("view", "export", "explore", "reach", "population", "reading", "method", "effort"), ""),
    "parameters": "",
    "models": "learners",
    "model": "learner",
    "sequence": "lane",
    "pinned": "ghosts",
    "rotation_to": "end of the ramp",
    "beyond": "cut-off",
    "exclude": "",
    "times": "repeats",
    "at_cm": "position",
    "width_mm": "width",
    "height_mm": "height",
    "font_pt": "text size",
    "dpi": "PNG resolution",
    "x": "first axis",
    "y": "second axis",
    "low": "from",
    "high": "to",
    "count": "number of values",
}
"""Where the page's word is not the key with spaces for its underscores."""


def told(error: Exception, what: str = "The page", aside: str = "", study: Study | None = None) -> str:
    """A user's mistake speaks for itself, with the names in `study`. Anything else is a bug in `what`, and logged."""
    if not isinstance(error, InputError):
        logging.getLogger(__name__).error("%s failed", what, exc_info=error)
        return f"reachlab failed here, which is a bug{aside}: {error!r}"
    where = place_in_words(error.place, study)
    cause = re.sub(rf"(?<= of )({'|'.join(_MEMBERS)})\[\d+\]", lambda at: f"another {_MEMBERS[at[1]]}", error.cause)
    return f"{where}: {cause}" if where else cause


def place_in_words(place: Place, study: Study | None) -> str:
    titles = {name: learner.title for name, learner in LEARNERS.items()}
    titles |= {model.label: model.title for model in study.models} if study else {}
    words: list[str] = []
    for depth, key in enumerate(place):
        if isinstance(key, int):
            kind = _MEMBERS.get(str(place[depth - 1]), "entry")
            name, word = _name_at(place[: depth + 1], study), f"{kind} {key + 1}"
        elif key in _MEMBERS and depth + 1 < len(place) and isinstance(place[depth + 1], int):
            continue  # the member speaks for its list
        else:
            labels = {} if "parameters" in place[:depth] else _LABELS  # a typed learner may have an x of its own
            name, word = titles.get(key), labels.get(key, key.replace("_", " "))
        if name or word:
            words.append(name or (word if words else word[0].upper() + word[1:]))
    return ", ".join(words)


def _name_at(place: Place, study: Study | None) -> str | None:
    try:
        part = get(study, place)
    except InputError:
        return None
    return getattr(part, "title", None) or getattr(part, "name", None) if isinstance(part, Frozen) else None


def sentence(text: str) -> str:
    """The message with a capital and one full stop, unless it is empty."""
    return f"{text[0].upper()}{text[1:].removesuffix('.')}." if text else ""
