"""Functions as people write them, brought down to plain calls: sin 30°, tan^-1 x, sin 2x, 5C2."""

import re
from collections.abc import Collection

from grader.maths.functions import ANY_FUNCTION, CIRCULAR, FUNCTIONS, HYPERBOLIC

_CIRCULAR = "|".join([*CIRCULAR, "cosec", "cis"])
_POWER = r"(?: ?\^ ?(?:\d|\(\d\)|\{\d\}))?"
_DEGREES = r" ?(?:°|(?i:deg(?:ree)?s?)\b)"
_ANGLE = r"(?:\d+(?:[.,]\d+)?|\([^()]*\))"
_BARE_DEGREES = re.compile(rf"((?i:{_CIRCULAR}){_POWER}) ?(-?{_ANGLE}){_DEGREES}")
_CALL = re.compile(rf"((?i:{_CIRCULAR}){_POWER} *)([({{](?:[^(){{}}]|[({{][^(){{}}]*[)}}])*[)}}])")
_CHOICE = re.compile(
    r"(?<![\w.)])(?:\{\})?[\^_]?[({]?(?P<n>\d+)[)}]? ?(?P<how>C|P|\\?choose) ?_?[({]?(?P<k>\d+)[)}]?(?![\w.(])"
)
_CHOOSE = re.compile(r"[({] ?([\w+ -]+?) ?(?: |\\)choose ([\w+ -]+?) ?[)}]|\b(\d+|[a-z]) choose (\d+|[a-z])\b")
_RAISED = re.compile(rf"\b({ANY_FUNCTION}) *\^ *(?:(-?\d+)(?!\.\d)|\( *(-?\d+) *\))")
_MULTIPLE = re.compile(
    rf"\b((?:{'|'.join([*CIRCULAR, *HYPERBOLIC])})(?:\^\d+)?) +"
    rf"((?:[\d.]+|pi) ?(?:(?!(?:{ANY_FUNCTION})\b)[A-Za-z]\w* )+)"
    rf"(?= *(?:$|[-+*),]|/? ?(?:{ANY_FUNCTION})\b))"
)


def with_plain_calls(text: str, names: Collection[str] = ()) -> str:
    """For cleaned text, before it is cut into words."""
    if "°" in text or "deg" in text:
        text = _BARE_DEGREES.sub(r"\1(radians(\2))", text)
        text = _CALL.sub(lambda call: call[1] + re.sub(f"({_ANGLE}){_DEGREES}", r"radians(\1)", call[2]), text)
    if "choose" in text:
        text = _CHOOSE.sub(lambda match: f"binom({match[1] or match[3]}; {match[2] or match[4]})", text)
    if ("C" in text or "P" in text) and not any(name[0] in "CP" for name in names):
        text = _CHOICE.sub(_counted, text)
    return text


def _counted(match: re.Match[str]) -> str:
    brackets = [sum(map(match[0].count, kind)) for kind in ("({", ")}")]
    ways = f"binom({match['n']}; {match['k']})"
    ways = f"({ways}*{match['k']}!)" if match["how"] == "P" else ways
    return "(" * (brackets[0] - brackets[1]) + ways + ")" * (brackets[1] - brackets[0])


def with_listed_arguments(text: str) -> str:
    """In max(0,1/2) the comma is no decimal mark."""

    def listed(call: re.Match[str]) -> str:
        return call[0] if ", " in call[0] or ";" in call[0] else call[0].replace(",", "; ")

    return re.sub(r"(?:min|max) ?[({](?:[^()]|\([^()]*\))*[)}]", listed, text)


def with_powers_and_arguments(spelt: str) -> str:
    """For text in the grammar's spelling. sin^-1 is the inverse, and sin 2x takes all of the 2x."""

    def raised(match: re.Match[str]) -> str:
        name, power = match[1], match[2] or match[3]
        inverse = FUNCTIONS[name].inverse if power == "-1" else ""
        return f"{inverse} " if inverse else f"{name}^{power} "

    return _MULTIPLE.sub(r"\1(\2)", _RAISED.sub(raised, spelt) if "^" in spelt else spelt)
