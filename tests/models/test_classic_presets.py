"""Each classic preset separates the theories that its summary says it does."""

import pytest

import reachlab


def run(preset, model, group=0):
    return reachlab.simulate(reachlab.load(preset).groups[group], model, **({"runs": 20} if model == "coin" else {}))


def adaptation(preset, model, group=0):
    return run(preset, model, group)["prediction"]


@pytest.mark.parametrize(("preset", "clamped"), [("spontaneous-recovery", 150), ("rebound", 20)])
def test_recovery_in_the_clamp(preset, clamped):
    for model in ("two_rate", "coin"):
        clamp = adaptation(preset, model)[-clamped:]
        assert clamp[0] < 0 < 5 < clamp.max()
    assert adaptation(preset, "single_rate")[-clamped:].max() < 0


def test_evoked_recovery_lasts_only_under_coin():
    coin, two_rate = (
        adaptation("evoked-recovery", m) - adaptation("spontaneous-recovery", m) for m in ("coin", "two_rate")
    )
    assert min(coin[194], two_rate[194]) > 5
    assert two_rate[200] < 2 < coin[218]


def test_a_ramp_makes_no_new_context():
    gradual, abrupt = (run("gradual-abrupt", "coin", group) for group in (0, 1))
    assert gradual["posterior_context_1"][130] > 0.5 > abrupt["posterior_context_1"][130]


def test_savings_outlast_the_washout_only_under_coin():
    coin, two_rate = (adaptation("savings", model) for model in ("coin", "two_rate"))
    assert abs((two_rate[242:248] - two_rate[32:38]).mean()) < 0.5
    assert (coin[242:248] - coin[32:38]).mean() > 5


def test_a_cue_calls_up_its_rotation():
    for model, least, most in (("coin", 15, 60), ("kalman", 15, 60), ("two_rate", -1, 1)):
        clamp = adaptation("cued-alternation", model)[-8:]
        assert least < clamp[:4].mean() - clamp[4:].mean() < most
