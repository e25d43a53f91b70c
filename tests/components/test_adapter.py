"""After an upgrade of Dash or Plotly, a failure here names the private part that has changed."""

import re

import pytest
from dash import html

from reachlab.components import adapter
from reachlab.components.widgets import native
from reachlab.components.widgets.native import Region
from support import ROOT


def test_plotly_still_ships_its_script_in_package_data():
    assert "plotly.js v" in adapter.plotly_script().read_text(encoding="utf-8")[:200]


def test_plotlys_script_still_has_the_wrapping_and_the_modules_that_we_rewrite():
    assert 0.1 < len(adapter.quick_plotly_script()) / adapter.plotly_script().stat().st_size < 0.3
    assert b"var Plotly=(function(){" in adapter.quick_plotly_script()[:1000]


def test_dash_still_ships_react():
    assert all("@license React" in path.read_text(encoding="utf-8")[:100] for path in adapter.react_scripts())


def test_dash_still_keeps_a_components_type_and_props_in_its_attributes():
    button = html.Button("Flip", className="quiet", **{"data-click": "{}"})
    public = button.to_plotly_json()
    assert adapter.described(button) == {"type": public["type"], "props": public["props"]}
    assert adapter.described([button]) is None


def test_dash_still_serialises_a_hand_written_component():
    wanted = {"namespace": "reachlab_components", "type": "Region", "props": {"id": "page", "tag": "main"}}
    assert Region(id="page", tag="main").to_plotly_json() == wanted


@pytest.mark.parametrize(
    ("pattern", "private"),
    [
        ("assets/*.js", r"\._[a-z]|_dash-|ReactDOM|scatterlayer|shapelayer|js-plotly-plot"),
        ("components/**/*.py", r"package_data|_prop_names|\._type\b|(dash|plotly)\._"),
    ],
)
def test_only_the_adapters_touch_private_parts(pattern, private):
    users = [path.stem for path in ROOT.glob(pattern) if re.search(private, path.read_text(encoding="utf-8"))]
    assert [name.removeprefix("00-") for name in users] == ["adapter"]


def test_each_native_component_has_a_script_of_its_name():
    scripts = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("assets/*.js"))
    names = [name for name, kind in vars(native).items() if getattr(kind, "__base__", None) is native._Native]
    assert "Plot" in names
    assert [name for name in names if not re.search(rf"\bfunction {name}\(|\b{name}(: | = |\(\{{)", scripts)] == []
