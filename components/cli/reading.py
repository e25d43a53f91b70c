"""The options that say how data is read, and the command `data`, which shows what was understood."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import Any

import click

from reachlab.components.cli.options import output_option
from reachlab.components.cli.output import TABLE, TABLE_HELP, note_inputs, output_to
from reachlab.components.cli.terminal import remark
from reachlab.components.export.openmotor_files import openmotor_content
from reachlab.components.figures.report import Report
from reachlab.models.data.analysis import Analysis, AnalysisFile, analysis_from, choices_in_words
from reachlab.models.data.api import read_files, with_measure_files
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.formats.files import File, files_at, paths_in
from reachlab.models.data.interpretation import lines_as_read, offers_for
from reachlab.models.data.options import Reading, flags_of
from reachlab.models.data.questions import Unanswered
from reachlab.models.data.recordings import Data
from reachlab.models.data.writing import tidy_table
from reachlab.models.errors import InputError, quoted
from reachlab.models.outputs import same_file
from reachlab.models.presets.loading import load


@dataclass(frozen=True)
class GivenData:
    """The data that a command was given, and how to read it."""

    paths: tuple[Path, ...]
    analysis: Analysis
    """That of --analysis, with the other options over it."""
    saved: AnalysisFile
    """Where --save-analysis writes. A command ends by giving it the record that its result has."""

    @property
    def has_options(self) -> bool:
        return self.analysis != Analysis() or self.saved.destination is not None

    @property
    def fingerprint(self) -> str:
        """Differs whenever the files or any choice of the analysis do."""
        digests = [(file.name, hashlib.sha256(file.content).hexdigest()) for file in self._files]
        return hashlib.sha256(repr((self.analysis, digests)).encode()).hexdigest()

    def read(self, needs_schedule: bool = True, averaged: bool = False) -> Data | Endpoints:
        """The data. Its design and its notes go to standard error."""
        try:
            data = read_files(self._files, self.paths, self.analysis, needs_schedule, averaged)
        except Unanswered as questions:
            raise InputError(questions.worded(flags_of)) from None
        for line in (*lines_as_read(data), *data.notes):
            remark(line)
        for offer in offers_for(data, self.analysis.reading):
            remark(f"If you like: {offer.worded(flags_of)}.")
        return data

    @cached_property
    def _files(self) -> list[File]:
        if not self.paths:
            raise InputError("give DATA: one or more files of reaches, a folder or a zip")
        return files_at(self.paths)


def pairs(_context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    """The callback of a repeated NAME=VALUE option."""
    for text in given:
        if "=" not in text:
            raise InputError(f"{option.opts[0]} takes {option.metavar}, not {quoted(text)}")
    return {name.strip(): value.strip() for name, _, value in (text.rpartition("=") for text in given)}


def _span(_context: click.Context, _option: click.Parameter, text: str | None) -> list[str] | None:
    if text is not None and text.count(":") != 1:
        raise InputError(f"--baseline takes FIRST:LAST, such as 33:64, not {quoted(text)}")
    return None if text is None else text.split(":")


def _choice(flag: str, words: str, meaning: str) -> Callable:
    return click.option(flag, type=click.Choice(words.split(), case_sensitive=False), help=meaning)


_OPTIONS = (
    click.argument("paths", metavar="DATA...", nargs=-1, type=click.Path(path_type=Path)),
    click.option("--analysis", metavar="FILE", help="Choose all as this saved analysis did. Other options win."),
    click.option("--save-analysis", metavar="FILE", help="Also save all that was chosen, as .json. It holds no reach."),
    click.option("--schedule", metavar="STUDY", help="Take the schedule from this study, not from the file."),
    click.option("--lane", metavar="GROUP", help="Which of that study's groups."),
    click.option("--paradigm", metavar="NAME", help="rotation, force_field, or your own as JSON."),
    click.option("--aims", metavar="FILE", help="The same people's aim reports, one for each trial."),
    click.option("--probes", metavar="FILE", help="Their reaches without a cursor or aiming, one for each trial."),
    click.option("--aims-from", metavar="TRIAL", help="Where the aim reports begin, if they are fewer or more."),
    click.option("--probes-from", metavar="TRIAL", help="Where the probes begin, if they are fewer or more."),
    click.option(
        "--file", "files", multiple=True, metavar="NAME=WHAT", callback=pairs, help="read or ignore an unusual file."
    ),
    click.option("--experiment", metavar="NAME", help="Which experiment of an OpenMotor set."),
    _choice("--authors-exclusions", "follow ignore", "Whether what that set's authors excluded is left out."),
    click.option("--sheet", metavar="NAME", help="Which sheet, MATLAB variable, R object or file; or all."),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="NAME=ROLE",
        callback=pairs,
        help="Say what a column is: hand, participant, group, trial, rotation, target, ignore, …",
    ),
    _choice("--others", "ignore", "No column without a role is part of the schedule."),
    _choice("--groups", "names none", "Whether names such as control_01 give the groups."),
    _choice("--empty-rows", "keep skip", "Whether rows with neither a reach nor a rotation are trials."),
    _choice("--returns", "skip turn keep", "For every second reach, if it points the opposite way."),
    _choice("--trials-in", "rows columns", "Which way a matrix lies."),
    click.option("--order", metavar="PART,PART", help="The order in which each participant's files were run."),
    click.option(
        "--trial-types",
        multiple=True,
        metavar="LABELS",
        help="Such as 'type: probe=hidden, 2=channel'; or full, clamp, no_aim, skip.",
    ),
    _choice("--angles", "hand absolute error", "The hand from the target or in the room, or the cursor's error."),
    click.option("--target", metavar="DEGREES", help="The only target, for values that are directions in the room."),
    click.option("--targets", metavar="LABELS", help="Numbered targets' directions, such as 'target: 1=-20, 2=20'."),
    _choice("--units", "degrees radians percent", "For values that look like radians, or an index in percent."),
    click.option(
        "--field-size", metavar="NUMBER", help="The value that counts as a field of 1; by default the largest."
    ),
    _choice("--time-unit", "s ms", "Of the column of times."),
    click.option("--clamp-code", metavar="NUMBER", help="A rotation that stands for a clamp at 0°."),
    click.option("--missing-code", metavar="NUMBER", help="A hand angle that stands for a missing reach, or none."),
    _choice("--blanks", "clamp zero previous", "What a missing rotation means."),
    _choice("--duplicates", "first mean order blocks people", "For trial numbers that repeat."),
    _choice("--sign", "flip keep", "For values that run with the rotation."),
    _choice("--overshoot", "clamp keep", "For a rotation that the hand goes well past."),
    _choice("--mirrored", "flip overall keep", "For participants with mirrored schedules."),
    _choice("--unseen", "no_aim", "Trials without a cursor were probes without aiming."),
    click.option("--exclude", multiple=True, metavar="ID", help="Leave out this participant; may repeat."),
    click.option("--beyond", metavar="SIZE", help="Drop reaches further than this from the target."),
    click.option(
        "--baseline", metavar="FIRST:LAST", callback=_span, help="Subtract each participant's mean of these trials."
    ),
    _choice("--baseline-by", "target", "Take a baseline for each target."),
    click.option("--outliers", metavar="SD", help="Drop values this far from their trial's mean."),
    click.option("--outlier-window", metavar="N", help="Judge them by each one's own moving average of N reaches."),
    click.option("--cycle", metavar="N", help="Average every N trials into one step."),
)


def reads_data(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command DATA and the reading options. It receives them all as `data`, a GivenData."""

    @wraps(command)
    def gathered(
        paths: tuple[Path, ...], schedule: str | None, analysis: str | None, save_analysis: str | None, **others: Any
    ) -> None:
        said = {key: value for key in Reading.model_fields if (value := others.pop(key))}
        before = analysis_from(analysis)
        given, said = with_measure_files(paths, said, before.reading)
        inputs = [*paths_in(given), *([Path(schedule)] if schedule else [])]
        note_inputs([*inputs, *([Path(analysis)] if analysis else [])])
        for name in ("output", "save_study"):
            if save_analysis and others.get(name) and same_file(save_analysis, others[name]):
                raise InputError(f"two outputs are named {save_analysis}; give each a file of its own")
        if chosen := choices_in_words(before):
            remark(f"{analysis} chooses, unless an option says otherwise: {'; '.join(chosen)}.")
        chosen_now = before.with_options(load(schedule) if schedule else None, **said)
        command(data=GivenData(tuple(given), chosen_now, AnalysisFile(save_analysis, inputs)), **others)

    for option in reversed(_OPTIONS):
        gathered = option(gathered)
    return gathered


@click.command("data", epilog=f"DATA is one or more files, a folder or a zip. {TABLE_HELP}")
@click.option(
    "--format", "layout", type=click.Choice(["reachlab", "openmotor"], case_sensitive=False), default="reachlab",
    help="Whose columns. With openmotor, an output that ends in .zip is a whole set.",
)  # fmt: skip
@reads_data
@output_option
def data_command(data: GivenData, layout: str, output: Path | None) -> None:
    """Show data as it was understood: CSV, a row per participant and trial."""
    out = output_to(output, (*TABLE, ".zip") if layout == "openmotor" else TABLE)
    read = data.read(needs_schedule=False)
    if layout == "openmotor":
        out.write(openmotor_content(read, out.destination.path.stem if out.destination else "reachlab", out.ending))
    else:
        out.deliver(Report(table=lambda: tidy_table(read)))
    data.saved.write(read.analysis)
