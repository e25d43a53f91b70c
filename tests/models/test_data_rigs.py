"""Files like those of real rigs and labs, against the readings that their README gives."""

import numpy as np
import pandas as pd
import pytest

import reachlab
from reachlab.models.data.formats.files import files_at
from reachlab.models.data.formats.opening import contents_of
from reachlab.models.data.interpretation import interpret
from reachlab.models.data.options import Reading
from support import shared


def found_in(name, **options):
    contents = contents_of(files_at([shared(name)]))
    found = interpret(contents, Reading(**options), needs_schedule=False, averaged=True)
    accepted = interpret(contents, found.reading, needs_schedule=False, averaged=True)
    assert accepted.is_settled == (found.data is not None), "to accept the first answers leaves no question"
    return found


def mean(data, first, last, measure="hand"):
    own = [np.nanmean(each.per_trial[measure][:, first - 1 : last], axis=1) for each in data.recordings]
    return np.concatenate(own).mean()


# The participants, the late hand angle, and how many questions there are. All have 100 trials.
RIGS = {
    "endpoint-feedback.csv": (6, -26.53, 1),
    "continuous-targets.csv": (4, -26.45, 1),
    "return-reaches.csv": (4, -26.60, 2),
    "two-measures": (6, -26.46, 2),
    "psychopy": (3, -26.21, 0),
    "jspsych.csv": (3, -25.99, 0),
    "uxf": (3, -26.28, 0),
    "timestamps.csv": (6, -26.23, 0),
    "cell-of-structs.mat": (4, -26.28, 1),
    "bare-matrix.mat": (8, -26.27, 0),
}


@pytest.mark.parametrize("name", [pytest.param(n, marks=[pytest.mark.slow] * n.endswith("mat")) for n in RIGS])
def test_the_first_answers_give_the_right_reading_and_its_table_comes_back_unasked(name):
    (people, late, questions), found = RIGS[name], found_in(f"cases/rigs/{name}")
    assert (len(found.data.participants), len(found.questions)) == (people, questions)
    assert max(each.lane.steps for each in found.data.recordings) == 100
    assert mean(found.data, 71, 80) == pytest.approx(late, abs=0.0051)
    table = reachlab.data(found.data)
    pd.testing.assert_frame_equal(reachlab.data(table), table, check_dtype=False)


def test_a_cursor_at_the_end_point_is_feedback():
    (recording,) = found_in("cases/rigs/endpoint-feedback.csv").data.recordings
    assert np.isfinite(recording.schedule.steps["blur"]).tolist() == [True] * 80 + [False] * 20
    assert not found_in("cases/rigs/endpoint-feedback.csv", columns={"endpoint_vis": "feedback"}).questions


def test_a_type_of_trial_under_a_cryptic_name():
    (question,) = found_in("cases/rigs/trial-type.csv").questions
    answer = question.by_column["ttype"][0]
    data = found_in("cases/rigs/trial-type.csv", **answer.settings).settled()
    assert sum(np.isinf(own.steps["blur"]).sum() for each in data.recordings for own in each.schedules) == 264


def test_a_clamp_saved_as_a_rotation():
    data = found_in("cases/rigs/unmarked-clamp.csv").data
    steps = data.recordings[0].schedule.steps
    assert steps["clamp"].tolist() == [0] * 20 + [15] * 110 + [0] * 20
    assert (np.isinf(steps["blur"]) == (steps["clamp"] == 0)).all()
    assert mean(data, 121, 130) == pytest.approx(-22.42, abs=0.005)


def test_probes_that_begin_later():
    (recording,) = found_in("cases/rigs/two-measures").data.recordings
    probes = pd.read_csv(shared("cases/rigs/two-measures/exp_nocursors.csv")).iloc[:, 1:].to_numpy().T
    np.testing.assert_array_equal(recording.probe, np.hstack([np.full((6, 10), np.nan), probes]))


@pytest.mark.slow
def test_aims_in_a_cell_of_structs():
    data = found_in("cases/rigs/cell-of-structs.mat").data
    assert mean(data, 71, 80, "aim_report") == pytest.approx(-16.01, abs=0.005)


def test_empty_trials_keep_their_places():
    (recording,) = found_in("cases/rigs/empty-trials.csv").data.recordings
    assert (recording.hand.shape, recording.hand[0, 20]) == ((4, 80), -11.35)


@pytest.mark.parametrize(("name", "person"), [("initials.csv", "NA"), ("leading-zeros.csv", "001"), ("psychopy", "01")])
def test_names_stay_as_typed(name, person):
    everyone = found_in(f"cases/rigs/{name}").data.participants
    assert person in everyone
    assert found_in(f"cases/rigs/{name}", exclude=person).data.participants == [n for n in everyone if n != person]


@pytest.mark.slow
def test_participants_named_like_coordinates():
    data = found_in("cases/rigs/young-and-older.xlsx", mirrored="keep").settled()
    assert (len(data.participants), data.groups) == (20, ["Older", "Young"])


def test_times_become_intervals_and_rests():
    (recording,) = found_in("cases/rigs/timestamps.csv").data.recordings
    for schedule in recording.schedules:
        assert schedule.dt.tolist() == pytest.approx([600 if trial in (40, 60) else 4 for trial in range(1, 101)])


def test_a_force_field():
    found = found_in("cases/rigs/force-field.csv")
    assert (repr(found.data), found.data.paradigm.kind) == ("6 participants, 150 trials", "force_field")
    assert [mean(found.data, 81, 100), mean(found.data, 121, 150)] == pytest.approx([0.714, 0.251], abs=0.0005)


def test_the_force_fields_of_heald_share_one_lane():
    said = {"columns": {"FieldConstants_1": "perturbation"}, "trial_types": "FieldType: 2=channel"}
    path = shared("data/heald-force-field")
    data = reachlab.read_data(path, paradigm="force_field", mirrored="flip", others="ignore", **said)
    (recording,) = data.recordings
    assert recording.schedule.steps["rotation"][:190].tolist() == [0] * 50 + [1] * 125 + [-1] * 15
    assert [own.measured.sum() for own in recording.schedules] == [167] * 8
    assert len(set(recording.schedules)) == 8
    means = [mean(data, *trials) for trials in ((146, 175), (191, 192), (211, 240), (311, 340))]
    assert means == pytest.approx([0.852, -0.223, 0.177, 0.112], abs=0.0005)
    assert found_in("data/heald-force-field").data.recordings[0].lane == recording.lane
    table = reachlab.data(data)
    pd.testing.assert_frame_equal(reachlab.data(table), table, check_dtype=False)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("positions.csv", "holds positions"),
        pytest.param("distances.mat", "no column holds hand", marks=pytest.mark.slow),
    ],
)
def test_what_holds_no_angles_is_refused_for_that(name, cause):
    with pytest.raises(reachlab.InputError, match=cause) as refusal:
        found_in(f"cases/rigs/{name}").settled()
    assert '"time": "hand"' not in str(refusal.value)
