from pathlib import Path
from typing import Any

import click

from reachlab.components.cli.data_options import GivenData, reads_data
from reachlab.components.cli.options import json_option, output_option, population_options, study_argument
from reachlab.components.cli.output import FIGURE_HELP, REPORT, output_to
from reachlab.components.cli.progress import scheduler_option, working
from reachlab.components.pages.plan.power_report import power_report
from reachlab.models.plan.api import plan, window_ends
from reachlab.models.plan.assumptions import PLANNING_NOISE
from reachlab.models.study.study import Study
from reachlab.models.study.view import Population

_WINDOW_HELP = """Compare two groups over these steps; given twice, compare two windows of the same people. Negative
steps count from the end, and early is the error at the start of the last block."""
_RATIO_HELP = "The effect: the second as a multiple of the first, in a parameter (rate=0.7) or in the window (0.7)."
_DIFFERENCE_HELP = (
    "The effect: the first minus the second, in the window (5, in the study's unit) or a parameter (rate=0.02)."
)
_PLANNING_HELP = f"The SD of planning noise; {PLANNING_NOISE:g}°, or as much in the study's unit."


@click.command("plan", epilog=f"The table has the power at each size. {FIGURE_HELP}")
@study_argument
@click.option(
    "--model", "models", multiple=True, help="A model's label or a learner; may repeat. By default the study's."
)
@click.option("--window", metavar="FIRST:LAST", multiple=True, help=_WINDOW_HELP)
@click.option("--parameter", metavar="NAME", help="Compare two groups in this parameter.")
@click.option("--ratio", metavar="[NAME=]RATIO", help=_RATIO_HELP)
@click.option("--difference", metavar="[NAME=]SIZE", help=_DIFFERENCE_HELP)
@click.option("--group", "groups", multiple=True, help="Give it twice, for the groups to compare; the first two.")
@population_options(Population().spread)
@click.option("--planning-noise", metavar="SD", help=_PLANNING_HELP)
@click.option("--repeats", metavar="N", help="More make the answer surer; 40 unless the study says otherwise.")
@reads_data
@scheduler_option
@json_option
@output_option
def command(
    study: Study, data: GivenData, scheduler: str | None, as_json: bool, output: Path | None, **options: Any
) -> None:
    """Find how many participants a study needs.

    The question is which learner is true, unless a window, a parameter or an effect is given. DATA is a pilot,
    which gives the scatter, and the effect unless you state one.
    """
    out = output_to(output, REPORT, as_json=as_json)
    options["window"] = [window_ends(each) for each in options["window"]] or None
    pilot = data.read() if data.paths or data.has_options else None
    with working(scheduler, study, sorted(options.items()), data.paths and data.fingerprint) as workers:
        result = plan(study, data=pilot, workers=workers, **options)
    data.saved.write(pilot.analysis if pilot else None)
    out.deliver(power_report(result))
