"""Following an answer of many pieces, such as a trellis, from one piece to the next."""

from fractions import Fraction
from typing import Any

from grader.courses.question import Expected
from grader.courses.work import Mistakes
from grader.kinds.carrying import Followed
from grader.marking.trail import NO_MISTAKES, Case, Values

_TELLING = 2  # pieces that a mistake must account for, beyond those that follow without it


def followed(case: Case, key: Expected, mistakes: Mistakes, values: Values) -> Followed | None:
    """None if this kind of answer has no pieces."""

    def rerun(own: Any) -> Any:
        found = case.expected(mistakes, values if own is None else values | {case.name: case.form.release(own)})
        return found and found.value

    return case.carrying.follow(case.answer, key.value, rerun, Fraction(case.question.spec.parts[case.name].carry))


def best_followed(case: Case, key: Expected) -> Followed | None:
    """With whatever earlier values and charged mistakes serve the student best."""
    if key.entry.check or not (alone := followed(case, key, NO_MISTAKES, case.trail.chosen)):
        return None
    tries = (
        followed(case, key, mistakes, values)
        for values in case.value_sets
        for mistakes in dict.fromkeys([NO_MISTAKES, case.bearing])
    )
    return max([alone, *filter(None, tries)], key=lambda found: found.judgement.credit)


def mistake_among_pieces(case: Case, key: Expected, best: Followed) -> str | None:
    """A named mistake that accounts for most of what is wrong, though rounding or a slip hides it in the whole."""
    left = {}
    for name in key.entry.mistakes_before:
        if name not in case.trail.charged and case.is_moved_by(name):
            tries = filter(None, (followed(case, key, frozenset([name]), values) for values in case.value_sets))
            left[name] = min((found.wrong for found in tries), default=best.wrong)
    fewest = min(left.values(), default=best.wrong)
    names = [name for name, wrong in left.items() if wrong == fewest]
    return names[0] if len(names) == 1 and fewest <= min(best.wrong - _TELLING, best.wrong // 2) else None
