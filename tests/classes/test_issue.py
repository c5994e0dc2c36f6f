from pathlib import Path

import openpyxl
import pytest
from pypdf import PdfReader
from support import ROSTER, answers, edit, hand_in, run, scores

from grader.classes.classroom import Classroom
from grader.classes.roster.roster_file import read_roster
from grader.errors import GraderError

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (5520)
,,,,,Manual Posting
    Points Possible,,,,,10
"Example, Zoë",4071,007,zoe,Lab B,
"Student, Test",9,,a1b2,Lab B,
"""


def roster(content, name="r.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(student.id, student.name, student.email) for student in read_roster(Path(name))[0]]


@pytest.mark.parametrize(
    "content",
    [
        "student,name,email\n007,Zoë Example,zoe@example.org",
        "Class list, 2027\n\nSTUDENT ; Name ; E-mail\r\n;;\r\n007 ; Zoë Example ; zoe@example.org\r\n".encode("cp1252"),
        "Email\tStudent ID\tFull name\nzoe@example.org\t007\tZoe\u0308 Example\n".encode("utf-16"),
        '\ufeffsep=;\n"student";"name";"email"' + '\n"007";"Zoë Example";"zoe@example.org"' * 2,
        "First name,Last name,ID number,Email address,Groups\nZoë,Example,007,zoe@example.org,A",
        "Student,Student number,Email\nZoë Example,007,zoe@example.org",
    ],
)
def test_rosters_as_people_save_them(content):
    assert roster(content) == [("007", "Zoë Example", "zoe@example.org")]


def test_lms_rosters():
    assert roster(CANVAS) == [("007", "Example, Zoë", "")]
    worksheet = "Identifier,Full name,Email address,Grade\nParticipant 33,Bo Sample,bo@example.org,\nParticipant 34,,,"
    assert roster(worksheet) == [("bo@example.org", "Bo Sample", "bo@example.org"), ("34", "", "")]


def test_xlsx_roster():
    book = openpyxl.Workbook()
    for row in (["Our class"], [], ["Student", "Name"], ["007", "Zoë"], [123456789012, "Bo"]):
        book.active.append(row)
    book.save("r.xlsx")
    assert [student.id for student in read_roster(Path("r.xlsx"))[0]] == ["007", "123456789012"]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("", "names the columns"),
        ("s1,Bo", "names the columns"),
        ("student,name", "no students"),
        ("student,name\ns1,Bo\ns1,Cy", "Row 3"),
        ("student,name\n,Bo", "Row 2 has no student id"),
        ("student,name\n1.23E+11,Bo", "rounded"),
        ("student,name\ns1,Sample, Bo", "more cells"),
        ('student,name\ns1,"Bo\ns2,Cy', "never closed"),
        (b"PK\x03\x04 broken", "damaged"),
    ],
)
def test_bad_rosters(content, says):
    with pytest.raises(GraderError, match=says):
        roster(content)


def sheets(folder="class"):
    return {
        path.relative_to(folder): path.read_bytes() for path in Path(folder, "sheets").rglob("*.*") if path.is_file()
    }


def test_issuing_again_adds_students_and_changes_no_sheet(issued, course):
    issued()
    before = sheets()
    run("issue", "hw", "--roster", "roster.csv", "--out", "twin", "--course", course, "--seed", 1)
    run("issue", "hw", "--roster", "roster.csv", "--out", "other", "--course", course)
    assert sheets("twin") == before != sheets("other")
    with Classroom(Path("class")) as room:
        assert not any(room.store.setting("secret").encode() in sheet for sheet in before.values())

    edit(course / "solutions/sums.py", "100, 9000", "1, 9")
    Path("class/sheets/s3/answers.txt").unlink()
    issued(roster=ROSTER + "s4,Di Model,di@example.org\n")
    assert before.items() < sheets().items()
    hand_in(a=answers("s3"))
    assert scores() == {"007": "", "s_2": "", "s3": "4", "s4": ""}
    assert "another assignment" in run("issue", "bayes", "--roster", "roster.csv", "--out", "class", status=2).stderr


def test_ids_become_safe_and_distinct_folder_names(issued):
    issued(roster="student\n../up\na/b\na_b\nA_B\nCON\n..\né\n")
    assert {path.name for path in Path("class/sheets").iterdir()} == {"_up", "a_b", "a_b-2", "A_B-3", "_CON", "_", "é"}


def test_an_assignment_chooses_parts_and_points():
    Path("roster.csv").write_text(ROSTER, "utf-8")
    Path("quiz.toml").write_text(
        'exercises = ["mle", "bayes.prior"]\nprose = false\n[points]\nmle = 10\nbayes.prior = 0.5'
    )
    run("issue", "quiz.toml", "--roster", "roster.csv", "--out", "class", "--pdf")
    hand_in(a=run("key", "--class", "class", "zoe@example.org").stdout.partition("\n")[2])  # without its mark
    assert scores()["007"] == "10.5"
    assert {path.name for path in Path("class/sheets/007").iterdir()} == {"answers.txt", "sheet.html", "sheet.pdf"}
    texts = [
        "".join(page.extract_text() for page in PdfReader(f).pages)
        for f in ("class/sheets/007/sheet.pdf", "class/keys/007.pdf")
    ]
    assert ["Answer:" in text for text in texts] == [False, True]


def test_check_reads_a_classs_grid_by_its_comment_and_does_not_guess_without():
    Path("roster.csv").write_text("student\ns1\n")
    run("issue", "hmm", "--roster", "roster.csv", "--out", "class")
    Path("key.txt").write_text(run("key", "s1", "--class", "class").stdout, "utf-8")
    assert run("check", "key.txt").stdout.count("not checked") == 3
    edit("class/sheets/s1/answers.txt", "\nhmm.viterbi:", "\nhmm.viterbi: 1 2; 3 4")
    assert "has 2 rows and 4 columns" in run("check", "class/sheets/s1/answers.txt", status=1).stdout
