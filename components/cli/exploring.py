"""The commands `sweep` and `cohort`, which vary a study's values or its people."""

from dataclasses import replace
from pathlib import Path

import click

from reachlab.components.chrome.reports import remakes
from reachlab.components.cli.options import model_option, output_option, population_options, study_argument
from reachlab.components.cli.output import FIGURE_HELP, TABLE_OR_FIGURE, output_to
from reachlab.components.cli.terminal import progress_bar
from reachlab.components.pages.explore.report import explore_report
from reachlab.models.explore.api import cohorts_of, grid_of, populated, sweeping
from reachlab.models.explore.grids import run_sweep, table_of
from reachlab.models.explore.scores import SCORES
from reachlab.models.study.study import Study
from reachlab.models.study.view import Population


@click.command("sweep", epilog=FIGURE_HELP)
@study_argument
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME[=LOW:HIGH[:COUNT]]",
    help="A parameter, or block2_steps or block2_rotation; once or twice. By default, the study's own sweep.",
)
@click.option("--measure", type=click.Choice(list(SCORES), case_sensitive=False), help="What to give for each cell.")
@click.option("--block", type=int, help="The block to measure, from 1. By default the last that suits the measure.")
@model_option
@click.option("--group", help="The group's name. By default the selected one.")
@output_option
def sweep_command(
    study: Study,
    vary: tuple[str, ...],
    measure: str | None,
    block: int | None,
    model: str | None,
    group: str | None,
    output: Path | None,
) -> None:
    """Vary one or two things: CSV of the curves, or of a measure."""
    out = output_to(output, TABLE_OR_FIGURE, remakes=remakes(study, "sweep"))
    study = sweeping(study, *vary, measure=measure, block=block, model=model, group=group)
    with progress_bar("sweep") as report:
        found = run_sweep(grid_of(study), report)
    out.deliver(replace(explore_report(study, lambda: found), table=lambda: table_of(found, curves=measure is None)))


@click.command("cohort", epilog=FIGURE_HELP)
@study_argument
@population_options(Population().spread)
@model_option
@output_option
def cohort_command(
    study: Study, seed: int | None, model: str | None, output: Path | None, **population: str | None
) -> None:
    """Simulate participants: a data file, marked as simulated."""
    out = output_to(output, TABLE_OR_FIGURE, remakes=remakes(study, "cohort"))
    study = populated(study, model, seed, **population)
    with progress_bar("cohort") as report:
        cohorts = cohorts_of(study, report)
    out.deliver(explore_report(study, lambda: cohorts))
