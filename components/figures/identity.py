"""Which colour and dash each group, model and inner signal has. Colour goes to what is being compared."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from reachlab.components.figures.description import Series, Style
from reachlab.models.learners.learner import Signal
from reachlab.models.observer.across_trials import MAX_CONTEXTS
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.looks import dashes_of, experiments_of, hues_of, is_hidden
from reachlab.models.study.study import Study
from reachlab.models.trials.outcome import Outcome, contexts_of

FEW_GROUPS = 8
"""Of more groups than this, each also gets a small plot of its own."""
_SAMPLES = 100
_NEAR = 0.015
"""Of the range of a panel's values: about the width of a line."""


class Compared:
    """With several groups, a colour is a group and a dash is a model. With one, a colour is a model."""

    def __init__(self, study: Study) -> None:
        self.hues, self.numbers = hues_of(study), dashes_of(study)
        names, labels = [], []
        for experiment in experiments_of(study):
            groups = [g.name for g in experiment.groups if g.name not in study.view.hidden_groups and g.steps]
            models = [model.label for model in experiment.models if not is_hidden(study.view, model.label)]
            if groups and models:
                names += groups
                labels += models
        self.groups, self.models = list(dict.fromkeys(names)), list(dict.fromkeys(labels))
        """Those that have a curve, ghosts included."""
        self.of_groups = len(self.groups) > 1
        self.crowded = len(self.groups) > FEW_GROUPS
        """Whether there are too many groups for colour alone to tell them apart."""
        lone = self.groups[0] if self.groups else study.selected_group and study.selected_group.name
        self._first_hue = self.hues[lone] if lone else 0

    def curve(self, name: str, label: str) -> Style:
        """The look of one group under one model."""
        return Style(self.hues[name], self.model(label).variant) if self.of_groups else self.model(label)

    def model(self, label: str) -> Style:
        """The look of a model in a legend. The first has its lone group's colour, so an overlay leaves it as it is."""
        if not self.of_groups:
            return Style(self._first_hue + self.numbers[label])
        solid = self.models == [label] or self.numbers[label] == min(self.numbers.values())
        return Style(None, 0 if solid else self.numbers[label])


def hue_of(study: Study, name: str) -> int | None:
    return hues_of(study).get(name)


def lane_hue(study: Study, name: str) -> int | None:
    """The colour of a group's lane: none while colour tells the models apart."""
    if not any(dashes_of(study).values()):
        return hue_of(study, name)
    compared = Compared(study)
    by_model = compared.groups == [name] and any(compared.numbers[label] for label in compared.models)
    return None if by_model else compared.hues.get(name)


class Drawn(NamedTuple):
    signal: Signal
    style: Style


@lru_cache(maxsize=8)
def drawn_signals(outcome: Outcome, panel: str) -> tuple[Drawn, ...]:
    """A panel's signals, in its legend's order. Contexts run from the most counter-clockwise down, as on an axis."""
    declared = [signal for signal in outcome.model.learner.signals if signal.panel]
    totals = set([signal.label for signal in declared if signal.total][:1])  # the first sum is ink
    # A context is what has both a state and a probability. One that is never likely is left out of both panels.
    states, shares = ({s.label: s.name for s in declared if s.panel == key} for key in ("state", "posterior"))
    contexts = states.keys() & shares.keys()
    likely = {signal.label for signal in outcome.signals if signal.panel == "posterior"}
    parts = list(dict.fromkeys(signal.label for signal in declared if signal.label not in totals | contexts))
    watched = [signal.name for signal in outcome.signals if signal.name not in outcome.own]
    paradigm = outcome.schedule.paradigm  # a context's colour goes by its size in degrees
    rotations = (
        dict(zip(watched, (contexts_of(outcome.schedule) / paradigm.scale).tolist(), strict=True)) if watched else {}
    )

    def style_of(signal: Signal) -> Style:
        if signal.name in rotations:
            return Style(rotation=rotations[signal.name])
        if signal.label in contexts:
            return Style(rotation=_believed(outcome, states[signal.label], shares[signal.label]) / paradigm.scale)
        return Style() if signal.label in totals else Style(part=parts.index(signal.label))

    signals = [s for s in outcome.signals if s.panel == panel and s.label not in contexts - likely]
    drawn = [Drawn(signal, style_of(signal)) for signal in signals]
    if panel == "posterior":
        drawn = _rounded(drawn, paradigm) if outcome.watched else drawn
        drawn.sort(key=lambda each: -np.inf if each.style.rotation is None else -each.style.rotation)
    return tuple(drawn)


def uncovered(lines: list[Series]) -> list[Series]:
    """Where a line runs along one beneath it for most of the way, that one is widened to show on both sides."""
    if len(lines) < 2:
        return lines
    values = np.array([line.y[:: len(line.y) // _SAMPLES + 1] for line in lines])
    values[~(np.abs(values) < 1e300)] = np.nan
    near = _NEAR * (np.fmax.reduce(values, axis=None) - np.fmin.reduce(values, axis=None))
    covers = np.tril((np.abs(values[:, None] - values) <= near).mean(axis=2) > 0.5, -1)

    def weighted(index: int, line: Series) -> Series:
        over, under = covers[index].any(), covers[:, index].any()
        if under and not over and line.style != Style():  # ink shows without that
            return replace(line, style=replace(line.style, emphasis="beneath"))
        return replace(line, style=replace(line.style, emphasis="strong")) if under else line

    return [weighted(index, line) for index, line in enumerate(lines)]


def _believed(outcome: Outcome, state: str, share: str) -> float:
    """A context's rotation: its state, averaged over the steps on which it is the likely one."""
    weights = np.where(np.isfinite(outcome[state]), np.nan_to_num(outcome[share]), 0) ** 2
    return float(round(weights @ np.nan_to_num(outcome[state]) / weights.sum())) if weights.any() else 0.0


def _rounded(contexts: list[Drawn], paradigm: Paradigm) -> list[Drawn]:
    """The observer's even grid over many rotations is named in whole degrees, if those tell its contexts apart."""
    whole = [round((style.rotation or 0) * paradigm.scale, paradigm.digits(0)) for _, style in contexts]
    if len(set(whole)) < MAX_CONTEXTS or all(2 * (style.rotation or 0) % 1 == 0 for _, style in contexts):
        return contexts
    return [Drawn(replace(s, label=paradigm.signed(r)), style) for (s, style), r in zip(contexts, whole, strict=True)]
