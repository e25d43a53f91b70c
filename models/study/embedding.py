"""A study packed into compact text, which a link carries, and so does the metadata of an exported figure or talk."""

import base64
import io
import logging
import re
import zlib

from reachlab.models.errors import InputError
from reachlab.models.study.study import Study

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


MAX_LENGTH = 2_000_000
_PREFIX = "reachlab-study-1:"
# Standard fields, since editors keep those when they save a file again.
_FIELDS = {".pdf": "Keywords", ".svg": "Description", ".png": "Comment"}
SUFFIXES = tuple(_FIELDS)
"""Of the pictures."""
CARRIERS = (*SUFFIXES, ".html")


def metadata_of(study: Study, suffix: str) -> dict[str, str]:
    """The field that holds the study, as matplotlib's `savefig` takes it."""
    return {_FIELDS[suffix]: _packed(study)}


def html_tag_of(study: Study) -> str:
    return f'<meta name="reachlab-study" content="{_packed(study)}">'


def _packed(study: Study) -> str:
    packed = pack(study.model_dump_json().encode())
    if len(packed) > MAX_LENGTH:
        raise InputError("this study is too large to travel in a figure; hide some groups, or use repeats")
    return _PREFIX + packed


def study_in(content: bytes, suffix: str) -> bytes:
    """The study file inside a figure."""
    kind = suffix[1:].upper()
    try:
        field = str({".pdf": _of_pdf, ".svg": _of_svg, ".png": _of_png, ".html": _of_html}[suffix](content))
    except Exception:  # the libraries meet a broken file with errors of many kinds
        raise InputError(f"this is not a whole {kind} file; it is cut off, damaged or of another kind") from None
    except _Exhausted:
        field = ""
    if not (found := re.search(_PREFIX + r"([\w-]*)", field, re.ASCII)):
        why = "reachlab did not export it, or an editor removed its metadata"
        if suffix == ".html":
            why = "reachlab did not export it, or did before its pages held one; open it in a browser"
        raise InputError(f"this {kind} holds no study; {why}")
    return unpack(found[1], f"the study in this {kind}")


class _Exhausted(BaseException):
    """It passes the libraries' own handlers of errors."""


class _Rationed(io.BytesIO):
    """A file that bears as many reads as the longest study needs, so that no parser can dwell on it."""

    reads = 0

    def read(self, size: int | None = -1) -> bytes:
        self.reads += 1
        if self.reads > MAX_LENGTH + 100_000:
            raise _Exhausted
        return super().read(size)


def _of_pdf(content: bytes) -> object:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    if not re.search(rb"startxref\s+\d+\s+%%EOF", content[-1024:]):
        raise EOFError
    reader = PdfReader(_Rationed(content), strict=True)
    return "" if reader.is_encrypted else reader.metadata and reader.metadata.keywords


def _of_png(content: bytes) -> object:
    from PIL.PngImagePlugin import PngImageFile

    return PngImageFile(_Rationed(content)).info.get(_FIELDS[".png"])  # no pixel is decoded


def _of_html(content: bytes) -> object:
    found = re.search(rb'<meta name="reachlab-study" content="([^"]*)', content)
    return found and found[1].decode()


def _of_svg(content: bytes) -> object:
    """Searched, not parsed, so that no entity is expanded. A name in the figure cannot hold a bare "<"."""
    if found := re.search(rb"<dc:description>([^<]*)", content):
        return found[1].decode()
    if b"</svg>" not in content[-1024:]:
        raise EOFError
    return ""
