"""Which of the author's named mistakes gives an answer."""

from grader.courses.question import Expected
from grader.marking.trail import Case


def likeliest_mistakes(case: Case) -> dict[str, Expected]:
    """Those, not yet charged, that give this answer and account for most of the others. The nearest comes first."""
    suspects = {name: found for name in case.key.entry.mistakes_before if (found := _value_under(case, name))}
    support = {name: _support(case, name) if len(suspects) > 1 else 0 for name in suspects}
    # Of equals, the one that the solver asks about last is nearest to this part.
    return {name: suspects[name] for name in reversed(suspects) if support[name] == max(support.values())}


def mistake_within_the_band(case: Case) -> dict[str, Expected]:
    """One whose very value the answer has, though that is close enough to the key to pass."""
    form, key = case.form, case.key
    if key.entry.check or not form.is_rounded(case.answer, key.value) or form.is_precisely(case.answer, key.value):
        return {}
    if not form.is_precisely(case.answer, case.answer):
        return {}
    values = {name: case.expected(frozenset([name]), {}) for name in key.entry.mistakes_before}
    return {name: found for name, found in values.items() if found and form.is_precisely(case.answer, found.value)}


def _value_under(case: Case, mistake: str) -> Expected | None:
    """The value that the answer matches if it makes this mistake, and does not match without it."""
    alone = frozenset([mistake])
    if mistake in case.trail.charged or ((plain := case.expected(alone, {})) and plain.is_key):
        return None
    if case.form.easily_guessed and _shows_before(case, mistake):
        return None
    for values in case.value_sets:
        for mistakes in dict.fromkeys([alone, alone.union(case.trail.charged)]):
            expected = case.expected(mistakes, values)
            if case.matches(expected) and not case.matches(case.expected(mistakes - alone, values)):
                return expected
    return None


def _support(case: Case, mistake: str) -> int:
    """How many of the student's answers this mistake accounts for."""
    values = {name: case.under(mistake, name) for name in case.answers}
    return sum(case.question.accepts(name, case.answers[name], value) for name, value in values.items() if value)


def _shows_before(case: Case, mistake: str) -> bool:
    for name, entry in case.question.solved.entries.items():
        if name == case.name:
            break
        value = case.under(mistake, name)
        if not entry.check and not (value and value.is_key):
            return True
    return False
