"""The browser can begin before the app has been built, and gets the same page."""

import re
from concurrent.futures import Future

from werkzeug.test import Client

from reachlab.app import create_app
from reachlab.components.runtime.early_start import started_early


def test_the_page_begins_and_plotly_arrives_while_the_app_is_being_built():
    client = Client(started_early(app := Future()))
    early = client.get("/")
    start = next(pieces := early.iter_encoded())
    linked = re.findall(r'(?:src|href)="(.+?)"', start.decode())
    assert [client.get(url).mimetype for url in linked] == ["text/javascript", "text/css", "text/javascript"]
    assert b"plotly.js v" in client.get(linked[0]).data[:100]
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400

    app.set_result(create_app().server)
    late = client.get("/")
    whole = start + b"".join(pieces)
    assert whole.count(b"<head>") == 1
    assert whole.split(b"<body>")[0] == late.data.split(b"<body>")[0]
    assert whole.count(b"<script") == late.data.count(b"<script")
    assert early.headers["Content-Security-Policy"] == late.headers["Content-Security-Policy"]
