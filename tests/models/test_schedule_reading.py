"""Schedules that are pasted or dropped as tables."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import reachlab
from reachlab import Block, Day, Flash, Group, InputError, Rest, Study, Table, schedule
from reachlab.components.export.spreadsheet import schedule_content
from reachlab.models.data.formats.files import File
from reachlab.models.data.schedules.reading import pasted, schedule_in
from reachlab.models.paradigms import FORCE_FIELD
from reachlab.models.presets.preset import arm
from strategies import studies


def lanes_in(content, name):
    return schedule_in([File(name, content)])


def sequence_in(*lines):
    (group,) = pasted("\r\n".join(line.replace("|", "\t") for line in lines) + "\r\n").groups
    return group.sequence


@pytest.mark.parametrize("ending", [".csv", ".tsv", ".xlsx"])
@pytest.mark.parametrize("trials", [1, 4])
def test_our_own_export_comes_back_as_the_same_lanes(ending, trials):
    lane = [
        *(Day(), arm(0, 9, rotation_to=10), Rest(minutes=1.5), Day(), arm(30, 8, targets=[0, 90, 180, 270], cue=2)),
        arm(5, 3, feedback="clamp", clamp=1, aim=False),
        Block(effector="wrist", rotation=-4, steps=2, feedback="flashes", flashes=[Flash(at_cm=4), Flash(at_cm=9.5)]),
        Table(effector="arm", rotation=[4, -4, 0], feedback=["full", "full", "none"], target=45),
    ]
    study = Study(groups=[Group(name="=Größe, 1", sequence=lane), Group(name="2", sequence=lane[1:3] * 2 + lane[1:2])])
    study = study.model_copy(update={"trials_per_step": trials})
    found = lanes_in(schedule_content(study, ending), f"schedule{ending}")
    assert (found.groups, found.trials_per_step, found.notes) == (study.groups, trials, ())


@pytest.mark.slow
@given(studies(), st.integers(1, 3))
def test_any_export_comes_back_with_the_same_trials(study, trials):
    assume(any(group.steps for group in study.groups))
    groups = [group.model_copy(update={"name": f"G{number}"}) for number, group in enumerate(study.groups)]
    study = Study(groups=groups, trials_per_step=trials)
    found = lanes_in(schedule_content(study), "schedule.csv")
    before, after = schedule(study), schedule(Study(groups=found.groups, trials_per_step=found.trials_per_step))
    assert_frame_equal(after.drop(columns="step"), before.drop(columns="step"), rtol=0, atol=1e-9)


@pytest.mark.parametrize("lines", [("4", "−4,5", "0", ""), ("4|-4.5|0",), ("Rotation (°)", "4", "-4,5", "0")])
def test_numbers_alone_are_rotations(lines):
    assert sequence_in(*lines) == (Table(effector="arm", rotation=[4, -4.5, 0]),)


def test_cells_may_be_typed_as_people_do():
    sequence = sequence_in(
        "Trial|Perturbation|Feedback|Clamp|Target angle|No aim|Notes",
        "2||Clamp|-15|45°|no|",
        "1|7,5|FULL||0|FALSE|first",
        "3||none||90|1|",
    )
    feedback, aim = ["full", "clamp", "none"], [True, True, False]
    assert sequence == (
        Table(effector="arm", rotation=[7.5, 0, 0], feedback=feedback, clamp=-15, target=[0, 45, 90], aim=aim),
    )


@pytest.mark.parametrize(
    "lines",
    [
        ("rotation|clamp", "30|0", "15|1"),
        ("rotation|clamp", "30|", "|15"),
        ("rotation|clamp", "30|0", "0|15"),
        ("rotation|feedback", "30|full", "15|clamp"),
    ],
)
def test_the_ways_to_write_a_clamp(lines):
    assert sequence_in(*lines) == (Table(effector="arm", rotation=[30, 0], feedback=["full", "clamp"], clamp=15),)


@pytest.mark.parametrize("heading", ["Trials", "N trials", "Steps", "n_trials", "Number of trials", "# trials"])
def test_a_row_can_be_a_block(heading):
    sequence = sequence_in(f"Block|{heading}|Rotation", "baseline|40|0", "adaptation|80|30", "washout|20|0")
    assert sequence == (arm(0, 40), arm(30, 80), arm(0, 20))


def test_blocks_in_rows_keep_their_breaks_and_may_give_their_first_and_last_trial():
    sequence = sequence_in(
        "Trials|Rotation|Rest minutes|Feedback", "1-40|30||full", "41–80|30|2|full", "81 to 90|||none"
    )
    assert sequence == (arm(30, 40), Rest(minutes=2), arm(30, 40), arm(0, 10, feedback="none"))


def test_rows_that_are_numbered_under_a_plural_are_trials():
    rows = [f"{trial}|{angle}" for trial, angle in enumerate([0, 5, 5, 0], 1)]
    assert sequence_in("Trials|Rotation", *rows) == (Table(rotation=[0, 5, 5, 0]),)


def test_any_other_column_of_numbers_is_a_condition():
    found = pasted("Rotation\tReward\tITI (s)\n30\t1\t4\n30\t\t30\n")
    assert found.groups[0].sequence == (Table(rotation=[30, 30], interval=[4, 30], conditions={"Reward": [1, 0]}),)
    assert found.notes == ("Conditions of your own: Reward.",)


def test_rests_and_days_stand_between_tables():
    sequence = sequence_in("day|rest_minutes|rotation", "1||1", "1|2|2", "1||3", "3||4")
    assert [item.kind for item in sequence] == ["table", "rest", "table", "day", "day", "table"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (("rotation|feedback", "1|full", "2|ful"), 'row 2, column "feedback": "ful" is not one of full, none, flashes'),
        (("rotation|target", "1|0", "2|0", "3"), 'row 3, column "target": the cell is empty'),
        (("rotation|target", "1|0", "|0", "3|0"), 'row 2, column "rotation": the cell is empty'),
        (("rotation|target", "1|0", "2|0|7", "3|0"), "row 2 has more cells than the 2 of the header"),
        (("rotation|target", *["1|0"] * 99, "2|0|7"), "row 100 has more cells"),
        (("1", "2", "3O"), 'row 3, column "rotation": "3O" is not a number'),
        (("rotation", "200"), 'row 1, column "rotation": "200" is out of range'),
        (("rotation|targte", "1|0"), 'no column is called "targte"; did you mean target?'),
        (("rotaton|feedback", "1|full"), "did you mean rotation?"),
        (("rotation|error", "1|2"), 'a schedule has no column "error"; rename it'),
        (("0", "0", "30", "", "30"), 'row 4, column "rotation": the cell is empty'),
        (("Rotation", "0", "", "30"), 'row 2, column "rotation": the cell is empty'),
        (("|0|30",), 'row 1, column "rotation": the cell is empty'),
        (
            ("Block|Trial|Rotation", "a|40|0", "b|80|30", "c|20|0"),
            'column "Trial" could count the trials of each block',
        ),
        (("Step|Rotation", "40|0", "40|30"), 'column "Step" could count'),
        (("Block|Trials|Rotation", "a|1|0", "b|2|30", "c|3|0"), 'column "Trials" could count'),
        (("Trials|Rotation", "40|0", "|30"), "row 2"),
        (("N trials|Rotation", "40|0", "0|30"), 'row 2, column "N trials": "0" is out of range'),
        (("1|2", "3|4", "5|6"), "needs a row of names on top"),
        (("rotation|hand_angle", "1|2"), "this is data"),
        (("rotation|feedback|clamp", "1|clamp|", "2|clamp|3"), 'row 1, column "clamp": the cell is empty'),
        (("rotation|day", "1|2", "1|1"), 'row 2, column "day": day 1 comes after day 2'),
        (("Dear colleague, hello",), "needs a row of names on top"),
    ],
)
def test_a_faulty_table_is_refused_by_row_and_cause(lines, message):
    with pytest.raises(InputError) as refusal:
        sequence_in(*lines)
    assert message in str(refusal.value)


def test_a_file_is_a_schedule_only_if_no_column_could_hold_hand_angles():
    cohort = reachlab.cohort(Study(groups=[Group(name="A", sequence=[arm(30, 5)])]), participants=2)
    for data in (cohort.to_csv(), "trial,rotation,p1,p2\n1,30,2.5,3\n", "rotation,Anna\n30,1.5\n", "1\n2\n"):
        assert lanes_in(data.encode(), "data.csv") is None
    assert lanes_in(b"rotation,phase\n30,training\n", "pilot.csv").groups[0].name == "pilot"
    for faulty, message in (
        (b"rotation,targte\n30,45\n", "did you mean target"),
        (b"rotation,cue\n1,0\n2,0,7\n", "row 2"),
    ):
        with pytest.raises(InputError, match=message):
            lanes_in(faulty, "pilot.csv")


@pytest.mark.parametrize("trials", [1, 4])
def test_a_zip_of_participants_comes_back_as_their_long_table_does(trials, tmp_path):
    lane = [arm(30, 8, targets=[0, 90, 180, 270], shuffle=True), Rest(), arm(10, 6, stay=0.5)]
    study = Study(groups=[Group(name=name, sequence=lane) for name in "AB"], trials_per_step=trials)
    (path := tmp_path / "schedules.zip").write_bytes(schedule_content(study, ".zip", participants=2))
    long = lanes_in(schedule_content(study, participants=2), "schedule.csv")
    found = lanes_in(path.read_bytes(), path.name)
    assert [group.name for group in found.groups] == ["A p001", "B p002", "A p003", "B p004"]
    assert found == long
    assert reachlab.read_schedule(path).groups == long.groups


def test_several_files_give_a_lane_each_unless_one_holds_data():
    cycles = Study(groups=[Group(name="A", sequence=[arm(30, 2)])], trials_per_step=4)
    files = [File("one.csv", schedule_content(cycles)), File("A.csv", b"rotation,cue\n5,1\n6,1\n7,2\n")]
    found = schedule_in(files)
    assert ([(group.name, group.steps) for group in found.groups], found.trials_per_step) == ([("A", 8), ("A 2", 3)], 1)
    assert schedule_in([*files, File("p1.csv", b"rotation,hand\n30,-2.5\n30,-4.1\n")]) is None
    with pytest.raises(InputError, match=r"^bad\.csv: row 2 has more cells"):
        schedule_in([*files, File("bad.csv", b"rotation,cue\n5,1\n6,1,4\n7,1\n")])


@pytest.mark.parametrize(
    "text",
    [
        "Block|Trials|Field|Feedback\nnull|4|0|full\nfield|8|1|full\nchannel|2||channel",
        "Trials|Field|Channel\n4|0|0\n8|1|\n2|0|yes",
        "Phase|First trial|Last trial|Field|Channel\nnull|1|4|0|0\nfield|5|12|1|0\nchannel|13|14||1",
        "Start|End|Trials|Field|Channel\n1|4|4|0|0\n5|12|8|1|0\n13|14|2|0|1",
        "Block|Field|Channel\n" + "null|0|0\n" * 4 + "field|1|0\n" * 8 + "last|0|1\n" * 2,
    ],
)
def test_a_force_field_is_read_as_people_keep_it(text):
    lane = (Block(steps=4), Block(perturbation=1, steps=8), Block(steps=2, feedback="channel"))
    assert pasted(text.replace("|", "\t"), FORCE_FIELD).groups[0].sequence == lane
    assert schedule_in([File("design.csv", text.replace("|", ",").encode())], FORCE_FIELD).groups[0].sequence == lane


def test_a_start_and_an_end_that_are_no_trials_stay_conditions():
    (table,) = sequence_in("Rotation|Start|End", "0|2|10", "30|2|12")
    assert set(table.conditions) == {"Start", "End"}


def test_a_unit_in_a_name_is_converted():
    rest, block = sequence_in("N trials|Rotation (rad)|ITI (ms)|Rest (s)", "5|0,5|1500|90")
    assert (rest.minutes, block.interval, block.rotation) == (1.5, 1.5, pytest.approx(28.6479))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (("Trials|Rotation|Type", "40|30|training", "20|0|Error clamp"), 'row 2, column "Type": "Error clamp" is only'),
        (("Block|Trials|Rotation", "a|40|30", "no feedback|20|0"), 'row 2, column "Block": "no feedback" is only'),
        (("Trials|Rotation|ITI (ms)", "40|22,5|1.500"), '"1.500" is ambiguous'),
        (("Trials|Field", "40|0", "80|1"), '"Field" is of a force field'),
    ],
)
def test_a_table_that_would_be_run_as_another_experiment_is_refused(lines, message):
    with pytest.raises(InputError, match=message):
        sequence_in(*lines)
