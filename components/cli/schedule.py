from pathlib import Path
from typing import Any

import click

from reachlab.components.cli.options import output_option, schedule_options, study_argument
from reachlab.components.cli.output import TABLE_HELP, output_to
from reachlab.components.export.schedules import ENDINGS, schedule_content
from reachlab.models.outputs import PLAIN
from reachlab.models.study.study import Study


@click.command("schedule", epilog=f"{TABLE_HELP} A .zip holds a CSV for each participant, or else for each group.")
@study_argument
@schedule_options("Write a schedule for each of N people a group.")
@output_option
def command(study: Study, groups: tuple[str, ...], output: Path | None, **people: Any) -> None:
    """Write the trials to run, for each group or each participant."""
    out = output_to(output, (*ENDINGS, *PLAIN))
    out.write(schedule_content(study, out.ending, groups=groups or None, **people))
