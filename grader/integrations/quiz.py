"""An assignment as a quiz system can take it: which parts it can mark, and what is lost."""

from collections.abc import Callable, Iterator
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from grader.courses.assignment import Assignment
from grader.courses.course import Course
from grader.courses.question import Question
from grader.courses.terms import SITE_ONLY, refuse_if_set
from grader.courses.variant import Variant
from grader.integrations.base import Options
from grader.kinds.quiz_fields import Band, Blanks, QuizField, quiz_field
from grader.markup import escape, is_block, to_text
from grader.maths.printing import exact_decimal
from grader.rendering.assets import REFERENCE, Assets
from grader.rendering.views import PartView, QuestionView, as_a_list, view_of
from grader.workers.tickets import Setup, Ticket, on_variants


class Field(NamedTuple):
    """How a quiz system can mark one part."""

    right: QuizField
    mistakes: list[tuple[QuizField, str]]  # each named mistake's value, with its message
    instruction: str


class Item(NamedTuple):
    """One variant of one exercise."""

    view: QuestionView
    fields: dict[str, Field]
    obstacles: dict[str, str]  # why each of the other parts has no field
    context: set[str]  # the parts whose wording a later one may lean on
    assets: Assets


class Bank(NamedTuple):
    """The variants of one exercise."""

    name: str
    items: list[Item]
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
        if self.assignment.bonus:
            listed.append(f"A quiz has no bonus, so these count in full: {', '.join(sorted(self.assignment.bonus))}.")
        return [f"Parts that the quiz marks by itself: {automatic}.", *listed, f"Lost: carried errors, {lost}."]


def build(name: str, options: Options, obstacle: Callable[[QuizField], str] = lambda field: "") -> Quiz:
    """`obstacle` says why this quiz system cannot take a field, if it cannot."""
    assignment = Course(options.course).named_by_instructor(name)
    remedy = "Export a copy of the assignment without that, and set the rule in the LMS's quiz."
    refuse_if_set(assignment.spec, (*SITE_ONLY, "pick", "opens", "closes", "grace"), "A bank of questions", remedy)
    setup = Setup.of(assignment)
    jobs = [(Ticket(setup, str(n), seed=_seed(options.seed, n)), None) for n in range(1, options.variants + 1)]
    drawn = [items for _, items in on_variants(options.workers, "Drawing variants", _items, jobs, len(jobs))]
    banks = []
    for items in zip(*drawn, strict=True):
        reasons = {part: why for item in items for part, field in item.fields.items() if (why := obstacle(field.right))}
        reasons |= {part: why for item in items for part, why in item.obstacles.items()}
        names = [part.name for part in items[0].view.parts]
        automatic, essays = [n for n in names if n not in reasons], {n: reasons[n] for n in names if n in reasons}
        banks.append(Bank(items[0].view.name, list(items), automatic, essays))
    return Quiz(assignment, banks, options.feedback or assignment.spec.feedback or "solutions")


def _seed(chosen: str | None, number: int) -> str:
    return "" if chosen is None else f"quiz/{chosen}/{number}"


def _items(variant: Variant, _: None) -> list[Item]:
    items, whole = [], view_of(variant).whole(with_solutions=True)
    for view in whole.questions:
        question = variant.questions[view.name]
        context = {name for name, part in question.spec.parts.items() if part.own.solver_gives_key}
        items.append(item := Item(view, {}, {}, context, whole.assets))
        for part in view.parts:
            if isinstance(found := _field(question, part), Field):
                item.fields[part.name] = found
            else:
                item.obstacles[part.name] = found
    return items


def _field(question: Question, part: PartView) -> Field | str:
    """The part's field, or why a quiz system cannot mark it as the grader does."""
    form = question.form(part.name)
    if part.by_person:
        return form.noun
    key = question.key(part.name)
    if (right := quiz_field(form, key.value)) is None:
        prompt = form.prompt()
        return f"the quiz cannot read {form.noun}" + (" like this one" if prompt.table or prompt.choices else "")
    if key.entry.check:
        return "it has many right answers"
    bands = [field for field in fields_of(right) if isinstance(field, Band)]
    if any(not band.margin and not exact_decimal(band.centre) for band in bands):
        return "its exact value is no decimal"
    if other := _free_source(question, part.name):
        return f"it depends on the student's own answer to {other}"
    mistakes = []
    for mistake in key.entry.mistakes_before:
        expected = question.expected(question.explore(frozenset([mistake])), part.name)
        if expected and not question.accepts(part.name, expected.value, key):
            if slip := quiz_field(form, expected.value):
                mistakes.append((slip, to_text(question.mistake_text(mistake))))
    what = "decimal numbers" if bands[1:] else "a decimal number"  # quiz systems read nothing else
    return Field(right, mistakes, f"Type {what}, {form.tolerance}." if bands else "")


def fields_of(field: QuizField) -> list[QuizField]:
    return list(field.fields) if isinstance(field, Blanks) else [field]


def _free_source(question: Question, name: str) -> str | None:
    """An earlier part with many right answers that this one follows from."""
    for other, entry in question.solved.entries.items():
        if other == name:
            break
        if entry.check:
            expected = question.expected(question.explore(frozenset(), {other: _changed(entry.value)}), name)
            if not (expected and expected.is_key):
                return other
    return None


def _changed(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return None
    if isinstance(value, dict):
        return {label: cell + 1 for label, cell in value.items()}
    if isinstance(value, set | frozenset):
        return frozenset()
    return () if isinstance(value, list | tuple | str) else value + 1


def decimal(value: Fraction) -> str:
    """To the precision of the floats that quiz systems compare."""
    context = Context(prec=17)
    return format(context.normalize(context.divide(Decimal(value.numerator), Decimal(value.denominator))), "f")


def essay_instruction(part: PartView) -> str:
    return "" if part.by_person else escape(part.how)


def question_text(item: Item, asked: list[str], after: Callable[[PartView], str]) -> Iterator[str]:
    """The Markdown of a question that stands alone: a part may lean on the wording of any before it."""
    view = item.view
    yield view.statement
    last = max(at for at, part in enumerate(view.parts) if part.name in asked)
    context: list[str] = []
    for part in view.parts[: last + 1]:
        if part.name not in asked:
            if part.name in item.context:
                context.append(part.prompt)
            continue
        if context:
            quoted = "\n\n".join(["*Background, not to be answered here:*", *context])
            yield "\n".join(f"> {line}" for line in quoted.split("\n"))
            context = []
        ask = _above_a_table(part) if is_block(after(part)) else part.ask
        yield f"**{escape(part.name)}.** {ask}" if len(asked) > 1 else ask
        yield after(part)


def _above_a_table(part: PartView) -> str:
    """The question, without what its table of fields shows again. That table has no pictures or files."""
    if part.to_match and not any(map(REFERENCE.search, part.to_match.values())):
        return f"{part.prompt}\n{as_a_list(part.offers)}"
    return part.prompt if part.widget == "grid" else part.ask


def solutions(view: QuestionView, asked: list[str]) -> str:
    texts = []
    for part in view.parts:
        if part.name in asked:
            rubric = "\n".join(f"- {text}" for text in part.rubric.values())
            texts += [f"**{escape(part.name)}**", part.solution, part.answer, rubric]
    return "\n\n".join(filter(None, texts))


def worth(view: QuestionView, asked: list[str]) -> Fraction:
    return sum((part.points for part in view.parts if part.name in asked), Fraction(0))
