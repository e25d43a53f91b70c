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


def pytest_setup_options():
    """How dash[testing] starts the browser."""
    return chromium_options()


@pytest.fixture
def start(request):
    """start(study) serves the app, opens it at 1280×720 and gives the Tab. The console must stay clean."""
    require(CHROMIUM and CHROMEDRIVER, "browser tests need Chromium or Chrome, and chromedriver, on the PATH")
    from reachlab.app import create_app

    duo = request.getfixturevalue("dash_br")
    tab = Tab(duo.driver).resize(1280, 720)
    duo.driver.implicitly_wait(0)

    def serve(study=None, before_request=lambda: None):
        app = create_app(study)
        app.server.before_request(before_request)
        # dash_duo's runner ends by killing every new thread, the app's lasting workers among them.
        server = make_server("127.0.0.1", 0, app.server, threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        request.addfinalizer(server.shutdown)
        duo.server_url = f"http://127.0.0.1:{server.port}"
        return tab.settle()

    yield serve
    assert tab.complaints() == []
