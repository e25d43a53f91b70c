"""Writing a file for the user. Every command and every Python function writes through `Destination`."""

import codecs
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from reachlab.models.errors import InputError, quoted

PLAIN = (".txt", ".out", ".dat", ".log", "")
"""Endings that promise only text, and so suit any text format."""
_NAME_BYTES = 90


@dataclass(frozen=True)
class Destination:
    """A file to be written. Make it with `checked` before the work, so that a mistake costs no waiting."""

    path: Path

    @classmethod
    def checked(cls, path: str | Path, endings: Sequence[str], inputs: Iterable[str | Path] = ()) -> Self:
        """Refuses a file that is one of the `inputs`, has none of the `endings`, or cannot be written."""
        destination = cls(Path(path).expanduser())
        with destination._explaining():
            if any(same_file(path, each) for each in inputs):
                raise InputError(f"{path} is also an input, and would be lost; give the output another name")
            if destination.path.is_dir():
                raise InputError(f"{path} is a folder; give the name of a file")
            if destination.ending not in endings:
                named = ", ".join(ending for ending in endings if ending not in PLAIN[1:])
                choice = f"one of {named}" if "," in named else named
                raise InputError(f"{quoted(destination.path.name)} must end in {choice}")
            if destination.path.exists() and not os.access(destination.path, os.W_OK):
                raise InputError(f"{path} cannot be written: it is read-only")
            if not destination._is_stream:
                with destination._draft() as draft:
                    draft.touch()
        return destination

    @property
    def ending(self) -> str:
        return self.path.suffix.lower()

    def write(self, content: str | bytes) -> None:
        self.write_pieces([file_content(content, self.path.name)])

    def write_pieces(self, pieces: Iterable[bytes]) -> None:
        """Writes beside the file and then renames, so that a failure leaves the old file whole."""
        with self._explaining():
            if self._is_stream:
                with self.path.open("wb") as stream:
                    stream.writelines(pieces)
                return
            with self._draft() as draft:
                with draft.open("xb") as file:
                    if self._target.exists():
                        shutil.copymode(self._target, draft)
                    file.writelines(pieces)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(self._target)

    @property
    def _target(self) -> Path:
        """The file behind any links, which stay links."""
        return Path(os.path.realpath(self.path))

    @property
    def _is_stream(self) -> bool:
        """A pipe or a device, which must not be replaced by a file."""
        return self.path.exists() and not self._target.is_file()

    @contextmanager
    def _draft(self) -> Iterator[Path]:
        draft = self._target.with_name(f".reachlab-{secrets.token_hex(6)}")
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror
            raise InputError(f"{self.path} cannot be written: {cause}") from None


def file_content(content: str | bytes, name: str) -> bytes:
    """The bytes of a file with this name, in UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    return byte_order_mark(name, data.isascii()) + data


def byte_order_mark(name: str, plain_ascii: bool) -> bytes:
    """Excel reads a table as UTF-8 only after a mark, which plain ASCII does not need."""
    return codecs.BOM_UTF8 if name.lower().endswith((".csv", ".tsv")) and not plain_ascii else b""


def in_file_name(words: str) -> str:
    """The words as any system and LaTeX can have them in a file's name: in lower case, between hyphens."""
    joined = "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", words.lower())))
    return joined.encode()[:_NAME_BYTES].decode(errors="ignore").rstrip("-")


def json_text(document: Any) -> str:
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def same_file(one: str | Path, other: str | Path) -> bool:
    """Whether two paths lead to one file, through any link or spelling. The file need not exist yet."""
    one, other = Path(one).expanduser(), Path(other).expanduser()
    if one.exists() and other.exists():
        return one.is_file() and one.samefile(other)
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))
