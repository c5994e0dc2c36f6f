"""What a class stores. Arrivals, worksheets, rulings and acts are facts, and are only ever added."""

import hashlib
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct, field

from grader.answer_files.submission import Note
from grader.errors import Failure
from grader.kinds.status import Status
from grader.marking.result import PartResult
from grader.part_id import PartId


class Sitting(Struct, frozen=True):
    """A later one. It stays if it is taken back."""

    variant: str
    since: int  # the last collection before it was drawn
    is_own: bool = False  # the student started it, under `sittings`. Any other is a re-sit, which an instructor sets


class Student(Struct, frozen=True):
    id: str
    name: str = ""
    email: str = ""
    aliases: dict[str, str] = {}  # by system: canvas, sis, login, moodle
    former: tuple[tuple[str, str], ...] = ()  # each system and value that a later roster replaced
    folder: str = ""
    variant: str = ""  # their group's, if they are in one
    group: str = ""
    section: str = ""
    later: tuple[Sitting, ...] = field(default=(), name="resits")  # their sittings from the second on


class Key(NamedTuple):
    """Kept for explaining a regrade and for the search for copying. Marking never uses it."""

    shown: str = ""
    tolerance: str = ""
    fingerprint: str = ""


class Arrival(Struct, frozen=True, omit_defaults=True):
    """One file, or one row of a table, with all that it claims. Whose it is gets worked out from that."""

    file: str
    digest: str
    collection: int = 0
    fault: str = ""  # why it cannot be graded
    is_blank: bool = False
    answers: str = ""  # a digest of them and of the variant, without whose they are
    # Its header. In a row, `names` are the cells that say whose it is, and `email` is the one that a form vouches for.
    student: str = ""
    variant: str = ""
    assignment: str = ""
    row: int = 0
    names: tuple[str, ...] = ()
    email: str = ""
    handed_in: str = ""
    late: bool = False
    absent: tuple[str, ...] = ()  # parts for which its table has no column
    given_to: str = ""  # by a person, who thereby also said that it counts
    path: str = ""  # where that file was, however the person spelt it
    key: Literal["", "whole", "edited"] = ""  # if it is what `grader key` printed
    on_site: Literal["", "sheet", "upload", "draft"] = ""  # how it came, if the site met its student
    owner: str = ""  # as the site knew, or as a class of format 1 settled it
    notice: str = ""

    @property
    def stored_name(self) -> str:
        """For a command. Many files have one name, and that on the disk may be another by now."""
        return f"{self.file}@{self.collection}"


class Listing(Struct, frozen=True, omit_defaults=True):
    """A row of a Moodle grading worksheet."""

    participant: str
    name: str = ""
    email: str = ""
    group: str = ""
    handed_in: str = ""
    late: bool = False  # or may be, by a time that could not be read
    extension: str = ""
    is_draft: bool = False
    collection: int = 0


class Collection(NamedTuple):
    """What one command took in."""

    id: int
    at: str
    who: str
    source: str
    is_taken_back: bool


RulingKind = Literal[
    "extension", "extra_days", "received", "collected", "credit", "excused", "withdrawn", "adjustment", "resit",
    "moved", "released", "solutions", "aside", "appeal", "reply", "lms_due", "started", "minutes", "extra_time",
    "late_days", "check", "reopened",
]  # fmt: skip
EVERYONE = ""  # in place of a student's id
TEST_STUDENT = "test student"  # the value of a withdrawal that leaves the site open to them
ON_TIME, AS_LISTED = "on-time", "as-listed"  # in place of a time of handing in


class Ruling(NamedTuple):
    """A person's word on a student. The latest of each kind and subject holds, and an empty value takes it back.

    The subject of `received` and `aside` is a digest; of `collected`, a collection; of `credit`, a part; of
    `adjustment`, its reason; of `resit`, the sitting's number; of `solutions`, a variant; of `lms_due`, the LMS's
    course; of `appeal` and `reply`, a variant and a part; and of `check`, a part and the check's number.
    """

    student: str
    kind: RulingKind
    subject: str
    value: str
    reason: str = ""
    who: str = ""
    id: int = 0


class Disclosure(Struct, frozen=True):
    """The value of a `solutions` ruling: when they, or on the site any marks, first went out to the student."""

    at: str
    collection: int  # the last before that
    has_solutions: bool = True


class Upgrade(Struct, frozen=True):
    """The last facts that a class had in format 2. What was final on those alone raises none of the newer doubts."""

    collection: int = 0
    act: int = 0
    unreadable: frozenset[tuple[str, str]] = frozenset()  # the answers that were, by file digest and part


class Resit(Struct, frozen=True):
    """The value of a `resit` ruling."""

    counts: Literal["best", "latest"] = "best"
    cap: Fraction | None = None  # a share of the assignment's points
    due: str = ""


class Check(Struct, frozen=True, omit_defaults=True):
    """The value of a `check` ruling: what was checked, and all that the student was told of it. Texts are Markdown."""

    answers: dict[str, str]  # its own, and the earlier ones of its exercise, from which it may be carried
    status: Status
    score: Fraction  # before what checks cost
    marked: str = ""  # the answer with a mark on each piece, if it has pieces
    feedback: str = ""
    hint: str = ""


class Decision(Struct, frozen=True, omit_defaults=True):
    """Rubric `items`, or an outright `share` of the points, or what an unreadable answer `meant`."""

    items: tuple[str, ...] = ()
    share: Fraction | None = None
    meant: str = ""
    comment: str = ""


Layer = Literal["mark", "override", "rubric"]


class Act(NamedTuple):
    """One decision by one person. No `decision` takes the earlier one back."""

    id: int = 0
    layer: Layer = "mark"
    part: PartId = PartId()
    decision: Decision | None = None
    who: str = ""
    at: str = ""
    is_shared: bool = False  # it is for everyone who writes the same


class AnswerRef(NamedTuple):
    """What an act is about: one student's answer, by its `answer_key`; or, for nobody in particular, a rubric item."""

    student: str
    key: str


def answer_key(answer: str, student: str = "") -> str:
    """Names an answer: everyone's with that text or, with `student`, only theirs."""
    return hashlib.sha256(f"{student}\0{' '.join(answer.split())}".encode()).hexdigest()[:24]


class Basis(NamedTuple):
    """What automatic marks were made from."""

    course: str  # empty if a solver or the grader failed
    engine: str
    readings: str  # the acts by which markers said what an answer meant


class Marks(NamedTuple):
    """The grader's own, for one file."""

    parts: tuple[PartResult, ...]
    notes: tuple[Note, ...]
    failure: Failure | None = None


class Announced(NamedTuple):
    """What was last announced and written for a student."""

    score: Fraction | None
    penalty: Fraction
    report: str  # a digest of all that the report depends on


class Event(NamedTuple):
    at: str
    who: str
    student: str
    text: str
