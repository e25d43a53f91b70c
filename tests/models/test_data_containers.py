"""Every container gives the same table: text, workbooks, MATLAB and R files, archives and several files."""

import gzip
import lzma
import pickle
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
    HAND,
    NAMES,
    ROTATION,
    TRIAL_IN_BLOCK,
    answering,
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
from reachlab.components.cli import main
from reachlab.models.data.api import read_table
from reachlab.models.data.formats.files import MAX_BYTES, File
from reachlab.models.data.formats.opening import contents_of, table_from
from reachlab.models.data.options import Reading
from support import ROOT

CASES = ROOT / "tests" / "cases"
LANE = Study(
    groups=(
        Group(
            name="a",
            sequence=tuple(Block(effector="arm", rotation=r, steps=n) for r, n in ((0, 16), (30, 48), (0, 16))),
        ),
    )
)
EACH = {name: rows.drop(columns="subject") for name, rows in long().groupby("subject")}
YOUNG, OLD = long().head(160), long().tail(160)
RENUMBERED = OLD.replace({"subject": {"P3": "P1", "P4": "P2"}})
DEGREES = long(group="Ältere").rename(columns={"hand_angle": "hand angle (°)"})
TEXT = csv(long()).decode()


def by_day(rows, day):
    return rows[(rows.trial > 40) == (day == 2)].assign(trial=np.arange(1, 41))


# Each is the clean experiment in these groups, after these answers.
TEXTS = {
    "Windows": (DEGREES.to_csv(index=False, sep=";", decimal=",").encode("cp1252"), ["Ältere"], []),
    "Unicode text": (DEGREES.to_csv(index=False, sep="\t").encode("utf-16"), ["Ältere"], []),
    "UTF-8": (csv(DEGREES), ["Ältere"], []),
    "UTF-8 with true minus signs": (csv(DEGREES).decode().replace("-", "−"), ["Ältere"], []),
    "spaces": (csv(long(), sep=" "), [""], []),
    "spaces and decimal commas": (csv(long(), sep=" ", decimal=","), [""], []),
    "aligned by spaces": (long().to_string(index=False), [""], []),
    "NumPy's": ("# " + csv(wide(), sep=" ").decode(), [""], []),
    "R's write.table": (long().to_csv(sep=" ", index_label=False, quoting=2), [""], []),
    "a row of units": (TEXT.replace("\n", "\n,deg,,deg\n", 1), [""], []),
    "a wide title": (f"Study 3,June,lab 2,final\n{TEXT}", [""], []),
    "headers between the participants": (b"".join(csv(rows) for _, rows in long().groupby("subject")), [""], []),
    "groups above the participants": (
        ",Young,,Old,\n" + csv(wide(["1", "2", "1 ", "2 "])).decode(),
        ["Young", "Old"],
        [],
    ),
    "gzip": (gzip.compress(csv(long())), [""], []),
    "xz": (lzma.compress(csv(long())), [""], []),
    "a file for each participant": (
        zipped(
            {f"d/{name}.csv": rows for name, rows in EACH.items()} | {"__MACOSX/d/._P1.csv": b"\0", "d/a.png": b"\0"}
        ),
        [""],
        [],
    ),
    "files spelt differently": (
        zipped(
            {
                f"{name}.csv": rows.rename(columns=str.upper if name == "P2" else str).iloc[:, ::-1]
                for name, rows in EACH.items()
            }
        ),
        [""],
        [],
    ),
    "files that name their participant": (
        zipped({f"{n}.csv": rows for n, rows in long().groupby("subject")}),
        [""],
        [],
    ),
    "a folder for each participant": (zipped({f"{name}/trials.csv": rows for name, rows in EACH.items()}), [""], []),
    "a folder for each group": (
        zipped({f"{'ab'[at // 2]}/{at % 2}.csv": rows for at, rows in enumerate(EACH.values())}),
        ["a", "b"],
        [],
    ),
    "a file for each day": (
        zipped({f"{name}_day{day}.csv": by_day(rows, day) for name, rows in EACH.items() for day in (1, 2)}),
        [""],
        [],
    ),
    "a file for each phase": (
        zipped(
            {
                f"{name}_{phase}.csv": rows.assign(trial=TRIAL_IN_BLOCK)[at == BLOCK]
                for name, rows in EACH.items()
                for at, phase in enumerate(["baseline", "rotation", "washout"], 1)
            }
        ),
        [""],
        ["--column part=block"],
    ),
    "phases whose names are not in alphabetical order": (
        zipped(
            {
                f"{name}_{phase}.csv": rows.drop(columns="trial")[at == BLOCK]
                for name, rows in EACH.items()
                for at, phase in enumerate(["baseline", "adaptation", "washout"], 1)
            }
        ),
        [""],
        [],
    ),
    **{
        f"ten blocks like {path}": (
            zipped(
                {
                    path.format(name, at + 1): rows[8 * at : 8 * at + 8].assign(trial=range(1, 9))
                    for name, rows in EACH.items()
                    for at in range(10)
                }
            ),
            [""],
            answers,
        )
        for path, answers in {
            "{}_B{}.csv": [],
            "{}_{}.csv": ["--column part=block"],
            "{}/S{:03}/trials.csv": ["--column part=block"],
        }.items()
    },
    "a folder for each participant in one for each group": (
        zipped({f"{'ab'[at // 2]}/{name}/S001/trials.csv": rows for at, (name, rows) in enumerate(EACH.items())}),
        ["a", "b"],
        [],
    ),
    "folders and a table of participants, as BIDS has them": (
        zipped(
            {f"sub-{name}/beh/sub-{name}_task-reach_beh.csv": rows for name, rows in EACH.items()}
            | {"participants.tsv": "participant_id\tgroup\nsub-P1\ta\nsub-P2\ta\nsub-P3\tb\nsub-P4\tb"}
        ),
        ["a", "b"],
        [],
    ),
    "a file for each group": (zipped({"a.csv": YOUNG, "b.csv": OLD}), ["a", "b"], []),
    "a file for each group, numbered afresh": (
        zipped({"a.csv": YOUNG, "b.csv": RENUMBERED}),
        ["a", "b"],
        ["--column file=group"],
    ),
    "a wide file for each group": (
        zipped({"a.csv": wide().drop(columns=["P3", "P4"]), "b.csv": wide().drop(columns=["P1", "P2"])}),
        ["a", "b"],
        [],
    ),
    "groups in a file about the participants": (
        zipped(
            {f"{name}.csv": rows for name, rows in EACH.items()}
            | {"who.csv": "ID,age,group\np1,21.5,a\np2,33,a\np3,70,b\np4,64,b"}
        ),
        ["a", "b"],
        [],
    ),
    "the schedule in a file of its own": (
        zipped({"reaches.csv": long().drop(columns="rotation"), "plan.csv": EACH["P1"].drop(columns="hand_angle")}),
        [""],
        [],
    ),
}


@pytest.mark.parametrize("kind", TEXTS)
def test_text_and_archives(kind):
    content, groups, expected = TEXTS[kind]
    data, answers = answering(partial(read, content))
    assert (data.groups, answers) == (groups, expected)
    assert_same(data)


@pytest.mark.parametrize(
    ("path", "names", "groups"),
    [
        ("{name}/{name}_2024030{at}.csv", NAMES, [""]),
        ("{name}/2024030{at}/trials.csv", NAMES, [""]),
        ("exp1_B{at}.csv", ["exp1_B0", "exp1_B1", "exp1_B2", "exp1_B3"], [""]),
        ("{half}/{half}0{at}.csv", ["100", "101", "202", "203"], ["1", "2"]),
        ("rot{half}/{initials}.csv", ["ab", "cd", "ef", "gh"], ["rot1", "rot2"]),
        ("rot{half}/{initials}/trials.csv", ["ab", "cd", "ef", "gh"], ["rot1", "rot2"]),
    ],
)
def test_paths_name_participants_and_groups(path, names, groups):
    own = [
        path.format(name=name, at=at, half=at // 2 + 1, initials="abcdefgh"[2 * at :][:2])
        for at, name in enumerate(NAMES)
    ]
    data = read(zipped(dict(zip(own, EACH.values(), strict=True))))
    assert (data.participants, data.groups, data.notes) == (names, groups, ())
    assert_same(data)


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
        ["--sheet handAngle_early"],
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


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """The contents of each kind. They are opened together, since the process that reads them is slow to start."""
    folder = tmp_path_factory.mktemp("binary")
    contents = contents_of([File(kind, make(folder)) for kind, (make, *_) in BINARY.items()])
    return {kind: [each for each in contents if each[0].name.split("/")[0] == kind] for kind in BINARY}


def read_opened(contents, study=None, **options):
    reading = Reading(**options)
    return read_table(table_from(contents, reading), reading, study)


@pytest.mark.parametrize("kind", BINARY)
def test_workbooks_matlab_and_r(kind, opened):
    data, answers = answering(partial(read_opened, opened[kind]))
    assert (data.groups, answers) == BINARY[kind][1:]
    assert_same(data)


def test_a_column_option_reaches_any_matrix_and_all_others_are_listed(opened):
    assert read_opened(opened["matrices"]).notes[0] == "Columns not used: RT, fs."
    assert read_opened(opened["matrices"], columns={"RT": "aim_report"}).columns["RT"] == "aim_report"
    assert_same(read_opened(opened["a struct for each group"], sheet="old"), HAND[2:])


@pytest.mark.parametrize("name", ["old.xls", "calc.ods", "merged-header.xlsx", "v73.mat"])
def test_formats_that_other_programs_wrote(name):
    assert_same(reachlab.read_data(CASES / name), pd.read_csv(CASES / "clean.csv").hand_angle.to_numpy().reshape(4, 80))


def test_which_way_a_matrix_lies():
    many = simulated(people=100)
    files = {"told": matlab(hand=many.T, rotation=ROTATION), "untold": matlab(hand=many)}
    told, untold = ([each] for each in contents_of([File(*each) for each in files.items()]))
    assert_same(read_opened(told), many)
    data, answers = answering(partial(read_opened, untold, LANE))
    assert answers == ["--trials-in columns"]
    assert_same(data, many)
    assert_same(read(csv(pd.DataFrame(HAND), header=False), LANE))


def test_participants_of_a_struct_array_may_differ_in_length():
    short = {key: value[:50] for key, value in PEOPLE[1].items()}
    data = read(matlab(subj=structs(PEOPLE[0], short, *PEOPLE[2:])))
    assert data.participants == NAMES
    assert_same(data, np.where((np.arange(4) == 1)[:, None] & (np.arange(80) >= 50), np.nan, HAND))


@pytest.mark.parametrize("hand", [HAND, HAND[0]])
def test_a_list_of_trial_numbers_marks_those_trials(hand):
    data, _ = answering(partial(read, matlab(hand=hand, rotation=ROTATION, noFbTrials=np.arange(65, 71))))
    assert np.flatnonzero(np.isinf(data.recordings[0].schedule.steps["blur"])).tolist() == list(range(64, 70))


REPORTS = np.where(BLOCK == 2, np.round(HAND / 2), np.nan)
TOLD = long(REPORTS).dropna().drop(columns="rotation").rename(columns={"hand_angle": "aim_report"})


@pytest.mark.parametrize(
    "files",
    [
        {"reaches.csv": long(), "said.csv": TOLD[::-1]},
        {"reaches.csv": wide(), "aim reports.csv": wide(**dict(zip(NAMES, REPORTS, strict=True)))},
        {f"{name}_reaches.csv": rows for name, rows in EACH.items()}
        | {f"{name}_aims.csv": rows.drop(columns="subject") for name, rows in TOLD.groupby("subject")},
    ],
    ids=["long", "wide", "for each participant"],
)
def test_aim_reports_in_files_of_their_own(files):
    data = read(zipped(files))
    assert_same(data)
    np.testing.assert_array_equal(data.recordings[0].aim_report, REPORTS)


def test_files_a_folder_and_a_zip_give_one_table_on_the_command_line(tmp_path, capsys):
    (folder := tmp_path / "data").mkdir()
    for name, rows in EACH.items():
        rows.to_csv(folder / f"{name}.csv", index=False)
    (tmp_path / "data.zip").write_bytes(zipped({f"{name}.csv": rows for name, rows in EACH.items()}))
    expected = reachlab.data(long()).to_csv(index=False, lineterminator="\n")
    for paths in ([folder], sorted(folder.iterdir()), [tmp_path / "data.zip"]):
        main(["data", *map(str, paths)])
        assert capsys.readouterr().out == expected
    with pytest.raises(SystemExit):
        main(["data", str(folder), "-o", str(folder / "P2.csv")])
    assert "is also an input" in capsys.readouterr().err


def pointing_outside(folder):
    (folder / "other").write_bytes(HAND.tobytes())
    (path := folder / "linked.mat").write_bytes((CASES / "v73.mat").read_bytes())
    with h5py.File(path, "a") as file:
        file.create_dataset("more", HAND.shape, float, external=str(folder / "other"))
    return path.read_bytes()


def far_cell(folder):
    book = Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(folder / "far.xlsx")
    return (folder / "far.xlsx").read_bytes()


HALF = bytes(MAX_BYTES // 2 + 1)
REFUSED = {
    "gzip: unpacks to more than 100 MB": lambda _: 2 * gzip.compress(HALF, 1),
    "zip: unpacks to more than 100 MB": lambda _: zipped({"a.csv": HALF, "b.csv": HALF}),
    "nested: unpacks to more than 100 MB": lambda _: zipped(dict.fromkeys(["a.gz", "b.gz"], gzip.compress(HALF, 1))),
    "MATLAB: unpacks to more than 100 MB": lambda _: matlab(s={"hand": np.zeros(MAX_BYTES // 8 + 1)}),
    "HDF5: refers to data outside itself": pointing_outside,
    "xlsx: too large|unpacks to more": far_cell,
    "gzip: is damaged": lambda _: gzip.compress(csv(long()))[:-20],
    "pickle: is not a table": lambda _: pickle.dumps(long()),
    "files: P2.csv has none": lambda _: zipped({"P1.csv": EACH["P1"], "P2.csv": EACH["P2"].drop(columns="rotation")}),
    "files: P2.csv: the rows below the header are uneven": lambda _: zipped(
        {"P1.csv": EACH["P1"], "P2.csv": csv(EACH["P2"]) + b"1,2,3,4,5\n"}
    ),
    "reports: cannot be matched": lambda _: zipped({"a.csv": long(), "b.csv": TOLD.assign(subject=TOLD.subject + "x")}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause, tmp_path):
    with pytest.raises(InputError, match=cause.partition(": ")[2]):
        read(REFUSED[cause](tmp_path))
