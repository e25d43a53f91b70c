"""The files of one drop. Several come as one upload, which assets/uploads.js packs."""

import json
from itertools import accumulate

from reachlab.models.data.formats.files import File, in_folder
from reachlab.models.errors import InputError
from reachlab.models.study.embedding import MAX_BYTES

_START = b"reachlab files\n"
"""It is followed by a line of JSON with each file's path and size, and then by their contents."""


def files_in(content: bytes, name: str) -> list[File]:
    """The data files of the drop."""
    files = _unpacked(content, name)
    return in_folder(files) if content.startswith(_START) else files


def analysis_among(content: bytes, name: str) -> File | None:
    """The analysis that was dropped alone, or together with data. It is known by the key of its format."""
    if not (content.startswith(_START) or name.lower().endswith(".json")):
        return None
    found = [file for file in _unpacked(content, name) if file.name.lower().endswith(".json") and _is_analysis(file)]
    if len(found) > 1:
        raise InputError(f"{found[0].name} and {found[1].name} are both analyses; drop one of them")
    return next(iter(found), None)


def _is_analysis(file: File) -> bool:
    try:
        document = json.loads(file.content[:MAX_BYTES])
    except (ValueError, RecursionError):
        return False
    return isinstance(document, dict) and "analysis" in document


def _unpacked(content: bytes, name: str) -> list[File]:
    if not content.startswith(_START):
        return [File(name, content)]
    line, _, body = content[len(_START) :].partition(b"\n")
    try:
        names, sizes = zip(*json.loads(line), strict=True)
        ends = list(accumulate(sizes))
        files = [File(str(path), body[end - size : end]) for path, size, end in zip(names, sizes, ends, strict=True)]
        if min(sizes) < 0 or ends[-1] != len(body):
            raise ValueError
    except (ValueError, TypeError):
        raise InputError("the files did not arrive whole; drop them again") from None
    return files


def names_of(files: list[File]) -> list[str]:
    """What was dropped, as a command would name it: each file, and each folder."""
    return list(dict.fromkeys(file.name.partition("/")[0] for file in files))
