"""Numbers and counts as text for people to read, with a true minus sign."""

import re
from collections.abc import Sequence


def shown(value: float, digits: int = 1) -> str:
    """A number with so many decimals, and a true minus sign."""
    return f"{value:z.{digits}f}".replace("-", "−")


def significant(value: float, digits: int = 4) -> str:
    """A number with so many significant digits, or more if its whole part needs them, and a true minus sign."""
    text = f"{value:z.{digits}g}"
    return shown(value, 0) if "e+" in text and abs(value) < 1e9 else text.replace("-", "−")


def added(value: float, digits: int = 1) -> str:
    """A term of a sum, with its sign as the operator: "+ 3.0" or "− 3.0"."""
    return f"{'−' if round(value, digits) < 0 else '+'} {shown(abs(value), digits)}"


def pair(first: float, second: float, digits: int = 1) -> str:
    return f"({shown(first, digits)}, {shown(second, digits)})"


def counted(count: int, noun: str) -> str:
    """A count with its noun in the singular or the plural: "1 trial", "1,200 reaches"."""
    plural = f"{noun}es" if noun.endswith("ch") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def unbroken(text: str) -> str:
    """The text with spaces that do not break inside each p value."""
    return re.sub(r"\bp [<=] ", lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), text)


def joined_with_and(words: Sequence[str]) -> str:
    """As a sentence lists them: "a", "a and b", "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
