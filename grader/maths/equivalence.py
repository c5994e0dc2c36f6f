"""Whether two formulas are the same: at sample points, or coefficient by coefficient when one has decimals."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from grader.errors import CourseError, Unreadable
from grader.maths.domain import Domain, Point
from grader.maths.expression import Expr, equal, evaluate, is_complex, substitute, subtrees, variables
from grader.maths.tolerance import Tolerance

_ENOUGH = 3
_FAR, _LOST = 20, Fraction(1, 10**10)
_STEEP_AT_ONE = ("ln", "log", "arcsin", "arccos", "artanh", "arcosh")
_MAX_WORK = 4000
_Monomial = frozenset[tuple[str, int]]
_Polynomial = dict[_Monomial, Fraction]
_Ratio = tuple[_Polynomial, _Polynomial]
_ONE: _Polynomial = {frozenset(): Fraction(1)}


def _is_rational(expr: Expr) -> bool:
    if not isinstance(expr, tuple):
        return True
    if expr[0] == "pow":
        return isinstance(expr[2], Fraction) and expr[2].denominator == 1 and _is_rational(expr[1])
    return expr[0] in ("add", "mul", "div", "neg") and all(map(_is_rational, expr[1:]))


def values(answer: Expr, key: Expr, domain: Domain) -> Iterator[tuple[Fraction, Fraction]]:
    """Both values at each point where both have one that can be trusted. Raises if those are too few to tell by."""
    shared = keys = 0
    failure = Unreadable("This formula has no value where its variables are allowed to be.")
    for point in domain.points:
        try:
            expected = evaluate(key, point)
        except Unreadable:
            continue
        keys += 1
        try:
            value = evaluate(answer, point)
        except Unreadable as error:
            failure = error
            continue
        if equal(value, expected) or not may_differ_by_rounding(answer, key, point, value - expected):
            yield value, expected
            shared += 1
    if keys < _ENOUGH:
        raise CourseError("the key has no value on most of its domain. Give its variables ranges where it has one.")
    if shared < _ENOUGH:
        raise failure


def may_differ_by_rounding(answer: Expr, key: Expr, point: Point, gap: Fraction) -> bool:
    """At x = 40, 1 - tanh(x)^2 has lost half of its 60 digits. At x = 100 it has none left."""
    is_far_out = any(abs(value) > _FAR for value in point.values())
    if _is_rational(answer) and _is_rational(key):
        return False
    is_tiny = abs(gap) < _LOST * _LOST * max(Fraction(1), abs(evaluate(key, point)))
    return (is_far_out or is_tiny) and (_loses_digits(answer, point) or _loses_digits(key, point))


def _loses_digits(expr: Expr, point: Point) -> bool:
    for tree in subtrees(expr):
        if _is_rational(tree) or tree[0] not in ("add", *_STEEP_AT_ONE):
            continue
        try:
            operands = [evaluate(operand, point) for operand in tree[1:]]
        except Unreadable:
            continue
        remainder = sum(operands, Fraction(0)) if tree[0] == "add" else abs(operands[0]) - 1
        if abs(remainder) < _LOST * max(abs(operand) for operand in operands):
            return True
    return False


def agree(answer: Expr, key: Expr, domain: Domain) -> bool:
    # Unequal rational functions all but never meet at a point; abs, roots and logarithms need every region.
    enough = _ENOUGH if _is_rational(answer) and _is_rational(key) else None
    for count, (value, expected) in enumerate(values(answer, key, domain), 1):
        if not equal(value, expected):
            return False
        if count == enough:
            break
    return True


def agree_roughly(answer: Expr, key: Expr, domain: Domain, tolerance: Tolerance) -> bool:
    """Whether each coefficient of `answer` is within the tolerance of the key's, written in the same variables."""
    try:
        expansion = _Expansion(domain, tolerance)
        ours = expansion.of(answer)
        used = {name for part in ours for term in part for name, _ in term} | expansion.variables_of_atoms()
        for name, formula in domain.eliminations(frozenset(name for name, _ in domain.ranges) - used):
            key = substitute(key, name, formula)
        theirs = expansion.of(key)
    except (OverflowError, ZeroDivisionError):
        pass
    else:
        if ours[1].keys() == theirs[1].keys():
            scales = {theirs[1][term] / value for term, value in ours[1].items()}
            return any(
                all(_close(a, b, scale, tolerance) for a, b in zip(ours, theirs, strict=True)) for scale in scales
            )
    if all(tolerance.accepts(value, expected) for value, expected in values(answer, key, domain)):
        raise Unreadable("The decimals in this formula cannot be checked one by one. Write them as exact fractions.")
    return False


def common_factor(pairs: list[tuple[Fraction, Fraction]]) -> Fraction:
    """What takes the second of each pair to the first, or 0 if no one factor does."""
    factor = next((value / expected for value, expected in pairs if expected), Fraction(1))
    fits = all(abs(value - factor * expected) <= abs(value) / 10**30 for value, expected in pairs)
    return factor if fits else Fraction(0)


def are_roughly_in_proportion(answer: Expr, key: Expr, domain: Domain, tolerance: Tolerance) -> Fraction:
    """For two things that are to be 0: the factor from `key` to `answer`, or 0 if their coefficients have none."""
    try:
        expansion = _Expansion(domain, tolerance)
        ours, theirs = expansion.of(answer)[0], expansion.of(key)[0]
    except (OverflowError, ZeroDivisionError):
        return Fraction(0)
    shared = [term for term in ours if term in theirs]
    for term in [term for term in shared if ours[term].denominator == 1] or shared:  # a whole one is not rounded
        factor = ours[term] / theirs[term]
        if _close(ours, {each: value * factor for each, value in theirs.items()}, Fraction(1), tolerance):
            return factor
    return Fraction(0)


def _close(ours: _Polynomial, theirs: _Polynomial, scale: Fraction, tolerance: Tolerance) -> bool:
    zero = Fraction(0)
    return all(tolerance.accepts(ours.get(term, zero) * scale, theirs.get(term, zero)) for term in {*ours, *theirs})


class _Expansion:
    """Formulas as ratios of polynomials. A function of a variable counts as one more variable, an atom."""

    def __init__(self, domain: Domain, tolerance: Tolerance) -> None:
        self.domain, self.tolerance = domain, tolerance
        self.atoms: list[tuple[Expr, ...]] = []
        self.work = 0

    def variables_of_atoms(self) -> set[str]:
        return {name for atom in self.atoms for name in variables(atom)}

    def of(self, expr: Expr) -> _Ratio:
        if is_complex(expr):
            raise OverflowError
        if not variables(expr):
            value = Fraction(evaluate(expr))
            return {frozenset(): value} if value else {}, _ONE
        match expr:
            case ("add", *terms):
                return reduce(self._add, map(self.of, terms))
            case ("mul", *factors):
                return reduce(self._multiply, map(self.of, factors))
            case ("neg", a):
                return self.of(("mul", Fraction(-1), a))
            case ("div", a, b):
                return self._multiply(self.of(a), self.of(b)[::-1])
            case ("sqrt", a):
                return self.of(("pow", a, Fraction(1, 2)))
            case ("pow", ("e",), a):
                return self.of(("exp", a))
            case ("pow", a, b) if not variables(b) and (power := evaluate(b)).denominator == 1 and abs(power) < 30:
                base = self.of(a) if power > 0 else self.of(("div", Fraction(1), a))
                return reduce(self._multiply, [base] * abs(int(power)), (_ONE, _ONE))
        return {frozenset({(expr if isinstance(expr, str) else self._atom(expr), 1)}): Fraction(1)}, _ONE

    def _atom(self, expr: Expr) -> str:
        assert isinstance(expr, tuple)
        if len(self.atoms) > 12 or str(expr).count("(") > 40:
            raise OverflowError
        for index, atom in enumerate(self.atoms):
            pairs = zip(atom[1:], expr[1:], strict=False)
            if atom[0] == expr[0] and all(agree_roughly(a, b, self.domain, self.tolerance) for a, b in pairs):
                return f"#{index}"
        self.atoms.append(expr)
        return f"#{len(self.atoms) - 1}"

    def _add(self, a: _Ratio, b: _Ratio) -> _Ratio:
        if a[1] == b[1]:
            return _sum([*a[0].items(), *b[0].items()]), a[1]
        return _sum([*self._times(a[0], b[1]).items(), *self._times(b[0], a[1]).items()]), self._times(a[1], b[1])

    def _multiply(self, a: _Ratio, b: _Ratio) -> _Ratio:
        top, bottom = self._times(a[0], b[0]), self._times(a[1], b[1])
        if not bottom:
            raise ZeroDivisionError
        if len(bottom) > 1:
            return top, bottom
        ((term, value),) = bottom.items()
        return self._times(top, {frozenset((name, -power) for name, power in term): 1 / value}), _ONE

    def _times(self, a: _Polynomial, b: _Polynomial) -> _Polynomial:
        self.work += len(a) * len(b)
        sizes = (max(abs(value.numerator), value.denominator).bit_length() for value in (*a.values(), *b.values()))
        if self.work > _MAX_WORK or max(sizes, default=0) > 2000:
            raise OverflowError
        return _sum([(_product(s, t), x * y) for s, x in a.items() for t, y in b.items()])


def _product(a: _Monomial, b: _Monomial) -> _Monomial:
    powers = Counter(dict(a))
    powers.update(dict(b))
    return frozenset(item for item in powers.items() if item[1])


def _sum(terms: list[tuple[_Monomial, Fraction]]) -> _Polynomial:
    total: _Polynomial = {}
    for term, value in terms:
        total[term] = total.get(term, 0) + value
    return {term: value for term, value in total.items() if value}
