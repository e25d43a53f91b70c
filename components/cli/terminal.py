"""What a command shows on standard error: its remarks, and one line of progress once it has run for a second."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_QUIET_SECONDS, _TICK_SECONDS = 1.0, 0.2


class _Line:
    """The time so far, and a bar while the work reports its share."""

    def __init__(self) -> None:
        self.stage, self._began = "", time.monotonic()
        self.share: float | None = None
        self._width, self._lock = 0, threading.RLock()

    def draw(self) -> None:
        from tqdm import tqdm

        layout = "{desc}  {elapsed}" if self.share is None else "{l_bar}{bar}| {elapsed}"
        seconds, share = time.monotonic() - self._began, min(self.share or 0, 1)
        text = tqdm.format_meter(share, 1, seconds, ncols=60, prefix=self.stage[:40], ascii=" #", bar_format=layout)
        with self.cleared():
            click.echo(text, err=True, nl=False)
            self._width = len(text)

    @contextmanager
    def cleared(self) -> Iterator[None]:
        """Keeps the line off the screen meanwhile."""
        with self._lock:
            if self._width:
                click.echo(f"\r{' ' * self._width}\r", err=True, nl=False)
                self._width = 0
            yield


LINE = _Line()


@contextmanager
def showing_progress(command: str) -> Iterator[None]:
    """Only a terminal gets the line, so that logs stay clean."""
    finished = threading.Event()
    LINE.stage, LINE.share = command, None

    def tick() -> None:
        wait = _QUIET_SECONDS
        while sys.stderr.isatty() and not finished.wait(wait):
            LINE.draw()
            wait = _TICK_SECONDS

    (ticker := threading.Thread(target=tick, daemon=True)).start()
    try:
        yield
    finally:
        finished.set()
        ticker.join()
        with LINE.cleared():
            pass


@contextmanager
def progress_bar(what: str = "") -> Iterator[Callable[..., None]]:
    """A function that takes the share done, and perhaps the stage."""
    before = LINE.stage

    def show(share: float, stage: str = what) -> None:
        LINE.share, LINE.stage = share, stage or before

    try:
        yield show
    finally:
        LINE.share, LINE.stage = None, before


def remark(text: str) -> None:
    with LINE.cleared():
        click.echo(text, err=True)
