"""Every public name has an example, in its docstring or in docs/python.md, and every example runs."""

import base64
import doctest
import inspect
import re
from pathlib import Path

import pytest
from manual.marked_answers import check, examples_in, page, write_files
from support import run
from sympy import Rational

import grader
from grader.solutions import nlp

PAGE = page("python")
CODE = "".join(re.findall(r"```(?:python|pycon)\n(.*?)```", PAGE, re.S))
FUNCTIONS = [name for name in grader.__all__ if inspect.isfunction(getattr(grader, name))]
LIBRARY = {name: getattr(nlp, name) for name in nlp.__all__}


def run_examples(text, names):
    """Returns the code that ran."""
    test = doctest.DocTestParser().get_doctest(text or "", names, "example", None, 0)
    said = []
    assert not doctest.DocTestRunner().run(test, out=said.append).failed, "".join(said)
    return "".join(example.source for example in test.examples)


def test_the_page_runs_and_uses_every_public_name():
    ran = run_examples(PAGE, {})
    annotations = re.findall(r"\w+: (\w+)[,)]", CODE)
    assert set(grader.__all__) - {*re.findall(r"grader\.(\w+)", ran), *annotations} == set()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_has_an_example(name):
    assert f"grader.{name}(" in run_examples(getattr(grader, name).__doc__, {"grader": grader, "Path": Path})


@pytest.mark.parametrize("name", [name for name, value in LIBRARY.items() if callable(value)])
def test_a_function_or_class_of_the_library_has_an_example(name):
    assert re.search(rf"\b{name}[(.]", run_examples(LIBRARY[name].__doc__, LIBRARY | {"Rational": Rational}))


def test_the_page_lists_the_whole_library():
    assert set(LIBRARY) - set(re.findall(r"`(\w+)`", PAGE.partition("## The NLP library")[2])) == set()


def test_the_solver_calls_every_method_of_work_and_the_page_explains_each():
    methods = {name for name in dir(grader.Work) if not name.startswith("_")}
    assert set(re.findall(r"\bwork\.(\w+)\(", CODE)) == methods
    assert set(re.findall(r"(?m)^\| `work\.(\w+)\(", PAGE)) == methods


def test_the_solver_verifies_and_its_sheet_has_what_it_shows_and_attaches():
    write_files("python", Path("shop"))
    run("verify", "--course", "shop", "--variants", 5)
    run("sheet", "takings", "--course", "shop", "--out", "sheet")
    sheet = Path("sheet/sheet.html").read_text("utf-8")
    assert "A shop takes 12, 30, 21 on 3 days." in sheet
    assert base64.b64encode(b"12\n30\n21").decode() in sheet


@pytest.mark.parametrize("example", examples_in("python"), ids=str)
def test_an_answer_gets_its_mark(tmp_path, example):
    check(example, tmp_path / "course")
