"""The Export dialog."""

from typing import Any

from reachlab.components.shell.page import Screen


def dialog(screen: Screen) -> list[Any]:
    return []
