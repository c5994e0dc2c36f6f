"""What every kind of answer provides: a Spec, for its keys in a part's TOML, and a Form, for its behaviour."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from types import MappingProxyType
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

import msgspec

from grader.edition import EDITION, FIRST_EDITION
from grader.errors import GraderError, Unreadable, quote
from grader.kinds.cell_layout import Layout
from grader.markup import escape
from grader.maths.grammar import MAX_LENGTH, check_length
from grader.maths.tolerance import TWO_FIGURES, Tolerance
from grader.reading.disowning import check_not_disowned
from grader.reading.question_words import A_KEY, NO_QUESTION, QuestionWords

K = TypeVar("K")
V = TypeVar("V")
Check = Callable[[Any], str | None]
Widget = Literal["line", "box", "order", "ranking", "buttons", "boxes", "menus", "grid", "tree"]
_PERCENT_SIGN = re.compile(r"(?<=\d) ?(?:\\?%|per ?cent\b)")


class Judgement(NamedTuple):
    """The share of the points that an answer earns against one key, and why, in Markdown."""

    credit: Fraction
    message: str = ""
    marked: str = ""  # the answer, with a mark on each of its pieces
    marks_spell_key: bool = False  # for this answer, though not for every one


RIGHT = Judgement(Fraction(1))


def wrong(message: str = "") -> Judgement:
    return Judgement(Fraction(0), message)


class Reading(NamedTuple, Generic[V]):
    """What was made of a student's text, without the key."""

    value: V
    taken: str = ""  # the words that were taken as the answer, if that is not all of them
    line: int = 0  # where those stand, from 0
    working: tuple[str, ...] = ()  # each value that the text holds
    note: str = ""  # on a step that is loose in a known way
    false_steps: tuple[tuple[str, V, V], ...] = ()  # each with its two sides
    rivals: tuple[V, ...] = ()  # what else the student may have meant
    remedy: str = "Put “Answer:” before the value that counts."  # for those
    unrounded: V | None = None  # what the value is a rough rounding of, as 0.5 is of 5/11
    is_by_piece: bool = False  # each rival and false step matters to the share of a partly right answer too

    def check(self, is_right: bool, accepts: Callable[[V], bool]) -> None:
        """The key never picks the reading, but it may send the answer to a person. Raises Unreadable."""
        if is_right:
            if self.unrounded is not None and not accepts(self.unrounded):
                raise Unreadable(
                    f"The working comes to {quote(self.taken)} only by rounding, so the grader gives no mark."
                )
            for fault, left, right in self.false_steps:
                if not (accepts(left) and accepts(right)):
                    raise _false_step(fault)
        elif any(map(accepts, self.rivals)):
            raise self._another_reading()

    def check_pieces(self, earned: Fraction, credit: Callable[[V], Fraction]) -> None:
        """The same, for an answer that has `earned` less than all: one wrong piece settles no doubt about another."""
        if not self.is_by_piece:
            return
        if any(credit(rival) > earned for rival in self.rivals):
            raise self._another_reading()
        for fault, left, right in self.false_steps:
            if min(credit(left), credit(right)) < credit(self.value):
                raise _false_step(fault)

    def _another_reading(self) -> Unreadable:
        taken = f"{quote(self.taken)} was taken as the answer, but" if self.taken else "It is not clear what is meant:"
        return Unreadable(f"{taken} there is another way to read this. {self.remedy}")


def _false_step(fault: str) -> Unreadable:
    return Unreadable(f"A step of the working is false, so the grader gives no mark: {fault}")


def reading_of_cells(cells: dict[K, V], readings: Mapping[K, Reading[V]]) -> Reading[dict[K, V]]:
    """A doubt about one cell is a doubt about the whole."""
    return Reading(
        cells,
        false_steps=tuple(
            (fault, cells | {place: left}, cells | {place: right})
            for place, reading in readings.items()
            for fault, left, right in reading.false_steps
        ),
        rivals=tuple(cells | {place: rival} for place, reading in readings.items() for rival in reading.rivals),
        is_by_piece=True,
    )


class Setting(NamedTuple):
    """What one variant adds to a part."""

    value: Any  # as the solver gave it
    options: tuple[str, ...]  # from work.part
    order: tuple[str, ...]  # of what the spec has `shuffled`, or of the solver's options if it `shuffles_options`
    fill: Callable[[str, str], str]  # a text and its place within the part, to Markdown in the variant's numbers
    edition: int = EDITION  # of the rules by which the variant's sheet was written
    labelling: Mapping[str, str] = {}  # the spec's, when the variant was drawn


class Prompt(NamedTuple):
    """How a sheet asks for the answer."""

    how: str  # to write it, in plain text
    offers: Mapping[str, str] = MappingProxyType({})  # the labelled texts to list under the question, not yet filled in
    choices: Sequence[str] = ()  # what a page offers to pick, tick or put in order
    table: Layout | None = None  # the cells that a page offers to fill in
    tokens: str = ""  # the name, in the data, of the words that an answer can be made from by clicking
    note: Mapping[str, Any] = MappingProxyType({})  # what `grader check` needs to read an answer without the course
    needs_its_variant: bool = False  # no answer can be read until `in_variant`, or a note, has said more
    to_match: Mapping[str, str] = MappingProxyType({})  # labelled texts, each to be given one of the offers
    menu: Mapping[str, str] = MappingProxyType({})  # the offers as a drop-down shows them, in plain text


class Spec(msgspec.Struct, frozen=True):
    """The keys that a kind adds to a part."""

    solver_gives_key: ClassVar[bool] = True
    by_person: ClassVar[bool] = False  # only a person can mark it, and its `solution` is the model answer
    names_key: ClassVar[str] = "options"  # the key that `names` stands for in an answer file's note
    since_edition: ClassVar[int] = FIRST_EDITION  # no sheet of an earlier one had this kind

    def form(self) -> "Form[Any]":
        """What the part takes, as far as that is the same in every variant."""
        raise NotImplementedError

    def check(self) -> None:
        """Raises GraderError if the keys do not make sense."""

    def as_answer(self, value: Any, options: tuple[str, ...]) -> Any:
        """A solver's key in the shape that a student's answer has, so that `work.part` returns just one."""
        return value

    def read_back(self, value: Any, options: tuple[str, ...]) -> Any:
        """For `as_answer`. A key that is faulty stays as it is: its fault is reported with its place later."""
        try:
            form = self.form().in_variant(Setting(value, options, (), lambda text, place: ""))
            return form.release(form.key_from(value))
        except GraderError:
            return value

    def in_edition(self, edition: int) -> Self:
        """As sheets of that edition ask it. On the first, a part without a `tolerance` has two figures for any key."""
        if edition == FIRST_EDITION and getattr(self, "tolerance", None) == "":
            return msgspec.structs.replace(self, tolerance="2sf")
        return self

    def shuffled(self) -> list[str]:
        """What each variant shows in an order of its own."""
        return []

    def labelling(self) -> list[tuple[str, str]]:
        """What the sheet's numbers and letters follow from. A variant keeps it, so that an edit cannot move them."""
        return []

    def shuffles_options(self) -> bool:
        """Whether each variant shows the options that the solver passes in an order of its own."""
        return False

    def texts(self) -> dict[str, str]:
        """Texts that only a wrong answer brings up, by their place within the part, so that `verify` can try them."""
        return {}

    @classmethod
    def from_note(cls, note: Mapping[str, Any]) -> "Form[Any]":
        """The form that wrote this note, as far as reading goes. Raises msgspec.ValidationError."""
        keys = {cls.names_key if key == "names" else key: value for key, value in note.items()}
        return msgspec.convert(keys, cls).form()


class Form(ABC, Generic[V]):
    """What one part takes for an answer. Its values are of type V.

    A form may also inherit Diagnosis, Carrying, QuizExport, Verifying and Simulation, each from a module beside this.
    """

    noun: ClassVar[str]  # as in "the quiz cannot read a formula"
    widget: ClassVar[Widget] = "line"
    max_length: ClassVar[int] = MAX_LENGTH
    easily_guessed: ClassVar[bool] = False  # a match with a mistake's value is weak evidence of that mistake
    is_lettered: ClassVar[bool] = False  # what a letter stands for depends on the variant's order
    takes_any_words: ClassVar[bool] = False  # so none of them is a remark on the answer
    key_is_an_example: bool = False
    tolerance: Tolerance = TWO_FIGURES

    # Setting the question

    def in_variant(self, setting: Setting) -> "Form[V]":
        return self

    @abstractmethod
    def prompt(self) -> Prompt: ...

    def key_from(self, value: Any) -> V:
        """The value for what a solver or a spec gave."""
        return self.read(value, A_KEY).value if isinstance(value, str) else self.adopt(value)

    @abstractmethod
    def adopt(self, value: Any) -> V:
        """The value for a solver's own object. Raises CourseError."""

    def release(self, value: V) -> Any:
        """`value` as a solver takes it."""
        return value

    # Reading and showing

    def read(self, text: str, question: QuestionWords = NO_QUESTION) -> Reading[V]:
        """What a student typed. Raises Unreadable."""
        check_length(text, self.max_length)
        if self.takes_any_words:
            return self.parse(text, question)
        check_not_disowned(text, question)
        reading = self.parse(text, question)
        if _PERCENT_SIGN.search(text) and question.asks_for_percent:
            # 62.5% is 0.625, but a part without `unit = "%"` may have 62.5 as its key.
            with suppress(Unreadable):
                rival = self.parse(_PERCENT_SIGN.sub("", text), question).value
                has_other_results = reading.taken and reading.rivals
                remedy = reading.remedy if has_other_results else "The question may want no % sign."
                return reading._replace(rivals=(*reading.rivals, rival), remedy=remedy)
        return reading

    @abstractmethod
    def parse(self, text: str, question: QuestionWords) -> Reading[V]: ...

    @abstractmethod
    def show(self, value: V) -> str:
        """Text that reads back as `value`."""

    def as_key(self, value: V) -> str:
        """The same, for a person to compare answers with."""
        return self.show(value)

    def typeset(self, value: V) -> str:
        """`value` in Markdown."""
        return escape(self.show(value)).replace("\n", "\\\n")

    def fingerprint(self, value: V) -> str:
        """Text that a key shares with the usual ways to copy it."""
        return self.show(value)

    # Judging

    @abstractmethod
    def judge(self, answer: V, key: V) -> Judgement:
        """Raises Unreadable if only a person can tell."""

    def accepts(self, answer: V, key: V) -> bool:
        return self.judge(answer, key).credit == 1

    def meets(self, answer: V, check: Check) -> Judgement:
        """Judge by a condition. `check` returns the complaint, if it has one."""
        complaint = check(self.release(answer))
        return RIGHT if complaint is None else wrong(complaint)
