"""The model's side of the figures of Krakauer et al. 2006. Each waits, empty, while `solve` has no answer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from reachlab.components.figures.description import Axis, Figure, Mark, Panel, Series, Style
from reachlab.components.figures.scales import y_span
from reachlab.components.figures.sequence import sequence_figure
from reachlab.models.presets.krakauer import GROUPS, TRIALS_PER_CYCLE, study_of
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group, Rest
from reachlab.models.study.study import Study
from reachlab.models.study.views.reach import PapersView
from reachlab.models.study.views.view import View
from reachlab.models.trials.claims import TOLERANCE, Replication, baselines, published, replicate, standing
from reachlab.models.trials.contrasts import CONTRASTS, Contrast, Phase, early, groups_in
from reachlab.models.trials.outcome import Solver, outcome_of
from reachlab.models.trials.schedule import schedule_of

_CYCLE = f"cycle of {TRIALS_PER_CYCLE} reaches"
_ZERO = (Mark(0, axis="y"),)
_PEOPLE = f"People's values are those printed in the paper, with ± {TOLERANCE:g}° (2 SE, our estimate)."
_BY_KEY = {contrast.key: contrast for contrast in CONTRASTS}

_FIG_5 = (
    Group(name="A  Wrist +30°", sequence=(wrist(30),)),
    Group(name="B  Arm +30°", sequence=(arm(30),)),
    Group(name="C  Wrist +30°, arm −30°", sequence=(wrist(30), Rest(), arm(-30))),
)
# A title, and the phases of the naive and the experienced curve.
_FIG_6: dict[str, tuple[str, Phase, Phase]] = {
    "A": ("Wrist | wrist", ("1", 0), ("2", -1)),
    "B": ("Wrist, −wrist | wrist", ("1", 0), ("3", -1)),
    "C": ("Arm | wrist", ("1", 0), ("5a", -1)),
    "D": ("Wrist | arm", ("5a", 0), ("4", -1)),
    "E": ("Wrist, −arm | wrist", ("1", 0), ("7", -1)),
    "F": ("Wrist, −wrist", ("10", 0), ("3", 1)),
    "G": ("Wrist, −arm | −wrist", ("10", 0), ("9", -1)),
}
_BARS = {"1C": ("2", "3"), "2C": ("5a", "4"), "3B": ("7", "8"), "4B": ("9",)}


def model_of(study: Study) -> Model:
    choice = study.view.papers.learner
    return study.selected_model if choice == "study" else published(choice)


def fig5(study: Study, solve: Solver = outcome_of) -> Figure:
    view = View(panels=("error", "state", "gain", "uncertainty"), group=_FIG_5[-1].name)
    opened = _opened(study, Study(groups=_FIG_5, trials_per_step=TRIALS_PER_CYCLE, view=view))
    columns = [sequence_figure(changed(opened, groups=(group,)), solve).panels for group in _FIG_5]
    panels = []
    for row in zip(*columns, strict=True):
        for group, panel in zip(_FIG_5, _on_one_scale(row), strict=True):
            panels.append(
                replace(
                    panel,
                    key=f"{panel.key} {group.name[0]}",
                    x=replace(panel.x, label=_CYCLE),
                    series=tuple(map(_inked, panel.series)),
                    title=group.name if panel.key == "error" else "",
                    note="",
                    legend=() if panel.key == "error" else panel.legend,
                )
            )
    caption = f"Error, estimates, gain and uncertainty under {opened.models[0].title}, from one starting state."
    title = "Krakauer et al., Fig. 5: Inside the learner"
    return Figure(title, tuple(panels), opened, len(_FIG_5), shared_x=True, caption=caption)


def fig6(study: Study, solve: Solver = outcome_of) -> Figure:
    found = replicate(model_of(study), study.seed, solve)

    def curve(label: str, phase: Phase, style: Style) -> Iterable[Series]:
        number, block = phase
        schedule = schedule_of(GROUPS[number])
        index = block % len(schedule.blocks)
        if found:
            error = found.errors[number][schedule.edges[index] : schedule.edges[index + 1]]
            meta = {"group": GROUPS[number].name, "model": model_of(study).label, "signal": "error"}
            yield Series(label, np.arange(1.0, len(error) + 1), error, style, meta=meta)

    panels = tuple(
        Panel(
            letter, Axis(_CYCLE, (0, 34)), Axis("error (°)"),
            (*curve("naive", naive, Style(None, 1)), *curve("experienced", later, Style(0))),
            f"{letter}  {title}", _ZERO,
        )
        for letter, (title, naive, later) in _FIG_6.items()
    )  # fmt: skip
    used = {phase[0] for _, *phases in _FIG_6.values() for phase in phases}
    opened = _opened(study, study_of(*(number for number in GROUPS if number in used), selected="7"))
    caption = (
        "Error in the last block named, beside a naive learner's; | is a day break, and − the opposite rotation. "
        f"The groups are {', '.join(later[0] for *_, later in _FIG_6.values())}."
    )
    title = "Krakauer et al., Fig. 6: Learning curves"
    return Figure(title, panels, opened, 4, shared_x=True, caption=caption)


def bars(study: Study, solve: Solver = outcome_of) -> Figure:
    model = model_of(study)
    found = replicate(model, study.seed, solve)
    sets = {figure: [_BY_KEY[key] for key in keys] for figure, keys in _BARS.items()}

    def errors(contrasts: list[Contrast]) -> tuple[Series, ...]:
        if not found:
            return ()
        naive = [early(found.errors, contrast.naive) for contrast in contrasts]
        later = [early(found.errors, contrast.experienced) for contrast in contrasts]
        return _side_by_side({"naive": (naive, Style(None, 4)), "experienced": (later, Style(0, 4))})

    rows = (
        [
            Panel(f"errors {figure}", _groups(each), Axis("model's early error (°)"), errors(each), f"Fig. {figure}")
            for figure, each in sets.items()
        ],
        [_contrasts(f"contrasts {figure}", each, {model.title: (found, 0)}) for figure, each in sets.items()],
    )
    panels = [panel for row in rows for panel in _on_one_scale(row)]
    opened = _opened(study, study_of(*groups_in(c for each in sets.values() for c in each), selected="7"))
    caption = f"Mean error over six cycles, and naive minus experienced. {_PEOPLE}"
    title = "Krakauer et al., Figs. 1C–4B: Early error"
    return Figure(title, tuple(panels), opened, 4, shared_x=True, caption=caption)


def contrasts(study: Study, solve: Solver = outcome_of) -> Figure:
    """The published learner, ours and the study's on all nine contrasts."""
    models, mine = (published(), Model(name="gated")), study.selected_model
    rivals: dict[str, tuple[Replication | None, int]] = {
        f"{models[0].title} (published)": (standing("kalman"), 0),
        models[1].title: (standing("gated"), 1),
    }
    if not any((mine.name, mine.parameters) == (model.name, model.parameters) for model in models):
        rivals[f"{mine.title} (yours)"] = (replicate(mine, study.seed, solve), 2)
    misses = {label: found.miss for label, (found, _) in rivals.items() if found} | baselines()
    opened = changed(study_of(*groups_in(CONTRASTS), selected="7"), models=(mine,), seed=study.seed)
    caption = (
        f"Naive minus experienced early error. {_PEOPLE} Root mean square miss: "
        + "; ".join(f"{label} {miss:.2f}°" for label, miss in misses.items())
        + ". The figure for the gated learner is in-sample."
    )
    panel = _contrasts("contrasts", list(CONTRASTS), rivals)
    return Figure("Krakauer et al.: The nine contrasts", (panel,), opened, caption=caption)


def _opened(study: Study, groups: Study) -> Study:
    """The groups under the chosen model, set to follow that model when it is changed in the workbench."""
    view = changed(groups.view, papers=PapersView(learner="study"))
    return changed(groups, models=(model_of(study),), seed=study.seed, view=view)


def _on_one_scale(row: Sequence[Panel]) -> list[Panel]:
    span = y_span(replace(row[-1], series=tuple(series for panel in row for series in panel.series)))
    return [replace(panel, y=Axis("" if column else panel.y.label, span)) for column, panel in enumerate(row)]


def _inked(series: Series) -> Series:
    """A column's title names its group, so its error needs no colour."""
    return replace(series, label="", style=Style(), low=None, high=None) if series.meta["signal"] == "error" else series


def _groups(contrasts: list[Contrast]) -> Axis:
    ticks = tuple((float(at), c.key if c.key in GROUPS else "arm − wrist") for at, c in enumerate(contrasts))
    middle, half = (len(contrasts) - 1) / 2, max(len(contrasts), 2) / 2
    return Axis("group", (middle - half, middle + half), ticks)


def _side_by_side(bars: Mapping[str, tuple[Any, Style]]) -> tuple[Series, ...]:
    width = 0.72 / len(bars)
    return tuple(
        Series(label, np.arange(len(y)) + (at + 0.5) * width - 0.36, np.array(y), style, "bars", width=0.9 * width)
        for at, (label, (y, style)) in enumerate(bars.items())
    )


def _contrasts(key: str, contrasts: list[Contrast], models: Mapping[str, tuple[Replication | None, int]]) -> Panel:
    values = {"people (printed)": ([contrast.people for contrast in contrasts], Style(emphasis="strong"))} | {
        label: ([found.contrasts[contrast.key] for contrast in contrasts], Style(hue))
        for label, (found, hue) in models.items()
        if found
    }
    people, *others = _side_by_side(values)
    people = replace(people, kind="points", low=people.y - TOLERANCE, high=people.y + TOLERANCE)
    return Panel(key, _groups(contrasts), Axis("naive − experienced (°)"), (people, *others), marks=_ZERO)
