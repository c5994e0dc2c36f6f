"""Marking one answer as a tutor does, by steps that are tried in order until one has a finding."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from grader.courses.question import Expected
from grader.kinds.base import Judgement, Reading, wrong
from grader.kinds.status import Status
from grader.marking.carrying import find_carried
from grader.marking.mistakes import likeliest_mistakes, mistake_within_the_band
from grader.marking.trail import NO_MISTAKES, Case, Earlier, Values
from grader.markup import escape


class Finding(NamedTuple):
    status: Status
    credit: Fraction = Fraction(0)
    feedback: str = ""
    mistake: str | None = None
    matched: Expected | None = None  # the exact value behind an answer that is not right
    charged: tuple[str, ...] = ()


def assess(case: Case, reading: Reading[Any]) -> Finding:
    """Raises Unreadable if a person must decide."""
    # Where an earlier part had many right answers, the key is the one that follows from the student's choice.
    chosen = {} if case.key.entry.check else case.trail.chosen
    own = case.expected(NO_MISTAKES, chosen) or case.key
    judgement = _against_the_key(case, own, chosen)
    finding = next(finding for step in _STEPS if (finding := step(case, judgement)))
    is_right = finding.status in (Status.CORRECT, Status.CARRIED)
    expected = finding.matched if is_right and finding.matched else own
    reading.check(is_right, lambda value: case.question.accepts(case.name, value, expected))
    if is_right and reading.note:
        return finding._replace(feedback=f"{finding.feedback} {escape(reading.note)}")
    return finding


def _against_the_key(case: Case, own: Expected, chosen: Values) -> Judgement:
    judgement = case.question.judge(case.name, case.answer, own)
    if judgement.credit == 1 and not own.is_key and chosen.keys() & case.trail.lost and not case.matches(case.key):
        # The choice was wrong, so this is for carrying to reward. If it does not, there was no work to do.
        return wrong("This follows from an earlier answer that leaves nothing to work out.")
    return judgement


def _right(case: Case, judgement: Judgement) -> Finding | None:
    if judgement.credit < 1:
        return None
    for mistake, expected in mistake_within_the_band(case).items():
        if mistake not in case.trail.charged:
            return Finding(
                Status.WRONG, Fraction(0), case.question.mistake_text(mistake), mistake, expected, (mistake,)
            )
    return Finding(Status.CORRECT, Fraction(1), "This is right.")


def _carried(case: Case, judgement: Judgement) -> Finding | None:
    if (found := find_carried(case)) is None:
        return None
    credit, mistake = Fraction(case.question.spec.parts[case.name].carry), min(found.mistakes, default=None)
    listed = " and ".join(f"`{source}`" for source in found.sources)
    if mistake:
        feedback = f"This repeats the mistake in `{case.trail.charged[mistake]}`, which has been charged there."
    elif case.trail.lost.isdisjoint(found.sources):
        credit = Fraction(1)
        feedback = f"This follows from your rounded answer to {listed}. Keep more digits until the end."
    else:
        feedback = f"Your method is right: this follows from your answer to {listed}."
    return Finding(Status.CARRIED, credit, feedback, mistake, found.expected)


def _named_mistake(case: Case, judgement: Judgement) -> Finding | None:
    if not (found := likeliest_mistakes(case)):
        return None
    nearest = next(iter(found))
    feedback = " Another slip gives the same answer. ".join(map(case.question.mistake_text, found))
    return Finding(_status(judgement), judgement.credit, feedback, nearest, found[nearest], tuple(found))


def _unexplained(case: Case, judgement: Judgement) -> Finding:
    return Finding(_status(judgement), judgement.credit, judgement.message or "This is not the expected answer.")


def _status(judgement: Judgement) -> Status:
    return Status.PARTIAL if judgement.credit else Status.WRONG


_STEPS: list[Callable[[Case, Judgement], Finding | None]] = [_right, _carried, _named_mistake, _unexplained]


def remembered(case: Case, finding: Finding) -> Earlier:
    """What later parts need to know of this answer."""
    form, key, is_right, is_free = case.form, case.key, finding.status == Status.CORRECT, bool(case.key.entry.check)
    earlier = Earlier(case.name, is_right, finding.status == Status.CARRIED, finding.charged, is_free)
    is_the_key = is_right and not is_free and not form.is_rounded(case.answer, key.value)
    if is_the_key or case.name == case.last or not form.can_carry(case.answer, key.value):
        return earlier
    typed = form.release(case.answer)
    if is_right or is_free:
        return earlier._replace(typed=typed)
    return earlier._replace(typed=typed, meant=form.release(finding.matched.value) if finding.matched else typed)
