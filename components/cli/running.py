"""The commands `run`, `reach` and `task`: a study as it stands, done by its models or by people."""

from pathlib import Path
from typing import Any

import click

from reachlab.components.cli.options import output_option, schedule_options, study_argument
from reachlab.components.cli.output import TABLE, TABLE_HELP, output_to
from reachlab.components.cli.terminal import progress_bar, remark
from reachlab.components.export.task_file import task_page
from reachlab.components.figures.report import Report
from reachlab.models.kernels import PatientKernel
from reachlab.models.reach.table import reach
from reachlab.models.study.study import Study
from reachlab.models.task.layout import USUAL_PARTICIPANTS, left_out, to_be_done
from reachlab.models.trials.run import results_of


@click.command("run", epilog=TABLE_HELP)
@study_argument
@output_option
def run_command(study: Study, output: Path | None) -> None:
    """Simulate a study: CSV, a row per group, model and step."""
    PatientKernel.expect(sum(group.steps for group in study.groups) * len(study.models))
    out = output_to(output, TABLE)
    with progress_bar("simulating") as report:
        results = results_of(study, report)
    with progress_bar("writing") as report:
        out.write_table(results.parts(report), results.rows, results.plain_ascii)


@click.command("reach", epilog=TABLE_HELP)
@study_argument
@output_option
def reach_command(study: Study, output: Path | None) -> None:
    """Simulate a study's single reaches: CSV, a row per reach."""
    if not study.reaches:
        remark("reachlab: this study has no reaches; the preset vetter-wolpert-2000 has the paper's")
    output_to(output, TABLE).deliver(Report(table=lambda: reach(study)))


_TASK_HELP = """The output ends in .html. Each participant opens it, types their number and reaches with a mouse or a
trackpad. The number picks the group, sign and order that `reachlab schedule` gives it. At the end they save a CSV."""


@click.command("task", epilog=_TASK_HELP)
@study_argument
@schedule_options(f"Hold a schedule for each of N people a group; {USUAL_PARTICIPANTS} by default.")
@click.option("--short", is_flag=True, help="Take the short version of a long study: about 100 reaches or fewer.")
@output_option
def task_command(study: Study, groups: tuple[str, ...], short: bool, output: Path | None, **people: Any) -> None:
    """Write the experiment as one offline page, for people to do."""
    out, study = output_to(output, (".html",)), to_be_done(study, groups or None, short)
    out.write(task_page(study, **people))
    if unshown := left_out(study):
        remark(f"reachlab: warning: {unshown}")
