"""What is pasted from LaTeX, Python and Markdown, as the plain lines that a person would have typed."""

import re
from typing import NamedTuple

from grader.maths.spelling import clean, undress


class Line(NamedTuple):
    number: int  # from 0, in the answer as it was typed
    text: str


_ARGUMENT = r"((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)"
_BOX = re.compile(rf"\\(?:boxed|fbox)\s*\{{{_ARGUMENT}\}}")
_PRECISION = r"(?:(?:rounded|correct) )?(?:to )?\d\d? ?(?:s\.? ?f|d\.? ?p|sig\w*\.? fig\w*|decimal(?: place)?s?)\b\.?"
_REWRITES = [
    # LaTeX
    (
        r"\\(?:begin|end)\s*\{[a-z]+\*?\}|\\(?:item|nonumber|notag|noindent|newline|qed)\b|\\(?:label|tag)\{[^{}]*\}",
        " ",
    ),
    (rf"\\(?:emph|underline|bm|boldsymbol|hat|widehat)\s*\{{{_ARGUMENT}\}}", r"\1"),
    (r"(?<=[\w}])~(?=\\|[A-Za-z])|&(?=\s*(?:=|\\approx))|(?<==)\s*&", " "),
    (r"\\(?:implies|Longrightarrow|longrightarrow|therefore)\b|[∴⟹⟶]", " -> "),
    (r"\\[$#]", lambda match: match[0][1]),
    (r"(?:\\left\s*)?\\lceil\b|⌈", " ceil("),
    (r"(?:\\left\s*)?\\lfloor\b|⌊", " floor("),
    (r"(?:\\right\s*)?\\r(?:ceil|floor)\b|[⌉⌋]", ")"),
    # Python
    (r"^\s*(?:>>>|(?:In|Out) ?\[\d+\]:|\[1\](?= ))\s*|^\s*(?:from \w+ )?import [\w, ]+$|^\s*```\w*\s*$", ""),
    (r"\b(?:math|np|numpy|sympy|sp|torch)\.log\((?=(?:[^(),]|\([^()]*\))*\))", "ln("),
    (r"\b(?:math|np|numpy|sympy|sp|torch|fractions|decimal|collections)\.(?=[A-Za-z])", ""),
    (r"\b(?:Fraction|Rational)\(([^(),]+),\s*([^(),]+)\)", r"((\1)/(\2))"),
    (r"\b(?:Fraction|Rational|Decimal|mpf|str_)\(['\"]([^()]*)['\"]\)", r"(\1)"),
    (r"\b(?:array|tensor)\(\[?([^()\[\],]*)\]?(?:, dtype=\w+)?\)", r"(\1)"),
    (r"\b(?:float|int)(?:32|64)\(([^()]*)\)|\bfloat\(([^()]*)\)", lambda match: match[1] or f"({match[2]})"),
    (r"\b(?:Counter|OrderedDict|dict|set|frozenset|array)\(([{\[].*[}\]])\)", r"\1"),
    (r"^\s*print\((.*)\)\s*$", r"\1"),
    # Markdown, a calculator's notes, and plain typing
    (r"(?<![\w)])\*\*(?=[^\s*])([^*]*[^\s*])\*\*(?![\w(])|`([^`]+)`", lambda match: match[1] or match[2]),
    (r"<<[^<>]*=[^<>]*>>", ""),
    (r"^\s*####\s*(?=[-$\d])", "Answer: "),
    (r"\$(?=\.?\d)|°[CF]?|[£€¥₹¢✓✔]", ""),
    (r"\s*—\s*(?=[^\W\d]{2})|\s—\s(?=\d.*[^\W\d]{2})", " -- "),
    (rf"(?i)(?<=[\d%)}}$,] )(?:\({_PRECISION}\)|{_PRECISION})", ""),
    (r"[«»]", '"'),
    (r"[、，]", ", "),
]
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITES]
_BULLET = re.compile(r"[*•▪◦>]\s+(?=[^\s*])|-\s+(?=[^\W\d]{2})")
_ENUMERATOR = re.compile(r"(?:\(?(?:\d{1,2}[a-z]?|[a-z]|[ivx]{2,4})\)|(?:[1-9]\d?|[a-z])\.)\s+(?=[^\s=+*/^~])")


def plain_lines(text: str) -> list[Line]:
    """Cleaned, and without empty ones. What is in a box is said once more, as the answer."""
    lines = []
    if re.search(
        r"(?m)^\s*>>>.*\n\s*[-\d\[{(a-zA-Z]", text
    ):  # what Python printed is the answer, not what it was given
        text = re.sub(r"(?m)^\s*>>>", "# ", text)
    for number, typed in enumerate(text.splitlines()):
        boxes = [box for box in _BOX.finditer(typed) if not _is_an_operand(box)]
        for piece in [*_BOX.sub(r"\1" if boxes else r"(\1)", typed).split("\\\\"), *(f"Answer: {b[1]}" for b in boxes)]:
            for pattern, replacement in _COMPILED:
                piece = pattern.sub(replacement, piece)  # type: ignore[call-overload]
            if cleaned := " ".join(clean(piece).split()).strip(".,;"):
                lines.append(Line(number, cleaned))
    return lines


def _is_an_operand(box: re.Match[str]) -> bool:
    before, after = box.string[: box.start()].rstrip(), box.string[box.end() :].lstrip()
    return before.endswith((*"+-/^", "\\cdot", "\\times")) or after.startswith((*"+-/^", "\\cdot", "\\times", "\\%"))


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
