"""Which units a question speaks of. On a part without a `unit`, only those may follow the answer."""

import re
from functools import lru_cache

from grader.maths.units import Powers, Unit, unit_at, units_named_in
from grader.reading.question_words import QuestionWords

_WANTS = re.compile(
    r"(?i)\b(?P<count>how many(?: (?:more|fewer|less|total|extra|additional|full|whole))?|number of) "
    r"|\b(?:in|in units of|nearest) (?!in\b)|[(\[](?=[^\W\d][^()]{0,12}[)\]])(?<= .)"
)
_EACH = re.compile(r"(?i)\b(?:per|each|every|an?|one) |/ ?|\b(?=\w+ly\b)")


@lru_cache(maxsize=256)
def _wanted(ask: str) -> frozenset[Powers]:
    """As in "in metres", "how many hours" and "the length (cm)"."""
    wanted = set()
    for lead in _WANTS.finditer(ask):
        unit = unit_at(ask, lead.end())
        if unit and unit.numerator:
            wanted.add(unit.powers)
            if lead["count"]:  # "How many hours per day?" is answered by "3 hours"
                wanted.add(unit.numerator)
    return frozenset(wanted)


@lru_cache(maxsize=256)
def _named(text: str) -> frozenset[str]:
    return frozenset(name for unit in units_named_in(text) for name, _ in unit.powers)


@lru_cache(maxsize=256)
def _rates(ask: str) -> frozenset[str]:
    """What the question counts by: the day, in "each day" and "daily"."""
    words = (ask[lead.end() :].partition(" ")[0] for lead in _EACH.finditer(ask))
    return _named(" ".join(f"({word}" for word in words))


def without_its_rate(unit: Unit, question: QuestionWords) -> Unit | None:
    """Kilometres for "km per day", where the question asks how far someone goes each day."""
    below = {name for name, power in unit.powers if power < 0}
    if below and unit.numerator and below <= _rates(question.ask):
        return Unit(unit.text, unit.numerator)
    return None


def fits(unit: Unit, question: QuestionWords, *, is_worked: bool) -> bool:
    """Whether the key can be taken to be in this unit."""
    if not question.is_known:
        return True
    if wanted := _wanted(question.ask):
        each = without_its_rate(unit, question)
        return unit.powers in wanted or (each is not None and each.powers in wanted)
    if question.is_wordless:
        return is_worked
    named = _named(question.text)
    if not all(name in named for name, _ in unit.powers):
        return False
    # A question that has both metres and kilometres does not say which its key is in.
    alike = [name for name in named if unit.measures and Unit(name, ((name, 1),)).measures == unit.measures]
    return is_worked or len(alike) < 2


def is_named(unit: Unit, text: str) -> bool:
    return all(name in _named(text) for name, _ in unit.powers)
