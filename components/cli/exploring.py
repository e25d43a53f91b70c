"""What `sweep` and `cohort` share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from reachlab.components.cli.options import emit
from reachlab.components.export.api import SUFFIXES, content_of
from reachlab.components.export.spreadsheet import as_csv
from reachlab.components.figures.description import Figure
from reachlab.models.analysis.exploring import Report

FIGURE_HELP = "An output that ends in .pdf, .svg or .png gets the figure in place of the table."

model_option = click.option(
    "--model", help="A model's label in the study, or any learner. By default the selected one."
)


@contextmanager
def progress_bar(what: str) -> Iterator[Report]:
    """Shown in a terminal, once the work has taken a second."""
    with tqdm(desc=what, total=1, delay=1, disable=None, leave=False, bar_format="{l_bar}{bar}| {remaining}") as bar:
        yield lambda share: bar.update(share - bar.n)


def deliver(table: Callable[[], Any], figure: Callable[[], Figure], output: Path | None) -> None:
    suffix = output.suffix.lower() if output else ""
    emit(content_of(figure(), suffix) if suffix in SUFFIXES else as_csv(table()), output)
