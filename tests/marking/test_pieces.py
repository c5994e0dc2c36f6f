"""Errors that carry from cell to cell, and from a structure to later parts."""

from fractions import Fraction

import pytest
from support import marked, rendered, variant

from grader.answer_files.submission import from_answers
from grader.marking.mark import mark


def trellis(number, combine=max, slip=None, figures=12):
    """Worked out here from the sheet's numbers. `slip` is a cell that comes out half as large again."""
    data, cells = variant("hmm", number).questions["hmm"].given, {}
    for time, word in enumerate(data.words):
        for tag in "NV":
            ways = (cells[before, time - 1] * float(data.transitions[before][tag]) for before in "NV")
            value = (combine(ways) if time else float(data.start[tag])) * float(data.emissions[tag][word])
            cells[tag, time] = float(f"{value * (1.5 if (tag, time) == slip else 1):.{figures}g}")
    return cells


def typed(cells, figures=3):
    return "\n".join(" ".join(f"{cells[tag, time]:.{figures}g}" for time in range(4)) for tag in "NV")


@pytest.mark.parametrize("number", ["1", "2", "3"])
@pytest.mark.parametrize("slip", [("N", 0), ("V", 1), ("N", 2)])
@pytest.mark.parametrize("kept", [2, 12])
def test_one_slip_in_a_trellis_costs_one_cell(number, slip, kept):
    cells = trellis(number, sum, slip, kept)
    parts = marked("hmm", number, forward=typed(cells, 2), total=f"{cells['N', 3] + cells['V', 3]:.3g}")
    assert (parts["forward"].status, parts["forward"].score) == ("partial", Fraction(7, 2))
    assert parts["forward"].marked.count("✗") == 1
    assert parts["total"].score == 1


@pytest.mark.parametrize("number", ["1", "2", "3", "4"])
def test_rounding_each_cell_costs_nothing(number):
    assert marked("hmm", number, viterbi=typed(trellis(number, figures=2)))["viterbi"].score == 4


def test_a_mistake_is_named_through_a_slip():
    assert marked("hmm", "1", viterbi=typed(trellis("1", sum, ("V", 3))))["viterbi"].mistake == "sum_for_max"


def test_a_grid_of_nothing_earns_nothing():
    assert marked("hmm", "1", viterbi="0 0 0 0\n0 0 0 0")["viterbi"].score == 0
    assert marked("cky", "1", chart="- | - | - | - | -\n" * 5)["chart"].score == 0


def test_any_cheapest_alignment_is_right():
    """Variant 3 turns “slate” into “star”, with substitutions at 1."""
    tries = ("C S C S D", "C S C D S", "C D D D D I I I", "C C C C D", "C S C S")
    parts = [marked("edit_distance", "3", alignment=text)["alignment"] for text in tries]
    assert [part.status for part in parts] == ["correct", "correct", "wrong", "wrong", "wrong"]
    assert ["costs 7" in parts[2].feedback, "copies “l”" in parts[3].feedback, "stops" in parts[4].feedback] == [
        True
    ] * 3


def test_the_marks_on_cells_are_held_back_with_the_rest():
    result = mark(variant("hmm", "1"), from_answers({"hmm.forward": typed(trellis("1", sum, ("V", 1)))}))
    assert [rendered(result, "html", level).count('<td class="wrong"') for level in ("marks", "hints")] == [0, 1]


def test_a_derivation_by_another_route_waits_for_a_person():
    answer = "L(q) - L(p) = sum_i n_i ln(q_i/p_i) <= N ln(sum_i q_i) = 0"
    part = marked("likelihood", "1", general=answer)["general"]
    assert (part.status, part.score) == ("pending", 0)


def test_a_gap_meets_no_condition_and_a_blind_table_is_not_carried():
    parts = marked("edit_distance", "3", table="1 1 1 1\n" * 5, distance="1", alignment="C S C ? D")
    assert (parts["distance"].score, parts["alignment"].score) == (0, 0)
