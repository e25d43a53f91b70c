"""The Fit page's gestures on data, without a browser."""

import numpy as np
import pytest
from reaches import ROTATION, people, table

import reachlab
from reachlab.components.cli import main
from reachlab.components.export.spreadsheet import as_csv
from reachlab.components.pages.fit import saving, side, windows
from reachlab.components.pages.fit.fitting import with_fitting
from reachlab.components.pages.fit.loading import required, shown, windows_of
from reachlab.components.pages.fit.page import open_data
from reachlab.components.runtime import file_store
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session, new_key
from support import until


@pytest.fixture
def session(tmp_path, monkeypatch):
    """With two groups that were perturbed in opposite directions, and no learner to wait for."""
    monkeypatch.chdir(tmp_path)
    seen = {"fb_visible": (np.arange(100) < 90).astype(int)}
    rows = table(people(3, group="a", **seen), people(3, "q", rotation=-ROTATION, group="b", **seen))
    (tmp_path / "x.csv").write_text(text := rows.to_csv(index=False))
    file_store.keep(key := new_key(), text.encode())
    return once_read(with_fitting(open_data(Session.of(reachlab.Study()), key, "x.csv"), models=()))


def once_read(session):
    until(lambda: shown(Screen(session)))
    return session


def saved(session, which):
    return file_store.read(saving.save_result(session, which).effects["download"].split("/")[2]).decode("utf-8-sig")


def test_the_page_saves_what_python_and_its_saved_analysis_give(session, capsys, tmp_path):
    session = once_read(side.adjust(session, "mirrored", "flip"))
    for option, value in (("unseen", True), ("beyond", "28"), ("baseline", "11–20")):
        session = side.adjust(session, option, value)
    session = side.toggle_excluded(session, "q2")
    options = {"mirrored": "flip", "unseen": "no_aim", "beyond": 28, "baseline": (11, 20), "exclude": "q2"}
    assert saved(session, "data-csv") == as_csv(reachlab.data("x.csv", **options))

    (tmp_path / "a.json").write_text(saved(session, "analysis-json"))
    main(["summary", "x.csv", "--analysis", "a.json", "--statistics"])
    assert capsys.readouterr().out == saved(session, "statistics-csv")


def test_excluding_does_not_read_the_file_again_and_the_last_participant_stays(session):
    before = required(session).as_read
    for name in ("p1", "p2", "p3", "q1", "q2"):
        session = side.toggle_excluded(session, name)
    assert required(session).as_read is before
    with pytest.raises(reachlab.InputError, match="leave no participant"):
        side.toggle_excluded(session, "q3")
    assert required(side.toggle_excluded(session, "p1")).data.participants == ["p1", "q3"]


def test_a_window_drawn_over_cycles_covers_their_trials(session):
    session = windows.add_window(side.adjust(session, "cycle", "8"), 4, 5, "mine")  # the baseline has 3 cycles
    in_trials = windows_of(required(side.adjust(session, "cycle", "")))
    assert [str(each) for each in in_trials if each.name == "mine"] == ["21–36"]


def test_a_window_keeps_its_row_when_its_trials_are_edited(session):
    first, *others = (each.name for each in windows_of(required(session)))
    edited = windows.move_window(session, first, "35:36")
    assert others and [each.name for each in windows_of(required(edited))] == [first, *others]
