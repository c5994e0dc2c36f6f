"""What is pasted from LaTeX, Python and Markdown, as the plain lines that a person would have typed."""

import re
from typing import NamedTuple

from grader.maths.spelling import clean, undress
from grader.maths.units import unit_at
from grader.reading.english import pattern
from grader.reading.rules import Rewrite, rewritten


class Line(NamedTuple):
    number: int  # from 0, in the answer as it was typed
    text: str


_NEAR = 200  # characters
_ARGUMENT = r"((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)"
_BOX = re.compile(rf"\\(?:boxed|fbox)\s*\{{{_ARGUMENT}\}}")
_PRECISION = r"(?:(?:rounded|correct) )?(?:to )?\d\d? ?(?:s\.? ?f|d\.? ?p|sig\w*\.? fig\w*|decimal(?: place)?s?)\b\.?"
_FROM_LATEX = [
    Rewrite(
        "LaTeX layout",
        r"\\(?:begin|end)\s*\{[a-z]+\*?\}|\\(?:item|nonumber|notag|noindent|newline|qed)\b|\\(?:label|tag)\{[^{}]*\}",
        " ",
        takes=(r"\item 5", "  5"),
        leaves=r"\frac{1}{2}",
    ),
    Rewrite(
        "LaTeX emphasis",
        rf"\\(?:emph|underline|bm|boldsymbol)\s*\{{{_ARGUMENT}\}}",
        r"\1",
        takes=(r"\underline{5}", "5"),
        leaves=r"\hat{y}",
    ),
    Rewrite(
        "LaTeX alignment",
        r"(?<=[\w}])~(?=\\|[A-Za-z])|&(?=\s*(?:=|\\approx))|(?<==)\s*&",
        " ",
        takes=("x &= 5", "x  = 5"),
        leaves="x ~5",
    ),
    Rewrite(
        "therefore",
        r"\\(?:implies|Longrightarrow|longrightarrow|therefore)\b|[∴⟹⟶]",
        " -> ",
        takes=("∴5", " -> 5"),
        leaves="so 5",
    ),
    Rewrite("LaTeX escapes", r"\\([$#])", r"\1", takes=(r"\$5", "$5"), leaves=r"5\%"),
    Rewrite("ceiling", r"(?:\\left\s*)?\\lceil\b|⌈", " ceil(", takes=("⌈2.5)", " ceil(2.5)"), leaves="[2.5]"),
    Rewrite("floor", r"(?:\\left\s*)?\\lfloor\b|⌊", " floor(", takes=("⌊2.5)", " floor(2.5)"), leaves="[2.5]"),
    Rewrite("end of a ceiling or floor", r"(?:\\right\s*)?\\r(?:ceil|floor)\b|[⌉⌋]", ")", takes=("⌉", ")"), leaves="]"),
]
_FROM_PYTHON = [
    Rewrite(
        "prompts and imports",
        r"^\s*(?:>>>|(?:In|Out) ?\[\d+\]:|\[1\](?= ))\s*|^\s*(?:from \w+ )?import [\w, ]+$|^\s*```\w*\s*$",
        "",
        takes=("Out[3]: 0.5", "0.5"),
        leaves="[1, 2]",
    ),
    Rewrite(
        "Python's log",
        r"\b(?:math|np|numpy|sympy|sp|torch)\.log\((?=(?:[^(),]|\([^()]*\))*\))",
        "ln(",
        takes=("math.log(4)", "ln(4)"),
        leaves="math.log(8, 2)",
    ),
    Rewrite(
        "NumPy's maximum",
        r"\b(?:np|numpy|torch)\.(min|max)imum\(",
        r"\1(",
        takes=("np.maximum(0, 1)", "max(0, 1)"),
        leaves="the maximum(",
    ),
    Rewrite(
        "modules",
        r"\b(?:math|np|numpy|sympy|sp|torch|fractions|decimal|collections)\.(?=[A-Za-z])",
        "",
        takes=("np.sqrt(2)", "sqrt(2)"),
        leaves="by math. So 2",
    ),
    Rewrite(
        "Fraction",
        r"\b(?:Fraction|Rational)\(([^(),]+),\s*([^(),]+)\)",
        r"((\1)/(\2))",
        takes=("Fraction(1, 2)", "((1)/(2))"),
        leaves="max(1, 2)",
    ),
    Rewrite(
        "numbers in quotes",
        r"\b(?:Fraction|Rational|Decimal|mpf|str_)\(['\"]([^()]*)['\"]\)",
        r"(\1)",
        takes=("Decimal('0.5')", "(0.5)"),
        leaves="len('0.5')",
    ),
    Rewrite(
        "arrays of one number",
        r"\b(?:array|tensor)\(\[?([^()\[\],]*)\]?(?:, dtype=\w+)?\)",
        r"(\1)",
        takes=("tensor([0.5])", "(0.5)"),
        leaves="tensor([1, 2])",
    ),
    Rewrite(
        "floats",
        r"\b(?:float|int)(?:32|64)\(([^()]*)\)|\bfloat\(([^()]*)\)",
        lambda match: match[1] or f"({match[2]})",
        takes=("float64(0.75)", "0.75"),
        leaves="int(0.75)",
    ),
    Rewrite(
        "collections",
        r"\b(?:Counter|OrderedDict|dict|set|frozenset|array)\(([{\[].*[}\]])\)",
        r"\1",
        takes=("set([1, 2])", "[1, 2]"),
        leaves="sum([1, 2])",
    ),
    Rewrite("print", r"^\s*print\((.*)\)\s*$", r"\1", takes=("print(1/2)", "1/2"), leaves="sqrt(1/2)"),
]
_FROM_TYPING = [
    Rewrite(
        "Markdown emphasis",
        r"(?<![\w)])\*\*(?=[^\s*])([^*]*[^\s*])\*\*(?![\w(])|`([^`]+)`",
        lambda match: match[1] or match[2],
        takes=("P = **0.5**", "P = 0.5"),
        leaves="2**3**2",
    ),
    Rewrite("a calculator's notes", r"<<[^<>]*=[^<>]*>>", "", takes=("<<9*2=18>>18", "18"), leaves="<s> a </s>"),
    Rewrite(
        "four hashes", r"^\s*####\s*(?=[-$\d])", "Answer: ", takes=("#### 18", "Answer: 18"), leaves="#### Working"
    ),
    Rewrite("currency signs and ticks", r"\$(?=\.?\d)|[£€¥₹✓✔]", "", takes=("€12", "12"), leaves="12¢"),
    Rewrite(
        "a long dash before a remark",
        r"\s*—\s*(?=[^\W\d]{2})|\s—\s(?=\d.*[^\W\d]{2})",
        " -- ",
        takes=("0.5—two of four", "0.5 -- two of four"),
        leaves="5 — 2",
    ),
    Rewrite(
        "a note on precision",
        rf"(?i)(?<=[\w%)}}$,] )(?:\({_PRECISION}\)|{_PRECISION})",
        "",
        takes=("0.50 to 2 d.p.", "0.50 "),
        leaves="0.50 to 2",
    ),
    Rewrite("angle quotes", r"[«»]", '"', takes=("«a»", '"a"'), leaves="<a>"),
    Rewrite("wide commas", r"[、，]", ", ", takes=("a、b", "a, b"), leaves="a,b"),
]
_BULLET = re.compile(r"[*•▪◦]\s+(?=[^\s*])|[->]\s+(?=[^\W\d]{2})|>\s+(?=[^\W\d][^<>]*=)")
_ENUMERATOR = re.compile(r"(?:\(?(?:\d{1,2}[a-z]?|[a-z]|[ivx]{2,4})\)|(?:[1-9]\d?|[a-z])\.)\s+(?=[^\s=+*/^~])")
_OPERATORS = (*"+-/^", "\\cdot", "\\times")
_THE_BOX = "\ue000"  # stands for it while its line is cleaned


def plain_lines(text: str) -> list[Line]:
    """Cleaned, and without empty ones. What is in a box is said once more, as the answer."""
    if re.search(r"(?m)^\s*>>>.*\n\s*[-\d\[{(a-zA-Z]", text):
        text = re.sub(r"(?m)^\s*>>>", "# ", text)  # what Python printed is the answer, not what it was given
    lines = []
    for number, typed in enumerate(_with_braces(text).splitlines()):
        boxes = _boxes_in(typed)
        pieces = [_plain(piece) for piece in _BOX.sub(r"\1" if boxes else r"(\1)", typed).split("\\\\")]
        pieces += [_plain(f"Answer: {box[1]}") + _rest_of_the_value(box) for box in boxes]
        lines += [Line(number, piece) for piece in pieces if piece]
    return lines


def around_boxes(text: str) -> dict[int, tuple[str, str]]:
    """By line: the words of its clause before the last box, and those after it."""
    found = {}
    for number, typed in enumerate(_with_braces(text).splitlines() if "box" in text else ()):
        for box in _boxes_in(typed)[-1:]:
            before, after = _beside(box)
            found[number] = re.split(r"[.,;] |->", before)[-1].strip(), re.split(r"[.,;(]|->", after)[0].strip()
    return found


def _with_braces(text: str) -> str:
    return re.sub(r"\\boxed ?(\d+)", r"\\boxed{\1}", text) if "box" in text else text


def _plain(text: str) -> str:
    if "\\" in text or not text.isascii() or "&" in text or "~" in text:
        text = rewritten(text, _FROM_LATEX)
    if re.search(r"[a-z\d_][(\[.]|>>>|\[\d|import|```", text):
        text = rewritten(text, _FROM_PYTHON)
    return " ".join(clean(rewritten(text, _FROM_TYPING)).split()).strip(".,;")


def _boxes_in(line: str) -> list[re.Match[str]]:
    """But for those that are part of a larger calculation."""
    boxes = []
    for box in _BOX.finditer(line):
        before, after = line[: box.start()].rstrip(), line[box.end() :].lstrip()
        if not before.endswith(_OPERATORS) and not after.startswith((*_OPERATORS, "\\%")):
            boxes.append(box)
    return boxes


def _beside(box: re.Match[str]) -> tuple[str, str]:
    before, after = box.string[: box.start()].rpartition("\\\\")[2], box.string[box.end() :].partition("\\\\")[0]
    before, _, after = _plain(_BOX.sub(r"\1", f"{before[-_NEAR:]} {_THE_BOX} {after[:_NEAR]}")).partition(_THE_BOX)
    return before, after


def _rest_of_the_value(box: re.Match[str]) -> str:
    """A unit just after the box, or another value that is offered there."""
    after = _beside(box)[1].strip()
    if unit := unit_at(after):
        return f" {unit.text}" if unit.numerator else ""
    other = pattern(r",? ?\(?<<alternatives>> (?:[a-z]+ )?[-\d./]*\d%?(?=[.)]?$|\. )").match(after)
    return f" {other[0].strip(', ').lstrip('(')}" if other else ""


def unlisted(lines: list[Line], *, dashes: bool, letters: bool = True) -> list[Line]:
    """Without bullets and numbering. A lone dash is a bullet only with `dashes`; `(a)` a number only with `letters`."""
    is_list = sum(line.text.startswith("- ") for line in lines) > 1
    is_numbered = sum(bool(_ENUMERATOR.match(line.text)) for line in lines) > 1
    found = []
    for number, text in lines:
        if bullet := _BULLET.match(text) or ((dashes or is_list) and re.match(r"[-⁃]\s+", text)):
            text = text[bullet.end() :]
        elif (mark := _ENUMERATOR.match(text)) and (letters or re.search(r"\d", mark[0])):
            # On its own, "3. There are…" starts with the answer, and "3. 25" may be a decimal.
            is_doubtful = re.match(r"\d+\. (?:[^\W\d]+ |\d+$|\d+ [^\W\d])", text)
            text = text[mark.end() :] if is_numbered or not is_doubtful else text
        found.append(Line(number, undress(text)))
    return found
