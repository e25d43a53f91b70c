"""Which reaches the One reach page shows, and the edits to them."""

from typing import Any

from reachlab.models.errors import InputError, quoted
from reachlab.models.observer.reaches import CONTEXTS, REACH_CM, Reach, conditions, free_place, trio
from reachlab.models.study.edits.places import changed, distinct_name, get, put, toggled, unused_name, update
from reachlab.models.study.study import Study

MAX_SHOWN = 5
_FIRST_FEW = 3
_EDITED = "edited "


def experiment_of(study: Study) -> str:
    return study.view.reach.experiment or (study.reaches[0].experiment if study.reaches else "rotation")


def available(study: Study) -> list[Reach]:
    """The study's reaches in the experiment on show. While it has none, the three of the paper's Fig. 10 stand in."""
    experiment = experiment_of(study)
    if experiment not in CONTEXTS:
        return []
    own = [reach for reach in study.reaches if reach.experiment == experiment]
    return own or [reach.model_copy(update={"name": _free(study, reach.name)}) for reach in trio(experiment)]


def shown(study: Study) -> list[Reach]:
    by_name = {reach.name: reach for reach in available(study)}
    chosen = [by_name[name] for name in dict.fromkeys(study.view.reach.shown) if name in by_name]
    return chosen[:MAX_SHOWN] or list(by_name.values())[:_FIRST_FEW]


def selected(study: Study) -> Reach:
    reaches = shown(study)
    return next((reach for reach in reaches if reach.name == study.view.reach.selected), reaches[0])


def as_shown(study: Study) -> Study:
    """The study to save: while One reach is on screen, it holds the reaches that stand in there."""
    return _adopted(study) if study.view.page == "reach" else study


def viewing(study: Study, **fields: Any) -> Study:
    """The study with these settings of the One reach page."""
    return update(study, ["view", "reach"], lambda view: changed(view, **fields))


def bring_out(study: Study, name: str) -> Study:
    """Show and select a reach, in place of the selected one if there is no room."""
    names = _names(study)
    if name not in names:
        full = len(names) == MAX_SHOWN
        names = [name if each == selected(study).name else each for each in names] if full else [*names, name]
    return viewing(_show(study, names), selected=name)


def put_away(study: Study, name: str) -> Study:
    """Take a reach off the page, and keep it in the study."""
    return _show(study, [each for each in _names(study) if each != name])


def add_reach(study: Study) -> Study:
    study = _adopted(study)
    name = unused_name("Reach", (reach.name for reach in study.reaches), start=len(available(study)) + 1)
    added = put(study, ["reaches"], (*study.reaches, {"name": name, "experiment": experiment_of(study)}))
    return bring_out(_show(added, _names(study)), name)


def remove_reach(study: Study, name: str) -> Study:
    study, index = _find(study, name)
    if len(available(study)) == 1:
        return put(*_flashes(study, name), ())
    study = viewing(put_away(study, name), experiment=experiment_of(study))
    return put(study, ["reaches"], study.reaches[:index] + study.reaches[index + 1 :])


def rename(study: Study, name: str, new: str) -> Study:
    study, index = _find(study, name)
    renamed = put(study, ["reaches", index, "name"], new)
    new = renamed.reaches[index].name
    return viewing(_show(renamed, [new if each == name else each for each in _names(study)]), selected=new)


def add_flash(study: Study, name: str, context: str, at_cm: Any = None) -> Study:
    """Add a flash to a reach. Without a place, it takes the first one that is free."""
    study, place = _flashes(study, name)
    if at_cm is None:
        at_cm = free_place(get(study, place))
    return update(study, place, lambda flashes: (*flashes, {"context": context, "at_cm": at_cm}))


def move_flash(study: Study, name: str, index: int, at_cm: Any) -> Study:
    study, place = _flashes(study, name)
    return put(study, [*place, index, "at_cm"], at_cm)


def nudge_flash(study: Study, name: str, index: int, by_cm: float) -> Study:
    study, place = _flashes(study, name)
    return update(study, [*place, index, "at_cm"], lambda at: min(max(round(at + by_cm, 9), 0), REACH_CM))


def flip_flash(study: Study, name: str, index: int) -> Study:
    study, place = _flashes(study, name)
    contexts = CONTEXTS[experiment_of(study)]
    return update(study, [*place, index, "context"], lambda context: toggled(contexts, context)[0])


def remove_flash(study: Study, name: str, index: int) -> Study:
    study, place = _flashes(study, name)
    get(study, [*place, index])
    return update(study, place, lambda flashes: flashes[:index] + flashes[index + 1 :])


def carry_flash(study: Study, name: str, index: int, to: str, at_cm: Any, copy: bool) -> Study:
    """Move or copy a flash to a place on another reach."""
    adopted, own = _find(study, name)
    context = get(adopted, ["reaches", own, "flashes", index]).context
    return add_flash(adopted if copy else remove_flash(adopted, name, index), to, context, at_cm)


def _show(study: Study, names: list[str]) -> Study:
    """Put these reaches side by side. Those on show in the other experiment stay so."""
    others = {reach.name for reach in study.reaches if reach.experiment != experiment_of(study)}
    return viewing(study, shown=(*names, *(name for name in study.view.reach.shown if name in others)))


def _free(study: Study, name: str) -> str:
    return distinct_name(name, [reach.name for reach in study.reaches])


def _names(study: Study) -> list[str]:
    return [reach.name for reach in shown(study)]


def _adopted(study: Study) -> Study:
    """The study with the stand-in reaches added to it, which happens when one of them is first edited."""
    if any(reach.experiment == experiment_of(study) for reach in study.reaches):
        return study
    return put(study, ["reaches"], (*study.reaches, *available(study)))


def _find(study: Study, name: str) -> tuple[Study, int]:
    study = _adopted(study)
    names = [reach.name for reach in study.reaches]
    # A drag goes on using the name that its reach had at the start.
    for known in (name, _EDITED + name):
        if known in names:
            return study, names.index(known)
    raise InputError(f"the reach {quoted(name)} is no longer there")


def _flashes(study: Study, name: str) -> tuple[Study, list[str | int]]:
    """The study with that reach selected, and the place of its flashes."""
    study, index = _find(study, name)
    reach = study.reaches[index]
    # A preset's name describes its flashes, and is about to become untrue.
    marked = _EDITED + name
    if reach in (*trio(reach.experiment), *conditions(reach.experiment)) and _free(study, marked) == marked:
        study = rename(study, name, marked)
    return viewing(study, selected=study.reaches[index].name), ["reaches", index, "flashes"]
