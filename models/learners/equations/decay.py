"""Whether equations only decay without feedback, which lets the engine take a long break in a single update."""

from collections.abc import Mapping

from reachlab.models.learners.equations.expressions import Term
from reachlab.models.learners.equations.parsing import Equations

_ZERO, _CONSTANT, _OTHER = "(zero)", "(constant)", "(other)"


def only_decays(equations: Equations) -> bool:
    """Whether, without feedback, each update is its own state times something that no state changes."""
    forms = dict.fromkeys(("error", "seen", "clamped", *equations.inputs), _ZERO) | {
        name: name for name in equations.updates
    }
    for name, line in equations.quantities.items():
        forms[name] = _form(line.term, forms)
    return all(_form(line.term, forms) in (name, _ZERO) for name, line in equations.updates.items())


def _form(term: Term, forms: Mapping[str, str]) -> str:
    """What a term is without feedback: zero, a constant, a multiple of one state (its name), or something else."""
    parts = [_form(part, forms) for part in term.parts]
    kinds = set(parts)
    if term.kind == "name":
        return forms.get(term.text, _CONSTANT)
    if term.kind == "negative":
        return parts[0]
    if term.text == "*":
        varying = [part for part in parts if part != _CONSTANT] or [_CONSTANT]
        return _ZERO if _ZERO in kinds else varying[0] if len(varying) == 1 else _OTHER
    if term.text == "/" and parts[1] == _CONSTANT:
        return parts[0]
    if term.text in ("+", "-") and len(kinds - {_ZERO}) <= 1:
        return next(iter(kinds - {_ZERO}), _ZERO)
    return _CONSTANT if kinds <= {_ZERO, _CONSTANT} else _OTHER
