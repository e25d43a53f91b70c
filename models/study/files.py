"""Reading and writing study files."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.outputs import PLAIN, Destination
from reachlab.models.study import embedding
from reachlab.models.study.embedding import MAX_BYTES
from reachlab.models.study.export_view import BY_PANEL
from reachlab.models.study.study import FORMAT, Study

MAX_FIGURE_BYTES = 100_000_000
SUFFIXES = (".json", *embedding.CARRIERS)
_WORDS = {"kind", "effector", "feedback", "probe", "experiment", "context"}
_KEYED_BY_NAME = {
    "hues",
    "dashes",
    "parameters",
    "ranges",
    "conditions",
    "former_names",
    "rename",
    "recolour",
    *BY_PANEL,
}


def save(study: Study, path: str | Path) -> None:
    """Write the study as JSON. A failure leaves an older file of that name whole."""
    Destination.checked(path, (".json", *PLAIN)).write(write(study))


def write(study: Study) -> str:
    """The study as JSON text. It is indented, unless that would make it too large to be read again."""
    for text in (json.dumps(study.document(), indent=2, ensure_ascii=False) + "\n", study.model_dump_json()):
        if len(text.encode()) <= MAX_BYTES:
            return text
    raise InputError(f"the study is larger than {MAX_BYTES // 10**6} MB, the limit for a file; remove some of it")


def read(content: bytes, name: str = "") -> Study:
    """The study in a file's content. A name that ends like a figure's says to look in its metadata."""
    if (suffix := Path(name).suffix.lower()) in embedding.CARRIERS:
        if len(content) > MAX_FIGURE_BYTES:
            raise InputError(f"the file is larger than {MAX_FIGURE_BYTES // 10**6} MB, the limit for a figure")
        content = embedding.study_in(content, suffix)
    if len(content) > MAX_BYTES:
        raise InputError(f"the file is larger than {MAX_BYTES // 10**6} MB, the limit for a study")
    if not re.search(rb"\S", content):
        raise InputError("the file is empty")
    try:
        document = _as_typed(json.loads(content, object_pairs_hook=tuple))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"not a study file: its JSON breaks at {where} ({error.msg.lower()})") from None
    except UnicodeDecodeError:
        raise InputError("not a study file: it is not UTF-8 text") from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("not a study file: it nests too deeply, or holds an endless number") from None
    return from_document(document)


def from_document(document: Any) -> Study:
    """The study in parsed JSON, of this format or an earlier one."""
    if not isinstance(document, dict) or "format" not in document:
        raise InputError(f'missing; a study is a JSON object that holds "format": {FORMAT}', ["format"])
    version = document["format"]
    if type(version) in (int, float) and version > FORMAT:
        raise InputError(f"{version} is newer than this reachlab reads ({FORMAT}); upgrade reachlab", ["format"])
    if version != FORMAT:
        raise InputError(f"{quoted(version)} is not a format; write the number {FORMAT}", ["format"])
    with explained():
        return Study.model_validate(document)


def _as_typed(value: Any, under: str = "") -> Any:
    """Parsed JSON, whose objects are tuples of pairs, as dicts with keys and keywords in lower case."""
    if isinstance(value, list):
        return [_as_typed(each, under if under in _WORDS else "") for each in value]
    if not isinstance(value, tuple):
        return value.strip().lower() if under in _WORDS and isinstance(value, str) else value
    named = under in _KEYED_BY_NAME
    found = {key: _as_typed(inner, "parameters" if named else key) for key, inner in _keyed(value, exact=named).items()}
    if not named:
        _forgive_parameter_names(found)
    return found


def _keyed(pairs: Iterable[tuple[str, Any]], exact: bool) -> dict[str, Any]:
    found = {}
    for typed, value in pairs:
        key = typed if exact else typed.strip().lower()
        if key in found:
            raise InputError(f"the key {quoted(key)} is given twice in one object")
        found[key] = value
    return found


def _forgive_parameter_names(experiment: dict[str, Any]) -> None:
    """Lowers the parameters' names, except those of typed equations, in which A and a differ."""

    def objects(key: str) -> list[dict[str, Any]]:
        listed = experiment.get(key)
        found = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
        return [each for each in found if isinstance(each.setdefault("parameters", {}), dict)]

    typed = [model.get("label", "equations") for model in objects("models") if model.get("equations")]
    for model in objects("models"):
        model["parameters"] = _keyed(model["parameters"].items(), exact=bool(model.get("equations")))
    for group in objects("groups"):
        for label, values in group["parameters"].items():
            if isinstance(values, dict):
                group["parameters"][label] = _keyed(values.items(), exact=label in typed)
