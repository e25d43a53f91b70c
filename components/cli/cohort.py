from pathlib import Path

import click

from reachlab.components.chrome.reports import remakes
from reachlab.components.cli.options import model_option, output_option, population_options, study_argument
from reachlab.components.cli.output import FIGURE_HELP, TABLE_OR_FIGURE, output_to
from reachlab.components.cli.terminal import progress_bar
from reachlab.components.pages.explore.report import explore_report
from reachlab.models.explore.api import cohorts_of, populated
from reachlab.models.study.study import Study
from reachlab.models.study.view import Population


@click.command("cohort", epilog=FIGURE_HELP)
@study_argument
@population_options(Population().spread)
@model_option
@output_option
def command(study: Study, seed: int | None, model: str | None, output: Path | None, **population: str | None) -> None:
    """Simulate participants: a data file, marked as simulated."""
    out = output_to(output, TABLE_OR_FIGURE, remakes=remakes(study, "cohort"))
    study = populated(study, model, seed, **population)
    with progress_bar("cohort") as report:
        cohorts = cohorts_of(study, report)
    out.deliver(explore_report(study, lambda: cohorts))
