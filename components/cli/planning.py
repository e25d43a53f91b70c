"""The commands `plan` and `design`."""

from pathlib import Path
from typing import Any

import click

from reachlab.components.cli.options import (
    json_option,
    optional_study_argument,
    output_option,
    population_options,
    study_argument,
)
from reachlab.components.cli.output import FIGURE_HELP, JSON, PICTURES, REPORT, output_to
from reachlab.components.cli.progress import scheduler_option, working
from reachlab.components.cli.reading import GivenData, reads_data
from reachlab.components.cli.terminal import progress_bar, remark
from reachlab.components.pages.plan.design_report import advice, blocks_in_words, design_report, needed_in_words
from reachlab.components.pages.plan.power_report import power_report
from reachlab.models.plan.api import plan, window_ends
from reachlab.models.plan.assumptions import PLANNING_NOISE
from reachlab.models.plan.design.api import design
from reachlab.models.plan.design.limits import KINDS, MAX_STEPS, USUAL_KINDS
from reachlab.models.study.files import write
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
def plan_command(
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


_DESIGN_HELP = (
    "The output is a study whose first group is the design; with .pdf, .svg or .png it is the figure. "
    "The design is compared with a lane of STUDY, or without one with rebound, scaled to the same limits."
)


@click.command("design", epilog=_DESIGN_HELP)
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
def design_command(study: Study | None, output: Path | None, power: bool, **options: Any) -> None:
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
