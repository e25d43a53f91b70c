"""The server on a machine that is set up differently from ours."""

import mimetypes
import re
import sys
from types import ModuleType

import pytest

from reachlab.app import create_app
from reachlab.components.runtime import file_store
from support import dash_call


def test_files_have_their_own_types_whatever_the_registry_says(monkeypatch):
    mimetypes.init()
    for ending in (".js", ".css", ".png", ".ttf"):
        monkeypatch.setitem(mimetypes.types_map, ending, "text/plain")
    assert mimetypes.guess_type("a.js")[0] == "text/plain"
    client = create_app().server.test_client()
    linked = re.findall(r'(?:src|href)="(/[^"]+\.(js|css)\b[^"]*)"', client.get("/").text)
    assert {url.split("/")[1] for url, _ in linked} >= {"assets", "_dash-component-suites"}
    others = [("/assets/fonts/Inter-Regular.ttf", "ttf"), (file_store.url_of(b"", "preview.png"), "png")]
    types = {"js": "text/javascript", "css": "text/css", "ttf": "font/ttf", "png": "image/png"}
    for url, ending in linked + others:
        with client.get(url) as answer:
            assert answer.mimetype == types[ending], url


@pytest.mark.parametrize("path", ["/", "/_dash-layout", "/assets/00-base.css", "/files/key/name.csv"])
def test_only_this_machines_names_are_served(path):
    client = create_app().server.test_client()
    for host in ("example.test", "localhost.example.test:8642", "127.0.0.1.example.test"):
        assert client.get(path, headers={"Host": host}).status_code == 400
    for host in ("localhost", "127.0.0.1:8642"):
        with client.get(path, headers={"Host": host}) as answer:
            assert answer.status_code in (200, 404)


def test_the_page_loads_while_another_thread_is_halfway_through_an_import(monkeypatch):
    client = create_app().server.test_client()
    for name in ("pandas", "PIL.Image"):
        monkeypatch.setitem(sys.modules, name, ModuleType(name))
    assert [client.get(path).status_code for path in ("/", "/_dash-dependencies")] == [200, 200]
    parts = client.get("/_dash-layout").json["props"]["children"]
    (session,) = (part["props"]["data"] for part in parts if part["props"]["id"] == "session")
    call = dash_call({"do": "resume", "saved": None, "shared": False}, session)
    assert "plots" in client.post("/_dash-update-component", json=call).json["response"]["reply"]["data"]["regions"]
