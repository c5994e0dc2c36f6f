"""The line by which a student's key is told from their work, however the file has been saved since."""

import re
from typing import Literal

from grader.classes.digests import digest
from grader.files import decode

_MARK = "# This is the key, written by the grader: "
_MARKED = re.compile(rf"{re.escape(_MARK)}(\w+)")


def marked_as_key(text: str) -> str:
    return f"{_MARK}{_digest(text)}\n{text}"


def key_in(data: bytes) -> Literal["", "whole", "edited"]:
    if _MARK.encode() not in data.replace(b"\0", b""):  # PowerShell saves output as UTF-16
        return ""
    text = decode(data)
    mark = _MARKED.search(text)
    return "whole" if mark and mark[1] == _digest(text.replace(mark[0], "")) else "edited"


def _digest(text: str) -> str:
    """Of the plain letters and digits alone, since a terminal may change the rest."""
    return digest(re.sub(r"[^A-Za-z0-9#./+*-]", "", text))
