"""One request: who makes it, and of which class."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flask import Response, abort, redirect, request
from werkzeug import Response as AnyResponse

from grader.classes.classroom import Classroom
from grader.classes.service import Actor, Role
from grader.classes.store.facts import Student
from grader.rendering.environment import page
from grader.web.limits import Limits
from grader.web.site import Served, Site
from grader.web.store.accounts import Account, Accounts

Page = str | tuple[str, int] | Response | AnyResponse | dict[str, Any]


@dataclass
class Visit:
    site: Site
    account: Account
    token: str
    accounts: Accounts | None  # there are none under `grader review`
    limits: Limits
    url: str  # of the site, in public
    slug: str = ""
    as_student: str = ""  # the folder of the student whose pages an instructor is looking at

    @property
    def served(self) -> Served:
        return self.site.classes.get(self.slug) or abort(404, "There is no such homework.")

    @property
    def base(self) -> str:
        """Of the class's pages."""
        return request.script_root + self.served.base

    def own_base(self, served: Served | None = None) -> str:
        """Of a student's pages in that class."""
        base = request.script_root + (served or self.served).base
        return f"{base}/as/{self.as_student}" if self.as_student else base

    def go_to(self, path: str) -> AnyResponse:
        return redirect(self.base + path, 303)

    def staff_actor(self, seen: int | None = None) -> Actor:
        sections = frozenset(name.casefold() for name in self.account.sections)
        return Actor(self.account.name, self.account.role, seen, sections)

    def student_in(self, room: Classroom, served: Served) -> Student | None:
        """The one whose pages these are, if they are in that class."""
        roster = room.roster
        if self.as_student:
            student = next((each for each in roster.students if each.folder == self.as_student), None)
        else:
            person = self.site.person(self.account.name)
            record = person.records.get(served.name) if person else None
            student = roster.by_id.get(record.id) if record else None
        return student if student and roster.may_use_the_site(student) else None

    def student(self, room: Classroom) -> Student:
        return self.student_in(room, self.served) or abort(404, "There is no such homework.")

    def student_actor(self, room: Classroom) -> Actor:
        return Actor(self.student(room).id, Role.STUDENT)

    def context(self) -> dict[str, Any]:
        """What every page may use."""
        person = self.site.person(self.account.name) if self.account.role is Role.STUDENT else None
        is_instructor = self.account.role is Role.INSTRUCTOR
        return {
            "root": request.script_root,
            "token": self.token,
            "who": (person and person.student.name) or self.account.name,
            "is_instructor": is_instructor,
            "is_term": self.site.term is not None,
            "has_links": self.accounts is not None,
            "lms_waiting": self.site.lms.waiting() if is_instructor and self.accounts and self.site.has_lms else 0,
            "is_looking_on": bool(self.as_student),
            "error": "",
        }

    def page(self, course: Path | None, template: str, /, **context: Any) -> str:
        return page(course, template, **(self.context() | context))


def number_in(field: str) -> int:
    if not (text := request.form.get(field, "")).isdecimal() or not text.isascii() or len(text) > 12:
        abort(400, "This form does not say what it saw. Load the page again.")
    return int(text)
