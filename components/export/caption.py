"""A figure's caption: what its panels and marks are, the design, and the values that had an effect, with citations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.metadata import version

import numpy as np

from reachlab.components.export.grid import lettered
from reachlab.components.export.strip import key_of
from reachlab.components.figures.description import Figure, Panel
from reachlab.components.figures.item_words import design_in_words
from reachlab.components.figures.outcomes import PINNED
from reachlab.components.figures.scales import off_the_scale, x_span
from reachlab.components.figures.timeline import step_word, whole_span
from reachlab.models.errors import InputError
from reachlab.models.learners.equations.learner import in_one_line
from reachlab.models.learners.equations.parsing import equations_in
from reachlab.models.numerals import joined_with_and, significant
from reachlab.models.observer import tracking
from reachlab.models.parameters import Parameter, Values
from reachlab.models.study.edits.learners import in_effect
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.values import own_values
from reachlab.models.trials.mismatches import effective_parameters, other_values

_OBSERVER_SOURCE = "Vetter & Wolpert 2000, Journal of Neurophysiology 84:1026"
_MAX_TOLD = 8
_EARLIER = " (earlier version)"


def caption(figure: Figure, on_paper: bool = True) -> str:
    """The caption. Only a figure `on_paper` has letters and a strip of lanes to explain."""
    study = figure.study
    with_letters = [(letter if on_paper else "", panel) for letter, panel in lettered(figure)]
    panels = [panel for _, panel in with_letters]
    lanes = figure.strip if on_paper and study.view.export.strip else ()
    parts = [f"{figure.title}.", figure.caption] if figure.table else [figure.caption or f"{figure.title}."]
    if lanes:
        parts.append(key_of(lanes, panels[0].x.span or whole_span(study)))
    parts += _panels(with_letters) if figure.lettered else ()
    parts += dict.fromkeys(sentence for panel in panels for sentence in (*panel.remarks, *_meanings(panel)))
    parts += _off_the_scale(with_letters)
    parts += figure.methods
    groups, models = _drawn(panels, "group") | {lane.label for lane in lanes}, _drawn(panels, "model")
    if study.groups and study.trials_per_step > 1:
        parts.append(f"A cycle is {study.trials_per_step} trials.")
    if (
        "data" not in models and not figure.table
    ):  # the schedules of data are the data's own, and may be one for each participant
        parts += _designs(figure, groups)
    shown = list(_models(figure, models)) if models - {"schedule", "data"} or not models else []
    parts += (sentence for each in shown for sentence in _parameters(figure, *each, groups, _drawn(panels, "signal")))
    of_reaches = bool(study.reaches) if figure.table else "data" not in models
    if (of_reaches and not study.groups) or _is_watched(figure, panels):
        parts += _observers(figure)
    random = any(model.learner.samples for *_, model in shown) or _depends_on(figure, seed=study.seed ^ 1)
    parts.append(f"Made with reachlab {version('reachlab')}{f', seed {study.seed}' * random}.")
    return " ".join(filter(None, parts)) + "\n"


def _panels(panels: list[tuple[str, Panel]]) -> Iterator[str]:
    """Panels that have one letter and one title, as a column may, are described together."""
    together = defaultdict(list)
    for letter, panel in panels:
        together[letter, panel.title or None, None if panel.title else panel.key].append(panel)
    for (letter, title, _), (first, *others) in together.items():
        if others:
            words = f"{title}."
        elif first.caption:
            words = f"{title}: {_lowered(first.caption)}" if title else first.caption
        else:
            name = title or first.y.label or (first.heatmap.label if first.heatmap else "")
            words = f"{'; '.join(filter(None, [name, first.note]))}." if letter or title or first.note else ""
        yield f"({letter}) {words}" if letter else words


def _lowered(sentence: str) -> str:
    """The sentence to follow a colon, if it begins with a word that cannot be a name."""
    return re.sub(r"^(The|An?|Each|After|Ours|Trials|Cycles)\b", lambda word: word[0].lower(), sentence)


def _meanings(panel: Panel) -> Iterator[str]:
    """The sentences that explain the marks in view."""
    span = x_span(panel)
    return (mark.meaning for mark in panel.marks if mark.axis == "y" or mark.lies_in(span))


def _off_the_scale(panels: list[tuple[str, Panel]]) -> Iterator[str]:
    for letter, panel in panels:
        values = sorted(y for each in panel.series for y in each.y[off_the_scale(each, panel.y.span)])
        if values:
            unit = "°" * ("(°)" in panel.y.label)
            listed = (
                joined_with_and([significant(y, 3) + unit for y in values])
                if len(values) <= _MAX_TOLD
                else "either end"
            )
            heads = "An arrowhead" if len(values) == 1 else f"{len(values):,} arrowheads"
            told = f"{heads}{f' in {letter}' * bool(letter)} mark{'s' * (len(values) == 1)}"
            yield f"{told} what lies off the scale, at {listed}; nothing is left out of the statistics."


def _drawn(panels: list[Panel], what: str) -> set[str]:
    """The groups, the models or the signals that the panels' series name."""
    found: set[object] = set()
    for series in (each for panel in panels for each in panel.series):
        found.update([series.meta.get(what)], series.details.get(what, ()), series.details.get(f"naive_{what}", ()))
    return {str(each) for each in found if each is not None}


def _experiments(figure: Figure) -> Iterator[tuple[Experiment, str]]:
    """The study and its pinned state, each with what follows its names."""
    yield figure.study, ""
    if pinned := figure.study.view.pinned:
        yield pinned, _EARLIER


def _among(names: Iterable[str], drawn: set[str]) -> set[str]:
    """The names that are drawn, or all of them where the series name none, as in a heat map."""
    every = set(names)
    return every & drawn or every


def _designs(figure: Figure, drawn: set[str]) -> Iterator[str]:
    """The drawn groups' sequences, and the pinned ones that differ."""
    now = {group.name: group.sequence for group in figure.study.groups}
    for experiment, state in _experiments(figure):
        names = _among((group.name for group in experiment.groups), drawn)
        groups = [each for each in experiment.groups if each.name in names and each.steps]
        if groups := [group for group in groups if not state or now.get(group.name) != group.sequence]:
            words = design_in_words(groups, step_word(experiment), named=len(now) > 1)
            yield f"Schedule{'s' * (len(groups) > 1)}{state}: {words}"


def _models(figure: Figure, drawn: set[str]) -> Iterator[tuple[Experiment, str, Model]]:
    for experiment, state in _experiments(figure):
        models = {model.label: model for model in (*experiment.models, *(() if state else figure.models))}
        ghosts = {label.removesuffix(PINNED) for label in drawn if label.endswith(PINNED)}
        labels = _among(models, ghosts if state else drawn) if experiment.groups else set()
        yield from ((experiment, state, model) for label, model in models.items() if label in labels)


def _parameters(
    figure: Figure, experiment: Experiment, state: str, model: Model, drawn: set[str], signals: set[str]
) -> Iterator[str]:
    """A learner with those of its values that shaped what is drawn, and then each group's own."""
    names = _among((group.name for group in experiment.groups), drawn)
    groups = [experiment.stepped(group) for group in experiment.groups if group.name in names and group.steps]
    mattering = figure.mattering.get(model.label)
    if mattering is None:
        mattering = effective_parameters(model, groups, signals)
    told, step = (
        [p for p in model.learner.offered if p.name in set(mattering) - set(figure.swept)],
        step_word(experiment),
    )
    owns = {group.name: own for group in groups if (own := own_values(group, model))}
    if len(owns) == len(groups) > 0:
        told = [parameter for parameter in told if not all(parameter.name in own for own in owns.values())]
    digits = 3 if model.label in figure.mattering and figure.study.view.shows_results else 6
    values = _listed(told, in_effect(model), step, digits)
    yield f"{_named(model, state)}{f': {values}' * bool(values)}."
    for name, own in owns.items():
        yield f"In {name}{state}, {model.title} has {_listed(model.learner.parameters, own, step, digits, True)}."


def _named(model: Model, state: str) -> str:
    """Its title, with its source or its equations."""
    learner = model.learner
    if model.equations:
        return f"{model.title}{state} ({in_one_line(equations_in(model.equations))})"
    kind = "" if model.title.startswith(learner.title) else f"{learner.title}; "
    source = kind + _lowered(learner.source.removeprefix("Ours, ") if "(ours)" in model.title else learner.source)
    return f"{model.title}{state}, {source}" if model.title.endswith(")") else f"{model.title}{state} ({source})"


def _is_watched(figure: Figure, panels: list[Panel]) -> bool:
    """Whether a posterior is drawn for a learner that has none of its own."""
    has_own = any(signal.panel == "posterior" for signal in figure.study.selected_model.learner.signals)
    return not has_own and any(panel.key == "posterior" for panel in panels)


def _observers(figure: Figure) -> Iterator[str]:
    observer = figure.study.observer

    def matters(parameter: Parameter) -> bool:
        others = other_values(parameter, observer[parameter.name])
        return not figure.redrawn or any(_depends_on(figure, observer=observer | {parameter.name: v}) for v in others)

    told = list(filter(matters, tracking.PARAMETERS))
    for experiment, state in _experiments(figure):
        if not state or experiment.observer != observer:
            values = _listed(told, experiment.observer)
            yield f"Context observer{state} ({_OBSERVER_SOURCE}){f': {values}' * bool(values)}."


def _depends_on(figure: Figure, **change: object) -> bool:
    """Whether this change to its study would move anything in the panels that are shown."""
    if not figure.redrawn:
        return False
    shown = {panel.key for _, panel in lettered(figure)}
    try:
        both = [figure.redrawn(study) for study in (figure.study, changed(figure.study, **change))]
    except InputError:
        return True
    before, after = (
        np.concatenate([[], *(np.r_[s.x, s.y] for panel in each.panels if panel.key in shown for s in panel.series)])
        for each in both
    )
    return before.shape != after.shape or not np.allclose(before, after, 1e-9, 1e-9, equal_nan=True)


def _listed(
    declared: Iterable[Parameter], values: Values, step: str = "trial", digits: int = 6, off: bool = False
) -> str:
    """Those that are in use. `off` names the others too."""

    def in_use(parameter: Parameter) -> bool:
        value = values[parameter.name]
        return value is not None and bool(
            value or parameter.default or (parameter.fitted and parameter.scale != "switch")
        )

    def one(parameter: Parameter) -> str:
        value, name = values[parameter.name], re.sub(r"\bsd\b", "SD", parameter.words)
        if parameter.scale == "switch" or value is None:
            return f"{'with' if value else 'without'} “{name}”"
        unit = parameter.unit.replace("1/", "per ").replace("step", step)
        nines = int(-np.log10(1 - value)) if 0.9 <= value < 1 else 0  # 0.9991 is not 1
        number = significant(value, max(digits, nines + 2)) + (unit if unit in ("°", "%") else f" {unit}")
        return f"{name.replace(' step', f' {step}')} {parameter.symbol}".strip() + f" = {number}".rstrip()

    return joined_with_and([one(p) for p in declared if p.name in values and (off or in_use(p))])
