"""An experiment: everything that decides the numbers, and nothing about how they are shown."""

from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    Field,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)

from reachlab.models.errors import InputError, explained
from reachlab.models.fields import EDIT, Frozen, Seed, between, require_unique
from reachlab.models.observer import tracking
from reachlab.models.observer.reaches import Reach
from reachlab.models.paradigms import ROTATION, AnyParadigm
from reachlab.models.parameters import Parameter, spell_out
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import MAX_ITEMS, Group, size

MAX_GROUPS = 50
MAX_MODELS = 12
MAX_REACHES = 1_000
MAX_TOTAL_STEPS = 1_000_000


class Experiment(Frozen):
    paradigm: AnyParadigm = ROTATION
    groups: Annotated[tuple[Group, ...], Field(max_length=MAX_GROUPS)] = ()
    models: Annotated[tuple[Model, ...], Field(max_length=MAX_MODELS)] = Field(
        default_factory=lambda: (Model(name="kalman"),), validate_default=True
    )
    reaches: Annotated[tuple[Reach, ...], Field(max_length=MAX_REACHES)] = ()
    observer: Annotated[dict[str, Any], AfterValidator(lambda given: spell_out(tracking.PARAMETERS, given))] = Field(
        default={}, validate_default=True
    )
    trials_per_step: Annotated[int, between(1, 100, whole=True)] = 1
    seed: Seed = 0

    @field_validator("models", mode="before")
    @classmethod
    def _models_in_paradigm(cls, given: Any, info: ValidationInfo) -> Any:
        if not isinstance(given, list | tuple):
            return given
        paradigm, models = info.data.get("paradigm", ROTATION), list(given)
        for index, model in enumerate(models):
            if isinstance(model, Model):
                with explained(index):
                    models[index] = model.converted(paradigm) if info.context == EDIT else model.within(paradigm)
            elif isinstance(model, dict):
                models[index] = model | {"paradigm": paradigm}
        return models

    @model_validator(mode="after")
    def _groups_in_paradigm(self) -> Self:
        vars(self)["groups"] = tuple(map(self.holding, self.groups))
        for index, group in enumerate(self.groups):
            with explained("groups", index):
                group.require_in_range()
        return self

    @model_serializer(mode="wrap")
    def _each_thing_once(self, serialize: SerializerFunctionWrapHandler) -> Any:
        written = serialize(self)
        for key, kind in (("groups", Group), ("models", Model)):
            for part in written.get(key, ()):
                for name in kind.set_by_study:
                    part.pop(name, None)
        return {key: value for key, value in written.items() if key != "paradigm" or not self.paradigm.is_rotation}

    @model_validator(mode="after")
    def _distinct_and_within_limits(self) -> Self:
        if not self.models:
            raise InputError("give at least one model, or leave the key out for kalman", ["models"])
        require_unique((group.name for group in self.groups), "groups", "name")
        require_unique((model.label for model in self.models), "models", "label")
        require_unique((reach.name for reach in self.reaches), "reaches", "name")
        steps, items, _ = size(item for group in self.groups for item in group.sequence)
        for count, limit, what in ((steps, MAX_TOTAL_STEPS, "steps"), (items, 10 * MAX_ITEMS, "items")):
            if count > limit:
                raise InputError(f"{count:,} {what} in all; the limit is {limit:,}", ["groups"])
        return self

    @model_validator(mode="after")
    def _groups_values_fit(self, info: ValidationInfo) -> Self:
        """Checks the groups' own values. After an edit, those of a removed model or parameter are dropped."""
        if not any(group.parameters for group in self.groups):
            return self
        declared = {model.label: model.learner.parameters for model in self.models}
        groups = tuple(_pruned(g, declared) for g in self.groups) if info.context == EDIT else self.groups
        for index, group in enumerate(groups):
            for label, values in group.parameters.items():
                with explained("groups", index, "parameters", label):
                    if label not in declared:
                        raise InputError(f"no model has this label; the labels here are {', '.join(declared)}")
                    spell_out(declared[label], values)
        return self if groups == self.groups else self.model_copy(update={"groups": groups})

    def holding(self, group: Group) -> Group:
        """The group with this experiment's paradigm and usual interval, as its own groups have them."""
        return group.within(self.paradigm, self.observer["duration"])

    def stepped(self, group: Group) -> Group:
        """The group as learners meet it. Where a step is several trials it averages over targets, so all are at 0°."""
        group = self.holding(group)
        if self.trials_per_step == 1:
            return group
        sequence = tuple(item.mapped(lambda stretch: stretch.at_one_target()) for item in group.sequence)
        return group.model_copy(update={"sequence": sequence})

    @property
    def essentials(self) -> dict[str, Any]:
        """The experiment's own fields, without whatever a study or a scene adds."""
        return {key: getattr(self, key) for key in Experiment.model_fields}


def _pruned(group: Group, declared: dict[str, tuple[Parameter, ...]]) -> Group:
    """Without its values for models and parameters that are not among these."""
    kept = {}
    for label, values in group.parameters.items():
        names = {parameter.name for parameter in declared.get(label, ())}
        if own := {name: value for name, value in values.items() if name in names}:
            kept[label] = own
    return group if kept == group.parameters else group.model_copy(update={"parameters": kept})
