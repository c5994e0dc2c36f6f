"""The lines of algebra in a typed derivation, without the words and reasons beside them."""

import re
from collections.abc import Callable, Iterator

from grader.errors import Unreadable, quote
from grader.maths.functions import ANY_FUNCTION
from grader.reading.clauses import WORD, bracketed, check_affirmed, check_not_retracted
from grader.reading.dialects import plain_lines, unlisted
from grader.reading.english import pattern
from grader.reading.phrasing import split_outside_brackets
from grader.reading.rules import Rewrite, rewritten

IsMaths = Callable[[str], bool]
RELATION = re.compile(r"[=≤≥]")
_STRICT = re.compile(r"(?<![-<>])[<>](?![-<>])")  # each is cut at as its loose sign is, and then stands after that
_REWRITES = [
    Rewrite("a step down", r"<=|=<|⩽|≦|\\leqslant", "≤", takes=("a <= b", "a ≤ b"), leaves="a < b"),
    Rewrite("a step up", r">=|⩾|≧|\\geqslant", "≥", takes=("a >= b", "a ≥ b"), leaves="a > b"),
    Rewrite("implies", "=>", "->", takes=("a => b", "a -> b"), leaves="a = b"),
    Rewrite("other equals signs", r"==|≡|:=", "=", takes=("a == b", "a = b"), leaves="a ≈ b"),
    Rewrite(
        "a reason above a sign",
        r"\\(?:overset|stackrel)\{(?:[^{}]|\{[^{}]*\})*\}\{([^{}]*)\}",
        r" \1 ",
        takes=(r"a\overset{hint}{=}b", "a = b"),
        leaves=r"\frac{a}{b}",
    ),
    Rewrite(
        "a reason beside a line",
        r"(?m)(?:&&|\\tag\b|(?<=\S)\s*(?:\\q+uad\s*)*\(?\\text\{[^{}]*[a-z]{2} ).*?(?=\\\\|$)",
        "",
        takes=(r"= 0 \text{by the hint}", "= 0"),
        leaves=r"= \text{ln} x",
    ),
    Rewrite("boxes and alignment", r"\\boxed|(?m:(?<!\\)\\$)|&", " ", takes=("a &= b", "a  = b"), leaves="a = b"),
    Rewrite(
        "the end of a proof",
        r"[∎□■◻◼▢▪▮⬛⬜☐](?!\s*[=≤≥])|\\(?:(?:black)?square|Box|qed(?:here|symbol)?|hfill)\b",
        " ",
        takes=("= 0∎", "= 0 "),
        leaves="□ = 0",
    ),
    Rewrite(
        "an equation's number",
        r"(?m)(?<=\S)(?: {2,}|\t+)\(\d\d?\)[ \t]*$",
        "",
        takes=("= a    (2)", "= a"),
        leaves="= a (2)",
    ),
    Rewrite("a step's number", r"(?im)^\s*step \d\d?[:.)]", "", takes=("Step 2:= a", "= a"), leaves="2 = a"),
    Rewrite("a small i", "ᵢ", "_i ", takes=("nᵢ", "n_i "), leaves="ni"),
    Rewrite("a small j", "ⱼ", "_j ", takes=("nⱼ", "n_j "), leaves="nj"),
    Rewrite("a small lower limit", r"(?<=[Σ∑Π∏])_i ₌₁", "_{i=1}", takes=("Σ_i ₌₁", "Σ_{i=1}"), leaves="Σ_i n"),
    Rewrite(
        "a lower limit without braces",
        r"\b(sum|prod)_([a-z]) ?= ?(\d+)",
        r"\1_{\2=\3}",
        takes=("sum_i=1", "sum_{i=1}"),
        leaves="n_i=1",
    ),
]
_ENDING = r"(?:^|[,.;]? |[,.;])[(\[]?(?:<<endings>>|(?i:as (?:claimed|desired|wanted)))[.!)\] ]*$"
_REASON = r"(?:^|[,.]? )(?:<<reasons|grounds>>|#|--|<-+|//)(?= |$).*"
_INFERENCE = "[,.] <<inferences|conclusions>>,? "
# "which is 0", "so this equals zero": a last step, in words.
_IS_ZERO = re.compile(
    r"(?i)\b(?:which|this|that|it|the (?:right(?:[- ]hand)? side|rhs|last line|bound)) "
    r"(?:vanishes|(?:is|equals) (?:just |exactly |equal to |= ?)?(?P<bound>at most |at least |[≤≥] ?)?(?:zero|0))"
    r"(?=$|[,.;]? [^\W\d]{2}| \([^\W\d]{2})"
)
_BOUNDS = {"": "=", "at most": "≤", "at least": "≥", "≤": "≤", "≥": "≥"}
_CONDITION = re.compile(r"(?i)\b(?:if|iff|when|at|for)\b(?! most| least)")
# "Since n_i = N p_i, this = …", "… by the hint = …": the chain goes on after words, with more than one number or name.
_GOING_ON = re.compile(
    r"(?:\b(?i:which|this|that|it)(?: is)? ?| (?:by|using)(?: [^\W\d_]{3,})+,? )(?=[=≤≥] ?(?:0$|[^=≤≥]*[-+*/(]))"
)
_LEADING_ON = re.compile(r",? (?:and )?we (?:get|have|obtain|find|see)(?: that)?$")


def algebra_lines(text: str, is_maths: IsMaths) -> Iterator[str]:
    """Raises Unreadable."""
    check_not_retracted(text)
    if re.search(r"\\(?:wide)?hat|\u0302", text):
        raise Unreadable("A letter with a hat has no meaning here. Use the names that the question gives.")
    for _, typed in unlisted(plain_lines(rewritten(text, _REWRITES)), dashes=False, letters=False):
        typed = _STRICT.sub(lambda sign: {"<": "≤<", ">": "≥>"}[sign[0]], typed)
        if typed.endswith(":") and _english(typed, is_maths):  # it leads in
            continue
        for sentence in _sentences(pattern(_ENDING).sub("", typed)):
            line = _algebra_in(sentence, is_maths)
            pieces = (piece.strip() for piece in split_outside_brackets(line, re.compile("->|;")))
            yield from filter(None, pieces)


def _english(text: str, is_maths: IsMaths) -> list[str]:
    return [word for word in WORD.findall(text) if not is_maths(word)]


def _sentences(line: str) -> Iterator[str]:
    """A line may go on to a conclusion: `= 0, so L(q) <= L(p)`."""
    ends = pattern(rf"(?!, which (?:is|equals) ){_INFERENCE}(?=.*[=≤≥])|\. (?=[A-Z][a-z]+\b)")
    for sentence in split_outside_brackets(_LEADING_ON.sub("", line), ends):
        if (zero := _IS_ZERO.search(sentence)) and not _CONDITION.search(sentence):
            bound = (zero["bound"] or "").strip().lower()
            check_affirmed(sentence[: zero.end()])
            yield _without_joint(sentence[: zero.start()])
            yield f"{_BOUNDS[bound]} 0"
        else:
            yield from _around_reasons(sentence)


def _around_reasons(sentence: str) -> Iterator[str]:
    """A reason runs to the end of its sentence, so the steps that follow one are cut from it."""
    first, *rest = split_outside_brackets(sentence, _GOING_ON)
    if rest and not re.search(r"(?:^|\s)(?:#|--|<-|//)", first):
        check_affirmed(sentence)
        yield _without_joint(first)
        yield from rest
        return
    *reasons, last = split_outside_brackets(sentence, re.compile(", "))
    is_a_fact = re.match(r"\w+ ?[=≤≥]", last) or pattern("<<reasons|grounds>>|and ").match(last)  # like N >= 1
    is_a_step = re.search(r"[≤≥]|=.*=|= ?0$", last) and not is_a_fact
    if reasons and is_a_step and pattern("<<reasons|grounds>>").match(sentence):
        check_affirmed(sentence)
        yield last
    else:
        yield sentence


def _without_joint(words: str) -> str:
    return pattern(r"[,.;]?(?: ?<<inferences>>| and)?[, ]*$").sub("", words)


def _algebra_in(sentence: str, is_maths: IsMaths) -> str:
    """Nothing, if it is all prose."""
    line = pattern(f"{_INFERENCE}[^=≤≥]*$").sub("", sentence)
    _check_not_numbered(line)
    line = _without_aside(line, is_maths)
    line = _without_lead_in(line, is_maths)
    line = pattern(_REASON).sub("", line).strip(" ,.")
    if _is_prose(line, is_maths):
        check_affirmed(line)
        return ""
    return line


def _check_not_numbered(line: str) -> None:
    numbered = re.search(r"[\w)] (\(\d\d?\))$", line)
    if numbered and not re.search(f"(?:{ANY_FUNCTION}) $", line[: numbered.start(1)]):
        raise Unreadable(f"{quote(numbered[1])} may be a factor or the line's number. Write * or leave it out.")


def _without_aside(line: str, is_maths: IsMaths) -> str:
    """Without the reasons in brackets that end a line or a step: `= N - N (the q_i add up to 1)`."""
    for start, end in reversed(list(bracketed(line))):
        before, inside, after = line[:start], line[start + 1 : end - 1], line[end:]
        is_apart = line[start] != "{" and (not before or before.endswith(" "))
        is_operand = re.search(r"(?:sum|prod|[-+*/^=≤≥Σ∑Π∏]) ?$", before)
        if not is_apart or is_operand:
            continue
        has_words = bool(_english(inside, is_maths))
        has_relation = len(split_outside_brackets(inside, RELATION)) > 1
        if not after and (has_words or has_relation):
            line = before.rstrip() if before or has_words else inside
        elif before and RELATION.match(after.lstrip()) and (has_relation or pattern(_REASON).match(inside)):
            line = before + after.lstrip()
    return line


def _without_lead_in(line: str, is_maths: IsMaths) -> str:
    """Without the words before its algebra: `Then we have L(q) - L(p) = …`."""
    lead = re.match(r"(?:[^\W\d]+[,:]? )*", line)
    words = [word for word in WORD.finditer(lead[0] if lead else "") if not is_maths(word[0])]
    if not words:
        return line
    rest = line[words[-1].end() :]
    is_all_prose = not RELATION.search(line) and len(_english(line, is_maths)) > 1
    is_a_label = RELATION.match(rest.strip()) and not pattern("<<inferences>>").fullmatch(words[-1][0])
    if is_all_prose or is_a_label or pattern("<<reasons>>").match(line):
        return line
    check_affirmed(line[: words[-1].end()])
    return rest.lstrip(",: ")


def _is_prose(line: str, is_maths: IsMaths) -> bool:
    if RELATION.search(line):
        return False
    is_one_word = re.fullmatch("[A-Za-z][a-z]{3,}:?", line) or pattern("<<endings>>").fullmatch(line)
    return bool(is_one_word) or len(_english(line, is_maths)) > 1
