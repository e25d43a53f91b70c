"""Questions about a file that only the user can answer. They are data: each interface words them in its own way."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from reachlab.models.errors import InputError, quoted

Settings = Mapping[str, Any]
"""Values for some options of a Reading."""


class Answer(NamedTuple):
    """One way to settle a question: what it would mean, and the options that say so."""

    meaning: str
    settings: Settings


def setting(option: str, value: Any, meaning: str) -> Answer:
    return Answer(meaning, {option: value})


def giving(column: str, role: str, meaning: str) -> Answer:
    """The answer that gives a column a role."""
    return Answer(meaning, {"columns": {column: role}})


class Question(InputError):
    """Something that is unclear about a file. The reading goes on as if the first of the `answers` had been given.

    `columns` are those that it is about, and `by_column` has answers that settle one of them. If it has a `role`, any
    column may be given that. `templates` are answers that the user must complete, such as the name of a study.
    It `is_open` if nothing in the file favours the first answer, which is then never taken unless it is chosen.
    """

    def __init__(
        self, doubt: str, answers: Iterable[Answer] = (), *, columns: Iterable[str] = (), role: str | None = None,
        by_column: Mapping[str, Sequence[Answer]] | None = None, templates: Iterable[Answer] = (),
        is_open: bool = False,
    ) -> None:  # fmt: skip
        self.doubt, self.answers, self.role, self.is_open = doubt, tuple(answers), role, is_open
        self.by_column = dict(by_column or {})
        self.columns = tuple(columns) or tuple(self.by_column)
        any_column = [giving("NAME", role, "any other column" if self.answers else "name its column")] if role else []
        self.templates = (*templates, *any_column)
        super().__init__(self.worded(keywords_of))

    def worded(self, spell: Callable[[Settings], str]) -> str:
        """The question and its answers as text, in which `spell` writes the options of an answer."""
        single = [answer for answers in self.by_column.values() for answer in answers]
        ways = [f"{spell(answer.settings)} ({answer.meaning})" for answer in (*self.answers, *single, *self.templates)]
        if len(ways) < 3:
            return f"{self.doubt}; give {' or '.join(ways)}"
        return "\n    ".join([f"{self.doubt}; give", *dict.fromkeys(ways)])


def choice(doubt: str, option: str, meanings: Mapping[str, str], more: Iterable[Answer] = ()) -> Question:
    """A question whose answers are values of one option, each with what it would mean."""
    return Question(doubt, [*(setting(option, value, meaning) for value, meaning in meanings.items()), *more])


def about_column(doubt: str, column: str, meanings: Mapping[str, str]) -> Question:
    """A question whose answers are roles for one column. To ignore the column is always one of them."""
    roles = {**meanings, "ignore": meanings.get("ignore", "do not use the column")}
    answers = [giving(column, role, meaning) for role, meaning in roles.items()]
    return Question(f"column {quoted(column)} {doubt}", answers, columns=[column])


class NoSchedule(Question):
    """The file does not say what the participants were shown, or a given schedule does not fit it.

    `blocks` are the lengths of its phases, as far as the file names them. No answer to it is ever assumed.
    """

    def __init__(self, doubt: str, blocks: Sequence[int], role: str | None = None, more: Iterable[Answer] = ()) -> None:
        self.blocks, self.trials = tuple(blocks), sum(blocks)
        study = setting("schedule", "STUDY", f"a study whose lane has {self.trials:,} steps")
        super().__init__(doubt, more, role=role, templates=[study])


class Unanswered(InputError):
    """The reading has questions, so it gives no result.

    A `problem` is what stopped it after them, and `as_read` are lines on the reading that their first answers give.
    """

    def __init__(self, questions: Sequence[Question], problem: InputError | None, as_read: Sequence[str]) -> None:
        self.questions, self.problem, self.as_read = tuple(questions), problem, tuple(as_read)
        super().__init__(self.worded(keywords_of))

    def worded(self, spell: Callable[[Settings], str]) -> str:
        texts = [question.worded(spell) for question in self.questions]
        if len(texts) > 1:
            heading = f"{len(texts)} questions; each takes those above it to have their first answers"
            texts = [heading, *(f"{number}. {text}" for number, text in enumerate(texts, 1))]
        if self.as_read:
            texts += ["So far, and with the first answers:", *(f"    {line}" for line in self.as_read)]
        return "\n".join([*texts, *([f"Then it stops: {self.problem}"] if self.problem else [])])


def keywords_of(settings: Settings) -> str:
    """The settings as keyword arguments in Python."""

    def spelt(value: Any) -> str:
        if isinstance(value, Mapping):
            return "{" + ", ".join(f"{spelt(key)}: {spelt(each)}" for key, each in value.items()) + "}"
        if isinstance(value, tuple | list):
            return spelt(value[0]) if len(value) == 1 else f"[{', '.join(map(spelt, value))}]"
        return f"{value:.15g}" if isinstance(value, int | float) else json.dumps(value, ensure_ascii=False)

    return ", ".join(f"{option}={spelt(value)}" for option, value in settings.items())
