from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from reachlab.components.chrome.figure_files import describe
from reachlab.components.chrome.reports import report_of
from reachlab.components.cli.data_options import GivenData, reads_data
from reachlab.components.cli.figure_options import figure_options, figure_output, window_option, write_figure
from reachlab.components.cli.options import json_option, output_option
from reachlab.components.cli.output import FIGURE_HELP, REPORT, output_to
from reachlab.components.cli.terminal import remark
from reachlab.components.pages.fit.figures.participants import A_SHEET
from reachlab.models.data.options import flags_of
from reachlab.models.data.questions import Question
from reachlab.models.data.summaries.summary import comparing_in, recorded_summary
from reachlab.models.data.summaries.windows import Window
from reachlab.models.errors import InputError


@click.command("summary", epilog=f"The table has a row for each window and participant. {FIGURE_HELP}")
@window_option("A stretch of trials; may repeat. By default, the usual ones for the schedule.")
@click.option("--of", metavar="COLUMN", help="Measure this column, such as aim_report or a reaction time.")
@click.option("--change/--no-change", default=None, help="Take the measure's change from the trial before.")
@click.option("--split", metavar="COLUMN", help="Split each window by this column, or by previous:COLUMN.")
@click.option(
    "--of-sign", type=click.Choice(["flip", "keep"], case_sensitive=False),
    help="Whether the measured column turns with the participants who were flipped.",
)  # fmt: skip
@click.option("--statistics", is_flag=True, help="Write the table of means and tests, not that of participants.")
@figure_options("Write this figure: windows, splits, means, targets, participants or results.")
@reads_data
@json_option
@output_option
def command(
    data: GivenData, windows: list[Window] | None, statistics: bool, figure: dict[str, Any], as_json: bool,
    output: Path | None, **comparing: Any,
) -> None:  # fmt: skip
    """Compare groups and conditions in windows of trials, and list the participants who stand out."""
    out = figure_output(output, as_json) if figure else output_to(output, REPORT, as_json=as_json)
    read = data.read(needs_schedule=False, averaged=True)
    try:
        summary = recorded_summary(read, comparing_in(read.analysis or data.analysis, **comparing), windows)
    except Question as question:
        raise InputError(question.worded(flags_of)) from None
    if figure.get("name") == "participants" and len(summary.data.participants) > A_SHEET:
        remark(f"This sheet holds the first {A_SHEET}; --figure participants-2 gives the next.")
    if figure:
        write_figure(describe(summary, **figure), out, data.saved)
        return
    data.saved.write(summary.data.analysis)
    report = report_of(summary)
    out.deliver(replace(report, table=summary.statistics, text=None) if statistics else report)
