import json
import threading

import pandas as pd
import pytest

import reachlab
from reachlab.components.chrome.reports import report_of
from reachlab.components.cli import main, progress
from reachlab.components.export.caption import caption
from reachlab.components.figures.curves import curves_figure
from reachlab.components.pages.fit.figures.fit import data_figure, over_data
from reachlab.models import numerals
from reachlab.models.fit import population, workers
from reachlab.models.fit.problems import Problem
from reachlab.models.fit.workers import Workers
from reachlab.models.study.edits.places import put


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "user_cache_path", lambda _: tmp_path / "cache")
    reachlab.cohort(reachlab.load("rebound"), model="two_rate", participants=8).to_csv(tmp_path / "a.csv", index=False)
    return str(tmp_path / "a.csv")


def printed(capsys, *arguments):
    main([*arguments, "--json"])
    return json.loads(capsys.readouterr().out)


def as_json(result):
    return json.loads(json.dumps(result.document()))


@pytest.mark.slow
def test_the_command_and_python_agree(file, capsys, small_plans):
    options = "--model two_rate --model single_rate --baseline 1:32 --outliers 2 --bootstrap 20"
    found = printed(capsys, "fit", file, *options.split(), "--set", "slow_retention=1", "--set", "rate=0:0.5")
    data = reachlab.read_data(file, baseline=(1, 32), outliers=2)
    fits = reachlab.fit(data, ["two_rate", "single_rate"], {"slow_retention": 1, "rate": (0, 0.5)}, bootstrap=20)
    assert found == as_json(fits)
    assert {"model", "parameters", "mse", "aic", "bic", "held_out_mse"} <= found["fits"][0].keys()
    assert "mean of trials 1–32" in found["data"]["notes"][0]
    plan = reachlab.plan(reachlab.load("rebound"), "single_rate", repeats=3)
    assert printed(capsys, "plan", "rebound", "--model", "single_rate", "--repeats", "3") == as_json(plan)


def test_other_outputs(file, tmp_path, capsys):
    main(["fit", file, "--each", "-o", str(tmp_path / "fits.csv"), "--save-study", str(tmp_path / "study.json")])
    table, study = pd.read_csv(tmp_path / "fits.csv"), reachlab.load(tmp_path / "study.json")
    assert study.models[0].parameters["fast_rate"] == reachlab.fit(file).fits[0].parameters["fast_rate"]
    assert table["participant"].tolist() == [f"sim00{n}" for n in range(1, 9)]
    assert table["execution_noise"].between(2, 4).all()
    assert study.groups == reachlab.load("rebound").groups
    main(["fit", "--contrasts", "--model", "delta", "--only", "rate"])
    assert "delta misses by 3.92° in sample" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--baseline 33", "FIRST:LAST"),
        ("--baseline 1:999", "not a stretch of the 164 trials"),
        ("--model nobody", "not one of"),
        ("--model observer", "end points"),
        ("--each --bootstrap 100", "at least 2 participants"),
        ("--set slow_rate=7", "out of range"),
        ("--column trial=nothing", "not one of"),
        ("--contrasts", "either"),
        ("--method population --folds 3", "belong to the fit of the mean"),
    ],
)
def test_a_mistake_exits_with_one_sentence(file, capsys, arguments, cause):
    with pytest.raises(SystemExit, match="2"):
        main(["fit", file, *arguments.split()])
    (line,) = [each for each in capsys.readouterr().err.splitlines() if not each.startswith(("Read:", "Schedule:"))]
    assert cause in line


def test_an_interrupted_run_fits_nobody_twice(file, capsys, monkeypatch, tmp_path):
    whole, solve, fitted = printed(capsys, "fit", file, "--each", "--method=mean"), Problem.solve, []

    def solve_or_stop(problem, *arguments):
        fitted.extend(problem.recordings[0].participants)
        if len(fitted) == 4:
            raise KeyboardInterrupt
        return solve(problem, *arguments)

    monkeypatch.setattr(Problem, "solve", solve_or_stop)
    monkeypatch.setattr(workers, "_WORTH_PROCESSES", float("inf"))
    with pytest.raises(SystemExit, match="130"):
        main(["fit", file, "--each", "--method=mean"])
    assert printed(capsys, "fit", file, "--each", "--method=mean") == whole
    assert fitted == [f"sim00{n}" for n in (1, 2, 3, 4, 4, 5, 6, 7, 8)]
    assert not list(tmp_path.glob("cache/*/*"))


def test_an_interrupted_population_fit_keeps_the_learners_that_it_finished(file, capsys, monkeypatch):
    arguments = ["fit", file, "--model", "two_rate", "--model", "single_rate"]
    whole, search, begun = printed(capsys, *arguments), population._search, []

    def search_or_stop(model, *others):
        begun.append(model and model.label)
        if len(begun) == 2:
            raise KeyboardInterrupt
        return search(model, *others)

    monkeypatch.setattr(population, "_search", search_or_stop)
    monkeypatch.setattr(workers, "_WORTH_PROCESSES", float("inf"))
    with pytest.raises(SystemExit, match="130"):
        main(arguments)
    assert printed(capsys, *arguments) == whole
    assert begun == ["two_rate", "single_rate", "single_rate", None]


@pytest.mark.slow
def test_all_cores_give_the_same_result(file, monkeypatch):
    here = reachlab.fit(file, bootstrap=200).document()
    monkeypatch.setattr(workers, "_WORTH_PROCESSES", -1)
    assert reachlab.fit(file, bootstrap=200).document() == here


@pytest.mark.slow
def test_a_cluster_gives_the_same_result_though_a_worker_dies(file):
    distributed = pytest.importorskip("distributed")
    here = reachlab.fit(file, bootstrap=1500).document()
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **local) as cluster:
        victim, stopped = next(iter(cluster.workers.values())).process.process, threading.Event()

        def progress(share, stage):
            if "bootstrap" in stage and 0.1 < share < 0.9 and not stopped.is_set():
                stopped.set()
                victim._process.kill()

        there = reachlab.fit(file, bootstrap=1500, workers=Workers(progress, cluster.scheduler_address))
        everyone = reachlab.fit(file, ["two_rate", "single_rate"], workers=cluster.scheduler_address)
    assert everyone.document() == reachlab.fit(file, ["two_rate", "single_rate"]).document()
    assert stopped.is_set()
    assert there.document() == here


def test_a_figure_carries_the_fit_but_not_the_data(file):
    result = reachlab.fit(file)
    figure = data_figure(result.data, result)
    assert "sim00" not in figure.study.model_dump_json()
    drawn = {(series.meta["model"], series.meta["signal"]): series.y for p in figure.panels for series in p.series}
    prediction = reachlab.simulate(figure.study.groups[0], figure.study.models[0])["prediction"]
    curve = result.fits[0].noise["offset"] - prediction
    mean = pd.read_csv(file).groupby("trial")["hand_angle"].mean()
    assert drawn["two_rate", "hand_angle"] == pytest.approx(curve)
    assert drawn["two_rate", "residual"] == pytest.approx(mean - curve)


def test_a_caption_gives_the_offset_and_no_value_that_had_no_effect(file):
    result = reachlab.fit(file, parameters={"slow_retention": 1})
    for name in ("means", "parameters", "participants", "fast_rate-against-execution_noise"):
        told = caption(report_of(result, name).figure())
        assert "slow retention As = 1, slow rate" in told
        assert not any(word in told for word in ("day trials", "flash noise", "per effector"))
    assert f"an offset of {numerals.shown(result.fits[0].noise['offset'])}°" in caption(report_of(result).figure())


def test_the_workbench_shows_data_only_under_its_own_schedule(file):
    result = reachlab.fit(file)

    def shown(study):
        return [series.meta["model"] for series in over_data(curves_figure(study), result.data).panels[0].series]

    assert shown(result.study()) == ["data", "two_rate"]
    assert shown(put(result.study(), ["groups", 0, "sequence", 1, "rotation"], 20)) == ["two_rate"]
