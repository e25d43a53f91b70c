"""The base class and the checked fields of every part of a study."""

import re
from collections.abc import Iterable
from numbers import Real
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from reachlab.models.errors import InputError, not_one_of, quoted

Array = NDArray[np.float64]
Records = NDArray[np.void]

MAX_NAME, MAX_LINE = 120, 300
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ufffe\uffff]")
EDIT = "edit"
"""The context in which a part is checked after an edit, as opposed to when it is read or first made."""


class Frozen(BaseModel):
    """A model that cannot be changed, and that refuses unknown keys."""

    # With any bound on its length, pydantic also refuses text that UTF-8 cannot hold, and so no file could.
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True, str_max_length=2**31)

    other_names: ClassVar[dict[str, str]] = {}
    """A second name under which a key may be given."""
    set_by_study: ClassVar[tuple[str, ...]] = ()
    """The fields that a study fills in for this part of it, and so are no keys of a file."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not (others := given.keys() - cls.__pydantic_fields__.keys()):
            return given
        for key, other in cls.other_names.items():
            if other in others and key in cls.__pydantic_fields__:
                others.remove(other)
                if key in given:
                    raise InputError(f'is another name for "{key}"; give only one of them', [other])
        if others:
            keys = ", ".join(key for key in cls.model_fields if key not in cls.set_by_study)
            raise InputError(f"unknown key; the keys here are {keys}", [str(others.pop())])
        return given


def number(value: object, low: float, high: float, whole: bool = False, remedy: str = "") -> float:
    """A number from `low` to `high`, given as one or typed: "−7,5" is −7.5."""
    found = _typed(value) if isinstance(value, str) else value
    if isinstance(found, bool) or not isinstance(found, int | float | Real):
        raise InputError(f"{quoted(value)} is not a number")
    if not low <= found <= high:  # type: ignore[operator]
        otherwise = f", or {remedy}" if remedy else ""
        raise InputError(f"{quoted(value)} is out of range; give {low:,.10g} to {high:,.10g}{otherwise}")
    if whole and found % 1:
        raise InputError(f"{quoted(value)} is not a whole number")
    return int(float(found)) if whole else float(found) + 0.0  # adding zero turns −0 into 0


def _typed(text: str) -> float | None:
    text = text.strip().removesuffix("°").replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise InputError(f"{quoted(text)} is ambiguous; write {text.replace(',', '')} or {text.replace(',', '.')}")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def tidied(value: float) -> float:
    """A rescaled value, rounded only if that makes it short. So 20° comes back from a force field as 20°."""
    short = float(f"{value:.10g}")
    return (short if abs(short - value) <= 1e-14 * abs(value) else value) + 0.0


def between(low: float, high: float, whole: bool = False) -> BeforeValidator:
    """Annotates a field that holds a number from `low` to `high`."""
    return BeforeValidator(lambda value: number(value, low, high, whole))


def one_of(value: str, allowed: Iterable[str]) -> str:
    if value not in allowed:
        raise not_one_of(value, allowed)
    return value


def chosen_names(wanted: Iterable[str], offered: list[str], what: str) -> list[str]:
    """The wanted names as they are offered, whatever their letter case. Any other is refused."""
    known = {name.casefold(): name for name in offered}
    names = [wanted] if isinstance(wanted, str) else list(map(str, wanted))
    for name in names:
        if name.casefold() not in known:
            raise not_one_of(name, offered, [what])
    return [name if name in offered else known[name.casefold()] for name in names]


def switch(value: object) -> bool:
    """True or false, given as such or as 1 or 0."""
    if value not in (False, True):
        raise InputError(f"{quoted(value)} is not true or false")
    return bool(value)


def checked_name(text: str) -> str:
    text = text.strip()
    if not 1 <= len(text) <= MAX_NAME or _UNPRINTABLE.search(text):
        raise InputError(f"{quoted(text)} is not a name; give 1 to {MAX_NAME} characters on one line")
    return text


def _checked_line(text: str) -> str:
    text = text.strip()
    if len(text) > MAX_LINE or _UNPRINTABLE.search(text):
        raise InputError(f"give at most {MAX_LINE} characters, on one line; this has {len(text):,}")
    return text


def require_unique(names: Iterable[str], section: str, key: str) -> None:
    seen: dict[str, int] = {}
    for index, name in enumerate(names):
        if seen.setdefault(name, index) != index:
            cause = f"{quoted(name)} is already the {key} of {section}[{seen[name]}]; give each its own {key}"
            raise InputError(cause, [section, index, key])


Name = Annotated[str, AfterValidator(checked_name)]
Line = Annotated[str, AfterValidator(_checked_line)]
Seed = Annotated[int, between(0, 2**32 - 1, whole=True)]
