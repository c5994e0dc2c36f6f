"""Which student an LMS's user is. Only an id or an address decides that, and a name can only raise a doubt."""

from typing import NamedTuple

from grader.classes.roster.lookup import lookup_of
from grader.classes.roster.matching import Doubtful, match, name_words, names_agree
from grader.classes.store.facts import Student
from grader.integrations.lti.registration import short_id
from grader.integrations.lti.users import User
from grader.web.site import Site
from grader.web.store.lms import Course

_MOST_SUGGESTED = 5


class Doubt(NamedTuple):
    why: str
    may_be: tuple[str, ...] = ()


NAMELESS = Doubt("The LMS gives neither their name nor their address.")


def privacy_advice(course: Course | None) -> str:
    canvas = "In Canvas, set the developer key's Privacy Level to Public."
    moodle = "In Moodle, under the tool's Privacy, share the launcher's name and email Always."
    advice = {"canvas": canvas, "moodle": moodle}.get(course.family if course else "")
    return advice or f"Let the tool have users' names and addresses. {canvas} {moodle}"


def known_student(site: Site, course: Course, user: str) -> Student | None:
    """Without going over the class. None if it takes a Matcher to say."""
    kept = site.lms.students(course.issuer).get(user)
    person = site.person(kept.id) if kept else None
    if kept and person and (person.student.name, person.student.email) == (kept.name, kept.email):
        return person.student
    return None


class Matcher:
    """Use one within a transaction of the site's LMS store, so that no two users get one student."""

    def __init__(self, site: Site, course: Course) -> None:
        self._course, self._kept = course, site.lms.students(course.issuer)
        self._unmatched = site.lms.unmatched(course.issuer).all()
        self.everyone = {id: person.student for id, person in site.read_people().items()}
        self._lookup = lookup_of(self.everyone.values())
        self._students: dict[str, Student] = {}  # by user
        for user, kept in self._kept.all().items():
            if student := self._as_now(kept):
                self._students[user] = self.everyone[student.id] = student
                if student != kept:
                    self._kept.put(user, student)
            else:
                self._kept.remove(user)
        taken = {student.id for student in self._students.values()}
        self.free = {id: student for id, student in self.everyone.items() if id not in taken}
        self._words = {id: name_words(student) for id, student in self.free.items()}
        self._lookup = lookup_of(self.everyone.values())
        self._added: set[str] = set()  # the ids and addresses that the lookup does not have

    def _as_now(self, kept: Student) -> Student | None:
        """None if a later roster has given their id to someone else."""
        try:
            return self.everyone.get(match([kept], self._lookup, accept_changes=False).ids[kept.id], kept)
        except Doubtful:
            return None

    def find(self, name: str) -> Student | None:
        return self._lookup.find(name)

    def surely(self, user: User) -> Student | None:
        """Someone who is on the site already."""
        if user.id not in self._students and user.id not in self._unmatched and user.part == "student":
            found = self._vouched_for(user)
            if len(found) == 1 and found[0].id in self.free and not self._has_another_name(user, found[0]):
                self.settle(user, found[0])
        return self._students.get(user.id)

    def student_for(self, user: User) -> Student | Doubt:
        """A new one, if they can be nobody on the site."""
        if student := self.surely(user):
            return student
        if user.part == "test student":
            return self.settle(user, Student(f"test-student-{self._digest(user)}", "Test Student"))
        return self._doubt_about(user) or self.add(user)

    def settle(self, user: User, student: Student) -> Student:
        self.free.pop(student.id, None)
        self._students[user.id] = self._kept.put(user.id, student)
        return student

    def add(self, user: User) -> Student:
        """Under nothing that a class knows another student by."""
        school_id, email = (text if self._is_unused(text) else "" for text in (self._school_id(user), user.email))
        self._added |= {school_id.casefold(), email.casefold()} - {""}
        return self.settle(user, Student(school_id or email or f"lms-{self._digest(user)}", user.name, email))

    def _digest(self, user: User) -> str:
        return short_id(self._course.issuer, user.id)[:8]

    def _is_unused(self, text: str) -> bool:
        return text.casefold() not in self._added and not self._going_by(text)

    def _going_by(self, text: str) -> list[Student]:
        found = [each for system in ("id", "email", "sis", "login") for each in self._lookup.all(system, text)]
        return [*found, *self._lookup.all("number", text.lstrip("0"))]

    def _school_id(self, user: User) -> str:
        """Moodle lets users edit theirs."""
        return "" if self._course.family == "moodle" else user.school_id

    def _vouched_for(self, user: User) -> list[Student]:
        """By what they go by now: a former address may be another's by now."""
        found = {}
        for claim in filter(None, [user.email, self._school_id(user)]):
            for student in self._going_by(claim):
                own = [student.id, student.email, student.aliases.get("sis", ""), student.aliases.get("login", "")]
                if claim.casefold() in map(str.casefold, own):
                    found[student.id] = student
        return list(found.values())

    def _has_another_name(self, user: User, student: Student) -> bool:
        """A roster that is numbered 1, 2, 3 can have an LMS's id by chance. An address it cannot."""
        has_the_address = user.email.casefold() in {student.id.casefold(), student.email.casefold()} - {""}
        return not has_the_address and not names_agree(Student("", user.name), student)

    def _doubt_about(self, user: User) -> Doubt | None:
        if user.id in self._unmatched:
            return Doubt(f"Their match to {self._unmatched[user.id]} was undone.")
        if user.is_nameless:
            return NAMELESS
        found = self._vouched_for(user)
        is_a_newcomers = any(claim.casefold() in self._added for claim in (user.email, self._school_id(user)))
        if found or is_a_newcomers:
            free = tuple(student.id for student in found if student.id in self.free)
            if not free:
                return Doubt("Their id or address is that of a student who is another user of the LMS.")
            return Doubt("Their id, address and name do not all point to one student.", free)
        claims = filter(None, [user.school_id, user.email, user.email.partition("@")[0]])
        hinted = [each.id for claim in claims for each in (*self._going_by(claim), *self._lookup.all("mailbox", claim))]
        words = name_words(Student("", user.name))
        alike = [id for id, student in self.free.items() if self._may_be(user, words, student)]
        if may_be := [id for id in dict.fromkeys([*hinted, *alike]) if id in self.free]:
            why = "No id or address of theirs is on the roster, but they may be someone who is."
            return Doubt(why, tuple(may_be) if len(may_be) <= _MOST_SUGGESTED else ())
        return None

    def _may_be(self, user: User, words: set[str], student: Student) -> bool:
        theirs, have_other_addresses = self._words[student.id], bool(user.email and student.email)
        if not (words and theirs):
            return not have_other_addresses
        return words <= theirs or theirs <= words or bool(words & theirs and not have_other_addresses)
