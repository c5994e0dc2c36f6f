"""An answer as clauses, each with its role. Every kind finds its answer among those that are no remarks."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.maths.units import unit_at
from grader.reading.dialects import Line
from grader.reading.english import found, pattern, phrases
from grader.reading.rules import PERSON, rule

IsOwn = Callable[[str], bool]  # whether a word belongs to the answer itself, as `and` may to a sentence


class Role(Enum):
    PLAIN = auto()
    CONCLUSION = auto()  # "so …"
    MARKED = auto()  # "Answer: …"
    ALTERNATIVE = auto()  # "or …"
    REMARK = auto()


class Clause(NamedTuple):
    text: str
    role: Role
    line: int
    opener: str = ""  # the signs and words that led into it
    opens_sentence: bool = False
    around: tuple[str, str] | None = None  # if it was boxed: the words before the box, and those after it


_BREAK = (
    r"(?P<stop>(?:(?<![.\s])\.|\?+|(?<=[^\W\d])!+)(?:\s+|$)|;\s*)"
    r"|(?P<marker>(?:, )?<<markers>> ?(?:is\b:?|would be\b|[:=]|->))"
    r"|(?P<conclusion>(?:,? and |, )?<<inferences|conclusions>>[,:]?| ?[-=]+> ?)"
    r"|(?P<alternative>(?:(?:, )?<<alternatives>>|, as well as)[,:]?)"
    r"|(?P<reason>(?:, )?<<reasons>>\.?|, <<tails>>|(?<=[\d%)}]) (?:as(?! (?:many|much|long|an?)\b)|which|where)\b"
    r"|(?<=[\d%)}]) <<settings>>(?= [^\s=]{1,9} ?=))"
    r"|(?P<turn>(?:, )?<<turns>>,?)"
    r"|(?P<comma>, (?:and )?|(?<=[\d%)}]) and (?=[^\s=]+ ?=))"
)
_ANOTHER_ANSWER = r"(?:but )?<<alternatives|additions>>[,:]?|and(?= \S+$)|\D{1,40}<<alternatives>>(?= [-\d./%]+$)"
_ROLES = {
    "marker": Role.MARKED,
    "conclusion": Role.CONCLUSION,
    "alternative": Role.ALTERNATIVE,
    "reason": Role.REMARK,
}
_COMMENT = re.compile(r"(?:^| )(?:#|//(?! ?[\d(])|--|<-+)(?: |(?=[^\W\d])|$)| - (?=([^\W\d][\w']*) ([^\W\d][\w']*|\d))")
WORD = re.compile(r"(?<![\w\\])[^\W\d_]{2,}(?![\w(])")


@rule(takes={"0.4, no wait, 0.5": PERSON, "0.5 (this is wrong)": PERSON}, leaves={"0.5 (this is right)": "1/2"})
def check_not_retracted(text: str) -> None:
    """What is taken back must be deleted."""
    if retraction := found(text, "retractions"):
        raise Unreadable(f"{quote(retraction)} takes something back. Delete what does not count.")


def clauses(lines: Sequence[Line], is_own: IsOwn) -> list[Clause]:
    """Raises Unreadable if the student takes something back."""
    result: list[Clause] = []
    for number, text in lines:
        check_not_retracted(text)
        if result and _note(text):
            result.append(Clause(text, Role.REMARK, number))
            continue
        text, comment = _comment(text, is_own) or (text, "")
        text, asides = _asides(text, is_own) or (text, [])
        result += _split(text, number, is_own)
        for aside in filter(None, [*asides, comment]):
            other = pattern(_ANOTHER_ANSWER).match(aside)
            role = Role.ALTERNATIVE if other else Role.REMARK
            result.append(Clause(aside[other.end() :].strip() if other else aside, role, number, "("))
    return result


@rule(takes={"2/4 = 0.5\nCheck: 0.5 * 4 = 2": "1/2"}, leaves={"2/4 = 0.5\n0.5 * 4 = 2": "2"})
def _note(line: str) -> bool:
    """A later line that starts with "Note:" or "Check:" is a remark."""
    return bool(pattern(r"<<notes>> ?[:,]").match(line))


@rule(takes={"0.5 # not 0.4": "1/2", "0.5 - two of four": "1/2"}, leaves={"1 - the precision": PERSON})
def _comment(text: str, is_own: IsOwn) -> tuple[str, str] | None:
    """What follows #, or a dash before words, is a remark."""
    for match in _COMMENT.finditer(text):
        if _depth(text[: match.start()]) > 0:
            continue
        if word := match[1]:
            # The dash may be a minus sign, as in "1 - the precision" and "total - amount spent = 5".
            is_minus = re.search(r"(?<![\w./])1$", text[: match.start()]) or "=" in text[match.end() :].split(",")[0]
            if is_own(word) or (is_minus and not found(word, "reasons", "tails")):
                continue
        return text[: match.start()], text[match.end() :].strip()
    return None


@rule(takes={"1/2 (two of four)": "1/2", "0.4 (or maybe 0.5)": PERSON}, leaves={"2 * (1 + 3)": "8"})
def _asides(text: str, is_own: IsOwn) -> tuple[str, list[str]] | None:
    """Brackets that stand apart, and hold words or a relation, are a remark."""
    asides, kept, at = [], [], 0
    for start, end in bracketed(text):
        if text[start] != "{" and _is_an_aside(text[:start], text[start + 1 : end - 1].strip(), text[end:], is_own):
            asides.append(text[start + 1 : end - 1].strip())
            kept.append(text[at:start].rstrip())
            at = end
    return ("".join([*kept, text[at:]]).strip(), asides) if asides else None


def _is_an_aside(before: str, inside: str, after: str, is_own: IsOwn) -> bool:
    is_an_operand = re.search(r"(?:\S|[-+*/^=~] )$", before) or re.match(r" ?[+*/^]", after)
    is_a_noun = re.search(r"[\d)] $", before) and re.fullmatch(r"[a-z]{4,}", inside)  # 3 (bags) * 4
    if (is_an_operand and not is_a_noun) or re.match(r" ?(?:\^|\*\*)", after):
        return False
    if any(not is_own(word) for word in WORD.findall(inside)):
        return True
    is_a_unit = re.search(r"[^\W\d] $", before) and re.match(" ?[=:]", after) and unit_at(inside)  # length (m) = 2
    return bool(before or after) and bool(is_a_unit or re.search(r"[=~≤≥]| [<>] |^\?+$|^i\.e|^e\.g", inside))


def bracketed(text: str) -> Iterator[tuple[int, int]]:
    """Where each outermost pair of brackets starts and ends."""
    depth = start = 0
    for match in re.finditer(r"[(\[{]|[)\]}]", text):
        if match[0] in "([{":
            start, depth = start if depth else match.start(), depth + 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, match.end()


def _depth(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def _split(text: str, line: int, is_own: IsOwn) -> Iterator[Clause]:
    start, role, opener = 0, Role.PLAIN, ""
    is_first = True
    has_host = False  # whether the sentence so far has a clause for a remark to be about
    for match in pattern(_BREAK).finditer(text):
        kind, before = match.lastgroup or "", text[start : match.start()].strip()
        if _depth(text[: match.start()]) > 0 or _is_no_break(match, before, is_own):
            continue
        if match[0] == "but":
            _exception(before, text[match.end() :])
        if before:
            yield Clause(before, role, line, opener, is_first)
            is_first = False
            has_host, opener = has_host or (role != Role.REMARK and _is_short(before)), ""
        # A remark on a short answer goes on to the end of its sentence; one that leads up to the answer does not.
        if kind == "stop":
            role, has_host, is_first = Role.PLAIN, False, True
        elif _result_after_a_remark(match[0], role) or not (
            role == Role.REMARK and has_host and kind in ("comma", "conclusion", "turn")
        ):
            role = _ROLES.get(kind, Role.PLAIN if before else role)
        start, opener = match.end(), opener + match[0]
    if rest := text[start:].strip():
        yield Clause(rest, role, line, opener, is_first)
    elif role in (Role.MARKED, Role.ALTERNATIVE):
        yield Clause("", role, line, opener)


@rule(takes={"any number but 0.5": PERSON}, leaves={"All words but 2 are found, so 8/10 = 0.8": "4/5"})
def _exception(before: str, after: str) -> None:
    """What follows "any … but" is what the answer is not."""
    if found(before, "wholes") and not re.search(r"\d", before) and len(after.split()) <= 3:
        raise Unreadable(f"{quote(f'{before} but{after}')} does not say what the answer is. Give the answer alone.")


@rule(
    takes={"c/(N + 1) where c = 1, N = 8, which gives 1/9": "1/9"},
    leaves={"1/3 as there are 3 tokens, so each counts 1": "1/3"},
)
def _result_after_a_remark(joint: str, role: Role) -> bool:
    """A remark ends at "which gives", since that leads to a result."""
    return role == Role.REMARK and joint.strip(", ").lower() in ("which gives", "giving", "which leaves", "leaving")


def _is_short(clause: str) -> bool:
    return len(WORD.findall(clause)) <= 4


def _is_no_break(match: re.Match[str], before: str, is_own: IsOwn) -> bool:
    if any(map(is_own, WORD.findall(match[0])[-1:])):
        return True
    if match.lastgroup == "stop":
        return match[0].startswith(".") and _abbreviation(before)
    if match.lastgroup == "turn":
        return bool(pattern("<<negations>>$").search(f"{before} but"))
    if match[0].startswith(","):
        return False
    if match.lastgroup == "marker":
        return _marker_that_is_denied(before)
    return match.lastgroup == "alternative" and _or_between_words(before)


@rule(takes={"approx. 0.5": "1/2"}, leaves={"I add. 0.5": "1/2"})
def _abbreviation(before: str) -> bool:
    """The full stop of an abbreviation ends no sentence."""
    last = before.rpartition(" ")[2].lower().lstrip("(")
    return last in phrases("abbreviations") and last != "no"


@rule(takes={"I don't think the answer is 0.5": PERSON}, leaves={"I think the answer is 0.5": "1/2"})
def _marker_that_is_denied(before: str) -> bool:
    """After a negation or a hedge, "the answer is" marks nothing."""
    return bool(found(before, "negations", "denials", "hedges", "changers", "before"))


@rule(takes={"Heads or tails gives 0.5": "1/2"}, leaves={"0.4 or 0.5": PERSON})
def _or_between_words(before: str) -> bool:
    """An "or" offers another answer only after a value."""
    return bool(before) and not re.search(r"[\d)}%](?: \w+){0,2}$", before)


def main_lines(parts: Sequence[Clause], has_answer: Callable[[str], bool] | None = None) -> list[str]:
    """The lines without their remarks, from the marked answer on.

    With `has_answer`, "so it is …" counts as marked if it holds an answer, and "so …" as a remark if it holds none.
    """
    lines: dict[int, str] = {}
    if has_answer:
        parts = [_as_concluded(clause, has_answer) if at else clause for at, clause in enumerate(parts)]
    if marked := [at for at, clause in enumerate(parts) if clause.role == Role.MARKED]:
        parts = parts[marked[-1] :]
    for clause in parts:
        if clause.role == Role.ALTERNATIVE and lines:
            raise Unreadable(f"{quote(clause.text)} is offered as another answer. Give exactly one.")
        if clause.role != Role.REMARK and clause.text:
            is_first = clause.line not in lines
            lines[clause.line] = clause.text if is_first else f"{lines[clause.line]}{_joint(clause)}{clause.text}"
    return list(lines.values())


def _as_concluded(clause: Clause, has_answer: Callable[[str], bool]) -> Clause:
    if clause.role != Role.CONCLUSION or not found(clause.opener, "inferences"):
        return clause
    if not has_answer(clause.text):
        return clause._replace(role=Role.REMARK)
    return clause._replace(role=Role.MARKED) if pattern("[:={]|<<copulas>>").search(clause.text) else clause


def _joint(clause: Clause) -> str:
    return f"{clause.opener.rstrip()} " if clause.opener[:1] in ",;." else f" {clause.opener.strip()} "


def check_affirmed(text: str, is_own: IsOwn = lambda word: False) -> None:
    """Refuse a clause that denies or hedges what it says."""
    for match in pattern("<<negations|hedges|denials>>").finditer(text):
        if not is_own(match[0]):
            raise denied_by(match[0])


def denied_by(words: str) -> Unreadable:
    return Unreadable(f"With {quote(words)} this does not say what the answer is. Give the answer alone.")
