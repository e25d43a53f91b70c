"""The list of learners to choose from, by family, each with a line on what it is for."""

from collections.abc import Callable
from typing import Any

from reachlab.components import html
from reachlab.components.runtime.gestures import Gesture, on
from reachlab.components.widgets.controls import attributes
from reachlab.models.learners import LEARNERS
from reachlab.models.learners.equations.learner import TYPED
from reachlab.models.learners.learner import OWN_FAMILY
from reachlab.models.paradigms import Paradigm


def learner_list(
    choose: Callable[[str], Gesture], paradigm: Paradigm, name: str, current: str | None = None
) -> html.Div:
    """`choose` gives the gesture for a learner's name, and `name` begins each entry's test id."""
    families: dict[str, list[Any]] = {}
    entries = []
    for key, each in LEARNERS.items():
        remark = f" A theory of {each.theory_of}." if each.theory_of and not paradigm.is_rotation else ""
        entries.append((each.family, key, each.title, each.summary + remark, each.within(paradigm).caveat))
    entries.append((OWN_FAMILY, TYPED, "Your own…", "Type a few equations, and see their curves as you type.", ""))
    for family, key, title, summary, caveat in entries:
        extra = on(click=choose(key)) | attributes(f"{name}-{key}", current=key == current or None)
        entry = html.Button([title, html.Small(summary)], className="menu-item", title=caveat or None, **extra)
        families.setdefault(family, []).append(entry)
    return html.Div([html.Div([html.H3(family), *each]) for family, each in families.items()], className="learner-list")
