"""Files on their way in or out, in memory under unguessable keys that expire.

The browser keeps its own copy of an upload, and sends it again when it is missed here. So an upload goes as soon as the
last tab that had it open has closed it, and whatever was made while it was open goes with it.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import quote

import orjson

from reachlab.components.runtime.naming import file_name
from reachlab.components.runtime.session import Session, new_key
from reachlab.models.errors import InputError
from reachlab.models.outputs import file_content

MAX_FILE_BYTES = 250_000_000
_MAX_BYTES = 500_000_000
_MAX_FILES = 300
_LIFE_SECONDS = 3600


@dataclass
class _StoredFile:
    content: bytes | None
    made_from: frozenset[str] | None = None
    """For a file on its way out, the uploads that were open when it was made. None for an upload."""
    used: float = 0.0
    tabs: set[str] = field(default_factory=set)
    """Those that have it open."""


_files: OrderedDict[str, _StoredFile] = OrderedDict()
_lock = threading.RLock()
AFTER_LETTING_GO: list[Callable[[], None]] = []
"""Each is called when files may have gone, to drop what it has made from them."""


class Missing(BaseException):
    """The browser must send this upload again. It passes every handler of errors on its way up."""


def keep(key: str, content: bytes | None) -> None:
    """Stores an upload. None records that the browser no longer has the file either."""
    with _lock:
        _files.setdefault(key, _StoredFile(None)).content = content
        _use(key)
    _let_go()


def read(key: str) -> bytes:
    _let_go()
    with _lock:
        if key not in _files:
            raise Missing(key)
        content = _use(key).content
    if content is None:
        raise InputError("this browser no longer holds that file; open it again")
    return content


def uploads_of(session: Session) -> frozenset[str]:
    """The keys of the uploads that are here and that the session has open, anywhere among its states of the data."""
    with _lock:
        keys = [key for key, file in _files.items() if file.made_from is None and file.content is not None]
    both = session.states, session.own["states"] if session.own else {}
    held = orjson.dumps([states.get("data") for states in both]) if keys else b""
    return frozenset(key for key in keys if orjson.dumps(key) in held)


def follow(session: Session) -> None:
    """Notes which uploads a tab has open after a gesture, and lets go of those that it was the last to close."""
    with _lock:
        still_open = uploads_of(session)
        for key in still_open:
            _use(key).tabs.add(session.tab)
        closed = {key: file for key, file in _files.items() if session.tab in file.tabs and key not in still_open}
        for key, file in closed.items():
            file.tabs.remove(session.tab)
            if not file.tabs:
                del _files[key]
    if closed:
        _let_go()


def holds(keys: Iterable[str]) -> bool:
    """Whether all these files are still here."""
    with _lock:
        return all(key in _files and _files[key].content is not None for key in keys)


def url_of(content: bytes, name: str, made_from: frozenset[str] = frozenset()) -> str:
    """Where the browser can fetch `content` for a while, and no longer than the uploads that it is `made_from` stay."""
    with _lock:
        _files[key := new_key()] = _StoredFile(content, made_from)
        _use(key)
    _let_go()
    return f"/files/{key}/{quote(name)}"


def download(session: Session, content: str | bytes, what: str) -> Session:
    """Sends a file that is named for the study or the data, and then for `what` it is, such as "sweep.csv"."""
    return download_as(session, content, file_name(session, what))


def download_as(session: Session, content: str | bytes, name: str) -> Session:
    return session.with_effect(download=url_of(file_content(content, name), name, uploads_of(session)))


def _use(key: str) -> _StoredFile:
    _files.move_to_end(key)
    _files[key].used = time.time()  # the monotonic clock stops while a laptop sleeps
    _start_expiring()
    return _files[key]


def _let_go() -> None:
    """Drops the files that have expired or have no room, and then all that was made from files that are gone."""
    with _lock:
        for key in [key for key, file in _files.items() if time.time() - file.used >= _LIFE_SECONDS]:
            del _files[key]
        total = sum(len(file.content or b"") for file in _files.values())
        while len(_files) > 1 and (total > _MAX_BYTES or len(_files) > _MAX_FILES):
            total -= len(_files.popitem(last=False)[1].content or b"")
        for key in [key for key, file in _files.items() if not holds(file.made_from or ())]:
            del _files[key]
    for drop in AFTER_LETTING_GO:
        drop()


@cache
def _start_expiring() -> None:
    """Files also go from the memory of a server that nobody calls."""

    def expire_forever() -> None:
        while True:
            time.sleep(_LIFE_SECONDS / 60)
            _let_go()

    threading.Thread(target=expire_forever, daemon=True).start()
