"""What leaves a class, and when. In `sums`, the total is worth 1 and the third 3."""

import email
import email.policy
import shutil
import stat
import zipfile
from pathlib import Path

import pytest
from support import (
    CANVAS_ROSTER,
    ROSTER,
    TERMS,
    answers,
    causes,
    contents,
    edit,
    filled_in,
    grade,
    hand_in,
    report,
    run,
    settle,
    standing,
    worksheet,
    zip_of,
)

from grader.classes import service
from grader.classes.classroom import Classroom
from grader.classes.decisions.doubts import Cause

SOLUTION = "Dividing gives"
CANVAS, MOODLE = "examplezoe_4071_90001_a.txt", "Zoë Example_31_assignsubmission_file/a.txt"
ZOE = "Participant 31,Zoë Example,zoe@example.org,Submitted for grading"
AFTER = "2027-01-16 09:00"


def mailed(*options):
    shutil.rmtree("mail", ignore_errors=True)
    run("send", "class", "reports", "--from", "staff@example.org", "--out", "mail", *options, status=None)
    mails = (email.message_from_bytes(data, policy=email.policy.default) for data in contents("mail").values())
    return "".join(part.get_content() for mail in mails for part in mail.iter_attachments())


def exported(system):
    run("export", "class", "--to", system)
    (path,) = Path("class/exports").glob(f"{system}*.zip")
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist())


@pytest.fixture(params=["canvas", "moodle", "reports", "mail"])
def way_out(request, issued):
    """Issues a class in which 007 has 1 of 4, and gives a function that returns all that goes out to her."""

    def start(terms):
        issued(roster=CANVAS_ROSTER.replace("zoe,", "zoe@example.org,"), terms=terms)
        text = answers("007", third="1")
        if request.param == "moodle":
            grade(zip_of({MOODLE: text}), worksheet((ZOE, "Monday, 4 January 2027, 8:00 AM")))
        else:
            grade(zip_of({CANVAS: text}))
        return mailed if request.param == "mail" else lambda: exported(request.param)

    return start


def test_solutions_wait_for_every_due_date_and_extension(way_out, clock):
    out = way_out(TERMS)
    run("extend", "class", "s3", "+2d")
    assert SOLUTION not in out()
    clock(AFTER)
    assert SOLUTION not in out()
    assert SOLUTION in report("007")  # the staff's own copy
    clock("2027-01-17 16:01")
    assert SOLUTION in out()


def test_without_a_due_date_they_wait_for_a_release(way_out):
    out = way_out("")
    assert "This is not the expected answer" in (held := out())
    assert SOLUTION not in held
    run("release", "class")
    run("release", "class", "--take-back")
    assert SOLUTION not in out()
    run("release", "class")
    assert SOLUTION in out()


def test_asking_for_solutions_in_the_assignment_releases_nothing(way_out):
    assert SOLUTION not in way_out('feedback = "solutions"\n')()


def test_a_release_before_the_due_date_must_be_forced(way_out):
    out = way_out(TERMS)
    assert "has until 2027-01-15" in run("release", "class", status=2).stderr
    run("release", "class", "--force")
    assert SOLUTION in out()


def test_a_release_is_not_for_a_resit_that_is_set_later(issued):
    issued()
    hand_in(a=answers("007", third="1"))
    run("release", "class")
    run("resit", "class", "007", "--reason", "Ill.")
    hand_in(b=filled_in("007-resit", third="1"))
    assert mailed().count(SOLUTION) == 1
    run("release", "class")
    assert mailed().count(SOLUTION) == 2


def test_a_file_after_the_solutions_waits_for_a_person(way_out, clock):
    out = way_out(TERMS.replace("25%", "0%"))
    clock(AFTER)
    out()
    hand_in(b=answers("007"))
    assert (standing("007"), causes("007")) == (("pending", "1"), [Cause.AFTER_SOLUTIONS])
    settle("007")
    assert standing("007") == ("final", "1")
    grade("--student", "007", "b.txt")
    assert standing("007") == ("final", "4")


@pytest.mark.parametrize("attempts", ["latest", "best"])
@pytest.mark.parametrize(("time", "expected"), [("14-12", ("final", "4")), ("16-12", ("pending", "1"))])
def test_a_file_that_is_known_to_be_earlier_counts(issued, clock, attempts, time, expected):
    issued(terms=f'{TERMS}attempts = "{attempts}"\n')
    hand_in(a=answers("007", third="1"))
    clock(AFTER)
    mailed()
    grade(zip_of({f"HW_007_attempt_2027-01-{time}-00-00_a.txt": answers("007")}))
    assert standing("007") == expected


def test_each_of_two_files_with_one_name_can_be_chosen(issued):
    issued()
    hand_in(a=answers("007", third="1"))
    mailed("--force")
    hand_in(a=answers("007"))
    settle("007")
    assert standing("007") == ("final", "1")
    grade("--student", "007", "a.txt@2")
    assert standing("007") == ("final", "4")


def test_a_time_that_a_person_gives_settles_it(issued, clock):
    issued(terms=TERMS)
    hand_in(a=answers("007", third="1"))
    clock(AFTER)
    mailed()
    hand_in(b=answers("007"))
    run("received", "class", "007", "2027-01-15 12:00")
    assert standing("007") == ("final", "4")


def test_calling_its_collection_on_time_does_not_settle_it(issued, clock):
    issued(terms=TERMS)
    hand_in(a=answers("007", third="1"))
    clock(AFTER)
    mailed()
    hand_in(b=answers("007"), c=answers("s3"))
    run("collections", "class", 2, "--received", "on-time")
    assert (causes("007"), causes("s3")) == ([Cause.AFTER_SOLUTIONS], [])


def test_a_report_without_solutions_holds_no_later_file(issued):
    issued()
    hand_in(a=answers("007", third="1"))
    mailed()
    hand_in(b=answers("007"))
    assert standing("007") == ("final", "4")


def test_the_same_download_again_raises_no_doubt(issued):
    issued()
    hand_in(a=answers("007", third="1"))
    assert SOLUTION in mailed("--force")
    hand_in(a=answers("007", third="1"), again=answers("007", third="1"), b=answers("s3"))
    assert (standing("007"), standing("s3")) == (("final", "1"), ("final", "4"))


GROUPS = """student,name,email,canvas_id,group
a1,Ann Example,a1@example.org,4071,Team 3
a2,Bo Sample,a2@example.org,4072,Team 3
"""


@pytest.fixture
def team(course):
    Path("roster.csv").write_text(GROUPS)
    run("issue", "hw", "--roster", "roster.csv", "--out", "class", "--course", course, "--groups", "group")
    grade(zip_of({"team3_4071_90001_a.txt": filled_in("a1", third="1")}))


def test_one_members_solutions_hold_the_whole_groups_later_file(team):
    run("withdraw", "class", "a2", "--reason", "Left.")
    mailed("--force")
    run("withdraw", "class", "a2", "--take-back")
    hand_in(b=filled_in("a2"))
    assert causes("a1") == causes("a2") == [Cause.AFTER_SOLUTIONS]


def test_a_members_resit_is_in_no_file_that_the_group_gets(team):
    run("resit", "class", "a1", "--reason", "In hospital.")
    grade(zip_of({"team3_4071_90002_a.txt": filled_in("a1-resit", third="2")}, "later.zip"))
    run("resit", "class", "a1", "--counts", "latest", "--reason", "In hospital.")
    feedback = exported("canvas")
    assert "sums.third" in feedback
    assert "hospital" not in feedback
    assert "re-sit" not in feedback.casefold()


@pytest.mark.parametrize(
    "roster",
    [
        ROSTER.replace("bo@", "zoe@"),
        ROSTER.replace("bo@example.org", " ZOE@Example.org"),
        CANVAS_ROSTER.replace("4072", "4071"),
    ],
)
def test_a_roster_that_gives_two_students_one_address_or_lms_id(course, roster):
    Path("roster.csv").write_text(roster, "utf-8")
    said = run("issue", "hw", "--roster", "roster.csv", "--out", "class", "--course", course, status=2).stderr
    assert "007 and s_2" in said
    assert not Path("class").exists()


def test_a_later_roster_cannot_share_an_address_either(issued):
    issued()
    edit("roster.csv", "bo@", "zoe@")
    run("issue", "hw", "--roster", "roster.csv", "--out", "class", "--accept-changes", status=2)
    with Classroom(Path("class")) as room:
        assert room.roster.by_id["s_2"].email == "bo@example.org"


def others_rights(*paths):
    return [Path(path).stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO) for path in paths]


def test_a_class_and_what_is_written_from_it_are_private(issued):
    Path("class").mkdir(0o755)
    issued("sums")
    hand_in(a=answers("007", why="It commutes."))
    run("export", "class", "--to", "gradescope", "--out", "out")
    run("review", "class", "--export", "queue.csv")
    run("history", "class", "007", "--out", "files")
    assert not any(others_rights("class", "class/class.sqlite", "queue.csv", *contents("out"), *contents("files")))


def test_an_open_class_is_closed_but_a_groups_own_rights_stay(issued):
    issued()
    Path("class").chmod(0o755)
    Path("class/class.sqlite").chmod(0o660)
    grade()
    assert others_rights("class", "class/class.sqlite") == [0, 0o060]


def test_only_one_grader_sends_at_a_time(issued):
    issued()
    with service.sole_sender(Path("class")):
        said = run("send", "class", "sheets", "--from", "staff@example.org", "--out", "mail", status=2).stderr
    assert "Another grader is sending" in said
    assert not Path("mail").exists()


def test_a_time_with_no_zone_may_be_hours_later_than_it_reads(issued):
    issued()
    hand_in(a=answers("007", third="1"))
    mailed("--force")
    grade(zip_of({"HW_007_attempt_2027-01-04-04-05-00_a.txt": answers("007")}))  # 09:05 UTC, in New York
    assert causes("007") == [Cause.AFTER_SOLUTIONS]


@pytest.mark.parametrize("was_collected", [True, False])
def test_a_stale_worksheet_does_not_make_a_new_download_earlier(issued, was_collected):
    issued(terms='attempts = "best"\n')
    stale = worksheet((ZOE, "Friday, 1 January 2027, 9:00 AM"))
    grade(zip_of({MOODLE: answers("007", third="1")}), *[stale] * was_collected)
    mailed("--force")
    grade(zip_of({MOODLE: answers("007")}), stale)
    assert standing("007") == ("pending", "1")


def test_canvas_not_calling_a_file_late_does_not_make_it_earlier(issued, clock):
    issued(roster=CANVAS_ROSTER, terms=TERMS)
    grade(zip_of({CANVAS: answers("007", third="1")}))
    clock(AFTER)
    exported("canvas")
    grade(zip_of({"examplezoe_4071_90002_a-1.txt": answers("007")}))
    assert causes("007") == [Cause.AFTER_SOLUTIONS]


def test_saying_whose_a_file_is_does_not_yet_count_it(issued):
    issued()
    hand_in(a=answers("007", third="1"))
    mailed("--force")
    hand_in(b=answers("007", header=False), status=1)
    grade("--student", "007", "b.txt")
    assert (standing("007"), causes("007")) == (("pending", "1"), [Cause.AFTER_SOLUTIONS])
    grade("--student", "007", "b.txt")
    assert standing("007") == ("final", "4")


def test_a_remedy_names_the_students_own_file_whatever_is_on_the_disk(issued):
    issued()
    hand_in(a=answers("007", third="1"))
    hand_in(a=answers("s3"))
    mailed("--force")
    hand_in(b=answers("007"))
    settle("007")
    assert standing("007") == ("final", "1")


def test_a_held_file_that_was_left_out_stays_out(issued):
    issued()
    run("override", "class", "007", "rest", "0", "--reason", "On paper.")
    mailed("--force")
    hand_in(a=answers("007"))
    run("collections", "class", 1, "--take-back", "--file", "a.txt")
    hand_in(a=answers("007"))
    assert standing("007") == ("final", "0")


def test_a_forced_release_is_not_for_a_later_resit(issued):
    issued(terms=TERMS)
    run("release", "class", "--force")
    run("resit", "class", "007", "--due", "2027-04-01", "--reason", "Ill.")
    hand_in(a=filled_in("007-resit", third="1"))
    assert "sums.third" in (sent := mailed())
    assert SOLUTION not in sent


def test_reports_can_be_held_and_released_for_one_student(way_out, clock):
    out = way_out("")
    run("release", "class", "s3")
    assert SOLUTION not in out()
    run("release", "class", "--hold")
    assert out() == ""
    run("release", "class", "007")
    assert SOLUTION in out()
    run("release", "class", "007", "--hold")
    assert out() == ""


def test_an_extension_that_is_given_during_a_mailing_holds_the_rest(issued, clock):
    issued(terms=TERMS)
    hand_in(a=answers("007", third="1"))
    clock(AFTER)
    with Classroom(Path("class")) as room:
        box = service.outbox(room, service.local_user(), "reports")
        run("extend", "class", "s3", "2027-02-01")
        (letter,) = box.letters(box.due)
    assert SOLUTION not in letter.files["report.html"].decode()


def test_an_open_connection_follows_a_regrade(issued):
    issued()
    with Classroom(Path("class")) as room:
        assert room.assignment.max_score == 4
        edit("course/exercises/hw.toml", "prose", "points = { sums = 16 }\nprose")
        grade()
        assert (
            "at most 4 of 16"
            in service.resit(room, service.local_user(), ["007"], service.ResitTerms(cap="4"), "Ill.").message
        )
