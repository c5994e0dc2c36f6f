"""What the names of files downloaded from Canvas, Moodle and Blackboard say about who handed them in, and when."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from html.parser import HTMLParser
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.answer_files.submission import MAX_FILE_SIZE, Submission, read_submission
from grader.classes.roster.entrant import Entrant
from grader.classes.roster.lookup import Lookup
from grader.files import decode

# Looking ahead finds every way to split a name in which a group's name holds digits.
_CANVAS_IDS = re.compile(r"_(?=(LATE_)?([1-9]\d{0,19})_(?:([1-9]\d{0,19})_.|(?:text|link)\.html$))")
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_[^_]+_(?:(\d{1,20})_.+|text\.html)")
_MOODLE = re.compile(r"([^_]*)_(\d*)_?assignsubmission_(?:file|onlinetext).*")
_BLACKBOARD = re.compile(r"(.+)_attempt_(\d{4}(?:-\d\d){5})(_.+|\.txt)")
_TYPED_ON_THE_SITE = ("site/sheet.json", "site/draft.json")
UNNAMED = "Participant"  # Moodle's word in place of a name, where marking is blind
_DATE = re.compile(r"20[2-4]\d([01]\d[0-3]\d(\d{4}|\d{6})?)?")


class Origin(NamedTuple):
    system: str
    name: str = ""
    id: str = ""
    handed_in: str = ""
    late: bool = False
    attachment: int = 0  # Canvas numbers uploads in their order
    upload: str = ""  # the name in the download, which a feedback file must have too


def origin(path: str, lookup: Lookup[Entrant]) -> Origin | None:
    parts = PurePosixPath(path).parts
    for part in reversed(parts):
        if match := _MOODLE.fullmatch(part):
            return Origin("moodle", match[1], match[2])
    # The file's own name or, if a student handed in a zip, that zip's.
    for part in [parts[-1], *(part for part in reversed(parts[:-1]) if part.lower().endswith(".zip"))]:
        if match := _BLACKBOARD.fullmatch(part):
            with suppress(ValueError):
                time = datetime.strptime(match[2], "%Y-%m-%d-%H-%M-%S").isoformat()
                return Origin("blackboard", id=match[1], handed_in=time)
        if match := _CANVAS_ANONYMOUS.fullmatch(part):
            return Origin("canvas", late=bool(match[1]), attachment=int(match[2] or 0), upload=part)
        if found := _canvas(part, lookup):
            return found
    return None


def _canvas(file: str, lookup: Lookup[Entrant]) -> Origin | None:
    """People put numbers in names too, so it takes a student's name, or numbers that only Canvas would put there."""
    splits = []
    for match in _CANVAS_IDS.finditer(file):
        name, (late, user, attachment) = file[: match.start()], match.groups("")
        if not re.search(r"[\sA-Z]", name):
            splits.append(Origin("canvas", name, user, late=bool(late), attachment=int(attachment or 0), upload=file))
    for split in splits:
        is_known = bool(lookup.all("canvas", split.id))
        is_dated = not is_known and any(map(_DATE.fullmatch, (split.id, str(split.attachment))))
        if split.late or not split.attachment or (lookup.all("name", split.name) and not is_dated):
            return split

    def weight(split: Origin) -> tuple[bool, int]:
        return bool(lookup.all("canvas", split.id)) and split.attachment >= 10_000, split.attachment

    undated = (s for s in splits if not _DATE.fullmatch(str(s.attachment)))
    undated = (s for s in undated if lookup.all("canvas", s.id) or not _DATE.fullmatch(s.id))
    return max((split for split in undated if split.attachment >= 1000), key=weight, default=None)


def is_receipt(path: str) -> bool:
    """Blackboard's record of an attempt, which holds whatever the student typed."""
    match = _BLACKBOARD.fullmatch(PurePosixPath(path).name)
    return bool(match and match[3] == ".txt")


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "body":
            self.pieces.clear()
        if tag in ("br", "p", "div", "li", "tr", "pre", "h1", "h2", "h3"):
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        self.pieces.append(data.replace("\xa0", " "))


def _html_text(page: str) -> str:
    # What is not a whole tag is text; saying so first keeps the parser from searching on for its end.
    (parser := _Text()).feed(re.sub(r"<(?![^<>]*>)|<(?=!\[|!--)", "&lt;", page) + "\n")
    return "".join(parser.pieces)


def typed_text(path: str, data: bytes) -> bytes | None:
    """What a student typed into the system's own text box, if this file is the record of that."""
    if len(data) > MAX_FILE_SIZE:
        return None
    if is_receipt(path):
        match = re.search(r"(?s)Submission Field:\s*(.*?)(?:\n\s*(?:Comments|Files):|\Z)", decode(data))
        text = match[1] if match else ""
        return (_html_text(text) if re.search(r"<(p|br|div)\b", text) else text).encode()
    return _html_text(decode(data)).encode() if path.endswith(("_text.html", "onlinetext.html")) else None


def read_download(path: str, data: bytes) -> Submission:
    text = typed_text(path, data)
    submission = read_submission(data, path) if text is None else read_submission(text)
    if path in _TYPED_ON_THE_SITE:  # the student saw no file, so a line's number would mean nothing to them
        return replace(submission, entries=tuple((name, answer, 0) for name, answer, _ in submission.entries))
    return submission
