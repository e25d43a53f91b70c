"""Several files, in folders or a zip, are combined by what their names and columns say."""

from functools import partial

import numpy as np
import pytest

import reachlab
from labs import (
    BLOCK,
    EACH,
    HAND,
    NAMES,
    OLD,
    TRIAL_IN_BLOCK,
    YOUNG,
    answering,
    assert_same,
    csv,
    long,
    read,
    wide,
    zipped,
)
from reachlab import InputError
from reachlab.components.cli import main

RENUMBERED = OLD.replace({"subject": {"P3": "P1", "P4": "P2"}})


def by_day(rows, day):
    return rows[(rows.trial > 40) == (day == 2)].assign(trial=np.arange(1, 41))


# Each is the clean experiment in these groups, after these answers.
FILES = {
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
        ["--column folder=group"],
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


@pytest.mark.parametrize("kind", FILES)
def test_the_first_answers_give_the_clean_experiment(kind):
    content, groups, expected = FILES[kind]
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


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"P1.csv": EACH["P1"], "P2.csv": EACH["P2"].drop(columns="rotation")}, "P2.csv has none"),
        (
            {"P1.csv": EACH["P1"], "P2.csv": csv(EACH["P2"]) + b"1,2,3,4,5\n"},
            "P2.csv: the rows below the header are uneven",
        ),
        ({"a.csv": long(), "b.csv": TOLD.assign(subject=TOLD.subject + "x")}, "cannot be matched"),
    ],
)
def test_a_refusal_names_its_cause(files, cause):
    with pytest.raises(InputError, match=cause):
        read(zipped(files))
