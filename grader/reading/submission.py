"""Answer files: what kind of file it is, its header, and which text answers which part."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from grader.errors import BadFile, closest, quote
from grader.files import decode, printable, read_bytes
from grader.reading.mappings import json_entries, yaml_entries

MAX_FILE_SIZE = 1_000_000
MAX_LINES = 10_000
MAX_STRAYS = 100
HEADERS = ("assignment", "variant", "student")
_HAND_IN = "Hand in the answers.txt that came with the sheet, filled in and saved as plain text."
_FILE_TYPES = {
    **dict.fromkeys(["doc", "docx"], "a Word document"),
    **dict.fromkeys(["xls", "xlsx", "ods"], "a spreadsheet"),
    **{"pdf": "a PDF", "rtf": "an RTF (rich text) document", "odt": "an OpenDocument file", "zip": "a zip archive"},
}
# A name at the start of a line, in whatever Markdown a student may put around it, and what follows.
_NAMED = re.compile(
    r"(?P<indent>\s*)(?:[-*+>]\s+|\d+[.)]\s+)?[*`\"']*(?P<name>[^\W\d][\w\\-]*(?:\s?[.,/ ]\s?[^\W\d][\w\\-]*){0,2}?)"
    r"[*`\"']*\s*(?:(?P<sign>[:=：])(?:[*`]+(?=\s|$))?|$)(?P<rest>.*)"
)


@dataclass(frozen=True)
class Answer:
    """What was typed for one part. With a `doubt`, a person must decide what it answers."""

    text: str
    line: int = 0
    doubt: str = ""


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
    _lines: tuple[str, ...] = ()
    _entries: tuple[tuple[str, Answer], ...] = ()

    def _answers(self, ids: Collection[str], prose: Collection[str] = ()) -> tuple[dict[str, Answer], list[Note]]:
        return _assign([*self._entries, *_text_entries(self._lines, ids, prose)], ids)


def from_answers(answers: dict[str, str], **header: str) -> Submission:
    """A submission that did not come from a file."""
    entries = tuple((name, Answer(printable(text).strip())) for name, text in answers.items())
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
    entries = tuple((printable(name), Answer(printable(value).strip(), line)) for name, value, line in found or ())
    lines = tuple(printable(text).split("\n")) if found is None else ()
    header: dict[str, str] = {}
    for name, answer in entries or _header_entries(lines):
        field, value = name.casefold().strip(), answer.text.strip("\"'`* ")
        if field in HEADERS and value and header.setdefault(field, value).casefold() != value.casefold():
            raise BadFile(f"The file has two “{field}:” lines, {quote(header[field])} and {quote(value)}. Keep one.")
    assignment, variant, student = (header.get(field, "")[:200] for field in HEADERS)
    return Submission(assignment.casefold(), variant.casefold(), student, lines, entries)


def _text(data: bytes, suffix: str) -> str:
    import filetype

    if kind := filetype.guess(data):
        extension = "docx" if suffix in (".doc", ".docx") and kind.extension == "zip" else kind.extension
        what = "an image" if kind.mime.startswith("image/") else _FILE_TYPES.get(extension, f"a .{extension} file")
        raise BadFile(f"This is {what}, not a text file. {_HAND_IN}")
    if suffix in (".doc", ".docx") and b"\0" in data[:2000]:
        raise BadFile(f"This is a Word document, not a text file. {_HAND_IN}")
    if len(data) > MAX_FILE_SIZE:
        raise BadFile(f"This file is larger than the limit of {MAX_FILE_SIZE // 10**6} MB. {_HAND_IN}")
    text = decode(data)
    if not text.strip():
        raise BadFile(f"This file is empty. {_HAND_IN}")
    if text.count("\n") > MAX_LINES:
        raise BadFile(f"This file has more than the limit of {MAX_LINES:,} lines. {_HAND_IN}")
    if re.match(r"(?i)\s*<(!doctype html|html|svg|\?xml)", text):
        raise BadFile(f"This is a web page or a drawing, not an answer file. {_HAND_IN}")
    return text


def _header_entries(lines: tuple[str, ...]) -> Iterator[tuple[str, Answer]]:
    """Header lines. Below the first answer, only the first of each counts: the rest may be part of an explanation."""
    seen: set[str] = set()
    in_answers = False
    for line in lines:
        if (match := _NAMED.match(line[:300])) and match["sign"]:
            name = match["name"].casefold()
            if name in HEADERS and not (in_answers and (name in seen or match["indent"])):
                seen.add(name)
                yield name, Answer(match["rest"].strip())
            in_answers = in_answers or "." in name


def _spelling(name: str) -> str:
    return re.sub(r"\s*\.\s*", ".", name.casefold().replace("\\", "").strip())


def _meant(name: str, ids: Collection[str]) -> str | None:
    """The part that an unknown `name` most likely stands for."""
    bare = [known for known in ids if known.partition(".")[2] == name]
    return bare[0] if len(bare) == 1 else closest(name, ids, cutoff=0.75)


def _text_entries(lines: tuple[str, ...], ids: Collection[str], prose: Collection[str]) -> list[tuple[str, Answer]]:
    entries: list[tuple[str, int, list[str]]] = []
    matches = [_NAMED.match(line[:300]) for line in lines]
    named = {_spelling(match["name"]) for match in matches if match and not match["indent"]}
    exercises = {known.partition(".")[0] for known in ids}
    unanswered = [known for known in ids if known not in named]
    looked_up = 0

    def starts_entry(name: str, indented: bool) -> bool:
        nonlocal looked_up
        if name in HEADERS:
            return not (in_prose and (indented or any(entry[0] == name for entry in entries)))
        if re.fullmatch(r"[\w-]{3,}\.[\w-]+", name) and (name.partition(".")[0] in exercises or not in_prose):
            return True
        if (indented and not re.search(r"[._]", name)) or (looked_up := looked_up + 1) > MAX_STRAYS:
            return False
        return _meant(name, unanswered if in_prose else ids) is not None

    for number, (line, match) in enumerate(zip(lines, matches, strict=True), 1):
        in_prose = bool(entries) and entries[-1][0] in prose
        name = _spelling(match["name"]) if match else ""
        heading = re.fullmatch(r"#+\s*[*`]*([\w.]+)[*`]*:?\s*", line[:100]) if line.startswith("##") else None
        if in_prose and line[:1].isspace() and ((name in named and name in ids) or line.lstrip().startswith("#")):
            entries[-1][2].append(line)
        elif heading and _spelling(heading[1]) in ids:
            entries.append((_spelling(heading[1]), number, []))
        elif not re.match(r"\s*(#|```|~~~|(-{3,}|={3,}|\.{3}|<!--.*-->)\s*$)", line):
            first, *others = line.split(maxsplit=1) or [""]
            if match and (name in ids or (match["sign"] and starts_entry(name, bool(match["indent"])))):
                entries.append((name, number, [re.sub(r"^\s*[|>][+-]?\s*$", "", line[match.start("rest") :])]))
            elif _spelling(first).rstrip(";") in ids and not line[0].isspace():
                entries.append((_spelling(first).rstrip(";"), number, others))
            elif entries:
                entries[-1][2].append(line)
    return [(name, Answer("\n".join(map(str.strip, text)).strip(), line)) for name, line, text in entries]


def _assign(entries: list[tuple[str, Answer]], ids: Collection[str]) -> tuple[dict[str, Answer], list[Note]]:
    answers: dict[str, Answer] = {}
    notes, strays = [], []
    for typed, answer in entries:
        name = _spelling(typed)
        first = answers.get(name)
        if name not in ids:
            strays += [(name, answer)] if name not in HEADERS and answer.text else []
        elif first is None or not first.text:
            answers[name] = answer
        elif answer.text and answer.text.split() != first.text.split() and not first.doubt:
            where = f", on lines {first.line} and {answer.line}" if answer.line else ""
            doubt = f"{name} has two different answers{where}. Keep one."
            answers[name] = Answer(f"{first.text}\n{answer.text}", first.line, doubt)
            notes.append(Note(doubt, answer.line))
    for name, answer in strays[:MAX_STRAYS]:
        meant = _meant(name, ids)
        message = f"{quote(name)} is not a part of this assignment, so its answer was not marked"
        message += f": did you mean {meant}?" if meant else "."
        notes.append(Note(message, answer.line))
        if meant and not answers.get(meant, Answer("")).text:
            answers[meant] = Answer(answer.text, answer.line, message)
    if len(strays) > MAX_STRAYS:
        notes.append(Note(f"{len(strays) - MAX_STRAYS} more answers are to parts that this assignment does not have."))
    return answers, notes
