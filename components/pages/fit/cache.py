"""What is worked out from data or from a fit, kept for as long as that is."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

Found = TypeVar("Found")

_MOST = 6
"""For one owner; the least recently used goes first."""
_kept: WeakKeyDictionary[Any, dict[Hashable, Any]] = WeakKeyDictionary()
_lock = threading.Lock()


def remembered(owner: object, key: Hashable, make: Callable[[], Found]) -> Found:
    """What `make` gave for this owner and key before. It must not refer to the owner, or neither is ever freed."""
    with _lock:
        own = _kept.setdefault(owner, {})
        found = own.pop(key, None)
    found = make() if found is None else found
    with _lock:
        found = own.setdefault(key, found)
        for oldest in list(own)[:-_MOST]:
            del own[oldest]
    return found
