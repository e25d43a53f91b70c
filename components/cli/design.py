from pathlib import Path
from typing import Any

import click

from reachlab.components.cli.options import optional_study_argument, output_option
from reachlab.components.cli.output import JSON, PICTURES, output_to
from reachlab.components.cli.terminal import progress_bar, remark
from reachlab.components.pages.plan.design_report import advice, blocks_in_words, design_report, needed_in_words
from reachlab.models.plan.design.api import design
from reachlab.models.plan.design.limits import KINDS, MAX_STEPS, USUAL_KINDS
from reachlab.models.study.files import write
from reachlab.models.study.study import Study

_EPILOG = (
    "The output is a study whose first group is the design; with .pdf, .svg or .png it is the figure. "
    "The design is compared with a lane of STUDY, or without one with rebound, scaled to the same limits."
)


@click.command("design", epilog=_EPILOG)
@optional_study_argument
@click.option("--model", "models", multiple=True, help="A model's label or a learner; give two, or take the study's.")
@click.option("--steps", metavar="N", help=f"Up to {MAX_STEPS:,}. By default the lane's.")
@click.option(
    "--max-rotation",
    metavar="SIZE",
    help="The largest perturbation or clamp, in the study's unit; 30°, or its usual one.",
)
@click.option(
    "--allow", metavar="KINDS", multiple=True,
    help=f"Any of {', '.join(KINDS)}, with commas between. By default {', '.join(USUAL_KINDS)}. "
    "A force field has field, null and channel.",
)  # fmt: skip
@click.option("--blocks", metavar="N", help="The most blocks; 6.")
@click.option("--group", help="The study's lane to improve on. By default the selected one.")
@click.option("--change", metavar="NUMBERS", multiple=True, help="Only these blocks of the lane may change, as in 3,4.")
@click.option("--seed", type=int, help="By default the study's.")
@click.option("--power/--no-power", default=True, help="Whether to simulate the participants that each lane needs.")
@output_option
def command(study: Study | None, output: Path | None, power: bool, **options: Any) -> None:
    """Search for the schedule that best tells two learners apart."""
    out = output_to(output, (*JSON, *PICTURES))
    with progress_bar("searching") as show:
        found = design(study=study, progress=show, **{key: value for key, value in options.items() if value != ()})
    if out.ending in PICTURES:
        out.deliver(design_report(found))
    else:
        out.write(write(found.study))
    schedule = f"{found.headline} {found.direction}\n{blocks_in_words(found.group)}"
    if not power:
        remark(schedule)
        return
    from reachlab.models.plan.assumptions import people_of  # these import pandas
    from reachlab.models.plan.result import people_in_words

    whose = study or found.study
    people = people_of(whose, whose.view.plan)
    with progress_bar("simulating studies") as show:
        needed = found.needed(people, show)
    remark(f"{advice(found, needed)}\n{needed_in_words(found, needed)} {people_in_words(people, whose)}\n{schedule}")
