"""Editing the reaches that the One reach page shows."""

import pytest

import reachlab
from reachlab import InputError, Study
from reachlab.models.observer.reaches import condition, trio
from reachlab.models.presets.vetter import study_of
from reachlab.models.reach import edits


def flashes(study):
    return [(flash.context, flash.at_cm) for flash in edits.selected(study).flashes]


def names(study):
    return [reach.name for reach in edits.shown(study)]


def test_stand_ins_join_the_study_on_their_first_edit_only():
    study = edits.bring_out(Study(), trio("rotation")[1].name)
    assert (study.reaches, edits.selected(study)) == ((), trio("rotation")[1])
    study = edits.move_flash(study, trio("rotation")[2].name, 1, "12,5")
    assert study.reaches[:2] == trio("rotation")[:2]
    assert flashes(study) == [("rotated", 10), ("veridical", 12.5)]


def test_a_presets_name_is_marked_once_its_flashes_change_and_a_drag_goes_on():
    study = reachlab.load("vetter-wolpert-2000")
    for at in (5, 6):
        study = edits.move_flash(study, "rotation rotated@4", 0, at)
    assert (names(study)[0], flashes(study)) == ("edited rotation rotated@4", [("rotated", 6)])
    assert flashes(edits.nudge_flash(study, names(study)[0], 0, -7)) == [("rotated", 0)]


def test_a_stand_in_never_takes_a_name_in_use():
    study = edits.viewing(study_of([trio("rotation")[0]]), experiment="translation")
    study = edits.rename(edits.viewing(study, experiment="rotation"), study.reaches[0].name, "Translation, one flash")
    assert len(edits.add_reach(edits.viewing(study, experiment="translation")).reaches) == 5


def test_flashes_are_added_flipped_and_removed():
    study = edits.add_reach(Study())
    name = edits.selected(study).name
    study = edits.add_flash(edits.add_flash(study, name, "rotated", 9), name, "rotated", 3)
    assert flashes(edits.flip_flash(study, name, 1)) == [("rotated", 9), ("veridical", 3)]
    assert flashes(edits.remove_flash(study, name, 0)) == [("rotated", 3)]


def test_a_full_page_makes_room_and_loses_no_reach():
    study = reachlab.load("vetter-wolpert-2000")
    for _ in range(4):
        study = edits.add_reach(study)
    assert (len(names(study)), len(study.reaches)) == (edits.MAX_SHOWN, 70)
    assert edits.selected(study) == study.reaches[-1]
    assert names(edits.viewing(study, experiment="translation"))[0] == "translation right@5"


def test_renaming_and_removing_keep_the_others_on_show():
    study = reachlab.load("vetter-wolpert-2000")
    first, *others = names(study)
    assert names(edits.rename(study, first, " <b>early ")) == ["<b>early", *others]
    assert names(edits.remove_reach(study, first)) == names(edits.put_away(study, first)) == others
    assert len(edits.remove_reach(study, first).reaches) == 65


def test_removing_the_last_reach_empties_it():
    study = study_of([condition("translation", ("left", 3))])
    assert flashes(edits.remove_reach(study, study.reaches[0].name)) == []


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        (edits.move_flash, (0, 26), "out of range; give 0 to 25"),
        (edits.add_flash, ("left", 5), "not one of veridical, rotated"),
        (edits.remove_flash, (3,), "no longer there"),
        (edits.rename, ("Rotation, two agree",), "already the name"),
    ],
)
def test_bad_edits_name_their_cause(edit, arguments, message):
    with pytest.raises(InputError, match=message):
        edit(Study(), "Rotation, one flash", *arguments)
