"""What version 0.1.0 released. The fixtures were written by that version, and never change."""

import hashlib
import json
from importlib import import_module
from pathlib import Path

import pytest
import typer
from support import FIXTURES, load, run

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
    run("--version")  # which loads every command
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
