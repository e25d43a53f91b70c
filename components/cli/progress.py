"""Long work on the command line: its progress bar, and the journal that lets an interrupted fit go on."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Any

import click
from platformdirs import user_cache_path
from tqdm import tqdm

from reachlab.models.fitting.workers import Workers

scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run the fits on this Dask cluster.")


@contextmanager
def progress_bar(what: str = "") -> Iterator[Callable[..., None]]:
    """A function that takes the share done, and perhaps the stage. The bar shows in a terminal, after half a second."""
    with tqdm(total=1, delay=0.5, disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}", miniters=0) as bar:

        def show(share: float, stage: str = what) -> None:
            bar.set_description_str(f"{stage} ", refresh=False)
            bar.update(share - bar.n)

        yield show


@contextmanager
def working(scheduler: str | None, *inputs: Any) -> Iterator[Workers]:
    """Workers with a progress bar. They keep finished fits on disk, so that a rerun with these `inputs` can resume."""
    name = hashlib.sha256(json.dumps([version("reachlab"), inputs], default=repr).encode()).hexdigest()
    journal = user_cache_path("reachlab") / "unfinished" / f"{name[:32]}.jsonl"
    with suppress(OSError):  # without a cache folder, an interrupted run starts again
        journal.parent.mkdir(0o700, parents=True, exist_ok=True)
    if journal.exists():
        click.echo("Going on from an interrupted run; its finished fits are kept.", err=True)
    with progress_bar() as show:
        yield Workers(show, scheduler, journal)
    with suppress(OSError):
        journal.unlink()
