"""Functions, antiderivatives, forms, equations, complex numbers, unions, matrices and text.

The cases are model-written and model-labelled. ¦ parts the answers, and ⏎ starts a new line.
"""

# ruff: noqa: E501
import pytest
from support import exercise_with

from grader import compare

PERSON = ("unreadable", "pending")


def formula(key, variables="x", **keys):
    return {
        "kind": "formula",
        "variables": variables.split() if isinstance(variables, str) else variables,
        "key": key,
    } | keys


def integral(key, variables="x", **keys):
    return formula(key, variables, up_to="constant", **keys)


def equation(key, variables="x", **keys):
    return formula(key, variables, **keys) | {"kind": "equation"}


def solving(key, variables="x"):
    return formula(key.replace("⏎", "\n"), variables) | {"kind": "derivation"}


def matrices(key):
    shapes = {
        "U": ["V", "d"],
        "A": ["d", "d"],
        "B": ["d", "d"],
        "I": ["d", "d"],
        "y": ["V"],
        "yhat": ["V"],
        "h": ["d"],
        "v": ["d"],
    }
    return {"kind": "formula", "variables": ["eta"], "shapes": shapes, "key": key}


HALF, COMPLEX = {"key": "1/2"}, {"key": "2 + 3i", "imaginary": "i"}
POLAR, THREE_QUARTERS = {"key": "1 + sqrt(3) j", "imaginary": "j"}, {"key": "3/4", "form": "lowest terms"}
UNION = {"kind": "interval", "key": "(-inf, 2) U (3, inf)", "strict": True}
REGEX, TOKEN = {"kind": "text", "key": ["a(b|c)*", "a[bc]*"]}, {"kind": "text", "key": "##ing", "ignore_case": True}
EXPANDED, FACTORED = formula("x^2 + 2x + 1", form="expanded"), formula("2(x-1)(x+3)", form="factored")
PLANE, ROOTS, SYSTEM = equation("x + 4y + z = 19", "x y z"), equation("x^2 = 4"), equation("x = 1 and y = 2", "x y")
LINEAR, INEQUALITY = solving("3x + 4 = x + 10⏎2x + 4 = 10⏎2x = 6⏎x = 3"), solving("5 - 2x < 11⏎-2x < 6⏎x > -3")
QUADRATIC = solving("x^2 = 5x - 6⏎x^2 - 5x + 6 = 0⏎(x-2)(x-3) = 0⏎x = 2 or x = 3")
SURD = solving("sqrt(x+2) = x⏎x + 2 = x^2⏎x = 2")
CHAIN = solving("2x⏎<= x^2 + 1⏎< x^2 + 2")
GRADIENT = matrices("U^T (yhat - y)")


def answers(text):
    return [each.strip().replace("⏎", "\n") for each in text.replace("\n", "¦").split("¦") if each.strip()]


def misses(tmp_path, part, text, is_met):
    results = {answer: exercise_with(tmp_path, value=part)(answer) for answer in answers(text)}
    return [f"{a!r}: {r.status} {r.mistake} {r.read_as!r} {r.feedback}" for a, r in results.items() if not is_met(r)]


def each_of(*cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: f"{case[0]['key']} {case[-1].strip()[:20]}")


@each_of(
    (HALF, r"""sin(pi/6) ¦ sin 30° ¦ cos(60 degrees) ¦ \sin 30^\circ ¦ \sin\frac{\pi}{6} ¦ sin²(π/4) ¦ sin^2 45° ¦ σ(0)
        np.cos(np.radians(60)) ¦ max(0,1/2) ¦ \min\{1, 0.5, 2\} ¦ np.maximum(0, 0.5) ¦ 1/sec(60°) ¦ sin(30) = 0.5
        P = sin 30° = 0.5 ¦ sin θ = 0.5 ¦ cos(a, b) = 0.5 ¦ σ(z) = 1/(1 + e^0) = 0.5 ¦ The sigmoid gives 0.5 ¦ tanh(ln(3)/2)
        sin(90° - 60°) ¦ arcsin(1)/pi ¦ 2C1/4 ¦ cos(pi/2) + 1/2 ¦ It is max(0.2, 0.5) = 0.5"""),
    ({"key": "10", "tolerance": "exact"}, r"5C2 ¦ 5 choose 2 ¦ {5 \choose 2} ¦ ⁵C₂ ¦ ^5C_2 ¦ 5P2/2 ¦ (5C2) ¦ n = 5C2 = 10"),
    ({"key": "36.87", "unit": "degrees"}, "arctan(3/4) ¦ tan^-1(0.75) = 36.9° ¦ 0.6435 rad ¦ θ = arctan(3/4) = 36.9"),
    (formula("m g cos(theta)", "m g theta"), r"mg cos θ ¦ mgcosθ ¦ m g \cos\theta ¦ F = mg cos(θ) ¦ m*g*np.cos(theta) ¦ mg sin(90° - θ)"),
    (formula("sin(2x)"), r"sin 2x ¦ 2 sin x cos x ¦ 2sinxcosx ¦ \sin{2x} ¦ 2 tan x/(1 + tan^2 x) ¦ f'(x) = sin 2x ¦ dy/dx = sin(2x)"),
    (formula("1 - tanh(x)^2"), r"sech^2(x) ¦ 1/cosh(x)^2 ¦ 1-\tanh^2 x ¦ \operatorname{sech}^{2} x ¦ 4/(e^x + e^-x)^2 ¦ sech²x"),
    (formula("exp(-x)/(1 + exp(-x))^2"), r"σ(x)(1-σ(x)) ¦ sigmoid(x)*sigmoid(-x) ¦ \sigma(x) - \sigma(x)^2"),
    (formula("arctan(x)"), r"arctan x ¦ tan^-1(x) ¦ \tan^{-1} x ¦ tan⁻¹x ¦ atan(x) ¦ arcsin(x/sqrt(1 + x^2))"),
    (formula("sigma^2 (x + 1)", "x sigma"), "σ σ(x + 1)"),
    (formula("max(0, x)"), "(x + |x|)/2 ¦ max(x,0) ¦ -min(-x, 0)"),
    (integral("x^3/3"), r"""x^3/3 ¦ x^3/3 + C ¦ k + x^3/3 ¦ x^3/3 + 7 ¦ x^3/3 + C_1 ¦ x^3/3 + const ¦ 0.333x^3 + c ¦ x^3/3 - A
        ∫ x^2 dx = x^3/3 + C ¦ \int x^2\,dx = \frac{x^3}{3} + C ¦ F(x) = x³/3 + C ¦ (x^3 + C)/3 ¦ x^3/3 + C, where C is a constant"""),
    (integral("ln(abs(x))"), r"ln|x| ¦ ln|3x| + C ¦ ln(x^2)/2 ¦ \ln\left|x\right| + K ¦ ln|Cx|"),
    (integral("ln(x)"), "ln|x| + C ¦ ln x + C"),
    (integral("ln(abs(x^2 + 1))"), "ln(x^2 + 1)"),
    (integral("sin(x)^2/2"), "-cos(2x)/4 + C ¦ -cos^2(x)/2"),
    (integral("arctan(x)"), "-arctan(1/x) + C"),
    (integral("x e^x - e^x + C", require_constant=True), "e^x (x - 1) + c ¦ K + xe^x - e^x"),
    (integral("ln(x)/a", {"x": [0, 9], "a": [0, 9]}, with_respect_to="x"), "ln(a x)/a + C"),
    (formula("exp(-x^2)", up_to="factor"), "3 e^(-x^2) ¦ exp(1 - x^2)"),
    (EXPANDED, "1 + 2x + x^2 ¦ x² + 2*x + 1 ¦ (x+1)^2 = x^2 + 2x + 1 ¦ x^2 + x*2 + 1"),
    (formula("x^2/2 - 3x y + 2/x", "x y", form="expanded"), "0.5x^2 - 3yx + 2x^-1 ¦ (1/2)x^2 + 2/x - 3xy"),
    (FACTORED, "2(x+3)(x-1) ¦ -2(1-x)(x+3) ¦ (x-1)(x+3)*2 ¦ 2(x^2 + 2x - 3) = 2(x+3)(x-1)"),
    (formula("x (x+1)^2 (x^2+1)", form="factored"), "x(x+1)(x+1)(1+x^2)"),
    (formula("(x+1)/(x-2)", form="lowest terms"), "(1+x)/(x-2) ¦ -(x+1)/(2-x)"),
    (THREE_QUARTERS, r"3/4 ¦ 6/8 = 3/4 ¦ ¾ ¦ \frac{3}{4} ¦ 3/4 = 0.75"),
    ({"key": "-7/2", "form": "lowest terms"}, "-7/2 ¦ -3½ ¦ 7/-2"),
    (PLANE, "2x + 8y + 2z = 38 ¦ z = 19 - x - 4y ¦ x+4y+z-19=0 ¦ The plane is x + 4y + z = 19. ¦ (x-1) + 4(y-4) + (z-2) = 0⏎so x+4y+z = 19"),
    (ROOTS, r"""x = 2 or x = -2 ¦ x = ±2 ¦ x = \pm 2 ¦ x = +-2 ¦ x = 2, -2 ¦ x=2, x=-2 ¦ x = 2 and x = -2 ¦ ±2 ¦ -2, 2 ¦ |x| = 2
        x_1 = 2, x_2 = -2 ¦ x = 2⏎x = -2 ¦ x ∈ {-2, 2} ¦ {2, -2} ¦ x^4 = 16 ¦ x = 2 or -2 ¦ (x-2)(x+2) = 0 => x = ±2 ¦ Answer: x = ±√4
        (x-2)^2 (x+2) = 0 ¦ x = 2 ∨ x = -2"""),
    (equation("x^2 = 2"), "x = ±√2 ¦ x = 1.41 or x = -1.41 ¦ (x - sqrt(2))^2 (x + sqrt(2)) = 0 ¦ x ≈ ±1.414"),
    (equation("x^2 - 2x - 4 = 0"), r"x = 1 ± √5 ¦ x = \frac{2 \pm \sqrt{20}}{2} ¦ (x-1)^2 = 5"),
    (equation("x > 3"), r"3 < x ¦ -2x < -6 ¦ x \gt 3 ¦ x ∈ (3, ∞) ¦ (3, inf) ¦ ln(x - 2) > 0 ¦ 1/(x-3) > 0 ¦ 2^x > 8 ¦ x > 3 and x > 1"),
    (equation("x^2 - 5x + 6 >= 0"), "x <= 2 or x >= 3 ¦ x ≤ 2, x ≥ 3 ¦ |x - 2.5| >= 0.5 ¦ (-inf, 2] U [3, inf)"),
    (equation("-1 < x <= 4"), "x > -1 and x <= 4 ¦ 4 >= x > -1 ¦ (x-4)/(x+1) <= 0 ¦ x > -1, x ≤ 4"),
    (equation("x != 1"), "x < 1 or x > 1 ¦ (x-1)^2 > 0 ¦ x ≠ 1"),
    (equation("x^2 = -1"), "no real solutions ¦ There is no solution."),
    (equation("sqrt(x + 2) = x"), "x = 2 ¦ x = 4/2 = 2"),
    (equation("e^(2x) - 3e^x + 2 = 0"), "x = 0 or x = ln 2"),
    (equation("ln x + ln(x - 3) = ln 4"), "x = 4"),
    (equation("4^x = 2^(x + 3)"), "x = 3"),
    (equation("2 sin(x) = 1", {"x": [0, 6.28]}), "x = pi/6 or x = 5pi/6"),
    (equation("3y = x + 6", "x y"), "y = x/3 + 2 ¦ y = 0.33x + 2 ¦ y - 3 = (1/3)(x - 3) ¦ y = (x + 6)/3 = x/3 + 2 ¦ (y-2)/x = 1/3"),
    (equation("(x-30)^2 + (y+20)^2 = 1", "x y"), "x^2 + y^2 - 60x + 40y + 1299 = 0 ¦ sqrt((x-30)^2 + (y+20)^2) = 1"),
    (equation("y = 1/x", "x y"), "xy = 1"),
    (equation("x^2 = y^2", "x y"), "y = ±x ¦ |x| = |y|"),
    (equation("y >= x and y < 2", "x y"), "x <= y < 2"),
    (SYSTEM, "x = 1, y = 2 ¦ y = 2⏎x = 1 ¦ (x, y) = (1, 2) ¦ x + y = 3 and x - y = -1 ¦ y = 2x and xy = 2 and x > 0"),
    (equation("3x = 1 and x + y = 1", "x y"), "x = 0.33, y = 0.67"),
    (equation("x = 3", form="solved"), "x = 3 ¦ 3 ¦ 2x = 6⏎x = 6/2⏎x = 3"),
    (LINEAR, """2x + 4 = 10⏎2x = 6⏎x = 3 ¦ 3x + 4 = x + 10⏎3x - x = 10 - 4⏎x = 6/2 = 3 ¦ 2x = 6 => x = 3
        2x + 4 = 10 (subtract x)⏎Subtract 4: 2x = 6⏎So x = 3.⏎Check: 13 = 13 ¦ 1. 2x = 6⏎2. 3 = x"""),
    (INEQUALITY, "-2x < 6⏎x > -3 ¦ 5 < 11 + 2x⏎-6 < 2x⏎-3 < x"),
    (QUADRATIC, "(x-2)(x-3) = 0⏎x - 2 = 0 or x - 3 = 0⏎x = 2⏎x = 3 ¦ x^2 - 5x + 6 = 0⏎x = (5 ± 1)/2⏎x = 3, x = 2"),
    (SURD, "x + 2 = x^2⏎x = 2 or x = -1⏎x = 2"),
    (solving("x + y = 3 and x - y = 1⏎2x = 4 and x + y = 3⏎x = 2 and y = 1", "x y"), "2x = 4⏎x = 2⏎2 + y = 3⏎x = 2, y = 1"),
    (CHAIN, "2x⏎<= x^2 + 1⏎< x^2 + 2"),
    (solving("x^2-5x+6=0⏎(x-2)(x-3)=0⏎x=2 or x=3"), """(x-2)(x-3)=0⏎x=2 or x=3 ¦ (x-2)(x-3)=0⏎x-2=0⏎x=2⏎x-3=0⏎x=3
        (x-2)(x-3) = 0⏎x - 2 = 0⏎x - 3 = 0⏎x = 2 or x = 3 ¦ x-2=0 and x-3=0⏎x=2 x=3 ¦ a=1, b=-5, c=6⏎D=25-24=1⏎x=(5±1)/2⏎x=2⏎or⏎x=3"""),
    (solving("|2x-1|=5⏎2x-1=±5⏎x=3 or x=-2"), "2x-1=5⏎x=3⏎2x-1=-5⏎x=-2"),
    (solving("x^2=2⏎x=±sqrt(2)"), "x=1.41⏎x=-1.41"),
    (solving("2x+3y=12 and x-y=1⏎5x=15 and x-y=1⏎x=3 and y=2", "x y"), "5x=15⏎x=3⏎y=x-1⏎y=2"),
    (solving("x^2-5x+6<0⏎(x-2)(x-3)<0⏎2<x<3"), "(x-2)(x-3)=0⏎x=2 or x=3⏎2<x<3"),
    (solving("2x+3=x⏎x=-3"), "x+3=0⏎x=-3"),
    (solving("x+2=x+3⏎no solution"), "x+2=x+3⏎2=3⏎no solution"),
    (solving("ln x + ln(x-3) = ln 4⏎x(x-3) = 4⏎x = 4"), "x^2-3x-4=0⏎x=4 or x=-1⏎x=4"),
    (LINEAR, "2x=6, x=3 ¦ 2x+4=10   -4⏎2x=6 | :2⏎x=3 ¦ 2x+4=10⏎-4 -4⏎10-4=6⏎2x=6⏎x=3⏎Check x=3: 13=13"),
    (equation("x^3 = -8"), "x = ∛(-8)"),
    (formula("-2x"), r"x ∛(-8) ¦ -x\sqrt[3]{8} ¦ -1\sqrt[3]{8} x"),
    (equation("s = 2t + 1", "s t"), "s(t) = 2t + 1"),
    (equation("x = 1 and y = 2 or x = 2 and y = 1", "x y"), "(1,2), (2,1)"),
    (equation("x = pi/6"), "x = 30°"),
    (UNION | {"strict": False}, "(−∞, 2) and (3, ∞)"),
    ({"key": "3 - 4i", "imaginary": "i"}, "5cis(-53.1°)"),
    (COMPLEX | {"form": "rectangular"}, "2 + 3i ¦ (4 + 6i)/2 ¦ 13/(2-3i) = 2 + 3i"),
    (UNION, "(-INF, 2) U (3, INF) ¦ x < 2, x > 3 ¦ (−∞, 2) and (3, ∞) ¦ (-inf, 2), (3, inf)"),
    ({"kind": "formula", "shapes": {"X": ["n", "d"], "y": ["n"]}, "key": "(X^T X)^-1 X^T y"}, "inv(X' X) X' y"),
    (COMPLEX, r"3i + 2 ¦ i(3 - 2i) ¦ 2+3j ¦ 2 + j3 ¦ z = (1+i)(2.5+0.5i) = 2 + 3i ¦ 2 + sqrt(-9) ¦ 13/(2-3i) ¦ 3.61∠56.3° ¦ 3.6e^(0.98i)"),
    (POLAR, r"2e^(jπ/3) ¦ 2(cos 60° + j sin 60°) ¦ 2∠60° ¦ 2 cis(pi/3) ¦ 1 + 1.73j ¦ 2e^{i\pi/3} ¦ 2 \angle 60^\circ ¦ 2e^(j60°)"),
    ({"key": "2i", "imaginary": "i"}, "2e^(1.57i) ¦ (1+i)^2 ¦ 2e^(iπ/2)"),
    (formula("exp(i x)", imaginary="i"), "cos x + i sin x ¦ 1/e^(-ix)"),
    (formula("i^2 + 1", "i"), "1 + i*i"),
    (UNION, r"x < 2 or x > 3 ¦ (3,\infty) \cup (-\infty,2) ¦ x ∈ (-∞, 2) ∪ (3, ∞) ¦ (-inf,2)u(3,inf) ¦ 3 < x or 2 > x ¦ (x-2)(x-3) > 0⏎so x < 2 or x > 3"),
    (UNION | {"key": "(-inf, 1) U (1, inf)"}, r"x ≠ 1 ¦ \mathbb{R} \setminus \{1\}"),
    (UNION | {"key": "[0, 2]"}, "[0, 1] U (1, 2]"),
    (GRADIENT, r"""U^T (ŷ − y) ¦ U^\top(\hat{y} - y) ¦ U.T @ (yhat - y) ¦ Uᵀŷ - Uᵀy ¦ ((yhat - y)^T U)^T ¦ U'(y_hat - y) ¦ -U^{T}(y - \hat y)
        \frac{\partial J}{\partial v} = \mathbf{U}^T(\hat{\mathbf{y}} - \mathbf{y}) ¦ dJ/dv = U^T·(yhat - y) ¦ transpose(U)*(yhat - y)"""),
    (matrices("(A B)^-1"), "B^-1 A^-1 ¦ (B^T A^T)^{-T}"),
    (matrices("h^T v"), "v^T h ¦ h·v"),
    (matrices("(A^T v) ⊙ (1 - h^2)"), r"A^T v \odot (1 - h ⊙ h) ¦ diag(1 - h^2) A^T v ¦ (1 - h.*h) .* (A^T v)"),
    (matrices("(I - eta A) v"), "v - η A v"),
    (REGEX, "a(b|c)* ¦ `a[bc]*`"),
    (TOKEN, "##ing ¦ ##ING"),
    ({"kind": "text", "key": " a`"}, "``  a` ``"),
)  # fmt: skip
def test_earns_full_marks(tmp_path, case):
    assert not (found := misses(tmp_path, *case, lambda result: result.status == "correct")), "\n".join(found)


@each_of(
    (HALF, "degrees_for_radians", "sin(30)"),
    (HALF, "", r"sinh 0.5 ¦ \sin 0.5 ¦ \tanh{0.5} ¦ Answer: cos 0.5 ¦ \cos \boxed{0.5}"),
    ({"key": "10 sin(35°)"}, "degrees_for_radians", "-4.28 ¦ 10 sin(35) = -4.28"),
    ({"key": "sin(2)"}, "radians_for_degrees", "0.0349"),
    ({"key": "pi/4"}, "degrees_for_radians", "45"),
    (formula("cos(x)"), "degrees_for_radians", "sin(90° - x) + sin(180)"),
    (formula("1 - tanh(x)^2"), "", "1 + tanh(x)^2 ¦ sech(x) ¦ 0 ¦ 4 exp(-2|x|)"),
    (formula("sqrt(x^2) - x"), "", "-2x ¦ 0"),
    (formula("arctan(x)"), "", "1/tan(x) ¦ tan(x)^-1 ¦ -arctan(1/x)"),
    (integral("x^3/3"), "", "x^3 + C ¦ x^3/3 + Cx ¦ C x^3/3 ¦ C ¦ x^3/3 + x/10^6 ¦ 0.3x^3"),
    (integral("x^3/3"), "derivative", "2x ¦ 2x + C"),
    (integral("x^3/3"), "not_integrated", "x^2 + C"),
    (integral("15 ln(abs(x))"), "absolute_value", "15 ln(x) + C ¦ 15 ln x"),
    (integral("x^2", require_constant=True), "constant_missing", "x^2 ¦ x^2 + 1"),
    (formula("exp(-x^2)", up_to="factor"), "", "0 ¦ x exp(-x^2)"),
    (EXPANDED, "form", "(x+1)^2 ¦ x(x+2) + 1 ¦ x^2 + x + x + 1 ¦ x*x + 2x + 1 ¦ x^2 + 2x + 3 - 2 ¦ x^2 + 2*1*x + 1^2"),
    (EXPANDED, "", "x^2 + 1 ¦ (x+2)^2"),
    (FACTORED, "form", "2x^2 + 4x - 6 ¦ 2(x^2 + 2x - 3) ¦ (2x-2)(x+3) ¦ 2x(x+2) - 6 ¦ 2((x+1)^2 - 4) ¦ 2(x+1-2)(x+3)"),
    (formula("(x-1)(x+1)(x^2+1)", form="factored"), "form", "(x^2-1)(x^2+1) ¦ 1*(x^4 - 1)"),
    (formula("(x - sqrt(2))(x + sqrt(2))", form="factored"), "form", "x^2 - 2"),
    (formula("(x+1)/(x-2)", form="lowest terms"), "form", "(x^2-1)/((x-1)(x-2)) ¦ (2x+2)/(2x-4) ¦ 1 + 3/(x-2)"),
    (THREE_QUARTERS, "form", "6/8 ¦ 0.75 ¦ 75% ¦ 1/2 + 1/4 ¦ 1.5/2 ¦ -3/-4 ¦ 6/8 = 0.75"),
    (THREE_QUARTERS, "", "37/49"),
    (PLANE, "", "x + 4y + z = 18 ¦ x + 4y - z = 19 ¦ x + 4y = 19 ¦ x = x ¦ x + 4y + z <= 19 ¦ x(x + 4y + z) = 19x ¦ x = 19, y = 0, z = 0"),
    (ROOTS, "solution_lost", "x = 2 ¦ -2 ¦ (x^2 - 4)/(x - 2) = 0"),
    (ROOTS, "extra_solution", "x = ±2 or x = 0 ¦ x^3 = 4x ¦ x^2 <= 4"),
    (equation("x^2 = 2"), "", "x = ±1.5"),
    (equation("x^2 = 2", tolerance="exact"), "", "x = ±1.41421356"),
    (equation("x > 3"), "boundary", "x >= 3"),
    (equation("x > 3"), "not_turned", "x < 3"),
    (equation("x > 3"), "extra_solution", "x^2 > 9 ¦ x > 2.9"),
    (equation("x^2 - 5x + 6 >= 0"), "", "2 >= x >= 3 ¦ x <= 2 and x >= 3"),
    (equation("3y = x + 6", "x y"), "", "y = 0.3x + 2 ¦ y = 3x + 2"),
    (equation("(x-30)^2 + (y+20)^2 = 1", "x y"), "", "(x-30)^2 + (y+20)^2 = 2 ¦ (x+30)^2 + (y-20)^2 = 1"),
    (SYSTEM, "", "x = 2, y = 1 ¦ x = 1 ¦ x + y = 3 ¦ x = 1 or y = 2 ¦ y = 2x and xy = 2"),
    (equation("x = 3", form="solved"), "form", "2x = 6"),
    (LINEAR, "term_sign", "2x + 4 = 10⏎2x = 14⏎x = 7 ¦ 4x + 4 = 10⏎4x = 6⏎x = 3/2"),
    (LINEAR, "false_step", "2x + 4 = 10⏎2x = 5⏎x = 5/2 ¦ 2x = 8⏎x = 3"),
    (LINEAR, "step_missed", "x = 3 ¦ 2x + 4 = 10 ¦ 3x + 4 = x + 10"),
    (INEQUALITY, "not_turned", "-2x < 6⏎x < -3"),
    (QUADRATIC, "solution_lost", "(x-2)(x-3) = 0⏎x = 2"),
    (SURD, "extra_solution", "x + 2 = x^2⏎x = 2 or x = -1"),
    (LINEAR, "step_missed", "x=3⏎3=x⏎x=3 ¦ 3x+4=10+x⏎x=3"),
    (solving("v=u+a t⏎v-u=a t⏎t=(v-u)/a", "u v a t"), "step_missed", "at=v-u⏎v=u+at ¦ at=v-u⏎a=(v-u)/t"),
    (solving("|2x-1|=5⏎2x-1=±5⏎x=3 or x=-2"), "", "2x-1=5⏎x=3⏎2x-1=-5⏎x=-3 ¦ 2x-1=5⏎x=3"),
    (equation("y = 2x + 1", "x y", form="solved"), "form", "x = (y-1)/2"),
    (equation("x = 2", {"x": [0, 10]}), "extra_solution", "x = ±2 ¦ x = 2 or x = 1/0"),
    (equation("y = ln(x)", "x y"), "", "y = ln|x|"),
    (equation("x + y > 1", "x y"), "", "sqrt(x+y-5) >= 0"),
    (formula("(x-2)(x+2)", form="factored"), "form", "x(x-4/x)"),
    (formula("e^x (e^x+1)", form="factored"), "form", "e^(2x)+e^x"),
    (formula("(x-√2)(x+√2)(x^2+1)", form="factored"), "form", "(x^2-2)(x^2+1)"),
    (formula("(x+1)/(x-2)", form="lowest terms"), "form", "(x/2+1/2)/(x/2-1)"),
    (EXPANDED, "form", "abs(x+1)^2 ¦ (x+1)^(1+1) ¦ x^2+(1+1)x+1"),
    (integral("x^2", require_constant=True), "constant_missing", "x^2 + C - C"),
    (COMPLEX | {"form": "rectangular"}, "form", "13/(2-3i) ¦ i(3-2i) ¦ 2 + sqrt(-9) ¦ 3.61∠56.3°"),
    (CHAIN, "false_step", "2x⏎< x^2 + 1⏎< x^2 + 2"),
    (CHAIN, "step_missed", "2x⏎<= x^2 + 1⏎<= x^2 + 2"),
    (COMPLEX, "conjugate", "2 - 3i"),
    (COMPLEX, "parts_swapped", "3 + 2i"),
    (COMPLEX, "", "5 ¦ 2 + 4i ¦ 3.6∠50°"),
    (POLAR, "degrees_for_radians", "2∠60"),
    (formula("exp(i x)", imaginary="i"), "", "cos x - i sin x ¦ cos x + sin x"),
    (formula("i^2 + 1", "i"), "", "0"),
    (UNION, "complement", "(2, 3) ¦ 2 <= x <= 3"),
    (UNION, "", "x <= 2 or x > 3 ¦ x < 2 ¦ (-inf, 2) U (3, 9) ¦ x > 2 or x < 3"),
    (GRADIENT, "shapes", "U (yhat - y) ¦ (yhat - y) U^T ¦ U^T yhat - y"),
    (GRADIENT, "", "0 ¦ 2^T ¦ 2·3 ¦ 2⊙3 ¦ diag(2) ¦ (2·3) U^T (yhat - y)"),
    (GRADIENT, "transposed", "(yhat - y)^T U"),
    (GRADIENT, "sign", "U^T (y - yhat)"),
    (matrices("(A B)^-1"), "order", "A^-1 B^-1"),
    (matrices("h v^T"), "shape", "h^T v"),
    (REGEX, "", "a(b|c) ¦ a[bc]+ ¦ a*"),
    (REGEX, "letter_case", "A[BC]*"),
    (REGEX, "spaces", "a(b | c)*"),
    (TOKEN, "", "ing"),
)  # fmt: skip
def test_loses_marks_for_its_cause(tmp_path, case):
    part, cause, text = case

    def is_met(result):
        return result.status in ("wrong", "partial") and (not cause or result.mistake == f"slip:{cause}")

    assert not (found := misses(tmp_path, part, text, is_met)), "\n".join(found)


@each_of(
    (HALF, "sin pi/6 ¦ sin ¦ tan(pi/2) ¦ arcsin(2) ¦ max(1/2) ¦ sin(10^30)"),
    (formula("a sin(x)", "a x"), "asin(x)"),
    (formula("sin(x)/2"), "sin x/2"),
    (integral("x^2"), "x^2 + X ¦ ∫ 2x dx"),
    (integral("x y", "x y"), "xy + y"),
    (FACTORED, "2(x-1)(x+3) = 2x^2 + 4x - 6"),
    (PLANE, "19 ¦ 0 = 0 ¦ x + 4y + z ¦ not x + 4y + z = 19 ¦ x + 4y + z = 19 is wrong ¦ x + 4y + w = 19 ¦ nicht x + 4y + z = 19"),
    (ROOTS, "x = 2 or x = -2 (rejected) ¦ x = ±2⏎but -2 is impossible ¦ maybe x = ±2 ¦ x = 2,2"),
    (equation("x = 2"), "x = 3⏎x = 2 ¦ x = 6/2 = 2 ¦ x + 2^x = 6"),
    (SYSTEM, "x + y = 3⏎x - y = -1"),
    (SURD, "x+2=x^2⏎(x-2)(x+7)=0⏎x=2"),
    (solving("6/x=2⏎6=2x⏎x=3"), "x^2=9⏎x=3 ¦ x>0⏎x=3"),
    (equation("x = 0 or x = 3"), "x=0,3 ¦ 0,3"),
    ({"key": "-1", "imaginary": "i"}, "e^iπ"),
    (formula("2(x+2)", form="factored"), "3(2x/3+4/3)"),
    (UNION | {"key": "[1, 5]"}, "[1, 5] or [2, 4]"),
    (UNION | {"key": "[1, 5]"}, "[1, 3] and [2, 5]"),
    ({"kind": "text", "key": "a -> b"}, "a→b ¦ a → b"),
    (matrices("h ⊙ v"), "h * v"),
    (REGEX, '"a[bc]*" ¦ Answer: a[bc]* ¦ a[bc]*. ¦ a[bc]*⏎a'),
)  # fmt: skip
def test_goes_to_a_person(tmp_path, case):
    assert not (found := misses(tmp_path, *case, lambda result: result.status in PERSON)), "\n".join(found)


def test_one_slip_in_solving_is_pointed_at_and_costs_half(tmp_path):
    mark = exercise_with(tmp_path, value=LINEAR)
    slipped = mark("2x + 4 = 10\n2x = 14\nx = 7")
    assert (slipped.score * 2, [sign for sign in slipped.marked if sign in "✓✗↪"]) == (1, ["✓", "✗", "↪"])
    assert slipped.feedback.startswith("Line 2 changes the solutions.")
    assert [mark(text).score for text in ("7x = 14\nx = 2", "x = 7", "4x = 6\nx = 2")] == [0, 0, 0]


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        (r"90^\circ", r"90 ¦ 90° ¦ 90 degrees ¦ \boxed{90^\circ} ¦ pi/2 rad", "60°"),
        (r"\left( 3, \frac{\pi}{2} \right)", r"(3, pi/2) ¦ \left(3,\frac{\pi}{2}\right)", "(pi/2, 3)"),
        ("(1,-16,-4,43)", "(1, -16, -4, 43)", "(1, 16, -4, 43)"),
        (r"\begin{pmatrix} -1/3 \\ 2/3 \end{pmatrix}", r"\begin{pmatrix} -\frac{1}{3} \\ \frac{2}{3} \end{pmatrix} ¦ (-1/3, 2/3)", "(1/3, 2/3)"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "[[1, 2], [3, 4]]", "[[1, 3], [2, 4]]"),
        (r"1\frac{4}{5}", r"9/5 ¦ 1.8 ¦ 1 \frac45", "4/5"),
        (r"(0,9) \cup (9,36)", "(9, 36) U (0, 9)", "(0, 36)"),
        (r"(-\infty, 0]", "x <= 0", "x < 0"),
        (r"x \in [-2,7]", "[-2, 7] ¦ -2 <= x <= 7", "(-2, 7)"),
        (r"\cot x", "cos(x)/sin(x)", "tan x"),
    ],
)  # fmt: skip
def test_compare_takes_a_competitions_keys(key, right, wrong):
    assert [compare(each, key).status for each in (key, *answers(right))] == ["correct"] * (1 + len(answers(right)))
    assert compare(wrong, key).status == "wrong"
