"""The argument and the options that several commands take."""

from collections.abc import Callable
from pathlib import Path

import click

from reachlab.components.cli.output import note_inputs
from reachlab.models.presets.loading import load
from reachlab.models.study.study import Study

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
_SCHEDULES = (".csv", ".tsv", ".xlsx", ".zip")


def _load_study(_context: click.Context, _parameter: click.Parameter, source: str | None) -> Study | None:
    if source is None:
        return None
    if Path(source).expanduser().is_file():
        note_inputs([Path(source)])
        if Path(source).suffix.lower() in _SCHEDULES:
            from reachlab.models.data.schedules.reading import read_schedule

            return read_schedule(source)
    return load(source)


study_argument = click.argument("study", callback=_load_study)
optional_study_argument = click.argument("study", required=False, callback=_load_study)
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Write here, not to standard output. The ending gives the format.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print everything as JSON.")
model_option = click.option(
    "--model", help="A model's label in the study, or any learner. By default the selected one."
)


def population_options(spread: float) -> Decorator:
    """The options that describe simulated participants, who usually have this spread."""
    unless = "unless the study says otherwise."
    return _together(
        click.option("-n", "--participants", metavar="N", help=f"Participants in each group; 20 {unless}"),
        click.option("--noise", metavar="SD", help=f"The SD of motor noise, in the study's unit; 3° {unless}"),
        click.option("--spread", metavar="SD", help=f"The SD of people's parameters in log odds; {spread:g} {unless}"),
        click.option("--seed", type=int, help="By default the study's."),
    )


def schedule_options(participants_help: str) -> Decorator:
    """The options that say who gets which schedule."""
    signs, only = "Give every second participant the opposite signs.", "Write only this group; may be repeated."
    return _together(
        click.option("-n", "--participants", metavar="N", help=participants_help),
        click.option("--seed", metavar="N", help="Of the participants' orders and draws. By default the study's."),
        click.option("--counterbalance/--no-counterbalance", default=True, help=signs),
        click.option("--group", "groups", multiple=True, metavar="NAME", help=f"{only} By default all."),
    )


def _together(*options: Decorator) -> Decorator:
    def with_options(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return with_options
