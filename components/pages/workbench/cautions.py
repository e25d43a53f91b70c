"""The line above the plots: a caution with a remedy, why a true result looks like a bug, or a hint."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from reachlab.components import html
from reachlab.components.pages.workbench.panels import results
from reachlab.components.pages.workbench.viewing import toggle_panel
from reachlab.components.runtime import jobs
from reachlab.components.runtime.gestures import Gesture, do, gesture, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import PageState
from reachlab.components.widgets.controls import attributes, button, icon_button
from reachlab.models.parameters import Value
from reachlab.models.presets.findings import PEOPLES_WIDTH, fading_learner
from reachlab.models.presets.krakauer import GROUPS
from reachlab.models.study.conditions import as_input
from reachlab.models.study.edits import learners
from reachlab.models.study.edits.places import changed
from reachlab.models.study.looks import is_hidden
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study
from reachlab.models.trials.compiling import prepare
from reachlab.models.trials.mismatches import (
    Feature,
    Inert,
    features_of,
    inert_features,
    step_unit_of,
    unread_conditions,
)
from reachlab.models.trials.outcome import Outcome
from reachlab.models.trials.schedule import Schedule, schedule_of
from reachlab.models.trials.simulation import FURTHEST

_HINT = "The curves are a model’s. Drag a block into a lane, flip one by its number, or point at a plot."
_FAR_DEGREES = 90
_SUBJECTS: dict[Feature, str] = {
    "rest_minutes": "The rest has",
    "days": "The day break has",
    "target": "The targets have",
    "cue": "The cue has",
    "aim": "“Do not aim” has",
    "interval": "The intervals have",
}
_SETTINGS = {
    "rest_steps": "Count a minute as {:g} steps",
    "day_steps": "Count a day as {:g} steps",
    "width": "Give it a width of {:g}°",
}
_RIVALS: dict[Feature, tuple[str, dict[str, float]]] = {
    "rest_minutes": ("two_rate", {"rest_steps": 5}),
    "days": ("two_rate", {}),
    "target": ("two_rate", {"width": PEOPLES_WIDTH}),
    "cue": ("coin", {}),
    "aim": ("competition", {}),
}
"""A learner on which each has an effect, for where no setting gives it one."""


class _Cautions(PageState, name="cautions", belongs_to="tab"):
    number: int = 0
    """Which is on show, when there are several."""
    dismissed: tuple[str, ...] = ()


class _Caution(NamedTuple):
    kind: str
    text: str
    remedy: tuple[str, Gesture] | None = None
    """A button's label, and what it does."""


@gesture
def show_caution(session: Session, number: int) -> Session:
    return session.with_state(_Cautions, number=number)


@gesture
def dismiss_caution(session: Session, key: str) -> Session:
    """Hides a caution for this study and this learner."""
    own = [each for each in session.state(_Cautions).dismissed if each.startswith(session.work)]
    return session.with_state(_Cautions, dismissed=[*own, key])


def remark(screen: Screen) -> list[Any] | None:
    inner = screen.once(results).inner
    if cautions := _cautions(screen):
        return _caution(screen, cautions)
    if inner and (oddity := _oddity(inner)):
        return [html.Span(oddity, title=oddity)]
    return None if screen.session.presenting else [html.Span(_HINT, className="hint")]


def _cautions(screen: Screen) -> dict[str, _Caution]:
    """By the key that dismisses each. An audience is only told of a learner that runs away or lacks an input."""
    session, found = screen.session, screen.once(results)
    cautions = [*_missing_inputs(found.curves, found.inner), *_runaways(screen.study, found.curves, found.inner)]
    if found.inner and not session.presenting:
        cautions += [*_unseen_adaptation(screen.study, found.inner), *_mismatches(screen, found.inner)]
    keyed = {f"{session.work} {each.kind} {screen.study.selected_model.label}": each for each in cautions}
    return {key: each for key, each in keyed.items() if key not in session.state(_Cautions).dismissed}


def _caution(screen: Screen, cautions: dict[str, _Caution]) -> list[Any]:
    number = screen.session.state(_Cautions).number % len(cautions)
    key, (_, text, remedy) = list(cautions.items())[number]
    others = do(show_caution, number=number + 1)
    return [
        html.Span(text, className="caution", title=text, **attributes("caution")),
        button(*remedy, name="remedy") if remedy else None,
        button(f"{number + 1} of {len(cautions)}", others, "The next caution", kind="quiet", name="next-caution")
        if len(cautions) > 1
        else None,
        icon_button("close", "Dismiss this caution", do(dismiss_caution, key=key), name="dismiss-caution"),
    ]


def _oddity(outcome: Outcome) -> str | None:
    schedule = outcome.schedule
    baseline = not schedule.angles[schedule.span(0)].any() and schedule.blocks[0].feedbacks == {"full"}
    if baseline and "covariance" in outcome.own and schedule.steps["rotation"].any():
        return "A baseline makes this learner surer (P shrinks), so it then learns more slowly."
    return None


@gesture
def give_effect(session: Session, model: str, name: str, value: Value) -> Session:
    """Sets a parameter where the selected group takes it from: among its own values, or else in the model."""
    study, group = session.study, session.study.selected_group
    if group and name in group.parameters.get(model, {}):
        session = session.put(("groups", study.groups.index(group), "parameters", model, name), value)
    else:
        session = session.with_study(learners.with_parameter(study, learners.index_of(study, model), name, value))
    return session.with_notice(f"Set {name.replace('_', ' ')} to {value:g}, as a start.")


@gesture
def use_defaults(session: Session, model: str) -> Session:
    index = learners.index_of(session.study, model)
    what = f"the values that were set for “{session.study.models[index].title}”"
    return session.put(("models", index, "parameters"), {}).removed(what)


@gesture
def overlay_rival(session: Session, name: str, parameters: dict[str, float]) -> Session:
    return session.with_study(learners.with_model(session.study, Model(name=name, parameters=parameters)))


@gesture
def overlay_fading(session: Session) -> Session:
    return session.with_study(learners.with_model(session.study, fading_learner()))


@gesture
def split_steps(session: Session, parts: int) -> Session:
    """Each step becomes several shorter ones, so that the experiment keeps its trials."""
    from reachlab.models.data.lanes import in_trials

    study = session.study
    groups = [changed(group, sequence=in_trials(group, parts).sequence) for group in study.groups]
    view = changed(study.view, zoom=None, cursor=None)
    study = changed(study, groups=groups, trials_per_step=study.trials_per_step // parts, view=view)
    return session.with_study(study).with_effect(notice=f"Each step is now {parts}.", offer_undo=True)


def _runaways(study: Study, curves: list[Outcome], inner: Outcome | None) -> Iterator[_Caution]:
    """A caution for the first curve on screen that runs away and so flattens the rest, the selected one first."""
    for outcome in sorted(curves, key=lambda each: each is not inner):
        model, size = outcome.model, np.abs(outcome["prediction"])
        clamped = outcome.schedule.steps["clamp"][: size.argmax() + 1].any()
        paradigm = outcome.schedule.paradigm
        furthest = FURTHEST * paradigm.scale
        if size.max() <= (_FAR_DEGREES * paradigm.scale if clamped else furthest) or is_hidden(study.view, model.label):
            continue
        if clamped and size.max() <= 2 * np.abs(outcome.schedule.steps["clamp"]).sum() + furthest:
            most = max(np.abs(each["prediction"]).max() for each in curves if each.model.label == model.label)
            text = (
                f"A clamped error never shrinks, so {model.title} reaches {paradigm.amount(most, 0)}, far past people."
            )
            yield _Caution("runaway", text, _rival(study, "pea", {}))
        else:
            where = f" in {outcome.group.name}" if len(study.groups) > 1 else ""
            passing = f"it passes {paradigm.stated(furthest)} at step {(size > furthest).argmax() + 1:,}"
            text = f"{model.title} runs away{where}: {passing}."
            yield _Caution("runaway", text, _defaults(study, model.label))
        return


def _mismatches(screen: Screen, outcome: Outcome) -> Iterator[_Caution]:
    study, model, trials = screen.study, outcome.model, screen.study.trials_per_step
    for feature, setting in () if _as_published(outcome) else _inert(screen, model, outcome.schedule):
        remedy = _rival(study, *_RIVALS[feature]) if feature in _RIVALS else _fading(study)
        if setting:
            name, value = setting
            remedy = _SETTINGS[name].format(value), do(give_effect, model=model.label, name=name, value=value)
        yield _Caution(feature, f"{_SUBJECTS[feature]} no effect on {model.title}.", remedy)
    for name in unread_conditions(model.learner, outcome.schedule):
        text = f"“{name}” has no effect on {model.title}. Typed equations read it with: input {as_input(name)}"
        yield _Caution(f"condition {name}", text)
    if trials > 1 and "target" in features_of(schedule_of(outcome.group)):
        yield _Caution("target", f"The targets have no effect: a step of {trials} trials averages them.", _to(study, 1))
    if (unit := step_unit_of(model)) and unit.trials != trials:
        theirs = "single trials" if unit.trials == 1 else f"cycles of {unit.trials}"
        text = f"A step is {_counted(trials)}, but the defaults are for {theirs}."
        yield _Caution("step", text, _to(study, unit.trials))


def _missing_inputs(curves: list[Outcome], inner: Outcome | None) -> Iterator[_Caution]:
    """A caution for each input that a curve on screen lacks, the selected curve's first."""
    for outcome in sorted(curves, key=lambda each: each is not inner):
        for name in outcome.schedule.lacks(outcome.model.learner.inputs):
            lacking = f"No step of {outcome.group.name} has “{name}”, so {outcome.model.title} takes it as 0."
            yield _Caution(f"input {name} {outcome.group.name}", f"{lacking} Select a block to set it.")


def _unseen_adaptation(study: Study, outcome: Outcome) -> Iterator[_Caution]:
    """Under a clamp the error panel is flat, so another panel has to show what is learned."""
    if outcome.schedule.steps["clamped"].any() and not {"hand", "prediction"} & set(study.view.panels):
        remedy = f"Show the {study.paradigm.measure}", do(toggle_panel, panel="hand")
        flat = "A channel’s error" if study.paradigm.is_force_field else "A clamped error"
        yield _Caution("clamp", f"{flat} does not show learning.", remedy)


def _fading(study: Study) -> tuple[str, Gesture] | None:
    """Only equations read time."""
    timed = next((model for model in study.models if "dt" in model.learner.inputs), None)
    if timed is None:
        return "Overlay one that fades in seconds", do(overlay_fading)
    return (
        None
        if timed is study.selected_model
        else (f"Show {timed.title}", do(set_value, place=["view", "model"], value=timed.label))
    )


def _as_published(outcome: Outcome) -> bool:
    """Krakauer et al.'s learner ignores the rests of their own groups, and that needs no remedy."""
    return outcome.model.name == "kalman" and any(outcome.group.sequence == each.sequence for each in GROUPS.values())


def _inert(screen: Screen, model: Model, schedule: Schedule) -> tuple[Inert, ...]:
    if not (model.learner.samples and features_of(schedule)):
        return inert_features(model, schedule)
    return jobs.watch(screen, "inert", (model, schedule), partial(_sampled_inert, model, schedule)).result or ()


def _sampled_inert(model: Model, schedule: Schedule, _job: jobs.Job) -> Any:
    prepare(model.learner)
    return inert_features(model, schedule)


def _rival(study: Study, name: str, parameters: dict[str, float]) -> tuple[str, Gesture] | None:
    """Selects such a learner if the study has one, and otherwise overlays it."""
    alike = [m for m in study.models if m.name == name and all(m.parameters[key] for key in parameters)]
    if study.selected_model in alike:
        return None
    if alike:
        return f"Show {alike[0].title}", do(set_value, place=["view", "model"], value=alike[0].label)
    return f"Overlay {Model(name=name).title}", do(overlay_rival, name=name, parameters=parameters)


def _defaults(study: Study, label: str) -> tuple[str, Gesture] | None:
    model = learners.model_labelled(study, label)
    if model.equations or model.whose == "defaults":
        return None
    return "Use its defaults", do(use_defaults, model=label)


def _to(study: Study, trials: int) -> tuple[str, Gesture]:
    """Steps are split where that is exact. Otherwise the lanes stay, and each step stands for other trials."""
    if study.trials_per_step % trials == 0:
        label = "Split into trials" if trials == 1 else f"Split into cycles of {trials}"
        return label, do(split_steps, parts=study.trials_per_step // trials)
    return f"Make a step {_counted(trials)}", do(set_value, place=["trials_per_step"], value=trials)


def _counted(trials: int) -> str:
    return "one trial" if trials == 1 else f"{trials} trials"
