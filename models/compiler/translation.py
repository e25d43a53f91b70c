"""Compiling a plain function with numba, under a cache that follows all the code that it uses.

numba's own cache looks only at the file of the function that it compiled, so it would go on running an old copy of a
helper from another file. Here the cache entry is named after a digest of the function and of everything it refers to.

The cache is never a reason to fail. A damaged entry is compiled again and replaced, and where nothing can be written,
each process compiles for itself.
"""

import pickle
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any

from numba import njit
from numba.core import event
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps

from reachlab.models.compiler import extensions
from reachlab.models.compiler.functions import closed_over, defined, digest_of, globals_of, is_ours, names_in

_EXTENSIONS = zlib.crc32(Path(extensions.__file__).read_bytes())
_INNER = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def jitted(function: Any, inline: bool) -> Any:
    """numba's version of the function, which is loaded from disk or compiled at its first call."""
    name = f"{function.__name__}_{digest_of(function)}_{_EXTENSIONS}"
    inner = _Translator(name, _INNER | {"forceinline": inline}).translated(function)
    # numba cannot cache a closure, so what it caches is a function without one that calls ours.
    arguments = ", ".join(f"a{n}" for n in range(function.__code__.co_argcount))
    entry = defined(f"def entry({arguments}): return inner({arguments})", "entry", {"inner": inner})
    entry.__code__ = entry.__code__.replace(co_filename=__file__)  # its cache goes beside this file
    entry.__qualname__ = name
    return with_cache(njit(nogil=True)(entry))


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


class _Translator:
    """Makes numba's copy of a function, in which every plain function that it refers to is such a copy too."""

    def __init__(self, prefix: str, options: dict[str, Any]) -> None:
        self.prefix, self.options, self.numbers = prefix, options, count()
        self.copies: dict[FunctionType, Any] = {}

    def translated(self, value: Any, names: tuple[str, ...] = ()) -> Any:
        if isinstance(value, type) and getattr(value, "_field_defaults", None):
            return self._jitted(_constructor(value))
        if not is_ours(value):
            return value
        if isinstance(value, ModuleType):
            module = ModuleType(value.__name__)
            vars(module).update(self._all(globals_of(value, names), ()))
            return module
        if value not in self.copies:
            names = names_in(value.__code__)
            cells = tuple(CellType(self.translated(each, names)) for each in closed_over(value))
            copy = FunctionType(value.__code__, {"__name__": __name__}, None, value.__defaults__, cells)
            self.copies[value] = self._jitted(copy)
            copy.__globals__.update(self._all(globals_of(value, names), names))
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


def with_cache(dispatcher: Any) -> Any:
    """The jitted function, which now keeps its machine code on disk if it can."""
    with suppress(RuntimeError, OSError):  # no folder can be written
        dispatcher._cache = _ForgivingCache(dispatcher.py_func)
    return dispatcher


class _Checksummed(CompileResultCacheImpl):
    """Damaged machine code may well load, and would then crash the process or give wrong numbers."""

    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        content = dumps(super().reduce(compiled))
        return zlib.crc32(content), content

    def rebuild(self, target_context: Any, payload: tuple[int, bytes]) -> Any:
        checksum, content = payload
        return super().rebuild(target_context, pickle.loads(content)) if zlib.crc32(content) == checksum else None


class _ForgivingCache(FunctionCache):
    _impl_class: Any = _Checksummed

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            found = super().load_overload(sig, target_context)
        except Exception:  # unpickling fails with errors of any kind
            with suppress(OSError):
                self.flush()  # saving reads the index too
            return None
        # Two processes that save different signatures at once can give them the same file.
        return found if found and found.signature.args == tuple(sig) else None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that could not be replaced
            super().save_overload(sig, data)
