"""Files on their way in or out, in memory under unguessable keys that expire.

The browser keeps its own copy of an upload, and sends it again when it is missed here.
"""

import threading
import time
from collections import OrderedDict
from functools import cache
from urllib.parse import quote

from reachlab.components.runtime.session import Session, new_key
from reachlab.models.errors import InputError
from reachlab.models.outputs import file_content

MAX_FILE_BYTES = 100_000_000
_MAX_BYTES = 400_000_000
_MAX_FILES = 300
_LIFE_SECONDS = 3600

_files: OrderedDict[str, tuple[float, bytes | None]] = OrderedDict()
_lock = threading.Lock()


class Missing(BaseException):
    """The browser must send this upload again. It passes every handler of errors on its way up."""


def keep(key: str, content: bytes | None) -> None:
    """None records that the browser no longer has the file either."""
    with _lock:
        _files[key] = (time.time(), content)  # the monotonic clock stops while a laptop sleeps
        _files.move_to_end(key)
        total = sum(len(content or b"") for _, content in _files.values())
        while len(_files) > 1 and (total > _MAX_BYTES or len(_files) > _MAX_FILES):
            total -= len(_files.popitem(last=False)[1][1] or b"")
        _start_expiring()


def read(key: str) -> bytes:
    _expire()
    with _lock:
        if key not in _files:
            raise Missing(key)
        content = _files[key][1]
    keep(key, content)
    if content is None:
        raise InputError("this browser no longer holds that file; open it again")
    return content


def _expire() -> None:
    with _lock:
        for key in [key for key, (used, _) in _files.items() if time.time() - used >= _LIFE_SECONDS]:
            del _files[key]


@cache
def _start_expiring() -> None:
    """Files also go from the memory of a server that nobody calls."""

    def expire_forever() -> None:
        while True:
            time.sleep(_LIFE_SECONDS / 60)
            _expire()

    threading.Thread(target=expire_forever, daemon=True).start()


def url_of(content: bytes, name: str) -> str:
    """Where the browser can fetch `content` for a while."""
    keep(key := new_key(), content)
    return f"/files/{key}/{quote(name)}"


def download(session: Session, content: str | bytes, name: str) -> Session:
    return session.with_effect(download=url_of(file_content(content, name), name))
