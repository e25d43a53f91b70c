"""A claim from a paper, with a rule that judges whether a model's numbers agree with it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

Subject = TypeVar("Subject")


class Judgement(NamedTuple):
    number: str
    holds: bool | None
    """None where the number is shown but not scored."""
    detail: str = ""


@dataclass(frozen=True)
class Claim(Generic[Subject]):
    statement: str
    rule: str
    people: str
    """What the paper prints, or says in words."""
    judge: Callable[[Subject], Judgement]


def exceeds(value: float, other: float = 0.0) -> bool:
    """Whether it is greater by more than rounding, so that a model with no effect never passes by luck."""
    return bool(value > other + 1e-6)
