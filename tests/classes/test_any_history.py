"""Whatever is done to a class, in whatever order, its grades are what the facts give by plain arithmetic.

One connection stays open throughout and follows each fact as it comes. It must agree with one that is opened afresh.
"""

import os
import shutil
import tempfile
from fractions import Fraction
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from support import TERMS, edit, filled_in, grades, run, total_of, zip_of

from grader.classes import service
from grader.classes.classroom import Classroom
from grader.classes.hand_marking.entered import Entered
from grader.classes.hand_marking.queue import Queue
from grader.classes.results.following import follow_up
from grader.classes.results.publish import publish
from grader.classes.results.standings import Standings
from grader.workers.pool import Workers

GROUP = {"s0": "Team 1", "s1": "Team 1", "s2": "", "s3": ""}
STUDENTS = st.sampled_from(list(GROUP))
DAYS = st.integers(14, 18)  # of January, at noon; it is due on the 15th at five
ME = service.local_user()
SUFFIX = {1: "", 2: "-resit", 3: "-resit2"}


def entrant(student, sitting):
    return (GROUP[student] or student) if sitting == 1 else student + SUFFIX[sitting]


def prose(who, day):
    return f"{who} thinks {'so' if day < 17 else 'again'}."


def work(student, sitting, day):
    """What is handed in on a day: its third is right on even days, and its prose changes on the 17th."""
    sheet = student + SUFFIX[sitting]
    third = f"{day}/1000" if day % 2 else f"{total_of(sheet) * day}/{3 * day}"
    return filled_in(sheet, third=third).replace("\nsums.why:", f"\nsums.why: {prose(entrant(student, sitting), day)}")


class Class(RuleBasedStateMachine):
    def __init__(self, start, workers):
        super().__init__()
        os.chdir(tempfile.mkdtemp(dir=start))
        for folder in ("course", "class"):
            shutil.copytree(start / folder, folder)
        self.room = Classroom(Path("class").resolve(), Path("course").resolve(), workers)
        self.queue, self.collections, self.worth = Queue(self.room), {}, 1
        self.extensions, self.overrides, self.prose_marks = {}, {}, {}
        self.is_credited, self.statuses, self.adjustments = False, set(), {}
        self.resits = {student: [] for student in GROUP}  # the terms of each that is in force
        self.drawn = dict.fromkeys(GROUP, 1)

    def teardown(self):
        publish(self.room)
        found = {id: (row["status"], Fraction(row["score"]) if row["score"] else None) for id, row in grades().items()}
        self.room.store.close()
        assert found == {student: self.expected(student) for student in GROUP}

    def twice(self, act, *arguments, **options):
        """Doing a thing again changes nothing."""
        act(self.room, ME, *arguments, **options)
        follow_up(self.room)
        once = self.outcomes(self.room), self.room.store.collections()
        act(self.room, ME, *arguments, **options)
        follow_up(self.room)
        assert (self.outcomes(self.room), self.room.store.collections()) == once

    def outcomes(self, room):
        return {outcome.student.id: (outcome.state, outcome.score) for outcome in Standings(room)}

    def latest(self, who):
        return max((day for held in self.collections.values() for whose, day in held if whose == who), default=None)

    def name(self, student, sitting):
        return f"{student}-first" if sitting == 1 and self.resits[student] else student + SUFFIX[sitting]

    @rule(arrivals=st.frozensets(st.tuples(STUDENTS, DAYS), min_size=1, max_size=3))
    def collect(self, arrivals):
        """Each hands in for their last sitting. A group's file after a member's re-sit would be in doubt."""
        files, held = {}, set()
        for student, day in sorted(arrivals):
            sitting, mates = self.drawn[student], [other for other in GROUP if entrant(other, 1) == entrant(student, 1)]
            student = mates[day % len(mates)] if sitting == 1 else student
            if sitting > 1 or all(self.drawn[mate] == 1 for mate in mates):
                files[f"HW_{student}_attempt_2027-01-{day}-12-00-00_a.txt"] = work(student, sitting, day)
                held.add((entrant(student, sitting), day))
        if files:
            self.twice(service.grade, [Path(zip_of(files))])
            if held not in self.collections.values():
                self.collections[len(self.collections) + 1] = held

    @rule(pick=st.integers(0, 9))
    def take_back(self, pick):
        if self.collections:
            number = pick % len(self.collections) + 1
            self.twice(service.take_back_files, number)
            self.collections[number] = set()

    @rule(student=STUDENTS, counts=st.sampled_from(["best", "latest"]), cap=st.sampled_from([None, 50]))
    def resit(self, student, counts, cap):
        resits = self.resits[student]
        if len(resits) < 2 and not any(who == student for who, _ in self.statuses):
            terms = service.ResitTerms(counts, f"{cap}%" if cap else "none", another=True)
            service.resit(self.room, ME, [student], terms, "Ill.")
            follow_up(self.room)
            resits.append((counts, cap))
            self.drawn[student] = max(self.drawn[student], len(resits) + 1)

    @rule(student=STUDENTS)
    def take_back_a_resit(self, student):
        if resits := self.resits[student]:
            self.twice(service.take_back_resit, [student], sitting=str(len(resits) + 1))
            resits.pop()

    @rule(student=STUDENTS, day=st.sampled_from([None, 16, 17]))
    def extend(self, student, day):
        self.twice(service.extend, self.name(student, 1), f"2027-01-{day} 17:00" if day else "none")
        self.extensions[entrant(student, 1)] = day or 15

    @rule(student=STUDENTS, points=st.sampled_from([None, "0", "2"]))
    def override(self, student, points):
        sitting = len(self.resits[student]) + 1
        if day := self.latest(who := entrant(student, sitting)):
            service.override(self.room, ME, self.name(student, sitting), "sums.why", points, "Appeal.")
            follow_up(self.room)
            self.overrides[prose(who, day)] = points and int(points)

    @rule(points=st.integers(0, 2))
    def mark_prose(self, points):
        pile = self.queue.pile("sums.why")
        for item in [pile.items[key] for key in sorted(pile.waiting())][:2]:
            self.prose_marks[item.mark.answer] = points
            self.twice(service.mark, self.queue, "sums.why", item.key, Entered(score=str(points)), item.saved.id)

    @rule(take_back=st.booleans())
    def credit(self, take_back):
        self.twice(service.credit, "sums.third", "Unclear.", take_back=take_back)
        self.is_credited = not take_back

    @rule(student=STUDENTS, act=st.sampled_from(["excuse", "withdraw"]))
    def leave_or_return(self, student, act):
        act = "excuse" if GROUP[student] else act  # a group's file from someone who has withdrawn would be in doubt
        self.twice(getattr(service, act), [student], "Away.", take_back=(student, act) in self.statuses)
        self.statuses ^= {(student, act)}

    @rule(student=STUDENTS, points=st.integers(-3, 3), reason=st.sampled_from(["Neat.", "Untidy."]))
    def adjust(self, student, points, reason):
        self.twice(service.adjust, student, str(points), reason)
        self.adjustments[student, reason] = points

    @rule(worth=st.integers(1, 5))
    def edit_and_regrade(self, worth):
        edit("course/exercises/hw.toml", f"total = {self.worth}", f"total = {worth}")
        self.worth = worth
        self.twice(service.grade, [])

    def earned(self, student, sitting, cap=None):
        """The most that it may yet earn, its status, and what it has so far. None if nothing was handed in."""
        if (day := self.latest(who := entrant(student, sitting))) is None:
            return None
        why = prose(who, day)
        given = self.prose_marks.get(why) if self.overrides.get(why) is None else self.overrides[why]
        kept = 1 - Fraction(max(0, day - self.extensions.get(who, 15)), 4) if sitting == 1 else 1
        raw = self.worth + (0 if day % 2 and not self.is_credited else 3)
        most = Fraction(cap or 100, 100) * (self.worth + 5)
        if given is None:
            return min(most, (raw + 2) * kept), "pending", min(most, raw * kept)
        return (score := min(most, (raw + given) * kept)), "final", score

    def expected(self, student):
        for act, status in (("withdraw", "withdrawn"), ("excuse", "excused")):
            if (student, act) in self.statuses:
                return status, None
        counting = self.earned(student, 1)
        for sitting, (counts, cap) in enumerate(self.resits[student], 2):
            later = self.earned(student, sitting, cap)
            if later and (counts == "latest" or not counting or later[0] > counting[0]):
                counting = later
        if counting is None:
            return "missing", None
        adjustment = sum(points for (who, _), points in self.adjustments.items() if who == student)
        return counting[1], max(0, counting[2] + adjustment)

    @invariant()
    def the_grades_follow_from_the_facts(self):
        expected = {student: self.expected(student) for student in GROUP}
        assert self.outcomes(self.room) == expected
        announced = {student: self.room.store.announced(student).score for student in GROUP}
        assert announced == {student: score for student, (_, score) in expected.items()}
        with Classroom(Path("class"), Path("course"), self.room.workers) as afresh:
            assert self.outcomes(afresh) == expected
            assert self.queue.progress() == Queue(afresh).progress()


def test_any_history(course):
    (course / "exercises/hw.toml").write_text(f'exercises = ["sums"]\npoints = {{ sums.total = 1 }}\n{TERMS}')
    Path("roster.csv").write_text("student,group\n" + "".join(f"{id},{group}\n" for id, group in GROUP.items()))
    run("issue", "hw", "--roster", "roster.csv", "--out", "class", "--course", course, "--seed", 1, "--groups", "group")
    histories = int(os.environ.get("HISTORIES", 8))
    quick = settings(max_examples=histories, stateful_step_count=20, phases=[Phase.generate])  # shrinking takes minutes
    with Workers() as workers:
        run_state_machine_as_test(lambda: Class(course.parent, workers), settings=quick)
