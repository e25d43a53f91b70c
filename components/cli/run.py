from pathlib import Path

import click

from reachlab.components.cli.options import output_option, study_argument
from reachlab.components.cli.output import TABLE, TABLE_HELP, output_to
from reachlab.components.cli.terminal import progress_bar
from reachlab.models.kernels import PatientKernel
from reachlab.models.study.study import Study
from reachlab.models.trials.run import results_of


@click.command("run", epilog=TABLE_HELP)
@study_argument
@output_option
def command(study: Study, output: Path | None) -> None:
    """Simulate a study: CSV, a row per group, model and step."""
    PatientKernel.expect(sum(group.steps for group in study.groups) * len(study.models))
    out = output_to(output, TABLE)
    with progress_bar("simulating") as report:
        results = results_of(study, report)
    with progress_bar("writing") as report:
        out.write_table(results.parts(report), results.rows, results.plain_ascii)
