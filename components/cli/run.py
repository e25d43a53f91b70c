from pathlib import Path

import click

from reachlab.components.cli.options import emit, output_option, study_argument
from reachlab.components.export.spreadsheet import as_csv
from reachlab.models.study.study import Study
from reachlab.models.trials.table import run


@click.command("run")
@study_argument
@output_option
def command(study: Study, output: Path | None) -> None:
    """Simulate a study: CSV, a row per group, model and step."""
    emit(as_csv(run(study)), output)
