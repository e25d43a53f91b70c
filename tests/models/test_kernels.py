"""A compiled kernel is never stale, whichever file has changed."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
from reachlab.models.kernels import Kernel, without_compiling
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
