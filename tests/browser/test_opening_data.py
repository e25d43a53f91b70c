"""Dropping files and folders, answering questions, and using the answers again."""

import numpy as np
import pandas as pd

import reachlab
from reachlab.components.cli import main

PEOPLE = reachlab.cohort(reachlab.load("rebound"), model="two_rate", participants=4)
PEOPLE = PEOPLE[["subject", "trial", "rotation", "clamp", "hand_angle"]]


def drop(tab, *paths):
    """As the operating system drops files and folders."""
    carried = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        tab.driver.execute_cdp_cmd("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 400, "data": carried})


def shows(tab, text):
    tab.until(lambda: text in tab.js("return document.querySelector('.fit')?.innerText ?? ''"))
    return tab.settle()


def test_a_folder_and_several_files_can_be_dropped(start, tmp_path):
    folder = tmp_path / "my study"
    for number, (name, rows) in enumerate(PEOPLE.groupby("subject")):
        (group := folder / ("young", "old")[number // 2]).mkdir(parents=True, exist_ok=True)
        rows.drop(columns="subject").to_csv(group / f"{name}.csv", index=False)
    (folder / "README.txt").write_text("We tested 4 people in June.\nAll were right-handed.\nNone dropped out.\n")
    (folder / "setup.png").write_bytes(b"\x89PNG\0")
    tab = start()
    drop(tab, folder)
    shows(tab, "4 participants, 2 groups, 164 trials")
    assert "Files not used: README.txt" in tab.find("notes").text

    drop(tab, *(folder / "old").iterdir())
    assert "and 1 more" in shows(tab, "2 participants, 164 trials").find(".file").text


def test_the_reading_is_corrected_with_the_mouse_and_its_plot_follows(start, tmp_path):
    wide = PEOPLE.pivot(index="trial", columns="subject", values="hand_angle")
    wide["rotation"] = PEOPLE.groupby("trial")["rotation"].first().where(wide.index <= 144, 360)
    wide.to_csv(path := tmp_path / "wide.csv")
    tab = shows(start().open(path), "360 looks like a code")
    for name in ("sim001", "sim002"):
        tab.click(f'[aria-label="{name}"] input')
    tab.find("roles").send_keys("not used")
    shows(tab, "Read: 2 participants")
    mean = PEOPLE[PEOPLE.subject > "sim002"].groupby("trial")["hand_angle"].mean()
    np.testing.assert_allclose(tab.plotted()["Data", "data", "hand_angle"], mean, atol=1e-3)
    tab.click("accept-reading").find("verdict")


def test_answers_are_saved_and_offered_for_the_next_file(start, tmp_path, monkeypatch, capsys):
    table = PEOPLE.rename(columns={"subject": "the code"}).assign(exclude=lambda t: t.trial.map({7: "x"}))
    table.to_csv(tmp_path / "first one.csv", index=False)
    table[table["the code"] != "sim004"].to_csv(tmp_path / "second.csv", index=False)
    tab = start().open(tmp_path / "first one.csv")
    shows(tab, "may say whose reach").click("accept-reading")
    shows(tab, "4 participants, 164 trials")

    analysis = tab.click("save-fit").download("analysis-json", tmp_path)
    monkeypatch.chdir(tmp_path)
    main(["data", "first one.csv", "--analysis", str(analysis), "-o", "out.csv"])
    assert pd.read_csv("out.csv")["hand_angle"].isna().sum() == 4

    shows(tab.open(tmp_path / "second.csv"), "For first one.csv you chose").click("same-answers")
    assert "were dropped (3 reaches)" in shows(tab, "3 participants, 164 trials").find("notes").text
    assert not tab.all("earlier-answers")
    tab.click("columns").find('[aria-label="exclude"] select').send_keys("as found")
    shows(tab.settle().click(tab.button("others: ignore")), 'could change the result: "exclude"')
