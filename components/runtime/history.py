"""What counts as a step to undo, and what undo leaves alone. The browser keeps the steps themselves."""

import hashlib
from dataclasses import replace
from typing import Any

import orjson

from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.session import Session, parsed
from reachlab.components.runtime.states import OF_WORK
from reachlab.components.runtime.upgrading import upgraded
from reachlab.models.errors import Place
from reachlab.models.fields import Frozen
from reachlab.models.study.edits.places import get, put
from reachlab.models.study.export_view import AUTHORS_CHOICES, ExportView
from reachlab.models.study.study import Study

# Looking around is saved and shared, but is no step to undo.
_NAVIGATION = (
    *((key,) for key in ("page", "group", "model", "zoom", "cursor", "readout", "dark", "papers")),
    *(("export", key) for key in ExportView.model_fields if key not in AUTHORS_CHOICES),
    ("enlarged",),
    ("table",),
    ("first_block",),
    ("task_in_full",),
    ("task_sketched",),
    ("reach", "selected"),
    ("reach", "experiment"),
    ("explore", "mode"),
)


def is_edit(before: Study, after: Study) -> bool:
    return before != _looking_as(after, before)


def place_of_edit(before: Study, after: Study) -> Place:
    """The first place in which the experiment or its view was changed. Scenes and the name are neither."""
    return _first_difference(before, _looking_as(after, before), ("scenes", "name"))


def _first_difference(one: Any, other: Any, but: tuple[str, ...] = ()) -> Place:
    """As deep as the two have the same parts."""
    ones, others = _parts(one), _parts(other)
    for key in ones if ones.keys() == others.keys() else ():
        if key not in but and ones[key] is not others[key] and ones[key] != others[key]:
            return (key, *_first_difference(ones[key], others[key]))
    return ()


def _parts(value: Any) -> dict[Any, Any]:
    if isinstance(value, tuple):
        return dict(enumerate(value))
    if isinstance(value, Frozen):
        return {key: getattr(value, key) for key in type(value).model_fields}
    return value if isinstance(value, dict) else {}


def digest(session: Session) -> str:
    """The same for two sessions that differ only in what they look at."""
    view = session.study.view.model_dump(mode="json")
    for *above, key in _NAVIGATION:
        get(view, above).pop(key, None)
    study = session.study.model_dump_json(exclude={"view"}).encode()
    rest = orjson.dumps([view, session.work_states], option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(study + rest).hexdigest()[:32]


@gesture
def restore(session: Session, study: str, turn: list[str] | None = None, **state: Any) -> Session:
    """Undo and redo. `turn` is the page that the step is to be taken from, and the one that it leads to."""
    state = upgraded(state | {"study": study})
    restored = parsed(state.pop("study"))
    looked_at = {owner: each for owner, each in session.states.items() if owner not in OF_WORK}
    state["states"] = {owner: each for owner, each in state["states"].items() if owner in OF_WORK} | looked_at
    if state["work"] == session.work:
        restored, state["edited"] = _still_looking(restored, session.study), True
    if not session.presenting:
        state["own"] = None  # outside a talk, a scene that comes back is a study like any other
    page = session.study.view.page
    restored = put(restored, ("view", "page"), turn[1] if turn and turn[0] == page else page)
    restored = put(restored, ("view", "dark"), session.study.view.dark)
    then = replace(session, study=restored, last_edit=None, **state)
    then = then.with_study(restored)  # which unselects whatever is gone
    return then.with_effect(restored=True, made_on=turn[1] if turn and page not in turn else None)


def _looking_as(study: Study, other: Study) -> Study:
    for place in _NAVIGATION:
        if get(study.view, place) != (wanted := get(other.view, place)):
            study = put(study, ("view", *place), wanted)
    return study


def _still_looking(restored: Study, now: Study) -> Study:
    """`restored`, looking at what is in view now, unless that is not in it."""
    view = now.view
    gone = {
        ("group",): view.group and view.group not in [group.name for group in restored.groups],
        ("model",): view.model and view.model not in [model.label for model in restored.models],
        ("reach", "selected"): view.reach.selected and view.reach.selected not in [r.name for r in restored.reaches],
        ("zoom",): view.align != restored.view.align,
        ("cursor",): view.align != restored.view.align,
    }
    kept = _looking_as(restored, now)
    for place in (place for place, must in gone.items() if must):
        kept = put(kept, ("view", *place), get(restored.view, place))
    return kept
