"""How long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Is called with the share of the work that is done. It may raise to stop it."""


def unreported(_: float) -> None:
    pass


def part_of(report: Progress, index: int, count: int) -> Progress:
    """The report for one of `count` equal parts of the work."""
    return lambda share: report((index + share) / count)
