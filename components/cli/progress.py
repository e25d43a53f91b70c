"""Long work on the command line: its workers, and the journal that lets an interrupted fit go on."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import click
from platformdirs import user_cache_path

import reachlab.models
from reachlab.components.cli.terminal import progress_bar, remark
from reachlab.models.fit.workers import Workers

scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run the fits on this Dask cluster.")


@contextmanager
def working(scheduler: str | None, *inputs: Any) -> Iterator[Workers]:
    """Workers with a progress bar. They keep finished fits on disk, so that a rerun with these `inputs` can resume."""
    name = hashlib.sha256(json.dumps([_code_digest(), inputs], default=repr).encode()).hexdigest()
    journal = user_cache_path("reachlab") / "unfinished" / f"{name[:32]}.jsonl"
    with suppress(OSError):  # without a cache folder, an interrupted run starts again
        journal.parent.mkdir(0o700, parents=True, exist_ok=True)
        if journal.is_file():
            remark("Going on from an interrupted run; its finished fits are kept.")
    with progress_bar() as show:
        yield Workers(show, scheduler, journal)
    with suppress(OSError):
        journal.unlink()


def _code_digest() -> str:
    """Changes with any code that decides a fit, so that a run never takes up what other code has found."""
    digest = hashlib.sha256(repr([version(library) for library in ("numba", "numpy", "scipy")]).encode())
    for path in sorted(Path(reachlab.models.__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
