"""Reading data as far as it goes: what it was taken for, and every question that is left."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from reachlab.models.data.columns.cells import labels
from reachlab.models.data.columns.roles import roles_for, roles_of
from reachlab.models.data.columns.table import FEW_VALUES, Table
from reachlab.models.data.endpoints import Endpoints, endpoints_in
from reachlab.models.data.formats.opening import Contents, table_from
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import NoSchedule, Question, Unanswered
from reachlab.models.data.reading.pipeline import data_in
from reachlab.models.data.recordings import Data
from reachlab.models.errors import InputError
from reachlab.models.study.study import Study

_MAX_QUESTIONS = 30
_SAMPLED_ROWS = 5_000


class ColumnView(NamedTuple):
    """A column as the user is shown it."""

    name: str
    role: str
    roles: tuple[str, ...]
    """Those that it can be given."""
    sample: tuple[str, ...]
    """Its first distinct values."""
    has_few: bool
    """Whether the sample holds all its values, so that each can be given a type of trial."""
    is_asked: bool
    """Whether a question is about it."""


@dataclass(frozen=True, eq=False)
class Interpretation:
    """How the files read if every question gets its first answer."""

    reading: Reading
    """What the user said, and those first answers. To accept them all is to read with this."""
    questions: tuple[Question, ...] = ()
    data: Data | Endpoints | None = None
    """It is provisional while there are questions. Where a schedule is asked for, it has none."""
    table: Table | None = None
    problem: InputError | None = None
    """What stopped the reading, where that is no question."""

    @property
    def is_settled(self) -> bool:
        return not self.questions and self.problem is None

    def settled(self) -> Data | Endpoints:
        """The data, if nothing about it is in doubt. Otherwise the questions or the problem are raised."""
        if self.questions:
            raise Unanswered(self.questions, self.problem)
        if self.data is None:
            raise self.problem or AssertionError
        return self.data

    @cached_property
    def roles(self) -> dict[str, str]:
        """The role of each column."""
        if isinstance(self.data, Data):
            return dict(self.data.columns)
        return roles_of(self.table, self.reading.columns, strict=False) if self.table else {}

    def columns(self, most: int | None = None) -> list[ColumnView]:
        """The table's columns in order, or the first `most` of them and any others that are asked about."""
        asked = {name for question in self.questions for name in question.columns}
        names = [name for at, name in enumerate(self.roles) if most is None or at < most or name in asked]
        return [self._view(self.table, name, name in asked) for name in names] if self.table else []

    def _view(self, table: Table, name: str, is_asked: bool) -> ColumnView:
        texts = labels(table.frame[name].iloc[:_SAMPLED_ROWS], digits=6)[1]
        if len(texts) <= FEW_VALUES:
            texts = labels(table.frame[name])[1]
        roles = tuple(dict.fromkeys([*roles_for(table, name), self.roles[name]]))
        return ColumnView(name, self.roles[name], roles, tuple(texts[:FEW_VALUES]), len(texts) <= FEW_VALUES, is_asked)


def interpret(
    contents: Contents, reading: Reading, study: Study | None = None, *, needs_schedule: bool = True,
    averaged: bool = False,
) -> Interpretation:  # fmt: skip
    """Reads the files that `contents_of` has opened, and never raises for what they hold.

    The lanes of a `study` take the place of their own schedule. With `averaged`, each group will be shown as one mean,
    so schedules that would cancel in it are asked about.
    """
    questions: list[Question] = []
    table, has_rotations = None, True
    while True:
        try:
            table = table_from(contents, reading)
            data = _data_in(table, reading, study if has_rotations else None, has_rotations, averaged)
            return Interpretation(reading, tuple(questions), data, table)
        except NoSchedule as question:
            if needs_schedule or study or reading.angles == "error":  # an error is the hand plus the rotation
                questions.append(question.with_traceback(None))
            if not has_rotations or reading.angles == "error":
                return Interpretation(reading, tuple(questions), table=table)
            has_rotations = False
        except Question as question:
            questions.append(question.with_traceback(None))
            assumed = reading.answered(question.answers[0].settings) if question.answers else reading
            if assumed == reading or len(questions) == _MAX_QUESTIONS:
                return Interpretation(reading, tuple(questions), table=table)
            reading = assumed
        except InputError as problem:
            return Interpretation(reading, tuple(questions), table=table, problem=problem.with_traceback(None))


def _data_in(
    table: Table, reading: Reading, study: Study | None, has_rotations: bool, averaged: bool
) -> Data | Endpoints:
    roles = roles_of(table, reading.columns)
    if "endpoint" in roles.values() and "hand" not in roles.values():
        return endpoints_in(table, roles, reading, study)
    return data_in(table, roles, reading, study, has_rotations, averaged)
