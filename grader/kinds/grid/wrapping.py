"""What stands around a grid's brackets. It is understood, or refused; it is never dropped."""

import re

from grader.errors import Unreadable, quote
from grader.reading.clauses import bracketed
from grader.reading.rules import PERSON, rule

_FACTOR = re.compile(
    r"[$ ]*([-−]?(?:\\d?frac ?(?:\d\d|\{[^{}]*\}\{[^{}]*\})|\(?-?\d+/\d+\)?|[\d.]+(?= ?[*·×\\]|\[))|[-−])"
    r" ?(?:[*·×]|\\cdot)? ?(?=[\[(]|\\begin|\\left)"
)
_TRANSPOSE_SIGN = r"(?:\^ ?\{?(?:[Tt⊤]|\\top|\\intercal|\\(?:math\w\w|text)\{T\})\}?|ᵀ|\.T|\.?['’′])"
_TRANSPOSED = re.compile(rf"(?s)(.*(?:[\])>⟩]|\\end\{{\w+\}})) ?{_TRANSPOSE_SIGN}([$`]*)\.?")
_CONSTRUCTOR = re.compile(r"(?:(?:\w+\.)?(?:array|[Mm]atrix|tensor)|c)(?=\()")
_LATEX_BRACKETS = r"\\left\s*[(\[]|\\right\s*[)\]]|\\[\[\]]|[\s$.,]"
_SEVERAL_NUMBERS = re.compile(r"\d[\s,;]+[-−]?[\d.]")
_GRID = {"kind": "grid", "key": "[1, 2]"}
_ROW = "| 1 | 2 |"


@rule(takes={"1/2 [2, 4]": _ROW, "-(-1, -2)": _ROW}, leaves={"[1, 2]": _ROW}, part=_GRID)
def scaled(text: str) -> tuple[str, str] | None:
    """A factor before a grid multiplies each cell.

    Returns the factor and the grid. In `-[1, 2] [3, 4]` the sign is not the whole grid's.
    """
    factor = _FACTOR.match(text)
    if not factor or "=" in text or text.startswith("- "):
        return None
    rest = text[factor.end() :]
    if rest[0] in "[(" and not _is_one_group((transposed(rest) or rest).rstrip("$. \n")):
        return None
    if rest[0] == "(" and not _SEVERAL_NUMBERS.search(rest):  # the brackets of a single cell
        return None
    return "-1" if factor[1] in "-−" else factor[1], rest


@rule(takes={"[1, 2]'": _ROW, "[1, 2]^T": _ROW, "t([1, 2])": _ROW}, leaves={"[1, 2]": _ROW}, part=_GRID)
def transposed(text: str) -> str | None:
    """A vector with a sign for its transpose is the same vector."""
    text = text.strip()
    if text.startswith("t(") and _is_one_group(text[1:]):
        return text[2:-1]
    found = _TRANSPOSED.fullmatch(text)
    if not found:
        return None
    grid = found[1].rpartition("=")[2].lstrip("$` ")
    is_whole = grid.startswith(("<", "⟨")) or "\\begin" in grid or _is_one_group(re.sub(r"^[\w.\\]+", "", grid))
    return found[1] + found[2] if is_whole else None  # in `f(x) | g(x)'` the sign belongs to a cell


def without_constructor(text: str) -> str:
    """`[1, 2]` for `np.array([1, 2])`, and `1, 2` for R's `c(1, 2)`."""
    name = _CONSTRUCTOR.match(text)
    arguments = text[name.end() :].removesuffix(".") if name else ""
    if not _is_one_group(arguments):
        return text
    return re.sub(r",\s*dtype=[\w.'<]+$", "", arguments[1:-1]).strip()


def check_nothing_outside_latex(text: str) -> None:
    if re.search(r"\\begin\{[vV]matrix\}", text):
        raise Unreadable("Bars around a matrix are its determinant or its norm. Put it in brackets.")
    if around := re.fullmatch(r"(?s)(.*?)\\begin.*\\end\{[^{}]*\}(.*)", text):
        _refuse(re.sub(_LATEX_BRACKETS, "", around[1] + around[2]))


@rule(takes={"softmax([1, 2])": PERSON, "[1, 2]^2": PERSON}, leaves={"np.array([1, 2])": _ROW}, part=_GRID)
def check_nothing_outside_brackets(text: str) -> None:
    """A function or a power of a grid must be worked into its cells."""
    around = re.fullmatch(r"([^\[\]|&\t]*)(\[[\s\S]*\])([^\[\]|&\t]*)", text)
    if around and _is_one_group(around[2]) and _SEVERAL_NUMBERS.search(around[2]):
        _refuse(re.sub(r"^[\s(]+|[\s().]+$", "", around[1] + around[3]))


def _refuse(outside: str) -> None:
    if outside:
        raise Unreadable(f"{quote(outside)} stands outside the matrix. Work it into the cells.")


def _is_one_group(text: str) -> bool:
    return next(bracketed(text), None) == (0, len(text))
