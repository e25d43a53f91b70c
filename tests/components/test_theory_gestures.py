"""Cautions and their remedies, Match, the table of findings and the plots at the cursor, without a browser."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

import reachlab
from pages import Page, elements
from reachlab import Block, Day, Group, Model, Rest, Study
from reachlab.components.pages.explore.sweep_figure import sweep_figure
from reachlab.components.pages.papers import finding_table
from reachlab.components.pages.plan.power_figures import power_figure, recovery_figure
from reachlab.components.pages.workbench.diagrams import probe_diagrams
from reachlab.models.explore.api import grid_of, sweeping
from reachlab.models.explore.grids import Sweep
from reachlab.models.papers import findings
from reachlab.models.study.edits.equations import typed_copy
from reachlab.models.study.edits.learners import matched_pair
from reachlab.models.study.edits.places import changed
from reachlab.models.trials.outcome import outcome_of

pytestmark = pytest.mark.filterwarnings("ignore::reachlab.RunawayWarning")


def arm(rotation=30, steps=12, **more):
    return Block(effector="arm", rotation=rotation, steps=steps, **more)


def typed(text, **parameters):
    return Model(name="equations", equations=text, parameters=parameters)


def study_of(model, *items, **more):
    models = (model if isinstance(model, Model) else Model(name=model),)
    return Study(groups=(Group(name="A", sequence=items),), models=models, **more)


PLAIN = typed("prediction = x\nx <- A*x + B*error", A=0.9, B=0.2)
LIGHT_COIN = Model(name="coin", parameters={"runs": 2, "particles": 10})


@pytest.mark.parametrize(
    ("model", "items", "subject"),
    [
        ("two_rate", (arm(), Rest(minutes=1440), arm()), "The rest has"),
        (PLAIN, (arm(), Rest(), arm()), "The rest has"),
        (Model(name="two_rate", parameters={"day_steps": 0}), (arm(), Day(), arm()), "The day break has"),
        (PLAIN, (arm(targets=(0, 90)),), "The targets have"),
        (LIGHT_COIN, (arm(targets=(0, 90)),), "The targets have"),
        (PLAIN, (arm(), arm(aim=False)), "“Do not aim” has"),
        (PLAIN, (arm(cue=1), arm(-30, cue=2)), "The cue has"),
        (typed("prediction = x\nx <- x + B*error"), (arm(), Rest(), arm()), "The rest has"),
    ],
)
def test_what_has_no_effect_is_said_and_the_remedy_ends_it(model, items, subject):
    page = Page(study_of(model, *items)).settled()
    assert page.caution == f"{subject} no effect on {page.study.selected_model.title}."
    assert page.click("remedy").reply["undoable"]
    assert page.settled().caution is None


@pytest.mark.parametrize(
    ("model", "items"),
    [
        (typed("prediction = x*(cue == 7)\nx <- x + B*error"), (arm(cue=7), arm(cue=2))),
        (typed("prediction = x*aim\nx <- x + B*error"), (arm(), arm(aim=False))),
        (typed("prediction = x + (target > 45)\nx <- x + B*error"), (arm(targets=(0, 90)),)),
        ("two_rate", (arm(0), Rest(), arm())),
        ("two_rate", (arm(0), arm(aim=False))),
    ],
)
def test_nothing_is_said_of_what_has_an_effect_or_comes_before_any_learning(model, items):
    assert Page(study_of(model, *items)).caution is None


@pytest.mark.parametrize(("minutes", "steps"), [(1, 5), (1440, 0.021)])
def test_the_remedy_for_a_rest_makes_it_no_longer_than_a_day(minutes, steps):
    page = Page(study_of("two_rate", arm(), Rest(minutes=minutes), arm())).click("remedy")
    assert page.study.selected_model.parameters["rest_steps"] == steps


def test_the_papers_groups_need_no_caution_until_they_or_the_learner_change():
    study = reachlab.load("krakauer-2006-exp3")
    assert Page(study).caution is None
    assert "The rest has" in Page(changed(study, models=(Model(name="two_rate"),))).caution
    assert "The rest has" in Page(study_of("kalman", arm(), Rest(), arm(), trials_per_step=8)).caution


def test_a_clamp_offers_a_panel_that_shows_what_is_learned():
    page = Page(study_of("two_rate", arm(0, feedback="clamp", clamp=5)))
    assert page.caution == "A clamped error does not show learning."
    assert "hand" in page.click("remedy").study.view.panels
    assert page.caution is None


def test_a_remedy_reaches_a_groups_own_value():
    group = Group(name="A", sequence=(arm(), Rest(), arm()), parameters={"two_rate": {"rest_steps": 0}})
    assert Page(Study(groups=(group,), models=(Model(name="two_rate"),))).click("remedy").caution is None


@pytest.mark.parametrize("model", [Model(name="two_rate"), typed_copy(Model(name="two_rate"))])
def test_defaults_for_single_trials_split_the_steps_and_keep_the_trials(model):
    page = Page(study_of(model, arm(), trials_per_step=8))
    assert page.caution == "A step is 8 trials, but the defaults are for single trials."
    page.click("remedy")
    assert (page.study.trials_per_step, page.study.groups[0].steps, page.caution) == (1, 96, None)


def test_defaults_for_cycles_are_said_until_the_values_are_the_users_own():
    page = Page(study_of("pea", arm()))
    assert page.caution == "A step is one trial, but the defaults are for cycles of 4."
    assert page.click("remedy").study.trials_per_step == 4
    own = Model(name="single_rate", parameters={"retention": 0.9, "rate": 0.5})
    assert [Page(study_of(each, arm(), trials_per_step=8)).caution for each in (own, PLAIN)] == [None, None]


def test_cautions_take_turns_and_can_be_dismissed():
    page = Page(study_of("pea", arm(), Rest(), arm()))
    assert "rest" in page.caution
    assert "cycles" in page.click("next-caution").caution
    assert "rest" in page.click("dismiss-caution").caution
    assert page.find("next-caution") is None


def test_a_runaway_is_said_with_its_step():
    unstable = Model(name="two_rate", parameters={"fast_retention": 0, "fast_rate": 1, "slow_rate": 1})
    study = study_of(unstable, arm(steps=30))
    step = 1 + np.argmax(np.abs(reachlab.simulate(study.groups[0], unstable)["prediction"]) > 200)
    page = Page(study)
    assert page.caution == f"Two rates runs away: it passes 200° at step {step}."
    assert page.click("remedy").caution is None
    assert "never shrinks" in Page(study_of("single_rate", arm(0, 99, feedback="clamp", clamp=45))).caution


def test_a_clamps_runaway_is_told_by_the_largest_curve_on_screen():
    study = changed(reachlab.load("error-size"), models=(Model(name="single_rate"),))
    assert f"reaches {95 * 0.1 * (1 - 0.98**79) / 0.02:.0f}°" in Page(study).caution


def test_equations_that_fail_are_not_said_to_be_starting():
    page = Page(study_of(typed("prediction = x\nx <- error/0"), arm(), view={"readout": "blocks"}))
    assert "divides by zero" in str(page.regions["blocks"])
    assert "starting" not in str(page.regions)


RIVALS = changed(study_of("two_rate", arm(steps=40)), models=(Model(name="single_rate"), Model(name="two_rate")))


def test_match_is_one_step_to_undo():
    page = Page(RIVALS).click("match")
    assert not page.reply["undoable"]
    assert page.due().reply["undoable"]
    assert "Refitted Single rate to Two rates" in page.reply["notice"]
    assert matched_pair(page.study) == page.study.models != RIVALS.models
    assert page.study.models[1] == RIVALS.models[1]


def test_an_edit_during_a_match_is_never_overwritten():
    page = Page(RIVALS).click("match").send({"do": "set_parameter", "model": "single_rate", "name": "rate", "value": 1})
    assert page.send({"do": "finish_match"}).due().study.models[0].parameters["rate"] == 1
    assert "stopped" in page.reply["notice"]


def test_a_cell_opens_its_experiment_and_keeps_the_users_learners(monkeypatch):
    monkeypatch.setattr(findings, "LEARNERS", ["single_rate"])
    monkeypatch.setattr(findings, "DRAWS", 4)
    monkeypatch.setattr(findings, "DRAWN", {})
    monkeypatch.setattr(finding_table, "prepare_for_many", lambda _: None)
    study = study_of(changed(PLAIN, label="Mine"), arm(), view={"page": "papers", "papers": {"section": "findings"}})
    page = Page(study).settled()
    mine, other = [each for each in elements(page.find("finding-error-size")) if "data-click" in each]
    assert (mine["className"], re.findall("4.00×|never", str(mine))) == ("fails", ["4.00×", "never"])
    opened = page.send(json.loads(other["data-click"])).study
    assert (opened.groups, opened.view.page) == (reachlab.load("error-size").groups, "workbench")
    assert (opened.selected_model.name, opened.models[1]) == ("single_rate", study.models[0])

    in_a_field = Page(Study(paradigm="force_field", models=study.models, view=study.view)).settled()
    assert [each["className"] for each in elements(in_a_field.find("findings")) if each.get("scope") == "col"][:1] == [
        "selected"
    ]


def diagrams(study, step):
    (found,) = probe_diagrams(outcome_of(study, study.groups[0], study.models[0]), range(step, step + 1))
    return {re.search('class="(.*?)"', svg)[1]: svg for svg in found}


def heights(svg):
    """Of the curve above the axis."""
    foot = float(re.search(r'class="axis" d="[^V]*V([\d.]+)', svg)[1])
    return np.array([foot - float(point.split(",")[1]) for point in re.search('points="(.*?)"', svg)[1].split()])


def test_adaptation_against_direction_is_the_learners_own_gaussian():
    brief = Model(name="single_rate", parameters={"width": 30})
    curve = heights(diagrams(study_of(brief, arm(steps=1), arm(steps=2, targets=(-90, 90))), 1)["by-direction"])
    assert curve / curve.max() == pytest.approx(np.exp(-0.5 * (np.linspace(-90, 90, len(curve)) / 30) ** 2), abs=0.01)


def test_sensitivity_is_drawn_only_where_it_depends_on_the_errors_size():
    assert diagrams(study_of("two_rate", arm()), 5) == {}
    assert list(diagrams(study_of(typed("prediction = x\nx <- x + B*tanh(error)"), arm()), 5)) == ["by-error"]
    curve = heights(diagrams(study_of("error_memory", arm(0, 40, feedback="clamp", clamp=15)), 39)["by-error"])
    assert np.linspace(-30, 30, len(curve))[curve.argmax()] == pytest.approx(15, abs=1)


def test_a_sweep_says_why_a_value_that_divides_by_zero_has_no_curve():
    study = study_of(typed("prediction = x\nx <- 0.9*x + 0.01*error/T"), arm(), view={"page": "explore"})
    assert "the learner is undefined are left empty" in str(Page(study).settled().regions["explore-foot"])


@pytest.mark.slow
def test_a_plan_calls_learners_by_their_titles(small_plans):
    model = typed("prediction = x\nx <- x + B*error", B=0.2)
    plan = reachlab.plan(study_of(model, arm()), [model, "single_rate"], participants=4, repeats=3)
    assert [series.label for series in power_figure(plan).panels[0].series] == [
        "if Your learner is true",
        "if Single rate is true",
    ]
    assert recovery_figure(plan, "equations").title == "Recovery of Your learner"
    five = replace(plan, recovery={"equations": dict.fromkeys("abcde", plan.recovery["equations"]["B"])})
    assert [panel.x.label for panel in recovery_figure(five, "equations").panels] == ["", "", "true", "true", "true"]


def test_a_click_on_a_sweeps_curve_is_not_taken_by_a_value_that_has_no_curve():
    model = typed("prediction = x\nx <- 0.9*x + 0.01*error/(1 - T)", T=0.5)
    view = {"page": "explore", "explore": {"x": {"name": "T", "low": 0, "high": 1, "count": 3}}}
    page = Page(study_of(model, arm(), view=view)).settled()
    page.send({"do": "apply_cell", "x": 2, "y": 30 - 0.01 * 30, "panel": "fan"})
    assert page.study.selected_model.parameters["T"] == 0


def test_a_heat_map_parts_its_colours_at_zero_though_a_cell_is_undefined():
    study = sweeping(
        reachlab.load("savings"), "fast_rate=0.1:0.3:2", "slow_rate=0.01:0.03:2", measure="savings", model="two_rate"
    )
    found = Sweep(grid_of(study), np.array([[-1, 2], [3, np.nan]]), [])
    assert sweep_figure(study, found).panels[0].heatmap.diverging


def test_a_problem_on_the_plan_page_ends_in_one_full_stop():
    status = Page(study_of("coin", arm(), view={"page": "plan"})).regions["plan-status"]
    assert status["props"]["children"].endswith(" to plan with.")
