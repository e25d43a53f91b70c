import os

import pytest
from driving import CHROMEDRIVER, CHROMIUM, Tab, chromium_options
from hypothesis import HealthCheck, settings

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
    if not (CHROMIUM and CHROMEDRIVER):
        refuse = pytest.fail if os.environ.get("CI") else pytest.skip
        refuse("browser tests need Chromium or Chrome, and chromedriver, on the PATH")
    from reachlab.app import create_app

    duo = request.getfixturevalue("dash_duo")
    tab = Tab(duo.driver).resize(1280, 720)
    duo.driver.implicitly_wait(0)

    def serve(study=None):
        duo.start_server(create_app(study))
        return tab.settle()

    yield serve
    assert tab.complaints() == []
