"""What an instructor does in the browser."""

import io
import zipfile
from pathlib import Path

import pytest
from support import TERMS, answers, causes, edit, grade, grades, hand_in, rows, run, standing

from grader.classes.decisions.doubts import Cause
from grader.web.staff.settling import REMEDIES

AFTER = "2027-01-16 09:00"


@pytest.fixture
def site(issued, start):
    issued(terms=TERMS)
    return start()


def test_progress_and_a_students_page_as_they_see_it(site, clock):
    zoe, bo, ida = site.student("007"), site.student("s_2"), site.instructor()
    zoe.hand_in(total=zoe.total)
    bo.type(total="31337")
    site.follow()
    assert "1 handed in, 1 started, and 1 not started" in ida.open("/progress")
    assert ida.open("/as/s_2/sheet") and "31337" in ida.page
    assert (ida.open("/as/007/feedback/1") and ida.status) == 403
    clock(AFTER)
    assert "1 / 4" in ida.open("/as/007/")
    assert "Dividing gives" in ida.open("/as/007/feedback/1")
    assert "was given" not in run("history", "class", "007").stdout


def test_reports_are_released_and_held_for_all_or_for_one(site):
    zoe, bo, ida = site.student("007"), site.student("s_2"), site.instructor()
    for each in (zoe, bo):
        each.hand_in(total="1")
    site.follow()

    def after(action, **fields):
        ida.open("/decisions")
        ida.post(f"/decisions/{action}", seen=ida.page.partition('name="seen" value="')[2].partition('"')[0], **fields)
        return [each.open("/feedback/1") and each.status for each in (zoe, bo)]

    assert after("released") == [403, 403]
    assert after("released", student="007") == [200, 403]
    assert after("released", value="force") == [200, 200]
    assert after("held", student="s_2") == [200, 403]


def test_every_cause_has_a_remedy():
    assert {cause for cause, remedies in REMEDIES.items() if remedies} == set(Cause)


def test_doubts_are_settled_by_their_own_forms(site, clock):
    ida = site.instructor()
    clock(AFTER)
    hand_in(a=answers("007"), b=answers("007", third="1"), c=answers("s_2"), d="student: x\nsums.total: 1", status=1)
    run("override", "class", "s3", "sums.total", "1", "--reason", "On paper.")
    ida.open("/doubts")
    ida.submit("/doubts/count", "Count a.txt")
    ida.submit("/doubts/time", "s_2", value="2027-01-16 08:00")
    ida.submit("/doubts/collection", "on-time")
    ida.submit("/doubts/override", "rest", reason="Not tried.")
    assert "Nothing is in doubt" in ida.submit("/doubts/leave", "d.txt")
    site.follow()
    assert list(map(standing, grades())) == [("final", "4"), ("final", "3"), ("final", "1")]
    assert "ida  was given a.txt" in run("history", "class", "007").stdout


def test_a_form_cannot_name_a_file_on_the_server(site):
    Path("a.txt").write_text(answers("007"))
    ida = site.instructor()
    assert "no such file" in ida.post("/doubts/count", seen="0", student="007", value="a.txt")


def test_files_are_taken_in_and_an_edit_is_regraded(site):
    ida = site.instructor()
    ida.post("/doubts/upload", seen="0", files=[(io.BytesIO(answers("007").encode()), "../../a.txt")])
    site.follow()
    assert standing("007") == ("final", "4")
    edit("course/exercises/hw.toml", "prose", "points = { sums = 8 }\nprose")
    site.student("s3").hand_in(total="1")
    site.follow()
    assert ("has changed" in ida.open("/doubts"), causes("s3")) == (True, [Cause.NOT_MARKED])
    ida.submit("/doubts/regrade")
    site.follow()
    assert (standing("007"), standing("s3")) == (("final", "8"), ("final", "0"))


def test_the_gradebook_and_the_exports(site):
    zoe, ida = site.student("007"), site.instructor()
    zoe.hand_in(total=zoe.total)
    Path("got.csv").write_bytes(ida.client.get("/downloads/grades.csv").data)
    assert [row["score"] for row in rows("got.csv")] == ["1", "", ""]
    assert "s_2, s3 handed in nothing" in ida.post("/downloads", to="canvas", out_of="20")
    assert "007,zoe@example.org,,5" in ida.client.get("/downloads/exports/canvas-grades.csv").text
    assert ida.client.get("/downloads/exports/..%2Fclass.sqlite").status_code == 404
    assert "Class report" in ida.open("/report")


@pytest.mark.parametrize("by_command", [False, True])
@pytest.mark.parametrize("path", ["class", "term.toml"])
def test_a_backup_can_be_served_again(issued, start, path, by_command):
    issued()
    Path("term.toml").write_text('classes = ["class"]')
    site, base = start(path), "/c/class" * (path != "class")
    zoe = site.student("007", base)
    zoe.hand_in(total=zoe.total)
    zoe.type(third="31337")
    if by_command:
        run("backup", path, "--out", "backup.zip")
        assert not Path("backup.zip").stat().st_mode & 0o077
    else:
        Path("backup.zip").write_bytes(site.instructor().client.get("/backup.zip").data)
    zipfile.ZipFile("backup.zip").extractall("restored")
    again = start(f"restored/{path}").student("007", base)
    assert again.account == zoe.account
    assert "Handed in" in again.open("/")
    assert again.open("/sheet") and "31337" in again.page
    grade()


def test_the_terms_page_links_to_the_site(issued, start, clock):
    issued(terms=TERMS)
    hand_in(a=answers("007"))
    Path("term.toml").write_text('classes = ["class"]')
    clock(AFTER)
    ida = start("term.toml").instructor()
    ida.open("/term")
    assert all(f'href="{link}"' in ida.page for link in ("/c/class/report", "/c/class/as/007/"))
    assert "007,Zoë Example,100,100,final" in ida.client.get("/term/grades.csv").text


def test_staff_are_added_and_removed_in_the_browser(site):
    ida = site.instructor()
    ida.post("/people/add", name="Mo", role="marker")
    marker = site.marker("Mo")
    assert marker.account.link in ida.page
    assert "cannot" in ida.post("/people/remove", name="ida")
    ida.post("/people/remove", name="mo")
    assert (marker.open("/") and marker.status) == 401
