"""A sheet is marked by the rules that it was written by. Version 0.2.0 wrote the files of fixtures/edition-1."""

import json
import re
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest
from support import FIXTURES, edit, exercise_with, grade, grades, load, report, run

import grader
from grader.classes.digests import of_wording
from grader.courses.variant import draw
from grader.kinds import KINDS
from grader.kinds.number.form import Number
from grader.maths.tolerance import Tolerance
from grader.rendering.sheets import sheet_files

PRIMES = {"11", "13", "17", "19", "23", "29"}
OWN = ("--course", "course")


@pytest.fixture(autouse=True)
def from_the_release(in_empty_folder):
    shutil.copytree(FIXTURES / "edition-1", ".", dirs_exist_ok=True)


def text_of(path):
    return Path(path).read_text("utf-8")


def primes_on(sheet):
    return ", ".join(letter for letter, number in re.findall(r"- (\w): (\d+)", sheet) if number in PRIMES)


def answered(sheet, **answers):
    for part, answer in answers.items():
        sheet = sheet.replace(f"\nprimes.{part}:", f"\nprimes.{part}: {answer}")
    return sheet


def without(text, start):
    return "".join(line for line in text.splitlines(keepends=True) if not line.startswith(start))


def graded(text, name="file.txt"):
    Path(name).write_text(text, "utf-8")
    (result,) = json.loads(run("grade", name, "--json", *OWN).stdout)["results"]
    return {part["id"].partition(".")[2]: part for part in result["parts"]}


def new_sheet():
    run("sheet", "primes", "--variant", 7, "--out", "new", *OWN)
    return text_of("new/answers.txt")


def issue(folder="class"):
    return run("issue", "primes", "--roster", "roster.csv", "--out", folder, "--seed", 1, *OWN)


def is_outdated(folder):
    done = run("grade", "--class", folder, *OWN)
    return "have changed since" in done.stdout + done.stderr


def test_a_solvers_options_come_in_every_order():
    assignment = load("primes", "course")
    sheets = [sheet_files(draw(assignment, number))["answers.txt"] for number in range(1, 121)]
    letters = Counter(letter for sheet in sheets for letter in primes_on(sheet).split(", "))
    places = Counter(re.search(r"One of: (.*)\.", sheet)[1].split(", ").index("40") for sheet in sheets)
    assert all(25 <= letters[letter] <= 55 for letter in "ABCDEF")  # 40 are expected
    assert all(12 <= places[place] <= 36 for place in range(5))  # 24


def test_options_that_are_letters_come_in_the_alphabets_order():
    edit("course/solutions/primes.py", "40, options=[40, *given.others]", '"c", options="cabd"')
    assert "One of: a, b, c, d." in new_sheet()


def test_a_numbered_variant_keeps_its_numbers_and_their_check():
    for pattern in (r"Think of \d+", r"variant 7: primes \w{6}"):
        assert re.search(pattern, text_of("answers.txt"))[0] in new_sheet()


@pytest.mark.parametrize("deleted", ["nothing", "# data of", "# form of"])
def test_each_file_is_marked_by_its_own_letters(deleted):
    old, new = text_of("answers.txt"), new_sheet()
    assert primes_on(old) == "A, B" != primes_on(new)
    for sheet, other in ((old, new), (new, old)):
        right = graded(without(answered(sheet, which=primes_on(sheet)), deleted))["which"]
        wrong = graded(without(answered(sheet, which=primes_on(other)), deleted))["which"]
        assert (right["score"], primes_on(right["question"])) == (2, primes_on(sheet))
        assert wrong["status"] in ("wrong", "partial")


def test_the_old_key_and_the_new_earn_full_marks():
    for key in (text_of("key.txt"), run("key", "primes", "--variant", 7, *OWN).stdout):
        assert {part["status"] for part in graded(key).values()} == {"correct"}


def test_letters_that_may_be_of_either_sheet_go_to_a_person():
    old, new = text_of("answers.txt"), new_sheet()
    mixed = without(old, "# data of") + re.search("# data of.*", new)[0]
    for letters in (primes_on(old), primes_on(new)):
        as_json = json.dumps({"assignment": "primes", "variant": "7", "primes.which": letters, "primes.even": "40"})
        answers = {"which": letters, "even": "40"}
        for parts in (
            graded(without(answered(new, **answers), "#")),
            graded(answered(mixed, **answers)),
            graded(as_json, "file.json"),
        ):
            assert (parts["which"]["status"], parts["even"]["status"]) == ("unreadable", "correct")
            assert "does not show which sheet" in parts["which"]["feedback"]


@pytest.mark.parametrize(("answer", "status"), [("11, 13", "correct"), ("35, 21", "wrong"), ("11", "partial")])
def test_a_plain_file_is_marked_where_the_sheets_agree(answer, status):
    assert graded(f"assignment: primes\nvariant: 7\nprimes.which: {answer}")["which"]["status"] == status


def test_a_file_whose_letters_have_changed_is_refused():
    Path("a.txt").write_text(answered(new_sheet(), which="B, D"), "utf-8")
    edit("course/solutions/primes.py", "*given.primes, *given.others]", "*given.primes, *given.others, 9]")
    assert "primes.which has other data now" in run("grade", "a.txt", *OWN, status=1).stderr


def test_a_later_edition_is_refused():
    Path("a.txt").write_text(answered(new_sheet(), even="40").replace("edition 2", "edition 9"), "utf-8")
    assert "edition 9" in run("grade", "a.txt", *OWN, status=1).stderr


def test_an_issued_class_keeps_its_sheets_and_its_letters():
    assert not is_outdated("class")
    issue()
    assert text_of("class/sheets/s1/answers.txt") == text_of("s1.txt")
    Path("a.txt").write_text("student: s1\nprimes.which: A, B")
    grade("a.txt")
    assert grades()["s1"]["score"] == "2"


def test_a_student_who_joins_an_issued_class_gets_the_new_edition():
    with Path("roster.csv").open("a") as roster:
        roster.write("s3,Cy Specimen,c@example.org\n")
    issue()
    sheet = text_of("class/sheets/s3/answers.txt")
    assert "edition 2" in sheet
    Path("a.txt").write_text(f"student: s3\nprimes.which: {primes_on(sheet)}")
    grade("a.txt")
    assert grades()["s3"]["score"] == "2"


def test_in_a_class_old_comments_earn_nothing_and_lose_nothing():
    shutil.rmtree("class")
    issue()  # the same seed, and so the same numbers
    assert primes_on(text_of("class/sheets/s1/answers.txt")) != "A, B"
    Path("a.txt").write_text(answered(text_of("s1.txt"), which="A, B"), "utf-8")
    grade("a.txt")
    assert "does not show which sheet" in report("s1")


@pytest.fixture
def stricter_now(monkeypatch):
    def in_variant(form, setting):
        return replace(form, tolerance=Tolerance.parse("2sf" if setting.edition == 1 else "6sf"))

    monkeypatch.setattr(Number, "in_variant", in_variant)


def test_a_form_that_goes_by_the_edition_is_stated_as_it_is_applied(stricter_now):
    old = graded(answered(text_of("answers.txt"), third="565"))["third"]
    new = graded(answered(new_sheet(), third="565"))["third"]
    plain = graded("assignment: primes\nvariant: 7\nprimes.third: 565")["third"]
    assert (old["status"], new["status"], plain["status"]) == ("correct", "wrong", "unreadable")
    assert ["565.333" in part["solution"].splitlines()[0] for part in (old, new)] == [False, True]
    assert all("6 significant" in text_of(f"new/{name}") for name in ("answers.txt", "sheet.html"))
    run("export", "primes", "--to", "moodle-xml", "--variants", 1, "--out", "quiz.xml", *OWN)
    assert "6 significant" in text_of("quiz.xml")
    issue()
    issue("later")
    assert "2 significant" in text_of("class/sheets/s1/answers.txt")
    assert "6 significant" in text_of("later/sheets/s1/answers.txt")


@pytest.mark.parametrize("default", ["2sf", ""])
def test_a_new_key_or_default_outdates_no_sheet(monkeypatch, default):
    before = of_wording(load("primes", "course"))
    fields = [("tolerance", str, default), ("require_unit", bool, False)]
    later = msgspec.defstruct("NumberSpec", fields, bases=(KINDS["number"],), namespace={"check": lambda spec: None})
    monkeypatch.setitem(KINDS, "number", later)
    assert of_wording(load("primes", "course")) == before
    edit("course/exercises/primes.toml", "[parts.third]", "[parts.third]\nrequire_unit = true")
    assert not any(map(of_wording(load("primes", "course")).is_current, before))


def test_a_changed_key_outdates_the_sheets_of_either_edition():
    issue("later")
    assert not is_outdated("later")
    edit("course/exercises/primes.toml", "[parts.third]", '[parts.third]\ntolerance = "3sf"')
    assert is_outdated("class")
    assert is_outdated("later")


@pytest.mark.parametrize(
    ("note", "status"),
    [("", "correct"), (' {"edition": 2}', "wrong"), (None, "unreadable")],
    ids=["first edition", "second", "no comments"],
)
def test_a_sheet_keeps_the_tolerance_that_it_stated(tmp_path, note, status):
    exercise_with(tmp_path, value={"key": "1024"})
    comment = "" if note is None else f"# form of case.value: number{note}\n"
    (file := tmp_path / "answers.txt").write_text(f"{comment}case.value: 1000\n")
    assert grader.mark(grader.draw(grader.load("case", tmp_path)), grader.read(file)).parts[0].status == status
