"""Finding a set in an answer's words."""

import re
from collections.abc import Collection
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.reading import phrasing
from grader.reading.beside.after import check_tail
from grader.reading.beside.before import check_lead_in
from grader.reading.beside.labels import check_labels
from grader.reading.beside.vocabulary import Vocabulary
from grader.reading.clauses import Role, bracketed, check_affirmed, main_lines
from grader.reading.english import found, pattern
from grader.reading.question_words import QuestionWords
from grader.reading.rules import PERSON, Rewrite, rewritten, rule
from grader.reading.values import Notation

_NUMBERS = {"kind": "set", "members": "numbers"}
_AS_A_LIST = [
    Rewrite(
        "both signs",
        r"(?<![^,;{=:$])([^,;{=:$]*?)(?:±|\+/-|\\pm) ?"
        r"((?:[\w./^*√\\]|\([^()]*\)|\{[^{}]*\})+)(?= ?(?:[,;}$]|\\\}|\.?$))",
        r"\1+\2, \1-\2",
        takes=("{1±2}", "{1+2, 1-2}"),
        leaves="{1+2}",
    ),
    Rewrite(
        "member of a set",
        r"(?<=\b[^\W\d]) ?(?:∈|\\in\b|(?<= )in\b)",
        " =",
        takes=("x ∈ {1}", "x = {1}"),
        leaves="sin {1}",
    ),
    Rewrite("degrees in a set", r"°|\^\{?\\circ\b\}?", "", takes=("{30°, 150°}", "{30, 150}"), leaves="{30, 150}"),
]


def is_empty(text: str) -> bool:
    return bool(pattern(r"\{\s*\}|\[\s*\]|\(\s*\)|set\(\)|[øØ]|<<empty>>").fullmatch(text))


class SetReader(NamedTuple):
    members: str  # spans, numbers or words
    options: Collection[str]
    question: QuestionWords

    @property
    def _takes_any_word(self) -> bool:
        return self.members == "words" and not self.options

    def sets(self, text: str) -> list[str]:
        """The text of each set in the working. The last is the answer. Raises Unreadable."""
        is_own = phrasing.among(self.options) if self.members == "words" else Notation().is_maths
        if self.members == "numbers":
            text = _roots_of_one_unknown(text) or text
            text = rewritten(text, _AS_A_LIST)
        parts = phrasing.said(text, is_own)
        if self.question.is_key and self.members != "words":
            phrasing.check_nothing_is_passed_over(parts)
        lines = main_lines(parts, None if self._takes_any_word else self._has_members) or [c.text for c in parts]
        for aside in (clause.text for clause in parts if clause.role == Role.REMARK and clause.text not in lines):
            if self.options and all(phrasing.find(word, self.options) for word in phrasing.split(aside)):
                raise Unreadable(f"It is not clear whether {quote(aside)} is in the set. List the members alone.")
        if is_empty(body := "\n".join(lines)):
            return [body]
        check_affirmed(body, is_own)
        return self._sets_in_braces(body) or [self._without_lead_in(body)]

    @rule(
        takes={"The roots are {1, 2}": "{1, 2}", "nicht {1, 2}": PERSON, "{1, 2}^c": PERSON, "{1, 2} and 3": PERSON},
        leaves={"1, 2": "{1, 2}"},
        part=_NUMBERS,
    )
    def _sets_in_braces(self, body: str) -> list[str]:
        """The last set in braces is the answer. What stands beside it must change nothing."""
        if not (groups := [body[start:end] for start, end in bracketed(body) if body[start] == "{"]):
            return []
        before, _, after = body.rpartition(groups[-1])
        is_concluded = pattern(r"(?:[=:]|<<copulas>>) ?$").search(before)
        rest = re.sub(r"\{[^{}]*\}", "", before).rpartition("=")[2] + after
        may_list_more = self._takes_any_word and not all(map(phrasing.is_filler, phrasing.split(after)))
        if (groups[1:] and not is_concluded) or found(rest, "changers") or may_list_more or self._has_members(rest):
            raise Unreadable("There is more here than one set. Write the set alone.")
        check_lead_in(before.rpartition("\n")[2], self.question)
        check_tail(after.partition("\n")[0], Vocabulary(self.question, body))
        return groups

    def sides_of_a_sentence(self, body: str) -> list[str]:
        """Where any word may be a member, "x and y are bound" is four of them, or a sentence about two."""
        if not self._takes_any_word or body.startswith("{"):
            return []
        sides = pattern(r"(?<=\w) <<copulas>> (?=\S)").split(body, maxsplit=1)
        return sides if sides[1:] else []

    def _has_members(self, text: str) -> bool:
        if self.members == "words":
            return any(
                phrasing.find(word, self.options) and not phrasing.is_filler(word) for word in phrasing.split(text)
            )
        return bool(re.search(r"\d ?, ?\d" if self.members == "spans" else r"(?<!\w)\d", text))

    def _without_lead_in(self, body: str) -> str:
        """What follows a label or "They are"."""
        ends = [match.end() for match in pattern(r"[=:]|<<copulas>>:?").finditer(body[: phrasing.LONGEST_LEAD_IN])]
        ends = [end for end in ends if body[end:].strip() and not self._has_members(body[:end])]
        if self._takes_any_word:
            ends = [
                end for end in ends if body[end - 1] in "=:" or all(map(phrasing.is_filler, phrasing.split(body[:end])))
            ]
        start = ends[-1] if ends else 0
        check_labels([body[:start]], self.question)
        return body[start:].strip()


@rule(takes={"x = 1 or x = 2": "{1, 2}"}, leaves={"x = 1, 2": "{1, 2}"}, part=_NUMBERS)
def _roots_of_one_unknown(text: str) -> str:
    """Equations that give one unknown several values are a list of those."""
    unknowns = re.findall(r"\b([A-Za-z])(?:_?\d|[₁-₉])? ?=", text)
    if len(unknowns) < 2 or len(set(unknowns)) > 1:
        return ""
    return re.sub(r"(?:,? (?:or|and) |[,;] ?)?\b[A-Za-z](?:_?\d|[₁-₉])? ?= ?", ", ", text).replace(", ", "", 1)


def listed(body: str, spans: bool) -> str:
    """The members of a set with commas between them and nothing around them."""
    if spans:  # each may be followed, or led, by the words that it covers
        body = re.sub(r"(?:[-=:] )?(?:\"[^\d\"]*\"|\b[A-Z][^\W\d]+\b)(?: ?[=:])?", "", body).strip()
        body = re.sub(r"^(?:[^\W\d]+ +)+(?=[(\[<])", "", body)
        body = pattern("(?!and)<<filler>>").sub("", body).strip()
    body = re.sub(r"\s*\n\s*(?:and\s+)?|\s+(?:and|&)\s+", ", ", body).translate(str.maketrans("<>", "()"))
    body = re.sub(r"([{\[,])\s*,|,\s*(?=[}\]]$)", lambda match: match[1] or "", body)
    body = re.sub(r"(?<=[)\]])\s*(?=[(\[][^()\[\]]*,)", ", ", body)
    if (body.startswith("{") and body.endswith("}")) or (
        body.startswith(("[", "(")) and re.fullmatch(r".\s*[(\[].*[)\]]\s*,?\s*[)\]]" if spans else r"\[.*\]", body)
    ):
        body = body[1:-1]
    if spans:
        return re.sub(r"(?<=\d)\s*(?:-|\.\.)\s*(?=\d)", ",", re.sub(r"(?<![\d(\[])(\d+\s*-\s*\d+)", r"(\1)", body))
    return re.sub(r"(?<=\d),(?=\d)", ".", body) if ";" in body and "(" not in body else body
