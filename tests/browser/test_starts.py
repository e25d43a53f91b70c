"""Every start that the manual shows, as a real process, up to a drawn plot."""

import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig

import pytest

from support import DEADLINE_SECONDS, ROOT, until

INSTALLED = shutil.which("reachlab", path=sysconfig.get_path("scripts"))
STARTS = {
    "reachlab": [INSTALLED],
    "python app.py": [sys.executable, "app.py"],
    "python app.py with options": [sys.executable, "app.py", "--port", "0"],
    "python -m reachlab": [sys.executable, "-m", "reachlab"],
    "reachlab serve": [INSTALLED, "serve", "rebound", "--port", "0", "--no-browser"],
}


@pytest.mark.skipif(os.name != "posix", reason="a shell command stands in for the user's browser")
@pytest.mark.parametrize("start", STARTS)
def test_a_start_draws_a_plot_and_ends_quietly(start, tab, tmp_path):
    opened = tmp_path / "opened"
    environment = os.environ | {"BROWSER": f"sh -c 'echo %s > {opened}'"}
    with subprocess.Popen(STARTS[start], cwd=ROOT, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.match(r"reachlab is at (http://127\.0\.0\.1:\d+/) ", server.stderr.readline())[1]
            tab.visit(address).until("document.querySelector('.plot .js-plotly-plot .scatterlayer path')")
            groups = {group for group, *_ in tab.plotted()}
            assert ("Rebound" not in groups) == ("rebound" not in STARTS[start]) and groups
            assert tab.complaints() == []
            if "--no-browser" in STARTS[start]:
                assert not opened.exists()
            else:
                until(lambda: opened.exists() and opened.read_text() == f"{address}\n")
            tab.driver.get("about:blank")
            server.send_signal(signal.SIGTERM)
            assert (server.communicate(timeout=DEADLINE_SECONDS)[1], server.returncode) == ("", 0)
        finally:
            server.kill()
