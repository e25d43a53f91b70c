"""The words by which a piece of work is known in the header, under File and in the names of its files."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from reachlab.components.figures.timeline import item_label
from reachlab.components.runtime.failures import place_in_words
from reachlab.components.runtime.history import digest, place_of_edit
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import Upload
from reachlab.models.numerals import significant
from reachlab.models.outputs import in_file_name
from reachlab.models.study.edits.places import get
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study

_ITEMS, _LETTERS = 6, 80
"""How much of a lane, and of typed equations, is put into words."""


def entry_of(session: Session) -> dict[str, Any]:
    """What the browser lists the work by, the digest by which it tells versions apart, and what to say of them."""
    listed = {"title": title_of(session), "summary": summary_of(session)}
    return listed | {"content": digest(session), "facts": facts_of(session.study)}


def facts_of(study: Study) -> list[str]:
    """Its lanes and its changed values, in a few words each. Versions are listed with those that they do not share."""
    facts = [_lane_in_words(group) for group in study.groups]
    for model in study.models:
        usual = model.learner.parameters
        changed = [
            (each.words, model.parameters[each.name]) for each in usual if model.parameters[each.name] != each.default
        ]
        facts += [f"{model.title}, {name} {significant(value or 0)}" for name, value in changed]
        facts += [f"{model.title}: {model.equations[-_LETTERS:]}"] if model.equations else []
    return facts


@lru_cache(maxsize=256)
def _lane_in_words(group: Group) -> str:
    items = group.sequence[:_ITEMS]
    words = [item_label(item, group.paradigm) + (f" × {item.steps:,}" if item.steps else "") for item in items]
    return f"{group.name}: {' · '.join(words) or 'empty'}" + (
        f" … {group.steps:,} steps" if group.sequence[_ITEMS:] else ""
    )


def edit_in_words(before: Study, after: Study) -> str | None:
    """Such as "Kalman learner, noise: 2". None if the experiment and its view are as they were."""
    if not (place := place_of_edit(before, after)):
        return None
    value, where = get(after, place), place_in_words(place, after) or "View"
    return f"{where}: {value:.4g}".replace(": -", ": −") if type(value) in (int, float) else where


def title_of(session: Session) -> str:
    """The study's name, or else what it was opened as, or else its first groups."""
    study = session.study
    if session.own and session.scene is not None and session.scene < len(study.scenes):
        return f"Scene “{study.scenes[session.scene].title}”, as changed in a talk"
    title = study.name or session.origin or _members(study) or "Empty study"
    return f"{title}, as changed in a talk" if session.own and session.edited else title


def own_file_name(session: Session, ending: str) -> str:
    """For a file that holds the whole study, as a saved one or a talk does: its title, as far as a name can hold it."""
    title = re.sub(r'[\s<>:"/\\|?*…]+', " ", title_of(session.with_own_work()))
    return (title.strip("., ") or "study") + ending


def file_name(session: Session, what: str) -> str:
    """For a file made from the work, `what` after the name of the study, or on the Fit page of the data."""
    of_data = session.upload and session.study.view.page == "fit"
    title = PurePath(session.upload.name).stem if session.upload and of_data else own_file_name(session, "")
    words, wanted = in_file_name(title).split("-"), PurePath(what).stem.split("-")
    # A file that was saved here and opened again has these words in its name already.
    end = next(at for at in range(len(words) + 1) if words[at:] == wanted[: len(words) - at])
    return "-".join(filter(None, [*words[:end], what]))


def summary_of(session: Session) -> str:
    """What tells two studies of one title apart."""
    study, data = session.study, session.state(Upload).name
    parts = (
        _members(study) if _members(study) != title_of(session) else "",
        _few([model.title for model in study.models]) if study.groups else "",
        {0: "", 1: "1 scene"}.get(len(study.scenes), f"{len(study.scenes)} scenes"),
        data,
    )
    return " · ".join(filter(None, parts))


def _members(study: Study) -> str:
    return _few([each.name for each in study.groups or study.reaches])


def _few(names: Sequence[str]) -> str:
    return ", ".join([*names[:3], "…"] if len(names) > 3 else names)
