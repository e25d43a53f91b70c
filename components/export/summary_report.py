"""A summary in words and rounded numbers, for a terminal and for the page's tables."""

from collections.abc import Sequence

from reachlab.components.export.text_tables import Rows, aligned, fixed, paragraphs
from reachlab.models.data.summaries.summary import Contrast, Summary
from reachlab.models.data.summaries.windows import step_name
from reachlab.models.paradigms import Paradigm

_TESTED = ["n", "difference", "95% interval", "t (df)", "p", "Holm's p"]


def mean_rows(summary: Summary, window: str) -> Rows:
    unit = summary.data.paradigm
    rows = [
        [group, f"{mean.n:,}", amount(mean.mean, unit), _interval(mean.low, mean.high, unit), amount(mean.sd, unit)]
        for group, mean in summary.means(window).items()
    ]
    return [["group", "n", "mean", "95% interval", "SD"], *rows]


def difference_rows(summary: Summary, window: str) -> Rows:
    """Between the groups in one window."""
    rows = [_row("", each, summary.data.paradigm) for each in summary.differences(window)]
    return [["between groups", *_TESTED, "g"], *rows]


def change_rows(summary: Summary, window: str | None = None) -> Rows:
    """Between the windows of each group: all pairs, or those that include one window."""
    rows = [
        _row(f"{pool.name}: " if len(summary.pools) > 1 else "", each, summary.data.paradigm)
        for pool in summary.pools
        for each in summary.changes(pool.name)
        if window in (None, each.first, each.second)
    ]
    return [["between windows", *_TESTED, "dz"], *rows]


def summary_text(summary: Summary) -> str:
    parts = [f"{summary.data}. Each value is a participant's mean {summary.data.paradigm.measure} in the window."]
    for window in summary.windows:
        tables = _tables([mean_rows(summary, window.name), difference_rows(summary, window.name)])
        parts.append("\n".join([f"{window.name}, {step_name(summary.data)}s {window}", *tables]))
    parts += _tables([change_rows(summary)])
    if summary.flags:
        rows = [[name, flag.kind, flag.reason] for name, flags in summary.flags.items() for flag in flags]
        parts.append(f"These stand out, and are included; --exclude ID leaves one out.\n{aligned(rows)}")
    return paragraphs([*parts, "\n".join(summary.notes)])


def _tables(tables: Sequence[Rows]) -> list[str]:
    return [aligned(rows) for rows in tables if len(rows) > 1]


def _row(prefix: str, contrast: Contrast, unit: Paradigm) -> list[str]:
    found = contrast.found
    df = fixed(found.df, 1).removesuffix(".0")
    return [
        f"{prefix}{contrast.first} − {contrast.second}",
        f"{found.n:,}",
        amount(found.difference, unit),
        _interval(found.low, found.high, unit),
        "–" if found.t != found.t else f"{fixed(found.t, 2)} ({df})",
        _p(found.p),
        _p(contrast.p_holm),
        fixed(found.effect_size, 2),
    ]


def amount(value: float, unit: Paradigm) -> str:
    return "–" if value != value else fixed(value, unit.digits(2)) + unit.suffix


def _interval(low: float, high: float, unit: Paradigm) -> str:
    return "–" if low != low else f"{fixed(low, unit.digits(2))} to {fixed(high, unit.digits(2))}"


def _p(p: float) -> str:
    return "< 0.001" if p < 0.001 else fixed(p, 3)
