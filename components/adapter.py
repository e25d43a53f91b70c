"""All that our Python uses of Dash's and Plotly's private parts. tests/components/test_adapter.py tries each entry."""

from importlib.resources import files
from pathlib import Path
from typing import Any


def plotly_script() -> Path:
    """The copy of plotly.js inside the plotly package, found without the slow import of `plotly.offline`."""
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def quick_plotly_script() -> bytes:
    """plotly.js with its two outermost arrow functions written as `(function(){…})`, which a browser parses at once.

    It puts off parsing an arrow function until the call, and so would read these 5 MB three times.
    """
    script = plotly_script().read_bytes().rstrip()
    slow, quick = b'() => {\n"use strict";var Plotly=(()=>{', b'(function(){"use strict";var Plotly=(function(){'
    return script.replace(slow, quick, 1).removesuffix(b";") + b");" if slow in script else script


def react_scripts() -> list[Path]:
    """The copies of React and ReactDOM inside the dash package, for a page that has no Dash."""
    return [Path(str(files("dash") / "deps" / f"{name}@18.3.1.min.js")) for name in ("react", "react-dom")]


def described(part: Any) -> dict[str, Any] | None:
    """A Dash component's type and props, several times faster than its `to_plotly_json`. None for anything else."""
    if not hasattr(part, "_prop_names"):
        return None
    props = {key: value for key, value in vars(part).items() if not key.startswith(("_", "available_"))}
    return {"type": part._type, "props": props}


def declare(component: Any, namespace: str, props: dict[str, Any]) -> None:
    """Gives a hand-written component what Dash's generator would, so that Dash finds it in `window[namespace]`."""
    own = {"_type": type(component).__name__, "_namespace": namespace, "_prop_names": list(props)}
    vars(component).update(props, **own, _children_props=[], _valid_wildcard_attributes=[])
