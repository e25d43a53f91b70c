"""Workbooks, MATLAB files and R files give the same table as text does."""

import subprocess
import sys
import tempfile
from functools import partial

import h5py
import numpy as np
import pandas as pd
import pytest
import rdata
from matio import save_to_mat
from openpyxl import Workbook

import reachlab
from labs import (
    BLOCK,
    EACH,
    HAND,
    NAMES,
    OLD,
    ROTATION,
    YOUNG,
    answering,
    asking,
    assert_same,
    csv,
    long,
    matlab,
    read,
    simulated,
    wide,
    workbook,
    zipped,
)
from reachlab import Block, Group, InputError, Study
from reachlab.models.data.formats.files import File
from reachlab.models.data.formats.opening import MAX_BYTES, contents_of
from support import ROOT

pytestmark = pytest.mark.slow  # the process that reads these files takes over a second to start

CASES = ROOT / "tests" / "cases"
LANE = Study(
    groups=(
        Group(
            name="a",
            sequence=tuple(Block(effector="arm", rotation=r, steps=n) for r, n in ((0, 16), (30, 48), (0, 16))),
        ),
    )
)


def cells(*items):
    array = np.empty(len(items), object)
    array[:] = list(items)
    return array


def structs(*each):
    return np.array([tuple(one.values()) for one in each], [(key, object) for key in each[0]])


def by_matio(folder, version, **variables):
    save_to_mat(path := folder / "saved.mat", variables, version=version)
    return path.read_bytes()


def by_r(folder, value, write=rdata.write_rda):
    write(path := folder / "saved", value)
    return path.read_bytes()


def merged(folder):
    """Each participant's name spans their rows."""
    book = Workbook()
    for row in [long().columns.tolist(), *long().to_numpy().tolist()]:
        book.active.append(row)
    for first in range(2, 322, 80):
        book.active.merge_cells(f"A{first}:A{first + 79}")
    book.save(folder / "merged.xlsx")
    return (folder / "merged.xlsx").read_bytes()


PEOPLE = [{"id": name, "hand": hand, "rotation": ROTATION} for name, hand in zip(NAMES, HAND, strict=True)]
TILED, TIMES = np.tile(ROTATION, (4, 1)), 300 + 9 * simulated(0 * ROTATION, seed=5)
BINARY = {
    "a sheet for each participant": (lambda _: workbook(**EACH), [""], ["--sheet all"]),
    "a sheet about the participants": (
        lambda _: workbook(
            who=pd.DataFrame({"subject": NAMES, "age": [20, 22, 70, 75], "group": list("aabb")}), data=long()
        ),
        ["a", "b"],
        [],
    ),
    "merged cells": (merged, [""], []),
    "a matrix that lies across": (lambda _: matlab(HA=HAND, rot=ROTATION), [""], []),
    "matrices": (lambda _: matlab(HA=HAND.T, rotation=TILED.T, RT=TIMES.T, fs=1000), [""], []),
    "a long matrix": (
        lambda _: matlab(D=long(subject=np.repeat([1, 2, 3, 4], 80)).to_numpy(float)),
        [""],
        ["--column 'D 1=participant'", "--column 'D 2=hand'", "--column 'D 4=rotation'"],
    ),
    "a struct with settings": (
        lambda _: matlab(exp={"data": {"hand": HAND}, "design": {"rotation": ROTATION}}),
        [""],
        [],
    ),
    "a struct array": (lambda _: matlab(subj=structs(*PEOPLE)), [""], []),
    "a cell of structs": (lambda _: matlab(data=cells(*PEOPLE)), [""], []),
    "a cell of vectors": (lambda _: matlab(hand=cells(*HAND), rotation=ROTATION), [""], []),
    "a struct for each trial": (
        lambda _: matlab(
            subj=structs(
                *(
                    {
                        "trial": structs(
                            *(
                                {"hand": h, "rot": r, "x": np.arange(5.0) * h}
                                for h, r in zip(hand, ROTATION, strict=True)
                            )
                        )
                    }
                    for hand in HAND
                )
            )
        ),
        [""],
        [],
    ),
    "a struct for each block": (
        lambda _: matlab(
            subj=structs(
                *(
                    {"block": structs(*({"hand": hand[b == BLOCK], "rot": ROTATION[b == BLOCK][0]} for b in (1, 2, 3)))}
                    for hand in HAND
                )
            )
        ),
        [""],
        [],
    ),
    "a struct for each participant": (
        lambda _: matlab(**{name: {"hand": hand} for name, hand in zip(NAMES, HAND, strict=True)}, rotation=ROTATION),
        [""],
        ["--sheet all"],
    ),
    "a struct for each group": (
        lambda _: matlab(young={"hand": HAND[:2], "rot": ROTATION}, old={"hand": HAND[2:], "rot": ROTATION}),
        ["young", "old"],
        ["--sheet all"],
    ),
    "a matrix for each group": (
        lambda _: matlab(handAngle_a=HAND[:2], handAngle_b=HAND[2:], rot_a=ROTATION, rot_b=ROTATION),
        ["a", "b"],
        [],
    ),
    "two measures": (
        lambda _: matlab(handAngle_early=HAND, handAngle_late=HAND + TIMES / 1000, rot=ROTATION),
        [""],
        ["--column handAngle_early=hand"],
    ),
    "a matrix beside the names of its columns": (
        lambda _: matlab(D=long(subject=np.repeat([1, 2, 3, 4], 80)).to_numpy(), names=cells(*long().columns)),
        [""],
        [],
    ),
    "a cell with headings": (
        lambda _: matlab(raw=np.vstack([long().columns.to_numpy(object), long().to_numpy()])),
        [""],
        [],
    ),
    "a table": (lambda folder: by_matio(folder, "v7", T=long()), [""], []),
    "a table of version 7.3": (
        lambda folder: by_matio(folder, "v7.3", T=long().astype({"subject": "category"})),
        [""],
        [],
    ),
    "a MATLAB file for each participant": (
        lambda _: zipped({f"{each['id']}.mat": matlab(hand=each["hand"], rotation=ROTATION) for each in PEOPLE}),
        [""],
        [],
    ),
    "rda": (lambda folder: by_r(folder, {"reaches": long().astype({"subject": "category"}), "n": 4}), [""], []),
    "rds": (lambda folder: by_r(folder, wide(), rdata.write_rds), [""], []),
    "a list in R": (lambda folder: by_r(folder, {"d": {"a": YOUNG, "b": OLD}}), ["a", "b"], ["--sheet all"]),
}
MANY = simulated(people=100)
SHORT = {key: value[:50] for key, value in PEOPLE[1].items()}
OTHERS = {
    "many, beside a rotation": matlab(hand=MANY.T, rotation=ROTATION),
    "many, alone": matlab(hand=MANY),
    "one is short": matlab(subj=structs(PEOPLE[0], SHORT, *PEOPLE[2:])),
    "a matrix and a list": matlab(hand=HAND, rotation=ROTATION, noFbTrials=np.arange(65, 71)),
    "a vector and a list": matlab(hand=HAND[0], rotation=ROTATION, noFbTrials=np.arange(65, 71)),
}


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """The contents of each kind. They are opened together, since the process that reads them is slow to start."""
    folder = tmp_path_factory.mktemp("binary")
    files = {kind: make(folder) for kind, (make, *_) in BINARY.items()} | OTHERS
    contents = contents_of([File(*each) for each in files.items()])
    return {kind: [each for each in contents if each.file.name.split("/")[0] == kind] for kind in files}


@pytest.mark.parametrize("kind", BINARY)
def test_workbooks_matlab_and_r(kind, opened):
    data, answers = answering(partial(asking, opened[kind]))
    assert (data.groups, answers) == BINARY[kind][1:]
    assert_same(data)


def test_a_column_option_reaches_any_matrix_and_all_others_are_listed(opened):
    assert asking(opened["matrices"]).notes[0] == "Columns not used: RT, fs."
    assert asking(opened["matrices"], columns={"RT": "aim_report"}).columns["RT"] == "aim_report"
    assert_same(asking(opened["a struct for each group"], sheet="old"), HAND[2:])


@pytest.mark.parametrize("name", ["old.xls", "calc.ods", "merged-header.xlsx", "v73.mat"])
def test_formats_that_other_programs_wrote(name):
    assert_same(reachlab.read_data(CASES / name), pd.read_csv(CASES / "clean.csv").hand_angle.to_numpy().reshape(4, 80))


def test_which_way_a_matrix_lies(opened):
    assert_same(asking(opened["many, beside a rotation"]), MANY)
    data, answers = answering(partial(asking, opened["many, alone"], LANE))
    assert answers == ["--trials-in columns"]
    assert_same(data, MANY)
    assert_same(read(csv(pd.DataFrame(HAND), header=False), LANE))


def test_participants_of_a_struct_array_may_differ_in_length(opened):
    data = asking(opened["one is short"])
    assert data.participants == NAMES
    assert_same(data, np.where((np.arange(4) == 1)[:, None] & (np.arange(80) >= 50), np.nan, HAND))


@pytest.mark.parametrize("kind", ["a matrix and a list", "a vector and a list"])
def test_a_list_of_trial_numbers_marks_those_trials(kind, opened):
    data, _ = answering(partial(asking, opened[kind]))
    assert np.flatnonzero(np.isinf(data.recordings[0].schedule.steps["blur"])).tolist() == list(range(64, 70))


def pointing_outside(folder):
    (folder / "other").write_bytes(HAND.tobytes())
    (path := folder / "linked.mat").write_bytes((CASES / "v73.mat").read_bytes())
    with h5py.File(path, "a") as file:
        file.create_dataset("more", HAND.shape, float, external=str(folder / "other"))
    return path.read_bytes()


def far_cell(folder, cell):
    book = Workbook()
    book.active.title = "reaches"
    for row in [long().columns.tolist(), *long().to_numpy().tolist()]:
        book.active.append(row)
    book.active[cell] = "x"
    book.save(folder / "far.xlsx")
    return (folder / "far.xlsx").read_bytes()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda _: matlab(s={"hand": np.zeros(MAX_BYTES // 8 + 1)}), "unpacks to more than 100 MB"),
        (pointing_outside, "refers to data outside itself"),
        (partial(far_cell, cell="XFD1048576"), "“reaches”, that spans 17,179,869,184 cells.* stray cell"),
        (partial(far_cell, cell="CA1048576"), "(needs more memory|spans 1,048,576 rows).* stray cell"),
        (partial(far_cell, cell="T1048576"), "“reaches”, that spans 1,048,576 rows and 20 columns.* stray cell"),
        (lambda _: workbook(data=long())[:-200], "is damaged"),
    ],
)
def test_a_refusal_names_its_cause(make, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(make(tmp_path))


@pytest.mark.skipif(sys.platform != "linux", reason="only there is the reader's memory limited")
def test_a_workbook_is_read_under_a_lower_limit_of_memory():
    limited = "import resource, sys, reachlab; resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))"
    script = f"{limited}; print(len(reachlab.read_data(sys.argv[1]).participants))"
    assert subprocess.check_output([sys.executable, "-c", script, CASES / "merged-header.xlsx"]).strip() == b"4"


@pytest.mark.parametrize(
    ("library", "cause"),
    [
        ("raise ImportError('no such symbol')", r"a library does not load \(no such symbol\)"),
        ("raise MemoryError", "needs more memory"),
        ("import os; os.kill(os.getpid(), 9)", "was stopped"),
    ],
)
def test_a_sound_file_is_not_blamed_for_its_reader(library, cause, tmp_path, monkeypatch):
    (tmp_path / "python_calamine.py").write_text(library)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(InputError, match=cause):
        reachlab.read_data(CASES / "merged-header.xlsx")


def test_a_temporary_folder_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.raises(InputError, match="temporary folder"):
        reachlab.read_data(CASES / "merged-header.xlsx")
