"""Reading data as far as it goes: what it was taken for, its design in two lines, and every question that is left."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from reachlab.models.data.columns.names import GENERAL_ROLES
from reachlab.models.data.columns.roles import roles_for, roles_of
from reachlab.models.data.columns.table import FEW_VALUES, DataTable, labels, names_listed
from reachlab.models.data.endpoints import Endpoints, endpoints_in
from reachlab.models.data.formats.opening import OPENING_OPTIONS, Contents, table_from
from reachlab.models.data.formats.openmotor import offer_of_the_excluded
from reachlab.models.data.lanes import ROUNDING
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import NoSchedule, Question, Settings, Unanswered
from reachlab.models.data.reading.layout import offer_of_groups
from reachlab.models.data.reading.pipeline import data_in
from reachlab.models.data.recordings import Data, Recording, channels_in
from reachlab.models.data.shared_lanes import SCATTERED, run_lengths
from reachlab.models.errors import InputError, quoted
from reachlab.models.numerals import counted, significant
from reachlab.models.study.building import runs_in
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study
from reachlab.models.trials.schedule import Schedule

_MAX_QUESTIONS = 30
_SAMPLED_ROWS = 5_000

_MAX_RUNS = 12
_FEEDBACKS = {"none": "no cursor", "flashes": "flashes", "clamp": "clamp", "channel": "channel"}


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
    trial_types: dict[str, str]
    """Those that its labels have been given."""


@dataclass(frozen=True, eq=False)
class Interpretation:
    """How the files read if every question gets its first answer."""

    reading: Reading
    """What the user said, and those first answers. To accept them all is to read with this."""
    questions: tuple[Question, ...] = ()
    data: Data | Endpoints | None = None
    """It is provisional while there are questions. Where a schedule is asked for, it has none."""
    table: DataTable | None = None
    problem: InputError | None = None
    """What stopped the reading, where that is no question."""

    @property
    def is_settled(self) -> bool:
        return not self.questions and self.problem is None

    @property
    def has_open_question(self) -> bool:
        """Whether to take every first answer would be to guess."""
        return any(question.is_open for question in self.questions)

    @property
    def assumed_of_columns(self) -> list[Settings]:
        """The first answers that gave columns their roles, before the question about all the others."""
        firsts = [each.answers[0].settings for each in self.questions if each.answers and not each.is_open]
        return [each for each in takewhile(lambda each: "others" not in each, firsts) if "columns" in each]

    def settled(self) -> Data | Endpoints:
        """The data, if nothing about it is in doubt. Otherwise the questions or the problem are raised."""
        if self.questions:
            raise Unanswered(self.questions, self.problem, self.as_read)
        if self.data is None:
            raise self.problem or AssertionError
        return self.data

    @property
    def as_read(self) -> list[str]:
        """A few lines that go with the questions: the design as it stands, and what each column was taken for."""
        by_role: dict[str, list[str]] = {}
        for name, role in self.roles.items():
            is_typed = role == "ignore" and self.reading.trial_types_of(name)
            by_role.setdefault("types of trial" if is_typed else self._called(role), []).append(name)
        unused = by_role.pop("ignore", [])
        taken = [f"{names_listed(names, 3)} → {role}" for role, names in by_role.items()]
        taken += [f"no role for {names_listed(unused, 12)}"] if unused else []
        return [*(lines_as_read(self.data) if self.data else ()), *([f"Columns: {'; '.join(taken)}."] if taken else [])]

    @property
    def offers(self) -> list[Question]:
        """What the user may want to say, though nothing is wrong without it."""
        return offers_for(self.data, self.reading)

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

    def _view(self, table: DataTable, name: str, is_asked: bool) -> ColumnView:
        texts = labels(table.frame[name].iloc[:_SAMPLED_ROWS], digits=6)[1]
        if len(texts) <= FEW_VALUES:
            texts = labels(table.frame[name])[1]
        roles = tuple(map(self._called, dict.fromkeys([*roles_for(table, name), self.roles[name]])))
        sample, types = tuple(texts[:FEW_VALUES]), self.reading.trial_types_of(name)
        return ColumnView(
            name, self._called(self.roles[name]), roles, sample, len(texts) <= FEW_VALUES, is_asked, types
        )

    def _called(self, role: str) -> str:
        paradigm = self.data.paradigm if isinstance(self.data, Data) else self.reading.paradigm
        return role if paradigm is None or paradigm.is_rotation else GENERAL_ROLES.get(role, role)


def offers_for(data: Data | Endpoints | None, reading: Reading) -> list[Question]:
    """Questions that need no answer, such as whether names like PD01 and C01 give groups."""
    if not isinstance(data, Data):
        return []
    people = [(each.group, name) for each in data.recordings for name in each.participants]
    return list(filter(None, [None if reading.groups else offer_of_groups(people), offer_of_the_excluded(data)]))


def interpret(
    contents: Contents, reading: Reading, study: Study | None = None, *, needs_schedule: bool = True,
    averaged: bool = False,
) -> Interpretation:  # fmt: skip
    """Reads the files that `contents_of` has opened, and never raises for what they hold.

    The lanes of a `study` take the place of their own schedule. With `averaged`, each group will be shown as one mean,
    so schedules that would cancel in it are asked about.
    """
    questions: list[Question] = []
    table, is_stale, has_rotations = None, True, True
    while True:
        try:
            if table is None or is_stale:
                table, is_stale = table_from(contents, reading), False
            data = _data_in(table, reading, study, has_rotations, averaged)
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
            reading, is_stale = assumed, is_stale or not OPENING_OPTIONS.isdisjoint(question.answers[0].settings)
        except InputError as problem:
            return Interpretation(reading, tuple(questions), table=table, problem=problem.with_traceback(None))


def _data_in(
    table: DataTable, reading: Reading, study: Study | None, has_rotations: bool, averaged: bool
) -> Data | Endpoints:
    roles = roles_of(table, reading.columns)
    reading = changed(reading, **{key: value for key, value in table.stated.items() if not getattr(reading, key)})
    if "endpoint" in roles.values() and "hand" not in roles.values():
        return endpoints_in(table, roles, reading, study)
    return data_in(table, roles, reading, study, has_rotations, averaged)


def lines_as_read(data: Data | Endpoints) -> tuple[str, str]:
    """Such as "Read: 4 participants, 80 trials; …" and "Schedule: 0° × 16, +30° × 48, 0° no cursor × 16."."""
    if not isinstance(data, Data):
        return (
            f"Read: the end points of {counted(len(data.reaches), 'reach')}.",
            f"Reaches: {names_listed([each.name for each in data.reaches])}.",
        )
    return f"Read: {_who(data)}.", f"Schedule: {_schedule(data)}."


def _who(data: Data) -> str:
    parts = [repr(data)]
    if len(data.groups) > 1:
        sizes = {group: sum(len(each.participants) for each in own) for group, own in data.by_group.items()}
        parts.append(names_listed([f"{size:,} in {group}" for group, size in sizes.items()], 6))
    measured = [name for name, role in data.columns.items() if role == "hand"]
    source = (
        f" in {quoted(measured[0]) if len(measured) == 1 else counted(len(measured), 'column')}" if measured else ""
    )
    beside = [name for name in ("aim_report", "probe") if name in data.recordings[0].per_trial]
    more = f", with {' and '.join(name.replace('_', ' ') + 's' for name in beside)}" if beside else ""
    return "; ".join([*parts, f"the {data.paradigm.measure}{source}{more}"])


def _schedule(data: Data) -> str:
    """That of the most participants."""
    if not data.has_rotations:
        return f"none, since the file gives no {data.paradigm.perturbation}s"
    recording = max(data.recordings, key=lambda each: len(each.participants))
    schedule, count = recording.schedule, len({each.schedule.angles.tobytes() for each in data.recordings})
    feedback = schedule.column("feedback")
    scattered = channels_in(schedule) & (run_lengths(feedback) < SCATTERED)
    runs = _runs(schedule, np.where(scattered, "full", feedback))
    counts = (
        ["channel"]
        if scattered.any() or (recording.channel is not None and np.ptp(recording.channel, axis=0).any())
        else []
    )
    if len(runs) > _MAX_RUNS:
        runs, counts = _runs(schedule, None), list(_FEEDBACKS)
    if len(runs) > _MAX_RUNS:
        low, high = (data.paradigm.signed(float(each(schedule.angles))) for each in (np.min, np.max))
        runs = [f"from {low} to {high}, changing {counted(int(np.count_nonzero(np.diff(schedule.angles))), 'time')}"]
    text = "; ".join([", ".join(runs), *_besides(recording, counts)])
    return f"{text} (that of {len(recording.participants):,}; there are {count:,} schedules)" if count > 1 else text


def _runs(schedule: Schedule, feedback: np.ndarray | None) -> list[str]:
    """The first stretches of one perturbation or ramp, and of one `feedback` if that is given, with their breaks."""
    paradigm, steps = schedule.paradigm, schedule.steps
    rows = {"rotation": np.where(channels_in(schedule), steps["rotation"], schedule.angles)}
    if feedback is not None:
        rows |= {"feedback": feedback, "arm": steps["upper_arm"], "breaks": np.cumsum(schedule.pauses > 0)}
    runs = []
    for start, stop in islice(runs_in(rows, ROUNDING * paradigm.scale), _MAX_RUNS + 1):
        ends = dict.fromkeys(paradigm.signed(float(rows["rotation"][at])) for at in (start, stop - 1))
        words = [" to ".join(ends)]
        if feedback is not None:
            runs += ["a day"] if steps["days"][start] else []
            runs += [f"{significant(minutes, 2)} min rest"] if (minutes := steps["rest_minutes"][start]) else []
            words = ["channel"] if feedback[start] == "channel" else [*words, _FEEDBACKS.get(feedback[start], "")]
            words += [] if steps["upper_arm"][start] else ["wrist"]
        runs.append(f"{' '.join(filter(None, words))} × {stop - start:,}")
    return runs


def _besides(recording: Recording, kinds: list[str]) -> Iterator[str]:
    """How many trials of these kinds of feedback the first participant had, and the time between trials."""
    feedback = recording.only(0).schedules[0].column("feedback") if kinds else np.empty(0)
    if counts := [
        f"{_FEEDBACKS[kind]} on {count:,}" for kind in kinds if (count := np.count_nonzero(feedback == kind))
    ]:
        yield f"in all, {' and '.join(counts)}"
    if recording.schedule.timed:
        yield f"{significant(float(np.median(recording.schedule.steps['interval'])), 3)} s apart"
