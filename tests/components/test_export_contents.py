"""What goes out with a figure: its study, numbers, schedule, caption and interactive page."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sheets import AWKWARD, PLOTS, study_of

import reachlab
from reachlab import Block, Day, Group, InputError, Rest, Study
from reachlab.components.chrome import figure_files
from reachlab.components.chrome.figure_files import render
from reachlab.components.export.spreadsheet import schedule_content
from reachlab.components.figures.curves import PANELS, curves_figure
from reachlab.models.explore.api import sweeping
from reachlab.models.study import files
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.edits.scenes import with_scene

GROUPS, LABELS = ["g-one", "g-two", "g-three"], ["m-one", "m-two"]
MODELS = [{"name": name, "label": label} for name, label in zip(("kalman", "two_rate"), LABELS, strict=True)]


def table_of(source, **choices):
    return pd.read_csv(io.BytesIO(figure_files.content_of(source, ".csv", **choices)))


def lines_of(figure):
    """Each line's look and its points in view."""

    def line(panel, series):
        low, high = panel.x.span or (-np.inf, np.inf)
        inside = (series.x >= low) & (series.x <= high)
        return series.style.hue, series.style.variant, series.x[inside].tobytes(), series.y[inside].tobytes()

    return [(p.key, p.x.span, dict(s.meta), line(p, s)) for p in figure.panels for s in p.series]


def some(members):
    return st.lists(st.sampled_from(members), unique=True)


views = st.fixed_dictionaries(
    {
        "group": st.sampled_from(GROUPS),
        "model": st.sampled_from(LABELS),
        "hidden_groups": some([*GROUPS, "g-old"]),
        "hidden_lines": some(["wrist", *(f"error of {label}" for label in LABELS)]),
        "panels": some(list(PANELS)),
        "zoom": st.sampled_from([None, (3.5, 12.5)]),
        "pinned": st.sampled_from([None, study_of(["g-old", "g-two"], 12, models=MODELS).essentials]),
        "export": st.fixed_dictionaries({"strip": st.booleans()}),
    }
)


@given(views)
def test_the_study_that_goes_out_draws_the_screens_lines_and_names_nothing_else(view):
    reaches = [{"name": "secret", "experiment": "rotation", "flashes": []}]
    study = with_scene(study_of(GROUPS, 8, models=MODELS, view=view, reaches=reaches), "secret")
    screen = lines_of(curves_figure(study))
    if not screen:
        with pytest.raises(InputError, match="nothing to draw"):
            figure_files.describe(study)
        return
    automatic = figure_files.describe(study)
    assert lines_of(figure_files.describe(automatic.study)) == lines_of(automatic)
    described = figure_files.describe(put(study, ["view", "result_panels"], ()))
    assert lines_of(described) == screen
    assert figure_files.describe(described.study).study == described.study
    drawn = json.dumps([meta for _, _, meta, _ in screen])
    drawn += " ".join(group.name for group in study.visible_groups) * view["export"]["strip"]
    inside = files.write(described.study)
    assert "secret" not in inside
    assert [name for name in (*GROUPS, "g-old") if name in inside and name not in drawn] == []
    if set(view["panels"]) <= {"error", "hand", "prediction"} and any(m["model"] in LABELS for _, _, m, _ in screen):
        assert [label for label in LABELS if label in inside and label not in drawn] == []


@pytest.mark.parametrize("name", PLOTS)
def test_every_figure_is_remade_by_its_study_which_hides_nothing(name):
    study = changed(reachlab.load("vetter-wolpert-2000"), groups=study_of(["secret", "a", "b"]).groups, seed=3)
    study = with_scene(put(study, ["view", "hidden_groups"], ["secret"]), "secret")
    first = figure_files.describe(study, name=name, width_mm=99)
    again = figure_files.describe(files.read(files.write(first.study).encode()))
    assert (again.title, again.study, lines_of(again)) == (first.title, first.study, lines_of(first))
    assert again.study.view.export.width_mm == 99
    assert "secret" not in files.write(first.study)
    assert len(table_of(first)) > 0
    assert re.search(r"2006, PLoS|2000, Journal", figure_files.content_of(first, ".txt").decode())


def test_the_numbers_are_those_of_the_simulation():
    study = study_of("ab", view={"zoom": (4.5, 25.5), "result_panels": []})
    table, run = table_of(study), reachlab.run(study).set_index(["group", "step"])
    assert set(table.panel) == {"error", "state", "gain", "posterior"}
    for (group, signal), rows in table.groupby(["group", "signal"]):
        assert list(rows.x) == list(range(5, 26))
        assert list(rows.y) == pytest.approx(list(run.loc[group].loc[5:25, signal]), rel=1e-13)


def test_a_heat_maps_numbers_are_values_and_not_logarithms():
    table = table_of(sweeping(reachlab.load("example"), "noise=1:100:3", "retention=0.9:1:2"))
    cells = table.dropna(subset="value")
    assert list(cells.x) == pytest.approx([1, 10, 100] * 2)
    assert list(cells.y) == pytest.approx([0.9] * 3 + [1] * 3)


def test_the_schedule_has_a_row_for_each_trial():
    ramp = Block(effector="wrist", rotation=0, rotation_to=10, steps=2)
    clamp = Block(effector="arm", rotation=0, steps=1, feedback="clamp", clamp=-3)
    groups = [Group(name="=1+1", sequence=[ramp, Rest(minutes=4), Day(), clamp]), Group(name="off", sequence=[ramp])]
    study = Study(groups=groups, trials_per_step=2, view={"hidden_groups": ["off"]})
    table = pd.read_csv(io.BytesIO(schedule_content(study, groups=["=1+1"])))
    assert table.drop(columns=["flashes_cm", "clamp"]).to_dict("list") == {
        "group": ["'=1+1"] * 6,
        "trial": [1, 2, 3, 4, 5, 6],
        "step": [1, 1, 2, 2, 3, 3],
        "day": [1, 1, 1, 1, 2, 2],
        "block": [1, 1, 1, 1, 2, 2],
        "effector": ["wrist"] * 4 + ["arm"] * 2,
        "rotation": [0, 0, 10, 10, 0, 0],
        "feedback": ["full"] * 4 + ["clamp"] * 2,
        "rest_minutes": [0, 0, 0, 0, 4, 0],
    }
    assert table.clamp.dropna().to_dict() == {4: -3, 5: -3}


def test_an_endless_schedule_is_refused():
    with pytest.raises(InputError, match="10,000,000 trials; the limit"):
        schedule_content(study_of("a", 50_000, trials_per_step=100))


def test_the_caption_gives_the_parameters_in_effect_and_cites_only_what_is_drawn():
    study = study_of("a", models=[{"name": "kalman", "parameters": {"noise": 7.25}}, {"name": "two_rate"}])
    whole = figure_files.content_of(put(study, ["view", "result_panels"], ()), ".txt").decode()
    assert [words for words in ("σ² = 7.25 deg²", "Krakauer", "Smith", "Vetter", "(D)") if words not in whole] == []
    less = figure_files.content_of(
        put(study, ["view", "hidden_lines"], ["error of two_rate"]), ".txt", panels="error"
    ).decode()
    assert [words for words in ("Smith", "Vetter", "(A)") if words in less] == []


@pytest.mark.slow
def test_names_stay_text_in_spreadsheets_and_the_page():
    study = study_of(AWKWARD, view={"group": "</script>"})
    assert set(table_of(study).group) == {"'=1+1" if name == "=1+1" else name for name in AWKWARD}
    page = render(figure_files.describe(study), ".html").decode()
    assert page.count("</script>") == render(figure_files.describe(study_of("a")), ".html").count(b"</script>")
    assert not re.search(r"<(script|link)[^>]* (src|href)=\"(?!data:)", page)
