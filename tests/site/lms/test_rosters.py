from pathlib import Path

import pytest
from fake_lms import GRADING, Person
from support import grades, rows, run, standing

LATER = "2027-01-20T17:00:00+01:00"


def names(school):
    return {id: person.student.name for id, person in school.site.site.read_people().items()}


@pytest.mark.parametrize(("system", "zoes"), [("canvas", "007"), ("moodle", "ZOE@example.org")])
def test_the_roster_can_come_from_the_lms_alone(school, system, zoes):
    school = school(system, roster="")
    school.people["twin"] = Person("Zoë Example", "other.zoe@example.org")
    school.sync()
    assert sorted(names(school).values()) == ["Bo Sample", "Cy Specimen", "Zoë Example", "Zoë Example"]
    assert school.launch("z").account.name == zoes
    school.people["d"] = Person("Di Late", "di@example.org")
    assert "Di Late" in school.launch("d").words


def test_a_later_homework_has_the_same_people(school, course):
    school = school(path="term.toml")
    school.people["d"] = Person("Di Late", "di@example.org")
    school.sync()
    run("withdraw", "class", "s3", "--reason", "Left.")
    run("issue", "hw", "--out", "two", "--course", course)
    Path("term.toml").write_text('classes = ["class", "two"]')
    school.link("two")
    school.sync()
    assert sorted(path.name for path in Path("two/sheets").iterdir()) == ["007", "di@example.org", "s_2"]
    assert "withdrawn" in school.launch("c", "a2").words


@pytest.mark.parametrize(
    ("system", "person", "who"),
    [
        ("canvas", Person("Zoë Married", "zoe@example.org"), "007"),
        ("canvas", Person("Example, Zoë", "z@elsewhere.example", "007"), "007"),
        ("canvas", Person(sis="007"), "007"),
        ("canvas", Person("Di Example", "di@example.org", "s9"), "s9"),
        ("canvas", Person("Zoë Example", "z@elsewhere.example"), None),
        ("canvas", Person("Zoë Example"), None),
        ("canvas", Person("Someone Else", "else@example.org", "007"), None),
        ("canvas", Person("Someone Else", "else@example.org", "7"), None),
        ("canvas", Person("Zoë Example", "zoe@example.org", "s3"), None),
        ("canvas", Person("Z. E.", "zoe@elsewhere.example"), None),
        ("moodle", Person("Zoë Example", "cheat@example.org", "007"), None),
    ],
)
def test_only_an_id_or_an_address_that_is_vouched_for_matches(school, system, person, who):
    school = school(system)
    school.people["z"] = person
    arrived = school.launch("z")
    assert (arrived.account.name or None) == who
    assert ("must let you in" in arrived.words, "Who is" in school.ida.open("/lms")) == (not who, not who)


def test_an_instructor_settles_a_doubt_and_can_undo_that(school):
    school = school()
    school.people["z"], school.people["again"] = Person("Zoë Example", "z@elsewhere.example"), school.people["b"]
    school.sync()
    assert "LMS (2)" in school.ida.open("/lms") and len(names(school)) == 3
    assert "another user of the LMS" in school.ida.submit("/lms/settle", "z@elsewhere", student="s3")
    school.ida.submit("/lms/settle", "z@elsewhere", student="007")
    school.ida.submit("/lms/settle", "bo@example.org", new="")
    zoe, second_bo = school.launch("z"), school.launch("again")
    assert (zoe.account.name, second_bo.account.name[:4]) == ("007", "lms-")
    bo = school.launch("b")
    school.ida.submit("/lms/unmatch", student="s_2")
    assert (bo.open("/") and bo.status, school.launch("b").status) == (401, 403)


@pytest.mark.parametrize(("system", "setting"), [("canvas", "Privacy Level"), ("moodle", "launcher's name")])
def test_an_anonymous_launch_names_the_setting(school, system, setting):
    school = school(system, roster="", shares=())
    school.sync()
    assert all(setting in said for said in (school.launch("z").words, school.ida.open("/lms")))
    assert names(school) == {}
    school.lms.ways.shares = ("name", "email")
    assert school.launch("z").url == "/sheet"


def test_someone_who_has_left_is_listed_and_not_withdrawn(school):
    school = school()
    school.sync()
    del school.people["c"]
    school.lms.outage = 503
    school.fetch_roster()
    assert "No longer in" not in school.ida.open("/lms")
    school.lms.outage = None
    school.sync(every=700)
    assert "No longer in this course: Cy Specimen (s3)." in school.ida.open("/lms")
    assert standing("s3") == ("missing", "")
    run("withdraw", "class", "s3", "--reason", "Left.")
    assert "No longer in" not in school.ida.open("/lms")
    school.people["c"] = Person("Cy Specimen", "cy@example.org")
    school.fetch_roster()
    assert "Withdrawn here, but in this course: Cy Specimen" in school.ida.open("/lms")


def test_the_test_student_can_try_everything_and_is_in_no_statistic(school, clock):
    school = school(path="term.toml")
    school.people["x"] = Person("Test Student", role="test", due=LATER)
    tester = school.hand_in("x")
    school.hand_in("z", is_right=False)
    clock("2027-01-15 17:00")
    school.sync()
    tester = school.launch("x")
    assert "Test student" in tester.open("/") and "test student" in tester.open("/c/class/feedback/1")
    run("term", "term.toml", "--out", "term")
    assert set(grades()) == {row["student"] for row in rows("term/grades.csv")} == {"007", "s_2", "s3"}
    pages = (school.ida.open(path) for path in ("/c/class/report", "/c/class/progress", "/term"))
    assert not any("test-student" in page for page in pages)
    assert [each["userId"] for each in school.lms.posts] == ["z"]


def test_a_students_own_date_counts_and_holds_the_solutions_back(school, clock):
    school = school()
    school.people["b"].due, school.people["c"].due = LATER, "2027-01-10T17:00:00+01:00"
    school.launch("b")
    clock("2027-01-12 09:00")
    school.hand_in("c")
    clock("2027-01-19 09:00")
    school.hand_in("b")
    school.sync()
    assert (standing("s_2"), standing("s3"), school.lms.points()) == (("final", "4"), ("final", "4"), {})
    clock("2027-01-20 16:01")
    school.sync()
    assert school.lms.points() == {"b": 4, "c": 4}


def test_several_courses_feed_one_class_even_with_no_roster_service(school, clock):
    school = school(scopes=GRADING)
    school.lms.courses["evening"] = {"t": school.people["t"], "b": school.people.pop("b")}
    school.link(course="evening")
    school.hand_in("z")
    school.hand_in("b", is_right=False, assignment="a2")
    clock("2027-01-16 09:00")
    school.sync()
    assert (school.lms.points("a1"), school.lms.points("a2")) == ({"z": 4}, {"b": 1})
    assert "No grade can go for Cy Specimen" in school.ida.open("/lms-grades")
