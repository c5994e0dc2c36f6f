"""No doubt ends in a final grade. In `sums`, the total is worth 1 and the third 3."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import (
    CANVAS_ROSTER,
    TERMS,
    answers,
    causes,
    edit,
    filled_in,
    grade,
    grades,
    hand_in,
    report,
    run,
    scores,
    settle,
    standing,
    total_of,
    worksheet,
    zip_of,
)

from grader.classes import digests
from grader.classes.classroom import Classroom
from grader.classes.decisions.doubts import Cause, Doubt
from grader.classes.results.notes import with_its_command

AFTER = "2027-01-20 09:00"
ZOE = "Participant 31,Zoë Example,zoe@example.org,Submitted for grading"
FRIDAY, SATURDAY = "Friday, 15 January 2027, 9:00 AM", "Saturday, 16 January 2027, 9:00 AM"
WHY = ("--reason", "Appeal.")


def moodle(text):
    return zip_of({"Zoë Example_31_assignsubmission_file/a.txt": text})


def test_every_cause_has_its_words(issued):
    issued()
    with Classroom(Path("class")) as room:
        said = {with_its_command(Doubt(cause, room.roster.entrants["007"]), room) for cause in Cause}
    assert len(said) == len(Cause)


def test_an_unreadable_answer_waits_and_its_report_says_so(issued):
    issued()
    hand_in(a=answers("007", third="8 157/256"))
    assert (standing("007"), causes("007")) == (("pending", "1"), [Cause.UNREADABLE])
    assert "so far. 3 of the points are still to be marked" in report("007")


def test_a_final_0_promises_no_person(issued):
    issued(terms='unreadable = "zero"\n')
    hand_in(a=answers("007", third=f"1/7 = {total_of('007')}/3"))
    assert standing("007") == ("final", "1")
    assert "person" not in report("007")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["007.txt", "key.txt"])
def test_a_key_that_is_left_in_the_folder_is_nobodys_work(issued, encoding, name):
    issued()
    hand_in(a=answers("007", third="1"))
    for student, file in (("007", name), ("s3", "s3.txt")):
        Path(file).write_text(run("key", "--class", "class", student).stdout, encoding, newline="\r\n")
    grade(name, "s3.txt")
    assert (standing("007"), standing("s3")) == (("final", "1"), ("missing", ""))


def test_an_edited_key_does_not_replace_real_work(issued):
    issued()
    hand_in(a=answers("007", third="1"))
    hand_in(b=run("key", "--class", "class", "007").stdout + "# checked\n")
    assert (standing("007"), causes("007")) == (("pending", "1"), [Cause.FROM_THE_KEY])
    settle("007")
    assert standing("007") == ("final", "1")


def test_a_key_that_comes_from_the_lms_waits_for_a_person(issued):
    issued(roster=CANVAS_ROSTER)
    grade(zip_of({"examplezoe_4071_90001_a.txt": run("key", "--class", "class", "007").stdout}))
    assert (standing("007"), causes("007")) == (("pending", ""), [Cause.FROM_THE_KEY])


def test_a_file_with_no_time_is_on_time_only_if_it_was_collected_by_then(issued, clock):
    issued(terms=TERMS)
    hand_in(a=answers("007"))
    clock(AFTER)
    hand_in(a=answers("007"), b=answers("s_2"), c=answers("s3"))
    assert [causes(student) for student in grades()] == [[], [Cause.TIME_UNKNOWN], [Cause.TIME_UNKNOWN]]
    run("extend", "class", "s3", "2027-01-21")
    assert standing("s3") == ("final", "4")


@pytest.mark.parametrize(("when", "score"), [("on-time", "4"), ("On time", "4"), ("2027-01-16 09:00", "3")])
def test_one_command_times_a_whole_collection(issued, clock, when, score):
    issued(terms=TERMS)
    clock(AFTER)
    Path("HW_s3_attempt_2027-01-17-09-00-00_a.txt").write_text(answers("s3"))
    hand_in("HW_s3_attempt_2027-01-17-09-00-00_a.txt", a=answers("007"), b=answers("s_2"))
    command = shlex.split(re.search(r"grader (collections .* --received)", grades()["007"]["notes"])[1])
    run(*command, when)
    assert list(map(standing, grades())) == [("final", score), ("final", score), ("final", "2")]
    run(*command, "none")
    assert causes("007") == [Cause.TIME_UNKNOWN]


def test_a_word_on_a_collection_does_not_contradict_canvas(issued, clock):
    issued(roster=CANVAS_ROSTER, terms=TERMS)
    clock(AFTER)
    grade(zip_of({"examplezoe_4071_90001_a.txt": answers("007"), "specimency_LATE_4073_90002_a.txt": answers("s3")}))
    run("collections", "class", 1, "--received", "on-time")
    assert (causes("007"), causes("s3")) == ([], [Cause.LATE_BY_UNKNOWN_TIME])
    run("collections", "class", 1, "--received", "2027-01-16 09:00")
    assert (standing("007"), standing("s3")) == (("final", "4"), ("final", "3"))


def test_a_download_without_its_worksheet_waits_for_it(issued, clock):
    issued(terms=TERMS)
    clock(AFTER)
    grade(moodle(answers("007")))
    assert causes("007") == [Cause.TIME_UNKNOWN]
    grade(worksheet((ZOE, SATURDAY)))
    assert standing("007") == ("final", "3")


@pytest.mark.parametrize(
    ("remedy", "score"),
    [
        (("collections", "class", 2, "--received", "as-listed"), "3"),
        (("collections", "class", 2, "--received", "on-time"), "4"),
        (("collections", "class", 2, "--take-back"), "4"),
        (("received", "class", "007", "2027-01-17 09:00"), "2"),
    ],
)
def test_a_fresh_worksheet_does_not_retime_an_old_file_unasked(issued, remedy, score):
    issued(terms=TERMS)
    grade(moodle(answers("007")), worksheet((ZOE, FRIDAY)))
    grade(worksheet((ZOE, SATURDAY)))
    assert causes("007") == [Cause.TIME_MOVED]
    run(*remedy)
    assert standing("007") == ("final", score)


@pytest.mark.parametrize("terms", [TERMS, ""])
def test_a_time_after_the_file_was_collected_is_another_files(issued, clock, terms):
    issued(terms=terms)
    grade(moodle(answers("007", third="1")))
    clock(AFTER)
    grade(sheet := worksheet((ZOE, SATURDAY)))
    assert causes("007") == [Cause.TIME_MOVED]
    grade(moodle(answers("007")), sheet)
    assert standing("007") == ("final", "3" if terms else "4")


def test_one_override_does_not_finish_a_missing_student(issued):
    issued()
    run("override", "class", "007", "sums.total", "1", *WHY)
    assert (standing("007"), causes("007")) == (("pending", "1"), [Cause.PARTLY_WITHOUT_A_FILE])
    run("override", "class", "007", "rest", "0", *WHY)
    assert standing("007") == ("final", "1")


@pytest.mark.parametrize(("given", "answer", "own"), [("1", "{}/3", "4"), ("2", "1", "1")])
@pytest.mark.parametrize("attempts", ["latest", "best"])
def test_a_respelt_answer_does_not_shed_its_override(issued, given, answer, own, attempts):
    issued(terms=f'attempts = "{attempts}"\n')
    answer, overridden = answer.format(total_of("007")), str(1 + int(given))
    hand_in(a=answers("007", third=answer))
    run("override", "class", "007", "sums.third", given, *WHY)
    hand_in(a=answers("007", third=f"({answer}) * 1"))
    if attempts == "best" and overridden > own:
        assert standing("007") == ("final", overridden)
        return
    assert causes("007") == [Cause.OVERRIDE_LAPSED]
    run("override", "class", "007", "sums.third", "none", *WHY)
    assert standing("007") == ("final", own)
    run("override", "class", "007", "sums.third", given, *WHY)
    assert standing("007") == ("final", overridden)


def test_a_new_answer_sheds_it_and_everyone_is_told(issued):
    issued()
    hand_in(a=answers("007", third="1"))
    run("override", "class", "007", "sums.third", "2", *WHY)
    said = hand_in(a=answers("007")).stdout
    assert standing("007") == ("final", "4")
    assert all("override of sums.third" in text for text in (said, grades()["007"]["notes"], report("007")))


def test_a_file_does_not_quietly_undo_marks_given_without_one(issued):
    issued()
    run("override", "class", "007", "rest", "1", *WHY)
    hand_in(a=answers("007"))
    assert causes("007") == [Cause.OVERRIDE_LAPSED]


def test_a_moved_class_never_takes_the_course_beside_it(issued, monkeypatch):
    issued()
    hand_in(a=answers("007"))
    shutil.copytree("course", "elsewhere/course")
    edit("elsewhere/course/solutions/sums.py", "given.a + given.b", "given.a - given.b")
    shutil.move("class", "elsewhere")
    monkeypatch.chdir("elsewhere")
    grade()
    assert scores()["007"] == "4"
    shutil.move("../course", "../mine")
    assert "--course" in grade(status=2).stderr
    grade("--course", "../mine")
    grade()
    assert scores()["007"] == "4"


def test_the_engines_digest_covers_every_module(tmp_path, monkeypatch):
    shutil.copytree(
        Path(digests.__file__).parents[1], "grader", symlinks=True, ignore=shutil.ignore_patterns("__pycache__")
    )
    monkeypatch.setattr(digests, "__file__", str(tmp_path / "grader/classes/digests.py"))
    before = digests.of_engine.__wrapped__()
    edit("grader/classes/results/standing.py", "pending", "waiting")
    assert digests.of_engine.__wrapped__() != before


def test_a_mistyped_year_is_no_final_0(issued):
    issued(terms=TERMS)
    hand_in(a=answers("007"))
    run("received", "class", "007", "2072-01-16 09:00")
    assert causes("007") == [Cause.TIME_IN_THE_FUTURE]


def test_a_classmates_file_does_not_replace_a_students_own(issued):
    issued(roster=CANVAS_ROSTER)
    grade(zip_of({"examplezoe_4071_90001_a.txt": filled_in("007")}))
    grade(zip_of({"examplezoe_4071_90002_a.txt": filled_in("s3")}))
    assert causes("007") == [Cause.ANOTHERS_SHEET]
    settle("007")
    assert standing("007") == ("final", "4")


def test_a_late_upload_that_was_collected_within_an_extension_is_on_time(issued):
    issued(roster=CANVAS_ROSTER, terms=TERMS)
    grade(zip_of({"examplezoe_LATE_4071_90001_a.txt": answers("007")}))
    run("extend", "class", "007", "+2d")
    assert standing("007") == ("final", "4")


@pytest.mark.parametrize("date", ["01/06/26", "1/6/2026", "2026-01-06"])
def test_a_date_in_an_answer_file_is_no_silent_0(issued, date):
    issued()
    hand_in(a=answers("007", third=date))
    assert causes("007") == [Cause.UNREADABLE]
