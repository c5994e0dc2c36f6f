"""The class report's figures, against grades.csv."""

import html
import re
from pathlib import Path

from support import TERMS, answers, edit, filled_in, grades, hand_in, run

WHY = ("--reason", "Agreed.")


def section(heading):
    page = Path("class/class-report.html").read_text("utf-8")
    text = page.split(f"<h2>{heading}</h2>")[1].split("<h2>")[0]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", text)).split())


def test_one_waiting_answer_leaves_its_part_in(issued):
    issued("sums")
    hand_in(
        a=answers("007", third="1", why="It commutes."),
        b=answers("s_2", third="a third of it", why="No idea."),
        c=answers("s3", why="It is so."),
    )
    run("override", "class", "s_2", "sums.why", "0", *WHY)
    run("override", "class", "s3", "sums.why", "1", *WHY)
    lessons = section("What to teach again")
    assert "sums.third 3 points lost, by 1 of 2; 1 answer still waits" in lessons
    assert "sums.why 3 points lost, by 2 of 2; 1 answer still waits" in lessons
    assert re.search(r"sums.third 50% 3 \S+ 1 1 sums.why 25% 3 \S+ 1$", section("Parts"))


def test_blanks_alone_do_not_make_a_part_look_hard(issued):
    issued("sums")
    hand_in(a=answers("007", why="It commutes."), b=answers("s_2"))
    assert section("What to teach again") == (
        "It is too early to judge sums.why : 1 answer still waits. It has cost 2 points so far, with 1 left blank."
    )
    assert "sums.why being marked" in section("Parts")


def test_an_unreadable_answer_that_is_final_costs_its_points(issued):
    issued(terms='unreadable = "zero"\n')
    hand_in(a=answers("007", third="a third of it"), b=answers("s_2"))
    assert grades()["007"]["status"] == "final"
    assert "sums.third 3 points lost, by 1 of 2 What" in section("What to teach again")


def test_groups_resits_lateness_and_adjustments_add_up_to_the_gradebook(course):
    edit(course / "exercises/hw.toml", "prose = false\n", f"prose = false\n{TERMS}")
    Path("roster.csv").write_text("student,name,group\na,Ann,T\nb,Bo,T\nc,Cy,T\nd,Di,\ne,Ed,\nf,Flo,\n")
    run("issue", "hw", "--roster", "roster.csv", "--out", "class", "--course", course, "--groups", "group")
    hand_in(x=filled_in("a", third="1"), y=filled_in("d"), z=filled_in("e", third="1"))
    for student, day in (("a", 15), ("d", 16), ("e", 15)):
        run("received", "class", student, f"2027-01-{day} 09:00")
    run("resit", "class", "c", "--cap", "50%", *WHY)
    hand_in(w=filled_in("c-resit"))
    run("adjust", "class", "a", "-3", *WHY)
    run("adjust", "class", "b", "0.5", *WHY)
    run("excuse", "class", "e", *WHY)
    assert [row["score"] for row in grades().values()] == ["0", "1.5", "2", "3", "", ""]
    assert "sums.third 6 points lost, by 2 of 4" in section("What to teach again")
    assert section("Scores").endswith(
        "4 with a score 16 Lost on parts −6 Lateness −1 Caps on re-sits −2 Deductions −1 Bonuses +0.5 "
        "All scores together 6.5"
    )
    run("credit", "class", "sums.third", *WHY)
    assert section("What to teach again") == "No marks have been lost on any part."


def test_a_bonus_part_loses_nothing(issued):
    issued(terms='bonus = ["sums.third"]\n')
    hand_in(a=answers("007", third="1"), b=answers("s_2"))
    assert "sums.third A bonus part, tried and missed by 1 of 2" in section("What to teach again")
    assert section("Scores").endswith("2 with a score 2 Earned on bonus parts +3 All scores together 5")
