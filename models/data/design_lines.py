"""The design as it was read, in two lines: who and what was measured, and then the schedule."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from reachlab.models.data.columns.table import listed
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.lanes import ROUNDING
from reachlab.models.data.recordings import Data, Recording, channels_in
from reachlab.models.data.shared_lanes import SCATTERED, run_lengths
from reachlab.models.errors import quoted
from reachlab.models.numerals import counted, significant
from reachlab.models.study.building import runs_in
from reachlab.models.trials.schedule import Schedule

_MAX_RUNS = 12
_FEEDBACKS = {"none": "no cursor", "flashes": "flashes", "clamp": "clamp", "channel": "channel"}


def design_lines(data: Data | Endpoints) -> tuple[str, str]:
    """Such as "Read: 4 participants, 80 trials; …" and "Schedule: 0° × 16, +30° × 48, 0° no cursor × 16."."""
    if not isinstance(data, Data):
        return (
            f"Read: the end points of {counted(len(data.reaches), 'reach')}.",
            f"Reaches: {listed([each.name for each in data.reaches])}.",
        )
    return f"Read: {_who(data)}.", f"Schedule: {_schedule(data)}."


def _who(data: Data) -> str:
    parts = [repr(data)]
    if len(data.groups) > 1:
        sizes = {group: sum(len(each.participants) for each in own) for group, own in data.by_group.items()}
        parts.append(listed([f"{size:,} in {group}" for group, size in sizes.items()], 6))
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
