"""A week on the site, each person in a browser of their own. In `sums`, the parts are worth 1, 3 and 2."""

import os
from pathlib import Path

import pytest
from on_a_page import click, faults_of, fill, hand_in, numbers_on, wait_for
from playwright.sync_api import expect
from support import TERMS, filled_in, rows, run

# All made up.
ROSTER = """student,name,group,Section
a1,Ann Example,Team 3,A
a2,Bo Sample,Team 3,A
c,Cy Specimen,,A
d,Di Instance,,B
e,Ed Placeholder,,B
"""
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
LATE = "2027-01-16 09:00"


def issue(course, out, more=""):
    (course / "exercises/hw.toml").write_text(f'exercises = ["sums"]\n{TERMS}{more}')
    Path("roster.csv").write_text(ROSTER)
    run("issue", "hw", "--roster", "roster.csv", "--groups", "group", "--out", out, "--course", course, "--seed", "1")


def mark_prose(marker, url, count):
    wait_for(marker, f"{url}/part/sums.why", f"of {count};")
    for _ in range(count):
        marker.goto(f"{url}/part/sums.why")
        marker.get_by_label("Names the law" if "commutes" in marker.inner_text(".answer") else "None of these").check()
        click(marker, "Save and next")


def test_the_gradebook_equals_that_of_the_same_answers_as_files(course, site):
    issue(course, "class")
    site.start()
    ann, bo, di, ed = map(site.student, ("a1", "a2", "d", "e"))
    cy, typed = site.student("c", **PHONE), {}
    for student in (ann, bo, cy, di, ed):
        click(student, "Start")

    # A group shares the typing.
    a, b = numbers_on(ann)
    typed["a1"] = fill(ann, total=a + b) | fill(bo, third=f"{a + b}/3", why="It commutes.")
    expect(ann.locator("#saving")).to_contain_text("All saved")
    hand_in(bo)

    # A phone loses its connection. Its owner multiplies, and goes on from there.
    a, b = numbers_on(cy)
    cy.context.set_offline(True)
    typed["c"] = fill(cy, total=a * b, third=f"{a * b}/3", why="No idea.")
    expect(cy.locator("#saving")).to_contain_text("Not saved yet")
    cy.context.set_offline(False)
    hand_in(cy)

    # An upload.
    Path("d.txt").write_text(filled_in("d", third="12").replace("\nsums.why:", "\nsums.why: The sum commutes."))
    di.get_by_text("Upload an answer file instead").click()
    di.get_by_label("Answer file").set_input_files("d.txt")
    click(di, "Upload")
    click(di, "Hand in now")

    # A page stays open while the server dies, and is finished after the due date.
    a, b = numbers_on(ed)
    typed["e"] = fill(ed, total=a + b)
    expect(ed.locator("#saving")).to_contain_text("All saved. 1 of 3")
    site.stop(abruptly=True)
    typed["e"] |= fill(ed, third=f"{a + b}/3", why="Addition commutes.")
    site.start(at=LATE)
    click(ed, "Hand in…")
    expect(ed.locator(".notice").first).to_contain_text("costs 25%")
    click(ed, "Hand in now")

    mo, nat = site.staff("marker", "Mo", "--section", "A"), site.staff("marker", "Nat", "--section", "B")
    mark_prose(mo, site.url, 2)
    mark_prose(nat, site.url, 2)

    wait_for(di, site.url, "2.5 / 6")
    click(di, "Read your report")
    di.get_by_text("Ask for this to be looked at again").first.click()
    di.get_by_label("What should be looked at").first.fill("I divided on paper.")
    click(di, "Send")
    click(mo, "Appeals")
    expect(mo.get_by_text("Nobody has asked")).to_be_visible()
    click(nat, "Appeals")
    click(nat, "sums.third")
    nat.get_by_label("Reply").fill("A point for the method.")
    nat.get_by_label("New points").fill("1")
    click(nat, "Save the reply")
    wait_for(di, f"{site.url}/feedback/1", "A point for the method.")

    ida = site.staff("instructor", "Ida")
    wait_for(ida, f"{site.url}/progress", "5 handed in")
    click(ida, "Downloads")
    with ida.expect_download() as download:
        ida.get_by_role("link", name="The gradebook").click()
    on_the_site = rows(download.value.path())
    assert [(row["status"], row["score"]) for row in on_the_site] == [
        ("final", score) for score in ("5.5", "5.5", "3", "3.5", "4.13")
    ]

    issue(course, "files")
    for student, answers in typed.items():
        lines = [f"student: {student}", *(f"sums.{part}: {text}" for part, text in answers.items())]
        Path(f"{student}.txt").write_text("\n".join(lines))
    run("grade", "--class", "files", "a1.txt", "c.txt", "d.txt", "e.txt", status=None)
    for student in ("a1", "c", "d", "e"):
        run("received", "files", student, "2027-01-16 10:00" if student == "e" else "on-time")
        run("override", "files", student, "sums.why", "0" if student == "c" else "1.5", "--reason", "Marked.")
    run("override", "files", "d", "sums.third", "1", "--reason", "A point for the method.")
    columns = ("student", "status", "score", "sums.total", "sums.third", "sums.why")
    assert [[row[name] for name in columns] for row in rows("files/grades.csv")] == [
        [row[name] for name in columns] for row in on_the_site
    ]


@pytest.mark.skipif("AXE_CORE" not in os.environ, reason="AXE_CORE does not name axe.min.js")
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_page_fits_and_passes_axe(course, site, visit, scheme, width):
    options = {"color_scheme": scheme, "viewport": {"width": width, "height": 700}, "bypass_csp": True}
    faults = []

    def look(page, path=None):
        if path is not None:
            page.goto(site.url + path)
        faults.extend(faults_of(page))

    issue(course, "class", 'practice = "always"\n')
    Path("term.toml").write_text('classes = ["class"]')
    site.path = "term.toml"
    site.start(at=LATE)
    look(visit(site.link("c"), **options))
    look(cy := site.student("c", **options))
    click(cy, "Start")
    fill(cy, total="1", third="1/2x", why="Because.")
    expect(cy.get_by_text("This cannot be read")).to_be_visible()
    look(cy)
    for step in ("Hand in…", "Hand in now"):
        click(cy, step)
        look(cy)
    wait_for(cy, f"{site.url}/c/class/feedback/1", "Ask for this")
    cy.get_by_text("Ask for this to be looked at again").first.click()
    cy.get_by_label("What should be looked at").first.fill("Why not?")
    look(cy)
    click(cy, "Send")
    click(cy, "Practise this")
    look(cy)
    look(cy, "/people")  # a refusal
    look(cy, "/")
    click(cy, "Sign out")
    look(cy)

    look(ida := site.staff("instructor", "Ida", **options))
    pages = "queue part/sums.why part/sums.third progress doubts students decisions report downloads"
    for path in ["/people", "/term", *(f"/c/class/{name}" for name in [*pages.split(), "as/c/", "as/c/sheet"])]:
        assert ida.goto(site.url + path).status == 200, path
        look(ida)
    look(ida, "/c/class/appeals")
    click(ida, "sums.total")
    look(ida)
    assert faults == []
