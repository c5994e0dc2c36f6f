"""A person, as a launch or a roster describes them."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from grader.files import on_one_line
from grader.integrations.lti import names

Part = Literal["instructor", "assistant", "student", "test student", "some staff", "other"]


class User(Struct, frozen=True):
    id: str  # the LMS's. With the issuer, it says who they are. Empty in an anonymous launch
    part: Part
    name: str = ""
    email: str = ""
    school_id: str = ""

    @property
    def is_staff(self) -> bool:
        return self.part in ("instructor", "assistant")

    @property
    def is_nameless(self) -> bool:
        return not (self.name or self.email or self.school_id)


class Described(Struct, kw_only=True):
    """The fields that a launch and a roster share."""

    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None

    def user(self, id: str, roles: Collection[str], school_id: str | None) -> User:
        name = self.name or f"{self.given_name or ''} {self.family_name or ''}"
        return User(id, part_in(roles), tidy(name), tidy(self.email), tidy(school_id))


def tidy(text: object) -> str:
    """An LMS sends a variable that it cannot fill as its `$name`."""
    line = on_one_line(str(text or "")[:250])
    return "" if line.startswith("$") else line


def part_in(roles: Collection[str]) -> Part:
    """Only a role in this course makes staff, and Canvas calls its assistants instructors too."""
    if names.TEST_USER in roles:
        return "test student"
    if any(role.startswith(names.ASSISTANT) for role in roles):
        return "assistant"
    if names.INSTRUCTOR in roles or names.ADMINISTRATOR in roles:
        return "instructor"
    if "Instructor" in roles:  # Moodle's roster has short names, which do not say of what
        return "some staff"
    return "student" if names.LEARNER in roles or "Learner" in roles else "other"
