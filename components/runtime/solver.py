"""How the page gets outcomes without waiting for a learner that samples.

The runs of one model in one group are a job, which all visitors share, and a drawing takes their mean so far.
"""

import time
from collections import deque
from collections.abc import Hashable
from copy import deepcopy
from functools import partial

from reachlab.components.runtime.jobs import Job, Jobs
from reachlab.components.runtime.page import Screen
from reachlab.models.errors import InputError
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.values import batch_of, model_in
from reachlab.models.trials.compiling import compile_soon, prepare
from reachlab.models.trials.outcome import Outcome, Solver, outcome_of, outcome_so_far
from reachlab.models.trials.sampling import CORES, Tally, one_run
from reachlab.models.trials.schedule import schedule_of

RUNS = Jobs(200_000)
"""A job's size is in steps. COIN's sums take 1 to 2 kB a step."""
_OVERHEAD_STEPS = 100
_PATIENCE_SECONDS = 0.1


def solver_of(screen: Screen) -> Solver:
    """The solver for one drawing; regions share it through `screen.once(solver_of)`."""
    tab, deadline = screen.session.tab, 0.0
    sizes: dict[Hashable, int] = {}

    def solve(experiment: Experiment, group: Group, model: Model) -> Outcome | None:
        nonlocal deadline
        if not model.learner.samples:
            return _at_once(screen, experiment, group, model)
        sizes[key := _key(experiment, group, model)] = group.steps + _OVERHEAD_STEPS
        last = RUNS.held.get(key) or Job()
        if tab not in last.tabs and not deadline:  # an edit: the tab's other runs stop, until it asks for them again
            same_group = group.sequence in [job.request for job in RUNS.release(tab, kept=sizes)]
            # A moment's wait for the first run saves a blank frame, but must not hold up another learner's new curve.
            patient = same_group or all(each.learner.samples for each in screen.study.models)
            deadline = time.monotonic() + (_PATIENCE_SECONDS if patient else 0)
        if sum(sizes.values()) > RUNS.capacity:
            raise InputError(f"the page shows {model.title} for {RUNS.capacity:,} steps in all; hide some groups")
        work = partial(_add_runs, experiment.stepped(group), model_in(group, model), experiment.seed)
        job = RUNS.watch(tab, key, Job(group.sequence, sizes[key], last.result), work)
        while not (job.result or job.done) and time.monotonic() < deadline:
            time.sleep(0.002)
        if not job.done or job.cancelled:
            screen.again(150 if job.result else 50)
        if job.error:
            raise InputError(job.error)
        return outcome_so_far(experiment, group, model, job.result) if job.result else None

    return solve


def failures(_: Screen) -> dict[str, str]:
    """Why typed learners have no curves in this drawing, by label. Read it through `screen.once`, after the plots."""
    return {}


def _at_once(screen: Screen, experiment: Experiment, group: Group, model: Model) -> Outcome | None:
    """Equations that fail leave the other learners' curves standing."""
    try:
        return outcome_of(experiment, group, model)
    except InputError as error:
        if not model.equations:
            raise
        screen.once(failures).setdefault(model.label, str(error))
        return None
    finally:
        compile_soon(model.learner)


def whole(experiment: Experiment, group: Group, model: Model) -> Outcome:
    """`outcome_of` for a background job. It takes the page's runs, and waits for those that the page has begun."""
    job = RUNS.held.get(_key(experiment, group, model))
    while job and job.tabs and not job.finished.wait(0.2):
        job.watched = time.monotonic()
    if outcome := finished(experiment, group, model):
        return outcome
    prepare(model.learner)
    return outcome_of(experiment, group, model)


def finished(experiment: Experiment, group: Group, model: Model) -> Outcome | None:
    """The outcome of a learner that samples, if a page has made all its runs. It starts no work."""
    job = RUNS.held.get(_key(experiment, group, model))
    if job and job.done and not (job.cancelled or job.error):
        return outcome_so_far(experiment, group, model, job.result)
    return None


def _key(experiment: Experiment, group: Group, model: Model) -> Hashable:
    """All that decides the numbers."""
    content = model_in(group, model).model_dump_json(exclude={"label"})
    return experiment.stepped(group).sequence, content, experiment.seed


def _add_runs(group: Group, model: Model, seed: int, job: Job) -> Tally:
    """Add the runs that the job's tally lacks, in order. Each makes a new tally, since drawings read the last."""
    learner, schedule, record = model.learner, schedule_of(group), batch_of(model, {})
    prepare(learner)
    tally, goal = job.result or Tally(learner, len(schedule)), int(record["runs"])
    queued: deque = deque()
    while tally.runs < goal:
        for number in range(tally.runs + len(queued), min(tally.runs + 2 * CORES, goal)):
            run = partial(one_run, learner, schedule, record, seed, number, job.halt)
            queued.append(job.on_a_core((number + 1) * len(schedule), run))  # everyone's first runs come first
        found = queued.popleft().result()
        job.report(tally.runs / goal, rest=True)  # it raises if the run was halted
        tally = deepcopy(tally, {id(learner): learner})
        tally.add(found)
        job.result = tally
    return tally
