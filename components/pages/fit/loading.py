"""Reading the open file in the background, and applying the user's adjustments to it."""

from dataclasses import dataclass, replace
from functools import cache

from reachlab.components.export.spreadsheet import as_csv
from reachlab.components.pages.fit.cache import remembered
from reachlab.components.pages.fit.state import analysis_of
from reachlab.components.runtime import file_store, jobs
from reachlab.components.runtime.dropped import files_in, names_of
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import EXAMPLE, Upload
from reachlab.models.data.analysis import Origin
from reachlab.models.data.cleaning import ADJUSTMENTS, adjusted
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.formats.opening import Contents, contents_of
from reachlab.models.data.interpretation import Interpretation, interpret
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import NoSchedule
from reachlab.models.data.recordings import Data
from reachlab.models.errors import InputError
from reachlab.models.explore.api import cohort
from reachlab.models.presets.loading import load
from reachlab.models.study.study import Study

EXAMPLE_SOURCE = 'reachlab.cohort(reachlab.load("rebound"), model="two_rate", participants=24, noise=6)'
"""Python for the simulated example, for a script."""
_BRIEF_SECONDS = 0.3
"""How long a drawing waits for a file to be read, which spares a flicker."""


@dataclass(frozen=True, eq=False)
class Loaded:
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


def loaded(screen: Screen) -> Loaded | None:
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


def with_adjustments(as_read: Data, reading: Reading) -> Data:
    """The same object for the same adjustments, so that its fits are kept. Unknown names are passed over."""
    known = set(as_read.participants)
    reading = reading.model_copy(update={"exclude": tuple(sorted(known.intersection(reading.exclude)))})
    return remembered(as_read, tuple(getattr(reading, key) for key in ADJUSTMENTS), lambda: adjusted(as_read, reading))


def last_read(session: Session) -> Loaded | None:
    """What the latest reading of the open file that has ended gave. It starts no reading."""
    upload, job = session.upload, jobs.find(session.tab, "fit-file")
    return job.result if upload and job and job.request[0] == upload.key else None


def _read(screen: Screen, upload: Upload, reading: Reading, schedule: Study | None) -> Loaded | None:
    content = _example() if upload.key == EXAMPLE else file_store.read(upload.key)
    before = last_read(screen.session)

    def read(_job: jobs.Job) -> Loaded:
        if before and before.contents:
            contents, origin = before.contents, before.origin
        else:
            try:
                files = files_in(content, upload.name)
                contents, origin = contents_of(files), Origin.of(files, names_of(files))
            except InputError as problem:
                return Loaded(Interpretation(reading), problem=problem.with_traceback(None))
        found = interpret(contents, reading, schedule, averaged=True)
        doubts = [each for each in found.questions if schedule or not isinstance(each, NoSchedule)]
        return Loaded(found, None if doubts else found.data, found.problem, contents=contents, origin=origin)

    request, meanwhile = (upload.key, reading, schedule), before and replace(before, outdated=True)
    job = jobs.watch(screen, "fit-file", request, read, meanwhile, patience=_BRIEF_SECONDS)
    return Loaded(Interpretation(reading), problem=InputError(job.error)) if job.error else job.result


@cache
def _example() -> bytes:
    return as_csv(cohort(load("rebound"), model="two_rate", participants=24, noise=6)).encode()
