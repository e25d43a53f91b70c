"""The files of one drop. Several come as one upload, which assets/uploads.js packs."""

import json
from itertools import accumulate

from reachlab.models.data.formats.files import File, in_folder
from reachlab.models.errors import InputError

_START = b"reachlab files\n"
"""It is followed by a line of JSON with each file's path and size, and then by their contents."""


def files_in(content: bytes, name: str) -> list[File]:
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
    return in_folder(files)


def names_in(content: bytes, name: str) -> list[str]:
    """What was dropped, as a command would name it: each file, and each folder."""
    return list(dict.fromkeys(file.name.partition("/")[0] for file in files_in(content, name)))
