import numpy as np
import pandas as pd
import pytest

import reachlab
from reachlab import Model
from reachlab.components.figures.curves import curves_figure
from reachlab.models.papers import findings
from reachlab.models.presets.findings import RECOVERY, WAIT
from reachlab.models.study.edits.places import put
from support import shared


def judged(model):
    return {f.published.name: result for f, result in zip(findings.FINDINGS, findings.results_of(model), strict=True)}


def typed(text, **parameters):
    return Model(name="equations", equations=text, parameters=parameters)


def single_rate(angles, a=0.98, b=0.1, x=0.0):
    """The prediction before each step. An angle is a rotation, None for no feedback, or [clamp]."""
    curve = []
    for angle in angles:
        curve.append(x)
        x = a * x + b * (0 if angle is None else angle[0] if isinstance(angle, list) else angle - x)
    return np.array(curve)


def test_each_number_is_that_of_the_published_schedule():
    found = judged(Model(name="single_rate", parameters={"retention": 0.998, "rate": 0.01, "rest_steps": 20}))

    def curve(angles):
        return single_rate(angles, 0.998, 0.01)

    savings = curve([0] * 220 + [30] * 80 + [0] * 800 + [30] * 80)
    wait = curve([30] * 70 + [None] * 20 + [30])
    twice = curve([[15]] * 100 + [None] * 10 + [[-15]] * 23 + [0] * 37 + [[15]] * 100 + [None])
    recovery = curve([0] * 64 + [30] * 160 + [-30] * 16 + [[0]] * 48)
    expected = {
        "error-size": (curve([[64]] * 80)[-10:].mean(), curve([[16]] * 80)[-10:].mean()),
        "long-washout": (savings[221:230].mean(), savings[1101:1110].mean()),
        "minute-wait": (wait[60:70].mean(), wait[-1]),
        "implicit-relearning": (twice[100], twice[-1]),
        "recovery-in-clamp": (recovery[236:240].mean(), recovery[240:].mean()),
        "steps-or-jump": (curve([*np.repeat([15, 30, 45, 60], 66), None])[-1], curve([60] * 264 + [None])[-1]),
    }
    for name, pair in expected.items():
        assert found[name].pair == pytest.approx(pair), name
    assert found["error-size"].value == pytest.approx(4)
    # It is still above zero in the clamp, but only because it never reversed.
    assert found["recovery-in-clamp"].value > 0.5
    assert not found["recovery-in-clamp"].holds


@pytest.mark.parametrize(
    ("name", "holding"),
    [
        ("single_rate", set()),
        ("two_rate", {"recovery-in-clamp"}),
        ("pea", {"error-size"}),
        ("error_memory", {"long-washout", "consistency"}),
    ],
)
def test_a_theory_explains_what_it_was_made_for_and_fails_the_rest(name, holding):
    assert {finding for finding, result in judged(Model(name=name)).items() if result.holds} == holding


@pytest.mark.parametrize("text", ["prediction = 0", "prediction = x\nx <- -1.5*x + error", "prediction = log(-1)"])
def test_a_learner_that_does_nothing_or_is_unstable_passes_nothing(text):
    assert not any(result.holds for result in judged(typed(text)).values())


def test_a_learner_that_a_clamp_drives_where_no_hand_could_go_is_not_scored():
    # It learns ever less, so without the limit it would pass for one whose relearning is weaker.
    tiring = judged(typed("prediction = x\nx <- 0.9*x + 2*exp(-n/500)*error*clamped\nn <- n + 1"))
    for result in (tiring["implicit-relearning"], judged(Model(name="error_memory"))["error-size"]):
        assert (np.isnan(result.value), result.holds, result.number(findings.FINDINGS[0])) == (True, False, "runaway")


@pytest.mark.slow
def test_draws_speak_for_the_theory_and_not_for_its_present_values():
    table = reachlab.findings("single_rate").set_index("finding")
    assert table.loc["error-size", ["share", "usually"]].tolist() == [0, "never"]  # any linear learner gives 4
    assert table.loc["minute-wait", ["holds", "usually"]].tolist() == [False, "sometimes"]
    capped = Model(name="equations", equations="prediction = x\nx <- 0.9*x + B*sign(error)", ranges={"B": (0.5, 1)})
    assert reachlab.findings(capped).usually[0] == "always"


def test_draws_are_seeded_and_fill_each_usual_range():
    learner = Model(name="pea").learner
    draws = findings.draws_of(learner)
    assert draws.tobytes() == findings.draws_of(learner).tobytes()
    assert (draws["rest_steps"].min(), draws["rest_steps"].max()) == pytest.approx((0, 30), abs=0.15)
    assert np.median(draws["felt_sd"]) == pytest.approx(50**0.5, rel=0.03)
    assert np.isnan(draws["width"]).all()


def test_peoples_recovery_is_the_mean_of_their_public_data():
    table = pd.read_csv(shared("data/ruttle-rebound/Continuous_Reaches.csv"))
    hands = table.drop(columns="distortion")
    hands -= hands.iloc[32:64].mean()  # each person's bias, from the second half of the baseline
    sign = np.sign(hands.iloc[200:224].mean(axis=None))
    for mean in RECOVERY.means:
        people = sign * hands.iloc[mean.first - 1 : mean.last].mean()
        assert (people.mean(), people.sem()) == pytest.approx((mean.degrees, mean.se), abs=0.051)


def test_people_are_marked_until_the_schedule_is_another():
    def marks(study):
        series = [each for panel in curves_figure(study).panels for each in panel.series]
        return [(s.label, s.x.tolist(), s.y.tolist()) for s in series if s.meta.get("model") == "people"]

    study = reachlab.load(WAIT.name)
    assert marks(study) == [("people (computed)", [65.5, 71], [26.7, 19.2])]
    assert marks(put(study, ["view", "panels"], ["hand"]))[0][2] == [-26.7, -19.2]
    assert marks(put(study, ["groups", 0, "sequence", 1, "minutes"], 2)) == []
    assert marks(put(study, ["trials_per_step"], 8)) == []
