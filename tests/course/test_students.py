"""Whole answers that a model wrote and labelled from the sheets alone."""

import json
from collections import Counter

import pytest
from support import DATA, variant

from grader import compare
from grader.answer_files.submission import from_answers
from grader.marking.mark import mark


def cases(name):
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").splitlines()]


def marks(want):
    for case in (case for case in cases("students.jsonl") if case["want"] == want):
        parts = mark(variant(case["assignment"], case["variant"]), from_answers(case["answers"])).parts
        yield next(part for part in parts if part.id == case["part"])


@pytest.mark.parametrize(("want", "most_referred"), [("credit", 2), ("follows", 0)])
def test_right_answers_get_their_marks_or_go_to_a_person(want, most_referred):
    lost = [part for part in marks(want) if part.score < part.max_score]
    assert [part.answer for part in lost if part.status != "unreadable"] == []
    assert len(lost) <= most_referred


def test_wrong_answers_never_get_full_marks():
    assert [part.answer for part in marks("no credit") if part.score == part.max_score] == []


def test_slips_are_given_a_cause():
    assert sum(not part.mistake for part in marks("explained")) <= 2


def test_worked_solutions_are_read():
    statuses = [compare(case["answer"], case["key"], "exact").status for case in cases("worked.jsonl")]
    assert (statuses.count("wrong"), statuses.count("unreadable") <= 2) == (0, True)


def test_fresh_answers_get_full_marks_just_if_they_deserve_them():
    found = Counter()
    for case in cases("fresh.jsonl"):
        parts = mark(variant(case["assignment"], "613"), from_answers({case["part"]: case["answer"]})).parts
        part = next(part for part in parts if part.id == case["part"])
        found[case["want"], "full" if part.score == part.max_score else part.status] += 1
    assert found["credit", "full"] >= 79
    assert found["credit", "full"] + found["credit", "unreadable"] == 80
    assert found["no credit", "full"] == 0
