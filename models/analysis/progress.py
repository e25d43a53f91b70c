"""How a sweep or a cohort reports its progress."""

from collections.abc import Callable

Report = Callable[[float], None]
"""Is called with the share of the work that is done. It may raise to stop it."""


def unreported(_: float) -> None:
    pass
