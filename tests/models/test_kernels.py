"""A compiled kernel is never stale, gives the numbers of its plain function, and is not waited for in vain."""

import errno
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

from reachlab.models.kernels import Kernel
from reachlab.models.observer.tracking import FILTER, INVERSION

SCRIPT = """
from reachlab.models.kernels import Kernel
from reachlab.models.compiler.translation import without_compiling
{imported}

def outer(x):
    return {call}(x) + 1

kernel = Kernel(outer)
print(without_compiling(lambda: kernel(10.0)), kernel(10.0))
"""
HELPER = """
FACTOR = {factor}

def deeper(x):
    return x {operator} FACTOR

def inner(x):
    return deeper(x)
"""


@pytest.mark.parametrize(
    ("imported", "call"), [("from helper import inner", "inner"), ("import helper", "helper.inner")]
)
@pytest.mark.slow
def test_the_cache_follows_a_helper_and_a_constant_in_another_file(tmp_path, imported, call):
    (tmp_path / "main.py").write_text(SCRIPT.format(imported=imported, call=call))
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def run(operator, factor):
        (tmp_path / "helper.py").write_text(HELPER.format(operator=operator, factor=factor))
        return subprocess.check_output([sys.executable, tmp_path / "main.py"], env=environment, text=True, timeout=300)

    assert run("*", 2) == "False 21.0\n"
    assert run("*", 2) == "True 21.0\n"
    assert run("-", 2) == "False 9.0\n"
    assert run("-", 3) == "False 8.0\n"


@pytest.fixture
def doubled(tmp_path, monkeypatch):
    """Calls a new kernel, as a new process would. Gives whether it was on disk, and its result."""
    from numba import config

    from reachlab.models.compiler.translation import without_compiling

    def call():
        kernel = Kernel(lambda x: 2 * x)
        return without_compiling(lambda: kernel(4.0)), kernel(4.0)

    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))
    return call


DAMAGE = {
    "empty": lambda content: b"",
    "half written": lambda content: content[: len(content) // 2],
    "zeros within": lambda content: content[: len(content) // 4] + bytes(64) + content[len(content) // 4 + 64 :],
    "another pickle": lambda content: pickle.dumps(7),
}


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_a_damaged_cache_is_compiled_again_and_mended(doubled, tmp_path, ending, damage):
    assert doubled() == (False, 8)
    (path,) = tmp_path.rglob(f"*.{ending}")
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert [doubled(), doubled()] == [(False, 8), (True, 8)]


@pytest.mark.slow
@pytest.mark.parametrize("step", ["tempfile.TemporaryFile", "os.replace"])
def test_a_cache_that_cannot_be_written_is_done_without(doubled, monkeypatch, step):
    """The first step is how numba tries each folder, and the second how it ends a file."""

    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(step, refuse)
    assert [doubled(), doubled()] == [(False, 8), (False, 8)]


def test_the_observer_gives_the_same_numbers_as_python_and_compiled():
    random = np.random.default_rng(1)
    seconds, misfit = random.exponential(size=(3, 40)), random.exponential(size=(3, 40, 4))
    plain, compiled = misfit.copy(), misfit.copy()
    settings = np.array([0, 5e-324, 0.45]), np.array([0.22, 0.22, 0])
    FILTER.function(seconds, plain, *settings)
    FILTER(seconds, compiled, *settings)
    np.testing.assert_allclose(plain, compiled, rtol=1e-12)
    np.testing.assert_allclose(INVERSION.function(shares := np.linspace(0, 1, 9)), INVERSION(shares), rtol=1e-14)


@pytest.mark.slow
def test_the_first_plot_and_a_small_run_do_not_wait_for_numba(tmp_path):
    script = """
import sys
from reachlab.app import create_app
from reachlab.components.chrome.respond import respond
from reachlab.components.cli import main

main(["run", "example", "-o", sys.argv[1]])
_, reply = respond({"n": 1, "gesture": {"do": "refresh"}}, create_app().layout["session"].data)
print("posterior_30" in reply["regions"]["plots"], "numba" in sys.modules)
"""
    command = [sys.executable, "-c", script, tmp_path / "run.csv"]
    assert subprocess.check_output(command, text=True, timeout=300) == "True False\n"
