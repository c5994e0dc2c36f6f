"""Bringing one column of an LMS into line with one class's grades."""

import time

from msgspec.structs import replace

from grader.classes.classroom import Classroom
from grader.classes.results.gate import Gate
from grader.classes.store.facts import Student
from grader.integrations.lti import names
from grader.integrations.lti.calls import CallFailed
from grader.integrations.lti.services import SHORT_WAIT, Result, Score, Services
from grader.web.lms.grades import GROUPS, Grade, Grades
from grader.web.lms.refusals import back_off, refusal_of
from grader.web.store.lms import MANY_FAILURES, Course, Delivery, Link, LmsStore

_READ_AGAIN = 60  # seconds after which a long run looks for what staff have entered meanwhile
CHANGED_THERE = "The LMS has another grade, which did not come from here."
CHOOSE_ONE = "Give the same grade on this site, or send the site's in its place."


def share_of(held: tuple[float, float]) -> float:
    return held[0] / held[1]


def is_another_grade(held: tuple[float, float], share: float) -> bool:
    """An LMS may round a grade to two places."""
    return abs(share_of(held) - share) > 0.0051 / held[1]


def is_to_be_sent(score: Score, delivery: Delivery) -> bool:
    return score != delivery.score or not (delivery.is_accepted or delivery.remedy)


def was_changed_there(delivery: Delivery, score: Score) -> bool:
    """A 0 is what an LMS fills in for missing work."""
    if not (delivery.holds and delivery.holds[0]):
        return False
    return all(is_another_grade(delivery.holds, share) for share in (*delivery.ours, score.points / score.maximum))


def deliveries_to(store: LmsStore, link: Link) -> dict[str, Delivery]:
    return {user: each for user, each in store.deliveries(link).all().items() if each.column == link.column}


class Sender:
    """Its methods raise GraderError for what bears on the whole column, or the whole LMS."""

    def __init__(
        self, store: LmsStore, lms: Services, room: Classroom, course: Course, link: Link, students: dict[str, Student]
    ) -> None:
        """`students` are the class's, by the LMS's ids."""
        self._store, self._lms, self._room, self._course, self._link = store, lms, room, course, link
        self._students, self._grades = students, Grades(room, course, link)
        self._matches = store.students(course.issuer).all()
        self._own_dates = store.own_dates(link).all()
        self._results: dict[str, Result] = {}
        self._read_at, self._started_at = 0.0, time.time()

    def _delivery(self, user: str) -> Delivery:
        kept = self._store.deliveries(self._link).get(user) or Delivery()
        return kept if kept.column == self._link.column else Delivery(self._link.column, stamp=kept.stamp)

    def _save(self, user: str, **fields: object) -> Delivery:
        with self._store.transaction():
            return self._store.deliveries(self._link).put(user, replace(self._delivery(user), **fields))

    def _due_now(self, user: str) -> Grade | None:
        grade, delivery = self._grades.of(self._students[user], self._own_dates.get(user)), self._delivery(user)
        if not isinstance(grade, Grade) or not is_to_be_sent(grade.score, delivery):
            return None
        return grade if delivery.next_at <= time.time() or grade.score != delivery.score else None

    def run(self, *, reads_anyway: bool) -> None:
        users = [user for user in self._students if self._due_now(user)]
        is_unread = any(each.is_accepted and not each.is_read_back for each in map(self._delivery, self._students))
        if users or is_unread or reads_anyway:
            self._read()
        failures = 0
        for user in users:
            if self._lms.stopping.is_set() or self._has_been_overtaken(user):
                return
            if time.time() > self._read_at + _READ_AGAIN:
                self._read()
                self._grades = Grades(self._room, self._course, self._link)
            if grade := self._due_now(user):  # it may have changed, or been held, since the run began
                failures = self._send(user, grade, failures)
        if users:
            self._read()

    def has_grades_to_send(self) -> bool:
        return any(map(self._due_now, self._students))

    def _has_been_overtaken(self, user: str) -> bool:
        """By an instructor or a launch, since the run began."""
        store, ours = self._store, self._link
        course, link = store.courses.get(ours.course), store.links(ours.course).get(ours.homework)
        if not (course and course.is_tied and link):
            return True
        is_same = (link.column, link.has_groups, link.nudges) == (ours.column, ours.has_groups, ours.nudges)
        return not is_same or store.students(course.issuer).get(user) != self._matches.get(user)

    def next_try(self) -> float:
        """Of a grade that has failed. One that is withheld by now waits for the class to change."""
        times = [each.next_at for each in map(self._delivery, self._students) if each.next_at > self._started_at]
        return min(times, default=float("inf"))

    def needing_a_person(self) -> int:
        count = 0
        for user, student in self._students.items():
            grade, sent = self._grades.of(student, self._own_dates.get(user)), self._delivery(user)
            is_stuck = not self._link.column or sent.remedy or sent.failures >= MANY_FAILURES
            count += bool(is_stuck) if isinstance(grade, Grade) else grade == GROUPS or bool(grade.page)
        return count

    def _read(self) -> None:
        self._read_at = time.time()
        if names.RESULTS not in self._link.scopes:
            return
        self._results, self._read_at = self._lms.results(self._link.column), time.time()
        with self._store.transaction():
            for user in self._students:
                result, old = self._results.get(user), self._delivery(user)
                holds = None
                if result and result.result_score is not None:
                    holds = (result.result_score, result.result_maximum or 1)
                # What it makes of our grade, as by pass or fail, is ours too.
                is_just_sent = old.is_accepted and not old.is_read_back and time.time() < old.stamp + 2 * _READ_AGAIN
                made = [share_of(holds)] if holds and is_just_sent else []
                self._save(user, holds=holds, is_read_back=True, ours=tuple(dict.fromkeys([*old.ours, *made])))

    def _send(self, user: str, grade: Grade, failures: int) -> int:
        """Takes and returns how many have failed in a row."""
        old, score = self._delivery(user), grade.score
        if was_changed_there(old, score):
            self._save(user, score=score, is_accepted=False, next_at=0, fault=CHANGED_THERE, remedy=CHOOSE_ONE)
            return failures
        Gate(self._room).note_seen(grade.outcome, "marks", on_site=True)
        stamp = max(int(time.time()), old.stamp) + 1  # Moodle wants a later whole second, even for a repeat
        ours = tuple(dict.fromkeys([*old.ours, score.points / score.maximum]))
        # Saved first, since a post may arrive though its reply does not.
        self._save(user, score=score, is_accepted=False, stamp=stamp, ours=ours, next_at=0, fault="", remedy="")
        try:
            self._lms.send(self._link.column, user, score, stamp, self._comment_on(user))
        except CallFailed as error:
            return self._note_failure(user, error, old.failures + 1, failures + 1)
        self._save(user, is_accepted=True, is_read_back=False, failures=0)
        self._store.pauses.remove(self._course.lms)
        return 0

    def _comment_on(self, user: str) -> str | None:
        """A score without one clears staff's. Canvas alone keeps it, and would add it again."""
        result = self._results.get(user)
        return result.comment if result and self._course.family != "canvas" else None

    def _note_failure(self, user: str, error: CallFailed, own: int, in_a_row: int) -> int:
        reach, remedy, _ = refusal_of(error)
        is_brief = (error.is_throttled or error.wait) and error.wait <= SHORT_WAIT
        if reach != "student" and not is_brief:
            raise error
        if remedy:
            self._save(user, fault=str(error), remedy=remedy)
            return 0
        self._save(user, fault=str(error), failures=own, next_at=time.time() + back_off(own))
        if in_a_row >= MANY_FAILURES:  # so it is the LMS that fails, and not these grades
            raise error
        if is_brief:
            self._lms.stopping.wait(max(error.wait, back_off(in_a_row)))
        return in_a_row
