"""The gestures behind a block's "More", a table's cells, pasting, and a group's own values."""

import io

import pandas as pd
import pytest

from reachlab import Block, Group, Study, Table, save
from reachlab.components.chrome.respond import respond
from reachlab.components.cli import main
from reachlab.components.runtime import file_store
from reachlab.components.runtime.session import Session, parsed

BLOCK = Block(effector="arm", rotation=30, steps=33)


class Page:
    """The page without a browser, with the first item selected."""

    def __init__(self, *items, **more):
        self.stored = Session.of(Study(groups=[Group(name="A", sequence=items)], **more)).to_store()
        self.group, *self.ids = self.stored["ids"][0]
        self.stored["selection"] = self.ids[:1]

    def do(self, name, /, **arguments):
        self.stored, self.reply = respond({"n": 1, "gesture": {"do": name, **arguments}}, self.stored)
        assert "a bug" not in str(self.reply)
        return parsed(self.stored["study"])

    def edit(self, name, index=0, /, **arguments):
        return self.do(name, item=self.ids[index], path=[], **arguments).groups[0].sequence[index]


def test_targets_are_picked_typed_or_spread_around_a_lone_one():
    page = Page(BLOCK)
    assert page.edit("toggle_target", direction=90).targets == (0, 90)
    assert page.edit("toggle_target", direction=45).targets == (0, 45, 90)
    assert page.edit("set_targets", value="90,-90 22.5°").targets == (90, -90, 22.5)
    assert page.edit("toggle_target", direction=270).targets == (90, 22.5)
    assert page.edit("set_targets", value="22,5;").targets == (22.5,)
    assert page.edit("arrange_targets", value="even 4").targets == (22.5, 112.5, 202.5, 292.5)
    assert page.edit("arrange_targets", value="fan 135").targets == tuple(range(-135, 136, 15))
    assert page.edit("set_passes", value=3).steps == 57


def test_each_block_that_becomes_random_gets_a_seed_of_its_own():
    page = Page(BLOCK, BLOCK.model_copy())
    assert [page.edit("set_random", index, kind="walk", value=True).seed for index in (0, 1)] == [0, 1]
    assert page.edit("draw_again").seed == 2
    assert page.edit("set_random", kind="walk", value=False) == BLOCK


def test_probes_come_and_go_in_one_gesture():
    page = Page(BLOCK)
    assert page.edit("set_probes", value="5").probe_every == 5
    assert page.edit("set_probes", value="") == BLOCK


def test_a_tables_cell_is_changed_or_refused_by_row():
    page = Page(Block(effector="arm", rotation=0, steps=3, feedback="clamp", clamp=15))
    page.edit("write_out")
    page.edit("set_cell", key="feedback", row=1, value="full")
    table = page.edit("set_cell", key="rotation", row=1, value="7,5")
    assert table == Table(effector="arm", rotation=[0, 7.5, 0], feedback=["clamp", "full", "clamp"], clamp=15)
    assert page.edit("set_cell", key="cue", row=2, value="x") == table
    assert 'row 3, "x" is not a number' in page.reply["problem"]


@pytest.mark.parametrize(
    ("block", "there", "absent"),
    [({"feedback": "clamp"}, "Clamp at", "ramp to"), ({"feedback": "flashes"}, "has no feedback", "Clamp at")],
)
def test_the_inspector_offers_only_what_has_an_effect(block, there, absent):
    page = Page(BLOCK.model_copy(update=block))
    page.do("refresh")
    assert there in page.reply["regions"]["inspector"]
    assert absent not in page.reply["regions"]["inspector"]


def test_pasted_cells_fill_an_empty_lane_then_add_one_or_replace_a_selected_table():
    page = Page()
    assert [(g.name, g.steps) for g in page.do("paste_cells", text="1\n2\n").groups] == [("A", 2)]
    assert [(g.name, g.steps) for g in page.do("paste_cells", text="1\n2\n3").groups] == [("A", 2), ("Pasted", 3)]
    page.do("select_item", item=page.stored["ids"][0][1])
    study = page.do("paste_cells", text="5")
    assert [group.steps for group in study.groups] == [1, 3]
    assert page.do("paste_cells", text="rotation\tfeedback\n1\tful") == study
    assert "row 1" in page.reply["problem"]


def test_a_dropped_schedule_adds_its_lanes_and_leaves_the_others():
    page = Page(BLOCK, trials_per_step=8)
    file_store.keep("schedule", b"group;rotation\nA;1,5\nB;2\n")
    study = page.do("open_file", key="schedule", name="pilot.csv")
    assert [(group.name, group.steps) for group in study.groups] == [("A", 33), ("A 2", 1), ("B", 1)]
    assert "Trials per step is 8" in page.reply["notice"]


def test_a_group_gets_its_own_value_and_gives_it_back():
    page = Page(BLOCK)
    which = {"group": page.group, "model": "kalman"}
    assert page.do("add_own_value", value="noise", **which).groups[0].parameters == {"kalman": {"noise": 3.8}}
    assert "own-noise" in page.reply["regions"]["learner"]
    study = page.do("set_own_value", name="noise", value="9,5", **which)
    assert (study.groups[0].parameters["kalman"]["noise"], study.models[0].parameters["noise"]) == (9.5, 3.8)
    assert page.do("remove_own_value", name="noise", **which).groups[0].parameters == {}


def test_the_command_line_writes_participants_schedules_and_runs_one(tmp_path, capsys):
    save(Study(groups=[Group(name="A", sequence=[BLOCK])]), study := tmp_path / "study.json")
    main(["schedule", str(study), "-n", "2", "-o", str(table := tmp_path / "people.csv")])
    main(["run", str(table)])
    first = pd.read_csv(io.StringIO(capsys.readouterr().out)).query("step == 1")
    assert first[["group", "error"]].to_numpy().tolist() == [["A p001", 30], ["A p002", -30]]
