"""Nothing that could change the result is left undecided, and all that is asked comes at once."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest

import reachlab
from labs import (
    BLOCK,
    EACH,
    HAND,
    NAMES,
    ROTATION,
    answering,
    assert_same,
    csv,
    files_of,
    long,
    read,
    simulated,
    wide,
    workbook,
    zipped,
)
from reachlab.components.cli import main
from reachlab.models.data.formats.opening import contents_of
from reachlab.models.data.interpretation import interpret
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question

TRIAL = np.arange(80)


def found_in(content, **options):
    return interpret(contents_of(files_of(content)), Reading(**options))


def test_the_rule_for_columns():
    asked = {"zz": TRIAL % 8, "block_type": BLOCK, "condition": BLOCK, "note": np.where(TRIAL == 7, "sneeze", "")}
    exempt = {"Phase": BLOCK, "cycle_num": TRIAL // 10, "isHit": TRIAL % 2, "BlockName": BLOCK, "target": TRIAL % 4 + 1}
    exempt |= {"nine": TRIAL % 9, "same": 1, "tester": np.repeat(list("abab"), 80)}
    table = long(**asked, **exempt)
    (question,) = found_in(table).questions
    assert question.columns == tuple(asked)
    assert found_in(table, columns={"zz": "cue", "note": "ignore"}).questions[0].columns == ("block_type", "condition")
    ours = reachlab.data(table, others="ignore")
    assert ours.columns[-12:].tolist() == [name.replace("target", "target (file)") for name in asked | exempt]
    assert ours["zz"].tolist() == table["zz"].tolist()
    pd.testing.assert_frame_equal(reachlab.data(ours), ours)


DOUBTFUL = long(-np.radians(HAND), zz=TRIAL % 2).rename(columns={"subject": "code"})


def test_all_questions_come_with_the_reading_that_their_first_answers_give():
    found = found_in(DOUBTFUL)
    assert [[*question.answers[0].settings] for question in found.questions] == [
        ["columns"],
        ["units"],
        ["others"],
        ["sign"],
    ]
    assert_same(found.data)
    assert found_in(DOUBTFUL, **json.loads(found.reading.model_dump_json())).is_settled
    views = {view.name: view for view in found.columns()}
    assert (views["code"].role, views["code"].sample, views["zz"].is_asked) == ("participant", tuple(NAMES), True)
    assert "hand" in views["zz"].roles
    assert "hand" not in views["code"].roles


def test_each_interface_words_them_and_the_command_line_prints_the_design(tmp_path, capsys):
    DOUBTFUL.to_csv(path := tmp_path / "reaches.csv", index=False)
    design = "Schedule: 0° × 16, +30° × 48, 0° × 16."
    with pytest.raises(reachlab.InputError) as refusal:
        reachlab.read_data(path)
    assert "--" not in str(refusal.value)
    assert all(text in str(refusal.value) for text in ('columns={"code": "participant"}', 'sign="flip"', design))
    with pytest.raises(SystemExit):
        main(["data", str(path)])
    asked, flags = (
        capsys.readouterr().err,
        ["--column code=participant", "--units radians", "--others ignore", "--sign flip"],
    )
    assert all(text in asked for text in (*flags, design))
    main(["data", str(path), *" ".join(flags).split()])
    lines = capsys.readouterr().err.splitlines()
    assert lines[:2] == ['Read: 4 participants, 80 trials; the hand angle in "hand_angle".', design]


def test_labels_are_given_types_one_by_one():
    reading = (
        Reading()
        .with_trial_type("a", "x", "hidden")
        .with_trial_type("b", "2", "skip")
        .with_trial_type("a", "y", "clamp")
    )
    assert reading.trial_types_of("a") == {"x": "hidden", "y": "clamp"}
    assert reading.with_trial_type("b", "2", None).trial_types == ("a: x=hidden, y=clamp",)


def between(table, **cells):
    """With a row of these cells before each trial, which takes a number too."""
    rows = pd.concat([table[["subject"]].assign(**cells), table]).sort_index(kind="stable")
    return rows.assign(trial=rows.groupby("subject").cumcount() + 1)


FILES = {f"{name}.csv": rows for name, rows in EACH.items()}
THREE = {name: rows for name, rows in FILES.items() if name != "P4.csv"}
BACK = np.stack([HAND, 180 + HAND], axis=2).reshape(4, -1)
# Each is the clean experiment, after these answers.
SAME = {
    "a second download": (zipped(THREE | {"P4.csv.1": FILES["P4.csv"], "LICENSE": "x"}), ["--file P4.csv.1=read"]),
    "a file without an ending": (zipped(THREE | {"P4": FILES["P4.csv"], "P5.png": b"\0"}), ["--file P4=read"]),
    "a backup": (zipped(FILES | {"P4.csv.bak": FILES["P4.csv"], "P4.log": "1 2\n3 4"}), ["--file P4.csv.bak=ignore"]),
    "a participant's empty file": (zipped(FILES | {"P5.csv": "trial,rotation,hand_angle\n"}), ["--file P5.csv=ignore"]),
    "a file of something else": (
        zipped(FILES | {"calibration.csv": pd.DataFrame({"a": HAND[0], "b": HAND[1]})}),
        ["--file calibration.csv=ignore"],
    ),
    "paths beside the trials": (
        zipped(FILES | {f"{name}_path.csv": pd.DataFrame({"x": HAND[0], "y": HAND[1]}) for name in NAMES}),
        [],
    ),
    "one number in everyone's file": (
        zipped({name: rows.assign(subject=1) for name, rows in FILES.items()}),
        ["--column file=participant"],
    ),
    "a participant named like a measure": (
        wide(["Anna", "Dev", "Max", "Ed"]),
        ["--column Dev=hand --column Anna=hand --column Max=hand --column Ed=hand"],
    ),
    "numbers that skip what was no trial": (long(trial=2 * TRIAL + 1), ["--duplicates order"]),
    "rows of another task": (
        between(long(task="reach"), task="localize", rotation=0),
        ["--trial-types 'task: localize=skip' --others ignore"],
    ),
    "attempts that were made again": (
        pd.concat([long(status="ok"), long(HAND / 9, status="too slow")[::17]]).sort_index(),
        ["--trial-types 'status: too slow=skip'"],
    ),
    "a code fence": (b"```csv\n" + csv(wide()) + b"```\n", []),
    "initials among numbered participants": (wide(["P1", "P2", "P3", "Q"]), ["--column Q=ignore"]),
    "participants named like coordinates": (wide(["X1", "X2", "Y1", "Y2"]), []),
    "rows for instructions": (between(long(screen="reach"), screen="Instructions"), []),
    "rows with nothing in them": (between(long()), ["--empty-rows skip"]),
    "rows for the way back": (long(BACK, trial=np.arange(160), rotation=ROTATION.repeat(2)), ["--returns skip"]),
    "directions beside targets of any angle": (
        long(HAND + (targets := np.random.default_rng(0).integers(0, 360, (4, 80))), goal=targets.ravel()),
        ["--column goal=target"],
    ),
}


@pytest.mark.parametrize("kind", SAME)
def test_nothing_that_could_be_a_participant_a_trial_or_a_file_is_dropped_unasked(kind):
    content, expected = SAME[kind]
    data, answers = answering(partial(read, content))
    assert answers == expected
    assert_same(data, HAND[:3] if "initials" in kind else HAND)


def test_the_name_of_a_block_may_say_that_it_had_no_cursor():
    data, answers = answering(partial(read, long(block=np.array(["baseline", "training", "no feedback"])[BLOCK - 1])))
    assert answers == ["--trial-types 'block: no feedback=hidden' --others ignore"]
    assert (np.isinf(data.recordings[0].schedule.steps["blur"]) == (BLOCK == 3)).all()


def test_codes_and_empty_cells_in_a_column_of_feedback():
    (question,) = found_in(table := long(feedback=BLOCK - 1)).questions
    steps = read(table, **question.answers[2].settings).recordings[0].schedule.steps
    assert (np.isinf(steps["blur"]).tolist(), steps["clamped"].tolist()) == ([*(BLOCK == 1)], [*(BLOCK == 3)])
    data, answers = answering(partial(read, long(feedback=np.where(BLOCK == 3, np.nan, 1))))
    assert answers == ["--trial-types 'feedback: empty=hidden'"]
    assert (np.isinf(data.recordings[0].schedule.steps["blur"]) == (BLOCK == 3)).all()


def test_a_row_of_totals_is_refused_whatever_it_holds():
    with pytest.raises(reachlab.InputError, match='the last row is headed "Total"'):
        read(csv(long()) + b"Total,5,81,0\n")


def test_other_answers_for_rows():
    assert_same(read(between(long(zz="a"), zz="b"), trial_types="zz: b=skip"))
    both = read(SAME["rows for the way back"][0], returns="turn")
    assert_same(both, HAND.repeat(2, axis=1), ROTATION.repeat(2))


@pytest.mark.parametrize("save", [csv, pytest.param(lambda table: workbook(a=table), marks=pytest.mark.slow)])
def test_empty_rows_shift_no_trial(save):
    gone = np.isin(TRIAL, [4, 5, 30])
    data, answers = answering(partial(read, save(wide().mask(np.tile(gone, (5, 1)).T))))
    assert answers == ["--empty-rows keep"]
    assert_same(data, np.where(gone, np.nan, HAND))
    assert not data.recordings[0].schedule.steps["clamped"].any()


def test_names_stay_as_typed_in_a_chosen_column_and_a_dataframe():
    names = ["NA", "007", "1.10", "null"]
    table = long().assign(subject=np.repeat(names, 80))
    assert reachlab.read_data(table).participants == names
    assert read(table.rename(columns={"subject": "zz"}), columns={"zz": "participant"}).participants == names
    assert read(wide(["AB", "NA", "CD", "EF"])).participants == ["AB", "NA", "CD", "EF"]


def test_groups_are_offered_from_names():
    names = ["vmr_control_01", "vmr_control_02", "vmr_patient_01", "vmr_patient_02"]
    data, answers = answering(
        partial(read, zipped({f"{n}.csv": rows for n, rows in zip(names, EACH.values(), strict=True)}))
    )
    assert (answers, data.groups, data.participants) == (["--groups names"], ["control", "patient"], names)
    found = found_in(long().assign(subject=np.repeat(["PD1", "PD2", "C1", "C2"], 80)))
    assert (found.questions, found.offers[0].answers[0].settings) == ((), {"groups": "names"})
    assert not found_in(long()).offers


@pytest.mark.parametrize(
    "content",
    [
        zipped({"a.csv": wide(), "b.csv": wide()}),
        zipped({f"{when}/{name}": rows for when in ("pre", "post") for name, rows in FILES.items()}),
        pd.concat([long(group="a"), long(group="b")]).replace({"subject": dict(zip(NAMES, "wxyz", strict=True))}),
    ],
    ids=["wide files", "folders", "a column"],
)
def test_the_same_people_in_two_groups_are_asked_about(content):
    (question,) = found_in(content).questions
    people = {}
    for answer in question.answers:
        for role in answer.settings.get("columns", {}).values():
            data = found_in(content, **answer.settings).data
            people[role] = (len(data.participants), data.recordings[0].lane.steps)
    assert people == {"group": (8, 80), "day": (4, 160), "block": (4, 160)}


def test_a_flip_that_turns_nobody():
    assert "nobody was flipped" in read(long(), mirrored="flip").notes[-1]
    rotation = np.array([np.r_[np.full(10, 10.0), np.zeros(10), np.full(60, side)] for side in (30, -30, 30, -30)])
    table = long(np.array([simulated(each)[0] for each in rotation]), rotation=rotation.ravel())
    with pytest.raises(Question, match="turns nobody"):
        read(table, mirrored="flip")
    assert all(each.schedule.angles[-1] == 30 for each in read(table, mirrored="overall").recordings)


def test_full_adaptation_is_no_overshoot_but_half_as_much_again_is():
    full = np.where(BLOCK == 2, -30, 0) + np.random.default_rng(0).normal(0, 2, (4, 80))
    full[:, 16:20], full[:, 64:68] = HAND[:, 16:20], HAND[:, 64:68]
    assert found_in(long(full - 5)).is_settled
    with pytest.raises(Question, match="well past the rotation of 30°"):
        read(long(1.5 * full))


PROBES = np.round(HAND / 2, 2)


@pytest.mark.parametrize("layout", ["long", "unnumbered", "wide", "folder"])
def test_aims_and_probes_from_files_of_any_name(layout, tmp_path, capsys):
    for name, values in {"a": HAND, "b": PROBES, "c": -PROBES}.items():
        table = wide(**dict(zip(NAMES, values, strict=True))) if layout == "wide" else long(values)
        if layout == "folder":
            (tmp_path / name).mkdir()
            for person, rows in table.groupby("subject"):
                rows.drop(columns="subject").to_csv(tmp_path / name / f"{person}.csv", index=False)
        else:
            table.drop(columns=["trial"] * (layout == "unnumbered")).to_csv(tmp_path / f"{name}.csv", index=False)
    reaches, probes, aims = sorted(tmp_path.iterdir())
    (tmp_path / "elsewhere").mkdir()
    aims = aims.rename(tmp_path / "elsewhere" / aims.name)
    data = reachlab.read_data(reaches, probes=probes, aims=aims)
    assert_same(data)
    assert data.participants == NAMES
    np.testing.assert_array_equal([data.recordings[0].probe, data.recordings[0].aim_report], [PROBES, -PROBES])
    main(["data", str(reaches), "--probes", str(probes), "--aims", str(aims)])
    assert capsys.readouterr().out == reachlab.data(data).to_csv(index=False, lineterminator="\n")


def test_a_measure_of_another_length_is_asked_about():
    short = long(PROBES).query("trial > 6")
    assert_same(data := read(zipped({"a.csv": long(), "b.csv": short}), probes="b.csv"))
    counted_afresh = zipped({"a.csv": long(), "b.csv": short.assign(trial=short.trial - 6)})
    again, answers = answering(partial(read, counted_afresh), probes="b")
    assert answers == ["--probes-from 7"]
    for each in (data, again):
        np.testing.assert_array_equal(each.recordings[0].probe, np.where(TRIAL >= 6, PROBES, np.nan))
    with pytest.raises(reachlab.InputError, match=r'no file or sheet beside the reaches is named "c\.csv"'):
        read(counted_afresh, aims="c.csv", probes="b", probes_from=7)
