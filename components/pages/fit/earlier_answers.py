"""The answers given for earlier files, to be offered for the next one that has the same columns."""

import hashlib
import re

from reachlab.components.pages.fit.loading import Loaded
from reachlab.components.pages.fit.state import Upload, upload_of
from reachlab.components.runtime.session import Session
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question
from reachlab.models.fields import Frozen
from reachlab.models.study.study import Study

_KEY = "fit-answers"
_KEPT = 8
"""For how many layouts the answers are kept."""


class Earlier(Frozen):
    name: str
    reading: Reading
    schedule: Study | None = None


def layout_of(file: Loaded | None) -> str | None:
    """A digest of a file's columns, or of its sheets if one is yet to be chosen. Numbers in names do not count."""
    if file and file.table:
        names = list(file.table.names)
    elif file and isinstance(file.problem, Question):
        names = [str(answer.settings) for answer in file.problem.answers]
    else:
        return None
    kinds = sorted({re.sub(r"\d+", "#", name.casefold()) for name in names})
    return hashlib.sha256(repr(kinds).encode()).hexdigest()[:16]


def with_answers_kept(session: Session) -> Session:
    """Keeps the open file's answers as it leaves the page, but for its exclusions, which fit no other file."""
    upload = upload_of(session)
    if upload is None or upload.layout is None or not has_answers(upload):
        return session
    reading = upload.reading.model_copy(update={"exclude": ()})
    earlier = Earlier(name=upload.name, reading=reading, schedule=upload.schedule)
    others = [each for each in session.private.get(_KEY, []) if each[0] != upload.layout]
    return session.with_private(_KEY, [[upload.layout, earlier.model_dump(mode="json")], *others][:_KEPT])


def offered(session: Session, file: Loaded | None) -> Earlier | None:
    """The answers for an earlier file like the open one, until that has some of its own."""
    upload, kept = upload_of(session), dict(session.private.get(_KEY, []))
    if not kept or upload is None or has_answers(upload) or (stored := kept.get(layout_of(file))) is None:
        return None
    return Earlier.model_validate(stored)


def has_answers(upload: Upload) -> bool:
    return upload.schedule is not None or upload.reading.model_copy(update={"exclude": ()}) != Reading()
