"""Who is falling behind while work waits, and which mistakes are one and the same."""

from fractions import Fraction

import pytest
from support import load

from grader.classes.store.facts import Student
from grader.kinds.status import Status
from grader.marking.result import PartResult
from grader.part_id import PartId
from grader.term import insights
from grader.term.same_mistakes import charged
from grader.term.totals import Dropping, Entry, transcript_of


def final(percent):
    return Entry("final", Fraction(percent))


def waiting(percent, at_best):
    return Entry("pending", Fraction(percent), at_best=Fraction(at_best))


def transcript(*entries, drop=0):
    named = {f"hw{n}": entry for n, entry in enumerate(entries, 1)}
    return transcript_of(Student("s"), named, dict.fromkeys(named, Fraction(1)), Dropping(drop))


@pytest.mark.parametrize(
    ("entries", "drop", "signs"),
    [
        ([final(20), waiting(10, 30)], 0, ["has a total below 50%"]),
        ([waiting(10, 49)], 0, ["has a total below 50%"]),
        ([waiting(10, 50)], 0, []),
        ([final(20), waiting(10, 60)], 1, []),
        ([final(10), final(10), Entry("pending")], 0, ["has a total below 50%"]),
        ([final(10), Entry("pending")], 0, []),
        ([final(100), waiting(40, 60)], 0, ["fell to 60% at most in hw2, from a mean of 100%"]),
        ([final(100), waiting(40, 85)], 0, []),
        ([waiting(90, 100), final(60)], 0, ["fell to 60% in hw2, from a mean of 90%"]),
        ([waiting(70, 100), final(60)], 0, []),
    ],
)
def test_a_student_is_judged_by_the_best_that_waiting_points_can_give(entries, drop, signs):
    others = [transcript(final(90), waiting(90, 100))] * 2
    behind = insights.falling_behind([transcript(*entries, drop=drop), *others])
    assert [found for _, found in behind] == ([signs] if signs else [])


@pytest.mark.parametrize(
    ("first", "second", "mistake", "is_one"),
    [
        ("a.x", "b.x", "slip:total", False),
        ("a.x", "b.x", "slip:total_left_out", False),
        ("a.x", "a.y", "slip:total", True),
        ("a.x", "b.x", "slip:sign", False),  # a quantity of both
        ("a.x", "b.x", "slip:percent_sign", True),
        ("a.x", "a.y", "slip:chose_B", False),
        ("a.x", "b.x", "swapped", False),
        ("a.x", "a.y", "swapped", True),
        ("a.x", "b.x", "natural_log", True),
    ],
)
def test_mistakes_are_one_only_if_they_mean_the_same(course, first, second, mistake, is_one):
    for name, swapped in (("a", "This is the recall."), ("b", "This has rows for columns.")):
        (course / f"exercises/{name}.toml").write_text(f"""
            title = "Counting"
            parts = {{ x = {{ ask = "?" }}, y = {{ ask = "?" }} }}
            quantities = {{ total = "the total", sign = "the sign" }}
            mistakes = {{ swapped = "{swapped}", natural_log = "This uses the natural logarithm." }}
        """)

    def homework(part):
        wrong = PartResult(part, Status.WRONG, Fraction(0), Fraction(1), mistake=mistake)
        return final(0)._replace(mistakes=charged([wrong], load(part.exercise, course)))

    student = transcript(homework(PartId(first)), homework(PartId(second)))
    assert insights.repeated(student) == [mistake] * is_one
    assert [each.name for each in insights.persisting([student])] == [mistake] * is_one
