"""Reading and writing files."""

import hashlib
import os
import re
import threading
from functools import cache
from pathlib import Path

import chardet

from grader.errors import BadFile

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Tables hold people's names. An answer file does not get these, since a short one's ¾ would be taken for a ž.
TABLE_ENCODINGS = (*_ENCODINGS, "cp1250", "iso8859-2")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def decode(data: bytes, encodings: tuple[str, ...] = _ENCODINGS) -> str:
    """The text in `data`, with newlines as `\\n`."""
    encoding = chardet.detect(data, include_encodings=encodings, max_bytes=len(data) + 1)["encoding"]
    return re.sub("\r\n?|[\x85\u2028\u2029]", "\n", data.decode(encoding or "utf-8", "replace"))


def printable(text: str) -> str:
    """`text` without the control characters that a terminal would obey or XML would refuse."""
    return _CONTROLS.sub("\ufffd", text)


def on_one_line(text: str) -> str:
    return " ".join(printable(text).split())


def read_bytes(path: Path, limit: int) -> bytes:
    """At most `limit` + 1 bytes of the file: enough to tell that it is too large."""
    try:
        with path.open("rb") as stream:
            return stream.read(limit + 1)
    except OSError as error:
        raise BadFile(f"This file cannot be opened: {error.strerror}.") from None


def write(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Write the whole file or, if interrupted, leave the old one. No other user can read a `private` one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_native_id()}.part")
    try:
        if private:
            partial.touch(0o600)
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


@cache
def cache_folder() -> Path | None:
    """Where to keep the compiled grammar and templates, which are a third of a cold start. None if there is nowhere."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "exercise-grader"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder


def safe_name(text: str, taken: set[str]) -> str:
    """A file name for `text` that is valid on any system and, whatever its case, not yet in `taken`. Adds it there."""
    stem = re.sub(r"[^\w.@+-]+", "_", text)[:60].strip(".-") or "_"
    if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", stem):
        stem = f"_{stem}"
    name, count = stem, 1
    while name.casefold() in taken:
        count += 1
        name = f"{stem}-{count}"
    taken.add(name.casefold())
    return name


def files_in(folder: Path) -> list[Path]:
    """At any depth, without hidden files and Python's caches."""
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [path for path in paths if not path.name.startswith(".") and "__pycache__" not in path.parts]


def stamp_of(*folders: Path) -> str:
    """Changes with any edit to a file in them, without reading one."""
    files = [(path, path.stat()) for folder in folders for path in files_in(folder.resolve())]
    stamps = [(path, stat.st_mtime_ns, stat.st_size) for path, stat in files]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
