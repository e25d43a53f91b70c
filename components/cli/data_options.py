"""DATA and the options for reading it, which every command that reads data shares."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import Any

import click

from reachlab.components.cli.output import note_inputs
from reachlab.components.cli.terminal import remark
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.formats.files import File, files_at, paths_in
from reachlab.models.data.formats.opening import contents_of
from reachlab.models.data.interpretation import interpret
from reachlab.models.data.options import Reading, flags_of
from reachlab.models.data.questions import Unanswered
from reachlab.models.data.recordings import Data
from reachlab.models.errors import InputError, quoted
from reachlab.models.presets.loading import load
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study


@dataclass(frozen=True)
class GivenData:
    """The data that a command was given, and how to read it."""

    paths: tuple[Path, ...]
    reading: Reading
    schedule: str | None
    """The file or preset whose lanes take the place of the data's own schedule."""

    @property
    def has_options(self) -> bool:
        return self.reading != Reading() or self.schedule is not None

    @property
    def inputs(self) -> list[Path]:
        """Every file that is read, so that no output replaces one."""
        return [*paths_in(self.paths), *([Path(self.schedule)] if self.schedule else [])]

    @property
    def fingerprint(self) -> str:
        """Differs whenever the files, the options or the schedule do."""
        digests = [(file.name, hashlib.sha256(file.content).hexdigest()) for file in self._files]
        return hashlib.sha256(repr((self.reading, self.study, digests)).encode()).hexdigest()

    def read(self, needs_schedule: bool = True, averaged: bool = False) -> Data | Endpoints:
        """The data. Its notes go to standard error."""
        contents = contents_of(self._files)
        found = interpret(contents, self.reading, self.study, needs_schedule=needs_schedule, averaged=averaged)
        if found.questions:
            raise InputError(Unanswered(found.questions, found.problem).worded(flags_of))
        data = found.settled()
        for note in data.notes:
            remark(note)
        return data

    @cached_property
    def _files(self) -> list[File]:
        if not self.paths:
            raise InputError("give DATA: one or more files of reaches, a folder or a zip")
        return files_at(self.paths)

    @cached_property
    def study(self) -> Study | None:
        return load(self.schedule) if self.schedule else None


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
    click.option("--schedule", metavar="STUDY", help="Take the schedule from this study, not from the file."),
    click.option("--lane", metavar="GROUP", help="Which of that study's groups."),
    click.option("--sheet", metavar="NAME", help="Which sheet, MATLAB variable, R object or file; or all."),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="NAME=ROLE",
        callback=pairs,
        help="Say what a column is: hand, participant, group, trial, rotation, target, ignore, …",
    ),
    _choice("--trials-in", "rows columns", "Which way a matrix lies."),
    click.option("--order", metavar="PART,PART", help="The order in which each participant's files were run."),
    click.option("--trial-types", metavar="LABELS", help="Such as 'type: probe=hidden, catch=clamp'."),
    _choice("--angles", "hand absolute error", "The hand from the target or in the room, or the cursor's error."),
    click.option("--target", metavar="DEGREES", help="The only target, for values that are directions in the room."),
    click.option("--targets", metavar="LABELS", help="Numbered targets' directions, such as 'target: 1=-20, 2=20'."),
    _choice("--units", "degrees radians", "For values that look like radians."),
    click.option("--clamp-code", metavar="NUMBER", help="A rotation that stands for a clamp at 0°."),
    click.option("--missing-code", metavar="NUMBER", help="A hand angle that stands for a missing reach, or none."),
    _choice("--blanks", "clamp zero previous", "What a missing rotation means."),
    _choice("--duplicates", "first mean order blocks people", "For trial numbers that repeat."),
    _choice("--sign", "flip keep", "For values that run with the rotation."),
    _choice("--mirrored", "flip keep", "For participants with mirrored schedules."),
    _choice("--unseen", "no_aim", "Trials without a cursor were probes without aiming."),
    click.option("--exclude", multiple=True, metavar="ID", help="Leave out this participant; may repeat."),
    click.option("--beyond", metavar="DEGREES", help="Drop reaches further than this from the target."),
    click.option(
        "--baseline", metavar="FIRST:LAST", callback=_span, help="Subtract each participant's mean of these trials."
    ),
    click.option("--outliers", metavar="SD", help="Drop values this far from their trial's mean."),
    click.option("--cycle", metavar="N", help="Average every N trials into one step."),
)


def reads_data(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command DATA and the reading options. It receives them all as `data`, a GivenData."""

    @wraps(command)
    def gathered(paths: tuple[Path, ...], schedule: str | None, **others: Any) -> None:
        said = {key: value for key in Reading.model_fields if (value := others.pop(key))}
        data = GivenData(paths, changed(Reading(), **said), schedule)
        note_inputs(data.inputs)
        command(data=data, **others)

    for option in reversed(_OPTIONS):
        gathered = option(gathered)
    return gathered
