"""What version 0.1.0 released. The fixtures were written by that version, and never change."""

import hashlib
import json
import re
import shutil
from importlib import import_module
from pathlib import Path

import pytest
import typer
from support import DATA, FIXTURES, answers, hand_in, load, run, scores, serving, text_at

import grader
from grader.courses.variant import draw

RELEASED = json.loads((FIXTURES / "released-0.1.0.json").read_text())


@pytest.mark.parametrize("exercise", RELEASED["variants"])
def test_the_data_of_numbered_variants(exercise):
    assignment = load(exercise)
    drawn = (json.dumps(draw(assignment, number).data[exercise]) for number in range(1, 51))
    assert [hashlib.sha256(data.encode()).hexdigest()[:12] for data in drawn] == RELEASED["variants"][exercise].split()


@pytest.mark.parametrize("assignment", RELEASED["points"])
def test_parts_and_points(assignment):
    Path("blank.txt").write_text(f"assignment: {assignment}")
    result = grader.mark(grader.draw(grader.load(assignment)), grader.read("blank.txt"))
    assert [(part.id, str(part.max_score)) for part in result.parts] == list(RELEASED["points"][assignment].items())


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_every_flag(name):
    for commands in ("grading", "sheets", "classes", "web", "corrections", "authoring"):
        import_module(f"grader.cli.{commands}")
    app = typer.main.get_command(import_module("grader.cli.app").app)
    parameters = (app.commands[name] if name else app).params
    options = {"/".join(option.opts): option for option in parameters if option.param_type_name == "option"}
    arguments = iter(argument for argument in parameters if argument.param_type_name == "argument")
    released = []
    for spelling, *traits in map(str.split, RELEASED["commands"][name]):
        released.append(parameter := next(arguments) if spelling == "ARGUMENT" else options[spelling])
        assert getattr(parameter, "is_flag", False) == ("flag" in traits)
        assert "required" in traits or not parameter.required
        for trait in traits:
            if "|" in trait:
                assert set(trait.split("|")) <= set(parameter.type.choices)
            elif trait.startswith("="):
                assert f"={parameter.default}" == trait
    assert not [parameter for parameter in parameters if parameter.required and parameter not in released]


def test_the_fields_of_the_json():
    Path("a.txt").write_text("assignment: bayes\nstudent: me\nbayes.smoothed: 0.439\nbayes.nothing: 1")
    Path("scan.pdf").write_bytes(b"%PDF-1.4")
    output = json.loads(run("grade", "a.txt", "scan.pdf", "--json", status=1).stdout)
    (result,) = output["results"]
    about = {"student": "me", "assignment": "bayes", "variant": "original", "file": "a.txt"}
    totals = {"score": 0, "max_score": 10, "undecided": 0, "late_penalty": 0}
    assert output["format"] == 1
    assert result.items() >= (about | totals).items()
    assert [(note["line"], "bayes.nothing" in note["message"]) for note in result["notes"]] == [(4, True)]
    part = result["parts"][2]
    marks = {"id": "bayes.smoothed", "status": "wrong", "score": 0, "max_score": 1, "mistake": "unscaled"}
    assert part.items() >= (marks | {"answer": "0.439", "read_as": "0.439", "line": 3, "kind": "number"}).items()
    assert "the total gains" in part["feedback"]
    assert "add-α smoothing" in part["question"]
    assert "Every word of the vocabulary" in part["hint"]
    assert part["solution"].endswith("Answer: 47/156 ≈ 0.301")
    problems = [(problem["file"], problem["graded"], problem["line"]) for problem in output["problems"]]
    assert problems == [("a.txt", True, 4), ("scan.pdf", False, None)]
    assert "PDF" in output["problems"][1]["message"]


@pytest.fixture
def old_course(course):
    shutil.copytree(FIXTURES / "templates-0.1.0", course / "templates")
    return course


def test_released_templates_give_sheets_and_reports(old_course):
    own = ("--course", old_course)
    run("sheet", "tutorial", "--out", "s", "--pdf", *own)
    assert "What is the model's precision?" in Path("s/sheet.html").read_text("utf-8")
    assert "0 read, 41 blank" in run("check", "s/answers.txt", *own).stdout
    Path("key.txt").write_text(run("key", "tutorial", *own).stdout, "utf-8")
    assert "35 of 51 points so far" in run("grade", "key.txt", *own).stdout
    assert "sums: ok" in run("verify", "sums", "--variants", 2, *own).stdout
    assert "Open this first" in run("demo", *own).stdout
    on_github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary.md"}
    for level, has_hint, has_solution in (("marks", False, False), ("hints", True, False), ("solutions", True, True)):
        run("grade", DATA / "published.txt", "--out", level, "--feedback", level, *own, env=on_github)
        for page in (Path(level, f"published.{suffix}").read_text("utf-8") for suffix in ("html", "md")):
            assert "Read as" in page
            assert ("Count the tokens inside gold spans" in page) == has_hint
            assert ("Gold spans cover" in page) == has_solution
    assert "21 of 51 points" in Path("summary.md").read_text("utf-8")


def test_released_templates_run_a_class(old_course, issued):
    issued("hw", terms='due = 2027-01-15T17:00:00Z\nlate_penalty = "25%"\n')
    said = hand_in(
        a=answers("007", third="1"), b=answers("s3", third="(1"), c="student: ghost\nsums.total: 1", status=1
    )
    assert "For 2 students the time of handing in is not known" in said.stdout
    run("override", "class", "007", "sums.third", "2", "--reason", "Nearly.")
    assert scores() == {"007": "3", "s_2": "", "s3": "1"}
    assert "<dt>Marker</dt><dd>Nearly." in Path("class/reports/007.html").read_text("utf-8")
    with serving("review", "class") as url:
        root, _, token = url.partition("?")
        pages = {path: text_at(f"{root}{path}?{token}") for path in ("", "students", "part/sums.third", "report")}
        assert "0 of 1" in pages[""]
        assert "never closed" in pages["part/sums.third"]
        assert "ghost" in pages["report"]
        students = re.findall(r'href="/(student/[^"]+)"', pages["students"])
        assert sum("Nearly." in text_at(f"{root}{student}?{token}") for student in students) == 1


def test_released_templates_serve_practice(old_course):
    (old_course / "exercises/all.toml").write_text('exercises = ["sums", "mle", "spans"]')
    with serving("practice", "--course", old_course) as url:
        assert "</span> of 2" in text_at(url)
        assert "Use step A" in text_at(f"{url}exercise/mle/1")
        assert "Maxwell</button>" in text_at(f"{url}exercise/spans/original")
        attempt = {"part": "spans.f1", "answers": {"spans.f1": "0.6"}}
        replies = [text_at(f"{url}exercise/spans/original/{ask}", attempt) for ask in ("check", "hint", "solution")]
        assert "1/1" in replies[0]
        assert "harmonic mean" in replies[1]
        assert "Answer:" in replies[2]
