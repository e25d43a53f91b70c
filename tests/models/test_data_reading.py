"""A small table in many forms: what is read, what is asked and what is refused."""

import io
import json
import zipfile
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reachlab
from labs import answering, matlab, read, workbook
from reachlab import Block, Day, Flash, Group, InputError, Rest, Study
from reachlab.components.chrome.figure_files import content_of
from reachlab.models.data.formats.files import MAX_BYTES
from reachlab.models.data.questions import NoSchedule, Question
from reachlab.models.presets.preset import arm

WIDE = "rotation,p1,p2\n0,1.5,-0.5\n0,-1.25,NA\n30,-4.5,-6.5\n30,-12.5,-15.5\n30,-20.5,-22.5\nNA,-14.5,-16.5\n"
HAND = [[1.5, -1.25, -4.5, -12.5, -20.5, -14.5], [-0.5, np.nan, -6.5, -15.5, -22.5, -16.5]]
ROTATION = [0, 0, 30, 30, 30, np.nan]


SEQUENCE = (arm(0, 2), arm(30, 3), arm(0, 1, feedback="clamp"))


def long():
    rows = [(f"p{who + 1}", n + 1, ROTATION[n], HAND[who][n]) for who in range(2) for n in range(6)]
    return pd.DataFrame(rows, columns=["subject", "trial", "rotation", "hand_angle"])


def csv(table):
    return table.to_csv(index=False, na_rep="NA")


def assert_clean(data):
    (recording,) = data.recordings
    np.testing.assert_allclose(recording.hand, HAND)
    assert recording.lane.sequence == SEQUENCE


def cases(names):
    """The names as parameters. Those of MATLAB files are slow, since the process that reads them is slow to start."""
    return [pytest.param(name, marks=[pytest.mark.slow] if "MATLAB" in name else []) for name in names]


FORMS = {
    "wide": WIDE,
    "semicolons and decimal commas": WIDE.replace(",", ";").replace(".", ","),
    "quoted decimal commas": "\n".join('"' + row.replace(",", '","').replace(".", ",") + '"' for row in WIDE.split()),
    "tabs": WIDE.replace(",", "\t"),
    "byte-order mark and CRLF": "\ufeff" + WIDE.replace("\n", "\r\n"),
    "case and spaces": WIDE.upper().replace(",", " , "),
    "empty rows": "\n" + WIDE.replace("\n", "\n,,\n\n"),
    "title": "Study 3, reaches\nJune,,\n\n" + WIDE,
    "units and true minus": WIDE.replace("rotation", "Rotation (deg)").replace("-", "−"),
    "row numbers": pd.read_csv(io.StringIO(WIDE)).to_csv(),
    "a mean beside": csv(pd.read_csv(io.StringIO(WIDE)).assign(Mean=5, gain=7)),
    "summaries beside": csv(pd.read_csv(io.StringIO(WIDE)).assign(**{"95% CI": 1.5, "target 1": 45})),
    "long": csv(long()),
    "one group, typed four ways": csv(long().assign(group=["Âgé", "a\u0302ge\u0301", "Âgé.", "Âｇé"] * 3)),
    "long, counting on across participants": csv(long().assign(trial=range(1, 13))),
    "a phase that the schedule already tells": csv(long().assign(phase=(["train"] * 5 + ["clamp"]) * 2)),
    "feedback in words": csv(long().assign(fb=(["Online"] * 5 + ["error_clamp"]) * 2).fillna({"rotation": 0})),
    "long, in any order": csv(long().sort_values(["trial", "subject"], ascending=[False, True])),
    "long, without the missing reach": csv(long().dropna(subset="hand_angle")),
    "other names": csv(long().set_axis(["Participant", "trialno", "distortion", "reachdev"], axis=1).assign(target=4)),
    "clamp flag": csv(long().assign(clamp=lambda t: t.rotation.isna() * 1, fb_visible=1).fillna({"rotation": 0})),
    "xlsx": workbook(notes=pd.DataFrame({"read me": ["hello"]}), reaches=long()),
    "MATLAB": matlab(hand=np.array(HAND).T, rotation=ROTATION),
    "MATLAB, long": matlab(SN=[1] * 6 + [2] * 6, hand_theta=np.ravel(HAND), ri=ROTATION * 2),
    "MATLAB, across": matlab(hand=HAND, rotation=[ROTATION, ROTATION], subject=[7, 8]),
}


@pytest.mark.parametrize("form", cases(FORMS))
def test_every_form_gives_the_clean_result(form):
    assert_clean(read(FORMS[form]))


def test_what_was_assumed_is_counted():
    assert read(WIDE).notes == (
        "Rows with no rotation were taken as a clamp at 0° (1 row).",
        "Missing reaches were skipped (1 reach).",
    )
    assert read(WIDE).recordings[0].mean[1] == -1.25


def test_a_row_for_each_participant_takes_a_given_schedule():
    table = pd.DataFrame(HAND, columns=[f"t{n}" for n in range(6)]).assign(subject=["a", "b"])
    assert_clean(reachlab.read_data(table, Group(name="mine", sequence=SEQUENCE)))


def test_a_simulated_cohort_reads_back_as_its_study():
    wrist = {"effector": "wrist", "rotation": -30}
    items = (
        *(arm(0, 5), arm(0, 21, rotation_to=40), arm(40, 9), Rest(minutes=3), Block(**wrist, steps=8), Day()),
        Block(**wrist, steps=4, feedback="flashes", flashes=(Flash(at_cm=4), Flash(at_cm=9.5))),
        *(Block(**wrist, steps=3, feedback="none"), arm(0, 4, feedback="clamp", clamp=1)),
    )
    study = Study(groups=(Group(name="A", sequence=items), Group(name="B", sequence=SEQUENCE)))
    data = reachlab.read_data(reachlab.cohort(study, model="two_rate", participants=3))
    assert tuple(each.lane for each in data.recordings) == study.groups
    assert data.simulated


@given(st.lists(st.tuples(st.integers(-6, 6), st.integers(-6, 6), st.integers(1, 7)), min_size=1, max_size=8))
def test_any_rotations_become_a_lane_that_gives_them_back(stretches):
    angles = np.concatenate([np.linspace(5 * first, 5 * last, steps) for first, last, steps in stretches])
    table = pd.DataFrame({"rotation": angles, "hand_angle": np.linspace(4, 9, len(angles))})
    (recording,) = read(
        table,
        units="degrees",
        sign="keep",
        angles="hand",
        overshoot="keep",
        mirrored="keep",
        columns={"rotation": "rotation", "hand_angle": "hand"},
    ).recordings
    np.testing.assert_allclose(recording.schedule.steps["rotation"], angles, atol=0.011)


def test_trials_may_count_afresh_each_day():
    table = long().assign(day=lambda t: 1 + (t.trial > 3), trial=lambda t: (t.trial - 1) % 3 + 1)
    (recording,) = read(csv(table)).recordings
    np.testing.assert_allclose(recording.hand, HAND)
    assert recording.schedule.steps["days"].tolist() == [0, 0, 0, 1, 0, 0]


def mirrored(*columns):
    table = long()
    table.loc[table.subject == "p2", list(columns)] *= -1
    return csv(table)


UNMARKED, LAST = long().fillna({"rotation": 0}), [0, 0, 0, 0, 0, 1] * 2
REPEATS = pd.DataFrame({"rotation": UNMARKED.rotation.diff() == 0}).reindex(
    columns=[*UNMARKED, "clamp"], fill_value=False
)
DOUBTS = {
    "clamp_code": (WIDE.replace("\nNA", "\n360"), 360),
    "missing_code": (WIDE.replace(",NA", ",-999"), -999),
    "units": (csv(long().assign(hand_angle=lambda t: np.radians(t.hand_angle))), "radians"),
    "sign": (csv(long().assign(hand_angle=lambda t: -t.hand_angle)), "flip"),
    "duplicates": (csv(pd.concat([long(), long().iloc[[3]].assign(hand_angle=50)])), "first"),
    "mirrored": (mirrored("rotation", "hand_angle"), "flip"),
    "mirrored, with one schedule written": (mirrored("hand_angle"), "flip"),
    "blanks": (csv(UNMARKED.assign(clamp=LAST).replace({"rotation": {0: np.nan}})), "zero"),
    "blanks, below a change": (csv(UNMARKED.assign(clamp=LAST).mask(REPEATS)), "previous"),
    "sheet, of MATLAB": (matlab(pilot=np.array(HAND)[::-1] / 2, main=HAND, rotation=ROTATION), "main"),
    "sheet": (workbook(pilot=long().head(5), main=long()), "main"),
}


@pytest.mark.parametrize("doubt", cases(DOUBTS))
def test_a_doubt_is_asked_and_its_answer_settles_it(doubt):
    (content, answer), option = DOUBTS[doubt], doubt.split(",")[0]
    with pytest.raises(Question, match=f"--{option.replace('_', '-')} {answer}"):
        read(content)
    assert_clean(read(content, **{option: answer}))


OMISSIONS = {
    "feedback": UNMARKED.assign(kind=np.where(LAST, "Error clamp", "training")),
    "clamp": UNMARKED.assign(was_clamp_on=LAST),
    "participant": long().drop(columns="trial").assign(code_name=long().subject).drop(columns="subject"),
    "excluded": long().assign(outlier=long().hand_angle.isna()).fillna({"hand_angle": 170}),
    "valid": long().assign(is_valid=long().hand_angle.notna() * 1).fillna({"hand_angle": 170}),
}


@pytest.mark.parametrize("role", OMISSIONS)
def test_an_unknown_column_that_would_change_the_result_is_asked_about(role):
    content, name = csv(OMISSIONS[role]), OMISSIONS[role].columns[-1]
    assert_clean(answering(partial(read, content))[0])
    assert_clean(read(content, columns={name: role}))
    assert name in read(content, columns={name: "ignore"}).notes[0]


def test_words_for_clamps_add_to_a_column_of_visibility():
    content = csv(OMISSIONS["feedback"].assign(fb_visible=[0, 1, 1, 1, 1, 1] * 2))
    with pytest.raises(Question, match="kind: Error clamp=clamp"):
        read(content)
    assert read(content, columns={"kind": "clamp"}).recordings[0].lane.sequence == (
        arm(0, 1, feedback="none"), arm(0, 1), *SEQUENCE[1:],
    )  # fmt: skip


def test_a_caption_names_no_participant():
    data = read(csv(pd.read_csv(io.StringIO(WIDE)).assign(p3_smith=np.nan, jones="x")))
    assert "p3_smith" in " ".join(data.notes)
    caption = content_of(data, ".txt").decode()
    assert "1 participant left out" in caption
    assert "smith" not in caption
    assert "jones" not in caption


def test_conditions_sessions_and_hidden_cursors_are_asked_about():
    table = long().assign(condition=["young"] * 6 + ["old"] * 6, session=[1, 1, 1, 2, 2, 2] * 2, online_fb=[0, 1] * 6)
    answers = {"condition": "group", "session": "day", "online_fb": "feedback"}
    with pytest.raises(InputError, match=f"columns={json.dumps(answers)}"):
        reachlab.read_data(table)
    data = reachlab.read_data(table, columns=answers)
    assert data.groups == ["young", "old"]
    assert data.recordings[0].lane.sequence[2:4] == (arm(30, 1, feedback="none"), Day())


@pytest.mark.parametrize("filler", [0, -99])
def test_a_filler_among_measured_angles_is_asked_about(filler):
    table = reachlab.cohort(reachlab.load("rebound"), model="two_rate", participants=2)
    assert read(csv(table.round())).notes == ()
    table.loc[::20, "hand_angle"] = filler
    with pytest.raises(Question, match=f"17 values of the hand angle are exactly {filler}"):
        read(csv(table))
    assert [np.isnan(read(csv(table), missing_code=c).recordings[0].hand).sum() for c in (filler, "none")] == [17, 0]


def test_a_setting_among_the_participants_columns_is_none_of_them():
    hands = np.random.default_rng(0).normal(-20, 3, (30, 4))
    table = pd.DataFrame(hands, columns=["AB", "CD", "HA", "GH"]).assign(rotation=30, gain=1, StDev=3.5)
    assert read(csv(table)).participants == ["AB", "CD", "HA", "GH"]


def test_days_follow_their_numbers_and_a_baseline_the_files_trial_numbers():
    days = long().assign(day=(["Day 9"] * 3 + ["Day 10"] * 3) * 2, trial=[1, 2, 3] * 4)
    np.testing.assert_allclose(read(csv(days[::-1])).recordings[0].hand, HAND[::-1])
    late = read(csv(long().assign(trial=lambda t: t.trial + 10)), baseline=(11, 12))
    np.testing.assert_allclose(late.recordings[0].hand, read(WIDE, baseline=(1, 2)).recordings[0].hand)


def test_phases_in_words_give_the_blocks_of_the_lane_to_build():
    with pytest.raises(NoSchedule) as refusal:
        read(WIDE.replace("\n0,", "\nbaseline,").replace("\n30,", "\nrotated,").replace("\nNA,", "\nclamp,"))
    assert refusal.value.blocks == (2, 3, 1)


def test_other_answers():
    assert read(DOUBTS["duplicates"][0], duplicates="mean").recordings[0].hand[0, 3] == (50 - 12.5) / 2
    assert [each.mean[4] for each in read(DOUBTS["mirrored"][0], mirrored="keep").recordings] == [-20.5, 22.5]
    assert read(DOUBTS["sign"][0], sign="keep").recordings[0].hand[0, 4] == 20.5
    assert read(WIDE, columns={"P2": "ignore"}).participants == ["p1"]


def test_python_names_its_own_keyword():
    with pytest.raises(InputError, match="clamp_code=360"):
        reachlab.read_data(long().fillna({"rotation": 360}))


def test_baseline_outliers_and_cycles():
    np.testing.assert_allclose(read(WIDE, baseline=(1, 2)).recordings[0].hand, np.array(HAND) - [[0.125], [-0.5]])
    data = read(WIDE, cycle=2)
    np.testing.assert_allclose(data.recordings[0].hand, [[0.125, -8.5, -20.5, -14.5], [-0.5, -11, -22.5, -16.5]])
    assert [block.steps for block in data.recordings[0].lane.sequence] == [1, 2, 1]
    assert "2 of them cut short" in data.notes[-1]

    table = pd.DataFrame({f"p{n}": [n % 2, -9 - n % 3] for n in range(12)}).assign(rotation=30)
    table.loc[1, "p4"] = -170
    data = read(csv(table), outliers=3)
    assert np.argwhere(np.isnan(data.recordings[0].hand)).tolist() == [[4, 1]]
    assert data.notes[-1] == "Values past 3 SD of their trial were dropped (1 value)."


def bomb():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("[Content_Types].xml", "")
        archive.writestr("xl/worksheets/sheet1.xml", bytes(MAX_BYTES + 1))
    return buffer.getvalue()


REFUSED = {
    "empty": lambda: " \n\n",
    "no rows": lambda: "rotation,p1\n",
    "not a table": lambda: b"\x89PNG\r\n\x1a\n\0\0",
    "damaged": lambda: workbook(a=long())[:900],
    "is not a MATLAB file": lambda: FORMS["MATLAB"][:336] + b"\xff\x01" + FORMS["MATLAB"][338:],  # crashes SciPy
    "larger than 250 MB": lambda: bytes(MAX_BYTES + 1),
    "unpacks to more": bomb,
    "10,000 columns": lambda: "1," * 20_000,
    "the limits are 100,000 trials": lambda: "trial,rotation,p1\n1,0,9\n90000000,0,9\n",
    '"oops" in row 3 of column "p1"': lambda: WIDE.replace("-4.5", "oops"),
    r'"\(1.25\)" in row 2': lambda: WIDE.replace("-1.25", "(1.25)").replace("-4.5", "(4)").replace("-12.5", "(2)"),
    "more cells than the header": lambda: WIDE.replace("-4.5", "-4,5"),
    "uneven": lambda: WIDE + "0,1,2\n" * 100 + "0,1,5,2\n",
    r"--schedule STUDY \(a study whose lane has 6": lambda: csv(long().drop(columns="rotation")),
    "could each be the rotation": lambda: csv(long().assign(distortion=1)),
    "--column NAME=hand": lambda: csv(long().assign(hand_angle="left")),
    "is in cm": lambda: csv(long().rename(columns={"hand_angle": "reach deviation (cm)"})),
    "not one of wrist, arm": lambda: csv(long().assign(effector="foot")),
}


@pytest.mark.parametrize("cause", cases(REFUSED))
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(InputError, match=cause):
        read(REFUSED[cause]())


def test_a_given_schedule_must_be_as_long_as_the_data():
    with pytest.raises(InputError, match="6 trials, but the study's lanes have 9 steps"):
        read(WIDE, Study(groups=(Group(name="a", sequence=(arm(30, 9),)),)))


def read_or_refuse(content, **options):
    try:
        data = read(content, **options)
    except InputError as error:
        assert len(str(error)) > 10
        return
    for each in getattr(data, "recordings", ()):
        assert each.hand.shape == (len(each.participants), each.lane.steps)
        assert not np.isinf(each.hand).any()


NAMES = ["rotation", "hand", "p1", "p2", "subject", "group", "trial", "day", "clamp", "feedback", "effector"]
NAMES += ["break_before", "rest_minutes", "flashes_cm", "reach", "endpoint_cm", ""]
CELLS = ["0", "1", "2", "3", "30", "-30", "-7.5", "360", "1e999", "NA", "", "arm", "none", "true", '"', "é", "1,5"]
OPTIONS = {"clamp_code": 360, "duplicates": "mean", "units": "degrees", "sign": "keep", "mirrored": "flip"}


@given(st.data())
def test_any_table_gives_data_or_a_refusal(data):
    names = ["rotation", *data.draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=5))]
    cell = st.sampled_from(data.draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=5)))
    rows = data.draw(st.lists(st.lists(cell, min_size=len(names), max_size=len(names)), max_size=8))
    more = data.draw(st.sampled_from([{}, {"baseline": (1, 2)}, {"outliers": 1}, {"cycle": 2}]))
    read_or_refuse("\n".join(map(",".join, [names, *rows])), **OPTIONS, **more)


DAMAGE = st.tuples(st.integers(0, 10**6), st.integers(0, 9), st.binary(max_size=4))


def damaged(content, place, cut, put):
    place %= len(content)
    return content[:place] + put + content[place + cut :]


@given(st.sampled_from([form for form in FORMS.values() if isinstance(form, str)]), DAMAGE)
def test_a_damaged_text_gives_data_or_a_refusal(text, damage):
    read_or_refuse(damaged(text.encode(), *damage))


@pytest.mark.slow
@settings(max_examples=8)
@given(st.sampled_from([name for name, form in FORMS.items() if isinstance(form, bytes)]), DAMAGE)
def test_a_damaged_workbook_or_matlab_file_gives_data_or_a_refusal(name, damage):
    read_or_refuse(damaged(FORMS[name], *damage))


def test_a_direction_column_is_asked_about_and_gives_the_sign():
    table = csv(long().assign(way=(["none", "none", "CCW", "CCW", "CW", "none"]) * 2).replace("none", np.nan))
    with pytest.raises(Question, match="--column way=direction"):
        read(table)
    (recording,) = read(table, columns={"way": "direction"}).recordings
    assert recording.schedule.steps["rotation"].tolist() == [0, 0, 30, 30, -30, 0]


def test_initials_that_look_like_a_summary_are_asked_about():
    table = csv(pd.read_csv(io.StringIO(WIDE)).set_axis(["rotation", "AB", "CD"], axis=1).assign(SD=lambda t: t.AB))
    with pytest.raises(Question, match="--column SD=hand"):
        read(table)
    assert read(table, columns={"SD": "hand"}).participants == ["AB", "CD", "SD"]
    assert_clean(read(table, columns={"SD": "ignore"}))


def test_a_closing_row_of_means_is_refused():
    with pytest.raises(InputError, match="row 7 holds the means"):
        read(WIDE + ",{:.1f},{:.1f}\n".format(*np.nanmean(HAND, axis=1)))


def test_dropped_rows_without_trial_numbers_are_asked_about():
    table = csv(long().dropna(subset="hand_angle").drop(columns="trial"))
    with pytest.raises(Question, match="a dropped one would shift the rest"):
        read(table)
    hands = {each.participants: each.hand[0] for each in read(table, duplicates="order").recordings}
    np.testing.assert_equal(hands, {("p1",): HAND[0], ("p2",): np.delete(HAND[1], 1)})


def test_a_mistyped_participant_is_named():
    table = reachlab.cohort(reachlab.load("rebound"), model="two_rate", participants=3).astype({"subject": str})
    table.loc[40, "subject"] = "l0"
    with pytest.raises(InputError, match='l0" has 1 row, where most participants have 16'):
        reachlab.read_data(table)
