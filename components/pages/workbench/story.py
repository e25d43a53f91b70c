"""The line above the palette, which says what people do in this experiment and what it asks."""

from typing import Any

from reachlab.components import html
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes
from reachlab.models.presets import story_of


def story(screen: Screen) -> list[Any]:
    question, task = story_of(screen.study)
    return [html.P([html.B(question), " ", task], **attributes("story"))]
