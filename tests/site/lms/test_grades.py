"""A right hand-in earns 4 points, and the other kind 1. Each day late costs a quarter."""

from pathlib import Path

import pytest
from fake_lms import GRADING, ROSTER, SYSTEMS, Assignment, Cell, Person
from support import TERMS, answers, edit, run, standing

from grader.integrations.lti.services import Services

AFTER = "2027-01-16 09:00"
GROUPS = "student,name,email,Team\n007,Zoë Example,,A\ns_2,Bo Sample,,A\ns3,Cy Specimen,,B\n"


def bonus(student, points):
    run("adjust", "class", student, points, "--reason", "For the test.")


@pytest.fixture
def graded(school, clock):
    """Zoë has 4 and Bo 1, and the due date has passed. Nothing has been sent."""

    def set_up(*arguments, **switches):
        made = school(*arguments, **switches)
        made.hand_in("z")
        made.hand_in("b", is_right=False)
        made.sync()
        assert made.lms.posts == []
        clock(AFTER)
        return made

    return set_up


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_grade_goes_once_and_again_when_it_changes_and_harms_nothing(graded, system):
    school = graded(system, late_deduction=0.1)
    school.lms.assignments["a1"].maximum = 20
    school.sync(3)
    cell = school.lms.assignments["a1"].cells["b"]
    cell.comments.append("See me.")
    for points in ("1", "2"):
        bonus("s_2", points)
        school.sync(every=0)
    school.restart()
    school.sync(3)
    assert (school.lms.points(), len(school.lms.posts)) == ({"z": 20, "b": 15}, 4)
    assert (cell.attempts <= 1, cell.is_late, cell.comments) == (True, False, ["See me."])
    page = school.ida.open("/lms-grades")
    assert "Arrived: 2 of 3" in page and "3 / 415 / 20" in page and "Nothing was handed in" in page


@pytest.mark.parametrize(
    ("terms", "decision", "points"),
    [
        (TERMS, (), 3),
        (TERMS, ("extend", "class", "007", "+2d"), 4),
        (TERMS.replace("25%", "0%"), (), 3.6),
        (TERMS.replace("25%", "0%"), ("extend", "class", "007", "+2d"), 4),
    ],
)
def test_lateness_is_charged_once_and_only_where_it_is_true(school, clock, terms, decision, points):
    school = school(terms=terms, late_deduction=0.1)
    if decision:
        run(*decision)
    clock(AFTER)
    school.hand_in("z")
    clock("2027-01-18 09:00")
    school.sync()
    assert school.lms.points() == {"z": points}


def test_neither_a_resit_nor_a_file_with_no_time_looks_late(school, clock):
    school = school(terms=TERMS.replace("25%", "0%"), late_deduction=0.1)
    school.hand_in("z", is_right=False)
    clock(AFTER)
    Path("bo.txt").write_text(answers("s_2"))
    run("grade", "--class", "class", "bo.txt")
    school.sync()
    run("resit", "class", "007", "--reason", "Ill.", "--due", "2027-01-25 12:00")
    clock("2027-01-24 09:00")
    student = school.launch("z")
    student.hand_in(total=student.total, third=f"{student.total}/3")
    school.sync()
    assert school.lms.points() == {"z": 1, "b": 4}
    clock("2027-01-26 09:00")
    school.sync()
    assert school.lms.points() == {"z": 4, "b": 4}


def test_what_the_gate_keeps_back_stays_and_erases_nothing(graded, course):
    school = graded()
    run("release", "class", "s_2", "--hold")
    school.hand_in("c").hand_in(total="8 157/256")
    school.sync()
    assert school.lms.points() == {"z": 4}
    school.hand_in("z", is_right=False)  # after seeing the grade in the LMS
    school.sync()
    page = school.ida.open("/lms-grades")
    assert (standing("007")[0], len(school.lms.posts)) == ("pending", 1)
    assert "is held" in page and page.count("is not final") == 2 and "sent earlier stays" in page
    edit(course / "exercises/sums.toml", "points = 3", "points = 5")
    run("release", "class", "s_2")
    school.sync()
    assert len(school.lms.posts) == 1 and "Regrade" in school.ida.open("/lms-grades")


def test_with_no_due_date_grades_wait_for_their_release(graded):
    school = graded(terms="")
    school.sync()
    assert school.lms.posts == [] and "release them" in school.ida.open("/lms-grades")
    assert "LMS (3)" in school.ida.open("/")
    run("release", "class")
    school.sync()
    assert school.lms.points() == {"z": 4, "b": 1}


@pytest.mark.parametrize("is_told", [True, False])
def test_one_members_mark_does_not_spread_to_the_group(school, clock, is_told):
    school = school(roster=GROUPS, options=("--groups", "Team"))
    assignment = school.lms.assignments["a1"]
    assignment.spreads_to_groups = True
    school.people["z"].group = school.people["b"].group = "11"
    if not is_told:
        del assignment.custom["canvas_group"]
    school.hand_in("z", is_right=False)
    bonus("007", "2")
    clock(AFTER)
    school.sync()
    assert school.lms.posts == [] and "individually" in school.ida.open("/lms-grades")
    assignment.spreads_to_groups = False
    school.ida.submit("/lms-grades/individually", yes="on")
    school.sync()
    assert school.lms.points() == {"z": 3, "b": 1}


def test_a_grade_entered_in_the_lms_is_replaced_only_when_asked(graded):
    school = graded("moodle")
    cells = school.lms.assignments["a1"].cells
    cells["z"], cells["b"] = Cell(3.5), Cell(0)
    school.sync(2)
    cells["b"].points = 2.5
    bonus("s_2", "1")
    school.sync(2)
    assert school.lms.points() == {"z": 3.5, "b": 2.5}
    assert school.ida.open("/lms-grades").count("did not come from here") == 2
    school.ida.submit("/lms-grades/send", user="b")
    school.sync()
    assert school.lms.points() == {"z": 3.5, "b": 2}


def test_pass_or_fail_is_shown_and_does_not_stop_a_regrade(graded):
    school = graded(is_pass_or_fail=True)
    school.sync()
    assert "but holds another" in school.ida.open("/lms-grades")
    bonus("s_2", "-1")
    school.sync()
    assert school.lms.points() == {"z": 4, "b": 0}


@pytest.mark.parametrize(
    ("refusal", "remedy"),
    [
        (("Course has concluded", 422), "has ended"),
        (("Not found", 404), "is gone"),
        (("Unauthorized", 401), "still in this course"),
        (("Another tool's", 412), "another tool's"),
        (("The maximum number of allowed attempts has been reached", 422), "unlimited attempts"),
        (("Not gradable", 400), "are a student"),
    ],
)
def test_a_refusal_that_will_not_mend_is_not_repeated(graded, refusal, remedy):
    school = graded()
    school.lms.assignments["a1"].refusal = refusal
    school.sync()
    tried = len(school.lms.posts)
    school.restart()
    school.sync(5, every=2000)
    assert len(school.lms.posts) == tried <= 2
    assert remedy in school.ida.open("/lms-grades") and "LMS (" in school.ida.page
    school.lms.assignments["a1"].refusal = ()
    school.ida.submit("/lms-grades/again")
    school.sync()
    assert school.lms.points() == {"z": 4, "b": 1} and "LMS (" not in school.ida.open("/lms")


def test_publishing_mends_by_itself(graded):
    school = graded(is_published=False)
    school.sync(20)
    assert len(school.lms.posts) <= 2 and "Publish the assignment" in school.ida.open("/lms-grades")
    school.lms.ways.is_published = True
    school.sync(every=601)
    assert school.lms.points() == {"z": 4, "b": 1}


def test_an_lms_that_is_down_is_called_ever_less_and_loses_nothing(graded):
    school = graded()
    school.lms.outage, school.lms.calls = 503, []
    school.sync(300, every=2)
    assert len(school.lms.calls) < 60 and "no grade is lost" in school.ida.open("/lms-grades")
    school.restart()
    school.lms.outage = None
    school.sync(every=1800)
    assert school.lms.points() == {"z": 4, "b": 1}


def test_a_long_wait_that_is_asked_for_outlasts_a_restart_and_a_hurried_instructor(graded):
    school = graded("brightspace")
    school.lms.calls_per_wait, school.lms.wait = 1, 900
    school.sync()
    school.lms.calls_per_wait = 0
    school.restart()
    school.ida.open("/lms-grades")
    school.ida.submit("/lms-grades/again")
    school.sync(10, every=100)
    assert (school.lms.too_early, school.lms.points()) == (0, {"z": 4, "b": 1})


def test_a_clock_that_is_ahead_in_the_lms_only_delays(graded):
    school = graded("moodle")
    school.lms.assignments["a1"].cells["z"] = Cell(stamp=1800090000 + 100)  # 100 seconds after AFTER
    school.sync()
    assert school.lms.points() == {"z": None, "b": 1}
    school.sync(30, every=10)
    assert school.lms.points() == {"z": 4, "b": 1} and len(school.lms.posts) < 12


@pytest.mark.parametrize("fault", [{"maximum": 0}, {"refusal": ("Another tool's", 412)}])
def test_grades_follow_a_homework_that_is_linked_again(graded, fault):
    school = graded()
    vars(school.lms.assignments["a1"]).update(fault)
    school.sync()
    school.link()
    school.sync(3)
    assert school.lms.points("a2") == {"z": 4, "b": 1}


def test_a_link_that_is_given_another_homework_stops_getting_the_first(school, course, clock):
    school = school(path="term.toml")
    school.hand_in("z")
    run("issue", "hw", "--out", "two", "--course", course)
    Path("term.toml").write_text('classes = ["class", "two"]')
    school.link("two")
    school.lms.assignments["a1"].custom = school.lms.assignments.pop("a2").custom
    school.hand_in("b", is_right=False)
    clock(AFTER)
    school.sync(2)
    assert school.lms.points() == {"b": 1}


def test_a_link_with_no_column_gets_one_when_asked(school, clock):
    school = school(linked=False)
    school.register()
    school.lms.add(Assignment("nlp", {}))
    teacher = school.launch("t")
    school.tie(teacher.page)
    teacher.submit("/lti/choose", homework="class")
    school.hand_in("z")
    clock(AFTER)
    school.sync()
    assert "has not named a column" in school.ida.open("/lms-grades")
    school.ida.submit("/lms-grades/column")
    school.sync()
    assert school.lms.points("a2") == {"z": 4}


def test_leave_to_send_scores_is_enough(graded):
    school = graded(scopes=(GRADING[2], ROSTER))
    school.sync()
    assert school.lms.points() == {"z": 4, "b": 1} and "not known" in school.ida.open("/lms-grades")


def test_a_thousand_grades_reach_an_lms_that_throttles_and_fails(school, clock):
    listed = "".join(f"s{number},Made Up{number},s{number}@example.org\n" for number in range(1000))
    school = school("moodle", roster=f"student,name,email\n{listed}", page=100)
    lms, wanted = school.lms, {}
    lms.courses["nlp"] = {f"u{number}": Person(email=f"s{number}@example.org") for number in range(1000)}
    Path("in").mkdir()
    for number in range(1000):
        Path(f"in/{number}.txt").write_text(answers(f"s{number}", third=None if number % 3 else "0"))
        wanted[f"u{number}"] = 4 if number % 3 else 1
    run("grade", "--class", "class", "in")
    lms.failing, lms.calls_per_wait = 0.1, 50
    clock(AFTER)
    school.sync(2, every=700)
    bonus("s3", "2")
    school.restart()
    school.sync(8, every=700)
    assert lms.points() == wanted | {"u3": 3}
    assert lms.too_early == 0 and len(lms.calls) < 1500
    assert "Arrived: 1000 of 1000" in school.ida.open("/lms-grades")


def test_a_date_that_is_moved_in_the_lms_holds_grades_and_solutions_back(school, clock):
    school = school()
    school.hand_in("z")
    clock("2027-01-15 15:30")
    school.sync()
    school.lms.assignments["a1"].due = "2027-01-22T17:00:00+01:00"
    clock("2027-01-15 15:59")
    school.sync()
    clock(AFTER)
    assert "Read your report" not in school.site.student("007").open("/")
    school.sync()
    assert school.lms.posts == []
    clock("2027-01-22 16:01")
    school.sync()
    assert school.lms.points() == {"z": 4}


def test_a_column_that_is_tagged_for_another_homework_gets_nothing_even_before_a_launch(graded, course):
    school = graded(path="term.toml")
    run("issue", "hw", "--out", "two", "--course", course)
    Path("term.toml").write_text('classes = ["class", "two"]')
    school.link("two")
    school.lms.assignments["a1"] = school.lms.assignments.pop("a2")
    school.sync(2)
    assert school.lms.posts == [] and "LMS (2)" in school.ida.open("/lms")


def test_grades_follow_a_match_that_is_corrected(graded):
    school = graded()
    school.sync(2)
    school.ida.open("/lms")
    for student in ("007", "s_2"):
        school.ida.submit("/lms/unmatch", student=student)
    assert school.ida.open("/lms-grades").count("before their match was undone") == 2
    school.ida.open("/lms")
    school.ida.submit("/lms/settle", "Who is <b>Zoë", student="s_2")
    school.ida.submit("/lms/settle", "Who is <b>Bo", student="007")
    school.sync()
    assert school.lms.points() == {"z": 1, "b": 4}


def test_a_typo_in_the_course_delays_grades_only_while_it_lasts(graded, course):
    school = graded()
    edit(course / "exercises/hw.toml", "prose = false", "prose = flase")
    school.sync(2)
    edit(course / "exercises/hw.toml", "flase", "false")
    school.sync(2, every=20)
    assert school.lms.points() == {"z": 4, "b": 1}


def test_failures_that_last_are_counted_in_the_menu(graded):
    school = graded()
    school.lms.assignments["a1"].refusal = "Oops", 500
    school.sync(8, every=100)
    assert "LMS (" in school.ida.open("/")
    school.lms.assignments["a1"].refusal = ()
    school.sync(2, every=2000)
    assert "LMS (" not in school.ida.open("/")
    school.lms.client_id = "switched off"
    school.sync(8, every=4000)
    assert "LMS (1)" in school.ida.open("/")


def test_canvas_gets_nothing_until_its_groups_are_known(school, clock):
    school = school()
    Path("zoe.txt").write_text(answers("007"))
    run("grade", "--class", "class", "zoe.txt")
    clock(AFTER)
    school.sync()
    assert school.lms.posts == [] and "LMS (1)" in school.ida.open("/")
    school.launch("c")
    school.sync()
    assert school.lms.points() == {"z": 4}


def test_untying_stops_a_run_that_is_under_way(graded, monkeypatch):
    school, send = graded(), Services.send
    school.ida.open("/lms")
    monkeypatch.setattr(Services, "send", lambda *call: (send(*call), school.ida.submit("/lms/untie")))
    school.sync()
    assert len(school.lms.posts) == 1
