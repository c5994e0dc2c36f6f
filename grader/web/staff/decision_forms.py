"""Which function of the service each form of the Decisions page calls."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from grader.classes import service
from grader.classes.classroom import Classroom
from grader.classes.service import Actor, Done, ResitTerms


class Fields(NamedTuple):
    student: str = ""
    value: str = ""
    reason: str = ""
    subject: str = ""
    counts: str = ""
    cap: str = ""
    due: str = ""
    another: str = ""

    @property
    def terms(self) -> ResitTerms:
        return ResitTerms(self.counts, self.cap, self.due, bool(self.another))

    @property
    def students(self) -> list[str]:
        return [self.student] if self.student else []

    @property
    def number(self) -> int:
        """Of a collection."""
        return int(self.subject) if self.subject.isdecimal() and len(self.subject) < 12 else 0

    @staticmethod
    def of(form: Mapping[str, str]) -> "Fields":
        return Fields(**{name: form.get(name, "").strip() for name in Fields.__annotations__})


Form = Callable[[Classroom, Actor, Fields], Done]

# By the kind of ruling that each makes.
MAKING: dict[str, Form] = {
    "credit": lambda room, who, f: service.credit(room, who, f.value, f.reason),
    "excused": lambda room, who, f: service.excuse(room, who, [f.student], f.reason),
    "withdrawn": lambda room, who, f: service.withdraw(room, who, [f.student], f.reason),
    "adjustment": lambda room, who, f: service.adjust(room, who, f.student, f.value, f.reason),
    "extension": lambda room, who, f: service.extend(room, who, f.student, f.value, f.reason),
    "extensions": lambda room, who, f: service.extend_from_table(room, who, f.value.encode(), f.reason),
    "minutes": lambda room, who, f: service.add_time(room, who, f.students, f.value, f.reason),
    "marks": lambda room, who, f: service.marks_from_table(room, who, f.value.encode(), f.reason),
    "resit": lambda room, who, f: service.resit(room, who, [f.student], f.terms, f.reason),
    "received": lambda room, who, f: service.received(room, who, f.student, f.value, f.subject or None),
    "group": lambda room, who, f: service.regroup(room, who, f.student, f.value, f.reason),
    "released": lambda room, who, f: service.release(room, who, f.students, force=bool(f.value)),
    "held": lambda room, who, f: service.hold(room, who, f.students),
}
TAKING_BACK: dict[str, Form] = {
    "credit": lambda room, who, f: service.credit(room, who, f.subject, take_back=True),
    "excused": lambda room, who, f: service.excuse(room, who, [f.student], take_back=True),
    "withdrawn": lambda room, who, f: service.withdraw(room, who, [f.student], take_back=True),
    "adjustment": lambda room, who, f: service.adjust(room, who, f.student, "none", subject=f.subject),
    "extension": lambda room, who, f: service.extend(room, who, f.student, "none"),
    "received": lambda room, who, f: service.received(room, who, f.student, "none", f.subject),
    "minutes": lambda room, who, f: service.take_back_time(room, who, f.student, "minutes"),
    "reopened": lambda room, who, f: service.take_back_time(room, who, f.student, "reopened"),
    "collected": lambda room, who, f: service.received_together(room, who, f.number, "none"),
    "resit": lambda room, who, f: service.take_back_resit(room, who, [f.student], sitting=f.subject),
    "released": lambda room, who, f: service.hold(room, who, f.students, take_back=True),
}
