"""Parsing the right-hand side of an equation into a tree of allowed operations."""

import ast
import math
import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from reachlab.models.errors import InputError, quoted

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
