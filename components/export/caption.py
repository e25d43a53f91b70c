"""A figure's caption, with its parameters and citations."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import product

from reachlab.components.export.grid import lettered
from reachlab.components.export.strip import key_of
from reachlab.components.figures.description import Figure
from reachlab.components.figures.timeline import whole_span
from reachlab.models.learners import wrist_and_arm
from reachlab.models.learners.equations.parsing import equations_in
from reachlab.models.learners.equations.writing import in_one_line
from reachlab.models.observer import tracking
from reachlab.models.parameters import Parameter, Values
from reachlab.models.study.edits.learners import in_effect
from reachlab.models.study.group_values import own_values

_OBSERVER_SOURCE = "Vetter & Wolpert 2000, Journal of Neurophysiology 84:1026"


def caption(figure: Figure, on_paper: bool = True) -> str:
    """What is shown, every parameter behind it, and whose models they are. Only paper has letters and a strip."""
    study, settings = figure.study, figure.study.view.export
    panels = lettered(figure)
    parts = [f"{figure.title}.", figure.caption]
    for letter, panel in panels if on_paper else ():
        words = [panel.title, panel.y.label if not panel.title else "", panel.note]
        if letter and any(words):
            parts.append(f"({letter}) {'; '.join(filter(None, words))}.")
    if on_paper and figure.strip and settings.strip:
        parts.append(key_of(figure.strip, panels[0][1].x.span or whole_span(study)))
    if not _only_data(figure):
        parts += _models(figure, watched=any(panel.key == "posterior" for _, panel in panels))
    if study.groups and study.trials_per_step > 1:
        parts.append(f"A step is a cycle of {study.trials_per_step} trials.")
    if str(settings.figure).startswith("krakauer"):
        parts.append(f"The groups are those of {wrist_and_arm.SOURCE}.")
    parts.append(f"Made with reachlab {version('reachlab')}, seed {study.seed}.")
    return " ".join(filter(None, parts)) + "\n"


def _only_data(figure: Figure) -> bool:
    """Its study still has a model, as every study does, but none is drawn."""
    drawn = {series.meta.get("model") for panel in figure.panels for series in panel.series}
    return drawn - {"schedule", None} == {"data"}


def _models(figure: Figure, watched: bool) -> Iterator[str]:
    study = figure.study
    pinned = study.view.pinned.models if study.view.pinned else ()
    for model, state in [*((m, "") for m in study.models if study.groups), *((m, ", pinned") for m in pinned)]:
        learner, own = model.learner, "" if model.title == model.learner.title else f"{model.title}: "
        rule = f"{own}{learner.title}{state} ({learner.source})"
        if model.equations:
            rule = f"{model.title}{state} ({in_one_line(equations_in(model.equations))})"
        yield f"{rule}, with {_listed(learner.parameters, in_effect(model))}."
    for experiment, state in [(study, ""), *([(study.view.pinned, ", pinned")] if study.view.pinned else [])]:
        for group, model in product(experiment.groups, experiment.models):
            if (values := own_values(group, model)) and group.name not in study.view.hidden_groups:
                yield f"In {group.name}{state}, {model.title} has {_listed(model.learner.parameters, values, True)}."
    has_own = any(signal.panel == "posterior" for signal in study.selected_model.learner.signals)
    if not study.groups or (watched and not has_own):
        yield f"Context observer ({_OBSERVER_SOURCE}), with {_listed(tracking.PARAMETERS, study.observer)}."


def _listed(declared: Iterable[Parameter], values: Values, off: bool = False) -> str:
    """`off` names the parameters that are switched off too."""

    def one(parameter: Parameter) -> str:
        value, name = values[parameter.name], parameter.name.replace("_", " ")
        if parameter.scale == "switch" or value is None:
            return f"{name} {'on' if value else 'off'}"
        number = f"{value:.6g}".replace("-", "−")
        unit = parameter.unit if parameter.unit == "°" else f" {parameter.unit.replace('1/', 'per ')}"
        return f"{name} {parameter.symbol}".strip() + f" = {number}{unit}".rstrip()

    return ", ".join(one(p) for p in declared if p.name in values and (off or values[p.name] is not None))
