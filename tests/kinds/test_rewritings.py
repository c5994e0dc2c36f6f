"""What sympy makes of a key is accepted, and the same with one number changed is not."""

import msgspec
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from grader.errors import Unreadable
from grader.kinds import KINDS

X, Y = sympy.symbols("x y", real=True)
SMALL = st.integers(-6, 6)
NOT_ZERO = SMALL.filter(bool)
FUNCTIONS = [sympy.sin, sympy.cos, sympy.tan, sympy.sinh, sympy.cosh, sympy.tanh, sympy.atan, sympy.exp, sympy.sech]
TERMS = st.builds(
    lambda a, f, b, n: a * f(b * X) ** n, NOT_ZERO, st.sampled_from(FUNCTIONS), st.integers(1, 3), st.integers(1, 2)
)
REWRITINGS = st.sampled_from(
    [sympy.expand_trig, sympy.factor, sympy.together, sympy.trigsimp, lambda e: e.rewrite(sympy.cos)]
)
ROOTS = st.lists(SMALL, min_size=1, max_size=3, unique=True)
quick = settings(max_examples=25)


def is_right(key, answer, kind="formula", **keys):
    form = msgspec.convert(keys, KINDS[kind]).form()
    try:
        return (
            form.judge(form.read(str(answer).replace("I", "i").replace("Abs", "abs")).value, form.key_from(key)).credit
            == 1
        )
    except Unreadable as refusal:
        raise AssertionError(f"{answer}: {refusal}") from None


def spelt(statement):
    if isinstance(statement, sympy.And | sympy.Or):
        return (" and " if isinstance(statement, sympy.And) else " or ").join(
            f"({spelt(each)})" for each in statement.args
        )
    return f"{statement.lhs} {statement.rel_op} {statement.rhs}"


def with_roots(roots, factor=1):
    return sympy.expand(factor * sympy.prod(X - root for root in roots))


@quick
@given(TERMS, TERMS, REWRITINGS)
def test_functions(first, second, rewrite):
    assume(not (rewritten := rewrite(first + second)).has(sympy.I) and rewritten.has(X))
    assert is_right(first + second, rewritten, variables=["x"])
    assert not is_right(first + second, rewritten + second / 100, variables=["x"], tolerance="exact")


@quick
@given(
    st.sampled_from([sympy.sin(X) * sympy.cos(X), X * sympy.exp(X), 1 / (1 + X**2), sympy.cos(X) ** 2]), NOT_ZERO, SMALL
)
def test_antiderivatives(integrand, factor, constant):
    key, keys = sympy.integrate(factor * integrand, X), {"variables": ["x"], "up_to": "constant"}
    assert is_right(key, f"{sympy.simplify(key + constant)} + C", **keys)
    assert not is_right(key, f"{key + X / 1000} + C", **keys)


@quick
@given(st.lists(NOT_ZERO, min_size=2, max_size=3), NOT_ZERO)
def test_forms(roots, factor):
    expanded = with_roots(roots, factor)
    for form, key, other in (("expanded", expanded, expanded.factor()), ("factored", expanded.factor(), expanded)):
        keys = {"variables": ["x"], "form": form}
        assert is_right(key, key, **keys) and not is_right(key, other, **keys)


@quick
@given(ROOTS, NOT_ZERO, st.sampled_from(["==", "<", "<=", ">", ">="]))
def test_equations_and_inequalities(roots, factor, sign):
    def solved(roots):
        solutions = sympy.solveset(sympy.Rel(with_roots(roots, factor), 0, sign), X, sympy.Reals).as_relational(X)
        return spelt(
            solutions.replace(lambda each: each.is_Relational and each.has(sympy.oo, -sympy.oo), lambda _: True)
        )

    key = sympy.Rel(with_roots(roots, factor), 0, sign)
    assert is_right(key, solved(roots), "equation", variables=["x"])
    assert not is_right(key, solved([roots[0] + sympy.Rational(1, 100), *roots[1:]]), "equation", variables=["x"])


@quick
@given(st.lists(NOT_ZERO, min_size=6, max_size=6))
def test_systems(numbers):
    a, b, c, d, e, f = numbers
    assume(a * e != b * d)
    key = [sympy.Eq(a * X + b * Y, c), sympy.Eq(d * X + e * Y, f)]
    found = sympy.solve(key)
    assert is_right(key, f"x = {found[X]}, y = {found[Y]}", "equation", variables=["x", "y"])
    assert not is_right(
        key, f"x = {found[X]}, y = {found[Y] + sympy.Rational(1, 99)}", "equation", variables=["x", "y"]
    )


@quick
@given(NOT_ZERO, NOT_ZERO, st.integers(-2, 3))
def test_complex_numbers(a, b, power):
    z = a + b * sympy.I
    polar = f"({abs(z)})^({power}) e^(({power}) i ({sympy.arg(z)}))"
    keys = {"imaginary": "i", "tolerance": "exact"}
    assert is_right(z**power, sympy.expand(z**power), "number", **keys) and is_right(z**power, polar, "number", **keys)
    assert not is_right(z**power, sympy.expand(z**power + sympy.I / 1000), "number", **keys)


@quick
@given(st.lists(SMALL, min_size=3, max_size=4, unique=True))
def test_unions(roots):
    key = sympy.solveset(with_roots(roots) > 0, X, sympy.Reals)
    typed = " U ".join(f"({piece.start}, {piece.end})" for piece in reversed(key.args))
    assert is_right(key, typed, "interval", strict=True)
    assert not is_right(key, typed.replace("(", "[", 1), "interval", strict=True)


@quick
@given(st.permutations("ABC"), st.booleans())
def test_matrices(order, is_inverse):
    first, second, third = (sympy.MatrixSymbol(name, 3, 3) for name in order)
    product, keys = first * (second + third.T), {"shapes": {name: ["n", "n"] for name in order}}
    key = sympy.Inverse(first * second) if is_inverse else sympy.Transpose(product)
    assert is_right(key, key.doit().expand(), **keys)
    assert not is_right(key, key.doit().xreplace({first: second, second: first}), **keys)
