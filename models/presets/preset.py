"""The declaration of a preset, and shorthand for writing one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from reachlab.models.study.sequence import Block
from reachlab.models.study.study import Study


@dataclass(frozen=True)
class Preset:
    name: str
    section: str
    """Its heading in the Presets menu."""
    title: str
    summary: str
    """What it shows, for the menu."""
    build: Callable[[], Study]
    question: str = ""
    """What the experiment asks, in words that need no paper."""
    task: str = ""
    """What people do in it, where that is not what they usually do in its paradigm."""


def wrist(rotation: float, steps: int = 33, **more: Any) -> Block:
    return Block(effector="wrist", rotation=rotation, steps=steps, **more)


def arm(rotation: float, steps: int = 33, **more: Any) -> Block:
    return Block(effector="arm", rotation=rotation, steps=steps, **more)
