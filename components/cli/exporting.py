"""The commands `figure` and `talk`."""

from pathlib import Path
from typing import Any

import click

from reachlab.components.chrome import figure_files
from reachlab.components.chrome.figure_files import ALL_SUFFIXES, render
from reachlab.components.chrome.reports import pages_of_exhibits, remakes
from reachlab.components.cli.figure_options import figure_options
from reachlab.components.cli.options import output_option, study_argument
from reachlab.components.cli.output import output_to
from reachlab.components.cli.terminal import progress_bar
from reachlab.components.export.spreadsheet import TABLE_ENDINGS, schedule_content
from reachlab.models.study.study import Study

_FORMATS = [suffix[1:] for suffix in ALL_SUFFIXES]
_EXHIBITS = list(pages_of_exhibits())
_FIGURE_HELP = """The output's ending gives the format: .pdf, .svg or .png; .csv, .tsv or .xlsx for the plotted numbers,
.html for an interactive page, .py for a script and .txt for the caption.
What you do not choose is as the study's view has it.

\b
Figures:
""" + "\n".join("  " + "  ".join(_EXHIBITS[start : start + 4]) for start in range(0, len(_EXHIBITS), 4))


@click.command("figure", epilog=_FIGURE_HELP)
@study_argument
@output_option
@figure_options("Which figure. By default the one that the study shows.")
@click.option("--group", "groups", multiple=True, metavar="NAME", help="Show only this group; may be repeated.")
@click.option("--format", "kind", type=click.Choice(_FORMATS, case_sensitive=False), help="For standard output: svg.")
@click.option("--schedule", is_flag=True, help="Write the trial schedule, a row per trial, and no figure.")
def figure_command(
    study: Study, output: Path | None, figure: dict[str, Any], groups: tuple[str, ...], kind: str | None, schedule: bool
) -> None:
    """Export a figure, its numbers, script or caption, or the schedule."""
    endings = TABLE_ENDINGS if schedule else ALL_SUFFIXES
    if kind and f".{kind}" not in endings:
        raise click.UsageError(f"the schedule is a table, and cannot be written as {kind}")
    out = output_to(output, (f".{kind}", "") if kind else endings, remakes=remakes(study, figure.get("name")))
    ending = out.ending or (f".{kind}" if kind else ".csv" if schedule else ".svg")
    if schedule:
        out.write(schedule_content(study, ending, groups=groups or None))
    else:
        out.write(render(figure_files.describe(study, groups=groups, **figure), ending))


_TALK_HELP = """An output that ends in .html opens in any browser, offline, with playback, hover and the sliders at
hand. One that ends in .pdf has a slide for each scene. A study without scenes is a talk of one."""


@click.command("talk", epilog=_TALK_HELP)
@study_argument
@output_option
def talk_command(study: Study, output: Path | None) -> None:
    """Write the scenes as one file, for people with nothing installed."""
    from reachlab.components.chrome.talk import api  # these import Dash
    from reachlab.components.runtime.session import Session

    out = output_to(output, api.SUFFIXES)
    with progress_bar("talk") as report:
        content = api.content_of(Session.of(study), out.ending or ".html", report=report)
    out.write(content)
