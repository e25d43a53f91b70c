"""The description of how lanes look, and the exported strip that is drawn from it."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.collections import LineCollection
from sheets import faults

import reachlab
from reachlab import Day, Group, Repeat, Rest, Study
from reachlab.components.export.print_styles import Inks
from reachlab.components.export.strip import key_of
from reachlab.components.figures.curves import curves_figure
from reachlab.components.figures.description import Style
from reachlab.components.figures.item_words import wordings
from reachlab.components.figures.lane_pictures import MAX_TILES, breaks_of, directions_of, pictures_of
from reachlab.components.figures.lane_shapes import MAX_LEVELS, MAX_STRETCHES
from reachlab.components.figures.short_names import short_names
from reachlab.components.figures.timeline import item_label, lane_of, whole_span
from reachlab.models.paradigms import ROTATION
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study.sequence import Table
from reachlab.models.trials.schedule import lay_out

EVERYTHING = (
    arm(0, 2),
    Repeat(times=2, sequence=(wrist(30, 1, cue=1), Day(), arm(-30, 1, cue=2))),
    Rest(),
    arm(0, 3, rotation_to=44),
    arm(30, 2, feedback="clamp", clamp=-12),
    arm(5, 2, feedback="none", aim=False, targets=(0, 90)),
)


def lanes_of(*sequences):
    study = Study(groups=[Group(name=f"g{index}", sequence=each) for index, each in enumerate(sequences)])
    return tuple(lane_of(study, group) for group in study.groups), whole_span(study)


def picture_of(sequence, span=None):
    lanes, whole = lanes_of(sequence)
    return pictures_of(lanes, span or whole)[0]


def at(steps, positions):
    return steps.heights[np.searchsorted(steps.edges, positions) - 1]


def test_a_shape_has_each_steps_angle_and_marks_what_is_special():
    picture, steps, nan = picture_of(EVERYTHING), np.arange(1, 14), np.nan
    shape = picture.shape
    np.testing.assert_equal(at(shape.lines["seen"], steps), [0, 0, 30, -30, 30, -30, 0, 22, 44, -12, -12, nan, nan])
    np.testing.assert_equal(at(shape.lines["blind"], [11, 12, 13]), [nan, 5, 5])
    assert list(steps[at(shape.fills["wrist"], steps) != 0]) == [3, 5]
    textures = {name: stretches.tolist() for name, stretches in shape.textures.items()}
    assert textures == {"clamp": [[9.5, 11.5]], "hidden": [[11.5, 13.5]], "no-aim": [[11.5, 13.5]]}
    assert [stretches.tolist() for stretches in shape.cues.values()] == [
        [[2.5, 3.5], [4.5, 5.5]],
        [[3.5, 4.5], [5.5, 6.5]],
    ]
    assert {kind: list(places) for kind, places in shape.breaks.items()} == {"day": [3.5, 5.5], "rest": [6.5]}
    assert (picture.angles, directions_of(EVERYTHING[-1]), directions_of(EVERYTHING[0])) == ((-30, 44), (0, 90), ())


def test_a_zoom_has_only_what_is_in_sight():
    picture = picture_of(EVERYTHING, (7.2, 10))
    assert [(tile.number, tile.start, tile.end, tile.cut) for tile in picture.tiles] == [
        (3, 7.2, 9.5, False),
        (4, 9.5, 10, True),
    ]
    assert list(picture.shape.lines["seen"].heights) == [0, 22, 44, -12]
    assert picture_of(EVERYTHING, (20, 30)).shape is None


def test_a_long_lane_is_drawn_with_little_and_keeps_its_extremes_and_its_share_of_probes():
    sequence = (arm(0, 50_000, walk=0.3, seed=2), Repeat(times=2_000, sequence=(arm(1, 4), arm(1, 1, feedback="none"))))
    shape, angles = picture_of(sequence).shape, lay_out(sequence).angles
    heights, probes = shape.lines["seen"].heights, shape.textures["hidden"]
    assert (len(heights) <= MAX_LEVELS, len(probes) <= MAX_STRETCHES) == (True, True)
    assert (np.nanmin(heights), np.nanmax(heights)) == (angles.min(), angles.max())
    assert np.diff(probes).sum() == 2_000
    crowded = picture_of([arm(30, 500), *(arm(step % 7, 1) for step in range(2 * MAX_TILES))])
    assert ([tile.number for tile in crowded.tiles], crowded.shape.span) == ([0], (0.5, 800.5))


def test_a_crowded_lane_still_shows_the_selected_item_and_a_zoom_keeps_the_headroom():
    lanes, span = lanes_of([arm(-5, rotation_to=5), *(arm(1, 1) for _ in range(2 * MAX_TILES))], [], [Day()])
    assert [tile.number for tile in pictures_of(lanes, span, ("g0", 77))[0].tiles] == [0, 77]
    assert [pictures_of(each, (100, 120))[0].headroom for each in (lanes, lanes[1:])] == [True, False]


def test_only_lanes_of_two_effectors_name_them():
    def first_label(*sequences):
        picture = pictures_of(*lanes_of(*sequences))[0]
        return str(picture.wordings(picture.tiles[0])[0])

    assert first_label([arm(30)], [arm(0)]) == "+30°"
    assert first_label([arm(30)], [Repeat(times=2, sequence=(wrist(0),))]) == "arm +30°"


@pytest.mark.parametrize(
    ("item", "words"),
    [
        (arm(0, walk=2), "arm 0°, random walk, SD 2°"),
        (arm(10, stay=0.9), "arm ±10°, same sign 90%"),
        (arm(30, targets=(0, 90), cue=1, aim=False), "arm +30°, no aim, cue 1, 2 targets"),
        (arm(30, probe_every=5), "arm +30°, no-aim probe every 5"),
        (arm(30, feedback="flashes"), "arm +30°, no feedback"),
        (arm(30, feedback="clamp", clamp=-12.5, rotation_to=45), "arm, clamp −12.5°"),
        (
            Table(effector="arm", rotation=[4, -4], feedback=["full", "none"]),
            "arm table, −4° to +4°, some without feedback",
        ),
        (Repeat(times=12, sequence=(wrist(-12), arm(0, rotation_to=45))), "12 × (wrist −12°, arm 0° → +45°)"),
    ],
)
def test_a_shorter_label_has_no_number_that_the_full_one_lacks(item, words):
    numbers = re.compile(r"[+−±]?[\d.]+")
    assert item_label(item, ROTATION) == words
    for wording in map(str, wordings(item, ROTATION, True)):
        assert set(numbers.findall(wording)) <= set(numbers.findall(words))
        assert "clamp" in wording or "clamp" not in words


def test_a_break_stands_on_the_neighbour_that_has_room():
    tiles = picture_of([arm(1, 50), Day(), arm(2, 50), Day(), Rest(), arm(3, 2), Day()]).tiles
    found = [(len(each.tiles), each.host and each.host.number, each.leftward) for each in breaks_of(tiles, 10)]
    assert found == [(1, 2, False), (2, 2, True), (1, None, False)]


WORDS = st.sampled_from(["Interference", "Interleaved", "after", "5", "55", "24h", "wrist", "Arm", "+30°", "−30°", "é"])
NAMES = st.builds(str.join, st.sampled_from([" ", ", ", "_", ""]), st.lists(WORDS, min_size=1, max_size=5))


@given(st.lists(NAMES, min_size=2, max_size=12, unique=True))
def test_no_two_names_are_shortened_alike(names):
    forms = short_names(tuple(names))
    assert [each[0] for each in forms] == names
    everything = [form for each in forms for form in each]
    assert len(set(everything)) == len(everything)


def test_what_names_share_goes_first():
    names = tuple(f"Interference after {gap}, {limb}" for gap in ("5 min", "24 h") for limb in ("wrist", "arm"))
    assert "…5 min, wrist" in short_names(names)[0]
    forms = short_names(tuple(name.replace("min", "minutes") for name in names))[0]
    assert forms.index("…5 min., wrist") < forms.index("…5…wrist")
    assert "…55days" in short_names(("Group 55days", "Group 5days"))[0]


@pytest.mark.parametrize("copies", [1, 8])
def test_the_exported_strip_draws_that_shape_on_the_panels_axis(copies):
    study = Study(groups=[Group(name=f"g{index}", sequence=EVERYTHING) for index in range(copies)])
    sheet = reachlab.figure(study, panels=["error"])
    assert faults(sheet) == []
    strokes = [artist for artist in sheet.artists if isinstance(artist, LineCollection)]
    stroke, path = max(((each, path) for each in strokes for path in each.get_paths()), key=lambda p: len(p[1]))
    x, y = sheet.axes[0].transData.inverted().transform(stroke.get_transform().transform(path.vertices))[:16].T
    np.testing.assert_allclose(x[::2], [0.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5], atol=1e-6)
    np.testing.assert_allclose(30 * (y[::2] - y[0]) / (y[2] - y[0]), [0, 30, -30, 30, -30, 0, 22, 44], atol=1e-6)


def test_the_caption_explains_only_the_marks_that_are_there():
    assert key_of(*lanes_of([arm(30), Day(), arm(0, feedback="clamp")])) == (
        "Top: the schedule; the line is the rotation, hatching marks a clamp and a diamond is a day break."
    )


def test_a_number_keeps_its_noun_and_every_gap_shows():
    names = tuple(f"Interference after a long delay, cohort {n}" for n in range(1, 31))
    *worded, bare, _ = short_names(names)[11]
    assert (worded[1], worded[-1], bare) == ("Interference after a long…cohort 12", "…coh. 12", "…12")
    assert all(form.endswith(("cohort 12", "coh. 12")) for form in worded)


def test_slivers_are_named_under_their_lane_and_a_walk_has_a_scale():
    (evoked,) = pictures_of(*lanes_of([arm(30, 150), arm(-30, 9), arm(0, 2, feedback="clamp"), arm(30, 2), arm(0, 99)]))
    (note,) = evoked.notes
    assert (note.start, note.end, evoked.scale) == (150.5, 163.5, ())
    assert note.wordings[0] == "−30° for 9 steps, clamp 0° for 2, +30° for 2"
    (walk,) = pictures_of(*lanes_of([arm(0, 300, walk=2.5, seed=3)]))
    assert ([text for _, text in walk.scale], walk.notes) == (["−11°", "+49°"], ())


def test_the_export_names_its_breaks_and_draws_each_of_many_groups_apart():
    def texts(count):
        groups = [Group(name=f"g{n}", sequence=[arm(n), Rest(), arm(-n)]) for n in range(1, count + 1)]
        sheet = reachlab.figure(Study(groups=groups), panels=["error"])
        assert faults(sheet) == []
        return [text.get_text() for text in sheet.texts]

    few, many = texts(8), texts(9)
    assert ("rest" in few, "day break" in few, few.count("g2"), many.count("g2")) == (True, False, 1, 2)


def test_neighbouring_contexts_differ_plainly_in_grey():
    study = Study(groups=[Group(name="A", sequence=[arm(0), arm(30), arm(45)])])
    inks = Inks.of(curves_figure(study), 7, greyscale=True)
    greys = [int(inks.band(Style(rotation=angle))["facecolor"][1:3], 16) for angle in (0, 30, 45)]
    assert max(np.diff(greys)) < -40


def test_a_participants_code_is_not_cut_in_two():
    forms = short_names(("Controls p001", "Controls p002", "Patients p003"))[1]
    assert all("p002" in form for form in forms[:-1])
