from pathlib import Path

import click

from reachlab.components.cli.options import output_option, study_argument
from reachlab.components.cli.output import TABLE, TABLE_HELP, output_to
from reachlab.models.explore.results import run
from reachlab.models.study.study import Study


@click.command("run", epilog=TABLE_HELP)
@study_argument
@output_option
def command(study: Study, output: Path | None) -> None:
    """Simulate a study: CSV, a row per group, model and step."""
    output_to(output, TABLE).deliver(lambda: run(study))
