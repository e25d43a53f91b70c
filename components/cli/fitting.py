"""What `fit` and `plan` share."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import click
from platformdirs import user_cache_path
from tqdm import tqdm

from reachlab.components.cli.exploring import deliver
from reachlab.components.cli.options import emit
from reachlab.components.export.fit_report import json_text
from reachlab.components.figures.description import Figure
from reachlab.models.fitting.workers import Workers

json_option = click.option("--json", "as_json", is_flag=True, help="Print everything as JSON.")
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run the fits on this Dask cluster.")


def report(
    result: Any, text: Callable[[Any], str], figure: Callable[[Any], Figure], as_json: bool, output: Path | None
) -> None:
    """Write a result in the form that the output's name asks for."""
    suffix = output.suffix.lower() if output else ""
    if as_json or suffix == ".json":
        emit(json_text(result), output)
    elif suffix in (".csv", ".pdf", ".svg", ".png"):
        deliver(result.table, lambda: figure(result), output)
    else:
        emit(text(result), output)


@contextmanager
def working(scheduler: str | None, *inputs: Any) -> Iterator[Workers]:
    """Workers that show their progress, and keep finished fits until a run with these `inputs` has ended."""
    name = hashlib.sha256(json.dumps([version("reachlab"), inputs], default=repr).encode()).hexdigest()
    journal = user_cache_path("reachlab") / "unfinished" / f"{name[:32]}.jsonl"
    with suppress(OSError):  # without a cache folder, an interrupted run starts again
        journal.parent.mkdir(0o700, parents=True, exist_ok=True)
    if journal.exists():
        click.echo("Going on from an interrupted run; its finished fits are kept.", err=True)

    with tqdm(total=1, delay=0.5, disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}", miniters=0) as bar:

        def show(share: float, stage: str) -> None:
            bar.set_description_str(f"{stage} ", refresh=False)
            bar.update(share - bar.n)

        yield Workers(show, scheduler, journal)
    with suppress(OSError):
        journal.unlink()
