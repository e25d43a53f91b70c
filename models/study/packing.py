"""A study's JSON as compact text, for links and figures: deflated, then in URL-safe base 64."""

import base64
import zlib

from reachlab.models.errors import InputError

MAX_BYTES = 20_000_000


def pack(content: bytes) -> str:
    return base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")


def unpack(text: str, what: str) -> bytes:
    """Never inflates more than the limit for a study. `what` names the text in a refusal."""
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.urlsafe_b64decode(text + "=="), MAX_BYTES + 1)
    except (zlib.error, ValueError):
        content = b""
    if len(content) > MAX_BYTES:
        raise InputError(f"{what} unpacks to more than {MAX_BYTES // 10**6} MB, the limit for a study")
    if not (content and inflater.eof):
        raise InputError(f"{what} is cut off or damaged; ask for it again, whole")
    return content
