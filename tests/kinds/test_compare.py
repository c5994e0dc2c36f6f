import json
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import DATA

from grader import compare
from grader.kinds.number.form import Number
from grader.maths import printing
from grader.maths.expression import evaluate
from grader.maths.grammar import parse
from grader.maths.spelling import clean

SPELLINGS = [json.loads(line) for line in (DATA / "spellings.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", SPELLINGS, ids=lambda case: case["answer"][:30])
def test_spellings(case):
    allowed = ("wrong", "unreadable") if case["expect"] == "not correct" else (case["expect"],)
    assert compare(case["answer"], case["key"], case["tolerance"]).status in allowed


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        ("10²", "100"), ("10⁻²", "1/100"), ("³⁄₄", "3/4"), ("2^3^2", "512"), ("-2^2", "-4"), ("8/4/2", "1"),
        ("1.234,5", "1234.5"), ("13 000", "13000"), ("0{,}75", "3/4"), (r"0.\overline{3}", "1/3"), ("5!", "120"),
        (r"\boxed{\frac{3}{4}}", "3/4"), ("**0.75**", "3/4"), ("`3/4`", "3/4"), (r"\(\tfrac 3 4\)", "3/4"),
        (r"\sqrt[3]{8}", "2"), ("√2/2", "1/sqrt(2)"), (r"\log_{2} 8", "3"), ("log₂(8)", "3"), ("log(8, 2)", "3"),
        ("ln 8/ln 2", "3"), ("ln2", "ln(2)"), (r"\binom{5}{2}", "10"), ("C(5,2)", "10"), ("|-3|", "3"), ("2 x 3", "6"),
        ("F1 = 2PR/(P+R) = 0.6", "3/5"), ("2^H = 8", "8"), ("P(X = a) = 1/2", "1/2"), ("precision is 0.75", "3/4"),
        ("Answer: 0.75", "3/4"), ("0.75 (2 s.f.)", "3/4"), ("sqrt(2)^2 - 2", "0"), ("pi = 2/5", "2/5"),
        ("F1: 0.6", "3/5"), (r"{3\over4}", "3/4"), ("75 per cent", "3/4"), ("3⁄₄", "3/4"),
        ("2ˣ", "2^x"), ("(1+α)/(6+8α) = 0.125", "1/8"), ("2 (3+4)", "14"), ("2·0.5", "1"),
        ("2xy", "2*x*y"), ("x²+1", "x^2+1"), ("y = x + 2", "x+2"), ("x ln x", "x*ln(x)"), ("n!/(n-1)!", "n"),
        ("ln(x^2)", "2*ln(x)"), ("(x^2-1)/(x-1)", "x+1"), ("(0,1) (5,5)", "{(0,1),(5,5)}"), ("∅", "{}"),
        ("0-1, 5-5", "{(0,1),(5,5)}"), ("{0,5; 2}", "{1/2, 2}"), ("Dog, cat", "{cat, dog}"),
    ],
)  # fmt: skip
def test_is_read_as(answer, key):
    assert compare(answer, key, "exact").status == "correct"


@pytest.mark.parametrize(
    "answer",
    [
        r"1\frac{1}{2}", "ln 5/2", "3/4 (0.5)", "1/2(3)", "2^3x", "log(8,2)", "P != 1.5", "P >= 1.5", "not 1.5",
        "x < 2 = 1.5", "2 or x = 1.5", "1.5 ± 1", "3:2", "1.5 =",
        "1·5", "0·75", "0.1(3)", "1(1/2)", "300/2%", "1.5 e-3", "1.5×10-3",
        "1/2 but possibly = 3/2", "P = 2 out of 9 = 1.5", "1.4 = 1.5",
        "3 : 2", "1.5 : 1", "3/2/2027", "2027-03-02", "(-8)^(1/2)",
        "1" * 2001, "-" * 200 + "1", "2^" * 200 + "1", "9!!!!!!", "1e-1001", "10^1001", "exp(1e9)", "__import__('os')",
    ],
    ids=lambda answer: answer[:20],
)  # fmt: skip
def test_is_refused_with_a_cause(answer):
    verdict = compare(answer, "3/2")
    assert verdict.status == "unreadable"
    assert verdict.message.endswith(".")


@pytest.mark.parametrize(
    ("answer", "key", "status"),
    [
        ("sqrt(x^2)", "x", "wrong"),
        ("abs(x-50)", "50-x", "wrong"),
        ("x + 1e-30", "x", "wrong"),
        ("0.33*sqrt(x)", "sqrt(x)/3", "correct"),
        ("0.32*sqrt(x)", "sqrt(x)/3", "wrong"),
        ("x^0.33", "x^(1/3)", "correct"),
        ("x^0.3", "x^(1/3)", "wrong"),
        ("(0.33+x)/(2+x)", "(1+3*x)/(6+3*x)", "correct"),
        ("0.14/x + 1/x^2", "(x/7+1)/x^2", "correct"),
        ("101*x/700", "x/7", "wrong"),
    ],
)
def test_formulas(answer, key, status):
    assert compare(answer, key).status == status


@given(st.fractions(max_denominator=10**12), st.integers(-40, 40))
def test_printing_then_reading_returns_the_number(value, power):
    value *= Fraction(10) ** power
    assume(abs(value) < 10**900)
    for text in (printing.number(value), printing.latex(value)):
        assert Number().read(text).value.value == value


LEAVES = st.integers(1, 30).map(lambda n: (Fraction(n), sympy.Integer(n)))
OPERATIONS = {
    "add": lambda a, b: a + b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "neg": lambda a: -a,
    "abs": abs,
    "sqrt": sympy.sqrt,
    "ln": sympy.log,
}


def combined(children):
    def build(name, a, b, power):
        if name == "pow":
            return ("pow", a[0], Fraction(power)), a[1] ** power
        operands = (a, b) if name in ("add", "mul", "div") else (a,)
        return (name, *(tree for tree, _ in operands)), OPERATIONS[name](*(value for _, value in operands))

    parts = st.builds(build, st.sampled_from([*OPERATIONS, "pow"]), children, children, st.integers(-3, 3))
    return parts.filter(lambda pair: pair[1].is_real)


@settings(max_examples=200)
@given(st.recursive(LEAVES, combined, max_leaves=8))
def test_the_evaluator_agrees_with_sympy_through_both_printers(pair):
    tree, expected = pair
    for text in (printing.text(tree), printing.latex(tree)):
        value = evaluate(parse(clean(text)))
        assert abs(sympy.Rational(value.numerator, value.denominator) - expected).evalf(60) <= abs(expected) * 1e-40


PIECES = [
    *"0123456789.,+-*/^()[]{}<>=|!%xe \n_$;:√½²λ",
    "\\frac",
    "ln",
    "log",
    "sqrt",
    "\\left",
    "binom",
    "1e99",
    " or ",
]


@settings(max_examples=300)
@given(st.one_of(st.text(max_size=40), st.lists(st.sampled_from(PIECES), max_size=25).map("".join)))
def test_no_text_makes_a_reader_raise(text):
    for key in ("3/4", "x/2", "{(0,1)}"):
        assert compare(text, key).status in ("correct", "wrong", "unreadable", "blank")


def test_the_default_tolerance_is_a_parts():
    assert compare("1000", "1024").status == "wrong"
    assert compare("{1000}", "{1024}").status == "wrong"
    assert compare("1000", "1024", "2sf").status == "correct"
    assert compare("1000", "1024.5").status == "correct"


@pytest.mark.parametrize("name", ["C", "binom", "comb", "choose", "ncr", "nCr", "NCR"])
def test_every_name_of_the_binomial(name):
    assert compare(f"{name}(5,2)", "10").status == "correct"
