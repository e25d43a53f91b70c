"""How the inner signals of one learner look. Colour tells them apart, and one label looks the same in every panel."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from reachlab.components.figures.description import Series, Style
from reachlab.models.learners.learner import Signal
from reachlab.models.observer.across_trials import MAX_CONTEXTS
from reachlab.models.paradigms import Paradigm
from reachlab.models.trials.outcome import Outcome, contexts_of

_SAMPLES = 100
_NEAR = 0.015
"""Of the range of a panel's values: about the width of a line."""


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
