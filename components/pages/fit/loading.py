"""The open file: reading it in the background, applying the user's adjustments, and the data as the views need it."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from reachlab.components.export.spreadsheet import as_csv
from reachlab.components.pages.fit.state import analysis_of, in_view, with_in_view
from reachlab.components.runtime import file_store, jobs
from reachlab.components.runtime.dropped import files_in, names_of
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import EXAMPLE, Upload
from reachlab.models.data.analysis import Analysis, Origin
from reachlab.models.data.cleaning import ADJUSTMENTS, adjusted
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.formats.opening import Contents, contents_of
from reachlab.models.data.interpretation import Interpretation, interpret
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import NoSchedule
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.groups import Flag, flags_by_participant
from reachlab.models.data.summaries.windows import (
    Window,
    step_numbers,
    usual_windows,
    window_in_steps,
    window_in_trials,
)
from reachlab.models.errors import InputError
from reachlab.models.explore.api import cohort
from reachlab.models.presets.loading import load
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study

_Found = TypeVar("_Found")

_MOST = 6
"""For one owner; the least recently used goes first."""
_kept: WeakKeyDictionary[Any, dict[Hashable, Any]] = WeakKeyDictionary()
_lock = threading.Lock()
EXAMPLE_SOURCE = 'reachlab.cohort(reachlab.load("rebound"), model="two_rate", participants=24, noise=6)'
"""Python for the simulated example, for a script."""
_BRIEF_SECONDS = 0.3
"""How long a drawing waits for a file to be read, which spares a flicker."""


@dataclass(frozen=True, eq=False)
class LoadedFile:
    found: Interpretation
    """How the files read, with any questions."""
    settled: Data | Endpoints | None = None
    """With the user's adjustments. There is none while there is a question or a problem."""
    problem: InputError | None = None
    as_read: Data | None = None
    """The hand angles before the user's adjustments."""
    contents: Contents | None = None
    """The upload unpacked, which is kept from one answer to the next."""
    origin: Origin | None = None
    outdated: bool = False
    """Whether it stands in for a reading that is under way."""

    @property
    def data(self) -> Data | Endpoints | None:
        """What can be fitted. Without a schedule, data can only be looked at."""
        return None if isinstance(self.settled, Data) and not self.settled.has_rotations else self.settled


@dataclass(frozen=True, eq=False)
class ShownData:
    analysis: Analysis
    as_read: Data
    data: Data
    """With the user's adjustments."""

    @property
    def everyone(self) -> Data:
        """The same with no one excluded."""
        return with_adjustments(self.as_read, changed(self.analysis.reading, exclude=()))

    @property
    def flags(self) -> dict[str, list[Flag]]:
        """Judged among everyone, so that excluding one participant flags no other."""
        everyone = self.everyone
        return remembered(everyone, "flags", lambda: flags_by_participant(everyone))


def loaded(screen: Screen) -> LoadedFile | None:
    """The upload as far as it could be read; None while it is being read, or where there is none."""
    upload = screen.session.upload
    if upload is None:
        return None
    analysis = analysis_of(screen.session)
    unadjusted = analysis.reading.model_copy(update={key: getattr(Reading(), key) for key in ADJUSTMENTS})
    file = _read(screen, upload, unadjusted, analysis.schedule)
    if not file or file.outdated:
        return None
    if not isinstance(as_read := file.settled, Data):
        return file
    try:
        return replace(file, settled=with_adjustments(as_read, analysis.reading), as_read=as_read)
    except InputError as problem:
        return replace(file, settled=None, problem=problem, as_read=as_read)


def last_read(session: Session) -> LoadedFile | None:
    """What the latest reading of the open file that has ended gave. It starts no reading."""
    upload, job = session.upload, jobs.find(session.tab, "fit-file")
    return job.result if upload and job and job.request[0] == upload.key else None


def _read(screen: Screen, upload: Upload, reading: Reading, schedule: Study | None) -> LoadedFile | None:
    content = _example() if upload.key == EXAMPLE else file_store.read(upload.key)
    before = last_read(screen.session)

    def read(_job: jobs.Job) -> LoadedFile:
        if before and before.contents:
            contents, origin = before.contents, before.origin
        else:
            try:
                files = files_in(content, upload.name)
                contents, origin = contents_of(files), Origin.of(files, names_of(files))
            except InputError as problem:
                return LoadedFile(Interpretation(reading), problem=problem.with_traceback(None))
        found = interpret(contents, reading, schedule, averaged=True)
        doubts = [each for each in found.questions if schedule or not isinstance(each, NoSchedule)]
        return LoadedFile(found, None if doubts else found.data, found.problem, contents=contents, origin=origin)

    request, meanwhile = (upload.key, reading, schedule), before and replace(before, outdated=True)
    job = jobs.watch(screen, "fit-file", request, read, meanwhile, patience=_BRIEF_SECONDS)
    return LoadedFile(Interpretation(reading), problem=InputError(job.error)) if job.error else job.result


@cache
def _example() -> bytes:
    return as_csv(cohort(load("rebound"), model="two_rate", participants=24, noise=6)).encode()


def with_adjustments(as_read: Data, reading: Reading) -> Data:
    """The same object for the same adjustments, so that its fits are kept. Unknown names are passed over."""
    known = set(as_read.participants)
    reading = reading.model_copy(update={"exclude": tuple(sorted(known.intersection(reading.exclude)))})
    return remembered(as_read, tuple(getattr(reading, key) for key in ADJUSTMENTS), lambda: adjusted(as_read, reading))


def shown(screen: Screen) -> ShownData | None:
    """The hand angles that the page has, if they could be read."""
    file = screen.once(loaded)
    if file and file.as_read and isinstance(file.settled, Data):
        return ShownData(analysis_of(screen.session), file.as_read, file.settled)
    return None


def required(session: Session) -> ShownData:
    if found := shown(Screen(session)):
        return found
    raise InputError("the data has not been read yet")


def view_of(screen: Screen) -> str | None:
    """The view on show; None where the page shows something other than hand angles."""
    viewed = in_view(screen.session)
    return viewed.view if screen.once(shown) and not viewed.previewing else None


@gesture
def look_at(session: Session, name: str, value: Any) -> Session:
    """Sets one field of `FitInView`. Any but the focus and a pause leaves the reading, for the first page."""
    moved = {} if name in ("focus", "paused", "resample_slow") else {"sheet": 0, "previewing": False}
    return with_in_view(session, **moved | {name: value})


def windows_of(shown: ShownData) -> list[Window]:
    """In the steps on show, and cut to those that the data has. Until the user changes one, they are the usual."""
    (first, last), kept = step_numbers(shown.data), shown.analysis.windows
    windows = usual_windows(shown.everyone) if kept is None else [window_in_steps(shown.data, each) for each in kept]
    within = (each for each in windows if each.first <= last and each.last >= first)
    return [changed(each, first=max(each.first, first), last=min(each.last, last)) for each in within]


def kept_windows(shown: ShownData, windows: Sequence[Window] | None = None) -> list[Window]:
    """These windows, by default those on show, in trials. One that is as it was keeps its exact trials."""
    exact = {window_in_steps(shown.data, each): each for each in shown.analysis.windows or ()}
    return [
        exact.get(each) or window_in_trials(shown.data, each)
        for each in (windows_of(shown) if windows is None else windows)
    ]


def remembered(owner: object, key: Hashable, make: Callable[[], _Found]) -> _Found:
    """What `make` gave for this owner and key before. It must not refer to the owner, or neither is ever freed."""
    with _lock:
        own = _kept.setdefault(owner, {})
        found = own.pop(key, None)
    found = make() if found is None else found
    with _lock:
        found = own.setdefault(key, found)
        for oldest in list(own)[:-_MOST]:
            del own[oldest]
    return found
