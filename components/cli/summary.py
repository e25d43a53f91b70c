from pathlib import Path

import click

from reachlab.components.cli.data_options import GivenData, reads_data
from reachlab.components.cli.options import json_option, output_option
from reachlab.components.cli.output import FIGURE_HELP, PICTURES, REPORT, output_to
from reachlab.components.cli.terminal import remark
from reachlab.components.export.summary_report import summary_text
from reachlab.components.figures.participants import A_SHEET
from reachlab.components.figures.results import figure_of
from reachlab.models.data.summaries.summary import summary_of
from reachlab.models.data.summaries.windows import Window, window_of
from reachlab.models.errors import InputError


def _windows(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> list[Window] | None:
    """A window without a name is called by its trials."""
    pairs = (text.rpartition("=") for text in given)
    return [window_of(name or span, span) for name, _, span in pairs] or None


@click.command("summary", epilog=f"The table has a row for each window and participant. {FIGURE_HELP}")
@click.option("--window", "windows", multiple=True, metavar="NAME=FIRST:LAST", callback=_windows,
              help="A stretch of trials; may repeat. By default, the usual ones for the schedule.")  # fmt: skip
@click.option("--statistics", is_flag=True, help="Write the table of means and tests, not that of participants.")
@click.option("--figure", metavar="NAME", help="Which figure to write: windows, means, targets or participants.")
@reads_data
@json_option
@output_option
def command(
    data: GivenData, windows: list[Window] | None, statistics: bool, figure: str | None, as_json: bool,
    output: Path | None,
) -> None:  # fmt: skip
    """Compare groups in windows of trials, and list the participants who stand out."""
    out = output_to(output, REPORT, as_json=as_json)
    if figure and out.ending not in PICTURES:
        raise InputError(f"--figure needs an output that ends in {', '.join(PICTURES)}, as in -o {figure}.pdf")
    summary = summary_of(data.read(needs_schedule=False), windows)
    if figure == "participants" and len(summary.data.participants) > A_SHEET:
        remark(f"This sheet holds the first {A_SHEET}; --figure participants-2 gives the next.")
    table, text = (summary.statistics, None) if statistics else (summary.table, lambda: summary_text(summary))
    out.deliver(table, lambda: figure_of(summary, figure), text, summary.document)
