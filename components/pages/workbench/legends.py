"""The words beside and on the panels: their names, their lines with the values at the cursor, and their remarks.

The page lays them over the plot, so that they move without Plotly.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from reachlab.components import html
from reachlab.components.figures.curves import WATCHED, shown_panels
from reachlab.components.figures.description import Entry, Figure, Mark, Panel, Span, Style
from reachlab.components.figures.geometry import Room, entries_of, rooms, thinned
from reachlab.components.figures.identity import Compared
from reachlab.components.figures.outcomes import COMPARED, PINNED, signal_of
from reachlab.components.figures.palette import pen_of
from reachlab.components.figures.short_names import short_names
from reachlab.components.pages.workbench.viewing import toggle_line
from reachlab.components.runtime.gestures import Gesture, do, on, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, button, icon
from reachlab.components.widgets.frames import sample
from reachlab.models.paradigms import Paradigm

FigureOf = Callable[[Screen], Figure]

_MEANINGS = {
    "error": ("how far it misses", "The {perturbation} minus what the learner expects. Learning shrinks it."),
    "hand": ("what is measured", "The {measure}, over a grey trace of what would cancel the {perturbation}."),
    "prediction": ("what it expects", "The rotation that the learner predicts, and aims against."),
    "state": (
        "what it has learned",
        "What the learner believes the {perturbation} to be, and the parts of that belief.",
    ),
    "gain": ("how much a miss teaches", "The share of an error that each state takes up on that step."),
    "posterior": ("which {perturbation} seems to be on", "How probable each context is, after the step's feedback."),
    "uncertainty": (
        "how unsure it is",
        "The variance of the learner's belief. The larger it is, the more an error teaches.",
    ),
}
"""For each panel, a few words that stand under its name, and a sentence for when that is pointed at."""
_FEW = 3
_MAX_GROUPS = 14
"""Of more groups than this, a legend lists only the selected one, unless its panel is enlarged."""
_HALF_LINE, _ONE_LINE, _TWO_LINES = 9, 14, 24
"""The letters of a name that fit."""
_NAME_LETTERS, _NOTE_LETTERS = 18, 50


def meaning_of(panel: str, paradigm: Paradigm, briefly: bool = False) -> str:
    return _MEANINGS[panel][not briefly].format(perturbation=paradigm.perturbation, measure=paradigm.measure)


def legends(shown: FigureOf, screen: Screen) -> list[Any]:
    figure = screen.once(shown)
    enlarged = len(figure.panels) < len(shown_panels(screen.study))
    return [
        html.Div(
            [_name(screen, panel, enlarged), html.Div(_entries(screen, figure, panel, enlarged), className="legend")],
            style={"flexGrow": panel.weight},
        )
        for panel in figure.panels
    ]


def reading(meta: Mapping[str, str]) -> str:
    """The key of a line's value in a frame of the cursor."""
    return "\n".join(meta[key] for key in ("group", "model", "signal"))


def _shortened(names: list[str], letters: int) -> dict[str, str]:
    """Each name whole if it has no more letters than this, or else with only the words that tell it apart."""

    def chosen(forms: list[str]) -> str:
        fitting = [form for form in forms if len(form) <= letters]
        worded = [form for form in fitting if any(map(str.isalpha, form))]
        return forms[0] if forms[0] in fitting else min(worded, key=_pieces, default=fitting[0])

    return dict(zip(names, map(chosen, short_names(tuple(names))), strict=True))


def _pieces(form: str) -> tuple[int, int, int]:
    """Orders a name's forms from the plainest: with the fewest cuts, and then the fewest words."""
    return form.count("…") + form.count("."), form.count(" "), len(form)


def _name(screen: Screen, panel: Panel, enlarged: bool) -> html.Div:
    """With several panels the name is a button."""
    paradigm = screen.study.paradigm
    gloss = html.Span(meaning_of(panel.key, paradigm, briefly=True), className="gloss")
    name = html.Abbr([panel.y.label, gloss], title=meaning_of(panel.key, paradigm))
    classes = "axis-name" if 0.05 <= paradigm.size <= 500 else "axis-name long-ticks"
    if len(shown_panels(screen.study)) == 1:
        return html.Div(name, className=classes)
    tip = "Show all the panels again" if enlarged else f"Enlarge {panel.y.label}"
    gesture = do(set_value, place=["view", "enlarged"], value=None if enlarged else panel.key)
    face = [name, html.Small([icon("shrink"), "All panels"]) if enlarged else icon("enlarge")]
    extra = on(click=gesture) | attributes(f"enlarge-{panel.key}", label=tip)
    return html.Div(html.Button(face, className="quiet", title=tip, **extra), className=classes)


def _entries(screen: Screen, figure: Figure, panel: Panel, enlarged: bool) -> list[Any]:
    """A few entries have a line or two each. Many share a box, in which they flow into columns."""
    entries, selected = list(entries_of(panel)), screen.study.selected_group
    groups = [entry.label for entry in entries if entry.names == "group"]
    if groups and selected and (panel is not figure.panels[0] or (len(groups) > _MAX_GROUPS and not enlarged)):
        entries = [entry for entry in entries if entry.names != "group" or entry.meta["group"] == selected.name]
        if panel is figure.panels[0]:
            entries.append(Entry(f"{len(groups) - 1} others", Style(emphasis="thin")))
    kind, count = next(iter(Counter(entry.names for entry in entries if entry.names).most_common()), (None, 0))
    flows = count > _FEW or (count > 2 and len(entries) > _FEW + 1)
    flowing = [entry for entry in entries if flows and entry.names == kind]
    if kind != "group" and any(len(entry.label) > _HALF_LINE for entry in flowing):
        flowing = []  # half a line would cut them all to the same word, so the legend scrolls instead
    crowded = len(flowing) > (_MAX_GROUPS if enlarged else 2 * _FEW)
    short = _shortened(groups, _HALF_LINE if crowded else _ONE_LINE if flowing else _TWO_LINES)

    def drawn(entry: Entry) -> Any:
        text = short[entry.label] if entry.names == "group" else entry.label
        return _entry(screen, entry, text, long=len(text) >= _ONE_LINE and entry not in flowing)

    parts = [drawn(entry) for entry in entries if entry not in flowing]
    if flowing:
        box = html.Div(list(map(drawn, flowing)), className="flow", style={"--rows": len(flowing)})
        parts.insert(entries.index(flowing[0]), box)
    return parts


def _entry(screen: Screen, entry: Entry, text: str, long: bool) -> Any:
    value = html.Span(**on(reads=reading(entry.meta))) if entry.meta else None
    label = html.Span([text, value] if long else text, className="label")
    parts = [sample(screen, entry), label, None if long else value]
    classes = "entry long" if long else "entry"
    if entry.style.emphasis == "strong":
        classes += " strong"
    lights = {entry.names: entry.meta[entry.names]} if entry.names else None
    gesture, does = _click(screen, entry)
    if not gesture:
        return html.Div(parts, className=classes, title=entry.label, **on(lights=lights))
    extra = on(click=gesture, lights=lights) | attributes(pressed=None if entry.names == "group" else not entry.hidden)
    return html.Button(parts, className=f"quiet {classes}", title=f"{entry.label}: click to {does}", **extra)


def _click(screen: Screen, entry: Entry) -> tuple[Gesture | None, str]:
    """What a click on an entry does. Ghosts, data and the perturbation are only listed."""
    if entry.meta.get("model") not in {model.label for model in screen.study.models}:
        return None, ""
    if entry.names == "group":
        if screen.study.selected_group and entry.meta["group"] == screen.study.selected_group.name:
            return None, ""
        return do(set_value, place=["view", "group"], value=entry.meta["group"]), "select"
    if entry.kind == "share" and not entry.hidden:  # a stack of probabilities needs all its bands
        return None, ""
    line = entry.label if entry.names == "signal" else "error"
    return do(toggle_line, model=entry.meta["model"], entry=line), "show" if entry.hidden else "hide"


def captions(screen: Screen, figure: Figure) -> html.Div:
    inner = next((panel for panel in figure.panels if panel.key not in COMPARED), None)
    rows = []
    for panel in figure.panels:
        span = panel.x.span or (0, 1)
        shares = [thinned(series, span) for series in panel.series if series.kind == "share"]
        parts = [_head(screen, panel, span, panel is inner), *map(_band_name, rooms(shares, span))]
        rows.append(html.Div(parts, style={"flexGrow": panel.weight}))
    line = headline(figure)
    return html.Div([*rows, html.P(line, className="headline", title=line) if line else None], className="captions")


def headline(figure: Figure) -> str:
    """The notes that need a line of their own, above all the panels."""
    return " · ".join(dict.fromkeys(panel.note for panel in figure.panels if _crowds(panel)))


def _crowds(panel: Panel) -> bool:
    marked = any(mark.label for mark in panel.marks)
    return panel.key in COMPARED and bool(panel.note) and (marked or len(panel.note) > _NOTE_LETTERS)


def curve_names(screen: Screen, figure: Figure) -> list[dict[str, str]]:
    """The names that the browser may write beside the compared curves, where one stands apart from the rest."""
    study, compared = screen.study, Compared(screen.study)
    if compared.of_groups:
        short = _shortened(compared.groups, _NAME_LETTERS)
        named = [(name, study.selected_model.label, short[name]) for name in compared.groups]
        rivals = [model for model in study.models if model.label in compared.models]
        if len(rivals) > 1 and not compared.crowded:
            named = [(name, m.label, f"{short[name]}, {m.title}") for m in rivals for name in compared.groups]
    else:
        several = compared.groups if len(compared.models) > 1 else []
        titles = {model.label: model.title for model in study.models}
        ghosts = [m for m in study.view.pinned.models if m.label not in titles] if study.view.pinned else []
        titles |= {model.label + PINNED: f"{model.title}, pinned" for model in ghosts}
        named = [(name, label, title) for name in several for label, title in titles.items()]
    signals = [signal_of(panel.key, study.paradigm) for panel in figure.panels if panel.key in COMPARED]
    return [{"group": name, "model": label, "signal": s, "text": text} for s in signals for name, label, text in named]


def _head(screen: Screen, panel: Panel, span: Span, first_inner: bool) -> html.Div:
    """The line above a panel."""
    marks = [mark for mark in panel.marks if mark.label and span[0] < (mark.end or mark.start) and mark.start < span[1]]
    if marks:
        return _marked(marks[0], span)
    note = html.Span(panel.note, className="note", title=panel.note) if panel.note and not _crowds(panel) else None
    whose = _whose(screen) if first_inner else None
    own = _own_posteriors(screen) if panel.note == WATCHED else ()
    return html.Div([whose, note, *own], className="head")


def _marked(mark: Mark, span: Span) -> html.Div:
    start, end = (min(max((at - span[0]) / (span[1] - span[0]), 0), 1) for at in (mark.start, mark.end or mark.start))
    side, near = ("Left", start + end) if start + end < 1 else ("Right", 2 - start - end)
    label = html.Span(mark.label, style={f"margin{side}": f"max({near / 2:.1%} - {len(mark.label) / 4}em, 0em)"})
    return html.Div(label, className="head" if side == "Left" else "head reversed")


def _whose(screen: Screen) -> html.Span | None:
    study, group = screen.study, screen.study.selected_group
    if not group or not group.steps:
        return None
    title = study.selected_model.title
    colour = pen_of(Compared(study).curve(group.name, study.selected_model.label), screen.look().theme).colour
    words: list[Any] = ["Inside ", html.B(title), *([" in ", html.B(group.name)] if len(study.groups) > 1 else [])]
    return html.Span(words, className="whose", style={"--hue": colour}, title=f"{title} in {group.name}")


def _own_posteriors(screen: Screen) -> Iterator[Any]:
    for model in screen.study.models:
        if any(signal.panel == "posterior" for signal in model.learner.signals):
            gesture = do(set_value, place=["view", "model"], value=model.label)
            tip = f"Show the contexts that {model.title} infers itself"
            yield button(f"{model.title}’s own", gesture, tip, name="own-posterior")


def _band_name(room: Room) -> html.Div:
    """The style sheet turns a name upright, or hides it, if its room is too small for it."""
    edges = {"left": room.left, "right": 1 - room.right, "bottom": room.bottom, "top": 1 - room.top}
    style = {side: f"{share:.1%}" for side, share in edges.items()} | {"--letters": len(room.label)}
    return html.Div([html.Span(room.label), html.Span(room.label, className="upright")], className="room", style=style)
