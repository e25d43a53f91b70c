"""Work that was cancelled or interrupted goes on from where it stopped."""

from functools import partial

import numpy as np
import pytest

import reachlab.models
from reachlab.components.cli import progress
from reachlab.components.runtime.jobs import Job, Jobs
from reachlab.models.fit.workers import Workers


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


@pytest.fixture
def journal_of(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "user_cache_path", lambda _: tmp_path / "cache")

    def journal_of(*inputs):
        with progress.working(None, *inputs) as workers:
            return workers.journal

    return journal_of


def test_a_journal_belongs_to_its_inputs_and_to_the_code(journal_of, tmp_path, monkeypatch):
    monkeypatch.setattr(reachlab.models, "__file__", str(tmp_path / "__init__.py"))
    (tmp_path / "fitting").mkdir()
    (code := tmp_path / "fitting" / "search.py").write_text("STARTS = 10")
    first = journal_of("data")
    assert first == journal_of("data") != journal_of("other data")
    code.write_text("STARTS = 11")
    assert journal_of("data") != first


@pytest.mark.parametrize("content", [b"\xff\x00\xfe", b"7", b'["stage", 0, [1.', None])
def test_a_journal_that_is_damaged_or_cannot_be_opened_is_done_without(content, tmp_path):
    journal = tmp_path / "journal"
    journal.mkdir() if content is None else journal.write_bytes(content)
    assert Workers(journal=journal).run("stage", [lambda _: np.array([3.0])]) == [3.0]
