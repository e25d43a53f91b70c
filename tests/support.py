"""What tests of every kind share."""

import gc
import os
import tracemalloc
from pathlib import Path

import pytest

from driving import DEADLINE_SECONDS as DEADLINE_SECONDS
from driving import until as until

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "tests" / "reference"


def shared(name):
    """The path of a data file that is kept beside the project; skips the test without it."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/{name}, which is not part of the project")
    return path


def dash_call(gesture, stored):
    """What the browser posts for a gesture."""
    return {
        "output": "..session.data...reply.data..",
        "outputs": [{"id": name, "property": "data"} for name in ("session", "reply")],
        "inputs": [{"id": "request", "property": "data", "value": {"n": 1, "gesture": gesture}}],
        "state": [{"id": "session", "property": "data", "value": stored}],
        "changedPropIds": ["request.data"],
    }


def peak_memory(work):
    """In bytes, the lesser of two tries. One may compile, or meet the growth of one of Python's own tables."""
    peaks, seldom = [], gc.get_threshold()
    for _ in range(2):
        gc.set_threshold(700)  # Python's own, so that little garbage is counted
        tracemalloc.start()
        try:
            work()
            peaks.append(tracemalloc.get_traced_memory()[1])
        finally:
            tracemalloc.stop()
            gc.set_threshold(*seldom)
    return min(peaks)


def require(found, reason):
    """Without a program that it needs a test is skipped, except in CI, where it fails."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
