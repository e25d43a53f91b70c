"""Sets in the OpenMotor format, all simulated."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from reaches import ROTATION, people, table, two_groups

import reachlab
from reachlab.components.cli import main
from reachlab.models.data.questions import Unanswered
from reachlab.models.data.writing import COLUMNS
from reachlab.models.errors import InputError
from support import shared

OURS = [
    "subject",
    "group",
    "trial",
    "hand_angle",
    "rotation",
    "clamp",
    "fb_visible",
    "day",
    "rest_minutes",
    "aim",
    "cue",
]


def specified(count=3, **columns):
    """A table that is written out from the specification."""
    rows = people(count)
    usual = {"trial_kind": "reach", "fb_visible": "online", "fb_mode": np.where(rows.rotation, "rotated", "veridical")}
    return rows.assign(trial=rows.trial - 1, clamp=np.nan, **usual).assign(**columns)


def on(rows, trials, who=None, **values):
    chosen = rows.trial.isin(trials) & (who is None or rows.subject == who)
    return rows.assign(
        **{
            name: rows.get(name, pd.Series(np.nan, rows.index)).astype(object).mask(chosen, value)
            for name, value in values.items()
        }
    )


def test_a_set_takes_two_questions_and_follows_its_authors():
    file = shared("cases/rigs/openmotor.zip")
    with pytest.raises(Unanswered) as asked:
        reachlab.read_data(file)
    assert [[*each.answers[0].settings] for each in asked.value.questions] == [["experiment"], ["mirrored"]]
    data = reachlab.read_data(file, experiment="exp1", mirrored="flip")
    means = reachlab.summary(data, {"late": (71, 80)}).means("late")
    assert {group: (each.n, round(each.mean, 2)) for group, each in means.items()} == {
        "young": (4, 24.52),
        "older": (4, 19.14),
    }
    steps = data.recordings[0].schedule.steps
    assert np.flatnonzero(steps["rest_minutes"]).tolist() == [20] and steps["rest_minutes"][20] == 1
    assert np.flatnonzero(steps["aim"] == 0).tolist() == list(range(80, 90))
    assert "1 participant left out, whom the authors excluded: Simulated2027_S0009." in data.notes
    whole = reachlab.data(file, experiment="EXP1", mirrored="flip", authors_exclusions="ignore")
    assert whole.subject.nunique() == 9 and whole.hand_angle.notna().all() and reachlab.data(data).hand_angle.hasnans
    clamped = reachlab.summary(file, {"late": (61, 70)}, experiment="exp2", mirrored="flip")
    assert round(clamped.means("late")["Data"].mean, 2) == -17.58
    with pytest.raises(InputError, match="exp1, exp2"):
        reachlab.read_data(file, experiment="exp3")


@pytest.mark.parametrize("angle", [0, 1])
def test_a_clamp_is_an_angle_and_never_a_flag(angle):
    rows = on(specified(), range(80, 90), fb_mode="clamped", clamp=angle, rotation=np.nan)
    schedule = reachlab.read_data(rows).recordings[0].schedule
    assert np.flatnonzero(schedule.steps["clamped"]).tolist() == list(range(80, 90))
    assert schedule.angles.tolist() == [*ROTATION[:80], *[angle] * 10, *[0] * 10]


def test_each_kind_of_trial_keeps_its_place_and_only_reaches_are_measured():
    rows = on(specified(), [5], trial_kind="demo", hand_angle=90)
    rows = on(rows, [30], trial_kind="aim_report_only", hand_angle=np.nan, aim_report=-12)
    rows = on(rows, [20], "p2", trial_kind="missing", hand_angle=np.nan, rotation=np.nan, fb_mode="unknown")
    (recording,) = reachlab.read_data(rows).recordings
    assert np.argwhere(np.isnan(recording.hand[1])).ravel().tolist() == [5, 20, 30]
    assert np.flatnonzero(np.isinf(recording.schedule.steps["blur"])).tolist() == [30]
    assert recording.aim_report[0, 30] == -12 and recording.schedule.angles[20] == 30


def test_intervals_rests_and_days_add_up_to_the_clock():
    rows = on(specified(gap_before_s=2.0), [10], gap_before_s=45)
    rows = on(on(rows, [40], gap_before_s=600), [70], gap_before_s=90_000)
    rows = rows.assign(
        session=(rows.trial >= 40) * 1 + (rows.trial >= 70),
        time_s=(rows.gap_before_s.astype(float) + 1).groupby(rows.subject).cumsum(),
    )
    steps = reachlab.read_data(rows.sample(frac=1, random_state=0)).recordings[0].schedule.steps
    assert np.flatnonzero(steps["days"]).tolist() == [70] and steps["rest_minutes"][[10, 40, 70]].tolist() == [
        0.75,
        10,
        60,
    ]
    assert steps["interval"][:-1] + 60 * steps["rest_minutes"][1:] + 86_400 * steps["days"][1:] == pytest.approx(
        np.diff(rows.time_s[:100])
    )


def test_mirrors_and_gains_can_be_looked_at_and_a_fit_names_them():
    rows = on(on(specified(), range(85, 95), "p1", fb_mode="mirror"), [96], "p1", fb_mode="gain")
    assert reachlab.summary(rows, {"end": (86, 95)}).means("end")["Data"].n == 3
    for source in (rows, reachlab.data(rows), reachlab.data(rows, format="openmotor")):
        with pytest.raises(InputError, match="10 mirror trials and 1 gain trial"):
            reachlab.fit(source, "single_rate")
    reachlab.read_data(rows, exclude="p1").require_learnable()
    with pytest.raises(InputError, match="300 mirror trials"):
        reachlab.fit(specified(fb_mode="mirror", rotation=np.nan), "single_rate")


def test_a_trial_that_the_authors_excluded_gives_no_other_measure():
    rows = on(specified(rt_ms=300.0, excluded_by_authors=False), [3], "p1", rt_ms=9000, excluded_by_authors=True)
    assert reachlab.summary(rows, {"all": (1, 100)}, of="rt_ms").means("all")["Data"].mean == 300


def test_a_table_whose_headings_were_retyped_reads_the_same():
    rows = on(specified(MoCA=28), [3], excluded_by_authors=True)
    retyped = rows.rename(columns=lambda name: name if name == "MoCA" else name.replace("_", " ").title())
    pd.testing.assert_frame_equal(read := reachlab.data(retyped), reachlab.data(rows))
    assert read.hand_angle.isna().sum() == 3 and "MoCA" in read


def test_people_who_go_the_wrong_way_are_neither_asked_about_nor_turned():
    rows = specified(4)
    rows.loc[rows.subject > "p2", "hand_angle"] *= -1
    for options in ({}, {"mirrored": "flip"}):
        assert reachlab.data(rows, **options).hand_angle.values == pytest.approx(rows.hand_angle.values)


def test_a_label_that_the_format_lacks_is_refused():
    with pytest.raises(InputError, match='"fb_mode" says "rotation", where OpenMotor has none'):
        reachlab.read_data(on(specified(), [30], fb_mode="rotation"))
    with pytest.raises(InputError, match="is for a set in the OpenMotor format"):
        reachlab.read_data(people(2), experiment="exp1")


def test_what_a_set_says_of_its_participants_joins_their_trials(tmp_path):
    with zipfile.ZipFile(file := tmp_path / "Set.zip", "w") as archive:
        archive.writestr("Set/Set.csv", specified().to_csv(index=False))
        archive.writestr("Set/columns.csv", "section,column,description\n1,trial,from 0, or 1\n2,subject,a run\n")
        archive.writestr("Set/README.txt", "Simulated.\n3 people, 100 trials\n1, 2\n")
        archive.writestr("Set/participants.csv", "subject,moca\np3,28\np1,30\n")
    assert reachlab.data(file).groupby("subject").moca.max().fillna(0).tolist() == [30, 0, 28]


@pytest.mark.parametrize("ending", [".csv", ".zip"])
def test_data_that_is_written_so_reads_back_the_same(ending, tmp_path):
    trial = np.arange(100)
    rows = two_groups(
        clamp=(trial >= 90) * 1, fb=(trial % 25 != 7) * 1, no_aim=(trial == 32) * 1, day=1 + (trial >= 50)
    )
    rows = table(
        rows.assign(
            target=rows.trial % 2 * -45, cue=rows.trial % 3, rest_minutes=(rows.trial == 21) * 0.25, rt_ms=300.5
        )
    )
    rows.to_csv(source := tmp_path / "lab.csv", index=False)
    main(["data", str(source), "--format", "openmotor", "-o", str(out := tmp_path / f"Lab{ending}")])
    content = zipfile.ZipFile(out).read("Lab/Lab.csv") if ending == ".zip" else out.read_bytes()
    written = pd.read_csv(io.BytesIO(content))
    assert list(written) == COLUMNS and len(COLUMNS) == 90 and content.count(b"\r\n") == len(rows) + 1
    assert written.loc[[0, 20, 32, 99], "fb_mode"].tolist() == ["veridical", "rotated", "none", "clamped"]
    assert (written.trial[0], written.session[50], written.target_angle[0], written.clamp[99], written.rt_ms[0]) == (
        0,
        1,
        315,
        0,
        300.5,
    )
    pd.testing.assert_frame_equal(reachlab.data(out)[OURS], reachlab.data(source)[OURS])


def test_a_set_that_is_written_again_keeps_its_columns_and_turns_its_angles():
    first = reachlab.read_data(shared("cases/rigs/openmotor.zip"), experiment="exp1", mirrored="flip")
    written = reachlab.data(first, format="openmotor")
    seen = written[(written.fb_mode == "rotated") & written.hand_angle.notna()]
    assert list(written) == COLUMNS and set(written.fb_visible) == {"online", "endpoint", "none"}
    assert seen.cursor_error.values == pytest.approx((seen.hand_angle_fb + seen.rotation).values, abs=0.011)
    pd.testing.assert_frame_equal(
        reachlab.data(written)[[*OURS, "interval"]], reachlab.data(first)[[*OURS, "interval"]]
    )


def test_the_format_holds_neither_cycles_nor_another_paradigm():
    with pytest.raises(InputError, match="cannot hold cycles"):
        reachlab.data(people(2), format="openmotor", cycle=4)
    own = {"name": "Saccades", "measure": "gain change", "unit": "%", "size": 35}
    with pytest.raises(InputError, match="holds the gain change"):
        reachlab.data(people(2, gain=-1), format="openmotor", paradigm=own)
