"""numba's cache of machine code, made so that it is never a reason to fail.

An entry that is empty, half written or otherwise damaged is compiled again and replaced. Where nothing can be written,
each process compiles for itself.
"""

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps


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
