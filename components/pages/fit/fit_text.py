"""Fits in words and rounded numbers, for a terminal and for the page's tables."""

import textwrap
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from reachlab.components.figures.tables import Namer, Rows, aligned, fixed, idle_note, paragraphs, parameter_rows, short
from reachlab.models.fit.comparison import Comparison
from reachlab.models.fit.endpoints import ObserverFit
from reachlab.models.fit.fitted_learner import FittedLearner, FittedToEveryone
from reachlab.models.fit.methods import held_values, methods_paragraphs, value_in_words
from reachlab.models.fit.results import NO_EFFECT, Fit
from reachlab.models.fit.verdict import MEASURE_WORDS, failed_checks
from reachlab.models.numerals import p_value, significant

MISSES = "misses"


def ranking_rows(comparison: Comparison) -> Rows:
    """The verdict's evidence, with the baseline last, or for a fit of the mean its criteria."""
    table, baseline = comparison.ranking(), comparison.baseline
    errors = 2 * comparison.paradigm.digits(1)
    columns = {"free": ("free", 0), "mse": ("MSE", errors), "r_squared": ("R²", 3)}
    if baseline:
        table.loc["no learning", "log_evidence"] = baseline.evidence.sum()
        table["best_for"] = table["best_for"].fillna(len(baseline.sample) - table["best_for"].sum())
        table["log_evidence"] -= table["log_evidence"].max()
        columns = {
            "log_evidence": ("Δ log evidence", 1),
            "best_for": ("best for", 0),
            "r_squared": columns["r_squared"],
        }
    else:
        table[["aic", "bic"]] -= table[["aic", "bic"]].min()
        columns |= {"aic": ("ΔAIC", 1), "bic": ("ΔBIC", 1), "held_out_mse": ("held out", errors)}
    shown = {key: each for key, each in columns.items() if key in table}
    rows = [
        [label, *(fixed(row[key], digits) for key, (_, digits) in shown.items())] for label, row in table.iterrows()
    ]
    return [["learner", *(head for head, _ in shown.values())], *rows]


def typical_rows(fitted: FittedToEveryone, named: Namer = str, noises: bool = True) -> Rows:
    """A column for each group. A star marks a value that has a warning."""
    population = fitted.population

    def cell(fit: Fit, name: str) -> str:
        if fit.warnings.get(name) == NO_EFFECT:
            return "no effect"
        value: Any = fit.noise[name] if name in fit.noise else fit.parameters[name]
        text = _with_interval(value, *fit.intervals[name]) if name in fit.intervals else significant(value, 3)
        return text + ("*" if name in fit.warnings else "")

    names = [*population.free, *(name for name in population.noise_names if noises or name in fitted.fits[0].intervals)]
    rows = [[named(name), *(cell(fit, name) for fit in fitted.fits)] for name in names]
    rows = [["typical (95% interval)", *(group or "everyone" for group in population.sample.groups)], *rows]
    if not (noises and population.spread):
        return rows
    spreads = ["spread", *(significant(population.spread[name], 2) for name in names)]
    return [[*cells, spread] for cells, spread in zip(rows, spreads, strict=True)]


def difference_rows(fitted: FittedToEveryone, named: Namer = str) -> Rows:
    """A column for each pair of groups."""
    cells = {
        (d.parameter, d.groups): f"{_with_interval(d.difference, d.low, d.high)}, {p_value(d.p)}"
        for d in fitted.population.differences
    }
    names, pairs = dict.fromkeys(name for name, _ in cells), dict.fromkeys(pair for _, pair in cells)
    rows = [[named(name), *(cells.get((name, pair), "–") for pair in pairs)] for name in names]
    return [["difference (95% interval)", *(" − ".join(pair) for pair in pairs)], *rows]


def check_rows(comparison: Comparison, label: str) -> Rows:
    """Its last column marks the checks that fail."""
    checks, paradigm = comparison.checks_by_model[label], comparison.paradigm
    failed = set(failed_checks(checks, paradigm.scale))
    where = {
        "group": [each.group for each in checks],
        "measure": [MEASURE_WORDS[each.measure] for each in checks],
    }
    columns = {head: cells for head, cells in where.items() if len(set(cells)) > 1} | {
        "window": [f"{each.window.name} {each.window}" for each in checks],
        "people ± SE": [
            paradigm.amount(each.observed) if each.se is None
            else f"{paradigm.number(each.observed)} ± {paradigm.amount(each.se)}"
            for each in checks
        ],
        "predicted": [paradigm.amount(each.predicted) for each in checks],
        "": [MISSES if each in failed else "" for each in checks],
    }  # fmt: skip
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def people_rows(fits: Sequence[Fit], named: Namer = str) -> Rows:
    """A row for each participant of a population fit: their own values, offsets and noises.

    A column has the decimals that give two digits of its SD.
    """
    own = [{**{name: fit.parameters[name] for name in fit.bounds}, **fit.noise} for fit in fits]
    names, columns = dict.fromkeys([*(name for fit in fits for name in fit.bounds), *fits[0].noise]), []
    for name in names:
        values = np.array([each.get(name) for each in own], float)
        size = min(np.nanstd(values) or np.inf, np.nanmax(np.abs(values)) or 1)
        columns.append([fixed(value, int(np.clip(1 - np.floor(np.log10(size)), 0, 6))) for value in values])
    rows = ([*fit.scope.values(), *cells] for fit, *cells in zip(fits, *columns, strict=True))
    return [[*fits[0].scope, *map(named, names)], *rows]


def fixed_note(fitted: FittedLearner, named: Namer = str) -> str:
    held = [f"{named(name)} {value_in_words(value)}" for name, value in held_values(fitted).items()]
    return f"Fixed: {', '.join(held)}." if held else ""


def _with_interval(value: Any, low: float, high: float) -> str:
    """Rounded to two digits of the interval's width, unless that spans orders of magnitude."""
    plain = 1e-6 < high - low < 100
    rounded = partial(fixed, digits=1 - int(np.floor(np.log10(high - low)))) if plain else short
    return f"{rounded(value)} ({rounded(low)} to {rounded(high)})"


def scope_rows(fits: Sequence[Fit], named: Namer = str) -> Rows:
    """One model's fits to several groups or participants. A star marks a value that has a warning."""
    names = list(dict.fromkeys(name for fit in fits for name in fit.bounds))

    def cell(fit: Fit, name: str) -> str:
        interval = f" ({' to '.join(map(short, fit.intervals[name]))})" if name in fit.intervals else ""
        return short(fit.parameters[name]) + ("*" if name in fit.warnings else "") + interval

    rows = [[*fit.scope.values(), *(cell(fit, name) for name in names), significant(fit.mse, 3)] for fit in fits]
    return [[*fits[0].scope, *map(named, names), "MSE"], *rows]


STARRED = "* sits on a bound, or cannot be identified"


def has_stars(rows: Rows) -> bool:
    """Whether the table needs the note STARRED."""
    return any("*" in cell for cells in rows[1:] for cell in cells[1:])


def fit_text(result: Comparison | ObserverFit) -> str:
    if not isinstance(result, Comparison):
        return paragraphs([str(result), aligned(parameter_rows(result.fit)), idle_note(result.fit)])
    parts = [f"{result.data}.\n{textwrap.fill(result.verdict(), 100)}", *_tables(result)]
    if result.apart:
        parts += ["Fitted to the mean, and so listed apart:", *_tables(result.apart)]
    first, *others = methods_paragraphs(result)
    return paragraphs([*parts, *(textwrap.fill(each, 100) for each in (f"Methods. {first}", *others))])


def _tables(result: Comparison) -> list[str]:
    parts = [aligned(ranking_rows(result))]
    for label in result.ranking().index:
        fitted, fits = result.learner(label), result.of(label)
        if isinstance(fitted, FittedToEveryone):
            own = [people_rows(fits)] if result.method["by"] == "participant" else []
            tables = [typical_rows(fitted), difference_rows(fitted), *own, check_rows(result, label)]
        else:
            tables = [parameter_rows(fits[0]) if len(fits) == 1 else scope_rows(fits)]
        first, *others = (aligned(rows) if len(rows) > 1 else "" for rows in tables)
        notes = [STARRED if "*" in first else "", fixed_note(fitted)]
        parts += ["\n".join(filter(None, [label, first, *notes])), *others]
    return parts
