from pathlib import Path
from typing import Any

import click

from reachlab.components.cli.options import json_option, output_option, population_options, study_argument
from reachlab.components.cli.output import FIGURE_HELP, REPORT, output_to
from reachlab.components.cli.progress import scheduler_option, working
from reachlab.components.export.plan_report import plan_text
from reachlab.components.figures.plan import power_figure
from reachlab.models.explore.plans import plan
from reachlab.models.study.study import Study


@click.command("plan", epilog=f"The table has the power at each size. {FIGURE_HELP}")
@study_argument
@click.option(
    "--model", "models", multiple=True, help="A model's label or a learner; may repeat. By default the study's."
)
@population_options
@click.option("--repeats", metavar="N", help="Simulated studies for each learner; 40 unless the study says otherwise.")
@scheduler_option
@json_option
@output_option
def command(study: Study, scheduler: str | None, as_json: bool, output: Path | None, **options: Any) -> None:
    """Plan a study on simulated cohorts: recovery, confusion and power."""
    out = output_to(output, REPORT, as_json=as_json)
    with working(scheduler, study, sorted(options.items())) as workers:
        result = plan(study, workers=workers, **options)
    out.deliver(result.table, lambda: power_figure(result), lambda: plan_text(result), result.document)
