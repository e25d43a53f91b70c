"""Public recordings as their labs saved them, against sums that were made apart from reachlab."""

from functools import partial

import numpy as np
import pytest

import reachlab
from labs import answering, asking
from reachlab import Block, Group, Study
from reachlab.models.data.formats.files import files_at
from reachlab.models.data.formats.opening import contents_of
from support import shared

pytestmark = pytest.mark.slow


def reader(name, study=None):
    contents = contents_of(files_at([shared(f"data/{name}")]))
    return partial(asking, contents, study)


def adaptation(data, first, last, group=None):
    """The mean hand angle, signed against each participant's rotation or clamp."""
    own = [each for each in data.recordings if group in (None, each.group)]
    return np.nanmean(np.vstack([-np.sign(r.schedule.angles.sum()) * r.hand[:, first - 1 : last] for r in own]))


def test_r_data_whose_trials_start_again_in_each_block():
    data = reader("thart-rebound/tworatedata.rda")()
    assert repr(data) == "17 participants, 164 trials"
    assert [adaptation(data, 113, 132), adaptation(data, 155, 164)] == pytest.approx([27.79, 6.60], abs=0.005)


def test_a_folder_of_reaches_probes_and_aim_reports():
    read = reader("thart-aiming")
    data, answers = answering(read)
    assert (repr(data), answers) == ("37 participants, 120 trials", ["--probes aiming_nocursors.csv"])
    (reaches,), (probes,) = data.recordings, read(sheet="aiming_nocursors").recordings
    np.testing.assert_array_equal(reaches.probe, probes.hand)
    means = [np.nanmean(values[:, 100:]) for values in (reaches.hand, reaches.probe, reaches.aim_report)]
    assert means == pytest.approx([-40.17, -20.91, -23.81], abs=0.005)


def test_matrices_with_trials_without_a_cursor():
    data = reader("vandervliet-noise/dataForBayesianAnalysisEEG-VM.mat")()
    assert repr(data) == "60 participants, 21 lanes, 900 trials"
    assert sum(len(each.hand) * np.isinf(each.schedule.steps["blur"]).sum() for each in data.recordings) == 16_500
    assert sum(np.isnan(each.hand).sum() for each in data.recordings) == 528
    fitted = reachlab.fit(data, "single_rate", method="mean", starts=2).fits[0].parameters
    assert [fitted["retention"], fitted["rate"]] == pytest.approx([0.9812, 0.1286], abs=1e-4)


def test_an_old_matlab_table():
    read = partial(reader("kim-target-size/e1_data.mat"), columns={"hand_theta_maxradv": "hand"})
    data, answers = answering(read)
    assert (repr(data), answers) == ("48 participants, 3 groups, 880 trials", ["--mirrored flip"])
    late = [adaptation(data, 681, 760, f"{size} tgt") for size in ("small", "med", "big")]
    assert late == pytest.approx([28.92, 28.05, 19.23], abs=0.005)


def test_a_matrix_for_each_group():
    clamp = Block(effector="arm", rotation=0, steps=220, feedback="clamp", clamp=-1.75)
    data = reader("kim-target-size/tgtSwitch_data.mat", Study(groups=(Group(name="a", sequence=(clamp,)),)))()
    assert repr(data) == "24 participants, 2 groups, 220 trials"
    means = [adaptation(data, first, first + 9, group) for group in ("s2b", "b2s") for first in (121, 201)]
    assert means == pytest.approx([23.48, 17.82, 13.21, 20.20], abs=0.005)


def test_a_table_with_cues():
    data = reader("avraham-cues/AssociativeAdaptation_Exp1_Differential_trials.mat")(others="ignore")
    assert repr(data) == "16 participants, 16 lanes, 800 trials"
    assert adaptation(data, 501, 600) == pytest.approx(17.8, abs=0.05)
    for each in data.recordings:
        assert np.isinf(each.schedule.steps["blur"]).tolist() == [False] * 600 + [True] * 200
        assert len(set(zip(each.cue[0, :600], each.schedule.angles[:600], strict=True))) == 2
