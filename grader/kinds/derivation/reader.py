"""Lines of algebra that are joined by =, ≤ and ≥, without the reasons beside them."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.reading.clauses import WORD, bracketed, check_affirmed, check_not_retracted
from grader.reading.dialects import plain_lines, unlisted
from grader.reading.english import pattern
from grader.reading.phrasing import split_outside_brackets

MAX_STEPS = 40
_REWRITES = [
    (r"<=|⩽|≦|\\leqslant", "≤"),
    (r">=|⩾|≧|\\geqslant", "≥"),
    (r"==|≡|:=", "="),
    (r"\\(?:overset|stackrel)\{(?:[^{}]|\{[^{}]*\})*\}\{([^{}]*)\}", r" \1 "),
    (r"(?m)(?:&&|\\tag\b|(?<=\S)\s*(?:\\q+uad\s*)*\(?\\text\{[^{}]*[a-z]{2} ).*?(?=\\\\|$)", ""),
    (r"\\boxed|(?m:(?<!\\)\\$)|&|[∎□]|\\(?:black)?square", " "),
    (r"(?m)(?<=\S)(?: {2,}|\t+)\(\d\d?\)[ \t]*$", ""),  # an equation's number
    ("ᵢ", "_i "),
    ("ⱼ", "_j "),
    (r"(?<=[Σ∑Π∏])_i ₌₁", "_{i=1}"),
    (r"\b(sum|prod)_([a-z]) ?= ?(\d+)", r"\1_{\2=\3}"),
]
_REMARK = r"(?:^|,? )(?:<<reasons|grounds>>|#|--|<-+|//)(?= |$).*"
_LABEL = re.compile(r"([A-Za-zℓ]\w*)(?: ?\([\w, ]*\))?")
_RELATION = re.compile(r"[=≤≥]")


class Typed(NamedTuple):
    left: str
    relation: str
    right: str


def typed_steps(text: str, is_maths: Callable[[str], bool], definitions: Mapping[str, str]) -> list[Typed]:
    """Raises Unreadable."""
    check_not_retracted(text)
    if re.search(r"\\(?:wide)?hat|\u0302", text):
        raise Unreadable("A letter with a hat has no meaning here. Use the names that the question gives.")
    for old, new in _REWRITES:
        text = re.sub(old, new, text)
    chains: list[str] = []
    for line in _lines(text, is_maths):
        for name, meaning in definitions.items():
            spelling = r"\s*".join(map(re.escape, name.replace(" ", "")))
            line = re.sub(rf"(?<![A-Za-z]){spelling}(?!\w)", f"({meaning})".replace("\\", "\\\\"), line)
        if chains and (re.match(r"[=≤≥+*/-]", line) or chains[-1].endswith((*"=≤≥+*/-(",))):
            chains[-1] += f" {line}"
        else:
            chains.append(line.removeprefix("="))
    steps = [step for chain in chains for step in _steps(chain, is_maths)]
    if not steps:
        raise Unreadable("There are no steps here. Start each line after the first with =, <= or >=.")
    if len(steps) > MAX_STEPS:
        raise Unreadable(f"This has more than {MAX_STEPS} steps, which is the limit.")
    return steps


def _lines(text: str, is_maths: Callable[[str], bool]) -> Iterator[str]:
    def english(piece: str) -> list[str]:
        return [word for word in WORD.findall(piece) if not is_maths(word)]

    for _, typed in unlisted(plain_lines(text), dashes=False, letters=False):
        if typed.endswith(":") and english(typed):  # it leads in
            continue
        line = pattern(", <<inferences|conclusions>> [^=≤≥]*$").sub("", typed)
        if numbered := re.search(r"[\w)] (\(\d\d?\))$", line):
            if not re.search(r"(?:ln|log|exp|sqrt) $", line[: numbered.start(1)]):
                raise Unreadable(f"{quote(numbered[1])} may be a factor or the line's number. Write * or leave it out.")
        for start, end in reversed(list(bracketed(line))):
            inside, is_apart = line[start + 1 : end - 1], line[start - 1 : start] in (" ", "") and line[start] != "{"
            is_operand = re.search(r"(?:sum|prod|[-+*/^=≤≥Σ∑Π∏]) ?$", line[:start])
            is_remark = english(inside) or split_outside_brackets(inside, _RELATION)[1:]
            if is_apart and is_remark and not is_operand and not line[end:]:
                line = line[:start].rstrip() if start or english(inside) else inside
        lead = re.match(r"(?:[^\W\d]+[,:]? )*", line)
        if lead and (opening := list(WORD.finditer(lead[0]))) and english(lead[0]):
            end = max(word.end() for word in opening if not is_maths(word[0]))
            is_all_prose = not _RELATION.search(line) and len(english(line)) > 1
            if not is_all_prose and not pattern("<<reasons>>").match(line) and not _RELATION.match(line[end:].strip()):
                check_affirmed(line[:end])
                line = line[end:].lstrip(",: ")
        line = pattern(_REMARK).sub("", line).strip(" ,.")
        if not _RELATION.search(line) and (
            len(english(line)) > 1
            or re.fullmatch("[A-Za-z][a-z]{3,}:?", line)
            or pattern("<<endings>>").fullmatch(line)
        ):
            check_affirmed(line)
        elif line:
            yield from (piece.strip() for piece in split_outside_brackets(line, re.compile("->|;")) if piece.strip())


def _steps(chain: str, is_maths: Callable[[str], bool]) -> Iterator[Typed]:
    if sign := re.search(r"[<>≠~]", chain):
        raise Unreadable(f"{quote(sign[0].replace('~', '≈'))} cannot be checked. Join the lines with =, <= or >=.")
    members = split_outside_brackets(chain, _RELATION)
    relations, at = [], 0
    for member in members[:-1]:
        relations.append(chain[at := at + len(member)])
        at += 1
    steps = [Typed(a.strip(), sign, b.strip()) for a, sign, b in zip(members, relations, members[1:], strict=False)]
    if not steps:
        raise Unreadable(f"{quote(chain)} is joined to no other line. Start it with =, <= or >=.")

    def is_a_label(member: str) -> bool:
        labels = [_LABEL.fullmatch(piece.strip()) for piece in re.split("[-+/]", member)]
        return all(label and not is_maths(label[1]) for label in labels)

    if len(steps) == 1 and is_a_label(steps[0].left) and (is_a_label(steps[0].right) or steps[0].right == "0"):
        return  # the conclusion, in the question's own names
    if steps[1:] and steps[0].relation == "=" and is_a_label(steps[0].left):
        steps.pop(0)
    if steps[1:] and steps[-1].relation == "=" and is_a_label(steps[-1].right):
        steps.pop()
    if not all(step.left and step.right for step in steps):
        raise Unreadable(f"{quote(chain)} has a sign with nothing on one side. Start with the first line in full.")
    yield from steps
