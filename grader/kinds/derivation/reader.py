"""Lines of algebra as steps, each of two expressions that are joined by =, ≤ or ≥."""

import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.kinds.derivation.lines import RELATION, IsMaths, algebra_lines
from grader.kinds.derivation.printed_steps import START, Steps, step_of
from grader.kinds.derivation.sums import Symbols, parse_with_sums, written_out
from grader.maths.expression import Expr
from grader.maths.functions import ANY_FUNCTION
from grader.maths.spelling import clean
from grader.reading.phrasing import split_outside_brackets
from grader.reading.values import Notation

MAX_STEPS = 40
_MAX_WORK = 4000  # operations in all lines, written out; a logarithm or a power counts as twenty
_LABEL = re.compile(r"([A-Za-zℓ]\w*)(?: ?\([\w, ]*\))?")
_SUM_SIGN = re.compile(r"[Σ∑Π∏]|[Ss]um|[Pp]rod|Sigma")


class _Typed(NamedTuple):
    left: str
    relation: str
    right: str


def read_steps(text: str, symbols: Symbols, definitions: Mapping[str, str]) -> Steps:
    """Raises Unreadable."""
    is_maths = partial(_is_maths, symbols, definitions)
    lines = [_with_definitions(line, definitions) for line in algebra_lines(text, is_maths)]
    typed = _without_labels([_steps(chain) for chain in _chains(lines, symbols)], is_maths)
    if not typed:
        raise Unreadable("There are no steps here. Start each line after the first with =, <= or >=.")
    if len(typed) > MAX_STEPS:
        raise Unreadable(f"This has more than {MAX_STEPS} steps, which is the limit.")
    sides = dict.fromkeys(side for step in typed for side in (step.left, step.right))
    read = {side: START if side == START else read_line(side, symbols) for side in sides}
    if any(step.right == START for step in typed):
        raise Unreadable(f"{quote(START)} can only open a chain. Write that line out.")
    _check_work(read.values(), symbols)
    return tuple(step_of(read[left], relation, read[right]) for left, relation, right in typed)


def read_line(text: str, symbols: Symbols) -> Expr:
    try:
        return parse_with_sums(text, symbols)
    except Unreadable as error:
        raise Unreadable(f"The line {quote(text)} cannot be read. {error}") from None


def _is_maths(symbols: Symbols, definitions: Mapping[str, str], word: str) -> bool:
    if word.casefold() in ("sum", "prod") or word in definitions or word.rstrip("_0123456789") in symbols.families:
        return True
    members = (f"{family}_i" for family in symbols.families)
    return Notation((*symbols.names, *symbols.families, *members, "i", "j")).is_maths(word)


def _with_definitions(line: str, definitions: Mapping[str, str]) -> str:
    for name, meaning in definitions.items():
        spelling = r"\s*".join(map(re.escape, clean(name).replace(" ", "")))
        replacement = f"({clean(meaning)})".replace("\\", "\\\\")
        line = re.sub(rf"(?<![A-Za-z]){spelling}(?!\w)", replacement, line)
    return line


def _chains(lines: list[str], symbols: Symbols) -> list[str]:
    """A line goes on from the one before if a sign stands between them. A first line may go on from the question."""
    lines = [line for line in lines if not _is_a_cited_rule(line, symbols)] or lines
    has_sums = any(map(_SUM_SIGN.search, lines))
    chains: list[str] = []
    for line in lines:
        if not chains:
            chains.append(f"{START} {line}" if RELATION.match(line) else line)
        elif not re.match(r"[=≤≥+*/-]", line) and not chains[-1].endswith((*"=≤≥+*/-(",)):
            chains.append(line)
        elif len(chains) > 1 and _SUM_SIGN.search(line) and _is_about_one_term(chains[-1], symbols):
            chains[-2] += f" {line}"  # a fact was put between two lines of the chain
        else:
            chains[-1] += f" {line}"
    return [_for_the_first_term(chain, symbols) for chain in chains] if has_sums else chains


def _is_a_cited_rule(chain: str, symbols: Symbols) -> bool:
    """`ln x <= x - 1`, where x is none of the part's names: one step, with the same other letter on both sides."""
    sides = RELATION.split(re.sub(ANY_FUNCTION, " ", chain))
    letters = [set(re.findall(r"[^\W\d]\w*", side)) - {"e"} for side in sides]
    if len(sides) != 2 or letters[0] != letters[1] or len(letters[0]) != 1:
        return False
    (letter,) = letters[0]
    own = {name[0].casefold() for name in (*symbols.names, *symbols.families)}
    return len(letter) == 1 and letter.casefold() not in own


def _any_term(symbols: Symbols) -> re.Pattern[str]:
    return re.compile(rf"({'|'.join(map(re.escape, symbols.families))})_(?:i|\{{i\}})")


def _is_about_one_term(chain: str, symbols: Symbols) -> bool:
    """As `n_i = N p_i` is."""
    if not symbols.families or _SUM_SIGN.search(chain) or chain.startswith(START):
        return False
    return bool(_any_term(symbols).search(chain))


def _for_the_first_term(chain: str, symbols: Symbols) -> str:
    """What is said of any term is tried on the first."""
    return _any_term(symbols).sub(r"\1_1 ", chain) if _is_about_one_term(chain, symbols) else chain


def _steps(chain: str) -> list[_Typed]:
    if sign := re.search(r"(?<!≤)<|(?<!≥)>|[≠~]", chain):
        raise Unreadable(
            f"{quote(sign[0].replace('~', '≈'))} cannot be checked. Join the lines with =, <, >, <= or >=."
        )
    steps = _split(chain)
    if not steps:
        raise Unreadable(f"{quote(chain)} is joined to no other line. Start it with =, <= or >=.")
    if not all(step.left and step.right for step in steps):
        raise Unreadable(f"{quote(chain)} has a sign with nothing on one side. Write each line in full.")
    return steps


def _split(chain: str) -> list[_Typed]:
    left, *others = split_outside_brackets(chain, RELATION)
    steps, at = [], len(left)
    for right in others:
        sign, side = (right[0], right[1:]) if right.startswith(("<", ">")) else (chain[at], right)
        steps.append(_Typed(left.strip(), sign, side.strip()))
        left = side
        at += 1 + len(right)
    return steps


def _without_labels(chains: list[list[_Typed]], is_maths: IsMaths) -> list[_Typed]:
    """A label is a name that the part does not define, like LHS. One that is bounded stands for the start."""
    bounded = {first.left for first, *_ in chains if first.relation != "=" and not _is_a_label(first.right, is_maths)}
    found = []
    for steps in chains:
        first, is_alone = steps[0], len(steps) == 1
        if first.left != START and _is_a_label(first.left, is_maths):
            if is_alone and _is_a_label(first.right, is_maths):
                continue  # the conclusion, in the question's own names
            if first.relation == "=" and not is_alone:
                steps = steps[1:]
            elif first.left in bounded or first.right == "0":
                steps = [first._replace(left=START), *steps[1:]]
        if len(steps) > 1 and steps[-1].relation == "=" and _is_a_label(steps[-1].right, is_maths):
            steps = steps[:-1]
        found += steps
    return found


def _is_a_label(side: str, is_maths: IsMaths) -> bool:
    labels = [_LABEL.fullmatch(piece.strip()) for piece in re.split("[-+/]", side)]
    return all(label and not is_maths(label[1]) for label in labels)


def _check_work(lines: Iterable[Expr], symbols: Symbols) -> None:
    most_terms = {symbols.terms: 4} if symbols.terms else {}
    work = 0
    for line in lines:
        work += _work(written_out(line, most_terms))
        if work > _MAX_WORK:
            raise Unreadable("This is past the limit of what can be checked. Leave out some of the steps.")


def _work(expr: Expr) -> int:
    if not isinstance(expr, tuple):
        return 1
    is_cheap = expr[0] in ("add", "mul", "div", "neg") or (expr[0] == "pow" and expr[2] in range(10))
    return (1 if is_cheap else 20) + sum(map(_work, expr[1:]))
