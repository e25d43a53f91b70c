"""The commands `presets` and `schedule`, which write an experiment to be edited or run."""

from pathlib import Path
from typing import Any

import click

from reachlab.components.cli.options import output_option, schedule_options, study_argument
from reachlab.components.cli.output import JSON, TABLE_HELP, output_to
from reachlab.components.export.spreadsheet import SCHEDULE_ENDINGS, schedule_content
from reachlab.models.fields import one_of
from reachlab.models.outputs import PLAIN
from reachlab.models.presets import PRESETS
from reachlab.models.study.files import write
from reachlab.models.study.study import Study


@click.command("presets")
@click.argument("name", required=False)
@output_option
def presets_command(name: str | None, output: Path | None) -> None:
    """List the presets, or print one as a study file."""
    if name:
        output_to(output, JSON).write(write(PRESETS[one_of(name.lower(), PRESETS)].build()))
    else:
        width = max(map(len, PRESETS))
        lines = (f"{p.name:{width}}  {p.title}. {p.summary}\n" for p in PRESETS.values())
        output_to(output, PLAIN).write("".join(lines))


@click.command("schedule", epilog=f"{TABLE_HELP} A .zip holds a CSV for each participant, or else for each group.")
@study_argument
@schedule_options("Write a schedule for each of N people a group.")
@output_option
def schedule_command(study: Study, groups: tuple[str, ...], output: Path | None, **people: Any) -> None:
    """Write the trials to run, for each group or each participant."""
    out = output_to(output, (*SCHEDULE_ENDINGS, *PLAIN))
    out.write(schedule_content(study, out.ending, groups=groups or None, **people))
