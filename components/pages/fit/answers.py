"""Questions about a file with a button for each answer, and the answers that were given."""

from typing import Any

from dash import html

from reachlab.components.pages.fit import earlier_answers, opening
from reachlab.components.pages.fit.loading import Loaded
from reachlab.components.pages.fit.page import act
from reachlab.components.pages.fit.state import Upload
from reachlab.components.runtime.failures import sentence, told
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button
from reachlab.models.data.formats.opening import ALL
from reachlab.models.data.options import Reading, flags_of
from reachlab.models.data.questions import Answer, NoSchedule, Question
from reachlab.models.errors import InputError

_OPTIONS = (
    "sheet",
    "trials_in",
    "lane",
    "clamp_code",
    "missing_code",
    "blanks",
    "duplicates",
    "units",
    "angles",
    "target",
    "targets",
    "trial_types",
    "order",
    "mirrored",
)
"""The options of a Reading that only a question sets."""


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


def offer(session: Session, file: Loaded | None) -> Any:
    """The answers that were given for the last file with these columns, if this one has none yet."""
    earlier = earlier_answers.offered(session, file)
    if earlier is None:
        return None
    said = [*_worded(earlier.reading), *(["the workbench's lanes"] if earlier.schedule else [])]
    parts = [
        html.Span([f"{earlier.name} had the same columns. You said: ", html.B(", ".join(said)), "."]),
        button("Use the same answers", act(opening.answer_as_before), kind="primary", name="same-answers"),
    ]
    return html.Div(parts, className="offer", **attributes("earlier-answers"))


def given(upload: Upload) -> Any:
    """A chip for each answer, which takes it back."""
    reading, tip = upload.reading, "Take this answer back"
    chips = [
        button(f"{name} → {role} ×", act(opening.set_role, column=name, value="", previewing=False), tip)
        for name, role in reading.columns.items()
    ]
    chips += [
        button(f"{_phrase(option, value)} ×", act(opening.set_reading, option=option, value=""), tip)
        for option in _OPTIONS
        if (value := getattr(reading, option)) is not None
    ]
    return html.Div(chips, className="chips", **attributes("answers")) if chips else None


def copy_button() -> Any:
    tip = "Copy a command that reads this data in the same way"
    return button("Copy as a command", act(opening.copy_command), tip, kind="quiet", name="copy-command")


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


def _worded(reading: Reading) -> list[str]:
    said = reading.model_dump(exclude_defaults=True)
    columns = [f"{name} → {role}" for name, role in said.pop("columns", {}).items()]
    return [*columns, *(_phrase(option, value) for option, value in said.items())]


def _phrase(option: str, value: Any) -> str:
    text = (
        f"{value:g}" if isinstance(value, float) else "–".join(map(str, value)) if isinstance(value, tuple) else value
    )
    return f"{option.replace('_', ' ')}: {text}"
