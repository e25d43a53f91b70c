"""Groups and models keep their colours, hidden lines and ghosts through edits."""

from reachlab import Block, Group, Model, Study
from reachlab.models.study.edits.learners import relabelled_model, with_model, without_model
from reachlab.models.study.edits.looks import with_line_toggled, with_pin_toggled
from reachlab.models.study.looks import dashes_of, is_hidden


def study_of(names="abc", models=("kalman",), **view):
    groups = [Group(name=name, sequence=[Block(effector="arm", rotation=30, steps=5)]) for name in names]
    return Study(groups=groups, models=[Model(name=name) for name in models], view=view)


def test_a_title_is_the_learners_unless_the_label_is_the_users():
    labels = ["two_rate", "two_rate 2", "two_rates", "Mine 2"]
    assert [Model(name="two_rate", label=label).title for label in labels] == [
        "Two rates", "Two rates 2", "two_rates", "Mine 2"
    ]  # fmt: skip


def test_models_keep_their_numbers_when_others_come_and_go():
    study = without_model(study_of(models=("kalman", "two_rate", "delta")), 0)
    assert dashes_of(study) == {"two_rate": 1, "delta": 2}
    assert dashes_of(relabelled_model(with_model(study, "gated"), 0, "x")) == {"x": 1, "delta": 2, "gated": 0}


def test_a_ghost_stays_the_learner_that_was_pinned_and_follows_its_label():
    study = with_pin_toggled(study_of())
    assert dashes_of(with_model(study, "two_rate", replacing=0)) == {"kalman": 0, "two_rate": 1}
    assert [model.label for model in relabelled_model(study, 0, "Mine").view.pinned.models] == ["Mine"]
    posing = relabelled_model(with_model(study, "two_rate", replacing=0), 0, "kalman")
    assert posing.view.pinned.models[0].label != "kalman"
    assert dashes_of(posing)["kalman"] == 1


def test_hidden_lines_follow_a_label_and_do_not_pass_to_another_learner():
    study = with_line_toggled(study_of(models=("kalman", "two_rate"), hidden_lines=["wrist"]), "kalman", "error")
    renamed = relabelled_model(study, 0, "one of two_rate").view
    assert is_hidden(renamed, "one of two_rate") and is_hidden(renamed, "one of two_rate", "wrist")
    assert not is_hidden(with_model(study, "delta", replacing=0).view, "delta", "wrist")
    assert not is_hidden(with_model(without_model(study, 0), "kalman").view, "kalman")


def test_an_entry_hidden_for_every_model_is_shown_again_for_one():
    view = with_line_toggled(study_of(models=("kalman", "delta"), hidden_lines=["wrist"]), "delta", "wrist").view
    assert (is_hidden(view, "kalman", "wrist"), is_hidden(view, "delta", "wrist")) == (True, False)
