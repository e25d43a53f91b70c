"""The data that is open on the Fit page. Pages do not import each other, so the site says how to get it."""

from collections.abc import Callable
from typing import Any

from reachlab.components.runtime.page import Screen

_readers: list[Callable[[Screen], Any]] = []


def read_with(reader: Callable[[Screen], Any]) -> None:
    """`reader` gives an object with the file's `data`, or None while the file is being read."""
    _readers[:] = [reader]


def file_name(screen: Screen) -> str | None:
    return screen.session.private.get("fit", {}).get("name")


def open_file(screen: Screen) -> Any:
    return _readers[0](screen)
