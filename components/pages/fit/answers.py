"""Questions about a file with a button for each answer, and the answers that were given."""

from typing import Any

from dash import html

from reachlab.components.pages.fit import opening
from reachlab.components.pages.fit.page import act
from reachlab.components.runtime.failures import sentence, told
from reachlab.components.widgets.controls import attributes, button
from reachlab.models.data.analysis import answers_in_words
from reachlab.models.data.cleaning import ADJUSTMENTS
from reachlab.models.data.formats.opening import ALL
from reachlab.models.data.options import Reading, flags_of
from reachlab.models.data.questions import Answer, NoSchedule, Question
from reachlab.models.errors import InputError


def asked(problem: InputError) -> Any:
    text, answers = told(problem), []
    if isinstance(problem, Question):
        text, answers = problem.doubt, [_answer(answer, problem) for answer in problem.answers]
    if isinstance(problem, NoSchedule):
        text = f"{problem.doubt}. It needs a lane of {problem.trials:,} steps"
        build = act(opening.build_schedule, blocks=list(problem.blocks))
        answers += [
            button("Use the workbench's lanes", act(opening.set_schedule), name="use-lanes"),
            button("Build a lane in the workbench", build, name="build-lane"),
        ]
    elif isinstance(problem, Question) and any("schedule" in each.settings for each in problem.templates):
        answers = [button("Use the reaches of the One reach page", act(opening.set_schedule))]
    parts = [html.P(sentence(text)), html.Div(answers, className="chips") if answers else None]
    return html.Div(parts, className="question", role="alert", **attributes("question"))


def given(reading: Reading) -> Any:
    """A chip for each answer, which takes it back."""
    tip = "Take this answer back"
    chips = [
        button(f"{name} → {role} ×", act(opening.set_role, column=name, value="", previewing=False), tip)
        for name, role in reading.columns.items()
    ]
    chips += [
        button(f"{words} ×", act(opening.set_reading, option=option, value=""), tip)
        for option, words in answers_in_words(reading, but=(*ADJUSTMENTS, "sign")).items()
    ]
    return html.Div(chips, className="chips", **attributes("answers")) if chips else None


def _answer(answer: Answer, question: Question) -> Any:
    option, value = next(iter(answer.settings.items()))
    label = sentence(answer.meaning)[:-1]
    if option in ("sheet", "lane") and value != ALL:
        label = f"{'Read' if option == 'sheet' else 'Use'} {value}"
    elif option == "columns":
        column, value = next(iter(value.items()))
        label = column if [each.meaning for each in question.answers].count(answer.meaning) > 1 else label
    gesture = act(opening.give_answer, settings=dict(answer.settings))
    return button(
        label,
        gesture,
        flags_of(answer.settings),
        name=f"answer-{value:g}" if isinstance(value, float) else f"answer-{value}",
    )
