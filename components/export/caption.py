"""A figure's caption: what its shown panels and marks are, the values that shaped them, and citations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import product

from reachlab.components.export.grid import lettered
from reachlab.components.export.strip import key_of
from reachlab.components.figures.description import Figure, Panel
from reachlab.components.figures.lane_pictures import directions_of
from reachlab.components.figures.outcomes import PINNED
from reachlab.components.figures.scales import x_span
from reachlab.components.figures.timeline import describe, whole_span
from reachlab.models.learners.equations.learner import in_one_line
from reachlab.models.learners.equations.parsing import equations_in
from reachlab.models.numerals import counted, significant
from reachlab.models.observer import tracking
from reachlab.models.paradigms import Paradigm
from reachlab.models.parameters import Parameter, Values
from reachlab.models.study.edits.learners import in_effect
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Item, has_two_effectors
from reachlab.models.study.values import own_values

_OBSERVER_SOURCE = "Vetter & Wolpert 2000, Journal of Neurophysiology 84:1026"
_MAX_ITEMS = 16
"""How many items of one sequence are put into words."""


def caption(figure: Figure, on_paper: bool = True) -> str:
    """The caption. Only a figure `on_paper` has letters and a strip of lanes to explain."""
    study = figure.study
    with_letters = [(letter if on_paper else "", panel) for letter, panel in lettered(figure)]
    panels = [panel for _, panel in with_letters]
    lanes = figure.strip if on_paper and study.view.export.strip else ()
    parts = [f"{figure.title}.", figure.caption, *(_panels(with_letters) if figure.lettered else ())]
    parts += dict.fromkeys(sentence for panel in panels for sentence in (*panel.remarks, *_meanings(panel)))
    if lanes:
        parts.append(key_of(lanes, panels[0].x.span or whole_span(study)))
    groups, models = _drawn(panels, "group") | {lane.label for lane in lanes}, _drawn(panels, "model")
    if "data" not in models:  # the schedules of data are the data's own, and may be one for each participant
        parts += _sequences(figure, groups)
    if models - {"schedule", "data"} or not models:
        parts += _models(figure, groups, models)
        parts += _observers(figure, watched=any(panel.key == "posterior" for panel in panels))
    if study.groups and study.trials_per_step > 1:
        parts.append(f"A step is a cycle of {study.trials_per_step} trials.")
    parts.append(f"Made with reachlab {version('reachlab')}, seed {study.seed}.")
    return " ".join(filter(None, parts)) + "\n"


def _panels(panels: list[tuple[str, Panel]]) -> Iterator[str]:
    """Panels that have one letter and one title, as a column may, are described together."""
    together = defaultdict(list)
    for letter, panel in panels:
        together[letter, panel.title or None, None if panel.title else panel.key].append(panel)
    for (letter, title, _), (first, *others) in together.items():
        if others:
            words = f"{title}: {', '.join(panel.y.label for panel in (first, *others))}."
        elif first.caption:
            words = f"{title}. {first.caption}" if title else first.caption
        else:
            name = title or first.y.label or (first.heatmap.label if first.heatmap else "")
            words = f"{'; '.join(filter(None, [name, first.note]))}." if letter or title or first.note else ""
        yield f"({letter}) {words}" if letter else words


def _meanings(panel: Panel) -> Iterator[str]:
    """The sentences that explain the marks in view."""
    low, high = x_span(panel)
    for mark in panel.marks:
        if mark.axis == "y" or (mark.start < high and low < (mark.start if mark.end is None else mark.end)):
            yield mark.meaning


def _drawn(panels: list[Panel], what: str) -> set[str]:
    """The groups or the models that the panels' series name."""
    found: set[object] = set()
    for series in (each for panel in panels for each in panel.series):
        found.update([series.meta.get(what)], series.details.get(what, ()), series.details.get(f"naive_{what}", ()))
    return {str(each) for each in found if each is not None}


def _experiments(figure: Figure) -> Iterator[tuple[Experiment, str]]:
    """The study and its pinned state, each with what follows its names."""
    yield figure.study, ""
    if pinned := figure.study.view.pinned:
        yield pinned, ", pinned"


def _among(names: Iterable[str], drawn: set[str]) -> set[str]:
    """The names that are drawn, or all of them where the series name none, as in a heat map."""
    return set(names) & drawn or set(names)


def _sequences(figure: Figure, drawn: set[str]) -> Iterator[str]:
    """A sentence for each drawn group's sequence, and for a pinned one if it differs."""
    now = {group.name: group.sequence for group in figure.study.groups}
    for experiment, state in _experiments(figure):
        names = _among((group.name for group in experiment.groups), drawn)
        for group in (each for each in experiment.groups if each.name in names and each.sequence):
            if not state or now.get(group.name) != group.sequence:
                yield f"{group.name}{state}: {_in_words(group.sequence, group.paradigm)}."


def _in_words(items: tuple[Item, ...], paradigm: Paradigm) -> str:
    effector = paradigm.is_rotation or has_two_effectors(items)

    def one(item: Item) -> str:
        if item.kind == "repeat":
            return f"{item.times:,} × ({_in_words(item.sequence, paradigm)}){', shuffled' if item.shuffle else ''}"
        if not item.steps:
            return describe(item, paradigm, effector)
        directions = ", ".join(f"{each:g}°" for each in directions_of(item))
        return f"{counted(item.steps, 'step')} of {describe(item, paradigm, effector)}" + (
            f" (at {directions})" if "," in directions else ""
        )

    more = [f"and {counted(len(items) - _MAX_ITEMS, 'more item')}"] if len(items) > _MAX_ITEMS else []
    return "; ".join([*map(one, items[:_MAX_ITEMS]), *more])


def _models(figure: Figure, groups: set[str], drawn: set[str]) -> Iterator[str]:
    for experiment, state in _experiments(figure):
        models = {model.label: model for model in (*experiment.models, *(() if state else figure.models))}
        ghosts = {label.removesuffix(PINNED) for label in drawn if label.endswith(PINNED)}
        labels = _among(models, ghosts if state else drawn) if experiment.groups else set()
        shown = [model for label, model in models.items() if label in labels]
        for model in shown:
            told = [p for p in model.learner.offered if p.name in figure.mattering.get(model.label, [p.name])]
            yield f"{_named(model, state)}, with {_listed(told, in_effect(model)) or 'no parameters'}."
        names = _among((group.name for group in experiment.groups), groups)
        for group, model in product(experiment.groups, shown):
            if group.name in names and (values := own_values(group, model)):
                yield f"In {group.name}{state}, {model.title} has {_listed(model.learner.parameters, values, True)}."


def _named(model: Model, state: str) -> str:
    """Its title, with its source or its equations."""
    learner = model.learner
    if model.equations:
        return f"{model.title}{state} ({in_one_line(equations_in(model.equations))})"
    kind = "" if model.title.startswith(learner.title) else f": {learner.title}"
    return f"{model.title}{state}{kind} ({learner.source})"


def _observers(figure: Figure, watched: bool) -> Iterator[str]:
    """The observer shapes the figures of reaches, and the posterior of a learner that has none of its own."""
    study = figure.study
    has_own = any(signal.panel == "posterior" for signal in study.selected_model.learner.signals)
    for experiment, state in _experiments(figure) if not study.groups or (watched and not has_own) else ():
        if not state or experiment.observer != study.observer:
            values = _listed(tracking.PARAMETERS, experiment.observer)
            yield f"Context observer{state} ({_OBSERVER_SOURCE}), with {values}."


def _listed(declared: Iterable[Parameter], values: Values, off: bool = False) -> str:
    """`off` names the parameters that are switched off too."""

    def one(parameter: Parameter) -> str:
        value, name = values[parameter.name], parameter.words
        if parameter.scale == "switch" or value is None:
            return f"{name} {'on' if value else 'off'}"
        number = significant(value, 6)
        unit = parameter.unit if parameter.unit in ("°", "%") else f" {parameter.unit.replace('1/', 'per ')}"
        return f"{name} {parameter.symbol}".strip() + f" = {number}{unit}".rstrip()

    return ", ".join(one(p) for p in declared if p.name in values and (off or values[p.name] is not None))
