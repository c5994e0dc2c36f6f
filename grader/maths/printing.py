"""Values as text that reads back as the same value, and as LaTeX."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from grader.maths.expression import IMAGINARY, Expr, variables
from grader.maths.functions import FUNCTIONS
from grader.maths.spelling import GREEK

_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def exact_decimal(value: Fraction) -> str | None:
    """`value` as a decimal, if that ends."""
    places = value.denominator.bit_length()
    if places > 400 or 10**places % value.denominator:
        return None
    digits = str(abs(value.numerator) * 10**places // value.denominator).rjust(places + 1, "0")
    return f"{'-' if value < 0 else ''}{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".")


def rounded(value: Fraction, figures: int = 4) -> str:
    """`value` to so many significant figures."""
    context = Context(prec=figures, rounding=ROUND_HALF_UP)
    number = context.normalize(context.divide(Decimal(value.numerator), Decimal(value.denominator)))
    return format(number, "f" if -7 < number.adjusted() < 16 else "e").replace("e+", "e")


def number(value: Fraction) -> str:
    """A simple fraction as such; otherwise the shortest exact spelling."""
    if abs(value.numerator) < (10**16 if value.denominator == 1 else 20) and value.denominator <= 20:
        return str(value)
    if 10 ** value.denominator.bit_length() % value.denominator:
        return str(value)
    return min(rounded(value, value.numerator.bit_length() + value.denominator.bit_length()), str(value), key=len)


def text(expr: Expr) -> str:
    return _print(expr, False)[0]


def latex(expr: Expr) -> str:
    return _print(expr, True)[0]


def latex_digits(digits: str) -> str:
    return re.sub(r"e(-?\d+)$", r" \\times 10^{\1}", digits)


def _latex_name(name: str) -> str:
    if accented := re.fullmatch(rf"([A-Za-z]|{'|'.join(GREEK.values())})_?(hat|tilde|bar)(_\w+)?", name):
        index = f"_{{{accented[3][1:]}}}" if accented[3] else ""
        return f"\\{accented[2]}{{{_latex_name(accented[1])}}}{index}"
    stem, _, index = name.partition("_")
    if stem in GREEK.values():
        stem = f"\\{stem}"
    elif len(stem) != 1:
        stem = f"\\text{{{stem}}}"
    return f"{stem}_{{{index}}}" if index else stem


def _binding_of_a_number(spelling: str) -> int:
    if spelling.startswith("-"):
        return _SUM
    return _PRODUCT if "/" in spelling or "e" in spelling else _ATOM


def _print(expr: Expr, tex: bool) -> tuple[str, int]:
    """The spelling of `expr`, and how tightly it binds."""

    def inner(operand: Expr, needs: int = _SUM) -> str:
        spelling, binds = _print(operand, tex)
        if binds >= needs:
            return spelling
        return f"\\left({spelling}\\right)" if tex else f"({spelling})"

    if isinstance(expr, str):
        return _latex_name(expr) if tex else expr, _ATOM
    if isinstance(expr, Fraction):
        spelling = number(expr)
        binds = _binding_of_a_number(spelling)
        return latex_digits(re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", spelling)) if tex else spelling, binds
    match expr:
        case ("add", first, *rest):
            terms = [inner(first)]
            for term in rest:
                term = ("neg", -term) if type(term) is Fraction and term < 0 else term
                negative = isinstance(term, tuple) and term[0] == "neg"
                terms.append(f"- {inner(term[1], _PRODUCT)}" if negative else f"+ {inner(term, _PRODUCT)}")
            return " ".join(terms), _SUM
        case ("sum" | "prod", index, first, last, body):
            sign = f"\\{expr[0]}" if tex else expr[0]
            return (
                f"{sign}_{{{index}={inner(first)}}}^{{{inner(last)}}} {inner(body, _PRODUCT if tex else _ATOM)}",
                _SUM,
            )
        case ("neg", a):
            return f"-{inner(a, _PRODUCT)}", _SUM
        case ("mul", Fraction() as size, (unit,)) if unit in IMAGINARY and _print(size, tex)[1] == _ATOM:
            return inner(size) + unit, _PRODUCT
        case ("mul", *factors):
            first, *others = (inner(factor, _PRODUCT) for factor in factors)
            if (
                tex
                and others
                and first.isdecimal()
                and re.match(r"[a-df-z](?![a-z])|\\left\(", others[0])
                and variables(factors[1])
            ):
                first = f"{first} {others.pop(0)}"  # a coefficient needs no dot
            return (" \\cdot " if tex else "*").join([first, *others]), _PRODUCT
        case ("div", a, b):
            return (
                f"\\frac{{{inner(a)}}}{{{inner(b)}}}" if tex else f"{inner(a, _PRODUCT)}/{inner(b, _POWER)}",
                _PRODUCT,
            )
        case ("pow", a, b):
            return f"{inner(a, _ATOM)}^{{{inner(b)}}}" if tex else f"{inner(a, _ATOM)}^{inner(b, _ATOM)}", _POWER
        case ("factorial", a):
            return f"{inner(a, _ATOM)}!", _POWER
        case ("transpose", a):
            return inner(a, _ATOM) + ("^{\\top}" if tex else "^T"), _POWER
        case ("hadamard" | "dot" as product, a, b):
            sign = {"hadamard": (" ⊙ ", " \\odot "), "dot": (" · ", " \\cdot ")}[product][tex]
            return inner(a, _POWER) + sign + inner(b, _POWER), _SUM
        case ("diag", a) if tex:
            return f"\\operatorname{{diag}}\\left({inner(a)}\\right)", _ATOM
        case ("complex", a):
            return _print(a, tex)
        case ("radians", a) if tex:
            return f"{inner(a, _ATOM)}^{{\\circ}}", _POWER
        case (function, *arguments) if tex and function in FUNCTIONS:
            template = FUNCTIONS[function].latex.replace("##", ", ".join(map(inner, arguments)))
            spelling = re.sub(r"#(\d)", lambda place: inner(arguments[int(place[1]) - 1]), template)
            is_enclosed = template.startswith((r"\left", r"\lceil", r"\lfloor", r"\binom"))
            return spelling, _ATOM if is_enclosed else _POWER
        case (constant,):
            return _latex_name(constant) if tex else constant, _ATOM
    return f"{expr[0]}({', '.join(inner(operand) for operand in expr[1:])})", _ATOM
