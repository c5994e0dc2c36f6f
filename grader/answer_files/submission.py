"""Answer files: what kind of file it is, its header, and which text answers which part."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePath

import filetype

from grader.answer_files import layout, margins
from grader.answer_files.edition_notes import editions_of
from grader.answer_files.layout import HEADERS, MAX_STRAYS, Entry, spelling
from grader.answer_files.mappings import json_entries, yaml_entries
from grader.edition import EDITION
from grader.errors import BadFile, quote
from grader.files import decode, printable, read_bytes

MAX_FILE_SIZE = 1_000_000
MAX_LINES = 10_000
CHANGED = " (changed by a spreadsheet)"  # follows a part's name in the file that is made of a table's row
_WAS_CHANGED = (
    "This looks like a date, a time or an error that a spreadsheet made of the answer, as it does of 1/6. "
    "What was typed is in the form's own record."
)
_MAX_KEPT = 25_000  # characters of one answer, which is more than any kind reads
_HAND_IN = "Hand in the answers.txt that came with the sheet, filled in and saved as plain text."
_FORM_NOTE = re.compile(r"\s*# form of (\w+\.\w+): (\w+) ?(\{.*\})?\s*")
_DATA_NOTE = re.compile(r"(?m)^[ \t]*# data of variant ([\w-]+): (.*)")
_CHECK = re.compile(r"(\w+(?:\.\w+)?) ([0-9a-f]{6})\b")
_FILE_TYPES = {
    **dict.fromkeys(["doc", "docx"], "a Word document"),
    **dict.fromkeys(["xls", "xlsx", "ods"], "a spreadsheet"),
    **{"pdf": "a PDF", "rtf": "an RTF (rich text) document", "odt": "an OpenDocument file", "zip": "a zip archive"},
}


@dataclass(frozen=True)
class Answer:
    """What was typed for one part. With a `doubt`, a person must decide what it answers."""

    text: str
    line: int = 0
    doubt: str = ""
    original: str = ""  # what the student typed, if `text` is a marker's reading of that

    def read_as(self, meant: str) -> "Answer":
        return Answer(meant, self.line, original=self.text)


@dataclass(frozen=True)
class Note:
    """Something in a file that the student and the instructor should know about."""

    message: str
    line: int = 0
    for_student: bool = True


@dataclass(frozen=True)
class Submission:
    """An answer file. Its lines are given to parts only once the parts are known."""

    assignment: str = ""
    variant: str = ""
    student: str = ""
    lines: tuple[str, ...] = ()
    entries: tuple[Entry, ...] = ()
    data_notes: tuple[tuple[str, str], ...] = ()  # a variant's name, and the checks of its data
    editions: frozenset[int] = frozenset([EDITION])  # those that its sheet may be of

    @property
    def is_bare(self) -> bool:
        """Whether it has a header at most."""
        return not layout.has_content(self.lines) and all(spelling(name) in HEADERS for name, _, _ in self.entries)

    @property
    def form_notes(self) -> dict[str, tuple[str, str]]:
        """The kind and the JSON that a blank answer file notes for each part."""
        matches = (_FORM_NOTE.fullmatch(line[:20_000]) for line in self.lines)
        return {match[1]: (match[2], match[3] or "{}") for match in matches if match}

    def data_checks(self, variant: str) -> dict[str, str]:
        """By exercise, the check of the data on the sheet that this file came from, if that was this variant's."""
        return {
            name: check for noted, text in self.data_notes if noted == variant for name, check in _CHECK.findall(text)
        }

    def answers(self, ids: Collection[str], prose: Collection[str] = ()) -> tuple[dict[str, Answer], list[Note]]:
        laid_out = layout.Layout(self.lines, ids, prose)
        answers, notes = _assign([*self.entries, *laid_out.entries()], ids)
        for name, text, line in laid_out.astray:
            if not answers.get(name, Answer("")).text:
                answers[name] = Answer(text[:_MAX_KEPT], line, margins.doubt(text))
        return answers, notes


def from_answers(answers: dict[str, str], **header: str) -> Submission:
    """A submission that did not come from a file."""
    entries = tuple((name, printable(text).strip(), 0) for name, text in answers.items())
    return Submission(
        header.get("assignment", ""), header.get("variant", ""), printable(header.get("student", "")), (), entries
    )


def read(path: str | Path) -> Submission:
    """The submission in an answer file. Raises GraderError if the file cannot be graded."""
    return read_submission(read_bytes(Path(path), MAX_FILE_SIZE), str(path))


def read_submission(data: bytes, filename: str = "") -> Submission:
    """The submission in a file's bytes."""
    suffix = PurePath(filename).suffix.lower()
    text = _text(data, suffix)
    found = None
    if suffix == ".json" or re.match(r'\s*\{\s*"', text):
        found = json_entries(text)
    elif suffix in (".yaml", ".yml"):
        found = yaml_entries(text)
    entries = tuple((printable(name), printable(value).strip(), line) for name, value, line in found or ())
    lines = tuple(printable(text).split("\n")) if found is None else ()
    header: dict[str, str] = {}
    for name, typed, _ in entries or layout.header_entries(lines):
        field, value = name.casefold().strip(), typed.strip("\"'`* ")
        if field in HEADERS and value and header.setdefault(field, value).casefold() != value.casefold():
            raise BadFile(f"The file has two “{field}:” lines, {quote(header[field])} and {quote(value)}. Keep one.")
    assignment, variant, student = (header.get(field, "")[:200] for field in HEADERS)
    notes = tuple(_DATA_NOTE.findall(text))
    assignment, variant = assignment.casefold().rstrip("."), variant.casefold().rstrip(".")
    return Submission(assignment, variant, student, lines, entries, notes, editions_of(text))


def _text(data: bytes, suffix: str) -> str:
    # Some signatures are two letters that text may start with; those of PDF and RTF are text themselves.
    if (kind := filetype.guess(data)) and (kind.extension in _FILE_TYPES or re.search(rb"[^\t-~]", data[:16])):
        extension = "docx" if suffix in (".doc", ".docx") and kind.extension == "zip" else kind.extension
        what = "an image" if kind.mime.startswith("image/") else _FILE_TYPES.get(extension, f"a .{extension} file")
        raise BadFile(f"This is {what}, not a text file. {_HAND_IN}")
    if len(data) > MAX_FILE_SIZE:
        raise BadFile(f"This file is larger than the limit of {MAX_FILE_SIZE // 10**6} MB. {_HAND_IN}")
    text = decode(data)
    if "\0" in text:
        what = "a Word document, " if suffix.startswith(".doc") else ""
        raise BadFile(f"This is {what}not a text file. {_HAND_IN}")
    if not text.strip():
        raise BadFile(f"This file is empty. {_HAND_IN}")
    if text.count("\n") > MAX_LINES:
        raise BadFile(f"This file has more than the limit of {MAX_LINES:,} lines. {_HAND_IN}")
    if re.match(r"(?i)\s*<(!doctype html|html|svg|\?xml)", text):
        raise BadFile(f"This is a web page or a drawing, not an answer file. {_HAND_IN}")
    return text


def _assign(entries: list[Entry], ids: Collection[str]) -> tuple[dict[str, Answer], list[Note]]:
    answers: dict[str, Answer] = {}
    notes: list[Note] = []
    strays = []
    for typed, text, line in entries:
        name = spelling(typed.removesuffix(CHANGED))
        answer = Answer(text[:_MAX_KEPT], line, _WAS_CHANGED if typed.endswith(CHANGED) else "")
        first = answers.get(name)
        if name not in ids:
            strays += [(name, answer)] if name not in HEADERS and answer.text else []
        elif first is None or not first.text:
            answers[name] = answer
        else:
            _answer_again(name, answer, answers, notes)
    for name, answer in strays[:MAX_STRAYS]:
        unanswered = [part for part in layout.meant(name, ids) if not answers.get(part, Answer("")).text]
        if len(unanswered) == 1 and unanswered == layout.spelt_by(name, ids):
            answers[unanswered[0]] = answer
            continue
        if len(twins := layout.spelt_by(name, ids)) == 1 and not unanswered:
            _answer_again(twins[0], answer, answers, notes)
            continue
        message = f"{quote(name)} is not a part of this assignment, so its answer was not marked"
        message += f": did you mean {' or '.join(meant)}?" if (meant := layout.meant(name, ids)) else "."
        notes.append(Note(message, answer.line))
        for part in meant:
            if not (earlier := answers.get(part, Answer(""))).text or earlier.doubt == message:
                answers[part] = Answer(f"{earlier.text}\n{answer.text}".strip(), earlier.line or answer.line, message)
    if len(strays) > MAX_STRAYS:
        notes.append(Note(f"{len(strays) - MAX_STRAYS} more answers are to parts that this assignment does not have."))
    return answers, notes


def _answer_again(name: str, answer: Answer, answers: dict[str, Answer], notes: list[Note]) -> None:
    first = answers[name]
    if answer.text and answer.text.split() != first.text.split() and not first.doubt:
        where = f", on lines {first.line} and {answer.line}" if answer.line else ""
        doubt = f"{name} has two different answers{where}. Keep one."
        answers[name] = Answer(f"{first.text}\n{answer.text}", first.line, doubt)
        notes.append(Note(doubt, answer.line))
