"""Short of the solutions, a report tells no more of a selection's or a choice's key than the score does."""

from collections import defaultdict
from itertools import combinations
from pathlib import Path

import pytest
from support import load, rendered

from grader.answer_files.submission import from_answers
from grader.courses.variant import draw
from grader.marking.mark import mark

OPTIONS = ["red", "green", "blue", "grey"]
SELECTIONS = [list(chosen) for size in range(5) for chosen in combinations(OPTIONS, size)]


def variant_with(kind, key):
    Path("exercises").mkdir(exist_ok=True)
    reasons = "".join(f'reasons.{option} = "Think of {option}."\n' for option in OPTIONS)
    part = f'ask = "Which?"\nkind = "{kind}"\noptions = {OPTIONS}\nkey = {key!r}\n{reasons}'
    Path("exercises/colours.toml").write_text(f'title = "Colours"\n[parts.which]\n{part}')
    return draw(load("colours", "."))


@pytest.mark.parametrize(("kind", "keys"), [("select", SELECTIONS), ("choice", OPTIONS)])
@pytest.mark.parametrize("level", ["marks", "hints"])
def test_keys_that_give_one_score_give_one_report(kind, keys, level):
    reports = defaultdict(set)
    for key in keys:
        variant = variant_with(kind, key)
        for answer in ("none", "red", "red, blue", "all") if kind == "select" else ("red",):
            result = mark(variant, from_answers({"colours.which": answer}))
            for format in ("html", "markdown", "text", "json"):
                reports[answer, result.score, format].add(rendered(result, format, level))
    assert {len(alike) for alike in reports.values()} == {1}


def test_the_solutions_say_which_options_were_wrong():
    result = mark(variant_with("select", ["red", "blue"]), from_answers({"colours.which": "red"}))
    assert all(words in rendered(result, "json", "solutions") for words in ("slip:missed_blue", "Think of blue."))
