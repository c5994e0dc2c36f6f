"""What the site shows and allows, where one decision meets another."""

import shutil
from pathlib import Path

from support import TERMS, edit, run, standing

SOLUTION, AFTER = "Dividing gives", "2027-01-16 09:00"
SECTIONS = "student,name,Section\n007,Zoë Example,Mon\ns_2,Bo Sample,Tue\ns3,Cy Specimen,Mon\n"


def test_a_hold_on_the_class_releases_no_resit(issued, start, clock):
    issued(terms=TERMS)
    site = start()
    zoe = site.student("007")
    clock(AFTER)
    run("release", "class", "--hold")
    run("release", "class", "007")
    run("resit", "class", "007", "--reason", "Ill.")
    zoe.hand_in(total="1")
    site.follow()
    assert (SOLUTION in zoe.open("/feedback/2"), zoe.status) == (False, 403)


def test_solutions_wait_while_another_homework_has_the_exercise(issued, course, start, clock):
    issued(terms=TERMS)
    shutil.copy(course / "exercises/hw.toml", course / "exercises/second.toml")
    edit(course / "exercises/second.toml", "2027-01-15", "2027-02-15")
    run("issue", "second", "--roster", "roster.csv", "--out", "second", "--course", course)
    Path("term.toml").write_text('classes = ["class", "second"]')
    site = start("term.toml")
    zoe = site.student("007", "/c/class")
    zoe.hand_in(total="1")
    site.follow()
    clock(AFTER)
    report = zoe.open("/feedback/1")
    assert "in another homework too" in report and SOLUTION not in report
    clock("2027-02-16 09:00")
    assert SOLUTION in zoe.open("/feedback/1")


def test_reading_the_solutions_after_the_mark_is_in_the_history(issued, start, clock):
    issued(terms=TERMS)
    site = start()
    zoe = site.student("007")
    zoe.hand_in(total="1")
    site.follow()
    clock(AFTER)
    zoe.open("/")
    zoe.open("/feedback/1")
    assert "007  was given the solutions" in run("history", "class", "007").stdout


def test_a_terms_accommodations_hold_as_soon_as_they_are_written(issued, start, clock):
    issued(terms=TERMS)
    Path("term.toml").write_text('classes = ["class"]\n')
    site = start("term.toml")
    zoe = site.student("007", "/c/class")
    Path("term.toml").write_text('classes = ["class"]\n[accommodations]\n"007" = { extra_days = 3 }\n')
    assert "18 January" in zoe.open("/")
    clock(AFTER)
    zoe.hand_in(total=zoe.total)
    site.follow()
    assert standing("007") == ("final", "1")


def test_an_appeal_does_not_let_a_marker_undo_an_instructors_override(issued, start, clock):
    issued(terms=TERMS)
    site = start()
    zoe, mo = site.student("007"), site.marker()
    zoe.hand_in(third="1")
    site.follow()
    clock(AFTER)
    zoe.open("/feedback/1")
    zoe.submit("/ask", "sums.third", message="Why?")
    run("override", "class", "007", "sums.third", "0", "--reason", "Copied.")
    mo.open("/appeals")
    appeal = "/appeals/" + mo.page.partition('href="/appeals/')[2].partition('"')[0]
    mo.open(appeal)
    assert "has set these points" in mo.submit(appeal, comment="Fair enough.", score="3")
    site.follow()
    assert standing("007") == ("final", "0")


def test_a_markers_sections_outlast_a_second_look_at_their_link_and_limit_the_comments(issued, start):
    issued("sums", roster=SECTIONS)
    site = start()
    for id, why in (("007", "It commutes."), ("s_2", "No idea."), ("s3", "It just does.")):
        site.student(id).hand_in(why=why)
    site.follow()
    for name, section, comment in (("mo", "Mon", "Good, Zoë."), ("nat", "Tue", "See me, Bo.")):
        marker = site.marker(name, [section])
        marker.open("/part/sums.why")
        marker.submit(marker.url, score="1", comment=comment)
    assert "mo, of Mon: " in run("links", "class", "--marker", "mo", "--url", "https://marks.example.org").stdout
    page = site.marker("mo", ["Mon"]).open("/part/sums.why")
    assert "Good, Zoë." in page and "See me" not in page


def test_a_student_hears_what_became_of_a_hand_in_after_their_marks(issued, start):
    issued()
    site = start()
    zoe, ida = site.student("007"), site.instructor()
    zoe.hand_in(total="1")
    run("release", "class")
    zoe.open("/")
    zoe.hand_in(total=zoe.total)
    receipt = zoe.url
    site.follow()
    assert "last hand-in counts only if your instructor agrees" in zoe.open("/")
    assert "They handed in on the site on 04 January" in ida.open("/doubts")
    ida.submit("/doubts/count", "Keep what counts now")
    site.follow()
    assert standing("007") == ("final", "0")
    assert "last hand-in does not count" in zoe.open("/") and 'href="/receipt/1"' in zoe.page
    assert "this does not count" in zoe.open(receipt)


def test_an_upload_says_which_typed_answers_it_leaves_out(issued, start):
    issued()
    zoe = start().student("007")
    zoe.type(total="5", third="7")
    assert "not what you typed on the sheet for sums.third." in zoe.upload("sums.total: 5")
    zoe.submit("/hand-in")
    assert "What you typed on the sheet is not part of it" in zoe.open("/")
