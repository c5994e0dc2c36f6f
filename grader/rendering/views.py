"""A variant as templates see it: plain records, made once. Texts are Markdown unless a field says otherwise."""

import json
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TypeVar

from markupsafe import Markup
from msgspec import Struct

from grader.courses.question import Question
from grader.courses.variant import Variant
from grader.edition import FIRST_EDITION
from grader.errors import CourseError
from grader.kinds.base import Prompt, Widget
from grader.kinds.cell_layout import Layout, as_markdown
from grader.markup import escape, is_block, to_html, to_text
from grader.part_id import PartId
from grader.rendering.assets import Assets, check_links, with_references
from grader.rendering.figures import draw_figure, named_figures

T = TypeVar("T")


class PartView(Struct, frozen=True):
    id: PartId
    points: Fraction
    kind: str  # to show, not to test: what a page needs to know of it is in the next two fields
    by_person: bool  # only a person can mark it
    widget: Widget  # how the answer is entered
    prompt: str  # the question alone
    offers: dict[str, str]  # the steps or described options, by label
    ask: str  # the question with its offers, or its empty grid
    tokens: list[str]  # words to make the answer from, by clicking
    how: str  # how to write the answer, in plain text
    form_note: str  # what `grader check` needs in order to read the answer without the course
    number: str  # as people count parts: 1(a)
    choices: list[str]  # to pick, tick or put in order
    table: Layout | None  # cells to fill in
    is_bonus: bool = False  # its points add to the score, and not to what that is out of
    to_match: dict[str, str] = {}  # the items that are each to be given one of the offers, by label
    menu: dict[str, str] = {}  # the offers as a drop-down shows them, in plain text
    # A report holds the rest only as far as its level of feedback allows.
    hint: str = ""
    solution: str = ""
    drawing: str = ""  # the picture's HTML
    rubric: dict[str, str] = {}
    typed_key: str = ""
    lead: str = ""  # what to call `value`
    value: str = ""  # the key, typeset

    @property
    def name(self) -> str:
        return self.id.name

    @property
    def key(self) -> str:
        """A full-marks answer, as it would be typed."""
        return to_text(self.solution) if self.by_person else self.typed_key

    @property
    def answer(self) -> str:
        """The line that ends a worked solution."""
        gap = "\n\n" if is_block(self.value) else "\\\n" if "\n" in self.value else " "
        return self.value and f"**{self.lead}:**{gap}{self.value}"

    @property
    def figure(self) -> Markup:
        return Markup(self.drawing)


class QuestionView(Struct, frozen=True):
    name: str
    title: str
    source: str
    statement: str
    parts: list[PartView]


class VariantView(Struct, frozen=True):
    """A text that cannot be made is left empty, so that a report can still show the marks."""

    name: str
    questions: list[QuestionView]
    html: dict[str, str]  # of the texts, by their Markdown
    sheet_faults: list[str]  # why a question or a key could not be made
    solution_faults: list[str]  # the same for hints, solutions, rubrics and pictures
    assets: Assets = {}  # the pictures and files that the texts refer to

    def whole(self, *, with_solutions: bool = False) -> "VariantView":
        """Raises CourseError if a text is missing."""
        for fault in self.sheet_faults + (self.solution_faults if with_solutions else []):
            raise CourseError(fault)
        return self

    def part(self, part: PartId) -> tuple[QuestionView, PartView]:
        return next((question, view) for question in self.questions for view in question.parts if view.id == part)


def view_of(variant: Variant) -> VariantView:
    view = VariantView(variant.name, [], {}, [], [])
    for name, question in variant.questions.items():
        sheet, spec = _Writer(question, view, view.sheet_faults, {}), question.spec
        sheet.figures = sheet.attempt("figures", partial(named_figures, question, variant.assignment.course), {})
        statement = sheet.text("statement", spec.statement)
        solutions = sheet.noting(view.solution_faults)
        parts = [_part(variant, part, sheet, solutions) for part in variant.parts(name)]
        view.questions.append(QuestionView(name, spec.title, spec.source, statement, parts))
    return view


class _Writer:
    """Makes a question's texts, keeps their HTML, and notes each fault with its place."""

    def __init__(self, question: Question, view: VariantView, faults: list[str], figures: dict[str, bytes]) -> None:
        self.question, self.figures, self._view, self._faults = question, figures, view, faults

    def noting(self, faults: list[str]) -> "_Writer":
        return _Writer(self.question, self._view, faults, self.figures)

    def attempt(self, place: str, make: Callable[[], T], otherwise: T) -> T:
        try:
            with self.question.exercise.reading(place):
                return make()
        except CourseError as error:
            self._faults.append(str(error))
            return otherwise

    def markdown(self, place: str, make: Callable[[], str]) -> str:
        def rendered() -> str:
            text = with_references(make(), self.question, self.figures, self._view.assets)
            self._view.html[text] = to_html(text)
            self.attempt(place, partial(check_links, text), None)  # a report still shows the words
            return text

        return self.attempt(place, rendered, "")

    def text(self, place: str, source: str) -> str:
        return self.markdown(place, lambda: self.question.text(source, place))

    def field(self, name: str, field: str) -> str:
        return self.markdown(f"parts.{name}.{field}", lambda: self.question.part_text(name, field))


def _part(variant: Variant, part: PartId, sheet: _Writer, solutions: _Writer) -> PartView:
    question, name, place = sheet.question, part.name, f"parts.{part.name}"
    spec = question.spec.parts[name]
    form = sheet.attempt(place, lambda: question.form(name), None)
    key = sheet.attempt(place, lambda: question.key(name), None) if form and not spec.own.by_person else None
    ask = sheet.field(name, "ask")
    prompt = form.prompt() if form else Prompt("")
    offers = {label: sheet.text(place, text) for label, text in prompt.offers.items()}
    to_match = {label: sheet.text(place, text) for label, text in prompt.to_match.items()}
    listed = f"{as_a_list(to_match)}\n\nOptions:\n{as_a_list(offers)}" if to_match else as_a_list(offers)
    if form and prompt.table and form.widget == "grid":
        listed = "\n" + as_markdown(prompt.table, {})
    note = {field: value for field, value in prompt.note.items() if value}
    if question.edition > FIRST_EDITION:  # on every part, since any of a file's other comments may be deleted
        note = {"edition": question.edition, **note}
    figure = partial(draw_figure, question, spec.figure, f"{place}.figure", variant.assignment.course)
    return PartView(
        id=part,
        points=variant.assignment.points[part],
        kind=spec.kind,
        by_person=spec.own.by_person,
        widget=form.widget if form else "line",
        prompt=ask,
        offers=offers,
        ask=sheet.markdown(f"{place}.ask", lambda: f"{ask}\n{listed}") if listed else ask,
        tokens=solutions.attempt(f"{place}.tokens", partial(_clickable, question, prompt.tokens), []),
        how=prompt.how,
        form_note=f"{spec.kind} {json.dumps(note, ensure_ascii=False)}" if note else spec.kind,
        number=variant.assignment.numbers[part],
        choices=list(prompt.choices),
        table=prompt.table,
        is_bonus=part in variant.assignment.bonus,
        to_match=to_match,
        menu=dict(prompt.menu),
        hint=solutions.field(name, "hint"),
        solution=solutions.field(name, "solution"),
        drawing=str(solutions.attempt(place, figure, Markup())),
        rubric={item: solutions.text(f"{place}.rubric", line.text) or item for item, line in spec.rubric.items()},
        typed_key=form.as_key(key.value) if form and key else "",
        lead="One right answer" if form and key and (form.key_is_an_example or key.entry.check) else "Answer",
        value=solutions.markdown(place, lambda: form.typeset(key.value)) if form and key else "",
    )


def as_a_list(texts: dict[str, str]) -> str:
    """In Markdown, each with its label. It starts on a new line."""
    return "".join(f"\n- **{escape(label)}**: {text}" for label, text in texts.items())


def _clickable(question: Question, tokens: str) -> list[str]:
    if tokens and tokens not in question.names:
        raise CourseError(f"the data has no “{tokens}”. Name the list of words.")
    return list(map(str, question.names[tokens])) if tokens else []
