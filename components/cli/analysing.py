"""The commands `summary` and `fit`, which analyse users' data."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from reachlab.components.chrome.figure_files import describe
from reachlab.components.chrome.reports import report_of
from reachlab.components.cli.figure_options import figure_options, figure_output, window_option, write_figure
from reachlab.components.cli.options import json_option, output_option
from reachlab.components.cli.output import FIGURE_HELP, JSON, REPORT, note_inputs, output_to
from reachlab.components.cli.progress import scheduler_option, working
from reachlab.components.cli.reading import GivenData, pairs, reads_data
from reachlab.components.cli.terminal import remark
from reachlab.components.pages.fit.figures.participants import A_SHEET
from reachlab.models.data.options import flags_of
from reachlab.models.data.questions import Question
from reachlab.models.data.summaries.summary import comparing_in, recorded_summary
from reachlab.models.data.summaries.windows import Window
from reachlab.models.errors import InputError
from reachlab.models.fit import api
from reachlab.models.outputs import same_file
from reachlab.models.presets.loading import load
from reachlab.models.study.files import SUFFIXES, write
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study


@click.command("summary", epilog=f"The table has a row for each window and participant. {FIGURE_HELP}")
@window_option("A stretch of trials; may repeat. By default, the usual ones for the schedule.")
@click.option("--of", metavar="COLUMN", help="Measure this column, such as aim_report or a reaction time.")
@click.option("--change/--no-change", default=None, help="Take the measure's change from the trial before.")
@click.option("--split", metavar="COLUMN", help="Split each window by this column, or by previous:COLUMN.")
@click.option(
    "--of-sign", type=click.Choice(["flip", "keep"], case_sensitive=False),
    help="Whether the measured column turns with the participants who were flipped.",
)  # fmt: skip
@click.option("--statistics", is_flag=True, help="Write the table of means and tests, not that of participants.")
@figure_options("Write this figure: windows, splits, means, targets, participants or results.")
@reads_data
@json_option
@output_option
def summary_command(
    data: GivenData, windows: list[Window] | None, statistics: bool, figure: dict[str, Any], as_json: bool,
    output: Path | None, **comparing: Any,
) -> None:  # fmt: skip
    """Compare groups and conditions in windows of trials, and list the participants who stand out."""
    out = figure_output(output, as_json) if figure else output_to(output, REPORT, as_json=as_json)
    read = data.read(needs_schedule=False, averaged=True)
    try:
        summary = recorded_summary(read, comparing_in(read.analysis or data.analysis, **comparing), windows)
    except Question as question:
        raise InputError(question.worded(flags_of)) from None
    if figure.get("name") == "participants" and len(summary.data.participants) > A_SHEET:
        remark(f"This sheet holds the first {A_SHEET}; --figure participants-2 gives the next.")
    if figure:
        write_figure(describe(summary, **figure), out, data.saved)
        return
    data.saved.write(summary.data.analysis)
    report = report_of(summary)
    out.deliver(replace(report, table=summary.statistics, text=None) if statistics else report)


_MODEL_HELP = """A learner, or observer; may repeat. By default two_rate. For typed equations, give a study file, all of
whose models are then fitted, or a model's label in the study of --schedule."""


def _models(names: tuple[str, ...], schedule: Study | None) -> list[str | Model]:
    typed = {model.label: model for model in schedule.models if model.equations} if schedule else {}
    found: list[str | Model] = []
    for name in names:
        if Path(name).suffix.lower() in SUFFIXES:
            note_inputs([Path(name)])
            found += load(Path(name)).models
        else:
            found.append(typed.get(name, name))
    return found


def _setting(text: str) -> Any:
    return text.split(":") if ":" in text else {"true": True, "false": False}.get(text.lower(), text.lower())


@click.command("fit", epilog=f"The table has a row for each fit. {FIGURE_HELP}")
@click.option("--model", "models", multiple=True, help=_MODEL_HELP)
@click.option("--contrasts", is_flag=True, help="Fit the nine contrasts of Krakauer et al. 2006, in place of DATA.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", callback=pairs,
              help="Fix a parameter; NAME=LOW:HIGH bounds it, and NAME=free frees it.")  # fmt: skip
@click.option("--only", metavar="NAME,NAME", help="Free just these parameters.")
@click.option("--method", type=click.Choice(["population", "mean"], case_sensitive=False),
              help="One mixed-effects fit of everyone (the default), or least squares on the mean.")  # fmt: skip
@click.option("--each", "by", flag_value="participant", help="Give a row for each participant.")
@click.option("--by-group", "by", flag_value="group", help="Fit each group's mean, not all the means jointly.")
@click.option("--bootstrap", metavar="N", help="Fit the mean, with 95% intervals from N resamples of the participants.")
@click.option("--folds", metavar="N", help="Fit the mean, with N folds of held-out participants; 5 if compared.")
@click.option("--starts", metavar="N", help="How many starting points the search tries; 10.")
@click.option("--seed", metavar="N", help="The seed of the starts and the resamples; 0.")
@figure_options("Write a figure or table: means, results (for a paper), parameters… A wrong name lists them all.")
@window_option("A window of the results figure; may repeat. By default, the usual ones for the schedule.")
@reads_data
@click.option("--save-study", type=click.Path(dir_okay=False, path_type=Path), help="Also save the fit as a study.")
@scheduler_option
@json_option
@output_option
def fit_command(
    data: GivenData, contrasts: bool, scheduler: str | None, as_json: bool, output: Path | None,
    save_study: Path | None, figure: dict[str, Any], windows: list[Window] | None, **options: Any,
) -> None:  # fmt: skip
    """Fit learners to data, and compare them."""
    if contrasts == bool(data.paths):
        raise InputError("give either a data file or --contrasts")
    options["models"] = _models(options["models"], data.analysis.schedule)
    figure |= {"windows": windows} if windows else {}
    out = figure_output(output, as_json) if figure else output_to(output, REPORT, as_json=as_json)
    study_out = output_to(save_study, JSON)
    if output and save_study and same_file(output, save_study):
        raise InputError(f"-o and --save-study both name {output}; give each a file of its own")
    given = {key: value for key, value in options.items() if value}
    models, only = given.pop("models", ()), given.pop("only", None)
    parameters = {name: _setting(text) for name, text in given.pop("settings", {}).items()}
    only = only and [name.strip() for name in only.split(",")]

    result: Any
    if contrasts:
        if data.has_options or given.keys() - {"starts", "seed"} or len(models) > 1:
            raise InputError("--contrasts takes one --model, and of the rest only --set, --only, --starts and --seed")
        with working(scheduler, options) as workers:
            result = api.fit_contrasts((*models, "gated")[0], parameters, only=only, workers=workers, **given)
    else:
        read = data.read()
        with working(scheduler, data.fingerprint, sorted(options.items())) as workers:
            result = api.fit(read, models, parameters, only=only, workers=workers, analysis=read.analysis, **given)
        for note in result.data.notes[len(read.notes) :]:
            remark(note)

    if save_study:
        study_out.write(write(result.study()))
    if figure:
        write_figure(describe(result, **figure), out, data.saved)
        return
    data.saved.write(None if contrasts else result.data.analysis)
    out.deliver(report_of(result))
