from pathlib import Path

import click

from reachlab.components.cli.options import output_option, study_argument
from reachlab.components.cli.output import TABLE, TABLE_HELP, output_to
from reachlab.components.cli.terminal import remark
from reachlab.components.figures.report import Report
from reachlab.models.reach.table import reach
from reachlab.models.study.study import Study


@click.command("reach", epilog=TABLE_HELP)
@study_argument
@output_option
def command(study: Study, output: Path | None) -> None:
    """Simulate a study's single reaches: CSV, a row per reach."""
    if not study.reaches:
        remark("reachlab: this study has no reaches; the preset vetter-wolpert-2000 has the paper's")
    output_to(output, TABLE).deliver(Report(table=lambda: reach(study)))
