"""Cells with no work in them earn nothing. The keys are those of the sheets; the labels are a model's."""

from fractions import Fraction

import pytest
from support import load, marked

from grader.answer_files.submission import from_answers
from grader.courses.variant import draw
from grader.marking.mark import mark

# Variant 7 of `cky` has 15 cells. The three in the column of “without”, above the diagonal, are empty.
DIAGONAL = ["NP, V", "NP, V", "NP, V", "P", "NP"]


def chart(diagonal, above="-"):
    rows = (["-"] * at + [cell] + [above] * (4 - at) for at, cell in enumerate(diagonal))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


@pytest.mark.parametrize(
    ("answer", "share"),
    [
        (chart(DIAGONAL), Fraction(5, 12)),
        (chart(DIAGONAL, "{}"), Fraction(5, 12)),
        (chart(["S"] * 5), 0),  # nothing joins two sentences, so the empty cells do follow
        (chart(["-"] * 5), 0),
        (chart(["NP"] * 5, "NP"), Fraction(1, 15)),  # NP → NP NP, so these follow too
    ],
)
def test_a_chart_earns_only_for_the_cells_that_were_worked(answer, share):
    part = marked("cky", "7", chart=answer)["chart"]
    assert (part.score, part.mistake) == (4 * share, None)


@pytest.fixture
def grid(course):
    """Marks answers to a row of six cells, each made from the one before by `step`."""

    def scores(first, step, **answers):
        (course / "exercises/row.toml").write_text(
            'title = "Row"\nstatement = "Go on."\n'
            '[parts.row]\nask = "Fill it in."\nkind = "grid"\ntolerance = "exact"\nsolution = "So."\n'
            '[parts.doubled]\nask = "Double it."\nkind = "grid"\ntolerance = "exact"\nsolution = "So."\n'
        )
        (course / "solutions/row.py").write_text(
            "def solve(given, work):\n"
            '    row = work.grid("row", rows=["r"], columns="abcdef")\n'
            f"    row[0, 0] = {first}\n"
            "    for at in range(1, 6):\n"
            f"        row[0, at] = row[0, at - 1] {step}\n"
            '    work.part("row", row)\n'
            '    work.part("doubled", [2 * row[0, at] for at in range(6)])\n'
        )
        typed = from_answers({f"row.{part}": text for part, text in answers.items()})
        return [part.score for part in mark(draw(load("row", course), 1), typed).parts if part.answer]

    return scores


def test_zeros_that_follow_from_zeros_earn_nothing(grid):
    assert grid(1, "* 2", row="1 2 4 8 0 0") == [Fraction(4, 6)]
    assert grid(1, "* 2", row="1 2 0 0 0 0", doubled="2 4 0 0 0 0") == [Fraction(2, 6), Fraction(2, 6)]


def test_a_zero_that_comes_of_work_is_carried(grid):
    assert grid(13, "- 2", row="13 8 6 4 2 0", doubled="26 16 12 8 4 0") == [Fraction(5, 6), 1]


def test_a_zero_in_the_key_is_not_right_for_free(grid):
    """The key is 8 4 2 1 0 0."""
    assert grid(8, "// 2", row="0 0 0 0 0 0") == [0]
    assert grid(8, "// 2", row="8 0 0 0 0 0") == [Fraction(1, 4)]
    assert grid(8, "// 2", row="8 4 2 1 0 7") == [Fraction(4, 5)]
    assert grid(8, "// 2", row="8 4 2 1 0 0") == [1]
