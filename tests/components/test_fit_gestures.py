"""What the Fit page says, and hands to the workbench, as the data and the study change."""

from dataclasses import replace

import pytest

import reachlab
from reachlab import Model
from reachlab.components.chrome.respond import respond
from reachlab.components.figures.curves import curves_figure
from reachlab.components.pages.fit import fitting, opening, page, saving, side
from reachlab.components.pages.fit.figures.fit import data_figure
from reachlab.components.pages.fit.fitting import fitting_of, listed, with_fitting, work
from reachlab.components.pages.fit.loading import loaded
from reachlab.components.pages.fit.page import open_data
from reachlab.components.pages.fit.state import with_in_view
from reachlab.components.pages.fit.to_workbench import DATA_CHANGED, LANES_CHANGED, overlaid, use_in_workbench
from reachlab.components.pages.papers import contrast_fit
from reachlab.components.runtime import file_store
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session, new_key
from reachlab.components.runtime.upgrading import upgraded
from reachlab.models.study.edits.places import changed
from reachlab.models.study.looks import is_hidden
from support import until

REBOUND = reachlab.load("rebound")
TABLE = reachlab.cohort(REBOUND, model="two_rate", participants=3)


@pytest.fixture
def session():
    file_store.keep(key := new_key(), TABLE.to_csv(index=False).encode())
    opened = open_data(Session.of(REBOUND), key, "x.csv")
    return fitted(with_fitting(opened, models=("single_rate",), method={"bootstrap": 0}))


def fitted(session):
    until(lambda: (so_far := work(Screen(session))).result and not so_far.running)
    return session


def test_the_page_says_when_the_lanes_that_it_was_given_have_changed(session):
    def warned(session):
        return LANES_CHANGED in str(page.status(Screen(fitted(session))))

    given = opening.set_schedule(session)
    edited = given.put(["groups", 0, "sequence", 1, "rotation"], 20)
    assert [warned(each) for each in (given, edited, opening.set_schedule(edited))] == [False, True, False]


def test_the_workbench_says_when_its_curves_were_fitted_to_other_data(session):
    def warned(session):
        figure = overlaid(Screen(fitted(session)), curves_figure(session.study))
        return figure.panels[0].note == DATA_CHANGED

    used = use_in_workbench(session)
    rebased = fitted(side.adjust(used, "baseline", "1:32"))
    again = use_in_workbench(rebased)
    assert [warned(each) for each in (used, rebased, again)] == [False, True, False]
    rescheduled = opening.set_schedule(used.put(["groups", 0, "sequence", 1, "rotation"], 20))
    assert warned(rescheduled) and warned(rescheduled.with_study(used.study))


def test_no_verdict_file_or_study_comes_from_only_some_of_the_learners(session):
    stopped = with_in_view(with_fitting(session, models=("single_rate", "two_rate")), paused=True)
    assert work(Screen(stopped)).result.verdict() == "No verdict yet: it waits for two_rate."
    with pytest.raises(reachlab.InputError, match="not ready"):
        saving.save_result(stopped, "fit-csv")
    with pytest.raises(reachlab.InputError, match="Two rates has not been fitted yet"):
        use_in_workbench(stopped)


MINE = Model(name="equations", label="Mine", equations="prediction = x\nx <- x + B*error", parameters={"B": 0.3})
TYPED = changed(REBOUND, models=(MINE,))


def test_a_typed_learner_is_fitted_until_it_is_unticked():
    typed = with_fitting(Session.of(REBOUND), models=("delta",)).with_study(TYPED)
    without = with_in_view(fitting.toggle_fitted(typed, "Mine", value=False), focus="delta")
    again = fitting.toggle_fitted(without, "Mine", value=True)
    both = ("delta", "Mine")
    assert [fitting_of(each).models for each in (typed, without, again)] == [both, ("delta",), both]


def test_a_bound_past_a_typed_learners_range_widens_it():
    session = fitting.set_fit_parameter(Session.of(TYPED), "Mine", "B", "high", "60")
    assert fitting.space_for(session, "Mine", fitting_of(session).parameters["Mine"]).bounds["B"] == (0, 60)


def test_a_typed_learner_that_was_not_fitted_stays_in_the_study(session):
    study = use_in_workbench(fitting.toggle_fitted(session.with_study(TYPED), "Mine", value=False)).study
    assert (study.models[0].name, study.models[1:]) == ("single_rate", (MINE,))
    assert [is_hidden(study.view, model.label) for model in study.models] == [False, True]


def test_colour_or_dash_tells_learners_apart_but_never_both():
    def looks(data):
        hand = data_figure(data, reachlab.fit(data, ["single_rate", "two_rate"], by="group", folds=0)).panels[0]
        lines = [each.style for each in hand.series if each.meta.get("model") in ("single_rate", "two_rate")]
        return len({style.hue for style in lines}), len({style.variant for style in lines})

    data = reachlab.read_data(TABLE)
    (all_three,) = data.recordings
    apart = [replace(all_three.only(n), group=g, lane=changed(all_three.lane, name=g)) for n, g in enumerate("abc")]
    assert (looks(data), looks(replace(data, recordings=tuple(apart)))) == ((2, 1), (3, 2))


@pytest.mark.parametrize(
    ("columns", "ticked", "wrist_and_arm"),
    [
        ({}, [], False),
        ({"aim_report": TABLE["hand_angle"] / 2}, ["competition"], False),
        ({"effector": ["wrist", "arm"] * (len(TABLE) // 2)}, ["kalman"], True),
    ],
)
def test_the_learners_on_offer_suit_the_data(columns, ticked, wrist_and_arm):
    file_store.keep(key := new_key(), TABLE.assign(**columns).to_csv(index=False).encode())
    session = open_data(Session.of(REBOUND), key, "x.csv")
    until(lambda: loaded(Screen(session)))
    assert fitting_of(session).labels == ["two_rate", "single_rate", *ticked]
    assert [name in listed(session, {}) for name in ("kalman", "delta", "pea")] == [wrist_and_arm, wrist_and_arm, True]
    assert "delta" in listed(session, {"delta": Model(name="delta")})


@pytest.mark.slow
def test_the_contrasts_are_under_papers():
    saved = Session.of(REBOUND).with_view(page="fit").to_store()
    del saved["states"]
    saved["private"] = {"fit-choices": {"mode": "contrasts", "effort": {"repeats": 3}}}
    session = Session.from_store(upgraded(saved))
    assert (session.study.view.page, session.study.view.papers.section) == ("papers", "claims")

    session = contrast_fit.fit_contrasts(session.with_study(changed(session.study, models=(Model(name="delta"),))))
    until(lambda: contrast_fit.fitting(Screen(session)).result)
    assert "Delta rule misses by" in str(respond({"n": 1, "gesture": {"do": "refresh"}}, session.to_store())[1])
    assert contrast_fit.use_contrast_fit(session).study.models == (reachlab.fit_contrasts("delta").model,)
