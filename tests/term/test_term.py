"""A term of three homeworks of `sums`, in which the total is worth 1 and the third 3."""

import re
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROSTER, TERMS, contents, edit, filled_in, rows, run, worksheet

from grader.classes.store.facts import Student
from grader.term.totals import Dropping, Entry, transcript_of

CLASSES = 'classes = ["hw1", "hw2", "hw3"]\n'
WHY = ("--reason", "Agreed.")


def hand_in(folder, student, day=10, **answers):
    name = f"HW_{student}_attempt_2027-0{folder[-1]}-{day}-12-00-00_a.txt"
    Path(name).write_text(answers.pop("text", None) or filled_in(student, folder=folder, **answers), "utf-8")
    run("grade", "--class", folder, name)


@pytest.fixture
def classes(course):
    """007 has 100, 25, 100; s_2 has 25, nothing, 75 (a day late); s3 has 100 and then nothing."""
    Path("roster.csv").write_text(ROSTER, "utf-8")
    for n in (1, 2, 3):
        terms = f'due = 2027-0{n}-15T17:00:00\ntimezone = "Europe/Berlin"\nlate_penalty = "25%"\n'
        (course / f"exercises/hw{n}.toml").write_text(f'exercises = ["sums"]\nprose = false\n{terms}')
        run("issue", f"hw{n}", "--roster", "roster.csv", "--out", f"hw{n}", "--course", course, "--seed", n)
    for folder, student, third in [
        ("hw1", "007", None),
        ("hw1", "s_2", "1"),
        ("hw1", "s3", None),
        ("hw2", "007", "1"),
        ("hw3", "007", None),
    ]:
        hand_in(folder, student, third=third)
    hand_in("hw3", "s_2", day=16)


def term(text=CLASSES, *options, as_of="2027-06-01", status=0):
    Path("term.toml").write_text(text, "utf-8")
    return run("term", "term.toml", "--out", "out", "--as-of", as_of, *options, status=status)


def totals():
    return {row["student"]: (row["percent"], row["status"]) for row in rows("out/grades.csv")}


def stored():
    return [contents(f"hw{n}") for n in (1, 2, 3)]


def test_the_total_and_its_files_leave_the_classes_alone(classes):
    before = stored()
    term()
    assert stored() == before
    assert [[row[c] for c in ("student", "hw1", "hw2", "hw3", "percent")] for row in rows("out/grades.csv")] == [
        ["007", "100", "25", "100", "75"],
        ["s_2", "25", "0", "75", "33.33"],
        ["s3", "100", "0", "0", "33.33"],
    ]
    assert [row["Term total"] for row in rows("out/canvas-grades.csv")] == ["100", "75", "33.33", "33.33"]
    assert "handed in nothing for hw2, hw3" in Path("out/term.html").read_text("utf-8")
    term(CLASSES, "--to", "moodle", "--out-of", 20)
    assert [row["Term total"] for row in rows("out/moodle-grades.csv")] == ["15", "6.67", "6.67"]


def test_weights_dropping_excuses_and_what_is_not_yet_due(classes):
    for weights in ("{ hw1 = 1, hw2 = 2, hw3 = 5 }", "[0.1, 0.2, 0.5]", '["10%", "20%", "50%"]'):
        term(f"{CLASSES}weights = {weights}\n")
        assert [percent for percent, _ in totals().values()] == ["81.25", "50", "12.5"]
    term(f"{CLASSES}weights = [1, 2, 5]\ndrop_lowest = 1\n")
    assert [percent for percent, _ in totals().values()] == ["100", "66.67", "33.33"]
    term(f'{CLASSES}weights = [9, 1, 5]\ndrop_lowest = 1\ndrop_by = "percent"\n')
    assert totals()["s_2"] == ("42.86", "final")
    term(f"{CLASSES}weights = [9, 1, 5]\ndrop_lowest = 1\n")
    assert totals()["s_2"] == ("62.5", "final")
    term(f'{CLASSES}drop_lowest = 2\nnever_drop = ["hw1", "hw2", "hw3"]\nweights = [1, 2, 5]\n')
    assert [percent for percent, _ in totals().values()] == ["81.25", "50", "12.5"]
    term(f"{CLASSES}weights = [9, 1, 5]\ndrop_lowest = 1\n")
    run("excuse", "hw2", "s_2", *WHY)
    term(as_of="2027-03-01")
    assert totals() == {"007": ("75", "final"), "s_2": ("50", "final"), "s3": ("50", "so far")}
    run("extend", "hw2", "s3", "2027-03-02")
    term(as_of="2027-03-01")
    assert totals()["s3"] == ("100", "so far")


def test_a_total_with_anything_pending_says_so_and_is_not_exported(classes):
    hand_in("hw2", "s3", text="student: s3\nsums.total: ((\nsums.third: ((")
    Path("roster.csv").write_text(ROSTER + "s4,Di Late,di@example.org\n", "utf-8")
    run("issue", "hw3", "--roster", "roster.csv", "--out", "hw3")
    assert "being pending: s3, s4" in term().stderr
    assert [status for _, status in totals().values()] == ["final", "final", "pending", "pending"]
    assert [row["SIS User ID"] for row in rows("out/canvas-grades.csv")[1:]] == ["007", "s_2"]
    run("withdraw", "hw3", "s3", *WHY)
    run("withdraw", "hw1", "007", *WHY)
    term()
    assert (list(totals()), totals()["007"][1]) == (["007", "s_2", "s4"], "pending")


def test_a_late_add_a_withdrawal_and_extra_days_are_made_once(classes):
    text = (
        f'{CLASSES}closed = ["hw2"]\nroster = "roster.csv"\n[accommodations]\n"bo@example.org" = {{ extra_days = 2 }}\n'
    )
    edit("roster.csv", "s3,Cy Specimen,cy", "s4,Di Late,di")
    before = stored()
    assert "Added: s4" in term(text, "--dry-run").stdout
    assert (stored(), Path("out").exists()) == (before, False)
    term(text)
    assert totals() == {"007": ("75", "final"), "s_2": ("41.67", "final"), "s4": ("0", "final")}
    assert [(row["status"], row["score"]) for row in rows("hw3/grades.csv")][1:] == [
        ("final", "4"),
        ("withdrawn", ""),
        ("missing", ""),
    ]
    hand_in("hw1", "s4")
    before = stored()
    assert "hw1" not in term(text).stdout
    assert stored() == before
    Path("roster.csv").write_text(ROSTER + "s4,Di Late,di@example.org\n", "utf-8")
    term(text.partition('"bo')[0])
    assert [percent for percent, _ in totals().values()] == ["75", "33.33", "33.33", "33.33"]


def test_an_open_resit_leaves_a_0_and_a_file_that_was_not_downloaded_is_pending(classes):
    run("resit", "hw2", "s3", *WHY)
    listed = ("Participant 2,Bo Sample,bo@example.org,Submitted", "Sunday, 14 February 2027, 9:00 AM")
    run("grade", "--class", "hw2", worksheet(listed))
    term()
    assert (totals()["s3"], totals()["s_2"][1]) == (("33.33", "so far"), "pending")


def test_a_late_add_gets_no_mark_from_a_group_that_has_handed_in(classes):
    Path("teams.csv").write_text("student,team\n007,A\ns_2,A\ns3,B\n")
    run("issue", "hw1", "--roster", "teams.csv", "--out", "team1", "--course", "course", "--groups", "team")
    hand_in("team1", "007")
    edit("teams.csv", "s3,B\n", "s3,B\ns4,A\ns5,B\n")
    assert "s4 works alone" in term('classes = ["team1"]\nroster = "teams.csv"').stdout
    hand_in("team1", "s3", day=17)
    text = 'classes = ["team1"]\nroster = "teams.csv"\naccommodations.s3.extra_days = 2'
    assert "team1: s5 goes from 2 to 4." in term(text).stdout
    edit("teams.csv", "s3,B\n", "")
    term(text)
    assert {id: percent for id, (percent, _) in totals().items()} == {
        "007": "100",
        "s_2": "100",
        "s4": "0",
        "s5": "100",
    }


def test_a_student_is_one_person_under_two_ids_and_never_two_under_one(classes):
    for folder, roster in (
        ("hw4", ROSTER.replace("s3,", "S0003,")),
        ("hw5", ROSTER.replace("Cy Specimen,cy", "Al Other,al")),
    ):
        Path("other.csv").write_text(roster, "utf-8")
        run("issue", "hw3", "--roster", "other.csv", "--out", folder, "--course", "course")
    hand_in("hw4", "S0003", day=10)
    term('classes = ["hw1", "hw4"]')
    assert list(totals()) == ["007", "s_2", "s3"]
    assert "hw5 does not agree" in term('classes = ["hw1", "hw5"]', status=2).stderr


def test_a_waiting_answer_hides_no_failing_student(course):
    Path("roster.csv").write_text(ROSTER, "utf-8")
    run("issue", "sums", "--roster", "roster.csv", "--out", "hw1", "--course", course)
    hand_in("hw1", "s3", text="student: s3\nsums.total: 1\nsums.why: Because.")  # 2 of 6 at best
    hand_in("hw1", "s_2", text=filled_in("s_2", third="1", folder="hw1") + "\nsums.why: Because.")  # 3 of 6
    term('classes = ["hw1"]')
    section = Path("out/term.html").read_text("utf-8").partition("Falling behind")[2].partition("<h2>")[0]
    assert "(s3)</a> has a total below 50%" in section
    assert "s_2" not in section


def test_the_page_names_mistakes_that_come_back(classes):
    for folder in ("hw1", "hw2"):
        a, b = map(int, re.search(r"a is (\d+) and b is (\d+)", filled_in("s3", folder=folder)).groups())
        hand_in(folder, "s3", day=11, text=f"student: s3\nsums.total: {a * b}")
    term()
    section = Path("out/term.html").read_text("utf-8").partition("Mistakes that persist")[2].partition("<h2>")[0]
    assert all(words in section for words in ("product", "This multiplies.", "Cy Specimen (s3)"))
    assert "Zoë" not in section


FAULTS = {
    "": "add the key `classes`",
    'classes = ["hw1", "hw9"]': "hw9 is not a class",
    'classes = ["hw1", "./hw1"]': "listed twice",
    "classes = [hw1]": "line 1",
    f"{CLASSES}drop = 1": "drop_lowest",
    f"{CLASSES}drop_lowest = 3": "would leave nothing",
    f"{CLASSES}weights = [1, 2]": "there are 2, for 3",
    f"{CLASSES}weights = {{ hw1 = 2 }}": "hw2, hw3 must have one too",
    f"{CLASSES}weights = [1, -1, 1]": "that of hw2",
    f"{CLASSES}[weights]\nhw1 = 1\ndrop_lowest = 1": "slipped into [weights]",
    f'{CLASSES}roster = "nothing.csv"': "cannot be opened",
    f'{CLASSES}roster = "few.csv"': "lacks 3 of the 3",
    f'{CLASSES}roster = "more.csv"\naccommodations.s33.extra_days = 2': "Did you mean s3?",
    f"{CLASSES}accommodations.s3 = 2": "extra_days = 2",
    f"{CLASSES}accommodations.s3.extra_day = 2": "Did you mean extra_days?",
}


def test_a_mistake_is_named_and_changes_nothing(classes):
    Path("few.csv").write_text("student\nnew")
    Path("more.csv").write_text(ROSTER + "s4,Di Late,di@example.org\n", "utf-8")
    before = stored()
    for text, cause in FAULTS.items():
        assert cause in term(text, status=2).stderr
    assert "folder of the term's own" in term(CLASSES, "--out", "hw1", status=2).stderr
    term(f'{CLASSES}roster = "more.csv"', "--out", "more.csv/out", status=2)
    assert (stored(), Path("out").exists()) == (before, False)


@given(
    st.lists(st.tuples(st.none() | st.integers(0, 110), st.integers(1, 5)), min_size=1, max_size=6), st.integers(0, 5)
)
def test_dropping_never_lowers_a_total_and_an_excuse_is_as_if_the_class_were_not_there(marks, drop):
    def total(marks, drop, by="percent", never=()):
        entries = {
            str(n): Entry("excused") if p is None else Entry("final", Fraction(p)) for n, (p, _) in enumerate(marks)
        }
        return transcript_of(
            Student("s"),
            entries,
            {str(n): Fraction(w) for n, (_, w) in enumerate(marks)},
            Dropping(drop, by, frozenset(never)),
        ).percent

    counted = [(percent, weight) for percent, weight in marks if percent is not None]
    assert total(marks, drop) == total(counted, drop)
    if counted:
        mean = Fraction(sum(p * w for p, w in counted), sum(w for _, w in counted))
        assert mean == total(marks, 0) <= total(marks, drop) <= max(p for p, _ in counted)
        choices = combinations(counted, max(1, len(counted) - drop))
        assert total(marks, drop, "total") == max(total(kept, 0) for kept in choices)
        exam, *others = counted
        choices = combinations(others, max(0, len(others) - drop))
        assert total(counted, drop, "total", ["0"]) == max(total([exam, *kept], 0) for kept in choices)


@pytest.mark.parametrize(
    ("terms", "handed_in", "closing", "expected"),
    [
        ("", 1, "", "pending"),
        ("", 5, "", "pending"),
        ("", 1, "closed", "final"),
        ("", 1, "release", "final"),
        (TERMS, 1, "", "pending"),
        (TERMS, 1, "closed", "final"),
        (TERMS, 3, "", "pending"),
        (TERMS, 4, "", "final"),
    ],
)
def test_missing_work_counts_0_only_once_its_class_is_in(issued, terms, handed_in, closing, expected):
    issued(roster="student\n" + "".join(f"s{n}\n" for n in range(6)), terms=terms)
    for n in range(handed_in):
        Path(f"s{n}.txt").write_text(filled_in(f"s{n}"), "utf-8")
    run("grade", "--class", "class", *Path().glob("s?.txt"))
    if closing == "release":
        run("release", "class")
    term('classes = ["class"]\n' + 'closed = ["class"]' * (closing == "closed"))
    assert totals()["s5"] == ("0" if expected == "final" else "", expected)
    assert len(rows("out/canvas-grades.csv")) == 1 + (6 if expected == "final" else handed_in)
