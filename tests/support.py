"""What tests of every kind share."""

import os
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "tests" / "reference"
DEADLINE_SECONDS = 90
"""Of every wait. It only keeps a failure from hanging, so it is far longer than a busy machine needs."""


def until(condition, what=None, seconds=DEADLINE_SECONDS):
    """Wait for a function to give a true value, and return that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting for {what or condition}"
        time.sleep(0.02)
    return value


def shared(name):
    """The path of a data file that is kept beside the project; skips the test without it."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/{name}, which is not part of the project")
    return path


def require(found, reason):
    """Without a program that it needs a test is skipped, except in CI, where it fails."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
