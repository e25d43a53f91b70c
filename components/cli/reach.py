from pathlib import Path

import click

from reachlab.components.cli.options import emit, output_option, study_argument
from reachlab.components.export.spreadsheet import as_csv
from reachlab.models.analysis.reach_table import reach
from reachlab.models.study.study import Study


@click.command("reach")
@study_argument
@output_option
def command(study: Study, output: Path | None) -> None:
    """Simulate a study's single reaches: CSV, a row per reach."""
    if not study.reaches:
        click.echo("reachlab: this study has no reaches; the preset vetter-wolpert-2000 has the paper's", err=True)
    emit(as_csv(reach(study)), output)
