"""Marking one answer as a tutor does, by steps that are tried in order until one has a finding."""

from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from grader.courses.question import Expected
from grader.courses.work import Slip
from grader.kinds.base import Judgement, Reading, wrong
from grader.kinds.carrying import carrying
from grader.kinds.diagnosis import Evidence, Fault
from grader.kinds.status import Status
from grader.marking import causes
from grader.marking.causes import SLIP
from grader.marking.follow_through import find_carried
from grader.marking.mistakes import likeliest_mistakes, mistake_within_the_band
from grader.marking.pieces import best_followed, followed, mistake_among_pieces
from grader.marking.slips import Suspect, suspects
from grader.marking.trail import NO_MISTAKES, Case, Earlier
from grader.markup import escape

_FULL = Fraction(1)
_MOST_SUSPECTED = 4


class Finding(NamedTuple):
    status: Status
    credit: Fraction = Fraction(0)
    feedback: str = ""
    mistake: str | None = None
    matched: Expected | None = None  # the exact value behind an answer that is not right
    charged: tuple[str | Slip, ...] = ()
    suspected: tuple[Slip, ...] = ()
    guarded: str = ""  # the feedback where solutions are held back, if that differs
    is_habit: bool = False
    marked: str = ""  # the answer, with a mark on each piece
    marks_spell_key: bool = False  # so they are held back with the solutions


def assess(case: Case, reading: Reading[Any]) -> Finding:
    """Raises Unreadable if a person must decide."""
    tutor = _Tutor(case, reading)
    steps = (
        tutor.right,
        tutor.carried,
        tutor.carried_piece_by_piece,
        tutor.rounded_on_the_way,
        tutor.fault_in_writing,
        tutor.named_mistake,
        tutor.mistake_among_pieces,
        tutor.slip,
        tutor.fault_in_result,
        tutor.unexplained,
    )
    finding = next(finding for step in steps if (finding := step()))
    is_right = finding.status in (Status.CORRECT, Status.CARRIED)
    if finding.status != Status.CARRIED or tutor.pieces:  # a carried answer is not to be marked against the key
        finding = finding._replace(marked=tutor.judgement.marked, marks_spell_key=tutor.marks_spell_key)
    expected = finding.matched if is_right and finding.matched else tutor.own
    reading.check(is_right, lambda value: case.question.accepts(case.name, value, expected))
    if not is_right:
        earned = max(finding.credit, tutor.judgement.credit)
        reading.check_pieces(earned, lambda value: case.question.credit(case.name, value, expected))
    if is_right and reading.note:
        return finding._replace(feedback=f"{finding.feedback} {escape(reading.note)}")
    return finding


class _Tutor:
    def __init__(self, case: Case, reading: Reading[Any]) -> None:
        self.case, self.reading = case, reading
        # Where an earlier part had many right answers, the key is the one that follows from the student's choice.
        self.chosen = {} if case.key.entry.check else case.trail.chosen
        self.own = case.expected(NO_MISTAKES, self.chosen) or case.key
        self.judgement = self._against_the_key()
        self.is_right = self.judgement.credit == 1
        self.pieces = None if self.is_right else best_followed(case, self.own)
        if self.pieces:
            self.judgement = self.pieces.judgement

    def _against_the_key(self) -> Judgement:
        case = self.case
        judgement = case.question.judge(case.name, case.answer, self.own)
        if judgement.credit == 1 and self.chosen.keys() & case.trail.lost and not case.matches(case.key):
            # The choice was wrong, so this is for carrying to reward. If it does not, there was no work to do.
            return wrong("This follows from an earlier answer that leaves nothing to work out.")
        return judgement

    def _lost(self, feedback: str, **details: Any) -> Finding:
        credit = self.judgement.credit
        return Finding(Status.PARTIAL if credit else Status.WRONG, credit, feedback, **details)

    @property
    def marks_spell_key(self) -> bool:
        is_by_piece = not self.is_right and not self.own.entry.check
        return is_by_piece and (self.judgement.marks_spell_key or self.case.diagnosis.marks_spell(self.own.value))

    @property
    def _carry(self) -> Fraction:
        return Fraction(self.case.question.spec.parts[self.case.name].carry)

    @cached_property
    def _faults(self) -> list[tuple[Fault, Expected]]:
        """Against the key, and against what follows from the student's earlier answers."""
        case = self.case
        if case.key.entry.check:
            return []
        values = [self.own, *(case.expected(NO_MISTAKES, values) for values in case.value_sets if values)]
        others = [value for value in values if value and not case.matches(value)]
        return [(fault, value) for value in others for fault in case.diagnosis.faults(case.answer, value.value)]

    @property
    def _is_an_old_habit(self) -> bool:
        """Whether the result has a fault that an earlier answer had too."""
        return any(SLIP + fault.name in self.case.trail.causes for fault, _ in self._faults)

    @cached_property
    def _suspects(self) -> list[Suspect]:
        return suspects(self.case)

    @property
    def _suspected(self) -> tuple[Slip, ...]:
        if not self.case.carrying.can_carry(self.case.answer, self.case.key.value):
            return ()
        plausible = [suspect for suspect in self._suspects if suspect.is_shown or not suspect.is_contradicted]
        return tuple(dict.fromkeys(suspect.slip for suspect in plausible[:_MOST_SUSPECTED]))

    def right(self) -> Finding | None:
        if not self.is_right:
            return None
        found = mistake_within_the_band(self.case)
        if found and found.keys().isdisjoint(self.case.trail.charged):  # one that was charged explains it well enough
            mistake, expected = next(iter(found.items()))
            feedback = self.case.question.mistake_text(mistake)
            return Finding(Status.WRONG, Fraction(0), feedback, mistake, expected, (mistake,))
        return Finding(Status.CORRECT, _FULL, "This is right.")

    def carried(self) -> Finding | None:
        if (found := find_carried(self.case)) is None:
            return None
        trail, credit = self.case.trail, self._carry
        named = min((mistake for mistake in found.mistakes if isinstance(mistake, str)), default=None)
        slipped = [trail.charged.get(slip) or trail.suspected[slip] for slip in found.mistakes if slip != named]
        listed = " and ".join(f"`{source}`" for source in dict.fromkeys([*sorted(slipped), *found.sources]))
        if named:
            feedback = f"This repeats the mistake in `{trail.charged[named]}`, which has been charged there."
        elif not slipped and trail.lost.isdisjoint(found.sources):
            credit = _FULL
            feedback = f"This follows from your rounded answer to {listed}. Keep more digits until the end."
        else:
            feedback = f"Your method is right: this follows from your answer to {listed}."
        return Finding(Status.CARRIED, credit, feedback, named, found.expected)

    def carried_piece_by_piece(self) -> Finding | None:
        """No piece is wrong in itself: each is right, or follows from a rounded one or from an earlier answer."""
        if not self.pieces or self.pieces.wrong:
            return None
        alone = followed(self.case, self.own, NO_MISTAKES, self.chosen)
        if alone and not alone.wrong:
            feedback = "Some cells follow from your own rounded ones. Keep more digits until the end."
            return Finding(Status.CARRIED, _FULL, feedback)
        feedback = "Your method is right: this follows from your earlier answers."
        return Finding(Status.CARRIED, self.judgement.credit, feedback)

    def mistake_among_pieces(self) -> Finding | None:
        if not self.pieces or not (name := mistake_among_pieces(self.case, self.own, self.pieces)):
            return None
        return self._lost(self.case.question.mistake_text(name), mistake=name, charged=(name,))

    def rounded_on_the_way(self) -> Finding | None:
        """The working is right, but for the rounding of the quantities in it."""
        if self.reading.false_steps or self.case.key.entry.check or not self.case.works_out_to(self.own):
            return None
        return Finding(Status.CORRECT, _FULL, "Your working is right. Keep more digits until the end.")

    def fault_in_writing(self) -> Finding | None:
        """The student had the right value, and lost it at the last step."""
        for fault, expected in self._faults:
            if fault.is_habit and (first := self.case.sheet.habits.get(SLIP + fault.name)):
                feedback = f"This repeats the mistake in `{first}`, which has been charged there. {fault.message}"
                return Finding(Status.CARRIED, self._carry, feedback, SLIP + fault.name, expected)
            if fault.is_habit:
                return self._for_fault(fault)._replace(matched=expected, is_habit=True)
            if fault.is_in_writing:
                return self._for_fault(fault)
            if fault.is_arithmetic:
                share = self.case.sheet.method
                return self._for_fault(fault)._replace(status=Status.PARTIAL if share else Status.WRONG, credit=share)
        return None

    def _for_fault(self, fault: Fault) -> Finding:
        feedback = f"{fault.message} {fault.detail}".strip()
        return self._lost(feedback, mistake=SLIP + fault.name, guarded=fault.message if fault.detail else "")

    def named_mistake(self) -> Finding | None:
        case = self.case
        if not (found := likeliest_mistakes(case)):
            return None
        nearest = next(iter(found))
        if not case.support(nearest) and (self._is_an_old_habit or (case.contradicts(nearest) and self.slip())):
            return None
        # Where a slip gives the same answer, the later answers tell which it was.
        can_be_a_slip = case.name != case.last and case.diagnosis.numbers_in(case.answer)
        rivals = self._suspects if can_be_a_slip else []
        if rivals and rivals[0].support > case.support(nearest) and self.slip():
            return None
        feedback = " Another slip gives the same answer. ".join(map(case.question.mistake_text, found))
        suspected = self._suspected if can_be_a_slip else ()
        return self._lost(feedback, mistake=nearest, matched=found[nearest], charged=tuple(found), suspected=suspected)

    def slip(self) -> Finding | None:
        evident = [suspect for suspect in self._suspects if causes.is_evident(self.case, suspect)]
        if not evident or self._is_an_old_habit:
            return None
        # A fault in the result is the simpler cause, unless the working or another answer shows the slip.
        is_shown = evident[0].is_shown and evident[0].is_usual
        if not evident[0].support and (causes.another_quantity(self.case) or (self._faults and not is_shown)):
            return None
        best, *others = evident
        if any(other.weight == best.weight and other.slip.quantity != best.slip.quantity for other in others):
            return None
        name, guarded, feedback = causes.cause_of(self.case, best)
        details = {"matched": best.expected, "charged": (best.slip,), "suspected": self._suspected}
        return self._lost(feedback, mistake=name, guarded=guarded, **details)

    def fault_in_result(self) -> Finding | None:
        if self._faults:
            return self._for_fault(self._faults[0][0])._replace(suspected=self._suspected)
        if not self.case.key.entry.check and (cause := causes.another_quantity(self.case)):
            return self._lost(cause.full, mistake=cause.name, suspected=self._suspected)
        return None

    def unexplained(self) -> Finding:
        feedback = self.judgement.message or "This is not the expected answer."
        likely = [suspect for suspect in self._suspects if suspect.is_usual and suspect.evidence >= Evidence.EXACT]
        question = causes.question_on(self.case, likely)
        guarded = f"Not all of this is right. {question}" if self.marks_spell_key else ""
        return self._lost(f"{feedback} {question}".strip(), guarded=guarded.strip(), suspected=self._suspected)


def remembered(case: Case, finding: Finding) -> Earlier:
    """What later parts need to know of this answer."""
    form, key, is_right, is_free = case.form, case.key, finding.status == Status.CORRECT, bool(case.key.entry.check)
    is_carried = finding.status == Status.CARRIED
    earlier = Earlier(case.name, is_right, is_carried, finding.charged, finding.suspected, finding.mistake, is_free)
    is_the_key = is_right and not is_free and not carrying(form).is_rounded(case.answer, key.value)
    if is_the_key:
        return earlier
    meant = form.release(finding.matched.value) if finding.matched and not (is_right or is_free) else None
    if not carrying(form).can_carry(case.answer, key.value):
        is_sound = finding.matched and carrying(form).can_carry(finding.matched.value, key.value)
        return earlier._replace(meant=meant if is_sound else None)
    typed = form.release(case.answer)
    return earlier._replace(typed=typed, meant=None if is_right or is_free else typed if meant is None else meant)
