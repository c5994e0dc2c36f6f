"""Practice on other numbers, where the instructor allows it."""

import time
from pathlib import Path

from flask import abort, request

from grader.classes.classroom import Classroom
from grader.courses.course import Course
from grader.web.practice import Practice
from grader.web.visit import Page, Visit


def practisable(visit: Visit, room: Classroom) -> set[str]:
    """The class's exercises that its students may practise now. Practice shows solutions, and keys that never vary."""
    if room.assignment.terms.is_yet_to_open(time.time()):
        return set()
    if (allowed := room.assignment.spec.practice) != "after":
        return set(room.assignment.exercises) if allowed == "always" else set()
    return room.assignment.exercises.keys() - visit.site.being_assessed()


class Practising:
    def __init__(self) -> None:
        self._by_course: dict[Path | None, Practice] = {}

    def _of(self, visit: Visit, name: str) -> Practice:
        with visit.served.room() as room:
            visit.student(room)
            if name not in practisable(visit, room):
                abort(403, "This exercise is not open for practice.")
            if (course := room.setup.course) not in self._by_course:
                self._by_course[course] = Practice(Course(course), room.workers)
        if request.method == "GET":
            self._by_course[course].follow_edits()
        return self._by_course[course]

    def fresh(self, visit: Visit, name: str) -> Page:
        return self._of(visit, name).fresh(name, f"{visit.base}/practice")

    def exercise(self, visit: Visit, name: str, number: str) -> Page:
        root, home = request.script_root, (f"{request.script_root}/", "Your homework")
        with visit.limits.reading_for(visit.account.id):
            practice = self._of(visit, name)
            return practice.exercise(name, number, f"{visit.base}/practice", f"{root}/practice.js", home, visit.token)

    def act(self, visit: Visit, name: str, number: str, act: str) -> Page:
        practice = self._of(visit, name)
        if act in ("hint", "solution"):
            return dict(practice.reveal(name, number, act))
        return dict(practice.read(name, number) if act == "read" else practice.check(name, number))
