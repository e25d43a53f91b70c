"""What the lanes' gestures do to a study, without a browser."""

import json
from itertools import combinations

import pytest

from reachlab import Day, Group, Repeat, Rest, Study
from reachlab.components.figures.identity import hue_of
from reachlab.components.figures.timeline import item_label, shown_span
from reachlab.components.pages.reach import tracks as reach_editing
from reachlab.components.pages.workbench import editing, pasting, viewing
from reachlab.components.runtime.session import Session, parsed
from reachlab.models.errors import InputError
from reachlab.models.fields import MAX_NAME
from reachlab.models.observer.reaches import MAX_FLASHES
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.reach import edits
from reachlab.models.study.sequence import Table

PAIR = Repeat(times=3, sequence=(wrist(10, 5), Rest(), arm(-20, 5)))


def session_of(*sequences, **more):
    groups = [Group(name=name, sequence=sequence) for name, sequence in zip("ABCD", sequences, strict=False)]
    return Session.of(parsed(Study(groups=groups, **more).model_dump_json()))


def choosing(session, *slots):
    return viewing.selected(session, [session.ids[group][item + 1] for group, item in slots])


def lanes(session):
    return [[item_label(item, group.paradigm) for item in group.sequence] for group in session.study.groups]


def test_a_key_on_one_selected_item_flips_them_all_and_on_another_only_that():
    session = choosing(session_of([wrist(10), Day(), PAIR], [arm(5), arm(6)]), (0, 0), (0, 1), (0, 2), (1, 0))
    flipped = editing.flip_item(session, item=session.ids[0][1])
    assert lanes(flipped) == [
        ["wrist −10°", "day break", "3 × (wrist −10°; rest, 5 min; arm +20°)"],
        ["arm −5°", "arm +6°"],
    ]
    assert flipped.selection == session.selection
    assert lanes(editing.flip_item(session, item=session.ids[1][2])) == [lanes(session)[0], ["arm +5°", "arm −6°"]]


def test_feedback_reaches_into_repeats_tables_and_whole_groups():
    session = session_of([PAIR, Table(effector="arm", rotation=[1, 2]), Day()], [arm(5)])
    repeat = editing.set_feedback(session, "clamp", item=session.ids[0][1]).study.groups[0].sequence[0]
    assert [getattr(item, "feedback", None) for item in repeat.sequence] == ["clamp", None, "clamp"]
    first, second = editing.set_feedback(session, "none", group=session.ids[0][0]).study.groups
    assert (first.sequence[0].sequence[2].feedback, first.sequence[1].feedback) == ("none", "none")
    assert second == session.study.groups[1]
    with pytest.raises(InputError, match="a break has no feedback"):
        editing.set_feedback(session, "none", item=session.ids[0][3])


def test_a_selection_in_two_lanes_is_moved_copied_and_repeated_in_each():
    session = choosing(session_of([arm(1), arm(2)], [arm(3), arm(4)], []), (0, 0), (1, 0))

    def angles(session):
        return [[item.rotation for item in group.sequence] for group in session.study.groups]

    assert angles(editing.nudge_item(session, along=1)) == [[2, 1], [4, 3], []]
    assert angles(editing.nudge_item(session, across=1)) == [[2], [1, 4], [3]]
    assert editing.nudge_item(session, across=-1).study.groups == session.study.groups
    mirrored = editing.duplicate_items(session, mirrored=True)
    assert angles(mirrored) == [[1, -1, 2], [3, -3, 4], []]
    assert mirrored.selection == [mirrored.ids[0][2], mirrored.ids[1][2]]
    assert [lane[0] for lane in lanes(editing.repeat_items(session, False))[:2]] == ["2 × (arm +1°)", "2 × (arm +3°)"]


def test_length_changes_by_steps_in_a_block_and_by_passes_in_a_repeat():
    session = session_of([arm(1, 4), Day(), PAIR])
    longer = editing.resize_item(session, group=session.ids[0][0], by=1)
    assert [item.steps for item in longer.study.groups[0].sequence] == [5, 0, 40]
    assert editing.resize_item(session, item=session.ids[0][3], value=68).study.groups[0].sequence[2].times == 7
    assert editing.resize_item(session, item=session.ids[0][1], value=-9).study.groups[0].sequence[0].steps == 1


def test_a_whole_group_is_selected_and_repeated():
    session = session_of([arm(1)], [arm(2), Day()], [])
    chosen = viewing.select_lane(session, group=session.ids[1][0])
    assert lanes(editing.repeat_items(chosen, False))[1] == ["2 × (arm +2°, day break)"]
    assert viewing.select_lane(session, item=session.ids[1][2]).selection == chosen.selection
    with pytest.raises(InputError, match="no items yet"):
        viewing.select_lane(session, group=session.ids[2][0])


def test_a_copy_of_a_group_is_numbered_only_if_its_name_is_taken_or_too_long():
    session = session_of([arm(30)])
    own = session.ids[0][0]
    session = editing.add_group(editing.add_group(session, like=own), like=own)
    assert [group.name for group in session.study.groups] == ["A", "A copy 2", "A copy"]
    session = editing.add_group(editing.rename_group(session, group=own, value="x" * MAX_NAME), like=own)
    assert session.study.groups[1].name.endswith("x 2")


def test_a_group_is_mirrored_and_moved_and_all_keep_their_colours():
    session = session_of([arm(0, rotation_to=45), Day()], [wrist(7)])
    hues = {name: hue_of(session.study, name) for name in "AB"}
    session = editing.add_group(session, like=session.ids[0][0], mirrored=True)
    assert lanes(session)[1] == ["arm 0° → −45°", "day break"]
    session = editing.nudge_group(session, session.ids[0][0], across=1)
    session = editing.drop_group(session, session.ids[2][0], before=session.ids[0][0])
    assert [group.name for group in session.study.groups] == ["B", "A mirrored", "A"]
    assert {name: hue_of(session.study, name) for name in "AB"} == hues


@pytest.mark.parametrize(
    ("sequence", "effector"),
    [
        ([wrist(30), PAIR, Day()], "arm"),
        ([arm(30), Repeat(times=2, sequence=(Repeat(times=2, sequence=(arm(5), wrist(5))),))], "wrist"),
        ([arm(30), wrist(0), wrist(30, feedback="none")], "arm"),
        ([Table(effector=["wrist", "arm", "wrist"], rotation=[5, 5, 0])], "arm"),
        ([], "arm"),
    ],
)
def test_a_washout_follows_the_effector_last_trained(sequence, effector):
    session = session_of(sequence, [arm(5)])
    assert lanes(editing.add_item(session, "washout", session.ids[0][0]))[0][-1] == f"{effector} 0°"


def test_a_washout_in_an_empty_lane_takes_after_the_block_that_follows():
    empty = session_of([])
    waiting = editing.add_item(empty, "washout")
    assert lanes(editing.add_item(editing.add_item(waiting, "arm"), "wrist")) == [["arm 0°", "arm +30°", "wrist +30°"]]
    chosen = editing.set_field(waiting, waiting.selection[0], ["effector"], "arm")
    assert lanes(editing.add_item(chosen, "wrist")) == [["arm 0°", "wrist +30°"]]
    assert lanes(editing.add_item(session_of([wrist(0)]), "arm")) == [["wrist 0°", "arm +30°"]]


def test_new_flashes_keep_apart_and_the_last_to_go_leaves_no_feedback():
    session = session_of([arm(30)])
    item = session.ids[0][1]
    for count in range(MAX_FLASHES):
        plus, chip = editing.add_flash(session, item, []), editing.set_feedback(session, "flashes", item, another=True)
        session = plus if count % 2 else chip
    places = [flash.at_cm for flash in session.study.groups[0].sequence[0].flashes]
    assert len(places) == MAX_FLASHES
    assert min(abs(a - b) for a, b in combinations(places, 2)) >= 1.5
    assert editing.set_feedback(session, "full", item).effects["notice"] == "Removed the flashes."
    for _ in places:
        session = editing.remove_flash(session, item, [], 0)
    assert lanes(session) == [["arm +30°, no feedback"]]
    assert session.effects == {"notice": "Removed the last flash, so the block has no feedback.", "offer_undo": True}


def test_every_removal_says_what_went():
    session = session_of([arm(1), Day(), arm(2)])
    reach = edits.selected(session.study).name
    removals = {
        "“day break” from A": editing.remove_items(session, session.ids[0][2]),
        "2 items from A": editing.remove_items(choosing(session, (0, 0), (0, 2))),
        "the group “A”": editing.remove_group(session, session.ids[0][0]),
        f"the reach “{reach}”": reach_editing.remove_reach(session, reach),
        f"a flash from “{reach}”": reach_editing.remove_reach_flash(session, reach, 0),
    }
    for what, after in removals.items():
        assert (after.effects["notice"], after.effects["offer_undo"]) == (f"Removed {what}.", True)


def test_what_is_added_or_selected_comes_into_a_zoomed_view():
    session = session_of([arm(1, 100), arm(2, 100), arm(3, 100)], view={"zoom": (10, 60)})
    assert shown_span(viewing.select_item(session, session.ids[0][1]).study) == (10, 60)
    low, high = shown_span(viewing.select_neighbour(session, session.ids[0][1], 1).study)
    assert (low < 100.5 < high, high - low) == (True, 50)
    added = editing.add_item(session, "arm")
    low, high = shown_span(added.study)
    assert low <= 300.5 < 333.5 <= high
    assert shown_span(viewing.select_item(added, added.ids[0][1]).study)[0] < 100


def test_a_click_on_a_lanes_shape_or_on_a_note_selects_the_item_there():
    session = session_of([arm(n % 2, 2) for n in range(400)], [arm(1, 1000)])
    own, *items = session.ids[0]
    assert viewing.select_at(session, own, 301.2).selection == [items[150]]
    assert viewing.select_at(session, own, 90, among=(10.5, 14.5)).selection == [items[6]]
    beside = viewing.select_at(choosing(session, (1, 0)), own, 900)
    assert (beside.selection, beside.study.view.group) == ([], "A")


@pytest.mark.parametrize(
    "item",
    [
        arm(30, feedback="clamp", clamp=15),
        arm(30, feedback="flashes", flashes=[{"at_cm": 3}, {"at_cm": 17}]),
        Repeat(times=2, sequence=(arm(0, feedback="clamp", clamp=4), Rest(), arm(0, feedback="clamp", clamp=-9))),
        Table(effector="arm", rotation=[1, 2, 3], feedback="clamp", clamp=[5, 0, -5]),
    ],
)
def test_what_belongs_to_a_feedback_comes_back_with_it(item):
    session = session_of([item])
    own = getattr(item, "feedback", "clamp")
    for feedback in ("none", "full", own):
        session = editing.set_feedback(session, feedback, session.ids[0][1])
        session = Session.from_store(json.loads(json.dumps(session.to_store())))
    assert session.study.groups[0].sequence == (item,)


def test_randomness_probes_shuffling_and_a_rows_clamp_come_back_with_their_switches():
    block = arm(30, jitter=7, walk=2, stay=0.9, mirror=True, seed=41, probe_every=3, probe="clamp")
    table = Table(effector="arm", rotation=[1, 2], feedback=["full", "clamp"], clamp=12)
    session = start = session_of([block, arm(5, targets=[0, 90], shuffle=True, seed=9), table])
    _, first, second, third = session.ids[0]
    for on in (False, True):
        for kind in ("jitter", "walk", "stay"):
            session = editing.set_random(session, first, [], kind, on)
        session = editing.set_probes(session, first, [], "3" if on else "")
        session = editing.toggle_target(session, second, [], 90)
        session = editing.set_cell(session, third, [], "feedback", 1, "clamp" if on else "none")
        assert (session.study.groups == start.study.groups) == on


def test_each_shuffled_repeat_starts_with_a_seed_of_its_own():
    session = choosing(session_of([arm(1), arm(2, jitter=1)], [arm(3), arm(4)], [PAIR]), (0, 0), (1, 0), (1, 1))
    session = editing.shuffle_repeat(editing.repeat_items(session, True), session.ids[2][1], [], True)
    assert [group.sequence[0].seed for group in session.study.groups] == [1, 2, 3]
    for on in (False, True):
        session = editing.shuffle_repeat(session, session.ids[0][1], [], on)
    assert session.study.groups[0].sequence[0].seed == 1


def test_values_pasted_at_a_cell_go_down_and_to_the_right():
    session = session_of([Table(effector="arm", rotation=[1, 2, 3], cue=4)])

    def pasted(keys, text):
        return pasting.paste_at_cell(session, session.ids[0][1], [], keys, 1, text)

    longer = pasted(["rotation", "feedback", "target"], "7,5\tNone\r\n8\tfull\r\n9\tfull\r\n")
    expected = Table(effector="arm", rotation=[1, 7.5, 8, 9], feedback=["full", "none", "full", "full"], cue=4)
    assert longer.study.groups[0].sequence == (expected,)
    assert longer.effects["notice"] == "Pasted rotation, feedback in rows 2 to 4."
    assert pasted(["target"], "45\n90").study.groups[0].sequence[0].target == (0, 45, 90)
    with pytest.raises(InputError, match=r"Nothing was pasted: .*in row 3"):
        pasted(["rotation"], "5\n\n6")
