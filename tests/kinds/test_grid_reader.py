"""What stands around a grid, and labels of several words. Model-written and model-labelled."""

import json

import msgspec
import pytest
from support import load

from grader.authoring.checks import CHECKS, Sample
from grader.courses.variant import draw
from grader.errors import Unreadable
from grader.kinds import KINDS
from grader.kinds.base import Setting

VECTOR, SQUARE = [1, 2, 3], [[1, 2], [3, 4]]


def credit(key, text, **keys):
    form = msgspec.convert(keys, KINDS["grid"]).form().in_variant(Setting(key, (), (), lambda text, place: text))
    return form.judge(form.read(text).value, form.key_from(key)).credit


@pytest.mark.parametrize(
    "text",
    [
        "c(1, 2, 3)",
        "x <- c(1, 2, 3)",
        "x = c(1, 2, 3)",
        "t(c(1, 2, 3))",
        "[1, 2, 3]'",
        "x = [1 2 3]’",
        "[1; 2; 3].'",
        "$(1, 2, 3)^{\\top}$",
        "[1, 2, 3]ᵀ",
        "np.array([[1, 2, 3]]).T",
        "\\begin{pmatrix} 1 & 2 & 3 \\end{pmatrix}^T",
        "1/2 [2 4 6]'",
        "-(-1, -2, -3)",
        "0.5[2, 4, 6]",
        "-(-1) 2 3",
    ],
)
def test_a_vector_however_it_is_wrapped(text):
    assert credit(VECTOR, text) == 1


@pytest.mark.parametrize("text", ["-[1,2,3]", "-(1, 2, 3)", "2*[1,2,3]", "2[1,2,3]'", "x = -[1 2 3]", "2*(1, 2, 3)"])
def test_a_factor_is_worked_into_the_cells(text):
    assert credit(VECTOR, text) == 0


@pytest.mark.parametrize(
    ("key", "text", "says"),
    [
        (VECTOR, "softmax([1,2,3])", "“softmax” stands outside"),
        (VECTOR, "softmax([1,2,3])'", "“softmax” stands outside"),
        (VECTOR, "np.exp(np.array([1,2,3]))", "stands outside"),
        (VECTOR, "[1,2,3]/6", "“/6” stands outside"),
        (VECTOR, "x != [1,2,3]", None),
        (VECTOR, "x >= [1,2,3]", "stands outside"),
        (VECTOR, "-c(1, 2, 3)", None),
        (VECTOR, "rev(c(1, 2, 3))", None),
        (VECTOR, "c(1, 2) + c(0, 3)", None),
        ([1, 2], "-\n[1,2]", "“-” stands outside"),
        (SQUARE, "inv([[1,2],[3,4]])", "“inv” stands outside"),
        (SQUARE, "[[1,2],[3,4]]^-1", "“\\^-1” stands outside"),
        (SQUARE, "-[-1, -2]\n[-3, -4]", None),
        (SQUARE, "\\begin{vmatrix} 1 & 2 \\\\ 3 & 4 \\end{vmatrix}", "determinant"),
        (SQUARE, "[[1,2],[3,4]]'", "transpose"),
        (SQUARE, "[1 2; 3 4]^T", "transpose"),
        (SQUARE, "t([[1,2],[3,4]])", "transpose"),
        (SQUARE, "np.array([[1,2],[3,4]]).T", "transpose"),
        (SQUARE, "\\begin{pmatrix} 1 & 2 \\\\ 3 & 4 \\end{pmatrix}^\\top", "transpose"),
    ],
)
def test_nothing_around_a_grid_is_dropped(key, text, says):
    with pytest.raises(Unreadable, match=says):
        credit(key, text)


@pytest.mark.parametrize(
    "text",
    [
        "New York 1 2\nSan Jose 3 4",
        "san  jose: 3, 4\nnew york: 1, 2",
        "day 2 day 1\nNew York 2 1\nSan Jose 4 3",
        "| | day 1 | day 2 |\n| New York | 1 | 2 |\n| San Jose | 3 | 4 |",
    ],
)
def test_a_label_may_have_spaces(text):
    assert credit(SQUARE, text, rows=["New York", "San Jose"], columns=["day 1", "day 2"]) == 1


def test_a_prime_on_the_last_cell_stays_there():
    assert credit(["f(x)", "f(x)'"], "f(x) | f(x)'") == 1


def test_values_go_to_the_labels_that_they_name():
    columns = ["class a", "class b"]
    assert credit([1, 2], "class b = 2, class a = 1", columns=columns) == 1
    assert credit([1, 2], "class b = 1, class a = 2", columns=columns) == 0


@pytest.mark.parametrize(
    "rows",
    [
        ["class a", "class b"],
        ["spam", "not spam"],
        ["day 1", "day 2"],
        ["x = 0", "x = 1"],
        ["0 to 9", "10 or more"],
        ["it is on", "it is off"],
        ["red, large", "red, small"],
        ["P(a | b)", "P(b | a)"],
        ["step 1: guess", "step 2: check"],
        ["the cat", "the cat sat"],
    ],
)
@pytest.mark.parametrize("columns", [[], ["x", "y"], ["said yes", "said no"]])
@pytest.mark.parametrize(
    "keys",
    [
        "key = [[1, 2], [3, 4]]",
        'key = [["up", "down"], ["down", "left"]]',
        'options = ["very high", "low"]\nkey = [["very high", "low"], ["low", "low"]]',
        'key = [["{a, b}", "{a}"], ["{}", "{b}"]]',
    ],
)
def test_verify_takes_labels_with_spaces(course, rows, columns, keys):
    (course / "exercises/cells.toml").write_text(
        'title = "Cells"\nstatement = "Look."\n[parts.all]\nask = "Fill it in."\nkind = "grid"\n'
        f"rows = {json.dumps(rows)}\ncolumns = {json.dumps(columns)}\n{keys}\n"
    )
    sample = Sample.of(draw(load("cells", course), 1))
    assert [fault for check in CHECKS for fault in check(sample)] == []


def test_a_fixed_key_may_have_labels_with_spaces():
    assert credit("New York 1 2\nSan Jose 3 4", "1 2\n3 4", rows=["New York", "San Jose"]) == 1
