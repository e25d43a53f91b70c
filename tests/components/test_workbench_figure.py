"""What the workbench's figure says, and in which colours."""

import numpy as np
import pytest
from sheets import study_of

import reachlab
from reachlab import Group, Model, Study
from reachlab.components.figures.curves import curves_figure
from reachlab.components.figures.description import Series
from reachlab.components.figures.geometry import rooms, thinned
from reachlab.components.figures.palette import fill_of, pen_of
from reachlab.models.presets.preset import arm
from reachlab.models.study.edits.lanes import renamed_group, with_group, without_group
from reachlab.models.study.edits.learners import with_model
from reachlab.models.study.edits.looks import with_line_toggled, with_pin_toggled
from reachlab.models.study.edits.places import put

RIVALS = [Model(name=name) for name in ("two_rate", "single_rate", "kalman")]


def panels_of(study):
    return {panel.key: panel for panel in curves_figure(study).panels}


def pens(panel):
    return {series.label: pen_of(series.style) for series in panel.series}


def colours(study):
    return {label: pen.colour for label, pen in pens(panels_of(study)["error"]).items()}


def test_with_one_group_colour_tells_learners_and_states_apart_and_nothing_is_dashed():
    panels = panels_of(study_of("a", models=RIVALS))
    drawn = pens(panels["error"]) | pens(panels["state"])
    assert set(drawn) == {"Two rates", "Single rate", "Kalman learner", "slow", "fast", "slow + fast"}
    assert len({pen.colour for pen in drawn.values()}) == 6
    assert not any(pen.dashes for pen in drawn.values())
    assert pens(panels["gain"])["fast"] == drawn["fast"]


def test_with_several_groups_colour_is_the_group_and_a_dash_only_ever_a_learner():
    panels = panels_of(study_of("ab", models=RIVALS))
    error = panels.pop("error").series
    assert len({(s.meta["group"], s.style.hue) for s in error}) == len({s.style.hue for s in error}) == 2
    assert (
        len({(s.meta["model"], pen_of(s.style).dashes) for s in error})
        == len({pen_of(s.style).dashes for s in error})
        == 3
    )
    assert not any(pen.dashes for panel in panels.values() for pen in pens(panel).values())


def test_thirty_groups_have_thirty_colours():
    assert len(set(colours(study_of([f"G{n}" for n in range(30)], 2)).values())) == 30


def test_groups_keep_their_colours_when_others_come_and_go():
    study = study_of("abc")
    before = colours(study)
    assert colours(without_group(study, 0)) == {name: before[name] for name in "bc"}
    copied = colours(with_group(study, study.groups[0]))
    assert before.items() < copied.items() and len(set(copied.values())) == 4


def test_a_ghost_keeps_its_name_and_colour_and_is_in_the_legend():
    pinned = with_pin_toggled(study_of("a"))
    ghost = colours(pinned)["Kalman learner, pinned"]
    changed = renamed_group(with_model(pinned, "two_rate", replacing=0), 0, "b")
    assert colours(changed)["Kalman learner, pinned"] == ghost
    assert colours(changed)["Two rates"] != colours(pinned)["Kalman learner"]
    error = panels_of(changed)["error"]
    assert [entry.label for entry in error.legend] == ["Two rates", "Kalman learner, pinned"]
    assert error.series[0].meta == {"group": "b", "model": "kalman (pinned)", "signal": "error"}


def test_the_ghost_of_a_removed_group_does_not_pass_to_a_new_one_of_its_name():
    study = with_group(without_group(with_pin_toggled(study_of(["Group 1", "Group 2"])), 1))
    assert study.groups[1].name == "Group 2"
    assert "Group 2" not in [group.name for group in study.view.pinned.groups]


def test_the_posterior_is_a_stack_of_the_probabilities_from_clockwise_up():
    study = Study(groups=[Group(name="g", sequence=[arm(30), arm(-30), arm(0, feedback="none")])])
    bands, run = panels_of(study)["posterior"].series, reachlab.run(study)
    assert [(band.kind, band.label) for band in bands] == [("share", "−30°"), ("share", "0°"), ("share", "+30°")]
    for band in bands:
        np.testing.assert_array_equal(band.y, run[band.meta["signal"]])
    other = panels_of(put(study, ["groups", 0, "sequence", 1, "rotation"], 60))["posterior"].series
    assert fill_of(other[1].style) == fill_of(bands[2].style) != fill_of(other[2].style)


def test_a_bands_name_has_room_wholly_inside_it():
    x = np.arange(1.0, 201)
    low = np.clip(0.5 + 0.6 * np.sin(x / 25), 0, 1)
    edges = {"low": (0 * low, low), "high": (low, 1 + 0 * low)}
    found = list(
        rooms([Series(name, x, top - bottom, kind="share") for name, (bottom, top) in edges.items()], (0, 200))
    )
    assert {room.label for room in found} == set(edges)
    for room in found:
        bottom, top = (edge[(x >= 200 * room.left) & (x <= 200 * room.right)] for edge in edges[room.label])
        assert bottom.max() - 1e-3 <= room.bottom < room.top <= top.min() + 1e-3


def test_thinned_shares_still_sum_to_one():
    x = np.arange(50_000.0)
    first, second = (thinned(Series("", x, y, kind="share"), (0, 50_000)) for y in (x % 3 / 2, 1 - x % 3 / 2))
    assert len(first.x) <= 800
    assert first.y + second.y == pytest.approx(1)


def test_the_hand_moves_toward_the_trace_which_breaks_under_a_clamp():
    sequence = [arm(30, 200), arm(0, 5, feedback="clamp"), arm(0, 5, feedback="clamp", clamp=4)]
    study = Study(groups=[Group(name="g", sequence=sequence)], view={"panels": ["hand"]})
    hand = panels_of(study)["hand"]
    drawn = {series.label: series.y[np.isfinite(series.y)] for series in hand.series}
    assert (drawn["−rotation"].tolist(), drawn["−clamp"].tolist()) == ([-30] * 200, [-4] * 5)
    np.testing.assert_array_equal(drawn["Kalman learner"], -reachlab.run(study).prediction)
    assert (200.5, 210.5) in [(mark.start, mark.end) for mark in hand.marks]


def test_a_state_that_another_would_hide_is_drawn_wider_than_it():
    alike = pens(panels_of(Study(groups=[Group(name="g", sequence=[arm(30, 400)])]))["gain"])
    apart = pens(panels_of(study_of("a", models=RIVALS))["gain"])
    assert alike["wrist"].weight > 2 * alike["upper arm"].weight
    assert apart["slow"].weight == apart["fast"].weight


def test_one_learner_is_solid_once_the_ghost_of_the_first_has_gone():
    study = with_model(with_pin_toggled(study_of("ab", models=RIVALS[:2])), "kalman", replacing=0)
    drawn = pens(panels_of(with_pin_toggled(study))["error"])
    assert sorted(bool(pen.dashes) for pen in drawn.values()) == [False, False, True, True]


def test_a_band_that_takes_over_slowly_has_room_for_its_name():
    ramp = Group(name="Ramp", sequence=[arm(0, 200), arm(30, 10), arm(0, 100, rotation_to=45), arm(0, 40)])
    panel = panels_of(Study(groups=[ramp]))["posterior"]
    found = [room for room in rooms(panel.series, panel.x.span) if room.label == "+30°"]
    assert any(room.right - room.left > 0.1 and room.top - room.bottom > 0.5 for room in found)


def test_a_hidden_learners_runs_are_not_mentioned():
    coin = Model(name="coin", parameters={"runs": 2, "particles": 10})
    study = Study(groups=[Group(name="A", sequence=[arm(30, 3)])], models=[Model(name="two_rate"), coin])
    notes = [panels_of(each)["error"].note for each in (study, with_line_toggled(study, "coin", "error"))]
    assert notes == ["COIN: mean ± SD of 2 runs", ""]


def test_the_posterior_has_ghosts_only_where_it_has_changed():
    def ghosts(study):
        posterior = curves_figure(study).panels[-1]
        drawn = any(series.style.emphasis == "ghost" for series in posterior.series)
        return drawn, "pinned" in [entry.label for entry in posterior.legend]

    pinned = with_pin_toggled(reachlab.load("example"))
    assert ghosts(put(pinned, ("models", 0, "parameters", "noise"), 9)) == (False, False)
    assert ghosts(put(pinned, ("observer", "switch_rate"), 0.5)) == (True, True)
