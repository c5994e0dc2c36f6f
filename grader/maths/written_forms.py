"""Whether a formula is written expanded, factored or in lowest terms. Each test returns what is amiss, if anything."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from grader.errors import Undecided
from grader.maths.expression import Expr, subtrees, terms_of, variables
from grader.maths.solver_values import to_solver

_MOST_DEGREES, _MOST_TERMS, _LARGEST_NUMBER = 12, 20, 10**12


def _factors(expr: Expr, *, is_below: bool = False) -> Iterator[tuple[Expr, bool]]:
    """Without signs, and each with whether it is in the denominator."""
    match expr:
        case ("neg" | "complex", inner):
            yield from _factors(inner, is_below=is_below)
        case ("mul", *factors):
            for factor in factors:
                yield from _factors(factor, is_below=is_below)
        case ("div", top, bottom):
            yield from _factors(top, is_below=is_below)
            yield from _factors(bottom, is_below=not is_below)
        case _:
            yield expr, is_below


def _base_and_power(factor: Expr) -> tuple[Expr, Fraction]:
    match factor:
        case ("pow", base, Fraction() as power) if power.denominator == 1:
            return base, power
        case ("pow", base, ("neg", Fraction() as power)) if power.denominator == 1:
            return base, -power
    return factor, Fraction(1)


def _is(expr: Expr, *operations: str) -> bool:
    return isinstance(expr, tuple) and expr[0] in operations


def _unwrapped(expr: Expr) -> Expr:
    return expr[1] if isinstance(expr, tuple) and expr[0] == "complex" else expr


def expanded(expr: Expr, key: Expr) -> str:
    seen: set[frozenset[tuple[Expr, Fraction]]] = set()
    for term in terms_of(_unwrapped(expr)):
        powers: dict[Expr, Fraction] = {}
        numbers: list[bool] = []
        factors = list(_factors(term))
        for factor, is_below in factors:
            base, power = _base_and_power(factor)
            power = -power if is_below else power
            if _is(base, "add") and power > 0 and variables(base):
                if power == 1 and factors[1:] and all(below for other, below in factors if other is not factor):
                    if not expanded(base, key):
                        raise Undecided("This is expanded but for its common denominator.")
                return "a bracket is still to be multiplied out"
            if isinstance(factor, Fraction):
                numbers.append(is_below)
            elif base in powers or isinstance(base, Fraction) or (_is(base, "mul", "div", "neg") and power > 0):
                return "a term is still to be worked out"
            else:
                powers[base] = power
        if len(numbers) > len(set(numbers)):
            return "a term is still to be worked out"
        if (like := frozenset(powers.items())) in seen:
            return "like terms are still to be collected"
        seen.add(like)
    return "a term is still to be worked out" if _inner_sums(expr) > _inner_sums(key) else ""


def _inner_sums(expr: Expr) -> int:
    """As in a function's argument, or an exponent."""
    return sum(tree[0] == "add" for term in terms_of(_unwrapped(expr)) for tree in subtrees(term))


def _has_fractions(expr: Expr) -> bool:
    trees = list(subtrees(expr))
    has_decimals = any(isinstance(each, Fraction) and each.denominator > 1 for tree in trees for each in tree[1:])
    return has_decimals or any(tree[0] == "div" or _base_and_power(tree)[1] < 0 for tree in trees)


def _sums_in(expr: Expr) -> list[tuple[Expr, bool]]:
    bases = ((_base_and_power(factor)[0], is_below) for factor, is_below in _factors(expr))
    sums = []
    for base, is_below in bases:
        if _is(base, "add") and variables(base):
            sums.append((base, is_below))
        elif _is(base, "mul", "div", "neg"):
            sums += [(inner, is_below != below) for inner, below in _sums_in(base)]
    return sums


def _degree(expr: Expr) -> Fraction:
    """Of its highest term. A function counts as a variable."""
    if not variables(expr):
        return Fraction(0)
    if isinstance(expr, tuple) and expr[0] in ("add", "neg", "complex"):
        return max(map(_degree, expr[1:]))
    if isinstance(expr, tuple) and expr[0] in ("mul", "div"):
        return sum(map(_degree, expr[1:]), Fraction(0))
    base, power = _base_and_power(expr)
    return Fraction(1) if base is expr else _degree(base) * abs(power)


def _polynomial(expr: Expr) -> Any:
    """For sympy, with a letter for each function or root, so that the work is bounded."""
    numbers = [operand for tree in subtrees(expr) for operand in tree[1:] if isinstance(operand, Fraction)]
    is_large = any(max(abs(number.numerator), number.denominator) > _LARGEST_NUMBER for number in numbers)
    if is_large or _degree(expr) > _MOST_DEGREES or len(terms_of(expr)) > _MOST_TERMS:
        raise Undecided("The value is right, but this is too large for its form to be checked.")
    return to_solver(_with_letters(expr))


def _with_letters(expr: Expr) -> Expr:
    if not isinstance(expr, tuple):
        return expr
    base, power = _base_and_power(expr)
    if base is not expr and abs(power) <= _MOST_DEGREES:
        return ("pow", _with_letters(base), power)
    return (expr[0], *map(_with_letters, expr[1:])) if _is(expr, "add", "mul", "div", "neg") else f"({expr})"


def factored(expr: Expr, key: Expr) -> str:
    """Over the whole numbers, or as far as the key is."""
    sums, wanted = ([base for base, _ in _sums_in(each)] for each in (expr, key))
    if _is(_unwrapped(expr), "add") and not _is(_unwrapped(key), "add"):
        return "it is no product"
    for base in sums:
        if expanded(base, base if wanted and _inner_sums(base) <= max(map(_inner_sums, wanted)) else Fraction(0)):
            return "a factor is still to be simplified"
        if _has_fractions(base) and not any(map(_has_fractions, wanted)):
            if _degree(base) > 1 or any(
                is_below and variables(each) for term in terms_of(base) for each, is_below in _factors(term)
            ):
                return "a factor has a fraction in it"
            raise Undecided("The value is right, but a factor has a fraction in it.")
        polynomial = _polynomial(base)
        if not polynomial.free_symbols or not polynomial.is_polynomial():
            continue
        content, factors = polynomial.as_poly().factor_list()
        if sum(power for _, power in factors) > 1:
            return "it can be factored further"
        if abs(content.p) > 1 and content.q == 1:
            return "a common factor is still to be taken out"
    ours, theirs = (sum(_degree(base) > 1 for base in set(each)) for each in (sums, wanted))
    highest, most = (max(map(_degree, each), default=0) for each in (sums, wanted))
    return "it can be factored further" if highest > most or ours > theirs else ""


def in_lowest_terms(expr: Expr, key: Expr) -> str:
    """One fraction, whose top and bottom share no factor."""
    from sympy import gcd

    sides: dict[bool, list[Expr]] = {False: [Fraction(1)], True: [Fraction(1)]}
    for factor, is_below in _factors(expr):
        sides[is_below].append(factor)
    top, bottom = (_polynomial(("mul", *sides[side])) for side in (False, True))
    if not (top.is_polynomial() and bottom.is_polynomial()):
        return "it is not one fraction"
    if bottom == 1:
        return ""
    if any(_has_fractions(base) for base, _ in _sums_in(expr)):
        return "it has a fraction within a fraction"
    return "" if abs(gcd(top, bottom)) == 1 else "the top and the bottom still share a factor"


FORMS: dict[str, Callable[[Expr, Expr], str]] = {
    "expanded": expanded,
    "factored": factored,
    "lowest terms": in_lowest_terms,
}
WORDS = {"expanded": "expanded", "factored": "fully factored", "lowest terms": "in lowest terms"}
