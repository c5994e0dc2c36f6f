"""Where each cell has two options, to say which are wrong is to give the key."""

import json

import pytest
from support import load, rendered

from grader.answer_files.submission import from_answers
from grader.courses.variant import draw
from grader.marking.mark import mark

FORMATS = ("html", "markdown", "text", "json")


def result(course, keys, answer):
    (course / "exercises/cells.toml").write_text(
        f'title = "Cells"\nstatement = "Look."\n[parts.all]\nask = "Fill it in."\nkind = "grid"\n{keys}\n'
    )
    return mark(draw(load("cells", course), 1), from_answers({"cells.all": answer}))


@pytest.mark.parametrize(
    ("offered", "one", "other"),
    [
        ('options = ["yes", "no"]', "yes", "no"),
        ("", "T", "F"),
        ("", "1", "0"),
        ("", "1", "-1"),
        ("", "1", "2"),
        ('cells = "sets"', "{S}", "{}"),
    ],
)
@pytest.mark.parametrize(
    ("answer", "keys"),
    [
        ("a a\na a", ["a b\na a", "a a\nb a"]),
        ("a a\nb b", ["a b\na b", "b a\nb a"]),  # the first is the answer, transposed
    ],
)
def test_hints_are_the_same_for_two_keys_that_give_one_score(course, offered, one, other, answer, keys):
    def spelt(text):
        return text.translate({ord("a"): f"{one} |", ord("b"): f"{other} |"})

    first, second = (result(course, f"{offered}\nkey = {json.dumps(spelt(key))}", spelt(answer)) for key in keys)
    for format in FORMATS:
        assert rendered(first, format, "hints") == rendered(second, format, "hints")
    assert '<td class="wrong"' in rendered(first, "html", "solutions")
    assert "row 1, column 2" in rendered(first, "text", "solutions")


@pytest.mark.parametrize(
    ("keys", "answer"), [('options = ["a", "b", "c"]\nkey = "a b a"', "a a a"), ('key = "3 8 5"', "3 7 5")]
)
def test_with_more_options_hints_still_mark_each_cell(course, keys, answer):
    page = rendered(result(course, keys, answer), "html", "hints")
    assert ('<td class="wrong"' in page, "column 2" in page) == (True, True)
