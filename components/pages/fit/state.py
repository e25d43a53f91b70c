"""What the Fit page remembers, all of it in `session.private`, and the background work that follows from it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from pydantic import Field

from reachlab.components.export.spreadsheet import as_csv
from reachlab.components.pages.fit.candidates import OTHER_WORK, offered, still_valid
from reachlab.components.pages.fit.dropped import files_in
from reachlab.components.pages.fit.memory import remembered
from reachlab.components.runtime import file_store, jobs
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.data.api import read_table
from reachlab.models.data.cleaning import ADJUSTMENTS, adjusted
from reachlab.models.data.columns.table import Table
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.formats.opening import Contents, contents_of, table_from
from reachlab.models.data.options import Reading
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.windows import Window
from reachlab.models.errors import InputError
from reachlab.models.explore.cohorts import cohort
from reachlab.models.fields import Frozen
from reachlab.models.fitting import api
from reachlab.models.fitting.comparison import Comparison, joined
from reachlab.models.fitting.fits import Method, fewest_participants
from reachlab.models.fitting.verdict import competes
from reachlab.models.fitting.workers import Workers
from reachlab.models.presets.loading import load
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study
from reachlab.models.trials.compiling import prepare

EXAMPLE = "simulated-example"
"""The key of the one file that the server makes itself."""
_GIVING_WAY_SECONDS = 0.03
_BRIEF_SECONDS = 0.3
"""How long a drawing waits for a file to be read, which spares a flicker."""


class Upload(Frozen):
    key: str
    name: str
    reading: Reading = Field(default_factory=Reading)
    schedule: Study | None = None
    """The workbench's lanes and reaches, as they were when the user gave them to this file."""
    layout: str | None = None
    """Under what its answers are remembered; it is set with the first of them."""
    overlaid: bool = False
    """Whether the workbench shows the data."""
    fitted_to: str | None = None
    """A checksum of the data to which the workbench's curves were fitted."""
    windows: tuple[Window, ...] | None = None
    """In the file's trial numbers. None stands for the usual ones."""


class Choices(Frozen):
    previewing: bool = False
    models: tuple[str, ...] = ("two_rate", "single_rate", "kalman")
    unticked: tuple[str, ...] = ()
    """The typed learners that are left out. Any other is fitted, since that is what it was typed for."""
    focus: str | None = None
    """The model whose parameters are shown; None is the best."""
    settings: dict[str, dict[str, Any]] = {}  # noqa: RUF012
    method: Method = Method(bootstrap=200)
    resample_slow: bool = False
    """Whether a learner that samples is resampled too."""
    paused: bool = False


_LOOKING = {"previewing", "focus", "paused"}
"""The choices that are no step to undo."""


def upload_of(session: Session) -> Upload | None:
    return Upload.model_validate(stored) if (stored := session.private.get("fit")) else None


def required_upload(session: Session) -> Upload:
    if upload := upload_of(session):
        return upload
    raise InputError("no data is open")


def choices_of(session: Session) -> Choices:
    """Without what they say of typed learners that the study no longer has."""
    stored = session.private.get("fit-choices", {}) | session.looking.get("fit", {})
    choices = Choices.model_validate({key: value for key, value in stored.items() if key in Choices.model_fields})
    known = offered(session.study)
    typed = [name for name, model in known.items() if model.equations and name not in choices.unticked]
    current = {
        "models": tuple(name for name in dict.fromkeys([*choices.models, *typed]) if name in known),
        "settings": {
            key: still_valid(known[key], own) if key in known else own for key, own in choices.settings.items()
        },
    }
    return choices.model_copy(update=current)


def with_upload(session: Session, upload: Upload | None) -> Session:
    return session.with_private("fit", upload and upload.model_dump(mode="json"))


def with_choices(session: Session, **fields: Any) -> Session:
    choices = changed(choices_of(session), **fields)
    typed = [name for name, model in offered(session.study).items() if model.equations]
    choices = changed(choices, unticked=[name for name in typed if name not in choices.models])
    usual = Choices().model_dump(mode="json")
    settings = {key: v for key, v in choices.model_dump(mode="json", exclude=_LOOKING).items() if v != usual[key]}
    return session.with_private("fit-choices", settings).with_looking("fit", choices.model_dump(include=_LOOKING))


@dataclass(frozen=True, eq=False)
class Loaded:
    table: Table | None = None
    data: Data | Endpoints | None = None
    problem: InputError | None = None
    as_read: Data | None = None
    """The hand angles before the user's adjustments."""
    contents: Contents | None = None
    """The upload unpacked, which is kept from one answer to the next."""


def loaded(screen: Screen) -> Loaded | None:
    """The upload as far as it could be read; None while it is being read, or where there is none."""
    upload = upload_of(screen.session)
    if upload is None:
        return None
    unadjusted = upload.reading.model_copy(update={key: getattr(Reading(), key) for key in ADJUSTMENTS})
    file = _read(screen, upload.model_copy(update={"reading": unadjusted}))
    if not file or not isinstance(file.data, Data):
        return file
    try:
        return replace(file, data=with_adjustments(file.data, upload.reading), as_read=file.data)
    except InputError as problem:
        return replace(file, data=None, problem=problem, as_read=file.data)


def with_adjustments(as_read: Data, reading: Reading) -> Data:
    """The same object for the same adjustments, so that its fits are kept. Unknown names are passed over."""
    known = set(as_read.participants)
    reading = reading.model_copy(update={"exclude": tuple(sorted(known.intersection(reading.exclude)))})
    return remembered(as_read, tuple(getattr(reading, key) for key in ADJUSTMENTS), lambda: adjusted(as_read, reading))


def last_read(session: Session) -> Loaded | None:
    """What the latest reading of the open file gave, if that has ended. It starts no reading."""
    upload, job = upload_of(session), jobs.find(session.tab, "fit-file")
    return job.result if upload and job and job.request[0] == upload.key else None


def _read(screen: Screen, upload: Upload) -> Loaded | None:
    content = _example() if upload.key == EXAMPLE else file_store.read(upload.key)
    before = last_read(screen.session)

    def read(_job: jobs.Job) -> Loaded:
        table, contents = None, before.contents if before else None
        try:
            contents = contents or contents_of(files_in(content, upload.name))
            table = table_from(contents, upload.reading)
            return Loaded(table, read_table(table, upload.reading, upload.schedule), contents=contents)
        except InputError as problem:
            return Loaded(table, problem=problem.with_traceback(None), contents=contents)

    job = jobs.watch(screen, "fit-file", (upload.key, upload.reading, upload.schedule), read, patience=_BRIEF_SECONDS)
    return Loaded(problem=InputError(job.error)) if job.error else job.result


@dataclass(frozen=True)
class Work:
    """The page's fits, as far as they have come."""

    result: Any = None
    running: tuple[tuple[str, float], ...] = ()
    """What is not done yet, and its progress."""
    problems: tuple[str, ...] = ()


def work(screen: Screen) -> Work:
    choices = choices_of(screen.session)
    wanted, found, running = _wanted(screen, choices), [], []
    for name in {*offered(screen.study), *OTHER_WORK} - wanted.keys():
        if (job := jobs.find(screen.session.tab, f"fit-{name}")) and not job.done:
            jobs.cancel(screen.session.tab, f"fit-{name}")
    for name, (request, do) in wanted.items():
        job = jobs.find(screen.session.tab, f"fit-{name}")
        if not choices.paused:
            job = jobs.watch(screen, f"fit-{name}", request, do)
        elif job and not job.done:
            job.cancel()
        if job and job.request == request:
            found.append(job)
        if job not in found or not job.done or job.cancelled:
            running.append((name, job.progress if job else 0.0))
    results = [job.result for job in found if job.result is not None]
    result = next(iter(results), None)
    if isinstance(result, Comparison):
        known, there = offered(screen.study), {each.models[0].label for each in results}
        result = replace(joined(results), awaited=tuple(known[name] for name, _ in running if name not in there))
    return Work(result, tuple(running), tuple(dict.fromkeys(job.error for job in found if job.error)))


def focus_of(screen: Screen) -> str | None:
    """Which of the learners fitted to the data has its parameters shown."""
    choices, result = choices_of(screen.session), screen.once(work).result
    wanted = (choices.focus, result.best if isinstance(result, Comparison) else None, *choices.models)
    return next((name for name in wanted if name in choices.models), None)


def finished(session: Session) -> Any:
    """The result on screen, for a gesture that takes it elsewhere."""
    so_far = work(Screen(session))
    if so_far.result is None:
        raise InputError(so_far.problems[0] if so_far.problems else "there is no fit yet")
    if isinstance(so_far.result, Comparison) and so_far.result.awaited:
        raise InputError(f"{so_far.result.awaited[0].title} has not been fitted yet; let it finish, or untick it")
    return so_far.result


def _wanted(screen: Screen, choices: Choices) -> dict[str, tuple[Any, Callable[[jobs.Job], Any]]]:
    """By slot, what is asked for and how to do it. Each learner has its own, so that none waits for another."""
    method, known = choices.method, offered(screen.study)
    file = screen.once(loaded)
    data = file and file.data
    if isinstance(data, Endpoints):
        settings = choices.settings.get("observer")
        return {"observer": ((data, settings), lambda _: api.fit(data, "observer", settings))}
    if not isinstance(data, Data):
        return {}

    tab, judged = screen.session.tab, [name for name in choices.models if competes(known[name])]

    def fitting(name: str) -> tuple[Any, Callable[[jobs.Job], Any]]:
        model, settings = known[name], choices.settings.get(name)
        plain = method.model_copy(update={"bootstrap": 0, "folds": 0})
        resampled = fewest_participants(data, method.by) > 1 and (choices.resample_slow or not model.learner.samples)
        full = method.model_copy(update={"folds": 5 if method.folds is None else method.folds}) if resampled else plain

        def show_first(job: jobs.Job, first: Comparison) -> None:
            """The verdict needs every learner's first fits, so intervals and held-out errors give way to those."""
            job.result = first
            while any(_has_nothing_yet(jobs.find(tab, f"fit-{other}")) for other in judged):
                job.report(job.progress)
                time.sleep(_GIVING_WAY_SECONDS)

        def do(job: jobs.Job) -> Any:
            prepare(model.learner)
            show = Workers.reporting(job.report, preview=partial(show_first, job))
            return api.fit(data, model, settings, workers=show, **full.model_dump())

        return (data, model, settings, full), do

    return {name: fitting(name) for name in choices.models}


def _has_nothing_yet(job: jobs.Job | None) -> bool:
    return job is not None and job.result is None and not job.done


@cache
def _example() -> bytes:
    return as_csv(cohort(load("rebound"), model="two_rate", participants=24, noise=6)).encode()
