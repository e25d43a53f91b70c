from pathlib import Path

import click

from reachlab.components.cli.data_options import GivenData, reads_data
from reachlab.components.cli.options import output_option
from reachlab.components.cli.output import TABLE, TABLE_HELP, output_to
from reachlab.components.export.openmotor_files import openmotor_content
from reachlab.components.figures.report import Report
from reachlab.models.data.writing import tidy_table


@click.command("data", epilog=f"DATA is one or more files, a folder or a zip. {TABLE_HELP}")
@click.option(
    "--format", "layout", type=click.Choice(["reachlab", "openmotor"], case_sensitive=False), default="reachlab",
    help="Whose columns. With openmotor, an output that ends in .zip is a whole set.",
)  # fmt: skip
@reads_data
@output_option
def command(data: GivenData, layout: str, output: Path | None) -> None:
    """Show data as it was understood: CSV, a row per participant and trial."""
    out = output_to(output, (*TABLE, ".zip") if layout == "openmotor" else TABLE)
    read = data.read(needs_schedule=False)
    if layout == "openmotor":
        out.write(openmotor_content(read, out.destination.path.stem if out.destination else "reachlab", out.ending))
    else:
        out.deliver(Report(table=lambda: tidy_table(read)))
    data.saved.write(read.analysis)
