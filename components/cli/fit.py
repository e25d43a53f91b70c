import hashlib
from pathlib import Path
from typing import Any

import click

from reachlab.components.cli.fitting import json_option, report, scheduler_option, working
from reachlab.components.cli.options import emit, output_option
from reachlab.components.export.fit_report import fit_text
from reachlab.components.figures.fit import result_figure
from reachlab.models.data.questions import Reading
from reachlab.models.data.tables import content_of, table_of
from reachlab.models.errors import InputError, quoted
from reachlab.models.fitting import api
from reachlab.models.presets.loading import load
from reachlab.models.study.edits.places import changed
from reachlab.models.study.files import write


def _pairs(_context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for text in (text for text in given if "=" not in text):
        raise InputError(f"{option.opts[0]} takes {option.metavar}, not {quoted(text)}")
    return {name.strip(): value.strip() for name, _, value in (text.rpartition("=") for text in given)}


def _span(_context: click.Context, _option: click.Parameter, text: str | None) -> list[str] | None:
    if text is not None and text.count(":") != 1:
        raise InputError(f"--baseline takes FIRST:LAST, such as 33:64, not {quoted(text)}")
    return None if text is None else text.split(":")


def _setting(text: str) -> Any:
    return text.split(":") if ":" in text else {"true": True, "false": False}.get(text.lower(), text.lower())


def _choice(*words: str) -> click.Choice:
    return click.Choice(words, case_sensitive=False)


@click.command("fit", epilog="An output that ends in .csv gets a row for each fit, and .pdf, .svg or .png the figure.")
@click.argument("data", required=False)
@click.option("--model", "models", multiple=True, help="A learner, or observer; may repeat. By default two_rate.")
@click.option("--contrasts", is_flag=True, help="Fit the nine contrasts of Krakauer et al. 2006, in place of DATA.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", callback=_pairs,
              help="Fix a parameter; NAME=LOW:HIGH bounds it, and NAME=free frees it.")  # fmt: skip
@click.option("--only", metavar="NAME,NAME", help="Free just these parameters.")
@click.option("--each", "by", flag_value="participant", help="Fit each participant, not the mean.")
@click.option("--by-group", "by", flag_value="group", help="Fit each group, not all of them jointly.")
@click.option("--bootstrap", metavar="N", help="Give 95% intervals from N resamples of the participants.")
@click.option("--folds", metavar="N", help="Of held-out participants; 5 when models are compared.")
@click.option("--starts", metavar="N", help="Of the search; 10.")
@click.option("--seed", metavar="N", help="For the starts and the resamples; 0.")
@click.option("--schedule", metavar="STUDY", help="Take the schedule from this study, not from the file.")
@click.option("--lane", metavar="GROUP", help="Which of that study's groups.")
@click.option("--sheet", metavar="NAME", help="Which sheet of a workbook, or matrix of a MATLAB file.")
@click.option("--column", "columns", multiple=True, metavar="NAME=ROLE", callback=_pairs,
              help="Say what a column is: hand, participant, group, trial, rotation, ignore, …")  # fmt: skip
@click.option(
    "--baseline", metavar="FIRST:LAST", callback=_span, help="Subtract each participant's mean of these trials."
)
@click.option("--outliers", metavar="SD", help="Drop values this far from their trial's mean.")
@click.option("--cycle", metavar="N", help="Average every N trials into one step.")
@click.option("--clamp-code", metavar="NUMBER", help="A rotation that stands for a clamp at 0°.")
@click.option("--missing-code", metavar="NUMBER", help="A hand angle that stands for a missing reach, or none.")
@click.option("--blanks", type=_choice("clamp", "zero", "previous"), help="What a missing rotation means.")
@click.option("--sign", type=_choice("flip", "keep"), help="For values that run with the rotation.")
@click.option("--units", type=_choice("degrees", "radians"), help="For values that look like radians.")
@click.option("--mirrored", type=_choice("flip", "keep"), help="For participants with mirrored schedules.")
@click.option("--duplicates", type=_choice("first", "mean", "order"), help="For a trial that comes twice.")
@click.option("--save-study", type=click.Path(dir_okay=False, path_type=Path), help="Also save the fit as a study.")
@scheduler_option
@json_option
@output_option
def command(
    data: str | None, contrasts: bool, scheduler: str | None, as_json: bool, output: Path | None,
    save_study: Path | None, **options: Any,
) -> None:  # fmt: skip
    """Fit learners to a data file, and compare them."""
    if contrasts == (data is not None):
        raise InputError("give either a data file or --contrasts")
    given = {key: value for key, value in options.items() if value}
    models, only = given.pop("models", ()), given.pop("only", None)
    parameters = {name: _setting(text) for name, text in given.pop("settings", {}).items()}
    only = only and [name.strip() for name in only.split(",")]

    result: Any
    if data is None:
        if given.keys() - {"starts", "seed"} or len(models) > 1:
            raise InputError("--contrasts takes one --model, and of the rest only --set, --only, --starts and --seed")
        with working(scheduler, options) as workers:
            result = api.fit_contrasts((*models, "gated")[0], parameters, only=only, workers=workers, **given)
    else:
        study = load(given.pop("schedule")) if "schedule" in given else None
        reading = changed(Reading(), **{key: given.pop(key) for key in Reading.model_fields if key in given})
        content = content_of(data)
        read = api.read_table(table_of(content, reading.sheet), reading, study)
        with working(scheduler, hashlib.sha256(content).hexdigest(), study, sorted(options.items())) as workers:
            result = api.fit(read, models, parameters, only=only, workers=workers, **given)
        for note in read.notes:
            click.echo(note, err=True)

    if save_study:
        emit(write(result.study()), save_study)
    report(result, fit_text, result_figure, as_json, output)
