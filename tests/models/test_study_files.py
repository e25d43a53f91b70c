"""Study files and links: every input gives a study, or a refusal that names the place and the cause."""

import json
import random
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reachlab
from reachlab import Group, InputError, Repeat
from reachlab.models.presets import PRESETS
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study import files, links
from reachlab.models.study.edits.places import get
from reachlab.models.study.embedding import pack
from reachlab.models.trials.schedule import schedule_of
from strategies import studies
from support import ROOT, peak_memory

BLOCK = {"kind": "block", "effector": "wrist", "rotation": 30, "steps": 33}


def read(document):
    return files.read(json.dumps(document).encode())


def with_items(*items):
    return {"format": 1, "groups": [{"name": "g", "sequence": items}]}


def nested(depth, times=2, inner=BLOCK):
    return {"kind": "repeat", "times": times, "sequence": [nested(depth - 1, times, inner)]} if depth else inner


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (
            with_items(BLOCK, BLOCK, BLOCK | {"effector": "wirst"}),
            'groups[0].sequence[2].effector: "wirst" is not one of wrist, arm',
        ),
        (with_items(BLOCK | {"step": 3}), "groups[0].sequence[0].step: unknown key; the keys here are kind, effector"),
        (with_items(BLOCK | {"steps": 2.5}), "groups[0].sequence[0].steps: 2.5 is not a whole number"),
        (with_items(BLOCK | {"steps": True}), "groups[0].sequence[0].steps: true is not a number"),
        (with_items(BLOCK | {"steps": "1,000"}), 'groups[0].sequence[0].steps: "1,000" is ambiguous'),
        (with_items(BLOCK | {"rotation": float("nan")}), "groups[0].sequence[0].rotation: NaN is out of range"),
        (with_items(BLOCK | {"clamp": 5}), 'groups[0].sequence[0].clamp: has no effect unless "feedback" is "clamp"'),
        (with_items({"kind": "nap"}), 'groups[0].sequence[0].kind: "nap" is not one of block, rest, day, repeat'),
        (with_items({"kind": "block"}), "groups[0].sequence[0].steps: missing"),
        (with_items(nested(5)), "groups[0].sequence[0]: repeats nest more than 4 deep"),
        (with_items(nested(2, 100)), "groups[0].sequence: 330,000 steps after repeats; the limit is 100,000"),
        (with_items(nested(4, 100_000, {"kind": "day"})), "groups[0].sequence: 100,000,000,000,000,000,000 items"),
        (
            {"format": 1, "groups": [{"name": "a"}, {"name": "a"}]},
            'groups[1].name: "a" is already the name of groups[0]',
        ),
        ({"format": 1, "groups": [{"name": str(n)} for n in range(51)]}, "groups: too many; the limit is 50"),
        (
            {"format": 1, "groups": [{"name": str(n), "sequence": [BLOCK | {"steps": 100_000}]} for n in range(11)]},
            "groups: 1,100,000 steps in all",
        ),
        ({"format": 1, "models": [{"name": "kalmann"}]}, 'models[0].name: "kalmann" is not one of kalman, delta'),
        ({"format": 1, "models": [{"name": "delta"}] * 2}, 'models[1].label: "delta" is already the label'),
        (
            {"format": 1, "models": [{"name": "kalman", "parameters": {"retention": 2}}]},
            "models[0].parameters.retention: 2 is out of range; give 0 to 1",
        ),
        (
            {"format": 1, "models": [{"name": "kalman", "parameters": {"rate": 2}}]},
            "models[0].parameters.rate: unknown parameter",
        ),
        ({"format": 1, "observer": {"switch_rate": -1}}, "observer.switch_rate: -1 is out of range"),
        ({"format": 2, "news": 1}, "format: 2 is newer than this reachlab reads (1); upgrade reachlab"),
        ([], "format: missing"),
    ],
)
def test_a_mistake_is_named_with_its_place(document, message):
    with pytest.raises(InputError) as refusal:
        read(document)
    assert str(refusal.value).startswith(message)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b'{"format": 1,}', "line 1, column 1"),
        (b"\xff\xd8\xff\xe0 JFIF", "not UTF-8"),
        (b"[" * 100_000, "nests too deeply"),
        (b'{"format": 1, "seed": 1, "Seed": 2}', "given twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_study_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        files.read(content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_type_it_is_the_clean_file(encoding):
    typed = with_items({"Kind": "Block", "effector": " WRIST", "rotation": "−7,5°", "steps": 33.0})
    assert files.read(json.dumps(typed, ensure_ascii=False).encode(encoding)) == read(
        with_items(BLOCK | {"rotation": -7.5})
    )


def test_a_saved_file_spells_out_every_parameter():
    (model,) = json.loads(files.write(read({"format": 1})))["models"]
    assert list(model["parameters"]) == [p.name for p in reachlab.Model(name="kalman").learner.parameters]


@given(studies())
def test_files_and_links_give_back_the_study(study):
    assert files.read(files.write(study).encode()) == study == links.decode(links.encode(study))


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_survives_saving(name):
    assert files.read(files.write(reachlab.load(name)).encode()) == reachlab.load(name)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["kind", "name", "x"]), inner),
    max_leaves=4,
)


@pytest.mark.slow
@given(st.lists(ANY_JSON, min_size=10, max_size=10), st.randoms(use_true_random=False))
def test_any_value_anywhere_gives_a_study_or_a_refusal(values, chance):
    text = (ROOT / "tests/format-1/study.json").read_text()
    everywhere = list(places(json.loads(text)))[1:]
    for value in values:
        document, (*path, key) = json.loads(text), chance.choice(everywhere)
        get(document, path)[key] = value
        try:
            study = read(document)
        except InputError:
            continue
        assert files.read(study.model_dump_json().encode()) == study


@given(st.data())
def test_a_cut_link_is_refused_and_a_mangled_one_is_never_another_study(data):
    study = reachlab.load("example")
    link = links.encode(study)
    at = data.draw(st.integers(0, len(link) - 1))
    with pytest.raises(InputError, match="cut off"):
        links.decode(link[:at])
    with suppress(InputError):
        assert links.decode(link[:at] + data.draw(st.text(max_size=3)) + link[at + 1 :]) == study


def test_a_link_that_unpacks_past_the_limit_is_refused_within_bounded_memory():
    link = "1." + pack(b" " * 200_000_000)

    def refused():
        with pytest.raises(InputError, match="unpacks to more than 20 MB"):
            links.decode(link)

    assert peak_memory(refused) < 60e6


@pytest.mark.slow
def test_memory_grows_in_proportion_up_to_the_limit_of_steps():
    def peak(steps):
        study = read(
            {"format": 1, "groups": [{"name": str(n), "sequence": [BLOCK | {"steps": steps}]} for n in range(10)]}
        )
        assert len(reachlab.run(study)) == 10 * steps
        return peak_memory(lambda: reachlab.run(study))

    assert peak(100_000) < 11 * peak(10_000)


def test_format_1_still_opens_whole():
    folder = ROOT / "tests/format-1"
    study, saved = reachlab.load(folder / "study.json"), json.loads((folder / "study.json").read_text())
    now = study.document()
    for place in places(saved):
        if not isinstance(value := get(saved, place), dict | list):
            assert get(now, place) == value
    assert links.decode((folder / "link.txt").read_text().strip()) == study


def test_a_shuffle_sorts_each_pass_by_pythons_guaranteed_stream():
    items = [wrist(rotation, 1) for rotation in (10, 20, 30)]
    group = Group(name="g", sequence=[Repeat(times=4, shuffle=True, seed=7, sequence=items)])
    draw = random.Random(7).random
    expected = [10 * (1 + index) for _ in range(4) for index in np.argsort([draw(), draw(), draw()])]
    assert schedule_of(group).steps["rotation"].tolist() == expected


def test_a_ramp_runs_from_its_first_step_to_its_last():
    group = Group(name="g", sequence=[arm(0, 4, rotation_to=30), arm(5, 1, rotation_to=9)])
    assert schedule_of(group).steps["rotation"].tolist() == [0, 10, 20, 30, 5]
