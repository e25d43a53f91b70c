"""A long table is written in parts and equals the whole, and a long command says that it is working."""

import io
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reachlab
from driving import until
from reachlab import Block, Group, Model, Study
from reachlab.components.cli import main, terminal
from reachlab.components.export.spreadsheet import table_content
from reachlab.models.trials.run import results_of
from support import peak_memory


def study_of(groups, steps, models=("kalman", "two_rate")):
    lanes = [(Block(effector="arm", rotation=10 + n, steps=steps),) for n in range(groups)]
    return Study(
        groups=tuple(Group(name=f"{n}, “quoted”", sequence=lane) for n, lane in enumerate(lanes)),
        models=tuple(Model(name=name) for name in models),
    )


@pytest.mark.parametrize(("ending", "separator"), [(".csv", ","), (".tsv", "\t")])
@given(st.lists(st.tuples(st.floats(), st.integers(-(2**62), 2**62), st.text('a°,\t"\n\r ', min_size=1)), min_size=1))
def test_pandas_reads_back_exactly_what_was_written(ending, separator, rows):
    table = pd.DataFrame([(x, n, f"a{text}", n > 0) for x, n, text in rows], columns=["x", "n", 'a "b", c', "flag"])
    written = io.BytesIO(table_content(table, ending))
    read = pd.read_csv(written, sep=separator, converters={"x": lambda text: float(text or "nan")})
    pd.testing.assert_frame_equal(read, table, check_exact=True)


def test_a_run_written_in_parts_is_the_table_that_python_gives(tmp_path, monkeypatch):
    monkeypatch.setattr("reachlab.models.trials.run._ROWS_KEPT", 0)
    monkeypatch.setattr("reachlab.components.export.spreadsheet._ROWS_AT_ONCE", 7)
    reachlab.save(study := study_of(3, 20), tmp_path / "study.json")
    main(["run", str(tmp_path / "study.json"), "-o", str(out := tmp_path / "run.csv")])
    assert out.read_bytes().startswith(b"\xef\xbb\xbfgroup,model,step")
    read = pd.read_csv(out, dtype={"flashes_cm": "str"})
    pd.testing.assert_frame_equal(read, reachlab.run(study), rtol=1e-12)
    assert read.groupby("model")["w_arm"].count().to_dict() == {"kalman": 60, "two_rate": 0}


@pytest.mark.slow
def test_the_memory_of_a_long_run_is_that_of_one_part(monkeypatch):
    monkeypatch.setattr("reachlab.models.trials.run._ROWS_KEPT", 0)

    def peak(models):
        study = study_of(2, 20_000)
        study = Study(groups=study.groups, models=tuple(Model(name="kalman", label=f"m{n}") for n in range(models)))
        assert sum(map(len, results_of(study).parts())) == 40_000 * models
        return peak_memory(lambda: sum(map(len, results_of(study).parts())))

    assert peak(12) < 1.5 * peak(2)


def test_a_run_of_coin_reports_each_of_its_runs(compiled_coin):
    study, shares = Study(groups=study_of(2, 5).groups, models=(Model(name="coin", parameters={"runs": 4}),)), []
    results_of(study, shares.append)
    np.testing.assert_allclose(shares, np.arange(1, 9) / 8)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_terminal_gets_a_line_of_progress_that_makes_way_for_remarks(monkeypatch, is_terminal):
    monkeypatch.setattr(sys, "stderr", screen := io.StringIO())
    monkeypatch.setattr(screen, "isatty", lambda: is_terminal)
    monkeypatch.setattr(terminal, "_QUIET_SECONDS", 0)
    with terminal.showing_progress("figure"):
        until(lambda: not is_terminal or "figure  " in screen.getvalue())
        with terminal.progress_bar("simulating") as report:
            report(0.25)
            until(lambda: not is_terminal or "simulating:  25%" in screen.getvalue())
        terminal.remark("a note")
    before, _, after = screen.getvalue().partition("a note\n")
    assert before.endswith(" \r") if is_terminal else before == after == ""
    assert after == "" or after.endswith(" \r")
