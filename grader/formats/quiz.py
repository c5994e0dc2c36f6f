"""An assignment as a quiz system can take it: which parts it can mark, and what is lost."""

from collections.abc import Callable, Iterator
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from grader.courses.assignment import Assignment
from grader.courses.course import Course
from grader.courses.question import Question
from grader.courses.variant import from_seed
from grader.formats.base import Options
from grader.markup import escape
from grader.reading.printing import exact_decimal
from grader.rendering.views import PartView, QuestionView, views


class Bank(NamedTuple):
    """The variants of one exercise."""

    name: str
    title: str
    variants: list[QuestionView]
    automatic: list[str]
    essays: dict[str, str]  # with the reason


class Quiz(NamedTuple):
    assignment: Assignment
    banks: list[Bank]
    level: str

    def notes(self, lost: str) -> list[str]:
        essays = [f"  {bank.name}.{part}: {why}" for bank in self.banks for part, why in bank.essays.items()]
        automatic = sum(len(bank.automatic) for bank in self.banks)
        listed = ["These parts became essay questions, for a person to mark:", *essays] if essays else []
        return [f"Parts that the quiz marks by itself: {automatic}.", *listed, f"Lost: carried errors, {lost}."]


def build(name: str, options: Options) -> Quiz:
    assignment = Course(options.course).named_by_instructor(name)
    prefix = "" if options.seed is None else f"quiz/{options.seed}/"
    drawn = [views(from_seed(assignment, str(n), f"{prefix}{n}")) for n in range(1, options.variants + 1)]
    banks = []
    for variants in zip(*drawn, strict=True):
        reasons = {
            part.name: why for view in variants for part in view.parts if (why := _obstacle(view.question, part))
        }
        names = [part.name for part in variants[0].parts]
        automatic, essays = [n for n in names if n not in reasons], {n: reasons[n] for n in names if n in reasons}
        banks.append(Bank(variants[0].name, variants[0].title, list(variants), automatic, essays))
    return Quiz(assignment, banks, options.feedback or assignment._spec.feedback or "solutions")


def _obstacle(question: Question, part: PartView) -> str:
    """Why a quiz system cannot mark the part as the grader does."""
    if part.kind not in ("number", "choice"):
        return (
            "prose"
            if part.kind == "prose"
            else f"the quiz cannot read {'' if part.kind == 'sentences' else 'a '}{part.kind}"
        )
    key = question.key(part.name)
    if key.entry.check:
        return "it has many right answers"
    if part.kind == "number" and not part.form.tolerance.margin(key.value.value) and not exact_decimal(key.value.value):
        return "its exact value is no decimal"
    for other, entry in question.solved._entries.items():
        if other == part.name:
            break
        if (
            entry.check
            and question.expected(question.explore(frozenset(), {other: _changed(entry.value)}), part.name) is not key
        ):
            return f"it depends on the student's own answer to {other}"
    return ""


def _changed(value: Any) -> Any:
    if isinstance(value, dict):
        return {label: cell + 1 for label, cell in value.items()}
    return (
        frozenset()
        if isinstance(value, set | frozenset)
        else ()
        if isinstance(value, list | tuple | str)
        else value + 1
    )


def decimal(value: Fraction) -> str:
    """To the precision of the floats that quiz systems compare."""
    context = Context(prec=17)
    return format(context.normalize(context.divide(Decimal(value.numerator), Decimal(value.denominator))), "f")


def instruction(part: PartView) -> str:
    """Quiz systems read only plain decimals."""
    return f"Type a decimal number, {part.form.tolerance}." if part.kind == "number" else ""


def question_text(view: QuestionView, asked: list[str], after: Callable[[PartView], str]) -> Iterator[str]:
    """The Markdown of a question that stands alone: a part may lean on the wording of any before it."""
    yield view.statement
    last = max(at for at, part in enumerate(view.parts) if part.name in asked)
    context: list[str] = []
    for part in view.parts[: last + 1]:
        if part.name not in asked:
            context += [] if part.kind in ("prose", "proof") else [part.prompt]
            continue
        if context:
            quoted = "\n\n".join(["*Background, not to be answered here:*", *context])
            yield "\n".join(f"> {line}" for line in quoted.split("\n"))
            context = []
        yield f"**{escape(part.name)}.** {part.ask}" if len(asked) > 1 else part.ask
        yield after(part)


def solutions(view: QuestionView, asked: list[str]) -> str:
    texts = []
    for part in view.parts:
        if part.name in asked:
            rubric = "\n".join(f"- {text}" for text in part.rubric.values())
            texts += [f"**{escape(part.name)}**", part.solution, part.answer, rubric]
    return "\n\n".join(filter(None, texts))


def worth(view: QuestionView, asked: list[str]) -> Fraction:
    return sum((part.points for part in view.parts if part.name in asked), Fraction(0))
