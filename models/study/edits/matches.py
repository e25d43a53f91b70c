"""Remembering that one model was refitted to match another, until either of them or the design changes."""

import zlib

from reachlab.models.study.edits.learners import index_of
from reachlab.models.study.edits.places import put
from reachlab.models.study.experiment import Model
from reachlab.models.study.study import Study


def with_match(study: Study, refitted: Model, target: Model) -> Study:
    study = put(study, ("models", index_of(study, refitted.label)), refitted)
    return put(study, ("view", "matched"), checksum_of(study, refitted, target))


def matched_pair(study: Study) -> tuple[Model, Model] | None:
    """The refitted model and its target, unless either of them or a visible group has changed since."""
    if not study.view.matched:
        return None
    pairs = ((model, target) for model in study.models for target in study.models if model is not target)
    pair = next((pair for pair in pairs if _of_models(*pair) == study.view.matched[0]), None)
    return pair if pair and checksum_of(study, *pair) == study.view.matched else None


def checksum_of(study: Study, model: Model, target: Model) -> tuple[int, int]:
    """Checksums of the two models, and of all else that decides their curves. Names and labels do not count."""
    parts = [str((study.seed, study.trials_per_step))]
    for group in study.visible_groups:
        own = [sorted(group.parameters.get(each.label, {}).items()) for each in (model, target)]
        parts += [group.model_dump_json(include={"sequence"}), str(own)]
    return _of_models(model, target), zlib.crc32("".join(parts).encode())


def _of_models(*models: Model) -> int:
    return zlib.crc32("".join(model.model_dump_json(exclude={"label"}) for model in models).encode())
