"""A variant as templates see it. Texts are Markdown, and each is made only when a template asks for it."""

import json
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial

from markupsafe import Markup

from grader.courses.question import Question
from grader.courses.variant import Variant
from grader.errors import CourseError
from grader.kinds import KINDS
from grader.kinds.base import Form
from grader.markup import escape, to_html, to_text
from grader.rendering.figures import draw_figure

_READING_FIELDS = ("names", "members", "unit", "log_base", "count", "optional")


class QuestionView:
    """With `forgiving`, a text that cannot be made is left out: a report still shows the marks."""

    def __init__(self, variant: Variant, name: str, forgiving: bool) -> None:
        self.question: Question = variant._questions[name]
        self.name, self.title, self.source = name, self.question.spec.title, self.question.spec.source
        self.course, self.forgiving = variant._assignment._course, forgiving
        points = variant._assignment._points
        self.parts = [PartView(self, part, points[f"{name}.{part}"]) for part in variant._parts(name)]

    def guarded(self, place: str, make: Callable[[], str]) -> str:
        try:
            with self.question.exercise.reading(place):
                text = make()
                to_html(text)  # so that bad LaTeX is reported with its place; the HTML is cached
                return text
        except CourseError:
            if self.forgiving:
                return ""
            raise

    @cached_property
    def statement(self) -> str:
        return self.guarded("statement", lambda: self.question.text(self.question.spec.statement, "statement"))


class PartView:
    def __init__(self, owner: QuestionView, name: str, points: Fraction) -> None:
        self._owner, self._question, self._spec = owner, owner.question, owner.question.spec.parts[name]
        self.name, self.id, self.points, self.kind = name, f"{owner.name}.{name}", points, self._spec.kind

    def _text(self, field: str) -> str:
        return self._owner.guarded(f"parts.{self.name}.{field}", lambda: self._question.part_text(self.name, field))

    @cached_property
    def ask(self) -> str:
        """The question, with the steps or described options on offer."""
        return self._owner.guarded(f"parts.{self.name}.ask", self._ask)

    def _ask(self) -> str:
        listed = "".join(f"\n- **{escape(label)}**: {text}" for label, text in self.offers.items())
        return self.prompt + (f"\n{listed}" if listed else "")

    @property
    def prompt(self) -> str:
        return self._question.part_text(self.name, "ask")

    @cached_property
    def offers(self) -> dict[str, str]:
        spec, place = self._spec, f"parts.{self.name}"
        texts = spec.options if isinstance(spec.options, dict) else {}
        if spec.steps:
            texts = {label: spec.steps[step].text for step, label in self._question.labels(self.name).items()}
        return {label: self._question.text(text, place) for label, text in texts.items()}

    @property
    def tokens(self) -> list[str]:
        """The words that a span part's positions count, for choosing spans by clicking."""
        if self._spec.tokens and self._spec.tokens not in self._question._names:
            with self._question.exercise.reading(f"parts.{self.name}.tokens"):
                raise CourseError(f"the data has no “{self._spec.tokens}”. Name the list of words.")
        return list(map(str, self._question._names.get(self._spec.tokens, ())))

    @property
    def hint(self) -> str:
        return self._text("hint")

    @cached_property
    def solution(self) -> str:
        return self._text("solution")

    @property
    def rubric(self) -> dict[str, str]:
        place = f"parts.{self.name}.rubric"
        texts = {name: partial(self._question.text, item.text, place) for name, item in self._spec.rubric.items()}
        return {name: self._owner.guarded(place, text) or self._spec.rubric[name].text for name, text in texts.items()}

    @property
    def form(self) -> Form:
        return self._question.form(self.name)

    @property
    def how(self) -> str:
        """How to write the answer, in plain text."""
        return KINDS[self.kind].describe(self.form)

    @property
    def form_note(self) -> str:
        """What `grader check` needs in order to read this part's answer without the course."""
        fields = {field: value for field in _READING_FIELDS if (value := getattr(self.form, field))}
        return f"{self.kind} {json.dumps(fields, ensure_ascii=False) if fields else ''}".rstrip()

    @property
    def key(self) -> str:
        """A full-marks answer, as it would be typed."""
        if self.kind == "prose":
            return to_text(self.solution)
        return KINDS[self.kind].show(self._question.key(self.name).value)

    @property
    def lead(self) -> str:
        """What to call the value that ends a worked solution."""
        return "One right answer" if self.kind == "proof" or self._question.key(self.name).entry.check else "Answer"

    @cached_property
    def value(self) -> str:
        """The key, typeset."""

        def typeset() -> str:
            return KINDS[self.kind].typeset(self._question.key(self.name).value, self.form)

        return "" if self.kind == "prose" else self._owner.guarded(f"parts.{self.name}", typeset)

    @property
    def answer(self) -> str:
        """The line that ends a worked solution."""
        return self.value and f"**{self.lead}:**" + ("\\\n" if "\n" in self.value else " ") + self.value

    @property
    def figure(self) -> Markup:
        try:
            return draw_figure(self._question, self.name, self._owner.course)
        except CourseError:
            if self._owner.forgiving:
                return Markup()
            raise


def views(variant: Variant, *, forgiving: bool = False) -> list[QuestionView]:
    return [QuestionView(variant, name, forgiving) for name in variant._questions]
