"""All that our Python uses of Dash's and Plotly's private parts. tests/components/test_adapter.py tries each entry."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any


def plotly_script() -> Path:
    """The copy of plotly.js inside the plotly package, found without the slow import of `plotly.offline`."""
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))


@cache
def quick_plotly_script() -> bytes:
    """plotly.js with only what we draw: lines, bars and heat maps. It is a quarter the size, and starts far sooner.

    The script is a row of modules, `var name=K(…)`, that load each other with `name()`. The last one registers every
    further kind of trace, beginning with bar, box and heatmap. Its two outermost arrow functions become
    `(function(){…})`, since a browser puts off parsing an arrow function and so would read it all three times.
    """
    slow, quick = b'() => {\n"use strict";var Plotly=(()=>{', b'(function(){"use strict";var Plotly=(function(){'
    script = plotly_script().read_bytes().rstrip().replace(slow, quick, 1).removesuffix(b";") + b");"
    opening, *modules = re.split(rb";var (?=[\w$]+=K\()", script)
    modules[-1] = re.sub(rb"(?<=register\(\[)([^,]+),[^,]+(,[^,]+)[^]]+", rb"\1\2", modules[-1], count=1)
    return b";var ".join([opening, *(modules[index] for index in sorted(_loaded_by_last(modules)))])


def _loaded_by_last(modules: list[bytes]) -> set[int]:
    """An ES module, `name=La(…)`, lies in the text of the one before. Names are sought backward from the bracket."""
    backward = [text[::-1] for text in modules]
    homes = {text[: text.index(b"=")][::-1]: index for index, text in enumerate(modules)}
    homes |= {name: index for index, text in enumerate(backward) for name in re.findall(rb"\(aL=([\w$]+)", text)}
    loaded, waiting = set(), [len(modules) - 1]
    while waiting:
        if (index := waiting.pop()) not in loaded:
            loaded.add(index)
            waiting += (
                homes[name] for name in re.findall(rb"\)\(([\w$]+)(?![\w$.])", backward[index]) if name in homes
            )
    return loaded


def without_libraries(scripts: str) -> str:
    """Dash's script tags, less its component libraries and its support for old browsers, which our page never uses."""
    return re.sub(r'<script src="[^"]*/(dcc/|html/|dash_table/|polyfill@)[^>]*></script>', "", scripts)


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
