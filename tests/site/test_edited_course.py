"""A course that is corrected while the site runs. In `sums`, the parts are worth 1 and 3."""

import pytest
from support import TERMS, edit, report, run, standing

from grader.courses.course import bundled


@pytest.mark.parametrize("faulty", ["sums.py", "offset.py"])
def test_a_regrade_and_later_hand_ins_use_the_corrected_code(course, issued, start, faulty):
    solvers = course / "solutions"
    edit(solvers / "sums.py", "else given.a + given.b", "else given.a + given.b + OFFSET")
    with (solvers / "sums.py").open("a") as file:
        file.write("\nfrom .offset import OFFSET\n")
    (solvers / "offset.py").write_text("OFFSET = 1000\n")
    issued(terms=TERMS)
    site = start()
    zoe, bo, ida = site.student("007"), site.student("s_2"), site.instructor()
    zoe.hand_in(total=zoe.total)
    site.follow()
    assert standing("007") == ("final", "0")

    edit(solvers / faulty, *{"sums.py": (" + OFFSET", ""), "offset.py": ("1000", "0")}[faulty])
    ida.open("/doubts")
    ida.submit("/doubts/regrade")
    bo.hand_in(total=bo.total)
    site.follow()
    assert [standing("007"), standing("s_2")] == [("final", "1")] * 2


def test_a_page_that_marks_a_finished_sitting_uses_it_too(course, issued, start):
    edit(solver := course / "solutions/sums.py", "else given.a + given.b", "else given.a + given.b + 1000")
    issued(terms="sittings = 3\n")
    (zoe := start().student("007")).type(total=zoe.total)
    zoe.open("/hand-in")
    edit(solver, " + 1000", "")
    run("grade", "--class", "class")
    zoe.submit("/hand-in")
    assert "1 / 4" in zoe.open("/")


def test_practice_follows_an_edit(course, issued, start):
    issued(terms=TERMS + 'practice = "always"\n')
    zoe = start().student("007")
    assert "What is a + b?" in zoe.open("/practice/exercise/sums/5")
    edit(course / "exercises/sums.toml", "What is a + b?", "What is the sum?")
    assert "What is the sum?" in zoe.open("/practice/exercise/sums/5")


def test_reports_follow_an_edit_to_their_template(course, issued, start):
    (course / "templates").mkdir()
    own = course / "templates/report.html"
    own.write_text(
        (bundled("templates") / "report.html").read_text("utf-8").replace("</h1>", "</h1>Before", 1), "utf-8"
    )
    issued(terms=TERMS)
    site = start()
    site.student("007").hand_in(total="1")
    site.follow()
    edit(own, "</h1>Before", "</h1>Afterwards")
    site.student("s_2").hand_in(total="1")
    site.follow()
    assert "Afterwards" in report("s_2")
