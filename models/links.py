"""A study as the fragment of a URL: a version, a dot, then its deflated JSON in URL-safe base 64."""

import base64
import binascii
import zlib

from reachlab.models import files
from reachlab.models.errors import InputError
from reachlab.models.study import Study

VERSION = 1
MAX_LENGTH = 1_000_000


def encode(study: Study) -> str:
    packed = zlib.compress(study.model_dump_json().encode())
    fragment = f"{VERSION}.{base64.urlsafe_b64encode(packed).decode().rstrip('=')}"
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
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.urlsafe_b64decode(payload + "=="), files.MAX_BYTES + 1)
    except (binascii.Error, zlib.error, ValueError):
        content = b""
    if len(content) > files.MAX_BYTES:
        raise InputError(f"this link unpacks to more than {files.MAX_BYTES // 10**6} MB, the limit for a study")
    if not (content and inflater.eof):
        raise InputError("this link is cut off or damaged; ask for it again, and copy all of it")
    return files.read(content)
