"""What the legends of the workbench's panels list."""

from collections.abc import Iterator
from dataclasses import replace

from reachlab.components.figures.description import Entry, Panel, Style
from reachlab.components.figures.identity import Compared
from reachlab.components.figures.outcomes import PINNED, Results, meta_of, signal_of
from reachlab.components.figures.signals import drawn_signals
from reachlab.models.study.looks import is_hidden
from reachlab.models.study.study import Study

_GHOST = Style(emphasis="ghost")


def compared_entries(study: Study, compared: Compared, panel: str) -> Iterator[Entry]:
    """Colours and dashes are explained apart: first the models, then the groups, then the ghosts."""
    chosen = study.selected_group.name if study.selected_group else ""
    labels, names = [model.label for model in study.models], [group.name for group in study.groups]
    pinned = study.view.pinned
    ghosts = [model for model in pinned.models if model.label in compared.models] if pinned else []

    def meta(name: str = chosen, label: str = study.selected_model.label) -> dict[str, str]:
        return {"group": name, "model": label, "signal": signal_of(panel, study.paradigm)}

    if not compared.of_groups or len(labels) > 1 or compared.models != labels:
        for model in study.models:
            style, hidden = compared.model(model.label), is_hidden(study.view, model.label)
            yield Entry(model.title, style, names="model", meta=meta(label=model.label), hidden=hidden)
    for name in compared.groups if compared.of_groups else ():
        style = Style(compared.hues[name], emphasis="strong" if name == chosen else "normal")
        if name in names:
            yield Entry(name, style, names="group", meta=meta(name))
        else:
            ghost = meta(name, study.selected_model.label + PINNED)
            yield Entry(f"{name}, pinned", replace(style, emphasis="ghost"), names="group", meta=ghost)
    for model in ghosts:
        # One entry serves the ghosts of all the models that are still there.
        if model.label not in labels or len(ghosts) == 1:
            label = "pinned" if labels == [model.label] else f"{model.title}, pinned"
            style = replace(compared.model(model.label), emphasis="ghost")
            yield Entry(label, style, names="model", meta=meta(label=model.label + PINNED))
    if len(ghosts) > 1 and any(model.label in labels for model in ghosts):
        yield Entry("pinned", _GHOST)


def inner_entries(study: Study, results: Results, panel: str, pinned: bool) -> Iterator[Entry]:
    if not (inner := results.inner):
        return
    for signal, style in drawn_signals(inner, panel):
        hidden = is_hidden(study.view, inner.model.label, signal.label)
        kind = "share" if panel == "posterior" else "line"
        yield Entry(signal.label, style, kind, "signal", meta_of(inner, signal.name), hidden)  # type: ignore[arg-type]
    if pinned:
        yield Entry("pinned", _GHOST)


def entries_of(panel: Panel) -> tuple[Entry, ...]:
    """A panel's own legend, with any data that was laid over it; or else its series. Then its shading."""
    entries: dict[str, Entry] = {}
    for series in panel.series:
        if series.label and (panel.legend is None or series.meta.get("model") == "data"):
            entries.setdefault(series.label, Entry(series.label, series.style, series.kind))
    shading = dict.fromkeys(Entry(mark.entry, Style(), mark.kind) for mark in panel.marks if mark.entry)
    return (*(panel.legend or ()), *entries.values(), *shading)
