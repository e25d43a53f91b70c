"""The task as a file, and a class's results coming back. tests/browser/test_task.py runs its script."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import reachlab
from pages import Page
from reachlab import Block, Group, InputError, Repeat, Study
from reachlab.components.cli import main
from reachlab.components.runtime import file_store
from reachlab.models.study.embedding import unpack

TARGETS = {"targets": tuple(range(0, 360, 45)), "shuffle": True}
SHUFFLED = Repeat(
    times=3, shuffle=True, sequence=(Block(rotation=-20, steps=2), Block(feedback="clamp", clamp=1, steps=2))
)
STUDY = Study(
    name="Secret 45° study",
    groups=(
        Group(name="+45 </script>", sequence=(Block(steps=8, **TARGETS), Block(rotation=45, jitter=3, steps=60))),
        Group(name="Secret, too", sequence=(Block(steps=8), Block(rotation=-30, steps=48, **TARGETS), SHUFFLED)),
    ),
)


def document_in(page):
    return json.loads(unpack(re.search(r'inflated\("([\w-]+)"\)', page)[1], "the task"))


def trials_in(document):
    """Everyone's rows, decoded apart from the script."""

    def listed(each):
        return [each["values"][ord(letter) - 40] for letter in each["letters"]] if isinstance(each, dict) else each

    people = [
        {"participant": person["name"]} | {key: listed(document["lists"][at]) for key, at in person["trials"].items()}
        for person in document["people"]
    ]
    return pd.concat(map(pd.DataFrame, people), ignore_index=True)


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ((), {"participants": 50}),
        (("-n", "3", "--seed", "7", "--no-counterbalance"), {"participants": 3, "seed": 7, "counterbalance": False}),
        (("-n", "2", "--group", "Secret, too"), {"participants": 2, "groups": ["Secret, too"]}),
    ],
)
def test_each_number_has_what_the_schedule_gives_it(tmp_path, flags, options):
    reachlab.save(STUDY, source := tmp_path / "study.json")
    main(["task", str(source), *flags, "-o", str(path := tmp_path / "task.html")])
    page = path.read_text(encoding="utf-8")
    held, given = trials_in(document_in(page)), reachlab.schedule(STUDY, **options)
    for name in ("participant", "block", "rotation", "feedback", "target"):
        assert held[name].tolist() == given[name].tolist()
    np.testing.assert_array_equal(held["clamp"].astype(float), given["clamp"])
    assert "Secret" not in page
    assert not re.search(r"https?:", page)

    reachlab.task(STUDY, same := tmp_path / "same.html", **options)
    assert same.read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    "study",
    [
        Study(
            groups=[Group(name=f"G{n}", sequence=[Block(steps=66, **TARGETS)]) for n in range(13)], trials_per_step=8
        ),
        Study(groups=[Group(name="Walk", sequence=[Block(steps=1_000, walk=2, **TARGETS)])]),
    ],
    ids=["13 groups with shuffled targets", "a random walk"],
)
def test_a_large_random_design_stays_under_300_kb(tmp_path, study):
    reachlab.task(study, path := tmp_path / "task.html")
    assert path.stat().st_size < 300_000
    held = trials_in(document_in(path.read_text(encoding="utf-8")))
    np.testing.assert_allclose(held["rotation"], reachlab.schedule(study, 50)["rotation"], atol=0.00501)


def test_a_refusal_writes_nothing_and_a_condition_that_is_left_out_is_told(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["task", "smith-2006", "-o", str(path := tmp_path / "task.html")])
    assert "needs a robot" in capsys.readouterr().err
    assert not path.exists()
    with pytest.warns(UserWarning, match="reward"):
        reachlab.task(Study(groups=[Group(name="A", sequence=[Block(steps=5, conditions={"reward": 1})])]), path)


def test_send_writes_the_file_of_the_command_with_the_schedules_options(tmp_path):
    study = reachlab.load("krakauer-2006-exp1")
    page = Page(study).send({"do": "show_send_dialog"})
    page.send({"do": "set_schedule_option", "key": "seed", "value": "4"})
    page.send({"do": "choose_short_task", "value": True}).click("send-task")
    reachlab.task(study, path := tmp_path / "task.html", seed=4, short=True)
    assert file_store.read(page.reply["download"].split("/")[2]) == path.read_bytes()
    assert "up to 150" in page.reply["notice"]


def test_the_page_offers_the_task_only_for_rotations_and_says_why():
    page = Page(reachlab.load("smith-2006"))
    assert not page.find("try-it")
    assert not page.send({"do": "show_send_dialog"}).find("send-task")
    assert "needs a robot" in str(page.regions["dialog"])
    assert "needs a robot" in page.send({"do": "show_page", "page": "task"}).find("task-refused")["children"]
    assert "no reaches" in Page(Study(view={"page": "task"})).find("task-refused")["children"]


def write_class(folder, participants=4):
    """The files that simulated people would save: each takes up 80% of the rotation, and pauses somewhere."""
    reachlab.task(STUDY, path := folder.parent / "task.html", participants)
    document, random = document_in(path.read_text(encoding="utf-8")), np.random.default_rng(0)
    folder.mkdir()
    for person, (_, rows) in zip(document["people"], trials_in(document).groupby("participant"), strict=True):
        hands = -0.8 * rows["rotation"] + random.normal(0, 3, len(rows))
        times = np.cumsum(random.uniform(1, 2, len(rows)) + 90 * (np.arange(len(rows)) == random.integers(1, 60)))
        cells = rows[document["recorded"]].to_csv(header=False, index=False).splitlines()
        lines = [
            f"{person['cells']},{trial},1,{own},{hand:.2f},0.3{trial % 3},0.1{trial % 2},{time:.3f},"
            f"{pd.Timestamp('2030-01-01') + pd.Timedelta(seconds=round(time, 3)):%Y-%m-%dT%H:%M:%S.%f}Z"
            for trial, (own, hand, time) in enumerate(zip(cells, hands, times, strict=True), 1)
        ]
        (folder / f"reaches-{person['name']}.csv").write_text("\n".join([document["header"], *lines, ""]), "utf-8")


def test_a_class_is_read_by_group_with_its_mirrored_people_turned_back(tmp_path):
    write_class(folder := tmp_path / "class")
    unfinished = folder / "reaches-p008.csv"
    unfinished.write_text("".join(unfinished.read_text("utf-8").splitlines(True)[:40]), "utf-8")
    table = reachlab.data(folder)
    assert table.groupby("group")["subject"].nunique().to_dict() == {"+45 </script>": 4, "Secret, too": 4}
    means = table[table["trial"].between(9, 39)].groupby(["group", "subject"])["hand_angle"].mean()
    np.testing.assert_allclose(means, [-36] * 4 + [24] * 4, atol=2)


def test_a_number_that_was_used_twice_is_asked_about(tmp_path):
    write_class(folder := tmp_path / "class", 2)
    later = (folder / "reaches-p003.csv").read_text("utf-8").replace("2030-01-01", "2030-01-02")
    (folder / "reaches-p003 (1).csv").write_text(later, "utf-8")
    with pytest.raises(InputError, match=r"same participant's number.*p003 \(1\)"):
        reachlab.read_data(folder)
