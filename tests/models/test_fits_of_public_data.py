"""The population fit on public recordings: its reported values must predict what people did."""

import numpy as np
import pytest

import reachlab
from support import shared

pytestmark = pytest.mark.slow
KIM = {"columns": {"hand_theta_maxradv": "hand"}, "mirrored": "flip", "cycle": 8}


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
        ("kim-target-size/e1_data.mat", KIM, [(86, 95)]),
    ],
)
def test_typical_values_predict_late_learning_and_the_rebound(file, options, windows):
    result = reachlab.fit(reachlab.read_data(shared(f"data/{file}"), **options), ["two_rate", "single_rate"])
    assert result.winner == ("two_rate" if "rebound" in file else None)
    for window in windows:
        for predicted, seen in predicted_and_seen(result, "two_rate", *window):
            assert abs(predicted - seen.mean()) < 2 * seen.std(ddof=1) / np.sqrt(len(seen))


def test_learners_whose_curves_are_close_on_small_rotations_are_still_told_apart():
    data = reachlab.read_data(shared("data/vandervliet-noise/dataForBayesianAnalysisEEG-VM.mat"))
    result = reachlab.fit(data, ["single_rate", "two_rate"])
    assert "one model" not in result.verdict()
    (fit,) = result.of("single_rate")
    assert [fit.noise["execution_noise"], fit.noise["planning_noise"]] == pytest.approx([2.5, 0.43], rel=0.05)
