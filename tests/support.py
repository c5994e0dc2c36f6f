import csv
import html
import io
import json
import os
import re
import shlex
import subprocess
import sys
import urllib.request
import zipfile
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from unittest import mock

from grader.answer_files.submission import from_answers
from grader.classes.classroom import Classroom
from grader.classes.results.standings import Standings
from grader.cli import execute
from grader.courses.course import Course
from grader.courses.variant import draw
from grader.marking.mark import mark
from grader.rendering.report import report_of
from grader.rendering.report_formats import formatted

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests/data"
FIXTURES = ROOT / "tests/fixtures"
GRADER = [sys.executable, "-m", "grader"]
# All made up.
ROSTER = (
    "student,name,email\n007,Zoë Example,zoe@example.org\ns_2,Bo Sample,bo@example.org\ns3,Cy Specimen,cy@example.org\n"
)
TERMS = 'due = 2027-01-15T17:00:00\ntimezone = "Europe/Berlin"\nlate_penalty = "25%"\n'
CANVAS_ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (5520)
    Points Possible,,,,,20.00
"Example, Zoë",4071,007,zoe,A,
"Sample, Bo",4072,s_2,bo,A,
"Specimen, Cy",4073,s3,cy,A,
"""


def run(*arguments, status=0, env=None):
    """The command line, in this process."""
    out, err, code = io.StringIO(), io.StringIO(), 0
    with redirect_stdout(out), redirect_stderr(err), mock.patch.dict(os.environ, env or {}):
        try:
            execute(list(map(str, arguments)))
        except SystemExit as stop:
            code = stop.code
    assert status in (code, None), out.getvalue() + err.getvalue()
    return subprocess.CompletedProcess(arguments, code, out.getvalue(), err.getvalue())


def run_apart(*arguments, status=0, env=None, **options):
    """The command line, in a process of its own."""
    done = subprocess.run(
        [*GRADER, *map(str, arguments)], capture_output=True, encoding="utf-8", env=os.environ | (env or {}), **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def load(assignment, course=None):
    return Course(course).assignment(assignment)


@cache
def variant(assignment, name="original"):
    return draw(load(assignment), name)


def marked(exercise, /, name="original", **answers):
    typed = from_answers({f"{exercise}.{part}": text for part, text in answers.items()})
    return {part.id.name: part for part in mark(variant(exercise, name), typed).parts}


def rendered(result, format="html", level=None):
    return formatted(report_of(result, level), format)


def total_of(student):
    """The key of `sums`, worked out from the student's sheet."""
    a, b = re.search(
        r"a is (\d+) and b is (\d+)", Path(f"class/sheets/{student}/answers.txt").read_text("utf-8")
    ).groups()
    return int(a) + int(b)


def answers(student, *, third=None, why="", header=True):
    total = total_of(student)
    lines = [f"student: {student}"] * header + [f"sums.total: {total}", f"sums.third: {third or f'{total}/3'}"]
    return "\n".join(lines + [f"sums.why: {why}"] * bool(why)) + "\n"


def hand_in(*options, status=0, **files):
    for name, text in files.items():
        Path(f"{name}.txt").write_text(text, "utf-8")
    return run("grade", "--class", "class", *(f"{name}.txt" for name in files), *options, status=status)


def grade(*arguments, status=0):
    return run("grade", "--class", "class", *arguments, status=status)


def rows(path):
    return list(csv.DictReader(io.StringIO(Path(path).read_bytes().decode("utf-8-sig"))))


def grades():
    return {row["student"]: row for row in rows("class/grades.csv")}


def scores():
    return {student: row["score"] for student, row in grades().items()}


def standing(student):
    return grades()[student]["status"], grades()[student]["score"]


def settle(student):
    """Run the first command that the student's notes suggest."""
    command = re.search(r"grader (grade --class class --student(?: '[^']*'| [^\s”]+){2})", grades()[student]["notes"])
    return run(*shlex.split(command[1]))


def worksheet(*lines, name="worksheet.csv", columns='Identifier,"Full name","Email address",Status'):
    """A Moodle grading worksheet. Each line is the cells of `columns`, and then the time of handing in."""
    rest = 'Grade,"Maximum grade","Last modified (submission)","Last modified (grade)","Feedback comments"'
    body = [f'{cells},,100.00,"{time}",-,- see me' for cells, time in lines]
    Path(name).write_text("\n".join([f"{columns},{rest}", *body]), "utf-8-sig")
    return name


def zip_of(files, name="download.zip"):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for inner, content in files.items():
            archive.writestr(inner, content)
    return name


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8")


@contextmanager
def serving(*arguments):
    """Runs one of the web apps, and gives its address."""
    command = [*GRADER, *map(str, arguments), "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield server.stdout.readline().split()[1]
        finally:
            server.terminate()


def text_at(url, posted=None):
    request = urllib.request.Request(url, posted and json.dumps(posted).encode(), {"Content-Type": "application/json"})
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    return opener.open(request).read().decode()


def press(page, *keys):
    """The last key leads to another page."""
    page.wait_for_load_state()
    for key in keys[:-1]:
        page.keyboard.press(key)
    with page.expect_navigation():
        page.keyboard.press(keys[-1])


def report(student, folder="class"):
    """The words of a student's report."""
    page = Path(f"{folder}/reports/{student}.html").read_text("utf-8")
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page.partition("<body>")[2])).split())


def filled_in(sheet, *, third=None, folder="class"):
    """A blank answer file of `sums`, as its student would hand it in."""
    text = Path(f"{folder}/sheets/{sheet}/answers.txt").read_text("utf-8")
    total = sum(map(int, re.search(r"a is (\d+) and b is (\d+)", text).groups()))
    return text.replace("\nsums.total:", f"\nsums.total: {total}").replace(
        "\nsums.third:", f"\nsums.third: {third or f'{total}/3'}"
    )


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name} = {_toml(item)}" for name, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def exercise_with(course, **parts):
    """Writes the exercise `case`, and returns a function that marks an answer to its part `value`."""
    lines = ['title = "Case"']
    for name, keys in parts.items():
        lines += [f"[parts.{name}]", *(f"{k} = {_toml(v)}" for k, v in ({"ask": "Give the answer."} | keys).items())]
    (course / "exercises").mkdir(parents=True, exist_ok=True)
    (course / "exercises/case.toml").write_text("\n".join(lines), "utf-8")
    drawn = draw(Course(course).assignment("case"))
    return lambda answer: mark(drawn, from_answers({"case.value": answer})).parts[0]


def causes(student):
    """Of the doubts that keep a student's grade from being final."""
    with Classroom(Path("class")) as room:
        return [doubt.cause for doubt in Standings(room).outcome(room.roster.by_id[student]).doubts]
