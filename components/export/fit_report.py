"""Fits in words and rounded numbers, for a terminal and for the page's tables."""

import textwrap
from collections.abc import Sequence
from functools import partial

import numpy as np

from reachlab.components.export.text_tables import Rows, aligned, fixed, paragraphs, short
from reachlab.models.fitting.comparison import Comparison
from reachlab.models.fitting.contrasts import ContrastFit
from reachlab.models.fitting.endpoints import ObserverFit
from reachlab.models.fitting.methods import methods_paragraph
from reachlab.models.fitting.people import People
from reachlab.models.fitting.results import NO_EFFECT, Fit
from reachlab.models.numerals import p_value


def ranking_rows(comparison: Comparison) -> Rows:
    table = comparison.ranking()
    for criterion in ("aic", "bic"):
        table[criterion] -= table[criterion].min()
    heads = {"free": "free", "mse": "MSE", "r_squared": "R²", "aic": "ΔAIC", "bic": "ΔBIC", "held_out_mse": "held out"}
    digits = dict(zip(heads, (0, 2, 3, 1, 1, 2), strict=True))
    keys = [key for key in heads if key in table]
    rows = [[label, *(fixed(row[key], digits[key]) for key in keys)] for label, row in table.iterrows()]
    return [["model", *(heads[key] for key in keys)], *rows]


def evidence_rows(comparison: Comparison) -> Rows:
    """What the verdict rests on: AIC summed over participants, above the lowest, and for how many each is lowest."""
    ranked = comparison.judged.ranked
    names = [*(each.model.label for each in ranked), "no learning"]
    aic = np.array([*(each.aic for each in ranked), ranked[0].baseline_aic])
    behind, lowest = aic.sum(axis=1) - aic.sum(axis=1).min(), np.bincount(aic.argmin(axis=0), minlength=len(aic))
    rows = [[name, fixed(gap, 1), str(count)] for name, gap, count in zip(names, behind, lowest, strict=True)]
    return [["each participant", "ΔAIC", "best for"], *rows]


def standing_rows(comparison: Comparison) -> Rows:
    """`evidence_rows` beside the errors of the fitted curves. The learners come first, and then the baseline."""
    heads, *rows = ranking_rows(comparison)
    kept = [index for index, head in enumerate(heads) if head in ("MSE", "R²", "held out")]
    curves = {cells[0]: [cells[index] for index in kept] for cells in rows}
    if not comparison.people:
        return [["learner", *(heads[index] for index in kept)], *([label, *own] for label, own in curves.items())]
    evidence_heads, *judged, baseline = evidence_rows(comparison)
    judged += [[label, "–", "–"] for label in curves if label not in (cells[0] for cells in judged)]
    return [
        ["learner", *evidence_heads[1:], *(heads[index] for index in kept)],
        *([*cells, *curves[cells[0]]] for cells in judged),
        [*baseline, *("" for _ in kept)],
    ]


def typical_rows(people: People) -> Rows:
    """A column for each group."""

    def cell(name: str, group: str) -> str:
        return _with_interval(*people.typical(name, group)) if people.moved(name, group).any() else "held"

    rows = [[name, *(cell(name, group) for group in people.groups)] for name in people.free]
    return [["typical (95% interval)", *(group or "everyone" for group in people.groups)], *rows]


def difference_rows(people: People) -> Rows:
    """A column for each pair of groups."""
    cells = {
        (d.parameter, d.groups): f"{_with_interval(d.difference, d.low, d.high)}, {p_value(d.p)}"
        for d in people.differences()
    }
    names, pairs = dict.fromkeys(name for name, _ in cells), dict.fromkeys(pair for _, pair in cells)
    rows = [[name, *(cells.get((name, pair), "–") for pair in pairs)] for name in names]
    return [["difference (95% interval)", *(" − ".join(pair) for pair in pairs)], *rows]


def fixed_note(people: People) -> str:
    free = people.free
    values = {name: value for name, value in people.space.values.items() if name not in free and value is not None}
    held = [f"{name} {('on' if v else 'off') if isinstance(v, bool) else short(v)}" for name, v in values.items()]
    return f"Fixed: {', '.join(held)}." if held else ""


def _with_interval(value: float, low: float | None, high: float | None) -> str:
    """Rounded to two digits of the interval's width, unless that spans orders of magnitude."""
    if low is None or high is None:
        return short(value)
    plain = 1e-6 < high - low < 100
    rounded = partial(fixed, digits=1 - int(np.floor(np.log10(high - low)))) if plain else short
    return f"{rounded(value)} ({rounded(low)} to {rounded(high)})"


def parameter_rows(fit: Fit) -> Rows:
    rows = [["parameter", "value", *(["95% interval"] if fit.intervals else []), ""]]
    for name in fit.bounds:
        interval = [" to ".join(map(short, fit.intervals[name]))] if fit.intervals else []
        rows.append([name, short(fit.parameters[name]), *interval, fit.warnings.get(name, "")])
    return rows


def scope_rows(fits: Sequence[Fit]) -> Rows:
    """One model's fits to several groups or participants. A star marks a value that has a warning."""
    names = list(dict.fromkeys(name for fit in fits for name in fit.bounds))

    def cell(fit: Fit, name: str) -> str:
        interval = f" ({' to '.join(map(short, fit.intervals[name]))})" if name in fit.intervals else ""
        return short(fit.parameters[name]) + ("*" if name in fit.warnings else "") + interval

    rows = [[*fit.scope.values(), *(cell(fit, name) for name in names), fixed(fit.mse, 2)] for fit in fits]
    return [[*fits[0].scope, *names, "MSE"], *rows]


STARRED = "* sits on a bound, or cannot be identified"


def idle_note(fit: Fit) -> str:
    idle = [name for name, text in fit.warnings.items() if text == NO_EFFECT]
    return f"Held, having no effect here: {', '.join(idle)}." if idle else ""


def contrast_rows(result: ContrastFit) -> Rows:
    keys = ("people", "fitted", "left_out")
    rows = [
        [f"{row['key']}: {row['contrast']}", *(fixed(row[key], 2) for key in keys)]
        for row in result.document()["contrasts"]
    ]
    return [["contrast (°)", "people", "fitted", "left out"], *rows]


def fit_text(result: Comparison | ContrastFit | ObserverFit) -> str:
    if not isinstance(result, Comparison):
        contrasts = [aligned(contrast_rows(result))] if isinstance(result, ContrastFit) else []
        return paragraphs([str(result), *contrasts, aligned(parameter_rows(result.fit)), idle_note(result.fit)])
    parts = [f"{result.data}.\n{result.verdict()}"]
    if result.people:
        parts.append(aligned(evidence_rows(result)))
    for people in result.judged.ranked:
        tables = [aligned(rows) for rows in (typical_rows(people), difference_rows(people)) if len(rows) > 1]
        parts.append("\n".join(filter(None, [people.model.label, *tables, fixed_note(people)])))
    parts.append(f"The fitted curves, which describe the data and decide nothing:\n{aligned(ranking_rows(result))}")
    for label in result.ranking().index:
        fits = result.of(label)
        table = aligned(parameter_rows(fits[0]) if len(fits) == 1 else scope_rows(fits))
        parts.append("\n".join(filter(None, [label, table, STARRED if "*" in table else "", idle_note(fits[0])])))
    methods = methods_paragraph(result)
    return paragraphs([*parts, methods and textwrap.fill(f"Methods. {methods}", 100)])
