"""What a plan takes as true: its learners, groups and people, as the settings, a pilot and the study give them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reachlab.models.data.recordings import Data
from reachlab.models.errors import InputError, explained, not_one_of
from reachlab.models.explore.api import groups_to, planned_models
from reachlab.models.fields import MAX_NAME, tidied
from reachlab.models.fit.api import candidates_of, default_verdict, require_learning
from reachlab.models.fit.population import PopulationFit
from reachlab.models.fit.space import freed_by
from reachlab.models.fit.verdict import FEWEST_TO_TEST, LEFT_OUT, Verdict, competes
from reachlab.models.fit.workers import Workers
from reachlab.models.numerals import significant
from reachlab.models.parameters import find
from reachlab.models.study.edits.learners import in_effect
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.study.values import model_in
from reachlab.models.study.view import Effect, PlanSettings, Population
from reachlab.models.trials.schedule import schedule_of

PLANNING_NOISE, NOISE_SPREAD, OFFSET = 0.4, 0.25, 1.0
"""What a plan's people have unless it is stated, in degrees. The first two are near van der Vliet et al.'s (2018)."""


@dataclass(frozen=True, eq=False)
class Assumed:
    study: Study
    settings: PlanSettings
    models: tuple[Model, ...]
    """Those that are true in turn, with a pilot's typical values if there is one."""
    groups: tuple[Group, ...]
    """With the values of their own that the pilot and the stated effect give them."""
    people: Population
    piloted: bool = False
    notes: tuple[str, ...] = ()

    @property
    def seed(self) -> int:
        return self.study.seed if self.settings.seed is None else self.settings.seed

    @property
    def shown(self) -> Study:
        """The study that opens this plan."""
        view = changed(self.study.view, page="plan", model=self.models[0].label, plan=self.settings)
        groups = {group.name: group.parameters for group in self.groups}
        own = [changed(each, parameters=groups.get(each.name, each.parameters)) for each in self.study.groups]
        return changed(self.study, models=self.models, groups=own, view=view)

    def source_of(self, key: str) -> str:
        """Where this amount of the people came from."""
        if getattr(self.settings, key) is not None:
            return "as stated"
        return "from the fit of the pilot" if self.piloted else "assumed"

    def values(self, name: str) -> list[float]:
        """Each group's typical value of a parameter."""
        return [_value(group, self.models[0], name) for group in self.groups]


def assumed(study: Study, settings: PlanSettings, pilot: Data | None, workers: Workers) -> Assumed:
    """With a `pilot`, its fit gives the learners' values and the people."""
    models, groups = true_models(study, settings), simulated_groups(study, settings)
    found = Assumed(study, settings, models, groups, people_of(study, settings))
    if pilot:
        found = _like(pilot_fit(study, pilot, models, workers), found)
    effect = settings.effect
    if effect and effect.parameter and settings.question in ("window", "parameter"):
        if effect.parameter not in (names := fitted_parameters(study, settings)):
            raise not_one_of(effect.parameter, names, [effect.kind])
        found = replace(found, groups=(found.groups[0], _with_effect(found, effect, effect.parameter)))
    return found


def true_models(study: Study, settings: PlanSettings) -> tuple[Model, ...]:
    """The learners that people are simulated from: at least two to tell apart, and otherwise one."""
    apart, chosen = settings.question == "learners", [each for each in study.models if each.label == settings.learner]
    wanted = planned_models(study, settings) if apart else (*chosen, study.selected_model, *study.models)
    if not (models := tuple(filter(competes, wanted))):
        raise InputError(f"{wanted[0].title} {LEFT_OUT} Add another learner to plan with.")
    if not apart or len(models) > 1:
        return models if apart else models[:1]
    rival = "single_rate" if "two_rate" in (models[0].name, models[0].label) else "two_rate"
    return (*models, Model(name=rival, paradigm=study.paradigm))


def offered_groups(study: Study) -> dict[str, Group]:
    """By name, those that can be compared: the visible ones, and then the hidden."""
    ordered = sorted(study.groups, key=lambda group: group.name in study.view.hidden_groups)
    return {group.name: study.stepped(group) for group in ordered if group.steps}


def simulated_groups(study: Study, settings: PlanSettings) -> tuple[Group, ...]:
    """All that are visible, or those that are compared. With a stated effect, one lane serves two groups."""
    if settings.question == "learners":
        return groups_to(study, "plan")
    known = offered_groups(study) or {group.name: group for group in groups_to(study, "plan")}  # which says what lacks
    first, *others = (known[name] for name in dict.fromkeys([*settings.groups, *known]) if name in known)
    if settings.question == "change":
        return (first,)
    if not others and not settings.effect:
        raise InputError("a difference takes two groups; state the effect, or add a group on the workbench")
    return first, others[0] if others else changed(first, name=f"{first.name[: MAX_NAME - 2]} 2")


def fitted_parameters(study: Study, settings: PlanSettings) -> list[str]:
    """Those of the true learner in which groups can be compared."""
    freed = freed_by(map(schedule_of, offered_groups(study).values()))
    ((model, space),) = candidates_of(true_models(study, settings)[:1], {}, freed)
    if not space.free:
        raise InputError(f"{model.title} has no parameters to fit")
    return [parameter.name for parameter in space.free]


def compared_parameter(study: Study, settings: PlanSettings) -> str:
    """The one that was chosen, or else one in which the groups differ."""
    names, label = fitted_parameters(study, settings), true_models(study, settings)[0].label
    own = [group.parameters.get(label, {}) for group in offered_groups(study).values()]
    differing = [name for name in names if len({each.get(name) for each in own}) > 1]
    return settings.parameter if settings.parameter in names else (differing or names)[0]


def people_of(study: Study, settings: PlanSettings, fit: PopulationFit | None = None) -> Population:
    """What the settings state comes first, then what a pilot's `fit` found, and then the study's people."""
    scale, people = study.paradigm.scale, study.view.explore.population
    usual = {"planning_noise": tidied(PLANNING_NOISE * scale), "offset": tidied(OFFSET * scale)}
    values = usual | {"noise_spread": NOISE_SPREAD} | people.model_dump(exclude_none=True)
    if fit:
        (offset, execution, planning), noises = fit.noise_names[:3], fit.typical_noises()
        spreads = {name: fit.spread[name] for name in fit.free}
        values |= {"noise": noises[execution], "planning_noise": noises[planning], "offset": fit.spread[offset]}
        values |= {"spread": float(np.median([*spreads.values()] or [0])), "spreads": spreads}
        values |= {"noise_spread": fit.spread[execution]}
    own = settings.model_dump(include={"participants", "noise", "planning_noise", "spread"}, exclude_none=True)
    return people.model_copy(update=values | own | ({"spreads": {}} if "spread" in own else {}))


def unknowing(models: Sequence[Model]) -> list[Model]:
    """The models as a fit is given them: with their switches, and none of their true values."""

    def at_defaults(model: Model) -> Model:
        switches = {p.name: model.parameters[p.name] for p in model.learner.parameters if p.scale == "switch"}
        return changed(model, parameters=switches)

    return [model if model.equations else at_defaults(model) for model in models]


def require_same_paradigm(study: Study, pilot: Data) -> None:
    if pilot.paradigm != study.paradigm:
        raise InputError(
            f"the data's paradigm is “{pilot.paradigm.name}” and the study's is “{study.paradigm.name}”, so nothing "
            "carries over; make the two the same, or plan without the data"
        )


def require_same_steps(study: Study, pilot: Data) -> None:
    require_same_paradigm(study, pilot)
    if pilot.trials_per_step != study.trials_per_step:
        theirs, ours = (
            "one trial" if each.trials_per_step == 1 else f"a cycle of {each.trials_per_step} trials"
            for each in (pilot, study)
        )
        raise InputError(
            f"a step is {theirs} in the data and {ours} in the study, so rates and noise do not carry over; give the "
            "data the study's cycles, use its fit in the workbench, or plan without it"
        )


def pilot_fit(study: Study, pilot: Data, models: Sequence[Model], workers: Workers) -> Verdict:
    require_same_steps(study, pilot)
    pilot.require_learnable()
    require_learning(pilot.recordings)
    if (count := len(pilot.participants)) < FEWEST_TO_TEST:
        raise InputError(f"it takes {FEWEST_TO_TEST} participants to say how people differ, and the data has {count}")
    models, pilot = unknowing(models), pilot.with_inputs([name for each in models for name in each.learner.inputs])
    return default_verdict(models, pilot.recordings, workers, "fitting the data")


def _like(verdict: Verdict, before: Assumed) -> Assumed:
    """Each learner has the typical values of its fit, and the people are those of the best."""
    groups, models, best = before.groups, [], verdict.leader
    for model, fit in zip(before.models, verdict.entrants, strict=True):
        models.append(changed(model, parameters=model.parameters | _typical(fit, None)))
        values = [_carried_over(fit, model, before.groups[0], group) for group in before.groups]
        groups = tuple(_with_values(group, model, own) for group, own in zip(groups, values, strict=True))
    people = people_of(before.study, before.settings, best)
    if before.settings.spread is None:
        others = {name: each.spread[name] for each in verdict.entrants for name in each.free}
        people = people.model_copy(update={"spreads": others | people.spreads})
    note = (
        f"The learners have the typical values of the data's {len(best.sample):,} participants, "
        f"whose noise and spread come from the fit of {best.usual_model.title}."
    )
    return replace(before, models=tuple(models), groups=groups, people=people, piloted=True, notes=(note,))


def _typical(fit: PopulationFit, group: str | None) -> dict[str, float]:
    """Of the pilot's group of this name, or else of everyone."""
    of_everyone = {name: each.value for name, each in fit.typical().items() if name in fit.free}
    own = fit.typical(group) if group in fit.sample.groups else {}
    return {name: own[name].value if name in own else value for name, value in of_everyone.items()}


def _carried_over(fit: PopulationFit, model: Model, first: Group, group: Group) -> dict[str, float]:
    """A group's values in the pilot. Where the study sets it apart from the first group, the two keep their ratio."""
    values, of_first = _typical(fit, group.name), _typical(fit, first.name)
    for name in values:
        own, usual = _value(group, model, name), _value(first, model, name)
        if own != usual:
            parameter = find(model.learner.parameters, name)
            values[name] = min(max(of_first[name] * own / usual if usual else own, parameter.low), parameter.high)
    return values


def _with_effect(found: Assumed, effect: Effect, name: str) -> Group:
    """The second group, whose value follows from the first's. It takes no other difference from a pilot."""
    (first, second), model = found.groups, found.models[0]
    parameter, usual = find(model.learner.parameters, name), _value(first, model, name)
    if not parameter.low <= (value := effect.applied_to(usual)) <= parameter.high:
        moved = f"{parameter.words} from {significant(usual)} to {significant(value)}"
        raise InputError(f"this takes {moved}, outside {parameter.low:g} to {parameter.high:g}", [effect.kind])
    shared = first.parameters.get(model.label, {}) if found.piloted else {}
    with explained(effect.kind):
        return _with_values(second, model, shared | {name: value})


def _value(group: Group, model: Model, name: str) -> float:
    return float(in_effect(model_in(group, model))[name] or 0)


def _with_values(group: Group, model: Model, values: dict[str, float]) -> Group:
    own = group.parameters.get(model.label, {}) | values
    return changed(group, parameters=group.parameters | {model.label: own})
