"""Whatever is done to a class, in whatever order, its gradebook is what the facts give by plain arithmetic."""

import os
import shutil
import tempfile
from fractions import Fraction
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from support import TERMS, answers, edit, grade, grades, rows, run, zip_of

STUDENTS = st.sampled_from(["s0", "s1", "s2"])
DAYS = st.integers(14, 18)  # of January, at noon; it is due on the 15th at five


def work(student, day):
    """What is handed in on a day: its third is right on even days, and its prose changes on the 17th."""
    why = f"{student} thinks {'so' if day < 17 else 'again'}."
    return answers(student, third=f"{day}/1000" if day % 2 else None, why=why) + f"# day {day}\n", why


class Class(RuleBasedStateMachine):
    def __init__(self, start):
        super().__init__()
        os.chdir(tempfile.mkdtemp(dir=start))
        shutil.copytree(start / "course", "course")
        Path("course/exercises/hw.toml").write_text(f'exercises = ["sums"]\npoints = {{ sums.total = 1 }}\n{TERMS}')
        self.students, self.collections, self.worth = [], {}, 1
        self.extensions, self.overrides, self.prose_marks = {}, {}, {}
        self.is_credited, self.statuses, self.adjustments = False, set(), {}

    def twice(self, *command, about=None):
        """Repeating a command changes nothing, and one about a student changes nobody else's row."""
        others = {id: row for id, row in grades().items() if id != about} if about else {}
        run(*command)
        once = grades(), run("collections", "class").stdout
        run(*command)
        assert (grades(), run("collections", "class").stdout) == once
        assert others.items() <= grades().items()

    def latest(self, student):
        return max((day for held in self.collections.values() for who, day in held if who == student), default=None)

    @initialize()
    def begin(self):
        self.issue()
        self.issue()

    @rule()
    def issue(self):
        self.students = [f"s{n}" for n in range(min(3, len(self.students) + 1))]
        Path("roster.csv").write_text("\n".join(["student", *self.students]))
        run("issue", "hw", "--roster", "roster.csv", "--out", "class", "--course", "course", "--seed", 1)
        grade()

    @rule(arrivals=st.frozensets(st.tuples(STUDENTS, DAYS), min_size=1, max_size=3))
    def collect(self, arrivals):
        arrivals = {(who, day) for who, day in arrivals if who in self.students} or {("s0", 14)}
        files = {f"HW_{who}_attempt_2027-01-{day}-12-00-00_a.txt": work(who, day)[0] for who, day in sorted(arrivals)}
        writers = {who for who, _ in arrivals}
        self.twice("grade", "--class", "class", zip_of(files), about=writers.pop() if len(writers) == 1 else None)
        if arrivals not in self.collections.values():
            self.collections[len(self.collections) + 1] = arrivals

    @rule(pick=st.integers(0, 9))
    def take_back(self, pick):
        if self.collections:
            number = pick % len(self.collections) + 1
            self.twice("collections", "class", number, "--take-back")
            self.collections[number] = set()

    @rule(student=STUDENTS, day=st.sampled_from([None, 16, 17]))
    def extend(self, student, day):
        if student in self.students:
            self.twice("extend", "class", student, f"2027-01-{day} 17:00" if day else "none", about=student)
            self.extensions[student] = day or 15

    @rule(student=STUDENTS, points=st.sampled_from([None, 0, 2]))
    def override(self, student, points):
        if day := self.latest(student):
            given = "none" if points is None else points
            self.twice("override", "class", student, "sums.why", given, "--reason", "Appeal.", about=student)
            self.overrides[work(student, day)[1]] = points

    @rule(points=st.integers(0, 2))
    def mark_prose(self, points):
        Path("queue.csv").unlink(missing_ok=True)
        run("review", "class", "--export", "queue.csv")
        for row in rows("queue.csv")[:1]:
            Path("marks.csv").write_text(f"ticket,part,points\n{row['ticket']},sums.why,{points}")
            self.twice("review", "class", "--import", "marks.csv", about=row["answer"].split()[0])
            self.prose_marks[row["answer"]] = points

    @rule(takes_back=st.booleans())
    def credit(self, takes_back):
        self.twice("credit", "class", "sums.third", *(["--take-back"] if takes_back else ["--reason", "Unclear."]))
        self.is_credited = not takes_back

    @rule(student=STUDENTS, command=st.sampled_from(["excuse", "withdraw"]))
    def leave_or_return(self, student, command):
        if student in self.students:
            option = ["--take-back"] if (student, command) in self.statuses else ["--reason", "Away."]
            self.twice(command, "class", student, *option, about=student)
            self.statuses ^= {(student, command)}

    @rule(student=STUDENTS, points=st.integers(-3, 3), reason=st.sampled_from(["Neat.", "Untidy."]))
    def adjust(self, student, points, reason):
        if student in self.students:
            self.twice("adjust", "class", student, points, "--reason", reason, about=student)
            self.adjustments[student, reason] = points

    @rule(worth=st.integers(1, 5))
    def edit_and_regrade(self, worth):
        edit("course/exercises/hw.toml", f"total = {self.worth}", f"total = {worth}")
        self.worth = worth
        self.twice("grade", "--class", "class")

    def expected(self, student):
        for command, status in (("withdraw", "withdrawn"), ("excuse", "excused")):
            if (student, command) in self.statuses:
                return status, None
        if (day := self.latest(student)) is None:
            return "missing", None
        why = work(student, day)[1]
        prose = self.prose_marks.get(why) if self.overrides.get(why) is None else self.overrides[why]
        kept = 1 - Fraction(max(0, day - self.extensions.get(student, 15)), 4)
        raw = self.worth + (0 if day % 2 and not self.is_credited else 3) + (prose or 0)
        adjustment = sum(points for (who, _), points in self.adjustments.items() if who == student)
        return "pending" if prose is None else "final", max(0, raw * kept + adjustment)

    @invariant()
    def the_gradebook_follows_from_the_facts(self):
        found = {id: (row["status"], Fraction(row["score"]) if row["score"] else None) for id, row in grades().items()}
        assert found == {student: self.expected(student) for student in self.students}


def test_any_history(course):
    quick = settings(max_examples=4, stateful_step_count=20, phases=[Phase.generate])  # shrinking would take minutes
    run_state_machine_as_test(lambda: Class(course.parent), settings=quick)
