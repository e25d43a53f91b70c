"""Which colour and which dash each group and each model has."""

from itertools import count

from reachlab.models.study.study import Study


def hue_of(study: Study, name: str) -> int | None:
    return _numbered([group.name for group in study.groups], study.view.hues).get(name)


def dash_of(study: Study, label: str) -> int:
    return _numbered([model.label for model in study.models], study.view.dashes).get(label, 0)


def _numbered(names: list[str], chosen: dict[str, int]) -> dict[str, int]:
    """Each name has the number chosen for it, or else the first that is free."""
    taken = {chosen[name] for name in names if name in chosen}
    free = (number for number in count() if number not in taken)
    return {name: chosen[name] if name in chosen else next(free) for name in names}
