"""Questions about a file that only the user can answer.

The page shows a button for each answer. The command line and Python refuse the file, and name the options.
"""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from reachlab.models.errors import InputError, quoted


class Answer(NamedTuple):
    """A value for an option of a Reading, and what it would mean. For `columns`, it is the role of one `column`."""

    option: str
    value: str
    meaning: str = ""
    column: str | None = None

    @property
    def flag(self) -> str:
        """The answer as an option of the command line."""
        if self.column is not None:
            return f"--column {shlex.quote(f'{self.column}={self.value}')}"
        return f"--{self.option.replace('_', '-')} {shlex.quote(self.value)}"

    @property
    def keyword(self) -> str:
        """The answer as a keyword argument in Python."""
        if self.column is not None:
            return f"columns={{{quoted(self.column)}: {quoted(self.value)}}}"
        is_number = self.option.endswith(("code", "target")) and self.value != "none"
        return f"{self.option}={self.value if is_number else quoted(self.value)}"


class Question(InputError):
    """Something that is unclear about a file, with the possible answers, the likeliest first.

    `choices` maps each value of the option to what it would mean.
    """

    def __init__(self, doubt: str, option: str, choices: Mapping[str, str], more: Iterable[Answer] = ()) -> None:
        self.doubt = doubt
        self.answers = (*(Answer(option, value, meaning) for value, meaning in choices.items()), *more)
        super().__init__(self._worded(lambda answer: answer.flag))

    @staticmethod
    def among(doubt: str, answers: Iterable[Answer]) -> "Question":
        """A question whose answers set different options."""
        return Question(doubt, "", {}, answers)

    def for_python(self) -> InputError:
        """The same refusal, with keyword arguments in place of the command line's options."""
        return InputError(self._worded(lambda answer: answer.keyword))

    def _worded(self, spell: Callable[[Answer], str]) -> str:
        ways = " or ".join(f"{spell(answer)} ({answer.meaning})" for answer in self.answers)
        return f"{self.doubt}; give {ways}"


class ColumnQuestion(Question):
    """A question whose answers are roles for one column. To ignore the column is always one of them."""

    def __init__(self, doubt: str, column: str, choices: Mapping[str, str]) -> None:
        roles = {**choices, "ignore": choices.get("ignore", "do not use the column")}
        answers = [Answer("columns", role, meaning, column) for role, meaning in roles.items()]
        super().__init__(f"column {quoted(column)} {doubt}", "columns", {}, answers)


class NoSchedule(InputError):
    """The file does not say what the participants were shown, or a given schedule does not fit it.

    `blocks` are the lengths of its phases, as far as the file names them.
    """

    def __init__(self, doubt: str, blocks: Sequence[int]) -> None:
        self.doubt, self.blocks, self.trials = doubt, tuple(blocks), sum(blocks)
        super().__init__(f"{doubt}; give --schedule STUDY, a study whose lane has {self.trials:,} steps")
