"""Parsing equations into checked lines, each a tree of allowed operations, with their states and parameters."""

import ast
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from reachlab.models.errors import InputError, quoted
from reachlab.models.learners.common import OWN_USE, SCHEDULE, is_among

MAX_DEPTH = 30
MAX_NAME = 40

FUNCTIONS = {"abs": 1, "sign": 1, "min": 2, "max": 2, "clip": 3, "exp": 1, "log": 1, "sqrt": 1, "tanh": 1}
"""With the number of values that each takes. `min` and `max` may take more."""
NAME = r"[^\W\d]\w*"

_TOKEN = re.compile(rf"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<name>{NAME})|\*\*|[<>=!]=|\S")
_SYMBOLS = {"^": "**", "−": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "≠": "!="}
_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
}  # fmt: skip
_PUNCTUATION = {*_OPERATORS.values(), "**", "(", ")", ",", "if", "else"}
_NO_SUCH_WORD = {
    "and": "multiply the two comparisons",
    "or": "write max(a, b) of the two comparisons",
    "not": "subtract the comparison from 1",
}


@dataclass(frozen=True)
class Term:
    kind: Literal["number", "name", "negative", "arithmetic", "comparison", "call", "choice"]
    text: str = ""
    """The number, the name, the operator or the function."""
    parts: tuple["Term", ...] = ()
    """For a choice: the value if so, the condition, and the value if not."""

    @property
    def names(self) -> list[str]:
        """In the order that they are written."""
        return [self.text] if self.kind == "name" else [name for part in self.parts for name in part.names]


def term_in(text: str) -> Term:
    """The tree of an expression. Python's parser sees only operators and placeholders, never the user's own words."""
    leaves: list[Term] = []
    words: list[str] = []
    for token in _TOKEN.finditer(text):
        word = _SYMBOLS.get(token[0], token[0])
        if word not in _PUNCTUATION:
            leaves.append(_leaf(token))
            word = f"v{len(leaves) - 1}"
        words.append(word)
    _check_order(words, leaves)
    try:
        tree = ast.parse(" ".join(words), mode="eval").body
    except SyntaxError:
        raise InputError(_why_not(words)) from None
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    return _term(tree, leaves, decimal_comma=bool(re.search(r"(?<![\w.])\d+,\d", text)))


def checked_name(name: str) -> str:
    if not name.isidentifier() or unicodedata.normalize("NFKC", name) != name.replace("µ", "μ"):
        raise InputError(f"{quoted(name)} is not a name; use letters, digits and _, and write a power as x^2")
    if len(name) > MAX_NAME:
        raise InputError(f"{quoted(name)} is too long for a name; the limit is {MAX_NAME} characters")
    if name in _NO_SUCH_WORD:
        raise InputError(f'there is no "{name}"; {_NO_SUCH_WORD[name]}, each of which is 1 or 0')
    return name


def _leaf(token: re.Match[str]) -> Term:
    if token["name"]:
        return Term("name", checked_name(token[0]))
    if not token["number"]:
        advice = "write == to compare" if token[0] == "=" else "the operators are + - * / ^ and the comparisons"
        raise InputError(f"{quoted(token[0])} is not allowed here; {advice}")
    if not math.isfinite(float(token[0])):
        raise InputError(f"{quoted(token[0])} is too large a number")
    return Term("number", repr(float(token[0])))


def _check_order(words: list[str], leaves: list[Term]) -> None:
    """Names the commonest slips, which Python would only call invalid syntax."""
    if not words:
        raise InputError("the right-hand side is missing")
    depth = 0
    for before, word in zip(["", *words], words, strict=False):
        depth += {"(": 1, ")": -1}.get(word, 0)
        if depth > MAX_DEPTH:
            raise _too_deep()
        if depth < 0:
            raise InputError('there is a ")" with no "(" before it')
        if word[0] == "v" and (before[:1] == "v" or before == ")"):
            raise InputError(f"an operator is missing before {quoted(leaves[int(word[1:])].text)}; write * to multiply")
    if depth:
        raise InputError('a "(" is not closed')


def _why_not(words: list[str]) -> str:
    if words.count("if") != words.count("else"):
        return "write a choice as: a if condition else b"
    if words[-1] != ")" and words[-1] in _PUNCTUATION:
        return f"something is missing after {quoted(words[-1].replace('**', '^'))}"
    return "an operator or a value is missing, or is one too many"


def _too_deep() -> InputError:
    return InputError(f"this nests more than {MAX_DEPTH} operations deep; give a part of it a name on a line above")


def _term(root: ast.expr, leaves: list[Term], decimal_comma: bool) -> Term:
    def term(node: ast.expr, depth: int) -> Term:
        if depth > MAX_DEPTH:
            raise _too_deep()

        def parts(*nodes: ast.expr) -> tuple[Term, ...]:
            return tuple(term(each, depth + 1) for each in nodes)

        match node:
            case ast.Name(id=key) if (leaf := leaves[int(key[1:])]).text not in FUNCTIONS:
                return leaf
            case ast.Name(id=key):
                raise InputError(f"{leaves[int(key[1:])].text} is a function; put its value in brackets")
            case ast.UnaryOp(op=ast.USub(), operand=inner):
                return Term("negative", "-", parts(inner))
            case ast.UnaryOp(op=ast.UAdd(), operand=inner):
                return parts(inner)[0]
            case ast.BinOp(left=left, op=op, right=right):
                return Term("arithmetic", _OPERATORS[type(op)], parts(left, right))
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                return Term("comparison", _OPERATORS[type(op)], parts(left, right))
            case ast.Compare():
                raise InputError("compare two things at a time, as in (a < x) * (x < b)")
            case ast.IfExp(body=body, test=test, orelse=other):
                return Term("choice", "", parts(body, test, other))
            case ast.Call(func=ast.Name(id=key), args=values, keywords=[]):
                return _call(leaves[int(key[1:])], parts(*values), decimal_comma)
            case ast.Call(keywords=[]):
                raise InputError('an operator is missing before a "("; write * to multiply')
            case ast.Tuple(elts=[_, *_]):
                raise InputError("a comma belongs only between a function's values; write a decimal as 0.5")
        raise InputError("an operator or a value is missing, or is one too many")

    return term(root, 0)


def _call(function: Term, values: tuple[Term, ...], decimal_comma: bool) -> Term:
    name = function.text
    if name not in FUNCTIONS:
        advice = f"write * to multiply, or use one of {', '.join(FUNCTIONS)}"
        raise InputError(f"{quoted(name)} is not a function; {advice}")
    wanted = FUNCTIONS[name]
    if len(values) > wanted and decimal_comma:
        raise InputError(f"{name} has {len(values)} values here; write a decimal as 0.5, and a space after each comma")
    if len(values) != wanted and not (name in ("min", "max") and len(values) > wanted):
        raise InputError(f"{name} takes {wanted} {'value' if wanted == 1 else 'values'}, not {len(values)}")
    return Term("call", name, values)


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
class Equation:
    number: int
    name: str
    updates: bool
    """Whether it updates a state. Otherwise it defines a quantity of this step."""
    term: Term


@dataclass(frozen=True)
class Equations:
    lines: tuple[Equation, ...]
    global_states: tuple[str, ...]
    inputs: tuple[str, ...] = ()
    """What it reads besides INPUTS: `dt`, and conditions of the user's own."""

    @cached_property
    def updates(self) -> dict[str, Equation]:
        return {line.name: line for line in self.lines if line.updates}

    @cached_property
    def quantities(self) -> dict[str, Equation]:
        """`prediction` is one of them."""
        return {line.name: line for line in self.lines if not line.updates}

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """In the order that they first appear."""
        known = {*INPUTS, *self.inputs, *self.updates, *self.quantities}
        return tuple(dict.fromkeys(name for line in self.lines for name in line.term.names if name not in known))

    def in_unit_of(self, quantity: str) -> set[str]:
        """The parameters that limit a quantity, divide it or are compared with it, and so have its unit."""
        return {name for line in self.lines for name in _set_against(quantity, line.term) if name in self.parameters}

    def sources(self, name: str) -> set[str]:
        """Every name that the line of this name uses, itself or through the quantities above it."""
        found = {name}
        for line in reversed(self.lines):
            if line.name == name or (line.name in found and not line.updates):
                found.update(line.term.names)
        return found


def _set_against(quantity: str, term: Term) -> Iterator[str]:
    names = [_bare_name(part) for part in term.parts]
    alike = term.kind == "comparison" or (term.kind == "call" and term.text in ("clip", "min", "max"))
    if (alike and quantity in names) or (term.text == "/" and names[0] == quantity):
        yield from names
    for part in term.parts:
        yield from _set_against(quantity, part)


def _bare_name(term: Term) -> str:
    """The name in `x`, `-x` or `abs(x)`, and nothing for any other term."""
    if term.kind == "negative" or (term.kind, term.text) == ("call", "abs"):
        return _bare_name(term.parts[0])
    return term.text if term.kind == "name" else ""


@lru_cache(maxsize=64)
def equations_in(text: str) -> Equations:
    lines: list[Equation] = []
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


def _checked_inputs(declared: dict[str, int], lines: list[Equation]) -> tuple[str, ...]:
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


def _line(number: int, code: str, above: list[Equation]) -> Equation:
    if len(above) == MAX_LINES:
        raise InputError(f"there are more equations than the limit of {MAX_LINES}")
    if not (parts := _LINE.fullmatch(code)):
        raise InputError('write "name = …" for a quantity of this step, or "name <- …" to update a state')
    line = Equation(number, checked_name(parts[1]), parts[2] != "=", term_in(parts[3]))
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
