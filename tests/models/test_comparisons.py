"""Windows of other measures, their splits and interactions, and the cleaning that papers do."""

import json

import numpy as np
import pytest
from reaches import ROTATION, people, table
from scipy import stats

import reachlab
from reachlab.components.chrome.figure_files import describe
from reachlab.components.cli import main
from reachlab.components.export.caption import caption
from reachlab.models.errors import InputError
from support import shared

LATE = {"late": (41, 80)}


def crossed():
    """Three groups, in which a reward speeds the next reach by 10, 20 and 60 ms."""
    random = np.random.default_rng(0)
    rows = table(*(people(4 + at, group, group=group) for at, group in enumerate("abc")))
    rows["reward"] = random.integers(0, 2, len(rows))
    rows["before"] = rows.groupby("subject").reward.shift()
    rows["RT"] = random.normal(400, 30, len(rows)) - rows.group.map({"a": 10, "b": 20, "c": 60}) * rows.before
    return rows


def by_hand(rows, value, level):
    return rows[rows.trial.between(41, 80)].groupby(["group", "subject", level])[value].mean().unstack()


def test_a_split_by_the_trial_before_is_tested_within_people_and_between_groups():
    rows = crossed()
    found = reachlab.summary(rows.drop(columns="before"), LATE, of="rt", split="previous:Reward")
    (window,), means = found.document()["windows"], by_hand(rows, "RT", "before")
    for split in window["splits"]:
        own, (pair,) = means.loc[split["group"]], split["differences"]
        assert [(each["level"], each["mean"]) for each in split["levels"]] == [
            (0, pytest.approx(own[0].mean())),
            (1, pytest.approx(own[1].mean())),
        ]
        assert (pair["levels"], pair["p"]) == ([0, 1], pytest.approx(stats.ttest_1samp(own[0] - own[1], 0).pvalue))
    gaps, (interaction,) = means[0] - means[1], window["interactions"]
    a_c = interaction["differences"][1]
    assert a_c["groups"] == ["a", "c"] and a_c["difference"] == pytest.approx(gaps["a"].mean() - gaps["c"].mean())
    assert a_c["p"] == pytest.approx(stats.ttest_ind(gaps["a"], gaps["c"], equal_var=False).pvalue) and a_c["p"] < 0.01
    anova = interaction["anova"]
    assert stats.f.sf(anova["f"], anova["df"], anova["df_error"]) == pytest.approx(anova["p"])
    assert found.table().set_index(["group", "participant", "level"]).RT.unstack().values == pytest.approx(means.values)
    assert {"anova", "level mean", "level difference", "level interaction"} <= set(found.statistics().kind)


def test_the_change_between_two_windows_is_compared_between_groups():
    found = reachlab.summary(crossed(), {"baseline": (1, 20)} | LATE, others="ignore")
    gaps = {group: found.values["late"][group] - found.values["baseline"][group] for group in "ab"}
    (interaction,) = found.document()["interactions"]
    assert interaction["windows"] == ["late", "baseline"]
    assert interaction["differences"][0]["t"] == pytest.approx(stats.ttest_ind(*gaps.values(), equal_var=False)[0])


def test_a_change_skips_missing_reaches_and_never_runs_from_one_person_to_the_next():
    rows = people(3)
    rows.loc[[4, 150], "hand_angle"] = np.nan
    expected = rows.groupby("subject").hand_angle.diff().groupby(rows.subject).mean()
    assert reachlab.summary(rows, {"all": (1, 100)}, change=True).table().hand_angle_change.values == pytest.approx(
        expected.values
    )


def test_words_many_numbers_and_traits_of_people_can_all_split():
    rows = crossed().assign(group="all", cue=lambda rows: np.where(rows.reward, "tone", "light"))
    rows = rows.assign(age=rows.subject.factorize()[0] + 20, sex=np.where(rows.subject < "b3", "f", "m"))
    split = lambda name: reachlab.summary(rows, LATE, split=name, others="ignore")  # noqa: E731
    assert split("cue").levels("late") == ["light", "tone"]
    late = rows[rows.trial.between(41, 80)]
    slow = late[late.groupby("subject").RT.transform("median") < late.RT]
    assert split("RT").level_means("late")["all"]["high"].mean == pytest.approx(slow.hand_angle.mean())
    (contrast,), own = split("sex").level_differences("late", "all"), by_hand(rows, "hand_angle", "sex")
    assert not contrast.paired
    assert contrast.found.p == pytest.approx(stats.ttest_ind(own.f.dropna(), own.m.dropna(), equal_var=False).pvalue)


def test_cleaning_the_hand_leaves_another_measure_as_it_is_and_says_so():
    plain, cleaned = (reachlab.summary(people(3, RT=300.5), LATE, of="RT", **more) for more in ({}, {"beyond": 28}))
    assert plain.table().equals(cleaned.table()) and not plain.notes and "do not change RT" in cleaned.notes[0]


def test_a_cycle_has_a_level_only_if_all_its_trials_share_it():
    rows = people(3, reward=np.tile([0, 0, 0, 1, 1, 1, 1, 0, 0, 0], 10))
    found = reachlab.summary(rows, {"first": (1, 5)}, split="reward", cycle=2)
    assert found.levels("first") == [0, 1]
    assert found.level_means("first")["Data"][1].mean == pytest.approx(rows[rows.trial.isin([5, 6])].hand_angle.mean())


def test_another_column_turns_with_the_hand_if_it_is_a_hand_angle_and_is_asked_about_if_it_may_be():
    rows = table(people(3), people(3, "m", rotation=-ROTATION))
    rows = rows.assign(hand_theta_maxv=rows.hand_angle, curl=rows.hand_angle, RT=rows.trial * 2.0)

    def mean(of=None, **more):
        return reachlab.summary(rows, LATE, of=of, mirrored="flip", others="ignore", **more).means("late")["Data"].mean

    assert mean("hand_theta_maxv") == mean("curl", of_sign="flip") == mean("hand_angle") == mean() < -20
    assert abs(mean("curl", of_sign="keep")) < 1 and mean("RT") == 121
    with pytest.raises(InputError, match=r'"curl" has negative values.*of_sign="flip"'):
        mean("curl")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"of": "speed"}, 'no column "speed"; it has .*RT'),
        ({"of": "aim_report"}, "no column"),
        ({"of": "phase"}, "holds words"),
        ({"split": "group"}, "told apart already"),
        ({"baseline_by": "target"}, "give baseline too"),
        ({"baseline": (1, 20), "baseline_by": "target"}, "no targets"),
    ],
)
def test_a_comparison_that_cannot_be_made_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        reachlab.summary(crossed().assign(phase="one"), others="ignore", **options)


def test_the_analysis_keeps_the_comparison_for_the_command_and_its_figure(tmp_path, capsys):
    crossed().drop(columns="before").to_csv(file := tmp_path / "data.csv", index=False)
    first = reachlab.summary(file, LATE, of="RT", split="previous:reward", save_analysis=tmp_path / "saved.json")
    again = ["summary", str(file), "--analysis", str(tmp_path / "saved.json"), "--json"]
    main(again)
    assert json.loads(capsys.readouterr().out) == first.document()
    main([*again, "--split", "", "--change"])
    assert (found := json.loads(capsys.readouterr().out))["measure"] == "RT_change" and "splits" not in found[
        "windows"
    ][0]
    (panel,), (pair,) = (figure := describe(first)).panels, first.level_differences("late", "c")
    assert panel.brackets[-1].numbers["difference"] == pair.found.difference
    assert f"c, 0 minus 1: {pair.found.difference:.0f} (95% interval" in caption(figure)


def test_a_baseline_for_each_target_removes_each_ones_bias():
    targets = np.r_[np.tile([0, 90], 49), 45, 45]
    rows = people(2, noise=0, target=targets)
    biased = rows.assign(
        hand_angle=rows.hand_angle + rows.target.map({0: 3, 90: -5, 45: -1}) * rows.subject.map({"p1": 1, "p2": 2})
    )
    data = reachlab.read_data(biased, baseline=(1, 20), baseline_by="target", angles="hand")
    assert data.recordings[0].hand.ravel() == pytest.approx(rows.hand_angle.values)
    assert "A target without a reach there has the mean of all targets (4 reaches)." in data.notes


@pytest.mark.parametrize(
    ("count", "window"), [(1, None), (4, None), (10, None), (11, None), (12, None), (20, 5), (3, 11)]
)
def test_a_wild_reach_is_dropped_however_few_the_people_and_its_neighbours_stay(count, window):
    rows = people(count, rotation=np.repeat(ROTATION, 8))
    rows.loc[400, "hand_angle"] = 170
    gone = np.isnan(reachlab.read_data(rows, outliers=3, outlier_window=window, missing_code="none").recordings[0].hand)
    assert np.flatnonzero(gone[0, 395:406]).tolist() == [5] and gone.mean() < 0.005


def test_outliers_from_a_moving_average_are_those_that_a_loop_finds():
    rows = people(1, noise=6)
    hand = rows.hand_angle.to_numpy()
    near = [hand[max(at - 2, 0) : at + 3] for at in range(100)]
    gaps = np.array([[own - np.mean(each), own - np.median(each)] for own, each in zip(hand, near, strict=True)])
    expected = (np.abs(gaps) > 1.5 * gaps[:, 0].std(ddof=1)).all(axis=1)
    assert (
        np.isnan(reachlab.data(rows, outliers=1.5, outlier_window=5).hand_angle) == expected
    ).all() and expected.any()


def test_outliers_are_refused_where_none_could_show():
    with pytest.raises(InputError, match="too few reaches for any to lie 3 SD"):
        reachlab.read_data(people(3, rotation=np.repeat([0, 30], 4)), outliers=3)


def test_avraham_et_als_main_result():
    file = shared("data/avraham-cues/AssociativeAdaptation_Exp1_Differential_trials.mat")
    data = reachlab.read_data(file, others="ignore", mirrored="flip", beyond=60)
    for split, expected in {"previous:rotation": (1.285, 3.58), "ri": (0.961, 3.11)}.items():
        found = reachlab.summary(data, {"learning": (2, 600)}, change=True, split=split)
        (pair,) = found.document()["windows"][0]["splits"][0]["differences"]
        assert (pair["levels"], round(pair["difference"], 3), round(pair["t"], 2)) == ([0, 15], *expected)


def test_kim_et_als_three_target_sizes_differ():
    file, columns = shared("data/kim-target-size/e1_data.mat"), {"hand_theta_maxradv": "hand"}
    anova = reachlab.summary(file, {"late": (681, 760)}, columns=columns, mirrored="flip").anova("late")
    assert (round(anova.f, 2), round(anova.p, 4)) == (5.14, 0.0125)
