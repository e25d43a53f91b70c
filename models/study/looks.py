"""The numbers that stand for each group's and each model's look, and the keys of hidden lines."""

from collections.abc import Iterable
from itertools import count

from reachlab.models.study.experiment import Experiment
from reachlab.models.study.study import ShownExperiment
from reachlab.models.study.view import View


def hues_of(study: ShownExperiment) -> dict[str, int]:
    """A number for each group's name, the pinned ones included."""
    return numbered((group.name for each in experiments_of(study) for group in each.groups), study.view.hues)


def dashes_of(study: ShownExperiment) -> dict[str, int]:
    """A number for each model's label, the pinned ones included."""
    return numbered((model.label for each in experiments_of(study) for model in each.models), study.view.dashes)


def experiments_of(study: ShownExperiment) -> list[Experiment]:
    """The study's own experiment, and then the pinned one if there is one."""
    return [study, study.view.pinned] if study.view.pinned else [study]


def numbered(names: Iterable[str], chosen: dict[str, int]) -> dict[str, int]:
    """Each name has the number chosen for it, or else the first that is free."""
    distinct = dict.fromkeys(names)
    taken = {chosen[name] for name in distinct if name in chosen}
    free = (number for number in count() if number not in taken)
    return {name: chosen[name] if name in chosen else next(free) for name in distinct}


def to_store(numbers: dict[str, int], names: list[str]) -> dict[str, int]:
    """What the view must hold for `names` to keep these numbers: nothing, while each has that of its position."""
    kept = numbered(names, numbers)
    return {} if kept == numbered(names, {}) else kept


def line_key(label: str, entry: str = "error") -> str:
    """What `view.hidden_lines` calls a legend entry of one model. "error" stands for all its compared curves."""
    return f"{entry} of {label}"


def is_hidden(view: View, label: str, entry: str = "error") -> bool:
    """An inner signal may also be named without a model, which hides it in them all."""
    return line_key(label, entry) in view.hidden_lines or (entry != "error" and entry in view.hidden_lines)


def hidden_entries(study: ShownExperiment) -> list[tuple[str, str]]:
    """The hidden lines as pairs of a model's label and an entry."""
    labels = sorted(dashes_of(study), key=len, reverse=True)  # one label may end with another
    pairs = []
    for key in study.view.hidden_lines:
        owner = next((label for label in labels if key.endswith(line_key(label, ""))), None)
        if owner:
            pairs.append((owner, key.removesuffix(line_key(owner, ""))))
        elif key != "error" and not key.startswith(line_key("")):
            pairs += [(model.label, key) for model in study.models]
    return list(dict.fromkeys(pairs))
