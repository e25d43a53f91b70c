"""Parsing a learner's equations into checked lines, and finding its states, quantities and parameters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from reachlab.models.errors import InputError, quoted
from reachlab.models.learners.equations.expressions import FUNCTIONS, NAME, Term, checked_name, term_in
from reachlab.models.learners.reserved_names import OWN_USE, SCHEDULE, is_among

MAX_LENGTH = 4_000
MAX_LINES = 40
MAX_PARAMETERS = 30
MAX_INPUTS = 20

INPUTS = ("error", "seen", "clamped", "aim", "arm", "cue", "target")
_TAKEN = {
    "a parameter that the engine gives every learner": "width noise flash_noise rest_steps day_steps",
    "a part of the schedule, which a learner cannot know or change": SCHEDULE,
    "a column or an option of reachlab's own": OWN_USE,
    "a word of the syntax": "if else global",
}
_LINE = re.compile(rf"({NAME})\s*(<-|<−|←|=(?!=))(.*)")


class LineError(InputError):
    """A mistake in the equations, on a line that counts from 1."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")
        self.line, self.problem = line, problem


@dataclass(frozen=True)
class Line:
    number: int
    name: str
    updates: bool
    """Whether it updates a state. Otherwise it defines a quantity of this step."""
    term: Term


@dataclass(frozen=True)
class Equations:
    lines: tuple[Line, ...]
    global_states: tuple[str, ...]
    inputs: tuple[str, ...] = ()
    """What it reads besides INPUTS: `dt`, and conditions of the user's own."""

    @cached_property
    def updates(self) -> dict[str, Line]:
        return {line.name: line for line in self.lines if line.updates}

    @cached_property
    def quantities(self) -> dict[str, Line]:
        """`prediction` is one of them."""
        return {line.name: line for line in self.lines if not line.updates}

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """In the order that they first appear."""
        known = {*INPUTS, *self.inputs, *self.updates, *self.quantities}
        return tuple(dict.fromkeys(name for line in self.lines for name in line.term.names if name not in known))

    @cached_property
    def sizes_of_error(self) -> set[str]:
        """The parameters that limit the error, divide it or are compared with it, and so have its unit."""
        return {name for line in self.lines for name in _set_against_error(line.term) if name in self.parameters}

    def sources(self, name: str) -> set[str]:
        """Every name that the line of this name uses, itself or through the quantities above it."""
        found = {name}
        for line in reversed(self.lines):
            if line.name == name or (line.name in found and not line.updates):
                found.update(line.term.names)
        return found


def _set_against_error(term: Term) -> Iterator[str]:
    names = [_bare_name(part) for part in term.parts]
    alike = term.kind == "comparison" or (term.kind == "call" and term.text in ("clip", "min", "max"))
    if (alike and "error" in names) or (term.text == "/" and names[0] == "error"):
        yield from names
    for part in term.parts:
        yield from _set_against_error(part)


def _bare_name(term: Term) -> str:
    """The name in `x`, `-x` or `abs(x)`, and nothing for any other term."""
    if term.kind == "negative" or (term.kind, term.text) == ("call", "abs"):
        return _bare_name(term.parts[0])
    return term.text if term.kind == "name" else ""


@lru_cache(maxsize=64)
def equations_in(text: str) -> Equations:
    lines: list[Line] = []
    declared: dict[str, dict[str, int]] = {"global": {}, "input": {}}
    spellings: dict[str, str] = {}
    length = 0
    for number, typed in enumerate(re.split(r"\r\n?|\n", text[: MAX_LENGTH + 2]), 1):
        try:
            if (length := length + len(typed) + 1) > MAX_LENGTH + 1:
                raise InputError(f"the text is longer than the limit of {MAX_LENGTH:,} characters")
            if re.search(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]", typed):
                raise InputError("it holds a character that cannot be shown")
            code = _spelled_alike(typed.partition("#")[0].strip(), spellings)
            if names := re.fullmatch(rf"(global|input)\s+({NAME}(?:\s*,\s*{NAME})*)", code):
                declared[names[1]] |= dict.fromkeys(map(checked_name, re.findall(NAME, names[2])), number)
            elif code:
                lines.append(_line(number, code, lines))
        except InputError as error:
            raise LineError(number, error.cause) from None
    inputs = _checked_inputs(declared["input"], lines)
    return _checked(Equations(tuple(lines), tuple(declared["global"]), inputs), declared["global"])


def _checked_inputs(declared: dict[str, int], lines: list[Line]) -> tuple[str, ...]:
    """`declared` has the line of each. To declare one that all equations have is harmless."""
    inputs = tuple(name for name in declared if name not in INPUTS)
    for name in inputs:
        if (
            name in FUNCTIONS
            or name in ("interval", "flashes")
            or any(is_among(name, taken) for taken in _TAKEN.values())
        ):
            instead = (
                "read dt, the seconds to the next step" if name == "interval" else "give the condition another name"
            )
            raise LineError(declared[name], f"{quoted(name)} cannot be an input; {instead}")
    for line in lines:
        if line.name in inputs:
            raise LineError(line.number, f"{line.name} is an input, so it cannot be set")
    if surplus := inputs[MAX_INPUTS:]:
        raise LineError(declared[surplus[0]], f"there are more inputs than the limit of {MAX_INPUTS}")
    return inputs


def _spelled_alike(code: str, spellings: dict[str, str]) -> str:
    """The micro sign and the Greek mu look the same, so they are one letter. A name keeps its first spelling."""
    return re.sub(NAME, lambda name: spellings.setdefault(name[0].replace("µ", "μ"), name[0]), code)


def _line(number: int, code: str, above: list[Line]) -> Line:
    if len(above) == MAX_LINES:
        raise InputError(f"there are more equations than the limit of {MAX_LINES}")
    if not (parts := _LINE.fullmatch(code)):
        raise InputError('write "name = …" for a quantity of this step, or "name <- …" to update a state')
    line = Line(number, checked_name(parts[1]), parts[2] != "=", term_in(parts[3]))
    for name in (line.name, *line.term.names):
        for reason, taken in _TAKEN.items():
            if is_among(name, taken):
                raise InputError(f"{quoted(name)} is already {reason}; choose another name")
    if line.name in INPUTS or line.name in FUNCTIONS:
        raise InputError(f"{line.name} is {'an input' if line.name in INPUTS else 'a function'}, so it cannot be set")
    if line.updates and line.name == "prediction":
        raise InputError('the prediction is not a state; write "prediction = …"')
    if earlier := next((each for each in above if each.name == line.name), None):
        raise InputError(
            f"{line.name} is already {'updated' if earlier.updates else 'defined'} on line {earlier.number}"
        )
    return line


def _checked(equations: Equations, shared: dict[str, int]) -> Equations:
    quantities = equations.quantities
    for line in equations.lines:
        for name in (name for name in line.term.names if name in quantities):
            if name == line.name:
                raise LineError(line.number, f'{name} cannot be defined by itself; to update it, write "{name} <- …"')
            if quantities[name].number > line.number:
                raise LineError(line.number, f"{name} is defined below, on line {quantities[name].number}; move it up")
    if "prediction" not in quantities:
        raise LineError(1, 'a line "prediction = …" is missing; it gives the perturbation that the learner expects')
    if "error" in equations.sources("prediction"):
        raise LineError(quantities["prediction"].number, "the prediction cannot use the error, which comes after it")
    for name in shared:
        if name not in equations.updates:
            raise LineError(
                shared[name], f'{name} is not a state, so it cannot be global; update it with "{name} <- …"'
            )
    if surplus := equations.parameters[MAX_PARAMETERS:]:
        number = next(line.number for line in equations.lines if surplus[0] in line.term.names)
        raise LineError(number, f"there are more parameters than the limit of {MAX_PARAMETERS}")
    return equations
