"""Finding the files that a user gave in folders and archives, within the limits on their number and size."""

import bz2
import gzip
import io
import lzma
import mimetypes
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from reachlab.models.errors import InputError

MAX_BYTES = 250_000_000
MAX_FILES = 10_000
_MAX_LISTED = 20 * MAX_FILES
"""Of any kind, in one folder."""
_MAX_NESTING = 3
_ENDINGS = re.compile(r"(\.(csv|tsv|tab|txt|dat|xls[xmb]?|ods|mat|rda|rds|rdata|gz|bz2|xz|zip))+$", re.IGNORECASE)
_MORE_ENDINGS = re.compile(
    r"\.(csv|tsv|txt|xlsx?|mat)([ ._-]?\(?\d+\)?|~|[ ._](bak|old|orig|copy|part))$", re.IGNORECASE
)
"""What a second download or a backup adds to a data file's name."""
_COMPRESSED: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


class File(NamedTuple):
    name: str
    """With the folders that hold it, joined by slashes."""
    content: bytes


def stem_of(name: str) -> str:
    """A file's name without the endings of data files, such as .csv.gz."""
    return _ENDINGS.sub("", _MORE_ENDINGS.sub("", name))


def is_data(name: str) -> bool:
    """Whether a file has the ending of a data file."""
    return bool(_ENDINGS.search(name))


def called_together(names: Iterable[str]) -> str:
    """Some files go by the first that is data, and not by a licence that lay among them."""
    first, *others = sorted(names, key=is_data, reverse=True)
    return f"{first} and {len(others):,} more" if others else first


def pattern_of(name: str) -> str:
    """A file's name without its endings and with * for its numbers, which is the same for every participant's."""
    return re.sub(r"\d+", "*", _without_any_ending(name))


def _data_among(names: Iterable[str]) -> list[str]:
    """The files of a folder or a zip that are to be opened, with P2 before P10.

    Those are the data files, and any that lack only the ending to be one: P4.csv.1, or P4 beside P3.csv.
    """
    shown = [name for name in names if not _is_hidden(name)]
    if any(name.endswith("trial_results.csv") for name in shown):  # UXF saves the path of each reach in a file
        shown = [name for name in shown if "trackers" not in name.split("/")]
    found = [name for name in shown if is_data(name)]
    stems, patterns = {*map(stem_of, found)}, {*map(pattern_of, found)}
    for name in (name for name in shown if found and not is_data(name)):
        is_alike = pattern_of(name) in patterns and _without_any_ending(name) not in stems
        if _MORE_ENDINGS.search(name) or (is_alike and mimetypes.guess_type(name)[0] in (None, "text/plain")):
            found.append(name)
    return sorted(found, key=natural_key)


def _without_any_ending(name: str) -> str:
    return stem_of(name) if stem_of(name) != name else re.sub(r"\.\w+$", "", name)


def paths_in(given: Iterable[str | Path]) -> list[Path]:
    """Each file that was given, and the data files in each folder."""
    found: list[Path] = []
    for path in (Path(each).expanduser() for each in given):
        if path.is_dir():
            inside = [each.relative_to(path).as_posix() for each in islice(path.rglob("*"), _MAX_LISTED + 1)]
            if len(inside) > _MAX_LISTED:
                raise InputError(f"the folder {path} holds more than {_MAX_LISTED:,} files, which is the limit")
            listed = [path / name for name in _data_among(inside) if (path / name).is_file()]
            if not listed:
                raise InputError(f"the folder {path} holds no data file")
            found += listed
        else:
            found.append(path)
    _within_limits(len(found), 0)
    return list({path.resolve(): path for path in found}.values())


def files_at(given: Iterable[str | Path]) -> list[File]:
    """The contents of the files at these paths, and of the data files in any folders among them."""
    files: list[File] = []
    size = 0
    for path in paths_in(given):
        try:
            _within_limits(len(files), size + path.stat().st_size)
            with path.open("rb") as file:  # which may be a pipe, and have no size
                content = file.read(MAX_BYTES + 1 - size)
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}") from None
        _within_limits(len(files), size := size + len(content))
        files.append(File(path.absolute().as_posix(), content))
    return files


def in_folder(files: Iterable[File]) -> list[File]:
    """The data files among those of a folder, with P2 before P10."""
    listed = list(files)
    places = {name: at for at, name in enumerate(_data_among(file.name for file in listed))}
    found = sorted((file for file in listed if file.name in places), key=lambda file: places[file.name])
    if not found:
        raise InputError("none of the files is a data file")
    return found


def unpacked(files: Sequence[File]) -> list[File]:
    """The files with each archive opened, and named from the innermost folder that holds them all."""
    _within_limits(len(files), sum(len(file.content) for file in files))
    room, count = MAX_BYTES, 0

    def spend(size: int, more: int = 0) -> None:
        nonlocal room, count
        room, count = room - size, count + more
        _within_limits(count, 0)
        if room < 0:
            raise InputError(f"the data unpacks to more than {MAX_BYTES // 10**6} MB, which is the limit")

    def opened(file: File, depth: int) -> Iterator[File]:
        if depth > _MAX_NESTING:
            raise InputError(f"archives are nested more than {_MAX_NESTING} deep")
        try:
            inner = _members(file, room, spend)
        except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"{PurePosixPath(file.name).name} is damaged, or locked with a password") from None
        if inner is None:
            yield file
        for member in inner or ():
            yield from opened(member, depth + 1)

    return _without_shared_folders([each for file in files for each in opened(file, 0)])


def _members(file: File, room: int, spend: Callable[..., None]) -> list[File] | None:
    """What an archive or a compressed file holds, and None for any other. `spend` is told of every size."""
    for signature, decompress in _COMPRESSED.items():
        if re.match(signature, file.content):
            content = decompress(io.BytesIO(file.content)).read(room + 1)
            spend(len(content))
            return [File(file.name, content)]
    if not file.content.startswith(b"PK\x03\x04"):
        return None
    archive = zipfile.ZipFile(io.BytesIO(file.content))
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # a workbook
        spend(sum(part.file_size for part in archive.infolist()))
        return None
    wanted = set(_data_among(archive.namelist()))
    parts = [part for part in archive.infolist() if part.filename in wanted]
    spend(sum(part.file_size for part in parts), len(parts))
    folder = stem_of(file.name)
    return in_folder(
        File(f"{folder}/{part.filename.replace(chr(92), '/')}", archive.open(part).read(part.file_size))
        for part in parts
    )


def _without_shared_folders(files: list[File]) -> list[File]:
    paths = [file.name.split("/") for file in files]
    levels = zip(*(path[:-1] for path in paths), strict=False)
    shared = next((at for at, level in enumerate(levels) if len(set(level)) > 1), min(map(len, paths)) - 1)
    return [File("/".join(path[shared:]), file.content) for path, file in zip(paths, files, strict=True)]


def _within_limits(files: int, size: int) -> None:
    if files > MAX_FILES:
        raise InputError(f"there are more than {MAX_FILES:,} files, which is the limit")
    if size > MAX_BYTES:
        raise InputError(f"the data is larger than {MAX_BYTES // 10**6} MB, which is the limit")


def _is_hidden(name: str) -> bool:
    """Whether it is one that macOS, Git or an open copy of Excel leaves among a user's files."""
    return any(part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(name).parts)


def natural_key(name: str) -> list[str]:
    """A key that sorts P2 before P10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())]
