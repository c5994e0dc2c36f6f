"""What a student is told. This is the one place that decides what each level of feedback holds back."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, get_args

from msgspec.structs import replace

from grader.answer_files.submission import Note
from grader.courses.spec import Level
from grader.errors import GraderError
from grader.kinds.status import Status
from grader.marking.result import UNDECIDED, PartResult, Result
from grader.markup import escape
from grader.rendering.assets import Assets
from grader.rendering.views import PartView, QuestionView, VariantView, view_of

_NEEDS_A_HINT = (Status.WRONG, Status.PARTIAL, Status.BLANK)
# What is said of a wrong selection or choice, and its name, would tell the student which options to try next.
_ABOUT_OPTIONS = ("slip:chose_", "slip:missed_")


class Named(NamedTuple):
    name: str


@dataclass(frozen=True)
class Report:
    """Every format is made from this, and may show all of it."""

    title: str
    assignment: Named
    variant: Named
    student: str
    score: Fraction
    max_score: Fraction
    undecided: Fraction  # the points that wait for a person or for a mended solver
    penalty: Fraction  # the share of the score that lateness costs
    notes: list[Note]
    level: str
    questions: list[QuestionView]
    parts: list[PartResult]
    html: dict[str, str]  # of the texts above, by their Markdown
    course: Path | None  # whose templates to use
    assets: Assets  # a page holds only those that its texts refer to
    remarks: tuple[str, ...] = ()  # those of the notes that say what a person decided
    has_score: bool = True  # excused work has feedback, and no total


def report_of(
    result: Result, feedback: str | None = None, view: VariantView | None = None, held_back: Collection[str] = ()
) -> Report:
    """`feedback` defaults to the assignment's. `view` saves making the variant's texts again.

    The parts that are `held_back` get hints in place of their solutions.
    """
    assignment, view = result.variant.assignment, view or view_of(result.variant)
    if feedback not in (None, *get_args(Level)):
        raise GraderError(f"“{feedback}” is not a level of feedback. Choose from: {', '.join(get_args(Level))}.")
    level = feedback or assignment.spec.feedback or "solutions"
    marks, questions, parts = {part.id: part for part in result.parts}, [], []
    for question in view.questions:
        marked = [part for part in question.parts if part.id in marks]
        levels = {part.id: "hints" if part.id in held_back else level for part in marked}
        parts += [_mark_shown(marks[part.id], part, levels[part.id]) for part in marked]
        if shown := [_texts_shown(part, marks[part.id], levels[part.id]) for part in marked]:
            questions.append(replace(question, parts=shown))
    texts = [text for question in questions for part in question.parts for text in (part.ask, part.solution)]
    texts += [question.statement for question in questions]
    return Report(
        title=assignment.title,
        assignment=Named(assignment.name),
        variant=Named(view.name),
        student=result.student,
        score=result.score,
        max_score=result.max_score,
        undecided=result.undecided,
        penalty=result.penalty,
        notes=[note for note in result.notes if note.for_student],
        level=level,
        questions=questions,
        parts=parts,
        html={text: view.html[text] for text in texts if text in view.html},
        course=assignment.course,
        assets=view.assets,
    )


def _texts_shown(part: PartView, mark: PartResult, level: str) -> PartView:
    hint = part.hint if level != "marks" and mark.status in _NEEDS_A_HINT else ""
    if level == "solutions":
        solution, value = mark.own_solution or (part.solution, part.value)
        return replace(part, hint=hint, solution=solution, value=value)
    return replace(part, hint=hint, solution="", drawing="", rubric={}, typed_key="", value="")


def _mark_shown(mark: PartResult, part: PartView, level: str) -> PartResult:
    if level != "solutions" and part.widget in ("boxes", "buttons") and (mark.mistake or "").startswith(_ABOUT_OPTIONS):
        what = "selection" if part.widget == "boxes" else "option"
        mark = replace(mark, mistake="slip:wrong_option", guarded=f"This is not the right {what}.")
    mistake = None if level == "marks" else mark.mistake
    shows_marks = level == "solutions" or (level == "hints" and not mark.marks_spell_key)
    typeset = mark.marked if mark.marked and shows_marks and not mark.marker else mark.typeset
    shown = replace(mark, feedback=feedback_on(mark, part, level), mistake=mistake, typeset=typeset)
    return replace(shown, guarded="", marked="", traits=(), own_solution=None)


def feedback_on(mark: PartResult, part: PartView, level: str = "solutions") -> str:
    """The grader's words and a marker's, in Markdown. Why an answer could not be marked is never held back."""
    is_explained = level != "marks" or mark.status in (*UNDECIDED, Status.UNREADABLE)
    guarded = mark.guarded if level != "solutions" and mark.feedback else ""
    why = (guarded or mark.feedback) if is_explained else ""
    lines = [f"A marker read this as “{escape(' '.join(mark.meant.split()))}”. {why}".strip() if mark.meant else why]
    if mark.ticked is not None and level != "marks":
        # The items that an answer lacks are the model answer in other words.
        items = [item for item in part.rubric if item in mark.ticked or level == "solutions"]
        lines += [f"{'✓' if item in mark.ticked else '✗'} {part.rubric[item]}" for item in items]
    lines += map(escape, mark.comment.splitlines())
    return "\\\n".join(filter(None, lines))
