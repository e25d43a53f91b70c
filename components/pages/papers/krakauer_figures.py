"""The model's side of the figures of Krakauer et al. 2006. Each waits, empty, while `solve` has no answer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from reachlab.components.figures.curves import curves_figure
from reachlab.components.figures.description import ZERO, Axis, Figure, Panel, Series, Style
from reachlab.components.figures.scales import y_span
from reachlab.models.fields import Array
from reachlab.models.numerals import shown
from reachlab.models.paradigms import ROTATION
from reachlab.models.presets.krakauer import GROUPS, TRIALS_PER_CYCLE, study_of
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group, Rest
from reachlab.models.study.study import Study
from reachlab.models.study.view import PapersView, View
from reachlab.models.trials.claims import TOLERANCE, Replication, baselines, published, replicate, standing
from reachlab.models.trials.contrasts import CONTRASTS, Phase, PrintedContrast, early, groups_in
from reachlab.models.trials.outcome import Solver, outcome_of
from reachlab.models.trials.schedule import schedule_of

_CYCLE = "cycle"
_PEOPLE = f"People's values are those printed in the paper, with ± {TOLERANCE:g}° (2 SE, our estimate)."
_AFTER = "simulated after {} of Krakauer et al. 2006"
_ROWS = {
    "error": "The error is the part of the rotation that is not yet made up for.",
    "state": "{} is the learner's estimate of the rotation, by part.",
    "gain": "The {} is the share of each error that a part learns.",
    "uncertainty": "{} is the variance of each estimate.",
}
_EARLY = "The early error is the mean over the first six cycles of a block, in the direction of its rotation."
_SIGNS = {"|": "In a title, | is a day break.", "−": "In a title, − is the opposite rotation."}
_BASELINES = {"delta": "a delta rule", "generic kalman": "a Kalman learner with generic values"}
_BY_KEY = {contrast.key: contrast for contrast in CONTRASTS}

_FIG_5 = (
    Group(name="Sequence A", sequence=(wrist(30),)),
    Group(name="Sequence B", sequence=(arm(30),)),
    Group(name="Sequence C", sequence=(wrist(30), Rest(), arm(-30))),
)
_COLUMNS = ("A  Wrist +30°", "B  Arm +30°", "C  Wrist +30°, arm\N{NO-BREAK SPACE}−30°")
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
    return study.selected_model.converted(ROTATION) if choice == "study" else published(choice)


def fig5(study: Study, solve: Solver = outcome_of) -> Figure:
    view = View(panels=("error", "state", "gain", "uncertainty"), group=_FIG_5[-1].name)
    opened = _opened(study, Study(groups=_FIG_5, trials_per_step=TRIALS_PER_CYCLE, view=view))
    columns = [curves_figure(changed(opened, groups=(group,)), solve).panels for group in _FIG_5]
    panels = []
    for row in zip(*columns, strict=True):
        for heading, panel in zip(_COLUMNS, _on_one_scale(row), strict=True):
            panels.append(
                replace(
                    panel,
                    key=f"{panel.key} {heading[0]}",
                    x=replace(panel.x, label=_CYCLE),
                    series=tuple(map(_inked, panel.series)),
                    title=heading,
                    note="",
                    caption="",
                    remarks=(_ROWS.get(panel.key, "").format(panel.y.label.split(" (")[0]),),
                    weight=1,
                    legend=() if panel.key == "error" else panel.legend,
                )
            )
    caption = f"Inside the learner, {_AFTER.format('Fig. 5')}. Each column begins from the same naive state."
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

    def early_told(naive: Phase, later: Phase) -> str:
        if not found:
            return ""
        experienced, first = (shown(float(early(found.errors, phase))) for phase in (later, naive))
        return f"{_block(later)} has an early error of {experienced}°, against {first}° in {_block(naive)}."

    panels = tuple(
        Panel(
            letter, Axis(_CYCLE, (0, 34)), Axis("error (°)"),
            (*curve("naive", naive, Style(None, 1)), *curve("experienced", later, Style(0))),
            f"{letter}  {title}", (ZERO,),
            caption=early_told(naive, later),
            remarks=(_EARLY, *(words for sign, words in _SIGNS.items() if sign in title)),
        )
        for letter, (title, naive, later) in _FIG_6.items()
    )  # fmt: skip
    used = {phase[0] for _, *phases in _FIG_6.values() for phase in phases}
    opened = _opened(study, study_of(*(number for number in GROUPS if number in used), selected="7"))
    caption = f"Learning with and without earlier training, {_AFTER.format('Fig. 6')}. A title lists a group's blocks, "
    caption += "of which the last is drawn."
    return Figure("Krakauer et al., Fig. 6: Learning curves", panels, opened, 4, shared_x=True, caption=caption)


def bars(study: Study, solve: Solver = outcome_of) -> Figure:
    model = model_of(study)
    found = replicate(model, study.seed, solve)
    sets = {figure: [_BY_KEY[key] for key in keys] for figure, keys in _BARS.items()}

    def errors(label: str, phases: list[Phase], hue: int | None) -> Iterator[Series]:
        if found:
            values = np.array([early(found.errors, phase) for phase in phases])
            meta, details = {"model": model.label, "signal": "early_error"}, {"group": _names(phases)}
            yield Series(label, _places(phases), values, Style(hue, 4), "bars", meta=meta, details=details)

    def above(figure: str, compared: list[PrintedContrast]) -> Panel:
        naive = errors("naive", [contrast.naive for contrast in compared], None)
        later = errors("experienced", [contrast.experienced for contrast in compared], 0)
        caption = f"The model's early error in {_listed(compared)}, beside a naive learner's."
        x, y, series = _groups(compared), Axis("model's early error (°)"), _side_by_side([*naive, *later])
        return Panel(f"errors {figure}", x, y, series, f"Fig. {figure}", caption=caption, remarks=(_EARLY,))

    rows = (
        [above(figure, each) for figure, each in sets.items()],
        [_contrasts(f"contrasts {figure}", each, [(model, found)]) for figure, each in sets.items()],
    )
    panels = [panel for row in rows for panel in _on_one_scale(row)]
    opened = _opened(study, study_of(*groups_in(c for each in sets.values() for c in each), selected="7"))
    title = "Krakauer et al., Figs. 1C–4B: Early error"
    caption = f"What earlier training does to the early error, {_AFTER.format('Figs. 1C to 4B')}."
    return Figure(title, tuple(panels), opened, 4, shared_x=True, caption=caption)


def contrasts(study: Study, solve: Solver = outcome_of) -> Figure:
    """The published learner, ours and the study's on all nine contrasts."""
    kalman, gated, mine = published(), Model(name="gated"), study.selected_model.converted(ROTATION)
    rivals: list[tuple[Model, Replication | None]] = [
        (_called(kalman, " (published)"), standing("kalman")),
        (_called(gated), standing("gated")),
    ]
    if not any((mine.name, mine.parameters) == (model.name, model.parameters) for model in (kalman, gated)):
        rivals.append((_called(mine, f" ({mine.whose})"), replicate(mine, study.seed, solve)))
    misses = {model.title: found.miss for model, found in rivals if found} | baselines()
    opened = changed(study_of(*groups_in(CONTRASTS), selected="7"), models=(mine,), seed=study.seed)
    caption = (
        "Models against people on the nine contrasts of Krakauer et al. 2006. The root mean square miss is: "
        + "; ".join(f"{_BASELINES.get(label, label)} {miss:.2f}°" for label, miss in misses.items())
        + ". The last three are not drawn. The gated learner drops its memory when having none explains an error "
        "better; it was tuned on these same contrasts, so its miss is in-sample."
    )
    panel, models = _contrasts("contrasts", list(CONTRASTS), rivals), tuple(model for model, _ in rivals)
    return Figure("Krakauer et al.: The nine contrasts", (panel,), opened, caption=caption, models=models)


def _called(model: Model, whose: str = "") -> Model:
    """The model under the name that a legend gives it, which no other of the figure has."""
    return model.model_copy(update={"label": model.title + whose})


def _opened(study: Study, groups: Study) -> Study:
    """The groups under the chosen model, set to follow that model when it is changed in the workbench."""
    view = changed(groups.view, papers=PapersView(learner="study"))
    return changed(groups, models=(model_of(study),), seed=study.seed, view=view)


def _on_one_scale(row: Sequence[Panel]) -> list[Panel]:
    span = y_span(replace(row[-1], series=tuple(series for panel in row for series in panel.series)))
    return [replace(panel, y=Axis(panel.y.label, span)) for panel in row]


def _inked(series: Series) -> Series:
    """A column's title names its group, so its error needs no colour."""
    return replace(series, label="", style=Style(), low=None, high=None) if series.meta["signal"] == "error" else series


def _block(phase: Phase) -> str:
    group = GROUPS[phase[0]]
    return f"block {phase[1] % len(schedule_of(group).blocks) + 1} of {group.name}"


def _names(phases: Iterable[Phase]) -> list[str]:
    return [GROUPS[number].name for number, _ in phases]


def _listed(contrasts: list[PrintedContrast]) -> str:
    return " and ".join(_block(contrast.experienced) for contrast in contrasts)


def _places(bars: Sequence[object]) -> Array:
    return np.arange(float(len(bars)))


def _groups(contrasts: list[PrintedContrast]) -> Axis:
    """A lone group has as much room as two, so that all bars are equally wide."""
    axis = Axis.of("group", (contrast.key for contrast in contrasts))
    return axis if len(contrasts) > 1 else replace(axis, span=(-1.05, 1.05))


def _side_by_side(bars: list[Series]) -> tuple[Series, ...]:
    width = 0.72 / max(len(bars), 1)
    return tuple(replace(each, shift=(at + 0.5) * width - 0.36, width=0.9 * width) for at, each in enumerate(bars))


def _contrasts(key: str, contrasts: list[PrintedContrast], models: list[tuple[Model, Replication | None]]) -> Panel:
    at, printed = _places(contrasts), np.array([contrast.people for contrast in contrasts])
    whose = {
        "group": _names(contrast.experienced for contrast in contrasts),
        "naive_group": _names(contrast.naive for contrast in contrasts),
    }
    meta, ends = {"model": "people", "signal": "contrast"}, (printed - TOLERANCE, printed + TOLERANCE)
    series = [Series("people (printed)", at, printed, Style(emphasis="strong"), "points", *ends, meta=meta)]
    for hue, (model, found) in enumerate(models):
        if found:
            values = np.array([found.contrasts[contrast.key] for contrast in contrasts])
            series.append(Series(model.title, at, values, Style(hue), "bars", meta=meta | {"model": model.label}))
    where = "; “arm” is a naive arm's minus a naive wrist's. Below 0, earlier training interfered"
    if len(contrasts) < len(CONTRASTS):
        told = (
            f"{_block(each.experienced)}, {' and '.join(f'{shown(bar.y[at])}°' for bar in series[1:])} "
            f"(people {shown(each.people)}°)"
            for at, each in enumerate(contrasts)
        )
        where = f": {'; '.join(told)}"
    return Panel(
        key,
        _groups(contrasts),
        Axis("naive − experienced (°)"),
        _side_by_side([replace(each, details=whose) for each in series]),
        marks=(ZERO,),
        caption=f"Naive minus experienced early error{where}.",
        remarks=(_EARLY, _PEOPLE),
    )
