"""A study as the fragment of a URL: a version, a dot, then its deflated JSON in URL-safe base 64."""

from reachlab.models.errors import InputError
from reachlab.models.study import files
from reachlab.models.study.embedding import pack, unpack
from reachlab.models.study.study import Study

VERSION = 1
MAX_LENGTH = 1_000_000


def encode(study: Study) -> str:
    fragment = f"{VERSION}.{pack(study.model_dump_json().encode())}"
    if len(fragment) > MAX_LENGTH:
        raise InputError("this study is too large for a link; save it as a file")
    return fragment


def decode(fragment: str) -> Study:
    version, dot, payload = fragment.removeprefix("#").partition(".")
    if not (dot and version.isdecimal() and len(version) < 6):
        raise InputError("this link does not hold a study; it may have been cut off")
    if int(version) > VERSION:
        raise InputError("this link was made by a newer reachlab; upgrade reachlab")
    if len(fragment) > MAX_LENGTH:
        raise InputError(f"this link is longer than the limit of {MAX_LENGTH:,} characters")
    return files.read(unpack(payload, "this link"))
