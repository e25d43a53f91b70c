"""Windows and their statistics, against SciPy, pandas and hand calculation."""

import json

import numpy as np
import pytest
from reaches import ROTATION, people, person, table, two_groups
from scipy import stats

import reachlab
from reachlab import InputError
from reachlab.models.data.summaries import estimates
from support import shared


def window_means(rows, first, last, **where):
    for column, value in where.items():
        rows = rows[rows[column] == value]
    return rows[rows.trial.between(first, last)].groupby("subject", sort=False).hand_angle.mean().dropna()


def test_means_and_differences_are_scipys():
    rows = two_groups()
    rows.loc[(rows.subject == "y2") & (rows.trial % 3 == 0), "hand_angle"] = np.nan
    rows.loc[(rows.subject == "o5") & (rows.trial > 50), "hand_angle"] = np.nan
    document = reachlab.summary(rows, {"early": (21, 30), "late": "61:80"}).document()
    young, old = (window_means(rows, 61, 80, group=name) for name in ("young", "old"))
    late = document["windows"][1]

    assert [(each["group"], each["n"]) for each in late["groups"]] == [("young", 7), ("old", 4)]
    for found, values in zip(late["groups"], (young, old), strict=True):
        interval = stats.ttest_1samp(values, 0).confidence_interval()
        assert [found[key] for key in ("mean", "low", "high")] == pytest.approx([values.mean(), *interval])

    (found,), welch = late["differences"], stats.ttest_ind(young, old, equal_var=False)
    assert found["groups"] == ["young", "old"]
    expected = [young.mean() - old.mean(), *welch.confidence_interval(), welch.statistic, welch.df, welch.pvalue]
    assert [found[key] for key in ("difference", "low", "high", "t", "df", "p")] == pytest.approx(expected, rel=1e-7)

    found, early = document["changes"][1], window_means(rows, 21, 30, group="old")[old.index]
    paired = stats.ttest_rel(old, early)
    assert (found["group"], found["windows"], found["n"]) == ("old", ["late", "early"], 4)
    expected = [*paired.confidence_interval(), paired.pvalue, paired.statistic / 2]
    assert [found[key] for key in ("low", "high", "p", "effect_size")] == pytest.approx(expected, rel=1e-7)
    assert document["data"]["notes"][-1].endswith("no reach in it (1 in late).")


def test_effect_size_and_correction_by_hand():
    # The means are 4 and 2, the pooled variance is (2·4 + 2·1) / 4, and the correction is 1 − 3/15.
    found = estimates.between_groups(np.array([2.0, 4, 6]), np.array([1.0, 2, 3]))
    assert found.effect_size == pytest.approx(2 / np.sqrt(2.5) * 0.8)
    corrected = estimates.holm([0.04, np.nan, 0.01, 0.03])
    assert corrected == pytest.approx([0.06, np.nan, 0.03, 0.06], nan_ok=True)


def test_what_one_participant_cannot_give_is_null():
    rows = table(people(1, "a", group="alone"), people(3, "b", group="others"))
    (window,) = json.loads(json.dumps(reachlab.summary(rows, {"one": 50}).document(), allow_nan=False))["windows"]
    assert window["groups"][0]["mean"] == pytest.approx(rows.hand_angle[49])
    assert (window["groups"][0]["low"], window["differences"][0]["p"]) == (None, None)


def test_windows_count_in_the_files_trial_numbers_or_in_cycles():
    rows = people(3).assign(trial=lambda rows: rows.trial + 100)
    expected = window_means(rows, 161, 180).to_numpy()
    assert reachlab.summary(rows, {"late": (161, 180)}).table().hand_angle.to_numpy() == pytest.approx(expected)
    assert reachlab.summary(rows, {"late": (16, 20)}, cycle=4).table().hand_angle.to_numpy() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("windows", "cause"),
    [
        ({"late": (90, 101)}, "not within trials 1–100"),
        ({"late": (0, 5)}, "not within trials 1–100"),
        ({"late": "80:60"}, "runs backwards"),
        ({"late": "1:2:3"}, "first and last trial"),
        ({"late": "a:b"}, "not a number"),
        ([(1, 5)], "give each window a name"),
    ],
)
def test_a_bad_window_is_refused(windows, cause):
    with pytest.raises(InputError, match=cause):
        reachlab.summary(people(2), windows)


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        ([(0, 20), (30, 60)], "baseline 11–20, early 21–30, late 71–80"),
        ([(0, 20), (30, 60), (0, 20)], "baseline 11–20, early 21–30, late 71–80, aftereffect 81–85"),
        ([(30, 40), (0, 40), (30, 40)], "early 1–10, late 31–40, aftereffect 41–45, relearning 81–90"),
        ([(30, 100), (-30, 12), (0, 20)], "early 1–10, late 91–100, reversal 109–112, rebound 123–132"),
        ([(0, 8), *[(30, 9), (0, 1)] * 10, (0, 9)], "baseline 1–8, early 9–18, late 98–107, aftereffect 108–112"),
    ],
)
def test_the_usual_windows_follow_the_schedule(blocks, expected):
    rotation = np.repeat(*zip(*blocks, strict=True))
    assert repr(reachlab.summary(people(2, rotation=rotation))).endswith(expected)


def test_the_hand_at_each_target():
    rows = two_groups(target=np.tile([0, 90, 180, 270], 25))
    rows.loc[rows.target == 90, "hand_angle"] *= 0.5
    found = reachlab.summary(rows, {"late": (61, 80)}).by_target("late")["old"]
    assert list(found) == [0, 90, 180, 270]
    assert found[90].n == 5
    assert found[90].mean == pytest.approx(window_means(rows, 61, 80, group="old", target=90).mean())


def test_opposite_schedules_in_different_orders_are_asked_about_and_never_cancel():
    def shuffled(name, sign):
        rotation = ROTATION.copy()
        rotation[np.random.default_rng(list(name.encode())).choice(range(22, 60), 5)] = 0
        return person(name, sign * rotation)

    rows = table(shuffled("a", 1), shuffled("b", -1), shuffled("c", 1), shuffled("d", -1))
    with pytest.raises(InputError, match=r'a and b had mirrored schedules.*mirrored="flip"'):
        reachlab.summary(rows)
    late = window_means(rows, 61, 80)
    flipped = reachlab.summary(rows, {"late": (61, 80)}, mirrored="flip").means("late")
    assert flipped["Data"].mean == pytest.approx(-late.abs().mean())
    kept = reachlab.summary(rows, {"late": (61, 80)}, mirrored="keep").means("late")
    assert {name: each.mean for name, each in kept.items()} == pytest.approx(
        {"Data (+)": late[["a", "c"]].mean(), "Data (−)": late[["b", "d"]].mean()}
    )


def test_only_those_who_stand_out_are_flagged_and_all_stay():
    few = person("few")
    few.loc[few.trial > 30, "hand_angle"] = np.nan
    odd = person("noisy", noise=9), person("wrong", gain=-1), person("flat", gain=0), person("weak", gain=0.12), few
    summary = reachlab.summary(table(people(20), person("slow", gain=0.6), *odd))
    kinds = {name: [flag.kind for flag in flags] for name, flags in summary.flags.items()}
    assert kinds == {
        "noisy": ["noisy"],
        "wrong": ["wrong sign"],
        "flat": ["no learning"],
        "weak": ["no learning"],
        "few": ["few reaches"],
    }
    assert summary.means("early")["Data"].n == 26


def test_a_group_without_a_perturbation_is_not_flagged_for_not_learning():
    rows = table(people(4, group="trained"), people(4, "c", rotation=0 * ROTATION, group="control"))
    assert reachlab.summary(rows).flags == {}


@pytest.mark.slow
def test_published_groups_once_their_mirrored_halves_are_flipped():
    file, columns = shared("data/kim-target-size/e1_data.mat"), {"hand_theta_maxradv": "hand"}
    means = reachlab.summary(file, {"late": (681, 760)}, mirrored="flip", columns=columns).means("late")
    assert [round(abs(each.mean), 2) for each in means.values()] == [28.92, 19.23, 28.05]
