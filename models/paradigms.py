"""A study's paradigm: what is perturbed and what is measured. It owns the unit, the sign and the words.

The engine has no unit. Learners and thresholds are declared in degrees, for a usual rotation of 30°, and `scale`
takes them into any other paradigm.
"""

import json
import math
import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, PlainSerializer, PlainValidator

from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.fields import Frozen, Name, between
from reachlab.models.numerals import shown, significant

USUAL_DEGREES = 30.0
MAX_DEGREES = 180.0
MAX_SIZE = 1e6
MAX_UNIT = 16


@dataclass(frozen=True)
class Paradigm:
    kind: Literal["rotation", "force_field", "own"]
    name: str
    measure: str
    """What is recorded on a trial, such as "hand angle"."""
    unit: str
    """Empty where the measure is a plain number."""
    size: float
    """A usual perturbation."""

    @property
    def is_rotation(self) -> bool:
        return self.kind == "rotation"

    @property
    def is_force_field(self) -> bool:
        return self.kind == "force_field"

    @property
    def sign(self) -> int:
        """The measure is this times a learner's prediction: a hand runs against a rotation."""
        return -1 if self.is_rotation else 1

    @property
    def scale(self) -> float:
        """What stands here for one degree."""
        return self.size / USUAL_DEGREES

    @property
    def limit(self) -> float:
        """The largest perturbation."""
        return self.size * (MAX_DEGREES / USUAL_DEGREES)

    @property
    def perturbation(self) -> str:
        """What people call it."""
        return {"rotation": "rotation", "force_field": "field", "own": "perturbation"}[self.kind]

    @property
    def perturbation_column(self) -> str:
        return "rotation" if self.is_rotation else "perturbation"

    @property
    def measure_column(self) -> str:
        return "hand_angle" if self.is_rotation else "adaptation"

    @property
    def suffix(self) -> str:
        """What follows a number: "°", "%", " mm" or nothing."""
        return f" {self.unit}" if self.unit[:1].isalpha() else self.unit

    def unit_to(self, power: int) -> str:
        """The unit of a value (1) or of a variance (2)."""
        if power == 1 or not self.unit:
            return self.unit
        return "deg²" if self.unit == "°" else f"({self.unit})²" if re.search(r".\W", self.unit) else f"{self.unit}²"

    def digits(self, in_degrees: int = 1) -> int:
        """The decimals that are as fine here as so many are in degrees."""
        return max(in_degrees + math.ceil(-math.log10(self.scale) - 0.31), 0)

    def number(self, value: float, digits: int = 1) -> str:
        """A value without its unit. `digits` are the decimals that it would have in degrees."""
        return shown(value, self.digits(digits))

    def amount(self, value: float, digits: int = 1) -> str:
        """A measured value with its unit: 27.8°, 0.852, 4.1 mm."""
        return self.number(value, digits) + self.suffix

    def stated(self, value: float, digits: int = 4) -> str:
        """A size that someone chose, without needless zeros: 30°, 0.5."""
        return significant(value, digits) + self.suffix

    def signed(self, value: float) -> str:
        """A perturbation as people write it: +30°, 0°, −1."""
        return ("+" if value > 0 else "") + self.stated(value)

    def axis(self, what: str, power: int = 1) -> str:
        """A label with the unit: "error (°)"."""
        unit = "×\N{NO-BREAK SPACE}field" + "²" * (power - 1) if self.is_force_field else self.unit_to(power)
        return f"{what} ({unit})" if unit else what

    @property
    def measure_axis(self) -> str:
        return self.measure if self.is_force_field else self.axis(self.measure)

    def reworded(self, label: str) -> str:
        """A label that was written for degrees, such as "state (°)", in this paradigm's unit."""
        found = re.fullmatch(r"(.*) \((°|deg²)\)", label)
        return self.axis(found[1], 1 if found[2] == "°" else 2) if found else label

    @property
    def document(self) -> str | dict[str, Any]:
        """As a study file holds it."""
        return {key: getattr(self, key) for key in _Own.model_fields} if self.kind == "own" else self.kind

    @property
    def text(self) -> str:
        """As one cell of a table, or an option of a command, holds it."""
        return json.dumps(self.document, ensure_ascii=False) if self.kind == "own" else self.kind


ROTATION = Paradigm("rotation", "Rotation", "hand angle", "°", USUAL_DEGREES)
FORCE_FIELD = Paradigm("force_field", "Force field", "adaptation index", "", 1.0)
BUILT_IN = {each.kind: each for each in (ROTATION, FORCE_FIELD)}


def _unit(text: str) -> str:
    if len(text := text.strip()) > MAX_UNIT or not text.isprintable():
        raise InputError(f"{quoted(text)} is not a unit; give up to {MAX_UNIT} characters, such as mm or %")
    return text


class _Own(Frozen):
    name: Name = "Your own"
    measure: Name = "adaptation"
    unit: Annotated[str, AfterValidator(_unit)] = ""
    size: Annotated[float, between(1 / MAX_SIZE, MAX_SIZE)]


def paradigm_of(given: object) -> Paradigm:
    """From "rotation" or "force_field", or from a user's own name, measure, unit and size, as a dict or as JSON."""
    if isinstance(given, Paradigm):
        return given
    if isinstance(given, str) and (kind := re.sub(r"[\s-]+", "_", given.strip().lower())) in BUILT_IN:
        return BUILT_IN[kind]
    with explained():
        if isinstance(given, dict):
            return Paradigm("own", **vars(_Own.model_validate(given)))
        if isinstance(given, str) and given.lstrip().startswith("{"):
            return Paradigm("own", **vars(_Own.model_validate_json(given)))
    own = '{"name": "Saccades", "measure": "gain change", "unit": "%", "size": 35}'
    raise InputError(f"{quoted(given)} is not a paradigm; give rotation, force_field, or your own, as in {own}")


AnyParadigm = Annotated[Paradigm, PlainValidator(paradigm_of), PlainSerializer(lambda paradigm: paradigm.document)]
"""Annotates a field that holds a paradigm."""
