"""What must hold of every variant of an exercise. Each check yields the faults that it finds."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from grader.answer_files.submission import from_answers, read_submission
from grader.authoring.made_up_answers import simulate
from grader.courses.fairness import is_recognisable
from grader.courses.question import Question
from grader.courses.text import check_syntax
from grader.courses.variant import ORIGINAL, Variant
from grader.errors import Unreadable
from grader.kinds.status import Status
from grader.kinds.verifying import verifying
from grader.marking.mark import mark
from grader.marking.result import Result
from grader.markup import to_html, to_text, tokens
from grader.part_id import PartId
from grader.rendering.report import report_of
from grader.rendering.report_formats import formatted
from grader.rendering.sheets import key_file, sheet_files
from grader.rendering.views import VariantView, view_of


class Sample(NamedTuple):
    """A variant of one exercise."""

    variant: Variant
    question: Question
    view: VariantView

    @staticmethod
    def of(variant: Variant) -> "Sample":
        """Raises CourseError if a text does not render."""
        (question,) = variant.questions.values()
        return Sample(variant, question, view_of(variant).whole(with_solutions=True))

    def marked(self, answers: dict[str, str]) -> Result:
        return mark(self.variant, from_answers(answers, assignment=self.variant.assignment.name))


def feedback_renders(sample: Sample) -> Iterator[str]:
    """Whatever does not render raises a CourseError with its place."""
    question = sample.question
    texts = {f"mistakes.{name}": text for name, text in question.spec.all_mistakes.items()}
    texts |= {f"quantities.{name}": text for name, text in question.spec.quantities.items()}
    for name, spec in question.spec.parts.items():
        texts |= {f"parts.{name}.{place}": text for place, text in spec.own.texts().items()}
        for condition, text in spec.conditions.items():
            with question.exercise.reading(f"parts.{name}.conditions.{condition}"):
                check_syntax(text)
    for place, text in texts.items():
        with question.exercise.reading(place):
            to_html(question.text(text, place))
    # A careless student, to reach the messages of failed conditions.
    result = sample.marked(simulate(sample.variant, Random(sample.variant.name), 0.8))
    formatted(report_of(result, view=sample.view), "html")
    yield from (note.message for note in result.notes)


def key_earns_full_marks(sample: Sample) -> Iterator[str]:
    result = mark(sample.variant, read_submission(key_file(sample.variant, view=sample.view).encode()))
    yield from (note.message for note in result.notes)
    question = sample.question
    for part in result.parts:
        name = part.id.name
        is_marked = part.status not in (Status.PENDING, Status.ERROR, Status.UNREADABLE)
        if is_marked and (fault := verifying(question.form(name)).key_fault(question.key(name).value)):
            yield f"parts.{name}: {fault}"
        elif part.status not in (Status.CORRECT, Status.PENDING, Status.ERROR):
            is_example = not question.spec.parts[name].own.by_person and question.key(name).entry.check
            what = "the example does not meet its own condition" if is_example else f"the key is marked {part.status}"
            yield f"parts.{name}: {what}. {to_text(part.feedback)} Mend the key, or the part's kind."


def _earns_full_marks(question: Question, name: str, text: str) -> bool | None:
    """None if the text is no answer at all."""
    try:
        return question.judge(name, question.form(name).read(text).value, question.key(name)).credit == 1
    except Unreadable:
        return None


def solution_earns_full_marks(sample: Sample) -> Iterator[str]:
    question = sample.question
    for part in sample.view.questions[0].parts:
        if part.by_person:
            continue
        if not _earns_full_marks(question, part.name, part.value if part.value[:1] == "$" else to_text(part.value)):
            yield (
                f"parts.{part.name}: the answer as the report shows it does not earn full marks. "
                "Mend the key, or loosen the tolerance."
            )
        form = question.form(part.name)
        pieces = (token for block in tokens(part.solution) for token in block.children or [block])
        stated = (
            text for piece in pieces for text in verifying(form).values_in(piece.content, is_maths="math" in piece.type)
        )
        verdicts = {_earns_full_marks(question, part.name, text) for text in stated}
        if False in verdicts and True not in verdicts and not question.key(part.name).entry.check:
            yield (
                f"parts.{part.name}.solution: no value or chain in it earns full marks. "
                f"Check its sums, and end it with {{{{ key }}}}."
            )


def mistakes_are_diagnosed(sample: Sample) -> Iterator[str]:
    question = sample.question
    exempt = sample.variant.name == ORIGINAL and hasattr(question.exercise.solver, "draw")
    for mistake in question.spec.all_mistakes:
        if mistake not in question.solved.asked:
            yield f"mistakes.{mistake}: the solver never asks about it. Call work.mistake({mistake!r}), or remove it."
        elif mistake not in question.spec.mistakes:
            continue  # an added one need not show in every variant
        elif is_recognisable(question, mistake, question.spec.mistakes):
            yield from _is_charged_once(sample, mistake)
        elif not exempt:
            yield f"mistakes.{mistake}: it cannot be told from the key or from another mistake. Change it, or the data."


def quantities_are_numbers(sample: Sample) -> Iterator[str]:
    """One that is not raises a CourseError with its place."""
    for name in sample.question.spec.quantities.keys() - sample.question.quantities.keys():
        yield f"quantities.{name}: the solver never names it. Call work.quantity({name!r}, ...), or remove it."


def _is_charged_once(sample: Sample, mistake: str) -> Iterator[str]:
    question, answers = sample.question, dict[str, str]()
    for name in question.solved.entries:
        if expected := question.expected(question.explore(frozenset([mistake])), name):
            answers[PartId.of(question.exercise.name, name)] = question.form(name).show(expected.value)
    lost = [p for p in sample.marked(answers).parts if p.answer and p.status not in (Status.CORRECT, Status.CARRIED)]
    if [part.mistake for part in lost] != [mistake]:
        found = ", ".join(f"{part.mistake or part.status} on {part.id}" for part in lost) or "no mistake"
        yield (
            f"mistakes.{mistake}: a student who makes it throughout is charged with {found}. "
            "Make its values differ more, with work.require()."
        )


def blank_earns_nothing(sample: Sample) -> Iterator[str]:
    blank = sheet_files(sample.variant, view=sample.view)["answers.txt"]
    for part in mark(sample.variant, read_submission(blank.encode())).parts:
        if part.status != Status.BLANK:
            yield (
                f"{part.id}: the blank answer file is marked {part.status}. "
                "In answers.txt, only comments may follow a name."
            )


CHECKS = [
    quantities_are_numbers,
    feedback_renders,
    key_earns_full_marks,
    solution_earns_full_marks,
    mistakes_are_diagnosed,
    blank_earns_nothing,
]
