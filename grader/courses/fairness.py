"""Whether one draw of an exercise's data is fair. Numbered variants follow from these rules, so they never change."""

from collections.abc import Collection
from functools import lru_cache

from grader.courses.question import Expected, Question
from grader.errors import Unreadable
from grader.kinds.diagnosis import diagnosis


def unfairness(question: Question) -> str | None:
    """Why this data must be drawn again, if it must."""
    if not question.solved.is_acceptable:
        return "a work.require() failed. Loosen it, or widen draw()."
    keys = {name: question.key(name) for name in question.solved.entries}
    for name, key in keys.items():
        if key.entry.check and question.judge(name, key.value, key).credit < 1:
            return f"the example for {name} did not meet its own condition. Give one that does."
    mistakes = question.spec.mistakes
    for mistake in mistakes:
        if not is_recognisable(question, mistake, mistakes):
            if mistake not in question.solved.asked:
                return f"the solver never asked about the mistake “{mistake}”. Call work.mistake(), or remove it."
            if fault := question.explore(frozenset([mistake])).fault:
                return f"the mistake “{mistake}” ended the solver: {fault}"
            return (
                f"the mistake “{mistake}” could not be told from the key or from another mistake. Change it, or draw()."
            )
    return None


def is_recognisable(question: Question, mistake: str, among: Collection[str]) -> bool:
    """Whether on some part this mistake's value is apart from the key and from that of every other mistake.

    Another mistake is no rival once it has shown on an earlier part that this one leaves alone.
    """
    untouched: list[str] = []
    for name, entry in question.solved.entries.items():
        ours = question.under(mistake, name) if mistake in entry.mistakes_before else question.key(name)
        if ours and ours.is_key:
            untouched.append(name)
        elif ours and shows(question, mistake, name):
            others = (other for other in entry.mistakes_before if other != mistake and other in among)
            rivals = (other for other in others if not any(shows(question, other, part) for part in untouched))
            values = (question.under(rival, name) for rival in rivals)
            if all(_apart(question, name, ours, value) for value in values if value and not value.is_key):
                return True
    return False


@lru_cache(maxsize=256)  # it is asked again for each rival
def shows(question: Question, mistake: str, name: str) -> bool:
    """Whether the mistake's value for this part is apart from the key, however it is rounded."""
    value = question.under(mistake, name)
    return value is not None and differs(question, name, value) and _apart(question, name, value, question.key(name))


def differs(question: Question, name: str, value: Expected) -> bool:
    """Whether it is not the key itself, nor the key's own example."""
    return not value.is_key and not value.entry.has_value_of(question.key(name).entry)


def _apart(question: Question, name: str, ours: Expected, rival: Expected) -> bool:
    if ours.entry.check:
        return not question.accepts(name, ours.value, rival)
    try:
        form = question.form(name)
        return not diagnosis(form).may_pass_for(ours.value, rival.value) and not form.accepts(ours.value, rival.value)
    except Unreadable:
        return False
