"""What every kind of answer provides: a Spec, for its keys in a part's TOML, and a Form, for its behaviour."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from enum import IntEnum
from fractions import Fraction
from random import Random
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

import msgspec

from grader.errors import GraderError, Unreadable, quote
from grader.kinds.layout import Layout
from grader.markup import escape
from grader.maths.grammar import MAX_LENGTH, check_length
from grader.maths.tolerance import DEFAULT_TOLERANCE, Tolerance

K = TypeVar("K")
V = TypeVar("V")
Check = Callable[[Any], str | None]
Widget = Literal["line", "box", "order", "ranking", "buttons", "boxes", "grid", "tree"]
SLOT = "QUIZFIELD"  # stands for a field in the text of Blanks


class Judgement(NamedTuple):
    """The share of the points that an answer earns against one key, and why, in Markdown."""

    credit: Fraction
    message: str = ""
    marked: str = ""  # the answer, with a mark on each of its pieces


class Followed(NamedTuple):
    """The judgement of an answer whose pieces may follow from one another."""

    judgement: Judgement
    wrong: int  # pieces that neither are right nor follow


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

    def check(self, is_right: bool, accepts: Callable[[V], bool]) -> None:
        """The key never picks the reading, but it may send the answer to a person. Raises Unreadable."""
        if is_right:
            for fault, left, right in self.false_steps:
                if not (accepts(left) and accepts(right)):
                    raise Unreadable(f"A step of the working is false, so a person must look: {fault}")
        elif any(map(accepts, self.rivals)):
            taken = (
                f"{quote(self.taken)} was taken as the answer, but" if self.taken else "It is not clear what is meant:"
            )
            raise Unreadable(f"{taken} there is another way to read this. {self.remedy}")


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
    )


class Evidence(IntEnum):
    """How unlikely it is that an answer has some value by chance."""

    NONE = 0
    THIN = 1  # two figures, rounded
    EXACT = 2  # just that value, but a short one
    STRONG = 3  # a fraction or a calculation that has that value, or three figures of it


class Fault(NamedTuple):
    """What is amiss with an answer, as far as that shows in the answer and the key alone."""

    name: str
    message: str  # Markdown, which gives nothing away
    detail: str = ""  # what may be said besides, where the solutions are shown
    is_habit: bool = False  # the value meant is right, and the fault is charged once in a submission
    is_arithmetic: bool = False  # the working is right


class Setting(NamedTuple):
    """What one variant adds to a part."""

    value: Any  # as the solver gave it
    options: tuple[str, ...]  # from work.part
    order: tuple[str, ...]  # of what the spec has `shuffled`
    fill: Callable[[str, str], str]  # a text and its place within the part, to Markdown in the variant's numbers


class Band(NamedTuple):
    """A field of a quiz system that takes a decimal."""

    centre: Fraction
    margin: Fraction


class Pick(NamedTuple):
    """A field of a quiz system that takes one option."""

    options: tuple[str, ...]
    right: str


class Typed(NamedTuple):
    """A field of a quiz system that takes one word."""

    right: str


class Ticks(NamedTuple):
    """A field of a quiz system that takes several options."""

    options: tuple[str, ...]
    right: frozenset[str]


class Blanks(NamedTuple):
    """Several fields for one part, which share its points."""

    text: str  # Markdown, with a SLOT for each
    fields: list[Band | Pick | Typed]

    @staticmethod
    def of(text: str, fields: Sequence["QuizField | None"]) -> "Blanks | None":
        """None unless each is a simple field."""
        simple = [field for field in fields if isinstance(field, Band | Pick | Typed)]
        return Blanks(text, simple) if len(simple) == len(fields) else None


QuizField = Band | Pick | Typed | Ticks | Blanks


class Spec(msgspec.Struct, frozen=True):
    """The keys that a kind adds to a part."""

    solver_gives_key: ClassVar[bool] = True
    by_person: ClassVar[bool] = False  # only a person can mark it, and its `solution` is the model answer
    names_key: ClassVar[str] = "options"  # the key that `names` stands for in an answer file's note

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

    def shuffled(self) -> list[str]:
        """What each variant shows in an order of its own."""
        return []

    def texts(self) -> dict[str, str]:
        """Texts that only a wrong answer brings up, by their place within the part, so that `verify` can try them."""
        return {}

    @classmethod
    def from_note(cls, note: Mapping[str, Any]) -> "Form[Any]":
        """The form that wrote this note, as far as reading goes. Raises msgspec.ValidationError."""
        keys = {cls.names_key if key == "names" else key: value for key, value in note.items()}
        return msgspec.convert(keys, cls).form()


class Form(ABC, Generic[V]):
    """What one part takes for an answer. Its values are of type V."""

    noun: ClassVar[str]  # as in "the quiz cannot read a formula"
    widget: ClassVar[Widget] = "line"
    max_length: ClassVar[int] = MAX_LENGTH
    easily_guessed: ClassVar[bool] = False  # a match with a mistake's value is weak evidence of that mistake
    key_is_an_example: ClassVar[bool] = False
    tolerance: Tolerance = Tolerance.parse(DEFAULT_TOLERANCE)

    # Setting the question

    def in_variant(self, setting: Setting) -> "Form[V]":
        return self

    def needs_its_variant(self) -> bool:
        """Whether no answer can be read until `in_variant`, or a note, has said more."""
        return False

    @abstractmethod
    def describe(self) -> str:
        """How to write the answer, in plain text."""

    def offers(self) -> Mapping[str, str]:
        """The labelled texts to list under the question, not yet filled in."""
        return {}

    def choices(self) -> list[str]:
        """What a page offers to pick, tick or put in order."""
        return []

    def table(self) -> Layout | None:
        """The cells that a page offers to fill in."""
        return None

    def clickable(self, names: Mapping[str, Any]) -> list[str]:
        """The words of the variant's data that an answer can be made from by clicking."""
        return []

    def note(self) -> dict[str, Any]:
        """What `grader check` needs in order to read an answer without the course."""
        return {}

    def quiz_field(self, value: V) -> QuizField | None:
        """The field with which a quiz system accepts `value`, if it has one."""
        return None

    # Keys

    def own_key(self) -> Any:
        """The key of a kind that needs no solver for it."""
        return None

    def key_from(self, value: Any) -> V:
        """The value for what a solver or a spec gave. Text is read as a student's would be."""
        return self.read(value) if isinstance(value, str) else self.adopt(value)

    @abstractmethod
    def adopt(self, value: Any) -> V:
        """The value for a solver's own object. Raises CourseError."""

    def release(self, value: V) -> Any:
        """`value` as a solver takes it."""
        return value

    # Reading and showing

    def read(self, text: str) -> V:
        return self.reading(text).value

    def reading(self, text: str, name: str = "") -> Reading[V]:
        """What a student typed for the part of this name. Raises Unreadable."""
        check_length(text, self.max_length)
        return self.parse(text, name)

    @abstractmethod
    def parse(self, text: str, name: str) -> Reading[V]: ...

    @abstractmethod
    def show(self, value: V) -> str:
        """Text that reads back as `value`."""

    def as_key(self, value: V) -> str:
        """The same, for a person to compare answers with."""
        return self.show(value)

    def brief(self, value: V) -> str:
        """Short text for one cell of a table, which is accepted for `value`."""
        return self.show(value)

    def summary(self, value: V) -> str:
        """What `grader check` says of `value`."""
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

    def is_precisely(self, answer: V, value: V) -> bool:
        """Whether `answer` is `value` itself, and written so that it can be no rounding of something else."""
        return False

    def apart(self, a: V, b: V) -> bool:
        """Whether no honest way to write `a`, rounding included, would pass for `b`."""
        return not self.accepts(a, b)

    def meets(self, answer: V, check: Check) -> Judgement:
        """Judge by a condition. `check` returns the complaint, if it has one."""
        complaint = check(self.release(answer))
        return RIGHT if complaint is None else wrong(complaint)

    # Explaining

    def evidence(self, answer: V, value: V) -> Evidence:
        """That `answer` came from `value`, given that it would be accepted for it."""
        return Evidence.EXACT if self.easily_guessed else Evidence.STRONG

    def evidence_for(self, answer: V, number: Fraction) -> Evidence:
        """That `answer` is this number."""
        return Evidence.NONE

    def faults(self, answer: V, key: V) -> Iterator[Fault]:
        """Those that would each account for a wrong answer, the likeliest first."""
        return iter(())

    def size(self, value: V) -> Fraction | None:
        """One number that changes when `value` does, by which slips are searched for."""
        return None

    def numbers_in(self, answer: V) -> Sequence[Fraction]:
        """Those of the student's working."""
        return ()

    def with_exact_numbers(self, answer: V, known: Collection[Fraction]) -> Iterator[V]:
        """What the working comes to, if its decimals are roundings of `known` numbers."""
        return iter(())

    # Carrying

    def can_carry(self, answer: V, key: V) -> bool:
        """Whether `answer` could have been right at all, so that later parts may go on from it."""
        return True

    def follow(self, answer: V, key: V, rerun: Callable[[V | None], V | None], carry: Fraction) -> Followed | None:
        """For a kind whose pieces follow from one another. `rerun` gives what the solver makes of some, or of none."""
        return None

    def rounded_from(self, answer: V) -> tuple[V, V]:
        """The least and the greatest value that `answer` may be a rounding of."""
        return answer, answer

    def is_empty(self, value: V) -> bool:
        return False

    def is_rounded(self, answer: V, key: V) -> bool:
        """Whether a right `answer` differs from the key enough to change later parts."""
        return False

    def is_degenerate(self, value: V, key: V) -> bool:
        """Whether `value` is one that wrong inputs give without any work."""
        return False

    def repeats(self, value: V, earlier: object) -> bool:
        """Whether `value` is just an earlier answer again."""
        return False

    # Verifying and simulating

    def key_fault(self, key: V) -> str:
        return ""

    def values_in(self, text: str, *, is_maths: bool) -> list[str]:
        """The pieces of a worked solution that may state the answer."""
        return []

    def spelt(self, value: V, rng: Random) -> str:
        """`value` as some honest student would type it."""
        return self.show(value)

    def slip(self, value: V, rng: Random) -> str:
        """A careless student's try at `value`."""
        text = self.show(value)
        digits = [at for at, character in enumerate(text) if character.isdigit() and text[at - 1] != "_"]
        if not digits:
            return text
        at = rng.choice(digits)
        return f"{text[:at]}{int(text[at]) % 9 + 1}{text[at + 1 :]}"
