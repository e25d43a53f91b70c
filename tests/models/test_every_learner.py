"""What must hold for every registered learner. A new one is tested here without a line being added."""

import re
from functools import cache
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from reachlab import Day, Flash, Group, Model, Repeat, Rest, Study, run, simulate
from reachlab.models.learners import LEARNERS
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study.edits.learners import in_effect
from reachlab.models.study.values import batch_of
from reachlab.models.trials.engine import Engine
from reachlab.models.trials.schedule import schedule_of
from support import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::reachlab.models.errors.RunawayWarning")


def everything(sign=1):
    """Each kind of item and of feedback."""
    return Group(
        name="everything",
        sequence=(
            wrist(30 * sign, 10),
            Rest(minutes=2),
            arm(0, 8, rotation_to=-20 * sign),
            arm(10 * sign, 3, feedback="none"),
            Day(),
            wrist(30 * sign, 4, feedback="flashes", flashes=[Flash(at_cm=5)]),
            wrist(30 * sign, 1, feedback="flashes"),
            Repeat(times=2, shuffle=True, sequence=(arm(0, 2, feedback="clamp", clamp=5 * sign), wrist(0, 2))),
            wrist(0, 3, feedback="clamp"),
            arm(15 * sign, 6, targets=[20 * sign, -60 * sign, 170 * sign], aim=False, cue=1),
        ),
    )


@cache
def documented_example():
    names = {"__name__": "example"}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/adding-a-learner.md").read_text("utf-8"), re.S)[1], names)
    return names["LEARNER"]


@pytest.fixture(params=[*LEARNERS, "the docs' example"])
def learner(request, monkeypatch):
    found = LEARNERS.get(request.param) or documented_example()
    monkeypatch.setitem(LEARNERS, found.name, found)
    return found


def quick(learner, runs=2, particles=20):
    return {"runs": runs, "particles": particles} if learner.samples else {}


def noise_allowed(learner):
    """In degrees, for the mean of 60 runs of a learner that samples."""
    return 1.0 if learner.samples else 1e-9


def test_flipping_every_sign_mirrors_the_result(learner):
    one, other = (simulate(everything(sign), learner.name, **quick(learner, 60, 100)) for sign in (1, -1))
    assert np.abs(one["prediction"]).max() > 5
    for name in ("error", "prediction"):
        assert_allclose(one[name], -other[name], atol=noise_allowed(learner))


def test_with_a_width_the_mirror_image_has_mirrored_targets(learner):
    if learner.samples:
        assert "width" not in Model(name=learner.name).parameters
        return
    one, other = (simulate(everything(sign), learner.name, width=35)["prediction"] for sign in (1, -1))
    assert_allclose(one, -other, atol=1e-9)
    assert np.abs(one - simulate(everything(), learner.name)["prediction"]).max() > 0.1


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, learner in LEARNERS.items() if not learner.samples])
@pytest.mark.parametrize("width", [None, 35])
def test_the_compiled_loop_gives_the_numbers_of_the_plain_one(name, width):
    model, schedule = Model(name=name, parameters={"width": width, "rest_steps": 1.3}), schedule_of(everything())
    results = []
    for compiled in (False, True):
        engine = Engine(model.learner)
        loop = engine.directed if width else engine.plain
        loop.uncompilable = not compiled
        if compiled:
            loop.compile()
        results.append(np.empty((len(model.learner.outputs), 1, len(schedule))))
        engine.run(schedule, batch_of(model, {}).reshape(1), results[-1])
        assert loop.ready == compiled
    assert_allclose(*results, rtol=1e-12, atol=1e-12)


def test_a_batch_equals_its_single_runs(learner):
    first, second = [parameter for parameter in learner.parameters if parameter.fitted][:2]
    rows, columns = np.linspace(*first.span, 3), np.linspace(*second.span, 2)
    batch = simulate(everything(), learner.name, **quick(learner), **{first.name: rows[:, None], second.name: columns})
    assert np.ptp(batch["prediction"], axis=0).any()
    assert np.ptp(batch["prediction"], axis=1).any()
    for i, j in product(range(3), range(2)):
        single = simulate(
            everything(), learner.name, **quick(learner), **{first.name: rows[i], second.name: columns[j]}
        )
        for name in learner.outputs:
            assert_array_equal(batch[name][i, j], single[name])


def test_no_feedback_teaches_nothing(learner):
    blind = Group(name="blind", sequence=(wrist(30, 20, feedback="none"), arm(-45, 20, feedback="flashes")))
    result = simulate(blind, learner.name, **quick(learner, 60))
    assert_allclose(result["prediction"], 0, atol=noise_allowed(learner))
    assert_allclose(result["error"], schedule_of(blind).steps["rotation"] - result["prediction"])
    for signal in learner.signals:
        assert signal.panel != "gain" or not result[signal.name].any()


def test_an_unseen_rotation_leaves_no_trace(learner):
    def after(unseen):
        group = Group(name="g", sequence=(arm(30, 10), arm(unseen, 5, feedback="none"), arm(30, 5)))
        return simulate(group, learner.name, **quick(learner))["prediction"]

    assert_array_equal(after(-90), after(45))


def test_a_prediction_comes_before_its_feedback(learner):
    def ending(last):
        return simulate(Group(name="g", sequence=(arm(30, 10), arm(last, 2))), learner.name, **quick(learner))

    one, other = ending(30)["prediction"], ending(-30)["prediction"]
    assert_array_equal(one[:11], other[:11])
    assert one[11] > other[11]


def test_the_error_is_the_rotation_less_the_prediction_or_else_the_clamp(learner):
    steps, result = schedule_of(everything()).steps, simulate(everything(), learner.name, **quick(learner))
    expected = np.where(steps["clamped"], steps["clamp"], steps["rotation"] - result["prediction"])
    assert_allclose(result["error"], expected, atol=1e-12)


def test_a_flash_teaches_less_than_full_feedback(learner):
    def learned(**feedback):
        group = Group(name="g", sequence=(arm(3, 3, **feedback),))
        return simulate(group, learner.name, **quick(learner, 60))["prediction"][-1]

    assert 0 < learned(feedback="flashes", flashes=[Flash(at_cm=6)]) < learned()


def assert_finite(learner, result):
    occasional = {signal.name for signal in learner.signals if signal.occasional}
    for name, values in result.items():
        assert (~np.isinf(values) if name in occasional else np.isfinite(values)).all(), name


@pytest.mark.slow
def test_finite_at_each_bound(learner):
    long = 60 if learner.samples else 20_000
    extreme = (arm(180, long), wrist(-180, long), arm(0, long, feedback="clamp", clamp=180), *everything().sequence)
    group = Group(name="long", sequence=extreme)
    for parameter in learner.parameters:
        for bound in (parameter.low, parameter.high)[: 1 if parameter.name == "runs" else 2]:
            assert_finite(learner, simulate(group, learner.name, **quick(learner, 1) | {parameter.name: bound}))


@pytest.mark.slow
def test_finite_at_corners_of_the_fitted_bounds(learner):
    random = np.random.default_rng(0)
    corners = {p.name: random.choice([p.low, p.high], 64) for p in learner.parameters if p.fitted}
    group = Group(name="long", sequence=(arm(30, 50 if learner.samples else 5_000), *everything().sequence))
    result = simulate(group, learner.name, **quick(learner, 1), **corners)
    assert np.isfinite(result["error"]).all()


def test_an_empty_group_gives_empty_signals(learner):
    assert simulate(Group(name="empty"), learner.name, **quick(learner))["error"].shape == (0,)


def test_the_table_holds_what_simulate_gives(learner):
    model = Model(name=learner.name, parameters=quick(learner))
    table = run(Study(groups=(everything(),), models=(model,), seed=5))
    for name, values in simulate(everything(), model, seed=5).items():
        assert_array_equal(table[name], values) if name in table else assert_array_equal(np.nan_to_num(values), 0)
    assert_allclose(table.filter(like="posterior_").sum(axis=1), 1)


def test_each_panel_has_an_axis_and_each_step_an_explanation(learner):
    assert {signal.panel for signal in learner.signals} - {None} == set(learner.axes)
    model = Model(name=learner.name, parameters=quick(learner))
    steps, result = schedule_of(everything()).steps, simulate(everything(), model)
    for t, step in enumerate(steps):
        at = in_effect(model) | {key: step[key] for key in steps.dtype.names} | {k: v[t] for k, v in result.items()}
        numbers = " ".join(numbers for _, numbers in learner.explain(at))
        assert f"{result['error'][t]:z.1f}°".replace("-", "−") in numbers
        assert "nan" not in numbers
        assert "inf" not in numbers
