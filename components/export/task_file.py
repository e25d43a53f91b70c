"""The task as assets/task.js reads it, and as one HTML file that needs nothing else."""

import hashlib
import string
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pandas as pd

from reachlab.components.export.spreadsheet import as_csv
from reachlab.components.export.web_fonts import font_rule
from reachlab.models.outputs import Destination, byte_order_mark
from reachlab.models.presets.loading import load
from reachlab.models.study.embedding import pack
from reachlab.models.study.study import Study
from reachlab.models.task.layout import USUAL_PARTICIPANTS, WHOSE, Task, left_out, length_of, task_of, to_be_done

_ASSETS = Path(__file__).parents[2] / "assets"
_FONTS = {400: "Inter-Regular.ttf", 600: "Inter-SemiBold.ttf"}
_PLAIN = frozenset(string.printable + "·")
"""The characters of the instructions."""
_MEASURED = ("hand_angle", "reaction_time", "movement_time", "time", "clock")
_FIRST_LETTER, _LETTERS = ord("("), 52
"""A column with few values is written as a letter for each trial. These need no escape in JSON."""


def task(
    source: Study | str | Path,
    path: str | Path,
    participants: int = USUAL_PARTICIPANTS,
    *,
    seed: int | None = None,
    counterbalance: bool = True,
    groups: Iterable[str] | None = None,
    short: bool = False,
) -> None:
    """Write a study, a preset or a file as one offline page, on which people do the experiment.

    It holds `participants` people a group. The number that each types picks the group, sign and order that
    `reachlab.schedule` gives them under the same `seed`, `counterbalance` and `groups`. `short` takes the short
    version of a long study. It warns of any conditions that the task cannot show.
    """
    destination = Destination.checked(path, (".html",), () if isinstance(source, Study) else [source])
    study = to_be_done(source if isinstance(source, Study) else load(source), groups, short)
    destination.write(task_page(study, participants, seed=seed, counterbalance=counterbalance))
    if unshown := left_out(study):
        warnings.warn(unshown, stacklevel=2)


def task_page(study: Study, participants: Any = None, **people: Any) -> str:
    """The file. The trials are packed, so its source neither shows the schedule nor has any text of the user's."""
    count = USUAL_PARTICIPANTS if participants is None else participants
    packed = pack(orjson.dumps(task_document(task_of(study, count, **people))))
    inflating, script = Path(__file__).with_name("inflating.js"), _ASSETS / "task.js"
    style, *scripts = (path.read_text(encoding="utf-8") for path in (_ASSETS / "task.css", inflating, script))
    fonts = (font_rule("Inter", weight, str(_ASSETS / "fonts" / name), _PLAIN) for weight, name in _FONTS.items())
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'unsafe-inline' data: blob:">
<link rel="icon" href="data:,">
<title>Reaching task</title>
<style>{"".join(fonts)}
body {{ height: 100vh; margin: 0; }}
{style}</style>
<noscript>This task needs JavaScript. Open it in a web browser, on a computer with a mouse or a trackpad.</noscript>
<div class="task"></div>
<script>window.reachlab = {{}};
{"".join(scripts)}
reachlab.inflated("{packed}").json().then((task) => reachlab.runTask(document.querySelector(".task"), task));
</script>
</html>
"""


def task_document(laid_out: Task) -> dict[str, Any]:
    """Plain JSON. People share the `lists` that they have in common, and name them by their places."""
    places: dict[bytes, int] = {}

    def place_of(listed: Any) -> int:
        return places.setdefault(orjson.dumps(listed, default=lambda pause: pause._asdict()), len(places))

    everyone = pd.DataFrame([person.whose for person in laid_out.people], columns=WHOSE)
    text = as_csv(everyone)
    whose, *cells = text.removesuffix("\n").split("\n")
    people = [
        {
            "name": person.whose[0],
            "cells": own,
            "length": length_of(person),
            "trials": {name: place_of(_listed(values)) for name, values in person.trials.items()},
            "pauses": place_of({str(at): pause for at, pause in person.pauses.items()}),
        }
        for person, own in zip(laid_out.people, cells, strict=True)
    ]
    mark = byte_order_mark(".csv", text.isascii()).decode()
    document = {
        "header": mark + ",".join((whose, "trial", "day", *laid_out.recorded, *_MEASURED)),
        "recorded": laid_out.recorded,
        "length": length_of(*laid_out.people),
        "people": people,
        "lists": [orjson.loads(each) for each in places],
    }
    return document | {"id": hashlib.sha256(orjson.dumps(document)).hexdigest()[:16]}


def _listed(values: np.ndarray) -> Any:
    """The values, or else the few that occur and a letter for each trial."""
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    if len(distinct) > _LETTERS:
        return values.tolist()
    return {"values": distinct.tolist(), "letters": (codes + _FIRST_LETTER).astype(np.uint8).tobytes().decode()}
