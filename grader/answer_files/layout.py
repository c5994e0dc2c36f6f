"""A text or Markdown answer file: which of its lines start an answer, and which go on with one."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from grader.answer_files import margins
from grader.errors import closest
from grader.part_id import PartId

Entry = tuple[str, str, int]  # a name, its text and its line
HEADERS = ("assignment", "variant", "student")
MAX_STRAYS = 100
_LONGEST_NAME = 300
_LONGEST_LINE = 25_000
_LEAD = r"(?P<indent>\s*)(?:(?:[-*+>]|##+|\(?\w{1,3}[.)])\s+)?[*`\"']*"
# A name at the start of a line, in whatever Markdown a student may put around it, and what follows.
_NAMED = re.compile(
    _LEAD + r"(?P<name>[^\W\d][\w\\-]*(?:\s?[.,/ ]\s?[^\W\d][\w\\-]*){0,2}?)"
    r"[*`\"']*\s*(?:(?P<sign>[:=：])(?:[*`]+(?=\s|$))?|$)(?P<rest>.*)"
)
_UNSIGNED = re.compile(_LEAD + r"(?P<name>\w+\.\w+)[*`\"';]*\s+(?P<rest>.*)")
_COMMENTED = re.compile(r"# ?(\w+\.\w+) ?[:=] *(\S.*)")
_FORM_OF = re.compile(r"# form of (\w+\.\w+):")
_ROW = re.compile(r"\|\s*[*`]*(\w+\.\w+)[*`]*\s*\|(.*)\|\s*")
_IGNORED = re.compile(r"\s*(#|```|~~~|(-{3,}|={3,}|\.{3}|<!--.*-->|\|[-:| ]+\|)\s*$)")


def spelling(name: str) -> str:
    return ".".join(map(str.strip, name[:_LONGEST_NAME].casefold().replace("\\", "").split(".")))


def spelt_by(name: str, ids: Collection[str]) -> list[str]:
    """The parts that `name` is, but for its separators or for the name of the exercise."""
    letters = re.sub(r"[\W_]", "", name)
    return [known for known in ids if letters in (re.sub(r"[\W_]", "", text) for text in (known, PartId(known).name))]


def meant(name: str, ids: Collection[str]) -> list[str]:
    """The parts that an unknown `name` may stand for."""
    return spelt_by(name, ids) or list(filter(None, [closest(name, ids, cutoff=0.75)]))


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


class _Block(NamedTuple):
    name: str
    first: str  # the text on the name's line
    number: int
    lines: list[str]  # all down to the next name


class Layout:
    def __init__(self, lines: Sequence[str], ids: Collection[str], prose: Collection[str]) -> None:
        self._lines, self._ids, self._prose = lines, ids, prose
        self._exercises = {PartId(known).exercise for known in ids}
        self._matches = [_NAMED.match(line[:_LONGEST_NAME]) for line in lines]
        plain = (m for m, line in zip(self._matches, lines, strict=True) if m and not m["indent"] and line[0] != "#")
        self._named = {spelling(match["name"]) for match in plain}.intersection(ids)
        self._noted = {at + 2 for at, line in enumerate(lines) if line.startswith("# form of ")}  # lines of names
        self._started: Counter[str] = Counter()
        self._look_ups = 0
        self.astray: list[Entry] = []  # what may be meant for a part, but does not stand with its name

    def entries(self) -> list[Entry]:
        blocks, found, early = self._blocks(), [], list[str]()
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            margin = margins.Margin(block.lines, [])
            if following and following.name in self._ids:
                is_empty = not following.first.strip() and not self._kept(following.name, following.lines[:1])[:1]
                margin = margins.divide(block.lines, has_text=bool(block.first.strip()), next_is_empty=is_empty)
                if margin.astray:
                    self.astray.append((following.name, margin.astray, following.number))
            if block.name in self._ids and (below := margins.below_the_name(block.lines[:2])):
                self.astray.append((block.name, below, block.number))
            text = self._joined(block, [*early, block.first, *self._kept(block.name, margin.own)])
            found.append((block.name, text, block.number))
            early = margin.next
        return found

    def _blocks(self) -> list[_Block]:
        blocks: list[_Block] = []
        for number, line in enumerate(self._lines, 1):
            current = blocks[-1].name if blocks else ""
            # The sheet indents every further line of an answer, whatever is in it.
            is_from_sheet = blocks and blocks[-1].number in self._noted and line[:1].isspace()
            start = None if is_from_sheet and number not in self._noted else self._start(number, current)
            if (note := _FORM_OF.match(line)) and note[1] in self._ids and note[1] not in self._named:
                if not any(m and spelling(m["name"]) == note[1] for m in self._matches[number : number + 1]):
                    start = note[1], ""  # the line with its name has been typed over
            if start and start[0] in self._prose and line.startswith(f"{start[0]}:") and number in self._noted:
                start = start[0], line.partition(":")[2]
            for name, text in self._on_one_line(*start) if start else ():
                blocks.append(_Block(name, text, number, []))
                self._started[name] += 1
            if blocks and not start:
                blocks[-1].lines.append(line)
            if not start and (hidden := _COMMENTED.fullmatch(line)) and spelling(hidden[1]) in self._ids:
                self.astray.append((spelling(hidden[1]), hidden[2], number))
        return blocks

    def _on_one_line(self, name: str, text: str) -> Iterator[tuple[str, str]]:
        start = 0
        for match in re.finditer(r"(?<![\s,;])[\s,;]++(\w++(?:\.\w++ ?[:=]|:))", text[:_LONGEST_LINE]):
            self._look_ups += 1
            parts = spelt_by(spelling(match[1][:-1]), self._ids) if self._look_ups < 10 * MAX_STRAYS else []
            is_apart = "." in match[1] or (text[: match.start()][-1:].isdigit() and match.start(1) > match.start() + 1)
            if name not in self._prose and is_apart and len(parts) == 1 and parts[0] not in {*self._named, name}:
                yield name, text[start : match.start()]
                name, start = parts[0], match.end()
        yield name, text[start:]

    def _kept(self, name: str, lines: Sequence[str]) -> list[str]:
        """Without comments and rules. Prose keeps those that are indented, and rules within it."""
        if name not in self._prose:
            return [line for line in lines if not _IGNORED.match(line)]
        kept = [line for line in lines if not margins.is_comment(line) and not line.startswith(("```", "~~~", "<!--"))]
        while kept and (not kept[-1].strip() or re.fullmatch(r"-{3,}|={3,}|\.{3}", kept[-1].rstrip())):
            kept.pop()
        return kept

    def _joined(self, block: _Block, lines: list[str]) -> str:
        if block.name in self._prose:
            return "\n".join(map(str.strip, lines)).strip()
        text = "\n".join(map(str.strip, margins.without_trimmings(lines, self._exercises))).strip()
        # Below its name, "- 0.75" is a list item as likely as a negative number.
        return re.sub(r"(?m)^- ", "⁃ ", text) if not block.first.strip() and text.startswith("- ") else text

    def _start(self, number: int, current: str) -> tuple[str, str] | None:
        """The name and first text of the entry that this line starts, if it starts one."""
        line, match = self._lines[number - 1], self._matches[number - 1]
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
            return known, re.sub(r"^[-–—]\s", "⁃ ", line[loose.start("rest") :])
        return (name, rest) if match and match["sign"] and self._is_stray(name, match, number, current) else None

    def _is_stray(self, name: str, match: re.Match[str], number: int, current: str) -> bool:
        """Whether `name` is a header or a part's name misspelt or cut short, and so no part of the answer above."""
        in_prose, indented = current in self._prose, bool(match["indent"])
        if name in HEADERS:
            return not (in_prose and (indented or self._started[name]))
        if re.fullmatch(r"[\w-]{3,}\.[\w-]+", name) and not re.search(r"\s", match["name"]):
            if not in_prose or PartId(name).exercise in self._exercises:
                return True
        self._look_ups += 1
        if (indented and current in self._ids and not re.search(r"[._]", name)) or self._look_ups > MAX_STRAYS:
            return False
        guesses = meant(name, self._ids)
        if not any(name.startswith(PartId(guess).exercise) for guess in guesses):
            # "recall = 0.4" may be a line of working, in a file that gives its parts their whole names.
            is_apart = number > 1 and not self._lines[number - 2].strip() and match["sign"] == ":"
            if current in self._ids and not is_apart and (match["sign"] == "=" or self._named.issuperset(guesses)):
                return False
        return bool(guesses) and current not in guesses and not (in_prose and self._named.issuperset(guesses))
