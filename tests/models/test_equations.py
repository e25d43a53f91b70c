"""Typed equations: their numbers, their refusals, and their travels."""

import json
import runpy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import reachlab
from reachlab import Day, Flash, Group, InputError, Model, Rest, Study, simulate
from reachlab.components.cli import main
from reachlab.models.learners import LEARNERS
from reachlab.models.learners.equations.functions import only_decays
from reachlab.models.learners.equations.parsing import LineError, equations_in
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study import files, links
from reachlab.models.study.edits.equations import retyped, settings_of, typed_copy, with_range, with_typed_value
from reachlab.models.study.edits.learners import with_own_value, with_typed_hidden
from reachlab.models.study.looks import is_hidden
from reachlab.models.trials.schedule import schedule_of

TWO_RATES = "prediction = slow + fast\nslow <- As*slow + Bs*error\nfast <- Af*fast + Bf*error"
VALUES = {"As": 0.992, "Bs": 0.02, "Af": 0.59, "Bf": 0.21}
LANE = Group(
    name="g",
    sequence=(
        wrist(30, 20, targets=[0, 40]),
        Rest(minutes=1.5),
        arm(-10, 5, feedback="flashes", flashes=[Flash(at_cm=6)]),
        arm(0, 5, feedback="none", aim=False),
        Day(),
        arm(0, 8, feedback="clamp", clamp=7, cue=2),
    ),
)


def typed(text, **parameters):
    return Model(name="equations", equations=text, parameters=parameters)


def value_of(expression, **parameters):
    return simulate(Group(name="g", sequence=(arm(0, 1),)), typed(f"prediction = {expression}", **parameters))[
        "prediction"
    ][0]


@pytest.mark.parametrize("more", [{}, {"rest_steps": 2.7, "width": 38}])
def test_a_typed_two_rate_model_is_two_rate(more):
    mine, theirs = simulate(LANE, typed(TWO_RATES, **VALUES), **more), simulate(LANE, "two_rate", **more)
    for name in ("error", "prediction", "slow", "fast"):
        assert_allclose(mine[name], theirs[name], rtol=0, atol=1e-12)


COPIED = [Model(name=name) for name, learner in LEARNERS.items() if learner.equations]
COPIED += [
    Model(name="two_rate", parameters={"slow_per_effector": True}),
    Model(name="competition", parameters={"independent": True}),
]


@pytest.mark.parametrize("model", COPIED, ids=lambda model: model.name)
def test_a_copy_gives_the_numbers_of_its_original(model):
    model = Model(name=model.name, parameters=model.parameters | {"width": 30, "rest_steps": 2.5})
    assert_allclose(simulate(LANE, typed_copy(model))["prediction"], simulate(LANE, model)["prediction"], atol=1e-12)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("2 + 3*4", 14), ("-2^2", -4), ("2**3^2/8", 64), ("2^-1", 0.5), ("7 − 2 × 3", 1), ("1e1 - .5 - 1.", 8.5),
        ("8/4/2", 1), ("(1 < 2) + (2 <= 2) + (3 > 4) + (3 >= 4) + (1 == 1) + (1 != 1)", 3),
        ("1 if 0 else 2 if 1 else 3", 2), ("5 if 1 else 1/0", 5), ("abs(-3) * sign(-2)", -3),
        ("min(3, 1, 2) + max(4, 5)", 6), ("clip(9, -2, 2)", 2), ("log(exp(2)) + sqrt(9) + tanh(0)", 5),
        ("1/(1 + exp(1000))", 0), ("1 # + 1", 1),
    ],
)  # fmt: skip
def test_arithmetic(expression, expected):
    assert value_of(expression) == pytest.approx(expected)


def test_names_keep_their_case_and_may_be_greek_or_pythons_own():
    assert (
        value_of("A - a + lambda*η + size + __import__", A=0.9, a=0.4, η=0.5, size=0, __import__=0, **{"lambda": 1})
        == 1
    )


def test_every_line_sees_the_states_as_they_were_and_the_steps_inputs():
    text = "a <- b + 1\nb <- a\nprediction = 0\n"
    text += "sum = 1000*seen + 100*clamped + 10*aim + arm\nwhere = target + cue\ne = error"
    found = simulate(LANE, typed(text))
    assert_allclose(found["a"][:5], [0, 1, 1, 2, 2])
    assert_allclose(found["sum"][[0, 25, 30]], [1010, 1, 1111])
    assert_allclose(found["where"][[0, 1, 30]], [0, 40, 2])
    assert_allclose(found["e"][[0, 25, 30]], [30, 0, 7])


@pytest.mark.parametrize(
    ("update", "decays"),
    [
        ("A*x + B*error", True), ("x - x/T + B*clip(x, 0, 1)*error", True), ("(A if arm else B)*x + seen*x^2", True),
        ("A*x + 1", False), ("A*x + B*y", False), ("x*x", False), ("clip(x, -1, 1)", False), ("1/x", False),
        ("A*x + exp(error)", False), ("x if x > 1 else 0", False), ("x^2", False), ("x*(x < 3)", False),
    ],
)  # fmt: skip
def test_only_true_decay_takes_a_break_in_one_step(update, decays):
    assert only_decays(equations_in(f"prediction = x\nx <- {update}\ny <- y")) is decays


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("x <- x", 1, '"prediction = …" is missing'),
        ("q = 2*error\nprediction = q", 2, "cannot use the error"),
        ("prediction = q\nq = 1", 1, "defined below, on line 2"),
        ("prediction = x\nx = x + 1", 1, "defined below"),
        ("q = q + 1\nprediction = q", 1, 'write "q <- …"'),
        ("prediction = x\n\nx <- 1\nx <- 2", 4, "already updated on line 3"),
        ("prediction <- 1", 1, "not a state"),
        ("prediction = 1\nerror = 2", 2, "an input"),
        ("prediction = width", 1, "engine gives every learner"),
        ("prediction = rotation", 1, "part of the schedule"),
        ("prediction = seed", 1, "reachlab's own"),
        ("prediction = 2x", 1, 'operator is missing before "x"'),
        ("prediction = A(x + 1)", 1, '"A" is not a function'),
        ("prediction = sin(x)", 1, '"sin" is not a function'),
        ("prediction = exp", 1, "is a function"),
        ("prediction = clip(x, 1)", 1, "takes 3 values, not 2"),
        ("prediction = 0,5*x", 1, "write a decimal as 0.5"),
        ("prediction = min(x, 0,5)", 1, "write a decimal as 0.5"),
        ("prediction = x²", 1, "write a power as x^2"),
        ("prediction = (x", 1, "not closed"),
        ("prediction = x +", 1, 'missing after "+"'),
        ("prediction = 1 if x", 1, "a if condition else b"),
        ("prediction = 0 < x < 1", 1, "two things at a time"),
        ("prediction = a and b", 1, "multiply the two comparisons"),
        ("prediction = x.real", 1, '"." is not allowed'),
        ("prediction = x[0]", 1, '"[" is not allowed'),
        ("prediction = __import__('os')", 1, "not allowed"),
        ("prediction = 1; import os", 1, '";" is not allowed'),
        ("prediction = max(*x)", 1, "missing"),
        ("prediction = 1e999", 1, "too large"),
        ("import os", 1, 'write "name = …"'),
        ("prediction = 1\nglobal y", 2, "not a state"),
        ("prediction = " + "(" * 31 + "1" + ")" * 31, 1, "nests more than 30"),
        ("prediction = " + "-" * 3000 + "1", 1, "nests more than 30"),
        ("prediction = 1\n#" + "x" * 4000, 2, "longer than the limit"),
        ("".join(f"q{n} = 1\n" for n in range(41)), 41, "limit of 40"),
        ("prediction = 1\n" + "".join(f"q{n} = p{n}\n" for n in range(31)), 32, "limit of 30"),
    ],
)
def test_a_mistake_is_refused_by_line_and_cause(text, line, cause):
    with pytest.raises(LineError) as refusal:
        equations_in(text)
    assert refusal.value.line == line
    assert cause in refusal.value.problem


PIECES = (
    "x y A error seen 1 0 2.5 1e300 + - * / ^ ** ( ) , < >= == if else min clip exp log sqrt abs = <- # . \n é ² ' ["
)
_LEAVES = st.sampled_from(["x", "A", "error", "seen", "0", "2", "-1", "1e300"])
_FORMS = [
    "({} + {})",
    "{}*{}",
    "{}/{}",
    "({})^({})",
    "min({}, {})",
    "({} < {})",
    "(1 if {} else {})",
    "log({})*sqrt({})",
]
SOUND = st.recursive(_LEAVES, lambda inner: st.builds(str.format, st.sampled_from(_FORMS), inner, inner), max_leaves=12)


@pytest.mark.filterwarnings("ignore::reachlab.models.errors.RunawayWarning")
@given(
    st.lists(
        st.one_of(SOUND, st.text(), st.lists(st.sampled_from(PIECES.split(" "))).map(" ".join)),
        min_size=20,
        max_size=20,
    )
)
@pytest.mark.slow
def test_any_text_runs_to_finite_numbers_or_is_refused_by_its_line(texts):
    lane = Group(name="g", sequence=(arm(30, 3), arm(0, 1, feedback="none")))
    for text in texts:
        try:
            equations_in(text := f"prediction = x/100\nx <- {text}")
            result = simulate(lane, model := typed(text))
        except InputError as error:
            assert "line " in str(error)
            continue
        assert np.isfinite(result["prediction"]).all()
        rules = [rule for rule, _ in explanation(model, lane, 1)]
        assert rules[0] == "prediction = x / 100"
        assert rules[2].startswith("x ← ")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x <- x + 1/(3 - x + 0*error) * (3 - x)", "at step 4, x on line 2 divides by zero"),
        ("x <- clip(error/0, -1, 1)", "at step 1, x on line 2 divides by zero"),
        ("x <- 1 if log(-1) > 0 else 0", "at step 1, x on line 2 divides by zero, or takes the logarithm"),
        ("x <- exp(1000)", "at step 1, x on line 2 overflows"),
        ("x <- 1000*x + 2", "at step 6, prediction on line 1 overflows"),
    ],
)
def test_a_division_by_zero_or_an_overflow_names_its_step(line, message):
    with pytest.raises(InputError, match=message):
        simulate(LANE, typed(f"prediction = x\n{line}"))


def explanation(model, lane, step):
    steps, result = schedule_of(lane).steps, simulate(lane, model)
    at = model.parameters | {key: steps[step][key] for key in steps.dtype.names}
    return model.learner.explain(at | {key: values[step] for key, values in result.items()})


def test_the_explanation_has_each_rule_with_its_numbers():
    model = typed("prediction = x\nx <- A*x + B*(error - x)/2", A=0.5, B=0.2)
    assert explanation(model, Group(name="g", sequence=(arm(-30, 2),)), 1) == [
        ("prediction = x", "−3.0"),
        ("e = r − prediction", "−30.0 + 3.0 = −27.0°"),
        ("x ← A·x + B·(e − x) / 2", "0.5 × (−3.0) + 0.2 × (−27.0 − (−3.0)) / 2 = −3.9"),
    ]


def test_a_range_is_0_to_1_unless_given_or_too_small_for_the_value():
    model = Model(
        name="equations", equations="prediction = a*b*c*d", parameters={"b": 17.6, "c": -3}, ranges={"d": [2, 4]}
    )
    assert [each.span for each in model.learner.parameters[:4]] == [(0, 1), (0, 50), (-5, 5), (2, 4)]
    assert (model.parameters["a"], model.parameters["d"]) == (0.5, 3)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"name": "equations"}, r"models\[0\].equations: give them as text"),
        ({"name": "equations", "equations": "prediction = 1 +"}, r"models\[0\].equations: line 1"),
        ({"name": "kalman", "equations": "prediction = 1"}, "has no effect unless"),
        ({"name": "equations", "equations": "prediction = A", "parameters": {"a": 1}}, "unknown parameter"),
        ({"name": "equations", "equations": "prediction = A", "ranges": {"B": [0, 1]}}, "unknown parameter"),
        ({"name": "equations", "equations": "prediction = A", "ranges": {"A": [1, 1]}}, "lower end and then a higher"),
        ({"name": "equations", "equations": "prediction = A", "parameters": {"A": "x"}}, "not a number"),
    ],
)
def test_a_mistake_in_a_file_names_its_place(model, message):
    with pytest.raises(InputError, match=message):
        files.read(json.dumps({"format": 1, "models": [model]}).encode())


@pytest.mark.slow
def test_equations_travel_in_files_links_figures_and_scripts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = typed("prediction = X # '''<b>\nX <- A*X + a*clip(error, -L, L)", A=0.9, a=0.2, L=6)
    reachlab.save(study := Study(groups=(LANE,), models=(model,)), "study.json")
    assert reachlab.load("study.json") == links.decode(links.encode(study)) == study
    main(["figure", "study.json", "-o", "figure.svg"])
    main(["figure", "study.json", "-o", "script.py"])
    assert reachlab.load("figure.svg").models == runpy.run_path("script.py")["study"].models == (model,)


@pytest.mark.slow
def test_typed_learners_sweep_and_fit_like_any():
    study = Study(groups=reachlab.load("rebound").groups, models=(typed(TWO_RATES, **VALUES), Model(name="two_rate")))
    mine = reachlab.sweep(study, "Bf=0.1:0.5:3", model="equations", measure="early_error")
    theirs = reachlab.sweep(study, "fast_rate=0.1:0.5:3", model="two_rate", measure="early_error")
    assert_allclose(mine.early_error, theirs.early_error)
    first, second = reachlab.fit(reachlab.cohort(study, model="two_rate"), study.models, folds=0).fits
    assert first.mse == pytest.approx(second.mse, rel=1e-6)


def test_a_sweep_leaves_out_the_cells_that_are_undefined():
    study = Study(groups=(LANE,), models=(typed("prediction = x\nx <- 0.9*x + 0.01*error/T"),))
    found = reachlab.sweep(study, measure="late_error", block=1, T=[0, 0.5, 1]).late_error
    assert list(found.isna()) == [True, False, False]


def test_a_value_its_range_and_a_groups_own_outlast_a_rename_and_a_moment_of_absence():
    model = with_range(typed("prediction = x\nx <- A*x + L*error", A=0.9, L=6), "L", 2, 9)
    study = with_own_value(Study(groups=(LANE,), models=(model,)), 0, model, "L", 12)
    renamed = retyped(study, 0, "prediction = x\nx <- A*x + Limit*error", {})
    expected = {"value": 6, "range": (0, 20), "groups": {LANE.name: 12}}
    assert settings_of(renamed, renamed.models[0])["Limit"] == expected
    earlier = json.loads(json.dumps(settings_of(study, study.models[0])))
    assert retyped(retyped(study, 0, "prediction = 0", {}), 0, model.equations, earlier) == study


def test_a_value_outside_a_typed_range_is_told_how_to_widen_it():
    study = Study(groups=(LANE,), models=(typed("prediction = x\nx <- x + error/T"),))
    with pytest.raises(InputError, match=r'T: 3.0 is out of range; give 0 to 1, or widen its range, .* "ranges"'):
        reachlab.sweep(study, T=[1, 3])


def test_a_caption_states_the_equations(tmp_path):
    model = typed("prediction = x  # a remark\nx <- A*x + B*error^2\nglobal x", A=0.9, B=0)
    reachlab.save(Study(groups=(LANE,), models=(model,)), tmp_path / "study.json")
    main(["figure", str(tmp_path / "study.json"), "-o", str(tmp_path / "caption.txt")])
    caption = (tmp_path / "caption.txt").read_text("utf-8-sig")
    assert "curves of the model “Your learner”." in caption
    assert "Your learner (prediction = x; x ← A·x + B·error²; global x): B = 0" in caption


def test_a_narrower_range_takes_the_value_along_and_a_larger_value_widens_it():
    model = with_range(typed("prediction = A", A=0.9), "A", "−1", "0,5")
    assert (model.ranges["A"], model.parameters["A"]) == ((-1, 0.5), 0.5)
    assert with_typed_value(model, "A", "3").ranges["A"] == (-1, 5)


@pytest.mark.parametrize(
    ("update", "in_degrees"),
    [
        ("B*clip(error, -L, L)", True),
        ("B*error*(abs(error) < L)", True),
        ("B*tanh(error/L)", True),
        ("B*error + L*sign(error)", False),
        ("min(B, L)*error", False),
    ],
)
def test_a_new_size_of_error_starts_in_degrees(update, in_degrees):
    study = reachlab.Study(models=(typed("prediction = x\nx <- x + B*error"),))
    (model,) = retyped(study, 0, f"prediction = x\nx <- x + {update}", {}).models
    assert (model.ranges, model.parameters["L"]) == (({"L": (0, 60)}, 10) if in_degrees else ({}, 0.5))


def test_a_new_time_constant_starts_in_seconds():
    study = reachlab.Study(models=(typed("prediction = x\nx <- x + B*error"),))
    (model,) = retyped(study, 0, "input dt\nprediction = x\nx <- (x + B*error) * exp(-dt/tau)", {}).models
    assert (model.ranges, model.parameters["tau"]) == ({"tau": (1, 120)}, 20)


def test_the_micro_sign_and_mu_are_one_letter_in_a_name():
    model = typed("prediction = x\nx <- (1 - \u00b5)*x + \u03bc*error", **{"\u00b5": 0.2})
    expected = simulate(LANE, typed("prediction = x\nx <- (1 - B)*x + B*error", B=0.2))
    assert_allclose(simulate(LANE, model)["prediction"], expected["prediction"])


@pytest.mark.parametrize(
    "part",
    [
        {"name": "\ud800"},
        {"\ud800": 1},
        {"groups": [{"name": "a\ud800"}]},
        {"groups": [{"name": "a", "sequence": [{"kind": "\ud800"}]}]},
        {"models": [{"name": "\ud800"}]},
        {"models": [{"name": "pea", "label": "\udc00"}]},
        {"models": [{"name": "pea", "parameters": {"\ud800": 1}}]},
        {"view": {"hidden_groups": ["\ud800"]}},
    ],
)
def test_half_a_surrogate_pair_is_refused_in_words_that_can_be_printed(part):
    with pytest.raises(InputError) as refusal:
        files.read(json.dumps({"format": 1, **part}).encode())
    assert b"\\ud" in str(refusal.value).encode()


def test_typed_learners_come_along_hidden_into_a_study_that_replaces_theirs():
    mine = typed(TWO_RATES, **VALUES)
    study = with_typed_hidden(Study(models=(typed("prediction = 0"),)), Study(models=(Model(name="pea"), mine)))
    assert [(model.label, model.parameters) for model in study.models[1:]] == [("equations 2", mine.parameters)]
    assert [is_hidden(study.view, model.label) for model in study.models] == [False, True]
