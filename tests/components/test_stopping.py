"""Real processes that fail to start, or are told to stop: they say why, and leave nothing behind."""

import json
import os
import re
import signal
import subprocess
import sys
import tomllib
import urllib.request
from contextlib import suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

import reachlab
from reachlab.components.cli import experiments, main
from reachlab.components.runtime.session import Session
from support import DEADLINE_SECONDS, ROOT, dash_call, until

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals")
WORKBOOK = ROOT / "tests" / "cases" / "merged-header.xlsx"
SERVE = ("serve", "--no-browser", "--port", "0")


class Started:
    """`reachlab` in a process with folders of its own. A library of the test's can stand in for a real one."""

    def __init__(self, folder, arguments, libraries):
        self.temporary, self.outputs, own = (folder / name for name in ("temporary", "outputs", "libraries"))
        for each in (self.temporary, self.outputs, own):
            each.mkdir()
        for name, source in libraries.items():
            (own / f"{name}.py").write_text(source)
        folders = {"TMPDIR": self.temporary, "XDG_CACHE_HOME": folder / "cache", "PYTHONPATH": own}
        self.process = psutil.Popen(
            [sys.executable, "-m", "reachlab", *arguments],
            cwd=self.outputs,
            env=os.environ | folders | {"LOKY_MAX_CPU_COUNT": "2"},
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def open_in_page(self, path):
        """Has the server begin on this file, as a drop on the page does."""
        address = re.search(r"http://\S+", self.process.stderr.readline())[0]
        urllib.request.urlopen(urllib.request.Request(f"{address}files/key", path.read_bytes(), method="PUT")).close()
        gesture = {"do": "open_file", "key": "key", "name": path.name}
        call = dash_call(gesture, Session.of(reachlab.load("empty")).to_store())
        self._page = HTTPConnection(urlsplit(address).netloc)  # the answer is not waited for
        self._page.request("POST", "/_dash-update-component", json.dumps(call), {"Content-Type": "application/json"})

    def wait_for_child(self, word):
        def found():
            with suppress(psutil.NoSuchProcess):
                return any(word in " ".join(child.cmdline()) for child in self.process.children())

        until(found, f"a process with {word} in its command")

    def stop(self, number):
        """Gives its status and its messages, once all its processes have ended."""
        children = self.process.children(recursive=True)
        self.process.send_signal(number)
        messages = self.process.communicate(timeout=DEADLINE_SECONDS)[1]
        until(lambda: not any(map(_is_at_work, children)), "its workers to end", 10)
        return self.process.returncode, messages

    def left_behind(self):
        return [*self.temporary.iterdir(), *self.outputs.iterdir()]


def _is_at_work(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@pytest.fixture
def started(tmp_path):
    made = []

    def start(*arguments, **libraries):
        made.append(Started(tmp_path, arguments, libraries))
        return made[-1]

    yield start
    for each in made:
        with suppress(ProcessLookupError):
            os.killpg(each.process.pid, signal.SIGKILL)


@pytest.mark.slow
@posix_only
def test_an_app_that_cannot_be_built_exits_with_its_cause(started):
    server = started(*SERVE, dash="raise ImportError('half installed')").process
    last = server.communicate(timeout=DEADLINE_SECONDS)[1].splitlines()[1:]
    assert server.returncode == 2 and len(last) == 1
    assert re.match(r"reachlab: the app cannot be built.* ImportError: half installed \(line 1 of .*dash\.py", last[0])


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_stopped_command_leaves_the_old_output_and_no_draft(started, name):
    endless_write = "import os, time; os.fsync = lambda _: time.sleep(600)"
    not_under_nohup = "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL)"
    run = started("run", "example", "-o", "table.csv", sitecustomize=f"{endless_write}\n{not_under_nohup}")
    (old := run.outputs / "table.csv").write_text("old")
    until(lambda: any(_size(draft) for draft in run.outputs.glob(".reachlab-*")), "a draft")
    assert run.stop(signal.Signals[name]) == (128 + signal.Signals[name], "")
    assert run.left_behind() == [old] and old.read_text() == "old"


def _size(path):
    with suppress(FileNotFoundError):
        return path.stat().st_size


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(("arguments", "status"), [(("data", WORKBOOK), 143), (SERVE, 0)], ids=["command", "server"])
def test_stopping_while_a_workbook_is_read_leaves_no_copy_and_no_reader(started, arguments, status):
    run = started(*arguments, python_calamine="import time; time.sleep(600)")
    if arguments == SERVE:
        run.open_in_page(WORKBOOK)
    run.wait_for_child("binary_reader")
    assert [path.read_bytes() for path in run.temporary.glob("*/*")] == [WORKBOOK.read_bytes()]
    assert run.stop(signal.SIGTERM) == (status, "")
    assert run.left_behind() == []


ENDLESS_WORKERS = """
import sys, time
if "joblib.externals.loky.backend.popen_loky_posix" in sys.orig_argv:
    from reachlab.models.fit import workers
    workers._numbered = lambda *_: (print("working", file=sys.stderr, flush=True), time.sleep(600))
elif "reachlab" in sys.orig_argv:
    from reachlab.models.fit import workers
    workers._WORTH_PROCESSES = -1
"""


@pytest.mark.slow
@posix_only
@pytest.mark.skipif(os.cpu_count() < 2, reason="one core has no workers")
@pytest.mark.parametrize(("command", "name"), [("fit", "SIGTERM"), ("fit", "SIGKILL"), ("serve", "SIGTERM")])
def test_the_workers_of_a_fit_end_with_it_in_mid_task(started, command, name):
    data = ROOT / "tests" / "cases" / "clean.csv"
    run = started(*(SERVE if command == "serve" else ("fit", data, "--each")), sitecustomize=ENDLESS_WORKERS)
    if command == "serve":
        run.open_in_page(data)
    assert any("working" in line for line in run.process.stderr)
    status, messages = run.stop(signal.Signals[name])
    if name == "SIGTERM":
        assert (status, messages.replace("working", "").strip()) == (0 if command == "serve" else 143, "")
        assert run.left_behind() == []


def test_a_file_that_ends_too_soon_is_not_taken_for_ctrl_c(monkeypatch):
    def fail(**_):
        raise EOFError("Ran out of input")

    monkeypatch.setattr(experiments.presets_command, "callback", fail)
    with pytest.raises(EOFError, match="Ran out of input"):
        main(["presets"])


def test_the_citation_names_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
