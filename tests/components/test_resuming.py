"""Work that was cancelled on a page goes on from where it stopped."""

from functools import partial

import numpy as np
import pytest

from reachlab.components.runtime.jobs import Job, Jobs
from reachlab.models.fitting.workers import Workers


@pytest.mark.parametrize(("again", "expected"), [("same", [0, 1, 2, 3]), ("other", [0, 1, 0, 1, 2, 3])])
def test_only_the_same_request_inherits_the_finished_tasks(again, expected):
    slots, ran = Jobs(1), []

    def task(job, number, _pulse):
        ran.append(number)
        if ran == [0, 1]:
            job.cancel()
        return np.array([number])

    def work(job):
        workers = Workers(lambda share, _stage: job.report(share), kept=job.kept)
        return np.concatenate(workers.run("stage", [partial(task, job, number) for number in range(4)])).tolist()

    for request in ("same", again):
        job = slots.watch("tab", "slot", Job(request), work)
        assert job.finished.wait(60)
    assert (ran, job.result, job.kept) == (expected, [0, 1, 2, 3], {})
