"""The population fit on public recordings: its reported values must predict what people did."""

import numpy as np
import pytest

import reachlab
from reachlab.components.chrome import figure_files
from reachlab.components.export.caption import caption
from reachlab.components.pages.fit.fit_text import fit_text
from support import shared

pytestmark = pytest.mark.slow
KIM = {"columns": {"hand_theta_maxradv": "hand"}, "mirrored": "flip", "cycle": 8}
HEALD = {
    "paradigm": "force_field",
    "columns": {"FieldConstants_1": "perturbation"},
    "trial_types": "FieldType: 2=channel",
    "mirrored": "flip",
    "others": "ignore",
}


def predicted_and_seen(result, label, first, last):
    """For each group: by the JSON's typical values and offset, and each person's mean."""
    document = result.document()
    for people in result.data.recordings:
        typical = document["typical_by_group"].get(label, {}).get(people.group) or document["typical"][label]
        values = {name: each["value"] for name, each in typical.items()}
        offset = values.pop("offset")
        prediction = reachlab.simulate(people.lane, result.fitted(label), **values)["prediction"]
        curve = offset + result.paradigm.sign * prediction
        yield curve[first - 1 : last].mean(), np.nanmean(people.hand[:, first - 1 : last], axis=1)


@pytest.mark.parametrize(
    ("file", "options", "windows"),
    [
        ("thart-rebound/tworatedata.rda", {}, [(113, 132), (155, 164)]),
        ("ruttle-rebound/Continuous_Reaches.csv", {}, [(205, 224), (249, 288)]),
        ("heald-force-field", HEALD, [(146, 175), (211, 240), (311, 340)]),
        ("kim-target-size/e1_data.mat", KIM, [(86, 95)]),
    ],
)
def test_typical_values_predict_late_learning_and_the_rebound(file, options, windows):
    result = reachlab.fit(reachlab.read_data(shared(f"data/{file}"), **options), ["two_rate", "single_rate"])
    assert result.winner == (None if "kim" in file else "two_rate")
    for window in windows:
        for predicted, seen in predicted_and_seen(result, "two_rate", *window):
            assert abs(predicted - seen.mean()) < 2 * seen.std(ddof=1) / np.sqrt(len(seen))


def test_learners_whose_curves_are_close_on_small_rotations_are_still_told_apart():
    data = reachlab.read_data(shared("data/vandervliet-noise/dataForBayesianAnalysisEEG-VM.mat"))
    result = reachlab.fit(data, ["single_rate", "two_rate"])
    assert "one model" not in result.verdict()
    (fit,) = result.of("single_rate")
    assert [fit.noise["execution_noise"], fit.noise["planning_noise"]] == pytest.approx([2.5, 0.43], rel=0.05)


@pytest.mark.parametrize("method", ["population", "mean"])
def test_a_force_field_is_one_mean_that_two_rates_follow_and_has_no_degrees(method):
    result = reachlab.fit(reachlab.read_data(shared("data/heald-force-field"), **HEALD), method=method)
    (curve,) = result.learner("two_rate").curves()
    assert [curve[145:175].mean(), curve[210:240].mean()] == pytest.approx([0.852, 0.177], abs=0.04)
    figures = [figure_files.describe(result, name=name) for name in ("means", "results", "values", "participants")]
    labels = [panel.y.label for figure in figures for panel in figure.panels]
    assert "°" not in " ".join([fit_text(result), *map(caption, figures), *labels])


def test_aim_reports_and_probes_show_two_processes():
    data = reachlab.read_data(shared("data/thart-aiming"), aims="aiming_aiming.csv", probes="aiming_nocursors.csv")
    result = reachlab.fit(data, ["single_rate", "two_rate", "competition"])
    assert result.winner == "competition"
    parts = reachlab.simulate(data.recordings[0].lane, result.fitted("competition"))
    assert [abs(parts[name][100:].mean()) for name in ("implicit", "explicit")] == pytest.approx([20.91, 23.81], abs=3)
