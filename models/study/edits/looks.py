"""Carrying colours, dashes, hidden lines and ghosts over an edit, since the view knows things by name."""

from reachlab.models.study.edits.places import changed, put, toggled, unused_name
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.export_view import ExportView
from reachlab.models.study.looks import dashes_of, hidden_entries, hues_of, line_key, to_store
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study

Renaming = dict[str, str]


def with_looks_of(before: Study, after: Study, groups: Renaming | None = None, models: Renaming | None = None) -> Study:
    """`after`, in which whatever `before` had looks as it did. `groups` and `models` map old names to new ones."""
    groups, models = dict(groups or {}), dict(models or {})
    view = after.view
    if pinned := view.pinned:
        # A ghost follows its own group or model, and gives way to another that takes its name.
        arrived = {group.name for group in after.groups} - {group.name for group in before.groups}
        groups |= _giving_way([group.name for group in pinned.groups], arrived, list(hues_of(after)))
        models |= _giving_way([model.label for model in pinned.models], set(models.values()), list(dashes_of(after)))
        view = changed(view, pinned=_renamed(pinned, groups, models))
    after = changed(after, view=view)

    names, labels = {group.name for group in after.groups}, {model.label for model in after.models}
    hidden = [(models.get(label, label), entry) for label, entry in hidden_entries(before)]
    view = changed(
        view,
        hues=_carried(hues_of(before), groups, list(hues_of(after))),
        dashes=_carried(dashes_of(before), models, list(dashes_of(after))),
        hidden_groups=[name for old in before.view.hidden_groups if (name := groups.get(old, old)) in names],
        hidden_lines=[line_key(label, entry) for label, entry in hidden if label in labels],
        export=_following(view.export, before, groups, names),
    )
    return changed(after, view=view)


def as_printed(study: Study) -> Study:
    """The study with its groups in the order and under the names that its export gives them."""
    export, view = study.view.export, study.view
    if not (export.group_order or export.rename):
        return study
    own = {group.name: group for group in study.groups}
    names = export.names_of(own)
    former = {new: first for old, new in names.items() if (first := view.former_names.get(old, old)) != new}
    selected = study.selected_group and names[study.selected_group.name]
    view = changed(view, group=selected, former_names=former, export=changed(export, group_order=(), rename={}))
    after = changed(study, groups=[changed(own[old], name=new) for old, new in names.items()], view=view)
    return with_looks_of(study, after, groups=names)


def with_line_toggled(study: Study, label: str, entry: str) -> Study:
    hidden = toggled(tuple(hidden_entries(study)), (label, entry))
    return put(study, ("view", "hidden_lines"), [line_key(*pair) for pair in hidden])


def with_pin_toggled(study: Study) -> Study:
    pinned = None if study.view.pinned else changed(Experiment(**study.essentials), reaches=())
    return with_looks_of(study, put(study, ("view", "pinned"), pinned))


def _following(export: ExportView, before: Study, groups: Renaming, names: set[str]) -> ExportView:
    """A group that is given a new name is printed under it."""
    now = {group.name: new for group in before.groups if (new := groups.get(group.name, group.name)) in names}
    rename = {old: printed for old, printed in export.rename.items() if now.get(old) == old}
    return changed(export, rename=rename).following(now)


def _giving_way(ghosts: list[str], arrived: set[str], taken: list[str]) -> Renaming:
    return {name: unused_name(f"{name}, old", taken, 1) for name in ghosts if name in arrived}


def _renamed(pinned: Experiment, groups: Renaming, models: Renaming) -> Experiment:
    def followed(group: Group) -> Group:
        own = {models.get(label, label): values for label, values in group.parameters.items()}
        return changed(group, name=groups.get(group.name, group.name), parameters=own)

    return changed(
        pinned,
        groups=list(map(followed, pinned.groups)),
        models=[changed(model, label=models.get(model.label, model.label)) for model in pinned.models],
    )


def _carried(numbers: dict[str, int], renaming: Renaming, names: list[str]) -> dict[str, int]:
    return to_store({renaming.get(name, name): number for name, number in numbers.items()}, names)
