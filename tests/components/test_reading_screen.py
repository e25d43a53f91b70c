"""The reading on the page, driven by the controls that it draws: every awkward file, and the public data."""

import json
from pathlib import Path

import numpy as np
import pytest

import reachlab
from labs import BLOCK, assert_same, long
from pages import Page, elements
from reachlab.components.pages.fit.loading import required
from reachlab.components.pages.fit.state import with_analysis
from reachlab.components.runtime import file_store
from reachlab.components.runtime.session import Session, new_key
from support import shared


class FitPage(Page):
    """The page after a drop of these files and folders. No learner is ticked, so nothing waits for a fit."""

    def __init__(self, *paths):
        super().__init__(reachlab.Study())
        self.stored = with_analysis(Session.from_store(self.stored), fit={"models": []}).to_store()
        files = [
            (each.relative_to(path.parent).as_posix(), each.read_bytes())
            for path in map(Path, paths)
            for each in (sorted(path.rglob("*")) if path.is_dir() else [path])
            if each.is_file()
        ]
        listed = json.dumps([[name, len(content)] for name, content in files])
        packed = b"".join([f"reachlab files\n{listed}\n".encode(), *(content for _, content in files)])
        file_store.keep(key := new_key(), packed if len(files) > 1 else files[0][1])
        self.do({"do": "open_file", "key": key, "name": Path(paths[0]).name})

    def do(self, gesture):
        assert "problem" not in self.send(gesture).reply, self.reply["problem"]
        return self.settled()

    def all(self, name, within=None):
        return [each for each in elements(within or self.regions) if each.get("data-testid") == name]

    def click(self, name, text=""):
        control = next(each for each in self.all(name) if text in str(each["children"]))
        assert not control.get("disabled")
        return self.do(json.loads(control["data-click"]))

    def set(self, name, value, column=None, index=0):
        within = column and next(each for each in self.all("column") if each["aria-label"] == column)
        control = self.all(name, within)[index]
        assert "options" not in control or value in dict(control["options"])
        return self.do(json.loads(control["data-change"]) | {"value": value})

    @property
    def data(self):
        return required(Session.from_store(self.stored)).data

    def mean(self, first, last, measure="hand"):
        """Over participants, of each one's mean."""
        own = [getattr(each, measure)[:, first - 1 : last] for each in self.data.recordings]
        return float(np.nanmean(np.nanmean(np.vstack(own), axis=1)))


def accepted(page):
    """With the first answers taken, which leaves no question."""
    if page.all("question"):
        page.click("accept-reading")
    assert not page.all("question") and not page.all("accept-reading")
    return page


def text(page, region="fit-stage"):
    return json.dumps(page.regions[region], ensure_ascii=False)


PLAIN = """clean.csv windows.csv unicode.txt spaces.txt r-write-table.tsv zipped.csv.gz old.xls calc.ods
merged-header.xlsx one-each.zip unwrapped.csv restarts.csv absolute.csv cursor-error.csv wide-with-rt.csv"""


@pytest.mark.parametrize("name", [*PLAIN.split(), "code-column.csv", "reused-numbers.csv"])
def test_an_awkward_file_gives_the_clean_one_after_at_most_one_click(name):
    page, clean = FitPage(shared(f"cases/{name}")), reachlab.read_data(shared("cases/clean.csv")).recordings[0]
    assert bool(page.all("question")) == (name not in PLAIN)
    hand = np.vstack([each.hand for each in accepted(page).data.recordings])
    np.testing.assert_allclose(hand.mean(axis=0), clean.mean, atol=0.011)


@pytest.mark.parametrize(
    ("name", "asks", "people", "window", "mean"),
    [
        ("cases/rigs/endpoint-feedback.csv", True, 6, (71, 80), -26.53),
        ("cases/rigs/unmarked-clamp.csv", True, 8, (121, 130), -22.42),
        ("cases/rigs/return-reaches.csv", True, 4, (71, 80), -26.60),
        ("cases/rigs/two-measures", True, 6, (71, 80), -26.46),
        ("cases/rigs/bare-matrix.mat", False, 8, (71, 80), -26.27),
        ("cases/rigs/psychopy", False, 3, (71, 80), -26.21),
        ("cases/rigs/jspsych.csv", False, 3, (71, 80), -25.99),
        ("cases/rigs/uxf", False, 3, (71, 80), -26.28),
        ("cases/rigs/timestamps.csv", False, 6, (71, 80), -26.23),
        ("cases/rigs/force-field.csv", True, 6, (81, 100), 0.714),
        ("data/thart-aiming", True, 37, (101, 120), -40.17),
        ("data/heald-force-field", True, 8, (146, 175), 0.852),
    ],
)
def test_other_labs_files_give_their_known_means_after_at_most_one_screen(name, asks, people, window, mean):
    page = FitPage(shared(name))
    assert bool(page.all("question")) == bool(page.all("reading-plot")) == asks
    assert len(accepted(page).data.participants) == people
    assert page.mean(*window) == pytest.approx(mean, abs=0.011 if abs(mean) > 1 else 0.001)


def unseen(data):
    return sum(int(np.isinf(each.schedule.steps["blur"]).sum()) * len(each.participants) for each in data.recordings)


def test_a_columns_labels_are_given_types_of_trial_and_taken_back():
    page = FitPage(shared("cases/rigs/trial-type.csv")).set("role", "types of trial", "ttype")
    page.set("trial-type", "hidden", "ttype", index=1)
    assert unseen(page.data) == 264 and page.all("accept-reading") and not page.all("question")
    assert "ttype" in str(page.set("role", "as found", "ttype").all("question"))
    assert unseen(page.click("answer-hidden").data) == 264


def test_one_click_never_guesses_what_a_cryptic_column_means():
    page = FitPage(shared("cases/rigs/trial-type.csv"))
    assert page.all("accept-reading")[0]["disabled"] and "'aria-pressed': 'true'" not in str(page.all("question"))
    assert "first choose" in str(page.send({"do": "accept_reading"}).reply["problem"])
    page = accepted(FitPage(shared("cases/rigs/continuous-targets.csv")).click("answer-ignore"))
    assert page.mean(71, 80) == pytest.approx(-26.45, abs=0.011)


def test_to_pass_over_the_other_columns_keeps_the_roles_on_show(tmp_path):
    long(code=BLOCK).rename(columns={"rotation": "Visual Rotation"}).to_csv(path := tmp_path / "rig.csv", index=False)
    assert_same(accepted(FitPage(path).click("answer-ignore", "no part of the schedule")).data)


def test_several_columns_are_found_by_name_and_set_at_once():
    page = FitPage(shared("data/ruttle-rebound/Continuous_Reaches.csv")).click("columns")
    page.set("find-columns", "P1").set("tick-all", True).set("tick-column", False, "p10").set("roles", "ignore")
    assert page.data.participants == [f"p{number}" for number in (*range(2, 11), *range(20, 33))]
    assert len(page.set("tick-all", True).set("roles", "as found").click("accept-reading").data.participants) == 32


def test_any_column_or_file_can_be_given_a_measure():
    page = FitPage(shared("cases/rigs/cell-of-structs.mat")).set("role", "hand", "head_dir")
    assert accepted(page.set("role", "aim_report", "aim_dir").click("accept-reading")).mean(
        71, 80, "aim_report"
    ) == pytest.approx(-16.01, abs=0.01)
    files = FitPage(shared("data/thart-aiming")).set("probes", "aiming_nocursors.csv")
    (own,) = files.data.recordings
    late = [np.nanmean(each[:, 100:120], axis=0).mean() for each in (own.probe, own.aim_report)]
    assert late == pytest.approx([-20.91, -23.81], abs=0.01)


def test_no_view_of_a_force_field_speaks_of_degrees():
    page = accepted(FitPage(shared("data/heald-force-field")))
    for view in ("means", "participants", "windows"):
        drawn = json.dumps(
            [page.click(f"view-{view}").regions[f"fit-{each}"] for each in ("stage", "status", "reading_card")],
            ensure_ascii=False,
        )
        assert "adaptation index" in drawn and "°" not in drawn and "hand angle" not in drawn, view


def test_a_measure_of_ones_own_is_named_on_the_screen():
    page = FitPage(shared("cases/rigs/distances.mat"))
    assert "No column holds hand angles" in text(page) and page.all("accept-reading")[0]["disabled"]
    page.click("own-paradigm").set("paradigm-measure", "reach distance").set("paradigm-unit", "cm")
    assert "reach distance (cm)" in text(page.click("answer-ignore").click("accept-reading"))


def test_a_refusal_names_its_cause_beside_the_columns_and_cannot_be_accepted():
    page = FitPage(shared("cases/rigs/positions.csv"))
    assert "holds positions" in text(page) and page.all("column") and page.all("accept-reading")[0]["disabled"]


def test_an_openmotor_set_takes_one_screen_and_its_authors_exclusions_can_be_undone():
    page = FitPage(shared("cases/rigs/openmotor.zip"))
    assert len(page.all("question")) == 2 and len(accepted(page).data.participants) == 8
    assert len(page.click("shaping", "without what the authors excluded").data.participants) == 9
    assert len(page.set("authors_exclusions", False).data.participants) == 8
    other = accepted(FitPage(shared("cases/rigs/openmotor.zip")).click("answer-exp2"))
    assert other.mean(61, 70) == pytest.approx(-17.58, abs=0.005)


def test_windows_take_another_measure_whose_sign_is_asked_and_cleaning_takes_its_refinements_back_with_it():
    page = accepted(FitPage(shared("cases/rigs/openmotor.zip"))).click("view-windows").set("of", "cursor_error")
    assert "negative values" in text(page) and "flipped with the hand" in text(page.click("answer-flip"))
    assert page.set("of", "rt_ms").set("split", "target").all("window-interactions") and not page.all("question")
    page.set("baseline", "1:20").set("baseline_by", True).set("outliers", "3").set("outlier_window", True)
    assert (
        "at each target" in page.data.notes[-2]
        and "moving average of 7" in page.set("outlier-reaches", "7").data.notes[-1]
    )
    assert "flipped" in page.set("baseline", "").set("outliers", "").data.notes[-1]
