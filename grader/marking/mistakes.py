"""Which of the author's named mistakes gives an answer."""

from grader.courses.question import Expected
from grader.kinds.carrying import carrying
from grader.kinds.diagnosis import Evidence, diagnosis
from grader.marking.trail import Case


def likeliest_mistakes(case: Case) -> dict[str, Expected]:
    """Those, not yet charged, that give this answer and account for most of the others. The nearest comes first."""
    added, passed = case.question.spec.added_mistakes, _passed(case)
    names = (name for name in case.key.entry.mistakes_before if name not in added or name not in passed)
    suspects = {name: found for name in names if (found := _value_under(case, name))}

    def weight(name: str) -> tuple[int, ...]:
        is_enough_alone = case.matches(case.expected(frozenset([name]), {}))
        return is_enough_alone, not case.contradicts(name), case.support(name), name not in added

    weights = {name: weight(name) if len(suspects) > 1 else () for name in suspects}
    # Of equals, the one that the solver asks about last is nearest to this part.
    return {name: suspects[name] for name in reversed(suspects) if weights[name] == max(weights.values())}


def _passed(case: Case) -> set[str]:
    """The mistakes that the solver first asks about for a part which the student got right."""
    passed, before, right = set[str](), 0, {part.name for part in case.trail.earlier if part.is_right}
    for name, entry in case.question.solved.entries.items():
        passed.update(entry.mistakes_before[before:] if name in right else ())
        before = len(entry.mistakes_before)
    return passed


def mistake_within_the_band(case: Case) -> dict[str, Expected]:
    """One whose very value the answer has, though that is close enough to the key to pass."""
    form, key = case.form, case.key
    if (
        key.entry.check
        or not carrying(form).is_rounded(case.answer, key.value)
        or diagnosis(form).is_precisely(case.answer, key.value)
    ):
        return {}
    if not diagnosis(form).is_precisely(case.answer, case.answer):
        return {}
    values = {name: case.expected(frozenset([name]), {}) for name in key.entry.mistakes_before}
    return {
        name: found
        for name, found in values.items()
        if found and diagnosis(form).is_precisely(case.answer, found.value)
    }


def _value_under(case: Case, mistake: str) -> Expected | None:
    """The value that the answer matches if it makes this mistake, and does not match without it."""
    alone = frozenset([mistake])
    if mistake in case.trail.charged or ((plain := case.expected(alone, {})) and plain.is_key):
        return None
    if case.form.easily_guessed and _shows_before(case, mistake):
        return None
    for values in case.value_sets:
        for mistakes in dict.fromkeys([alone, alone | case.bearing]):
            expected = case.expected(mistakes, values)
            if expected is None or not case.may_come_from(expected):
                continue
            if case.matches(case.expected(mistakes - alone, values)):
                continue
            # Drawing keeps the spec's first mistakes apart from each other, but not those added since.
            is_doubtful = mistake in case.question.spec.added_mistakes or case.contradicts(mistake)
            needed = Evidence.EXACT if is_doubtful else Evidence.THIN
            if case.evidence(expected) >= needed or case.support(mistake):
                return expected
    return None


def _shows_before(case: Case, mistake: str) -> bool:
    for name, entry in case.question.solved.entries.items():
        if name == case.name:
            break
        value = case.under(mistake, name)
        if not entry.check and not (value and value.is_key):
            return True
    return False
