import threading

import pytest
from hypothesis import HealthCheck, settings
from werkzeug.serving import make_server

from driving import CHROMEDRIVER, CHROMIUM, Tab, chromium_options
from support import require

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A message fades after a few seconds, which a busy machine can spend before the test reads it.
LASTING_MESSAGES = """{
  const later = setTimeout;
  window.setTimeout = (task, ms, ...rest) => (ms > 1000 && /toast/.test(task) ? 0 : later(task, ms, ...rest));
}"""


def pytest_itemcollected(item):
    if item.path.parent.name == "browser":
        item.add_marker(pytest.mark.slow)


def pytest_setup_options():
    """How dash[testing] starts the browser."""
    return chromium_options()


@pytest.fixture(scope="session")
def compiled_coin():
    """COIN, ready to run. On a fresh machine compiling it would use up much of a test's deadline."""
    from reachlab.models.learners import LEARNERS
    from reachlab.models.trials.compiling import prepare

    prepare(LEARNERS["coin"])


@pytest.fixture
def start(request, monkeypatch):
    """start(study) serves the app, opens it at 1280×720 and gives the Tab. The console must stay clean.

    Without a study, the preset `opening` takes the place of the one that the page opens with.
    """
    require(CHROMIUM and CHROMEDRIVER, "browser tests need Chromium or Chrome, and chromedriver, on the PATH")
    from reachlab.app import create_app
    from reachlab.components.runtime import jobs, solver

    tab = Tab(request.getfixturevalue("dash_br").driver).resize(1280, 720)
    servers = []

    def serve(study=None, before_request=lambda: None, opening="example"):
        monkeypatch.setattr("reachlab.app.FIRST", opening)
        app = create_app(study)
        app.index_string = app.index_string.replace("<head>", f"<head><script>{LASTING_MESSAGES}</script>")
        app.server.before_request(before_request)
        # dash_duo's runner ends by killing every new thread, the app's lasting workers among them.
        server = make_server("127.0.0.1", 0, app.server, threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        servers.append(server)
        return tab.visit(f"http://127.0.0.1:{server.port}")

    yield serve
    for job in [*jobs.SLOTS.held.values(), *solver.RUNS.held.values()]:  # or they would slow the tests that follow
        job.cancel()
    complaints = tab.complaints()  # first, since a page that is still at work complains once its server has gone
    for server in servers:
        server.shutdown()
    assert complaints == []
