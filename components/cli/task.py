from pathlib import Path
from typing import Any

import click

from reachlab.components.cli.options import output_option, schedule_options, study_argument
from reachlab.components.cli.output import output_to
from reachlab.components.cli.terminal import remark
from reachlab.components.export.task_file import task_page
from reachlab.models.study.study import Study
from reachlab.models.task.layout import USUAL_PARTICIPANTS, left_out, to_be_done

_EPILOG = """The output ends in .html. Each participant opens it, types their number and reaches with a mouse or a
trackpad. The number picks the group, sign and order that `reachlab schedule` gives it. At the end they save a CSV."""


@click.command("task", epilog=_EPILOG)
@study_argument
@schedule_options(f"Hold a schedule for each of N people a group; {USUAL_PARTICIPANTS} by default.")
@click.option("--short", is_flag=True, help="Take the short version of a long study: about 100 reaches or fewer.")
@output_option
def command(study: Study, groups: tuple[str, ...], short: bool, output: Path | None, **people: Any) -> None:
    """Write the experiment as one offline page, for people to do."""
    out, study = output_to(output, (".html",)), to_be_done(study, groups or None, short)
    out.write(task_page(study, **people))
    if unshown := left_out(study):
        remark(f"reachlab: warning: {unshown}")
