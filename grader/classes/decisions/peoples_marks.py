"""People's marks, laid over the grader's. Each is tied to one student's answer, and lasts as long as that does."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec.structs import replace

from grader.classes.store.facts import Act, Decision, Layer, answer_key
from grader.courses.assignment import Assignment
from grader.kinds.status import Status
from grader.marking.result import PartResult
from grader.part_id import PartId

NO_ACT = Act()


def is_shareable(assignment: Assignment, part: PartId) -> bool:
    """Whether the same words must get the same mark from everyone.

    They need not where the question, the model answer or the rubric differs by variant, or where the answer may be
    about an earlier one that the student chose freely. What an unreadable answer meant is never shared.
    """
    spec, parts = assignment.part(part), assignment.exercises[part.exercise].spec.parts
    texts = [spec.ask, spec.solution, *(item.text for item in spec.rubric.values())]
    earlier = list(parts.values())[: list(parts).index(part.name)]
    varies = any("{{" in text or "{%" in text for text in texts) or any(other.conditions for other in earlier)
    return spec.own.by_person and not varies


class Decisions:
    """The acts in force, out of some that the store gave, oldest first."""

    def __init__(self, acts: Iterable[tuple[Act, str]]) -> None:
        self.latest = {(act.layer, act.part, key): act for act, key in acts}
        self._parts = {part for _, part, _ in self.latest}

    def on(self, layer: Layer, student: str, part: PartResult, assignment: Assignment) -> Act:
        """The last act on this answer."""
        if part.id not in self._parts:
            return NO_ACT
        return self.under(layer, part.id, answer_key(part.answer, student), assignment)

    def under(self, layer: Layer, part: PartId, key: str, assignment: Assignment) -> Act:
        """The same, by the answer's key. The decision is void if the rubric has lost an item that was ticked."""
        act = self.latest.get((layer, part, key), NO_ACT)
        if act.decision and act.decision.items and part in assignment.points:
            if not assignment.part(part).rubric.keys() >= set(act.decision.items):
                return act._replace(decision=None)
        return act

    def overrides(self) -> dict[tuple[PartId, str], Act]:
        """Those that have not been taken back, by part and answer key."""
        acts = self.latest.items()
        return {(part, key): act for (layer, part, key), act in acts if layer == "override" and act.decision}

    def readings(self) -> dict[tuple[PartId, str], Act]:
        """The acts that say what an answer meant, by part and answer key."""
        acts = self.latest.items()
        return {(part, key): act for (_, part, key), act in acts if act.decision and act.decision.meant}

    def readings_basis(self) -> str:
        return " ".join(str(id) for id in sorted(act.id for act in self.readings().values()))

    def rubric(self, part: PartId, assignment: Assignment) -> dict[str, Fraction]:
        """Each item's share of the part's points."""
        spec, shares = assignment.part(part), {}
        for name, item in spec.rubric.items():
            changed = self.latest.get(("rubric", part, name), NO_ACT).decision
            original = Fraction(item.points) / Fraction(spec.points or 1)
            shares[name] = changed.share if changed and changed.share is not None else original
        return shares

    def share(self, part: PartId, decision: Decision, assignment: Assignment) -> Fraction:
        if decision.share is not None:
            return decision.share
        rubric = self.rubric(part, assignment)
        return min(Fraction(1), sum((rubric[item] for item in decision.items if item in rubric), Fraction(0)))

    def applied(self, student: str, part: PartResult, assignment: Assignment) -> PartResult:
        """`part` with a person's mark, if it has one. An override lies over a marker's mark, and leaves that intact."""
        if part.id not in self._parts or part.id not in assignment.points:
            return part
        acts = (self.on(layer, student, part, assignment) for layer in ("override", "mark"))
        act = next((act for act in acts if act.decision), NO_ACT)
        if (decision := act.decision) is None:
            return part
        if decision.meant:  # the grader has marked that already
            return replace(part, meant=decision.meant, comment=decision.comment, marker=act.who)
        share = self.share(part.id, decision, assignment)
        return replace(
            part,
            status=Status.CORRECT if share == 1 else Status.PARTIAL if share else Status.WRONG,
            score=share * part.max_score,
            feedback=part.feedback if part.status == Status.UNREADABLE and not decision.comment else "",
            mistake=None,
            ticked=decision.items if decision.share is None else None,
            comment=decision.comment,
            marker=act.who,
        )
