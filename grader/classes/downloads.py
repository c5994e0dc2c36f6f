"""What the names of files downloaded from Canvas, Moodle and Blackboard say about who handed them in, and when."""

import re
from contextlib import suppress
from datetime import datetime
from html.parser import HTMLParser
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.classes.classroom import Directory, Student
from grader.files import decode
from grader.reading.submission import MAX_FILE_SIZE, Submission, read_submission

_CANVAS = re.compile(r"([^\sA-Z]*?)_(LATE_)?(\d+)_(?:(\d+)_.+|(?:text|link)\.html)")
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_[^_]+_(?:(\d+)_.+|text\.html)")
_MOODLE = re.compile(r"([^_]*)_(\d+)_assignsubmission_(?:file|onlinetext).*")
_BLACKBOARD = re.compile(r"(.+)_attempt_(\d{4}(?:-\d\d){5})(_.+|\.txt)")


class Origin(NamedTuple):
    system: str
    name: str = ""
    id: str = ""
    handed_in: str = ""
    late: bool = False
    prefix: str = ""  # what a feedback file must be called to reach the student
    is_receipt: bool = False


def origin(path: str) -> Origin | None:
    parts = PurePosixPath(path).parts
    for part in reversed(parts):
        if match := _MOODLE.fullmatch(part):
            return Origin("moodle", match[1], match[2], prefix=f"{match[1]}_{match[2]}_assignsubmission_file_")
    # The file's own name or, if a student handed in a zip, that zip's.
    for part in [parts[-1], *(part for part in parts[1:-1] if part.lower().endswith(".zip"))]:
        if match := _BLACKBOARD.fullmatch(part):
            with suppress(ValueError):
                time = datetime.strptime(match[2], "%Y-%m-%d-%H-%M-%S").isoformat()
                return Origin("blackboard", id=match[1], handed_in=time, is_receipt=match[3] == ".txt")
        if match := _CANVAS_ANONYMOUS.fullmatch(part):
            return Origin("canvas", late=bool(match[1]), prefix=part[: match.end(2)] if match[2] else "")
        if match := _CANVAS.fullmatch(part):
            return Origin(
                "canvas", match[1], match[3], late=bool(match[2]), prefix=part[: match.end(4)] if match[4] else ""
            )
    return None


def candidates(source: Origin, directory: Directory) -> list[Student] | None:
    """The students whom the download may mean, or None if it gives nothing that the roster can be searched for."""
    if source.system == "blackboard":
        # The title and the user name may both hold underscores, so try the longest user name first.
        pieces = source.id.split("_")
        names = ("_".join(pieces[at:]) for at in range(1, len(pieces)))
        return [student for name in names if (student := directory.one(name, "id", "login", "sis", "mailbox"))][:1]
    if not source.id:
        return None
    if found := directory.all(source.system, source.id):
        return found
    named = [student for student in directory.all("name", source.name) if source.system not in student.aliases]
    if source.system == "canvas" and not named and source.system not in directory.systems:
        named = directory.all("id", source.id) or directory.all("id", source.name)
    is_blind = source.name == "Participant" and source.system not in directory.systems
    return None if not named and (is_blind or not {"name", source.system} & directory.systems) else named


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "body":
            self.pieces.clear()
        self.pieces += ["\n"] * (tag in ("br", "p", "div", "li", "tr", "pre", "h1", "h2", "h3"))

    def handle_data(self, data: str) -> None:
        self.pieces.append(data.replace("\xa0", " "))


def _html_text(page: str) -> str:
    # What is not a whole tag is text; saying so first keeps the parser from searching on for its end.
    (parser := _Text()).feed(re.sub(r"<(?![^<>]*>)|<(?=!\[|!--)", "&lt;", page) + "\n")
    return "".join(parser.pieces)


def typed_text(path: str, data: bytes) -> bytes | None:
    """What a student typed into the system's own text box, if this file is the record of that."""
    source = origin(path)
    if source is None or len(data) > MAX_FILE_SIZE:
        return None
    if source.is_receipt:
        match = re.search(r"(?s)Submission Field:\s*(.*?)(?:\n\s*(?:Comments|Files):|\Z)", decode(data))
        text = match[1] if match else ""
        return (_html_text(text) if re.search(r"<(p|br|div)\b", text) else text).encode()
    return _html_text(decode(data)).encode() if path.endswith(("_text.html", "onlinetext.html")) else None


def read_download(path: str, data: bytes) -> Submission:
    text = typed_text(path, data)
    return read_submission(data, path) if text is None else read_submission(text)
