"""LaTeX as MathML, and as one line of text."""

import html
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from grader.errors import CourseError

_SLOT = re.compile(r"\\text\{([^{}\\]+)\}|(?<![\w.^\\])(?<![\^_a-z] )(\d+(?:\.\d+)?)(?![\w.])")
_SPACED = set("=≈<>≤≥≪≫≠+−·⋅×÷∣→∝∈")


def mathml(latex: str, display: bool = False) -> str:
    is_long = len(latex) > 60
    return _by_shape(
        latex, lambda tex: _convert(tex, display, is_long), lambda text: html.escape(text).replace(" ", "\xa0")
    )


def one_line(latex: str) -> str:
    line = " ".join(_by_shape(latex, lambda tex: _linear(_tree(tex)), str).split())
    return re.sub(r" (?=[),])|(?<=\() |(?<=^−) |(?<=[=≈(] −) |(?<=\(−) ", "", line)


def _by_shape(latex: str, convert: Callable[[str], str], dress: Callable[[str], str]) -> str:
    """Variants differ only in their numbers and words, so each shape of formula is converted once, and filled in."""
    fillings: list[str] = []

    def slot(match: re.Match[str]) -> str:
        fillings.append(dress(match[1] or match[2]))
        return f"\\text{{7{len(fillings):03}07}}" if match[1] else f"7{len(fillings):03}07"

    with suppress(CourseError, IndexError):
        filled, count = re.subn(
            r"7(\d{3})07", lambda match: fillings[int(match[1]) - 1], convert(_SLOT.sub(slot, latex))
        )
        if count == len(fillings):
            return filled
    return convert(latex)


@lru_cache(maxsize=4096)
def _convert(latex: str, display: bool, is_long: bool) -> str:
    """One element for each step of a chain or term of a long sum, since browsers break lines only between elements."""
    steps: list[list[str]] = [[]]
    depth, previous = 0, ""
    for node in _tree(latex):
        sign = _characters(node) if node.tag == "mo" else ""
        depth += (sign == "(") - (sign == ")")
        breaks_here = (sign in ("=", "≈") and (display or is_long)) or (sign == "+" and is_long)
        if breaks_here and steps[-1] and not depth:
            steps.append(["<mrow></mrow>"])
        if sign == "−" and previous in ("=", "≈", "(", ","):
            node.set("form", "prefix")
        steps[-1].append(_serialise(node))
        previous = sign
    opening = '<math displaystyle="true">' if display else "<math>"
    return "<wbr>".join(f"{opening}{''.join(step)}</math>" for step in steps)


@lru_cache(maxsize=1024)
def _tree(latex: str) -> Element:
    bare = re.sub(r"\\.", "", latex)
    try:
        if bare.count("{") != bare.count("}"):
            raise ValueError("its braces do not balance")
        if re.search(r"(?:^|\s)[A-Za-z]{2,}[.,]?\s+[A-Za-z]{2,}\s", re.sub(r"\\\w+\{[^{}]*\}|\\\w+", "0", latex)):
            raise ValueError("it holds words. Put them in \\text{}, or write a dollar sign as \\$")
        row = convert_to_element(latex.strip())[0]
        for node in row.iter():
            if node.tag != "mtext" and re.match(r"\\[A-Za-z]", node.text or ""):
                raise ValueError(f"{node.text} is not a known command")
            if node.tag in ("mfrac", "msub", "msup") and len(node) != 2:
                raise ValueError("an argument is missing")
    except Exception as error:  # latex2mathml's errors have no common base
        cause = str(error) or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()
        raise CourseError(f"the LaTeX ${latex.strip()}$ does not render: {cause}. Correct the formula.") from None
    return row


def _characters(node: Element) -> str:
    text = html.unescape(node.text or "")
    return re.sub(r"\\([_$%&#{}])", r"\1", text) if node.tag == "mtext" else text


def _serialise(node: Element) -> str:
    # latex2mathml's own serialiser leaves < unescaped inside \text.
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in node.attrib.items() if name != "href")
    text = _characters(node)
    if node.tag == "mi" and len(text) > 1:
        return f'<mo lspace="0.17em" rspace="0.17em">{html.escape(text)}</mo>'
    if node.tag == "mtext" and not attributes:  # beside mtext, browsers give an operator no room
        return f'<mi mathvariant="normal">{html.escape(text)}</mi>'
    if node.tag == "mi" and text in _SPACED:
        return f"<mo>{html.escape(text)}</mo>"
    if node.tag == "mo" and not attributes:
        attributes = {"∣": ' stretchy="false"', "/": ' lspace="0" rspace="0"'}.get(text, "")
    return f"<{node.tag}{attributes}>{html.escape(text)}{''.join(map(_serialise, node))}</{node.tag}>"


def _linear(node: Element) -> str:
    """MathML on one line."""

    def tight(part: Element) -> str:
        text = _linear(part).strip()
        return text if re.fullmatch(r"[\w.]+|[A-Z]?\([^()]*\)", text) else f"({text})"

    match node.tag, list(node):
        case "mfrac", [top, bottom] if node.get("linethickness") == "0":
            return f"{_linear(top)} choose {_linear(bottom)}"
        case "mfrac", [top, bottom]:
            return f"{tight(top)}/{tight(bottom)} "
        case "msub" | "munder", [base, index]:
            text = tight(index)
            return f"{_linear(base).rstrip()}{text if text.isdigit() else '_' + text} "
        case "msup", [base, power]:
            return f"{_linear(base).rstrip()}^{tight(power)} "
        case "msubsup" | "munderover", [base, index, power]:
            return f"{_linear(base).rstrip()}_{tight(index)}^{tight(power)} "
        case "msqrt", [inner]:
            return f"√{tight(inner)} "
        case "mover", [base, accent]:
            return _linear(base) + {"~": "\u0303", "^": "\u0302"}.get(_characters(accent), "\u0304")
        case "mtable", rows:
            return "; ".join(", ".join(_linear(cell).strip() for cell in row) for row in rows)
        case "mspace", _:
            return " "
    text = _characters(node).replace("\xa0", " ").replace("∣", "|")
    if text in _SPACED or text == "|" or (node.tag in ("mi", "mo") and len(text) > 1):
        return f" {text} "
    pieces = list(map(_linear, node))
    for at in range(1, len(pieces)):
        if node[at].tag == "mfrac" and pieces[at - 1].strip() in ("ln", "log"):
            pieces[at] = f"({pieces[at].strip()})"
    return (", " if text == "," else text) + "".join(pieces)
