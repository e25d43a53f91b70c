from pathlib import Path

import click

from reachlab.components.cli.data_options import GivenData, reads_data
from reachlab.components.cli.options import output_option
from reachlab.components.cli.output import TABLE, TABLE_HELP, output_to
from reachlab.models.data.tidy import tidy_table


@click.command("data", epilog=f"DATA is one or more files, a folder or a zip. {TABLE_HELP}")
@reads_data
@output_option
def command(data: GivenData, output: Path | None) -> None:
    """Show data as it was understood: CSV, a row per participant and trial."""
    out, read = output_to(output, TABLE), data.read(needs_schedule=False)
    data.saved.write(read.analysis)
    out.deliver(lambda: tidy_table(read))
