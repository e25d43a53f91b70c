"""Designs built with the mouse alone, pasted from a spreadsheet, and exported for participants."""

import zipfile

import numpy as np
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select

import reachlab
from reachlab import Block, Study, Table


def scrub(tab, name, grains):
    """Drag the words beside a number, by so many of its smallest changes."""
    while grains:
        part = max(min(grains, 30), -30)
        x, y = tab.point(f'#inspector label:has([data-testid="{name}"]) [data-scrub]:not(:empty)', 0.3)
        tab.drag((x, y), (x + 5 * part, y))
        grains -= part


def choose(tab, name, text):
    Select(tab.find(name)).select_by_visible_text(text)
    tab.settle()


def arm(rotation, steps, **more):
    return Block(effector="arm", rotation=rotation, steps=steps, **more)


def test_the_generalization_experiment_is_built_with_the_mouse(start):
    tab = start(reachlab.load("empty"))
    tab.click("palette-arm")
    scrub(tab, "steps", 87)
    tab.click("palette-washout").click("feedback-none").click("block-more")
    choose(tab, "patterns", "19 targets, 15° apart")
    tab.click("single").click("shuffle-targets")
    scrub(tab, "passes", 1)
    probes = arm(0, 57, feedback="none", targets=range(-135, 136, 15), shuffle=True)
    assert tab.study.groups[0].sequence == (arm(30, 120), probes)


def test_the_consistency_experiment_is_built_with_the_mouse(start):
    tab = start(reachlab.load("empty"))
    tab.click("palette-arm").click("block-more").click("use-stay")
    for name, grains in (("stay", 8), ("rotation", -20), ("steps", 267)):
        scrub(tab, name, grains)
    tab.click("palette-washout").click("feedback-none")
    scrub(tab, "steps", 17)
    tab.click("palette-washout").click("feedback-clamp")
    scrub(tab, "steps", -32)
    scrub(tab, "clamp", 10)
    tab.click("palette-washout").click("feedback-none")
    scrub(tab, "steps", -32)
    tab.click("group").click("duplicate-group").click(tab.point(tab.find("item", 4), 0.8)).click("block-more")
    scrub(tab, "stay", -16)
    after = (arm(0, 50, feedback="none"), arm(0, 1, feedback="clamp", clamp=10), arm(0, 1, feedback="none"))
    assert [group.sequence for group in tab.study.groups] == [(arm(10, 300, stay=p), *after) for p in (0.9, 0.1)]


def paste(tab, text):
    """Through the clipboard, as cells come from a spreadsheet."""
    tab.js("document.addEventListener('copy', (e) => (e.clipboardData.setData('text/plain', arguments[0]), e.preventDefault()), {once: true})", text)  # noqa: E501 # fmt: skip
    return tab.press("c", Keys.CONTROL).press("v", Keys.CONTROL)


def test_pasted_cells_become_a_lane_whose_line_does_not_break(start):
    tab = start(reachlab.load("empty"))
    paste(tab, "rotation\tfeedback\r\n4\tfull\r\n-4\tfull\r\n0\tnone\r\n")
    study = tab.study
    assert study.groups[0].sequence == (Table(effector="arm", rotation=[4, -4, 0], feedback=["full", "full", "none"]),)
    line = tab.js("return document.querySelector('.js-plotly-plot').data.find((t) => t.meta?.signal === 'error').y")
    np.testing.assert_array_equal(line, reachlab.run(study)["error"])
    paste(tab, "rotation\tfeedback\n4\tfull\n4\tful\n")
    assert 'row 2, column "feedback"' in tab.message
    assert tab.study == study

    paste(tab.click("item").click(tab.find("cell-rotation", 1)), "7\r\n8\r\n9\r\n").press(Keys.ENTER)
    assert (tab.study.groups[0].sequence[0].rotation, tab.message) == (
        (4, 7, 8, 9),
        "Pasted rotation in rows 2 to 4.Undo",
    )
    paste(tab.click("cell-target"), "rotation\tcue\n5\t1\n6\t2\n")
    assert tab.study.groups[0].sequence == (Table(effector="arm", rotation=[5, 6], cue=[1, 2]),)


def test_participants_schedules_are_saved_and_come_back(start, tmp_path):
    lane = reachlab.Group(name="A", sequence=[arm(30, 8, targets=[0, 90]), arm(0, 4, feedback="none", aim=False)])
    tab = start(Study(groups=[lane]))
    tab.click("export").click("export-schedules").type("schedule-participants", "2")
    tab.until("document.querySelector('[data-testid=\"save-schedules.zip\"]:enabled')")
    archive = zipfile.ZipFile(tab.download('[data-testid="save-schedules.zip"]', tmp_path))
    tab.press(Keys.ESCAPE).open(archive.extract("p002.csv", tmp_path))
    assert tab.study.groups[1].sequence == tuple(item.mirrored() for item in lane.sequence)
    assert [group.name for group in tab.click("undo").open(archive.filename).study.groups] == ["A", "A p001", "A p002"]


def test_a_hidden_group_is_in_the_schedule_until_it_is_unticked(start, tmp_path):
    groups = [reachlab.Group(name=name, sequence=[arm(30, 2)]) for name in ("Shown", "Hidden", "Third")]
    tab = start(Study(groups=groups, view={"hidden_groups": ["Hidden"]})).click("export").click("export-schedules")
    save = '[data-testid="save-schedule.csv"]:enabled'

    def written():
        groups = reachlab.read_schedule(path := tab.download(save, tmp_path)).groups
        path.unlink()
        return [group.name for group in groups]

    assert written() == ["Shown", "Hidden", "Third"]
    tab.click("export-scheduled-groups")
    assert written() == ["Hidden", "Third"]


def test_bands_that_a_slider_does_not_move_stay_on_screen_during_its_drag(start):
    tab = start(Study(groups=[reachlab.Group(name="A", sequence=[arm(10, 600, walk=1)])]))

    def paths():
        return tab.js("return [...document.querySelectorAll('.scatterlayer path')].map((p) => p.getAttribute('d'))")

    before, (x, y) = paths(), tab.point('[data-testid="param-retention"] [role="slider"]', 0.92)
    tab.mouse((x, y), "down", (x - 4, y)).pull(x - 6, y)
    tab.until(lambda: paths() != before)
    during = paths()
    tab.release(x - 6, y).settle()
    assert len(during) == len(before)
    assert during[-1] == before[-1]


def test_smiths_experiment_is_built_with_the_mouse(start):
    tab = start(reachlab.load("empty"))
    tab.click("paradigm").click("paradigm-force_field").click("paradigm")
    for chip, more in (("null", 7), ("field", 87), ("field", -18), ("channel", 17)):
        tab.drag(f"palette-{chip}", tab.point("lane", 0.82))
        scrub(tab, "steps", more)
        if more == -18:
            tab.click("flip-selection")
        elif chip != "channel":
            choose(tab, "probes", "every 8th step")
    smith = reachlab.load("smith-2006")
    assert tab.study.groups[0].sequence == smith.groups[0].sequence
    drawn = tab.plotted()["Group 1", "two_rate", "adaptation"]
    assert np.allclose(drawn, reachlab.simulate(smith.groups[0], "two_rate")["prediction"], atol=1e-3)
    for _ in range(30):
        tab.study.paradigm.is_rotation or tab.click("undo")
    assert tab.study.paradigm.is_rotation


def test_a_paradigm_of_ones_own_is_named_in_its_menu(start):
    tab = start(reachlab.load("rebound"))
    tab.click("paradigm").click("paradigm-own")
    tab.type("paradigm-unit", "mm").type("paradigm-measure", "<b>shift").type("paradigm-size", "6")
    assert [item.rotation for item in tab.study.groups[0].sequence] == [0, 6, -6, 0]
    assert "<b>shift (mm)" in tab.find("#legends").text
