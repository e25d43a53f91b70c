"""A summary in words and rounded numbers, for a terminal and for the page's tables."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from reachlab.components.figures.tables import Rows, aligned, fixed, paragraphs
from reachlab.models.data.summaries.estimates import Anova, MeanEstimate
from reachlab.models.data.summaries.summary import Interaction, Summary, TestedPair
from reachlab.models.data.summaries.variables import Quantity
from reachlab.models.data.summaries.windows import step_name

_MEANS = ["n", "mean", "95% interval", "SD"]
_TESTED = ["n", "difference", "95% interval", "t (df)", "p", "Holm's p"]


def window_tables(summary: Summary, window: str) -> dict[str, Rows]:
    """By name, the tables of one window that have any row. Those of a split come first, since it was asked for."""
    unit, means = summary.quantity, summary.means(window)
    between = [
        *_anova_row("", summary.anova(window)),
        *(_row("", each, unit) for each in _measured(summary.differences(window))),
    ]
    tables = _of_the_split(summary, window) | {
        "means": [["group", *_MEANS], *(_mean_row(group, mean, unit) for group, mean in means.items())],
        "differences": [["between groups", *_TESTED, "g"], *between],
    }
    return _filled(tables)


def change_tables(summary: Summary, window: str | None = None) -> dict[str, Rows]:
    """Between the windows of each group, and then between the groups: all pairs, or those that include one window."""
    rows = [
        _row(_whose(summary, pool.name), each, summary.quantity)
        for pool in summary.pools
        for each in _measured(summary.changes(pool.name))
        if window in (None, each.first, each.second)
    ]
    crossed = _interaction_rows(summary.change_interactions(window), summary.quantity, str)
    tables = {
        "changes": [["between windows", *_TESTED, "dz"], *rows],
        "change-interactions": [["window × group", *_TESTED, "g"], *crossed],
    }
    return _filled(tables)


def what_is_measured(summary: Summary) -> str:
    before = f" from the {step_name(summary.data)} before," if summary.comparing.change else ""
    return f"Each value is a participant's mean {summary.quantity.name}{before} in the window."


def summary_text(summary: Summary) -> str:
    parts = [f"{summary.data}. {what_is_measured(summary)}"]
    for window in summary.windows:
        tables = map(aligned, window_tables(summary, window.name).values())
        parts.append("\n".join([f"{window.name}, {step_name(summary.data)}s {window}", *tables]))
    parts += map(aligned, change_tables(summary).values())
    if summary.flags:
        rows = [[name, flag.kind, flag.reason] for name, flags in summary.flags.items() for flag in flags]
        parts.append(f"These stand out, and are included; --exclude ID leaves one out.\n{aligned(rows)}")
    return paragraphs([*parts, "\n".join(summary.notes)])


def amount(value: float, unit: Quantity) -> str:
    return "–" if math.isnan(value) else fixed(value, unit.decimals + 1) + unit.suffix


def _of_the_split(summary: Summary, window: str) -> dict[str, Rows]:
    if not (split := summary.split):
        return {}
    unit, groups = summary.quantity, summary.level_means(window)
    means = [
        _mean_row(_whose(summary, group) + split.named(level), mean, unit)
        for group, own in groups.items()
        for level, mean in own.items()
    ]
    contrasts = [
        (_whose(summary, group), each) for group in groups for each in summary.level_differences(window, group)
    ]

    def rows(paired: bool) -> Rows:
        return [_row(whose, each, unit, split.named) for whose, each in contrasts if each.paired == paired]

    return {
        "levels": [[summary.comparing.split_words, *_MEANS], *means],
        "level-differences": [["between levels", *_TESTED, "dz"], *rows(True)],
        "level-groups": [["between levels, in other people", *_TESTED, "g"], *rows(False)],
        "interactions": [
            ["level × group", *_TESTED, "g"],
            *_interaction_rows(summary.interactions(window), unit, split.named),
        ],
    }


def _filled(tables: dict[str, Rows]) -> dict[str, Rows]:
    return {name: rows for name, rows in tables.items() if len(rows) > 1}


def _measured(pairs: Iterable[TestedPair]) -> list[TestedPair]:
    """Without those of a window that a group's schedule does not reach."""
    return [each for each in pairs if math.isfinite(each.found.difference)]


def _whose(summary: Summary, group: str) -> str:
    return f"{group}: " if len(summary.pools) > 1 else ""


def _interaction_rows(interactions: Iterable[Interaction], unit: Quantity, named: Callable[[Any], str]) -> Rows:
    rows = []
    for found in interactions:
        prefix = f"{_minus(found, named)}: "
        rows += [*_anova_row(prefix, found.anova), *(_row(prefix, each, unit) for each in found.differences)]
    return rows


def _mean_row(name: str, mean: MeanEstimate, unit: Quantity) -> list[str]:
    return [name, f"{mean.n:,}", amount(mean.mean, unit), _interval(mean.low, mean.high, unit), amount(mean.sd, unit)]


def _anova_row(prefix: str, anova: Anova | None) -> Rows:
    if anova is None or math.isnan(anova.f):
        return []
    f = f"F = {fixed(anova.f, 2)} ({anova.df}, {_df(anova.df_error)})"
    return [[f"{prefix}any, by Welch's ANOVA", "", "", "", f, _p(anova.p), "", ""]]


def _row(prefix: str, contrast: TestedPair, unit: Quantity, named: Callable[[Any], str] = str) -> list[str]:
    found = contrast.found
    return [
        prefix + _minus(contrast, named),
        f"{found.n:,}",
        amount(found.difference, unit),
        _interval(found.low, found.high, unit),
        "–" if math.isnan(found.t) else f"{fixed(found.t, 2)} ({_df(found.df)})",
        _p(found.p),
        _p(contrast.p_holm),
        fixed(found.effect_size, 2),
    ]


def _minus(pair: Sequence[Any], named: Callable[[Any], str]) -> str:
    first, second = map(named, pair[:2])
    return f"{first} − ({second})" if second.startswith("−") else f"{first} − {second}"


def _df(df: float) -> str:
    return fixed(df, 1).removesuffix(".0")


def _interval(low: float, high: float, unit: Quantity) -> str:
    return "–" if math.isnan(low) else f"{fixed(low, unit.decimals + 1)} to {fixed(high, unit.decimals + 1)}"


def _p(p: float) -> str:
    return "< 0.001" if p < 0.001 else fixed(p, 3)
