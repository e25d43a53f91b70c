"""Compiling plain functions with numba, under a cache that follows all the code that they use.

numba's own cache looks only at the file of the function that it compiled, so it would go on running an old copy of a
helper from another file. Here the cache entry is named after a digest of the function and of everything it refers to.
"""

import hashlib
import sys
import threading
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import njit
from numba.core import event
from numba.extending import is_jitted

from reachlab.models import numba_extensions

_LIBRARIES = {"numpy", "scipy", "numba", *sys.stdlib_module_names} - {"__main__"}
"""numba either knows their functions or cannot compile them, so they are left as they are."""
_IDIOMS = Path(numba_extensions.__file__).read_bytes()
_INNER = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class Kernel:
    """A plain function that is compiled at its first call, with the plain functions that it calls."""

    def __init__(self, function: Callable[..., Any], inline: bool = False) -> None:
        self.function, self._inline = function, inline

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)

    @cached_property
    def compiled(self) -> Any:
        name = f"{self.function.__name__}_{digest_of(self.function)}"
        inner = _Translator(name, _INNER | {"forceinline": self._inline}).translated(self.function)
        # numba cannot cache a closure, so what it caches is a function without one that calls ours.
        arguments = ", ".join(f"a{n}" for n in range(self.function.__code__.co_argcount))
        entry = defined(f"def entry({arguments}): return inner({arguments})", "entry", {"inner": inner})
        entry.__code__ = entry.__code__.replace(co_filename=__file__)  # its cache goes beside this file
        entry.__qualname__ = name
        return njit(cache=True, nogil=True)(entry)


def without_compiling(call: Callable[[], object]) -> bool:
    """Makes the call if all its kernels are in memory or on disk, and says whether they are."""
    try:
        with event.install_listener("numba:compile", _RefuseToCompile()):
            call()
    except _NotCached:
        return False
    return True


class _NotCached(BaseException):
    """It passes numba's own handlers of errors."""


class _RefuseToCompile(event.Listener):
    def __init__(self) -> None:
        self.thread = threading.current_thread()

    def on_start(self, _: event.Event) -> None:
        if threading.current_thread() is self.thread:
            raise _NotCached

    def on_end(self, _: event.Event) -> None:
        pass


def digest_of(function: Callable[..., Any]) -> str:
    """Changes with the function's code, and with that of every function and constant that it refers to."""
    return hashlib.sha256(repr(list(_contents(function, (), set()))).encode()).hexdigest()[:20]


def _contents(value: Any, names: tuple[str, ...], seen: set[Any]) -> Iterator[object]:
    """`names` are those that the code around `value` uses, and so may look up in it."""
    value = value.py_func if is_jitted(value) else value
    if isinstance(value, CodeType):
        yield value.co_code, value.co_names
        if not numba_extensions.NAMES.isdisjoint(value.co_names):
            yield _IDIOMS
        for constant in value.co_consts:
            yield from _contents(constant, names, seen)
    elif _is_ours(value):
        if (value, names) not in seen:
            seen.add((value, names))
            own = _names_in(value.__code__) if isinstance(value, FunctionType) else names
            parts = [*_globals_of(value, own).values()]
            if isinstance(value, FunctionType):
                parts += [value.__code__, value.__defaults__, *_closed_over(value)]
            for part in parts:
                yield from _contents(part, own, seen)
    elif isinstance(value, FunctionType | ModuleType | type):
        yield value.__name__, getattr(value, "_fields", ()), getattr(value, "_field_defaults", ())
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    else:
        yield value


class _Translator:
    """Makes numba's copy of a function, in which every plain function that it refers to is such a copy too."""

    def __init__(self, prefix: str, options: dict[str, Any]) -> None:
        self.prefix, self.options, self.numbers = prefix, options, count()
        self.copies: dict[FunctionType, Any] = {}

    def translated(self, value: Any, names: tuple[str, ...] = ()) -> Any:
        if isinstance(value, type) and getattr(value, "_field_defaults", None):
            return self._jitted(_constructor(value))
        if not _is_ours(value):
            return value
        if isinstance(value, ModuleType):
            module = ModuleType(value.__name__)
            vars(module).update(self._all(_globals_of(value, names), ()))
            return module
        if value not in self.copies:
            names = _names_in(value.__code__)
            cells = tuple(CellType(self.translated(each, names)) for each in _closed_over(value))
            copy = FunctionType(value.__code__, {"__name__": __name__}, None, value.__defaults__, cells)
            self.copies[value] = self._jitted(copy)
            copy.__globals__.update(self._all(_globals_of(value, names), names))
        return self.copies[value]

    def _jitted(self, function: Any) -> Any:
        function.__qualname__ = f"{self.prefix}_{next(self.numbers)}"  # machine code is linked by this name
        return njit(**self.options)(function)

    def _all(self, values: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
        return {name: self.translated(value, names) for name, value in values.items()}


def _constructor(fields: Any) -> Callable[..., Any]:
    """A function that makes this NamedTuple. numba knows a function's defaults, but not a NamedTuple's."""
    names = ", ".join(fields._fields)
    function = defined(f"def make({names}): return _Fields({names})", "make", {"_Fields": fields})
    function.__defaults__ = tuple(fields._field_defaults.values())
    return function


def _is_ours(value: Any) -> bool:
    """Whether it is a plain function or a module, and not a library's."""
    if not isinstance(value, FunctionType | ModuleType):
        return False
    home = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return home in (None, "builtins") or home.partition(".")[0] not in _LIBRARIES


def _names_in(code: CodeType) -> tuple[str, ...]:
    inner = (name for each in code.co_consts if isinstance(each, CodeType) for name in _names_in(each))
    return (*code.co_names, *inner)


def _globals_of(value: Any, names: tuple[str, ...]) -> dict[str, Any]:
    known = vars(value) if isinstance(value, ModuleType) else value.__globals__
    return {name: known[name] for name in names if name in known}


def _closed_over(function: FunctionType) -> list[Any]:
    return [cell.cell_contents for cell in function.__closure__ or ()]


def defined(source: str, name: str, known: dict[str, Any]) -> Callable[..., Any]:
    """The function of this name in source that reachlab itself has written. It can use the names in `known`."""
    names = {"__name__": __name__, **known}
    exec(source, names)
    return names[name]
