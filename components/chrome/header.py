"""The bar across the top of every page."""

from functools import lru_cache
from itertools import groupby
from typing import Any

from reachlab.components import html
from reachlab.components.chrome.talk.presenting import present_buttons
from reachlab.components.chrome.talk.scenes import show_strip
from reachlab.components.chrome.talk.send_dialog import share, show_send_dialog
from reachlab.components.runtime.documents import name_study, open_preset, save_file, show_dialog, show_page
from reachlab.components.runtime.gestures import do
from reachlab.components.runtime.naming import title_of
from reachlab.components.runtime.page import TITLES, Screen
from reachlab.components.widgets.controls import button, file_button, icon_button, menu, menu_item, text_box
from reachlab.models.presets import PRESETS


def bar(screen: Screen) -> list[Any]:
    return _bar(screen.study.view.page, screen.study.name or "", title_of(screen.session), bool(screen.study.scenes))


@lru_cache(maxsize=32)
def _bar(current: str, study_name: str, title: str, with_scenes: bool) -> list[Any]:
    pages = [
        button(title, do(show_page, page=name), kind="nav", pressed=name == current)
        for name, title in TITLES.items()
        if name != "task"  # a lane leads there
    ]
    presets = [
        html.Div([html.H3(section), *(menu_item(p.title, do(open_preset, name=p.name), p.summary) for p in members)])
        for section, members in groupby(PRESETS.values(), lambda preset: preset.section)
    ]
    file = [
        file_button("Open a study, a figure or data…", kind="menu-item"),
        menu_item("Save the study", do(save_file), "Your own copy, to open again here"),
        menu_item("Scenes for a talk", do(show_strip), name="scenes"),
        menu_item("Keys and gestures…", do(show_dialog, name="Keys and gestures")),
        html.Div(className="autosaves"),
    ]
    outward = [
        html.H3("For a paper, or the lab"),
        menu_item(
            "Export…",
            do(show_dialog, name="Export"),
            "A figure with its caption and numbers, or the schedule to run",
            "export",
        ),
        html.H3("For anyone, with nothing installed"),
        menu_item("Send…", do(show_send_dialog), "A talk, or a task for participants, as one file", "send"),
        html.H3("For people who run reachlab"),
        menu_item("Share a link", do(share), "It holds this study, and never your data", "share"),
    ]
    return [
        html.H1(["reach", html.Span("lab")]),
        html.Nav(pages),
        text_box(study_name, do(name_study), "Name this study", placeholder=title, name="study-name"),
        menu("Presets", html.Div(presets, className="presets"), name="presets"),
        menu("File", file, name="file"),
        icon_button("undo", "Undo (Ctrl+Z)", {"do": "undo"}, name="undo"),
        icon_button("redo", "Redo (Ctrl+Shift+Z)", {"do": "redo"}, name="redo"),
        menu("Export & share", outward, name="outward"),
        *present_buttons(with_scenes),
    ]
