"""Which one of the solver's quantities, with another value, gives an answer.

Trying every value would take a hundred runs of the solver. But most answers are (aq + b)/(cq + d) in any one quantity
q, so two runs near the true value say which others are worth a run of their own.
"""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from grader.courses.question import Expected
from grader.courses.work import Mistakes, Slip
from grader.kinds.diagnosis import Evidence, Outcome
from grader.marking.trail import NO_MISTAKES, Case

_MISCOUNTS = (1, -1, 2, -2)
# A solver may use a quantity as an exponent, and sympy takes minutes over one with many digits.
_MAX_GROWTH = 50
_MAX_DENOMINATOR = 12
_MAX_SHARE = 100  # the greatest denominator of another quantity that may stand in for a count


class Suspect(NamedTuple):
    slip: Slip
    expected: Expected
    evidence: Evidence
    is_shown: bool  # the student's working has the slipped value
    is_usual: bool  # it is a miscount, a term left out, or another quantity
    support: int = 0  # other answers that it accounts for
    is_contradicted: bool = False  # by an earlier answer that is right
    in_working: int = 0  # how many of the part's quantities the working has, with this one

    @property
    def weight(self) -> tuple[int, ...]:
        return self.support, not self.is_contradicted, self.evidence, self.in_working, self.is_shown, self.is_usual


class _Curve(NamedTuple):
    """The part's size at three values of one quantity, the true one first."""

    xs: tuple[float, ...]
    ys: tuple[float, ...]

    def inverse(self) -> "_Curve":
        return _Curve(self.ys, self.xs)

    def at(self, x: float) -> float | None:
        """By the cross-ratio, which such a function keeps."""
        (x0, x1, x2), (y0, y1, y2) = self.xs, self.ys
        top, bottom = (x - x1) * (x0 - x2) * (y0 - y1), (x - x2) * (x0 - x1) * (y0 - y2)
        return (y1 * bottom - y2 * top) / (bottom - top) if abs(bottom - top) > 1e-12 * abs(top) else None


def suspects(case: Case) -> list[Suspect]:
    """The likeliest first. The slip may come on top of mistakes that have been charged already."""
    size = None if case.key.entry.check else case.diagnosis.size(case.answer)
    if size is None or abs(size) > 10**100:
        return []
    if case.name == case.last and case.diagnosis.evidence(case.answer, case.answer) < Evidence.STRONG:
        if case.form.tolerance.mode != "exact":
            return []  # two figures show nothing, and no later answer will bear them out
    found = _under(case, float(size), NO_MISTAKES)
    if case.bearing and case.diagnosis.numbers_in(case.answer) and not any(s.is_shown or s.is_usual for s in found):
        found += _under(case, float(size), case.bearing)
    return sorted(found, key=lambda suspect: suspect.weight, reverse=True)


def _under(case: Case, size: float, base: Mistakes) -> list[Suspect]:
    question, shown = case.question, Counter(case.diagnosis.numbers_in(case.answer))
    known, taken = question.single_quantities, {slip.quantity for slip in base if isinstance(slip, Slip)}
    names = [name for name in list(question.quantities)[: case.key.entry.quantities_before] if name in known]
    used = [name for name in names if case.is_moved_by(Slip(name, _nearby(known[name])[0]))]
    found, unrounded = [], None
    for name in (name for name in used if name not in taken):
        true, curve = known[name], _curve(case, base, name)
        others = Counter(known[other] for other in used if other != name)
        alike = (value for value in known.values() if true.denominator > 1 or value.denominator <= _MAX_SHARE)
        usual = {Fraction(0), Fraction(1), *alike}
        usual |= {true + step for step in _MISCOUNTS if true.denominator == 1 and true + step >= 0}
        solved = _solved(curve, true, size)
        whole = {Fraction(round(solved))} if solved and true.denominator == 1 else set()
        # Working that has the true value has not slipped to one that it lacks.
        is_right_in_working = shown.total() > 2 and true in shown and true not in others
        for value in sorted(({*shown} if is_right_in_working else {*usual, *shown, *whole}) - {true}):
            if (value in usual or _is_modest(value, true)) and _is_promising(curve, value, true, size):
                expected = case.expected(base | {slip := Slip(name, value)}, {})
                if expected and case.matches(expected):
                    found.append(_weighed(case, base, slip, expected, others, is_usual=value in usual))
        unrounded = Slip(name, solved) if solved else unrounded
    # Whatever gave this answer, a later one that shares its last quantity may go on from it.
    if unrounded and not found and case.name != case.last:
        if (expected := case.expected(base | {unrounded}, {})) and case.matches(expected):
            found.append(Suspect(unrounded, expected, Evidence.NONE, is_shown=False, is_usual=False))
    return found


def _solved(curve: _Curve | None, true: Fraction, size: float) -> Fraction | None:
    """The value of the quantity at which the part has this size."""
    guess = curve.inverse().at(size) if curve else None
    if guess is None or not 0 < guess < _MAX_GROWTH * (abs(true) + 1):
        return None
    return Fraction(guess).limit_denominator(_MAX_DENOMINATOR)


def _is_modest(value: Fraction, true: Fraction) -> bool:
    is_short = true.denominator > 1 or value.denominator <= _MAX_DENOMINATOR
    return is_short and abs(value) <= _MAX_GROWTH * (abs(true) + 1)


def _weighed(
    case: Case, base: Mistakes, slip: Slip, expected: Expected, others: Counter[Fraction], *, is_usual: bool
) -> Suspect:
    """`others` are the values of the part's other quantities."""
    shown = Counter(case.diagnosis.numbers_in(case.answer))
    is_shown = slip.value in shown
    in_working = ((others + Counter([slip.value])) & shown).total()
    evidence = case.evidence(expected)
    # For a key of 4/10, `4/8` shows 8 in place of 10. `8/16` has the same value and an 8, but shows nothing.
    has_the_rest = bool(others) and others.keys() <= shown.keys()
    is_left_out = slip.value in (0, 1)
    is_borne_out = has_the_rest and (is_shown or is_left_out)
    if not is_borne_out and (right := case.expected(base, {})):
        true = Outcome(case.question.single_quantities[slip.quantity], right.value)
        allowed = case.diagnosis.evidence_of_slip(case.answer, Outcome(slip.value, expected.value), true)
        evidence = min(evidence, allowed)
    return Suspect(slip, expected, evidence, is_shown, is_usual, case.support(slip), case.contradicts(slip), in_working)


def _nearby(true: Fraction) -> tuple[Fraction, Fraction]:
    if true.denominator == 1:
        return true + 1, true - 1 if true > 2 else true + 2
    short = Fraction(f"{float(true):.3g}")
    return short * Fraction(9, 10), short * Fraction(4, 5)


def _curve(case: Case, base: Mistakes, name: str) -> _Curve | None:
    true = case.question.single_quantities[name]
    runs = (base, *(base | {Slip(name, value)} for value in _nearby(true)))
    sizes = [case.diagnosis.size(expected.value) for mistakes in runs if (expected := case.expected(mistakes, {}))]
    ys = tuple(float(size) for size in sizes if size is not None and abs(size) < 10**100)
    return _Curve(tuple(map(float, (true, *_nearby(true)))), ys) if len(set(ys)) == 3 else None


def _is_promising(curve: _Curve | None, value: Fraction, true: Fraction, size: float) -> bool:
    if curve is None:
        return value in _nearby(true)
    guess = curve.at(float(value))
    return guess is not None and abs(guess - size) <= 0.03 * abs(size) + 0.03 * abs(size - curve.ys[0])
