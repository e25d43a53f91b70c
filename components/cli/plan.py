from pathlib import Path
from typing import Any

import click

from reachlab.components.cli.data_options import GivenData, reads_data
from reachlab.components.cli.options import json_option, output_option, population_options, study_argument
from reachlab.components.cli.output import FIGURE_HELP, REPORT, output_to
from reachlab.components.cli.progress import scheduler_option, working
from reachlab.components.export.plan_report import plan_text
from reachlab.components.figures.plan import power_figure
from reachlab.models.analysis.participants import Participants
from reachlab.models.explore.plans import plan
from reachlab.models.study.study import Study

_WINDOW_HELP = """Compare two groups' hand angles over these steps. Negative steps count from the end, and early is the
error at the start of the last block."""
_PLANNING_HELP = f"The SD of planning noise; {Participants.planning_noise:g} unless the study says otherwise."


@click.command("plan", epilog=f"The table has the power at each size. {FIGURE_HELP}")
@study_argument
@click.option(
    "--model", "models", multiple=True, help="A model's label or a learner; may repeat. By default the study's."
)
@click.option("--window", metavar="FIRST:LAST", help=_WINDOW_HELP)
@click.option("--parameter", metavar="NAME", help="Compare two groups in this parameter.")
@click.option("--group", "groups", multiple=True, help="Give it twice, for the groups to compare; the first two.")
@population_options(Participants.spread)
@click.option("--planning-noise", metavar="DEGREES", help=_PLANNING_HELP)
@click.option("--repeats", metavar="N", help="More make the answer surer; 40 unless the study says otherwise.")
@reads_data
@scheduler_option
@json_option
@output_option
def command(
    study: Study, data: GivenData, scheduler: str | None, as_json: bool, output: Path | None, **options: Any
) -> None:
    """Find how many participants a study needs.

    The question is which learner is true, unless a window or a parameter is given. With DATA, the simulated
    participants are like those in it.
    """
    out = output_to(output, REPORT, as_json=as_json)
    pilot = data.read() if data.paths or data.has_options else None
    with working(scheduler, study, sorted(options.items()), data.paths and data.fingerprint) as workers:
        result = plan(study, data=pilot, workers=workers, **options)
    data.saved.write(pilot.analysis if pilot else None)
    out.deliver(result.table, lambda: power_figure(result), lambda: plan_text(result), result.document)
