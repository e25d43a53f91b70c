"""Two properties of every figure: its caption and numbers follow its picture, and its numbers alone can redraw it."""

import re
from collections import Counter
from contextlib import suppress
from functools import cache
from typing import Literal, get_args, get_origin

import numpy as np
import pytest
from pydantic import BaseModel
from sheets import PLOTS, study_of

import reachlab
from reachlab import Block, Group, InputError, Study
from reachlab.components.chrome import figure_files
from reachlab.components.chrome.reports import report_of, showing
from reachlab.components.export import grid
from reachlab.components.export.caption import caption
from reachlab.components.export.tables import numbers
from reachlab.components.figures.geometry import as_drawn
from reachlab.components.figures.timeline import item_label
from reachlab.models.study.edits.places import changed, put
from reachlab.models.trials.schedule import schedule_of

# These say where to look. They change the numbers, and the caption need not give them.
LOOKING = {"zoom", "align", "hidden_lines"}
# These change how a figure is printed, or which figure it is.
PRINTING = {"export", "hues", "dashes", "page", "section"}


@cache
def base_of(name):
    """A small study on that figure, with something in it for every figure to draw."""
    study = study_of("ab", 8, models=[{"name": "kalman"}, {"name": "two_rate"}], seed=1)
    study = changed(study, reaches=reachlab.load("vetter-wolpert-2000-fig10").reaches)
    study = put(study, ["view", "papers", "learner"], "study")
    study = put(study, ["view", "reach", "trials"], 200)
    return showing(put(study, ["view", "explore", "population", "participants"], 3), name)


def other_values(value, annotation=None):
    if get_origin(annotation) is Literal:
        return [each for each in get_args(annotation) if each != value]
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        return [value + 1 if isinstance(value, int) else 0.8 * value or 0.3]
    return []


def simple_choices(part, place=()):
    """Each number, switch and option in a part of a study, with other values for it. So new ones are covered too."""
    if isinstance(part, tuple):
        yield from simple_choices(part[0], (*place, 0)) if part else ()
    elif isinstance(part, BaseModel | dict):
        for key, value in dict(part).items():
            annotation = type(part).model_fields[key].annotation if isinstance(part, BaseModel) else None
            if key not in PRINTING | {"kind"}:
                yield from (((*place, key), other) for other in other_values(value, annotation))
                yield from simple_choices(value, (*place, key))


def choices_of(study):
    yield from simple_choices(study)
    earlier = changed(study, groups=study_of("ac", 6).groups)
    yield from {
        ("view", "pinned"): earlier.essentials,
        ("view", "hidden_groups"): ["a"],
        ("view", "hidden_lines"): ["wrist"],
        ("view", "group"): "a",
        ("view", "model"): "two_rate",
        ("view", "panels"): ["hand", "uncertainty"],
        ("view", "zoom"): (2.5, 7.5),
        ("view", "export", "strip"): False,
        ("view", "reach", "experiment"): "transition",
        ("view", "reach", "rivals"): ["no_noise"],
        ("view", "reach", "selected"): study.reaches[1].name,
        ("view", "reach", "shown"): [study.reaches[2].name],
        ("view", "explore", "x", "name"): "noise",
        ("view", "explore", "x", "low"): 0.95,
        ("view", "explore", "x", "count"): 3,
        ("view", "explore", "block"): 1,
        ("groups", 1, "parameters"): {"kalman": {"noise": 9}},
        ("groups", 1, "sequence", 0, "targets"): [0, 90],
    }.items()


def picture_of(figure):
    """All that the renderers are given."""

    def of_panel(panel):
        arrays = [each for s in panel.series for each in (s.x, s.y, s.low, s.high) if each is not None]
        arrays += [panel.heatmap.values] if panel.heatmap else []
        looks = [(series.label, series.style, series.kind) for series in panel.series]
        return panel.title, panel.x, panel.y, panel.marks, panel.note, looks, [each.tobytes() for each in arrays]

    groups = [lane.group for lane in figure.strip if figure.study.view.export.strip]
    lanes = [
        (each.name, schedule_of(each).angles.tobytes(), [item_label(item, each.paradigm) for item in each.sequence])
        for each in groups
    ]
    return [of_panel(panel) for panel in grid.printed_panels(as_drawn(figure))], lanes


def assert_redrawn(figure):
    """The table has each series once, as data, and under names that tell it from the others."""
    table = numbers(figure)
    assert not table.duplicated().any()
    for panel in grid.printed_panels(figure):
        rows = table[(table.panel == panel.key) & table.y_axis.notna()].to_dict("records")
        rows = [row for row in rows if not panel.heatmap or np.isnan(row["value"])]
        low, high = panel.x.span or (-np.inf, np.inf)
        lines = Counter()
        for series in (each for each in panel.series if each.is_data):
            drawn = np.flatnonzero(~np.isnan(series.y) & (series.x >= low) & (series.x <= high))
            own, rows = rows[: len(drawn)], rows[len(drawn) :]
            assert series.meta or not own, f"{panel.key}: a series does not say what it is"
            for letter, axis in (("x", panel.x), ("y", panel.y)):
                at = {name: place for place, name in axis.categories.items()}
                places = [at[row[f"{letter}_name"]] if at else row[letter] for row in own]
                np.testing.assert_allclose(places, axis.values_at(getattr(series, letter)[drawn]), atol=1e-12)
            for edge in (each for each in ("low", "high") if getattr(series, each) is not None):
                np.testing.assert_array_equal([row[edge] for row in own], getattr(series, edge)[drawn])
            if series.kind == "histogram":
                assert sum(row["y"] for row in own) == pytest.approx(100)
            if own and series.kind == "line":
                breaks = np.diff(np.nan_to_num([row.get("segment", 1) for row in own])) != 0
                np.testing.assert_array_equal(breaks, np.diff(drawn) > 1)
                lines[series.label, *series.meta.items()] += 1
        assert rows == []
        assert max(lines.values(), default=1) == 1, f"{panel.key}: two lines have the same names"


@pytest.mark.slow
@pytest.mark.parametrize("name", PLOTS)
def test_whatever_changes_the_picture_changes_the_caption_and_the_numbers_redraw_it(name):
    study = base_of(name)
    before = figure_files.describe(study, name=name)
    picture, told, table, changes = picture_of(before), caption(before), numbers(before), 0
    untold = []
    for place, value in choices_of(study):
        after = None
        with suppress(InputError):
            after = figure_files.describe(put(study, place, value), name=name)
        if after and picture_of(after) != picture:
            changes += 1
            assert_redrawn(after)
            if caption(after) == told and (place[-1] not in LOOKING or numbers(after).equals(table)):
                untold.append((place, value))
    assert (untold, changes >= 2) == ([], True)


@pytest.mark.parametrize("name", PLOTS)
def test_a_caption_has_the_letters_and_the_groups_of_the_panels_that_are_left(name):
    whole = figure_files.describe(base_of(name), name=name)
    keys = [panel.key for panel in whole.panels]
    for kept in (keys, keys[1:] or keys, keys[-1:]):
        figure = figure_files.describe(base_of(name), name=name, panels=kept, strip=False)
        told, table = caption(figure), numbers(figure)
        assert set(re.findall(r"\(([A-Z])\) ", told)) == {letter for letter, _ in grid.lettered(figure) if letter}
        assert set(table.panel) == set(kept)
        in_table = {*table.get("group", ()), *table.get("naive_group", ())}
        assert set(re.findall(r"Group \d+[a-d]?", told)) <= in_table
        assert_redrawn(figure)


@pytest.mark.slow
@pytest.mark.parametrize("method", [{"starts": 1}, {"method": "mean", "bootstrap": 20}], ids=["everyone", "mean"])
def test_the_numbers_redraw_every_figure_of_a_fit_and_its_words_name_no_class(method):
    study = changed(study_of("ab", 15), models=[{"name": "two_rate"}])
    people = reachlab.read_data(reachlab.cohort(study, participants=4))
    fitted = reachlab.fit(people, ["two_rate", "single_rate"], by="group", **method)
    figures = [figure_files.describe(fitted, name=name) for name in report_of(fitted).exhibits]
    assert len([figure for figure in figures if not figure.table]) >= 5
    for figure in figures:
        assert not re.search(r"[a-z]{3}[A-Z][a-z]", f"{figure.title} {caption(figure)}")
        if not figure.table:
            assert_redrawn(figure)


def test_marks_are_explained_only_where_they_are_in_view():
    plain = Study(groups=[Group(name="a", sequence=[Block(effector="arm", rotation=30, steps=9)])])
    with_a_day = study_of("ab", 8, view={"group": "b"})
    zoomed = put(with_a_day, ["view", "zoom"], (1.5, 6.5))
    told = [caption(figure_files.describe(each)) for each in (plain, with_a_day, zoomed)]
    assert ["dashed vertical" in each for each in told] == [False, True, False]
    assert not re.search("day|rest\\b(?! trials)", told[0])


def test_the_bars_name_the_group_of_every_row():
    table = numbers(figure_files.describe("example", name="krakauer-bars"))
    errors = table[table.panel == "errors 2C"]
    assert list(errors.group) == ["Group 1", "Group 5a", "Group 5a", "Group 4"]
    assert (len(table), table.group.notna().all(), table.x.isna().all()) == (28, True, True)


def test_each_end_point_stands_once_at_its_value():
    study = reachlab.load("vetter-wolpert-2000-fig10")
    ends = numbers(figure_files.describe(study, panels=["endpoints"]))
    assert list(ends.x) == pytest.approx(list(reachlab.reach(study).endpoint_cm))
    assert list(ends.y_name) == ["reach 1", "reach 2", "reach 3"]


def test_the_contrasts_give_the_parameters_of_every_learner_that_is_drawn():
    told = caption(figure_files.describe(Study(models=[{"name": "two_rate"}]), name="krakauer-contrasts"))
    for name in ("kalman", "gated", "two_rate"):
        learner = reachlab.Model(name=name).learner
        assert re.search(
            rf"{re.escape(learner.title)}[^.]*{re.escape(learner.source.removeprefix('Ours')[1:])}\)?: \w", told
        )
