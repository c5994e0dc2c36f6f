"""The files in folders and zips. Zips are read in memory and never unpacked, so no name in one can choose a path."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.errors import BadFile, GraderError
from grader.files import printable, read_bytes

MAX_KEPT = 50_000_000  # bytes of one file; an answer file has a lower limit of its own
MAX_ZIP_ENTRIES = 100_000
MAX_ZIP_CONTENTS = 2_000_000_000
MAX_INNER_ENTRIES = 50
MAX_RATIO = 200
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__"}
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError, OverflowError)


class Found(NamedTuple):
    """A file's bytes, or the `fault` that kept them from being read."""

    name: str
    data: bytes = b""
    fault: str = ""


class Problem(NamedTuple):
    """Something about a file that a person should look at. If it was `graded` all the same, the run did not fail."""

    file: str
    message: str
    graded: bool = False
    line: int = 0


def walk(paths: Sequence[Path]) -> Iterator[Found]:
    for path in paths:
        if not path.exists():
            raise GraderError(f"{path} does not exist. Check the path.")
    for path in paths:
        if not path.is_dir():
            yield from _file(path)
            continue
        inside = [file for file in sorted(path.rglob("*")) if not _is_clutter(file.relative_to(path).parts)]
        for file in inside:
            if file.is_symlink():
                yield Found(_name(file), fault="This is a link, and links inside a folder are not followed.")
            elif file.is_file() and not (file.stem == "sheet" and file.with_name("answers.txt").exists()):
                yield from _file(file)
        if all(file.is_dir() for file in inside):
            yield Found(_name(path), fault="This folder has no files in it.")


def _name(path: Path) -> str:
    return printable(path.as_posix())


def _is_clutter(parts: Sequence[str]) -> bool:
    return any((part.startswith((".", "~$")) and part not in (".", "..")) or part.lower() in _CLUTTER for part in parts)


def _file(path: Path) -> Iterator[Found]:
    try:
        if path.suffix.lower() == ".zip":
            yield from _zip(path, _name(path))
        else:
            yield _kept(_name(path), read_bytes(path, MAX_KEPT))
    except BadFile as error:
        yield Found(_name(path), fault=str(error))


def _kept(name: str, data: bytes) -> Found:
    too_large = f"This file is larger than the limit of {MAX_KEPT // 10**6} MB."
    return Found(name, data) if len(data) <= MAX_KEPT else Found(name, fault=too_large)


def _zip(source: Path | io.BytesIO, name: str) -> Iterator[Found]:
    outer = isinstance(source, Path)
    most, room = (MAX_ZIP_ENTRIES, MAX_ZIP_CONTENTS) if outer else (MAX_INNER_ENTRIES, MAX_KEPT)
    try:
        archive = zipfile.ZipFile(source)
    except _ZIP_FAULTS:
        yield Found(name, fault="This zip is damaged or incomplete. Download it again.")
        return
    with archive:
        entries = [(_entry_name(entry), entry) for entry in archive.infolist() if not entry.is_dir()]
        entries = [(inner, entry) for inner, entry in entries if not _is_clutter(PurePosixPath(inner).parts)]
        if len(entries) > most or sum(entry.file_size for _, entry in entries) > room:
            yield Found(name, fault=f"This zip is past the limit of {most:,} files or {room // 10**6:,} MB. Split it.")
            return
        if not entries:
            yield Found(name, fault="This zip has no files in it.")
        for inner, entry in sorted(entries, key=lambda item: item[0]):
            found = _entry(archive, entry, f"{name}/{inner}")
            if outer and inner.lower().endswith(".zip") and not found.fault:
                yield from _zip(io.BytesIO(found.data), found.name)
            else:
                yield found


def _entry_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & 0x800:  # many tools write UTF-8 names without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return printable(name.replace("\\", "/"))


def _entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> Found:
    if entry.file_size > MAX_KEPT or entry.file_size > max(10**6, MAX_RATIO * entry.compress_size):
        return Found(name, fault=f"This file unpacks to {entry.file_size // 10**6:,} MB: too large for an answer file.")
    try:
        with archive.open(entry) as stream:
            return _kept(name, stream.read(entry.file_size + 1))
    except Exception:  # each method of compression has errors of its own
        return Found(name, fault="This file in the zip is damaged or has a password. Download the zip again.")
