"""What a plain function refers to, and a digest of all of it."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_LIBRARIES = {"numpy", "scipy", "numba", *sys.stdlib_module_names} - {"__main__"}
"""numba either knows their functions or cannot compile them, so they are left as they are."""


def digest_of(function: Callable[..., Any]) -> str:
    """Changes with the function's code, and with that of every function and constant that it refers to."""
    return hashlib.sha256(repr(list(_contents(function, (), set()))).encode()).hexdigest()[:20]


def _contents(value: Any, names: tuple[str, ...], seen: set[Any]) -> Iterator[object]:
    """`names` are those that the code around `value` uses, and so may look up in it."""
    value = vars(value)["py_func"] if type(value).__name__ == "CPUDispatcher" else value  # a jitted function
    if isinstance(value, CodeType):
        yield value.co_code, value.co_names
        for constant in value.co_consts:
            yield from _contents(constant, names, seen)
    elif is_ours(value):
        if (value, names) not in seen:
            seen.add((value, names))
            own = names_in(value.__code__) if isinstance(value, FunctionType) else names
            parts = [*globals_of(value, own).values()]
            if isinstance(value, FunctionType):
                parts += [value.__code__, value.__defaults__, *closed_over(value)]
            for part in parts:
                yield from _contents(part, own, seen)
    elif isinstance(value, FunctionType | ModuleType | type):
        yield value.__name__, getattr(value, "_fields", ()), getattr(value, "_field_defaults", ())
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    else:
        yield value


def is_ours(value: Any) -> bool:
    """Whether it is a plain function or a module, and not a library's."""
    if not isinstance(value, FunctionType | ModuleType):
        return False
    home = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return home in (None, "builtins") or home.partition(".")[0] not in _LIBRARIES


def names_in(code: CodeType) -> tuple[str, ...]:
    inner = (name for each in code.co_consts if isinstance(each, CodeType) for name in names_in(each))
    return (*code.co_names, *inner)


def globals_of(value: Any, names: tuple[str, ...]) -> dict[str, Any]:
    known = vars(value) if isinstance(value, ModuleType) else value.__globals__
    return {name: known[name] for name in names if name in known}


def closed_over(function: FunctionType) -> list[Any]:
    return [cell.cell_contents for cell in function.__closure__ or ()]


def defined(source: str, name: str, known: dict[str, Any]) -> Callable[..., Any]:
    """The function of this name in source that reachlab itself has written. It can use the names in `known`."""
    names = {"__name__": __name__, **known}
    exec(source, names)
    return names[name]
