"""A text or Markdown answer file: which of its lines start an answer, and which go on with one."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from grader.errors import closest
from grader.part_id import PartId

Entry = tuple[str, str, int]  # a name, its text and its line
HEADERS = ("assignment", "variant", "student")
MAX_STRAYS = 100
_LONGEST_NAME = 300
_LEAD = r"(?P<indent>\s*)(?:(?:[-*+>]|##+|\(?\w{1,3}[.)])\s+)?[*`\"']*"
# A name at the start of a line, in whatever Markdown a student may put around it, and what follows.
_NAMED = re.compile(
    _LEAD + r"(?P<name>[^\W\d][\w\\-]*(?:\s?[.,/ ]\s?[^\W\d][\w\\-]*){0,2}?)"
    r"[*`\"']*\s*(?:(?P<sign>[:=：])(?:[*`]+(?=\s|$))?|$)(?P<rest>.*)"
)
_UNSIGNED = re.compile(_LEAD + r"(?P<name>\w+\.\w+)[*`\"';]*\s+(?P<rest>.*)")
_ROW = re.compile(r"\|\s*[*`]*(\w+\.\w+)[*`]*\s*\|(.*)\|\s*")
_IGNORED = re.compile(r"\s*(#|```|~~~|(-{3,}|={3,}|\.{3}|<!--.*-->|\|[-:| ]+\|)\s*$)")


def spelling(name: str) -> str:
    return ".".join(map(str.strip, name[:_LONGEST_NAME].casefold().replace("\\", "").split(".")))


def meant(name: str, ids: Collection[str]) -> str | None:
    """The part that an unknown `name` most likely stands for."""
    bare = [known for known in ids if PartId(known).name == name]
    return bare[0] if len(bare) == 1 else closest(name, ids, cutoff=0.75)


def header_entries(lines: Sequence[str]) -> Iterator[Entry]:
    """Header lines. Below the first answer, only the first of each counts: the rest may be part of an explanation."""
    seen: set[str] = set()
    in_answers = False
    for number, line in enumerate(lines, 1):
        if (match := _NAMED.match(line[:_LONGEST_NAME])) and match["sign"] and not _IGNORED.match(line):
            name = match["name"].casefold()
            if name in HEADERS and not (in_answers and (name in seen or match["indent"])):
                seen.add(name)
                yield name, match["rest"].strip(), number
            in_answers = in_answers or "." in name


def has_content(lines: Sequence[str]) -> bool:
    """Whether there is anything but header lines and comments."""
    headers = {number for _, _, number in header_entries(lines)}
    return any(line.strip() and not _IGNORED.match(line) and n not in headers for n, line in enumerate(lines, 1))


class Layout:
    def __init__(self, lines: Sequence[str], ids: Collection[str], prose: Collection[str]) -> None:
        self._lines, self._ids, self._prose = lines, ids, prose
        self._matches = [_NAMED.match(line[:_LONGEST_NAME]) for line in lines]
        plain = (m for m, line in zip(self._matches, lines, strict=True) if m and not m["indent"] and line[0] != "#")
        self._named = {spelling(match["name"]) for match in plain}.intersection(ids)
        self._started: Counter[str] = Counter()
        self._look_ups = 0

    def entries(self) -> list[Entry]:
        found: list[tuple[str, list[str], int]] = []
        for number, (line, match) in enumerate(zip(self._lines, self._matches, strict=True), 1):
            current = found[-1][0] if found else ""
            is_indented_prose = current in self._prose and line[:1].isspace()
            if start := self._start(line, match, current):
                found.append((start[0], [start[1]], number))
                self._started[start[0]] += 1
            elif found and (not _IGNORED.match(line) or (is_indented_prose and line.lstrip().startswith("#"))):
                found[-1][1].append(line)
        return [(name, self._joined(name, lines), number) for name, lines, number in found]

    def _joined(self, name: str, lines: list[str]) -> str:
        text = "\n".join(map(str.strip, lines)).strip()
        # Below its name, "- 0.75" is a list item as likely as a negative number.
        is_list = not lines[0].strip() and text.startswith("- ") and name not in self._prose
        return re.sub(r"(?m)^- ", "• ", text) if is_list else text

    def _start(self, line: str, match: re.Match[str] | None, current: str) -> tuple[str, str] | None:
        """The name and first text of the entry that this line starts, if it starts one."""
        name, in_prose = spelling(match["name"]) if match else "", current in self._prose
        rest = re.sub(r"^\s*[|>][+-]?\s*$", "", line[match.start("rest") :]) if match else ""
        if _IGNORED.match(line):
            return (name, rest) if line.startswith("##") and name in self._ids and name not in self._named else None
        if match and name in self._ids:
            return None if in_prose and match["indent"] and name in self._named else (name, rest)
        if (row := _ROW.fullmatch(line)) and spelling(row[1]) in self._ids:
            return spelling(row[1]), row[2]
        loose = _UNSIGNED.match(line[:_LONGEST_NAME])
        if loose and (known := spelling(loose["name"])) in self._ids:
            if known in self._named or self._started[known]:
                return None
            return known, re.sub(r"^[-–—]\s", "• ", line[loose.start("rest") :])
        return (
            (name, rest) if match and match["sign"] and self._is_stray(name, bool(match["indent"]), current) else None
        )

    def _is_stray(self, name: str, indented: bool, current: str) -> bool:
        """Whether `name` is a header or a misspelt part, and so no part of the answer above."""
        in_prose = current in self._prose
        if name in HEADERS:
            return not (in_prose and (indented or self._started[name]))
        if re.fullmatch(r"[\w-]{3,}\.[\w-]+", name):
            if not in_prose or any(PartId(known).exercise == PartId(name).exercise for known in self._ids):
                return True
        self._look_ups += 1
        if (indented and not re.search(r"[._]", name)) or self._look_ups > MAX_STRAYS:
            return False
        guess = meant(name, self._ids)
        return guess not in (None, current) and not (in_prose and guess in self._named)
