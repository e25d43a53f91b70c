import gc
import math
import os
import sys
import threading
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, settings
from selenium.common import WebDriverException
from werkzeug.serving import make_server

# Hundreds of processes import the same modules. Without cached bytecode, each would compile them all again.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads spin while they wait, and each core has a worker
gc.set_threshold(50_000)  # or compiling and drawing spend much of their time on collections

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A message fades after a few seconds, which a busy machine can spend before the test reads it.
LASTING_MESSAGES = """{
  const later = setTimeout;
  window.setTimeout = (task, ms, ...rest) => (ms > 1000 && /toast/.test(task) ? 0 : later(task, ms, ...rest));
}"""


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="run random sessions, plans and calibrations at full size")


def pytest_xdist_auto_num_workers(config):
    """The whole suite has a worker for each core, and one to use their waits. Chosen tests start sooner with none."""
    from joblib import cpu_count

    whole = config.args_source == pytest.Config.ArgsSource.TESTPATHS and not config.option.keyword
    return min(cpu_count() + 1, 8) if whole else 0


def pytest_itemcollected(item):
    if item.path.parent.name == "browser":
        item.add_marker(pytest.mark.slow)


def pytest_collection_modifyitems(config, items):
    if not config.option.long:
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("long")])
        items[:] = [item for item in items if not item.get_closest_marker("long")]


@pytest.fixture(scope="session")
def full_size(pytestconfig):
    """Whether this is the longer run, `pytest --long`."""
    return pytestconfig.option.long


@pytest.fixture(autouse=True)
def _no_unasked_processes(full_size, monkeypatch):
    """Other tests have the other cores, so a fit would gain nothing by starting processes for them."""
    if not full_size:
        monkeypatch.setattr("reachlab.models.fit.workers._WORTH_PROCESSES", math.inf)


@pytest.fixture
def small_plans(full_size, monkeypatch):
    """A plan fits a dozen simulated studies, not hundreds. For tests of what becomes of its numbers."""
    if not full_size:
        for name, count in {"STUDIES_A_REPEAT": 1, "_STUDIES_A_TASK": 1, "_LARGE_STUDY": 12}.items():
            monkeypatch.setattr(f"reachlab.models.plan.fitted.{name}", count)


@pytest.fixture(scope="session")
def compiled_coin():
    """COIN, ready to run. On a fresh machine compiling it would use up much of a test's deadline."""
    from reachlab.models.learners import LEARNERS
    from reachlab.models.trials.compiling import prepare

    prepare(LEARNERS["coin"])


@pytest.fixture(scope="session")
def chromium(tmp_path_factory, full_size):
    """One browser for all of a worker's tests, and with --long the whole Chromium. Its blank tab keeps it running."""
    from dash.testing.browser import Browser

    from driving import CHROMEDRIVER, CHROMIUM, chromium_options
    from support import require

    require(CHROMIUM and CHROMEDRIVER, "browser tests need Chromium or Chrome, and chromedriver, on the PATH")
    downloads, options = str(tmp_path_factory.mktemp("downloads")), chromium_options(light=not full_size)
    with Browser("chrome", options=[options], download_path=downloads, percy_run=False) as browser:
        copying = {"permission": {"name": "clipboard-write"}, "setting": "granted"}  # as a browser with a window has it
        browser.driver.execute_cdp_cmd("Browser.setPermission", copying)
        yield browser.driver
        with suppress(WebDriverException):  # chromedriver would end only the script that starts Debian's shell
            browser.driver.execute_cdp_cmd("Browser.close", {})


@pytest.fixture
def tab(chromium):
    """A new tab at 1280×720, in a browser that has stored nothing. The console must stay clean."""
    from driving import Tab

    blank = chromium.current_window_handle
    chromium.switch_to.new_window("tab")
    yield (tab := Tab(chromium).resize(1280, 720))
    try:
        assert tab.complaints() == []
    finally:
        for handle in set(chromium.window_handles) - {blank}:
            chromium.switch_to.window(handle)
            chromium.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})  # or it would autosave
            chromium.close()
        chromium.switch_to.window(blank)
        chromium.execute_cdp_cmd("Storage.clearDataForOrigin", {"origin": "*", "storageTypes": "all"})
        chromium.get_log("browser")


@pytest.fixture(scope="session")
def site():
    """One address for the apps of all tests, so that the browser can keep plotly.js compiled."""
    # dash_duo's runner ends by killing every new thread, the app's lasting workers among them.
    server = make_server("127.0.0.1", 0, None, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


@pytest.fixture
def stopped_jobs():
    """Stops what the test leaves running in the background, which would slow the tests that follow."""
    from reachlab.components.runtime import jobs, solver

    yield
    for job in [*jobs.SLOTS.held.values(), *solver.RUNS.held.values()]:
        job.cancel()


@pytest.fixture
def start(site, monkeypatch, stopped_jobs, tab):
    """start(study) serves a new app, opens it in the tab and gives that.

    Without a study, the preset `opening` takes the place of the one that the page opens with.
    """
    from reachlab.app import create_app

    def serve(study=None, before_request=lambda: None, opening="example"):
        monkeypatch.setattr("reachlab.app.FIRST", opening)
        app = create_app(study)
        app.index_string = app.index_string.replace("<head>", f"<head><script>{LASTING_MESSAGES}</script>")
        app.server.before_request(before_request)
        app.server.config["SEND_FILE_MAX_AGE_DEFAULT"] = 3600  # no asset changes during a run
        site.app = app.server
        return tab.visit(f"http://127.0.0.1:{site.port}")

    return serve
