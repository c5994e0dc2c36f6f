"""Whether one draw of an exercise's data is fair. Numbered variants follow from these rules, so they never change."""

from collections.abc import Iterable

from grader.courses.question import Expected, Question
from grader.courses.work import Run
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


def is_recognisable(question: Question, mistake: str, among: Iterable[str]) -> bool:
    """Whether on some part this mistake's value is apart from the key and from that of every other mistake.

    Another mistake is no rival once it has shown on an earlier part that this one leaves alone.
    """
    runs = {name: question.explore(frozenset([name])) for name in among}
    untouched: list[str] = []
    for name, entry in question.solved.entries.items():
        key = question.key(name)
        ours = question.expected(runs[mistake], name) if mistake in entry.mistakes_before else key
        if ours and ours.is_key:
            untouched.append(name)
        elif ours and _apart(question, name, ours, key):
            others = (
                (other, question.expected(runs[other], name))
                for other in entry.mistakes_before
                if other != mistake and other in runs
            )
            close = (
                other
                for other, value in others
                if value and not value.is_key and not _apart(question, name, ours, value)
            )
            if all(any(shows(question, runs[other], earlier) for earlier in untouched) for other in close):
                return True
    return False


def shows(question: Question, run: Run, name: str) -> bool:
    value = question.expected(run, name)
    return value is not None and _apart(question, name, value, question.key(name))


def _apart(question: Question, name: str, ours: Expected, rival: Expected) -> bool:
    if ours.entry.check:
        return not question.accepts(name, ours.value, rival)
    try:
        form = question.form(name)
        return not diagnosis(form).may_pass_for(ours.value, rival.value) and not form.accepts(ours.value, rival.value)
    except Unreadable:
        return False
