"""The fonts of a figure, and how much room its text takes. All lengths are in points."""

import string
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from matplotlib import get_data_path
from matplotlib.font_manager import FontEntry, FontProperties, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from reachlab.components.export.web_fonts import font_rule
from reachlab.components.figures.palette import FONT
from reachlab.models.errors import InputError, quoted

LEADING = 1.25
_BOLD = 600
_FOLDER = Path(__file__).parents[2] / "assets" / "fonts"
_REGULAR = FontEntry(str(_FOLDER / "Inter-Regular.ttf"), name=FONT, weight=400, size="scalable")
_SEMIBOLD = FontEntry(str(_FOLDER / "Inter-SemiBold.ttf"), name=FONT, weight=_BOLD, size="scalable")
_SPARE = FontEntry(f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf", name="DejaVu Sans", weight=400, size="scalable")
_USUAL = frozenset(string.ascii_letters + string.digits + string.punctuation + " ŵ°σ²−±×")

# In first place, so that they win over other versions on this machine.
fontManager.ttflist[:0] = [_REGULAR, _SEMIBOLD, _SPARE]


@dataclass(frozen=True)
class Type:
    """The figure's text: one size, in the first of these families that has each character."""

    size: float
    families: tuple[str, ...]

    @property
    def line(self) -> float:
        return self.size * LEADING

    def properties(self, bold: bool = False) -> FontProperties:
        if bold:
            return FontProperties(family=[FONT], weight=_BOLD, size=self.size * 1.25)
        return FontProperties(family=list(self.families), size=self.size)

    def width(self, text: str) -> float:
        return self.size * max(_ems(line, self.families) for line in text.split("\n"))

    def longest_word(self, text: str) -> float:
        return self.width(text.replace(" ", "\n"))

    def height(self, text: str) -> float:
        return self.line * (text.count("\n") + 1) if text else 0.0

    def wrapped(self, text: str, room: float) -> str:
        """Broken at spaces, and within a word only if that alone is too wide."""
        lines = []
        while len(text) > 1 and self.width(text) > room:
            end = max(int(len(text) * room / self.width(text)) + 2, 1)
            while end > 1 and self.width(text[:end]) > room:
                end -= 1
            spaces = [at for at in range(1, min(end + 1, len(text))) if text[at] == " "]
            not_before_a_unit = [at for at in spaces if not text.startswith(("(", "cm"), at + 1)]
            end = (not_before_a_unit or spaces or [end])[-1]
            lines.append(text[:end])
            text = text[end:].lstrip()
        return "\n".join([*lines, text]).rstrip("\n")


@lru_cache(maxsize=4096)
def _ems(text: str, families: tuple[str, ...]) -> float:
    font = FontProperties(family=list(families), size=100)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 100 if text else 0.0


def faces_for(texts: Iterable[str]) -> list[FontEntry]:
    """The bundled font, then whichever of this machine's have the characters that it lacks."""
    faces, texts = [_REGULAR], list(texts)
    missing = {each for each in "".join(texts) if each.isprintable()} - _characters(_REGULAR.fname)
    installed = (face for face in fontManager.ttflist if (face.style, face.weight) == ("normal", 400))
    for face in [_SPARE, *sorted(installed, key=lambda face: ("Sans" not in face.name, face.name))] if missing else ():
        # The Last Resort font has a box for every character, and matplotlib's own others have odd encodings.
        if missing and (face is _SPARE or "mpl-data" not in face.fname) and missing & _characters(face.fname):
            faces.append(face)
            missing -= _characters(face.fname)
    for character in sorted(missing):
        text = next(text for text in texts if character in text)
        raise InputError(
            f"no font on this machine has {quoted(character)}, in {quoted(text)}; "
            "change that name, or install a font that has it, such as Noto Sans"
        )
    return faces


@lru_cache(maxsize=16)
def _characters(path: str) -> frozenset[str]:
    try:
        return frozenset(map(chr, FT2Font(path).get_charmap()))
    except (OSError, RuntimeError):  # removed since matplotlib listed it
        return frozenset()


def font_rules(texts: list[str], bold: bool) -> str:
    """CSS that carries the fonts of these texts, and enough besides to correct a word."""
    used = _USUAL | frozenset("".join(texts))
    faces = [(face, used & _characters(face.fname) if face is not _REGULAR else used) for face in faces_for(texts)]
    faces += [(_SEMIBOLD, frozenset(string.ascii_uppercase))] if bold else []
    return "".join(font_rule(face.name, face.weight, face.fname, characters) for face, characters in faces)
