"""Reading a formula in vectors and matrices. Its signs pass through the one grammar as names, and are restored."""

import re
from fractions import Fraction
from functools import reduce

from grader.errors import Unreadable
from grader.maths.expression import Expr, variables
from grader.reading.rules import Rewrite, rewritten

_T, _DOT, _HADAMARD, _DIAG = "T_0", "D_1", "D_2", "D_3"
# With 1 for each, a formula has the value that it has for 1 by 1 matrices, by which the steps of working are checked.
SIGNS = dict.fromkeys((_T, _DOT, _HADAMARD, _DIAG), Fraction(1))
_T_SIGN = r"(?:T|t|⊤|\\top\b|\\intercal\b|\\(?:mathsf|mathrm|text)\{T\})"
_REWRITES = [
    Rewrite(
        "bold letters",
        r"\\(?:mathbf|boldsymbol|bm|vec)(?:\{((?:[^{}]|\{[^{}]*\})*)\}| (?=[^\W\d]))",
        r" \1",
        takes=(r"\hat{\bm{y}}", r"\hat{ y}"),
        leaves=r"\hat x",
    ),
    Rewrite(
        "an inverse's transpose",
        rf"\^ ?(?:[({{]-{_T_SIGN}[)}}]|-{_T_SIGN})",
        f"^(-{_T}) ",
        takes=("A^{-T}", f"A^(-{_T}) "),
        leaves="A^{-1}",
    ),
    Rewrite(
        "a transpose",
        rf"\^ ?(?:[({{] ?{_T_SIGN} ?[)}}]|(?!T_0|tanh){_T_SIGN})|ᵀ|⊤|\.T\b|(?<=[^\W\d]|[)}}])['’′](?![a-z]{{2}}|s\b)",
        f"^({_T}) ",
        takes=("A.T", f"A^({_T}) "),
        leaves="A^2",
    ),
    Rewrite(
        "transpose, as a function",
        r"\b(?:np\.)?transpose\(([^()]*)\)",
        rf"(\1)^({_T}) ",
        takes=("transpose(A)", f"(A)^({_T}) "),
        leaves="the transpose",
    ),
    Rewrite(
        "an inverse, as a function",
        r"\b(?:np\.linalg\.)?inv\(((?:[^()]|\([^()]*\))*)\)",
        r"(\1)^(-1) ",
        takes=("inv(A)", "(A)^(-1) "),
        leaves="A inv",
    ),
    Rewrite(
        "a product cell by cell",
        r"[⊙∘○◦]|\\odot\b|(?<!\^)\\circ\b|\.\*",
        f" * {_HADAMARD} * ",
        takes=("a⊙b", f"a * {_HADAMARD} * b"),
        leaves="a*b",
    ),
    Rewrite("a dot", r"[·⋅∙•]|\\cdot\b", f" * {_DOT} * ", takes=("a·b", f"a * {_DOT} * b"), leaves="a b"),
    Rewrite("Python's product", "@", f" * {_DOT} * ", takes=("a@b", f"a * {_DOT} * b"), leaves="a b"),
    Rewrite(
        "a diagonal matrix",
        r"(?:\\\w+\{diag\}|\b(?:np\.)?diag)(?:\\left)?\(((?:[^()]|\([^()]*\))*)\)",
        rf" ({_DIAG} * (\1))",
        takes=("diag(a)", f" ({_DIAG} * (a))"),
        leaves="a diagonal",
    ),
    Rewrite(
        "a derivative as a label",
        r"(?:\\frac\{(?:\\partial|∂|d)(?:[^{}]|\{[^{}]*\})*\}\{(?:[^{}]|\{[^{}]*\})*\}"
        r"|[∂d] ?\w+ ?/ ?[∂d] ?\w+|(?:∇|\\nabla)[^=\n]{0,20}) ?(?==)",
        "gradient ",
        takes=("dJ/dv = v", "gradient = v"),
        leaves="d/2 = v",
    ),
]
_AS_TYPED = {rf"\^\(?{_T}\)? ?": "^T", rf"\* ?{_DOT} ?\*": "·", rf"\* ?{_HADAMARD} ?\*": "⊙", rf"{_DIAG} ?\* ?": "diag"}


def with_signs_as_names(text: str) -> str:
    return rewritten(text, _REWRITES)


def as_typed(text: str) -> str:
    """For a message."""
    for name, sign in _AS_TYPED.items():
        text = re.sub(name, sign, text)
    return text


def with_signs(expr: Expr) -> Expr:
    """Raises Unreadable."""
    tree = _restored(expr)
    if variables(tree) & SIGNS.keys():
        raise Unreadable("It is not clear what a transpose or a sign of product belongs to. Add brackets.")
    return tree


def _restored(expr: Expr) -> Expr:
    match expr:
        case ("pow", base, str() as sign) if sign == _T:
            return ("transpose", _restored(base))
        case ("pow", base, ("neg", str() as sign)) if sign == _T:
            return ("transpose", ("pow", _restored(base), ("neg", Fraction(1))))
        case ("pow", base, ("pow", str() as sign, power)) if sign == _T:  # A^T^-1
            return _restored(("pow", ("pow", base, sign), power))
        case ("pow", base, ("neg", ("pow", Fraction() as power, str() as sign))) if sign == _T:  # A^-1^T
            return ("transpose", ("pow", _restored(base), ("neg", power)))
        case ("mul", str() as sign, vector) if sign == _DIAG:
            return ("diag", _restored(vector))
        case ("mul", *factors):
            return _product(factors, (_HADAMARD, "hadamard"), (_DOT, "dot"))
        case (operation, *operands):
            return (operation, *map(_restored, operands))
    return expr


def _product(factors: list[Expr], *signs: tuple[str, str]) -> Expr:
    """`signs` are from the loosest: A b ⊙ c is (A b) ⊙ c."""
    if not signs:
        return _restored(factors[0]) if len(factors) == 1 else ("mul", *map(_restored, factors))
    (sign, operation), runs = signs[0], [list[Expr]()]
    for factor in factors:
        if factor == sign and runs[-1]:
            runs.append([])
        else:
            runs[-1].append(factor)
    return reduce(lambda left, right: (operation, left, right), (_product(run or [sign], *signs[1:]) for run in runs))
