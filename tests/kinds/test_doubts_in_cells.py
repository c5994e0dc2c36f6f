"""Working in grids and tables, and doubts about one cell among several. Model-written and model-labelled."""

import pytest
from support import exercise_with

VECTOR = {"kind": "grid", "key": "[1, 2, 3]"}
THIRDS = {"kind": "grid", "key": "[1/3, 2/3]"}
SQUARE = {"kind": "grid", "key": "[[7, 10], [15, 22]]"}
SHARES = {"kind": "table", "key": {"a": "40", "b": "35", "c": "25"}, "unit": "%"}

CASES = [
    (VECTOR, "correct", ["[1,1,1] + [0,1,2] = [1,2,3]", "w = [2,3,4] - 0.5·[2,2,2] = [1,2,3]", "[0,1,2]+1 = [1,2,3]"]),
    (VECTOR, "correct", ["3*[0.33, 0.67, 1] = [1,2,3]", "[[1,0],[1,1],[1,2]] @ [1,1] = [1,2,3]"]),
    # What has no value cannot be checked.
    (
        VECTOR,
        "correct",
        ["w - 0.1*g = [1,2,3]", "relu([1,2,3]) = [1,2,3]", "[2 4 6]/2 = [1 2 3]", "[1,(2,3)] = [1,2,3]"],
    ),
    (VECTOR, "unreadable", ["2*[1,2,3] = [1,2,3]", "[3,2,1] = [1,2,3]", "w = [2,3,4] − 0.1·[2,2,2] = [1,2,3]"]),
    (VECTOR, "unreadable", ["[3,2,1] or w = [1,2,3]", "[[1,0],[1,1],[1,2]] @ [1,2] = [1,2,3]"]),
    (VECTOR, "correct", [f"{[[1] * 11] * 3} @ {[1] * 11} = [1,2,3]"]),  # past the limit of what is checked
    (VECTOR, "unreadable", [f"{[[1] * 10] * 3} @ {[1] * 10} = [1,2,3]"]),
    # A bullet, NumPy's power, a cross product and a result in percent are no false steps.
    (VECTOR, "correct", ["- [2,4,6]/2 = [1,2,3]", "[1,2,-5/3] × [-1,1,-1/3] = [1,2,3]", "[1,2,3]/100 = [1,2,3]"]),
    ({"kind": "grid", "key": "[[1, 4], [9, 16]]"}, "correct", ["[[1,2],[3,4]]**2 = [[1,4],[9,16]]"]),
    (THIRDS, "correct", ["[1,2]/3 = [0.33, 0.67]", "[1,2]/(1+2) = [0.333, 0.666]", "[1,2]/3 = [33%, 67%]"]),
    (THIRDS, "unreadable", ["[2,1]/3 = [0.33, 0.67]"]),
    (SQUARE, "correct", ["[[1,2],[3,4]]^2 = [[7,10],[15,22]]", "[[7,5],[5,11]] * [[1,2],[3,2]] = [[7,10],[15,22]]"]),
    (SQUARE, "unreadable", ["[[1,2],[3,4]] * [[1,2],[3,5]] = [[7,10],[15,22]]"]),
    # One wrong cell settles no doubt about another.
    (VECTOR, "unreadable", ["[1+1 = 1, 2, 4]", "2*[1,2,4] = [1,2,4]"]),
    (VECTOR, "partial", ["[1, 2, 2+1 = 4]", "[2,4,6]/2 = [1,2,4]", "[2,4,8]/2 = [1,2,4]"]),
    (SHARES, "unreadable", ["a = 0.4, b = 0.35, c = 0.2", "a = 0.4, b = 35, c = 20", "a = 1+1 = 40, b = 35, c = 20"]),
    (SHARES, "partial", ["a = 40, b = 35, c = 20", "a = 40, b = 35, c = 0.3"]),
    (SHARES, "wrong", ["a = 0.1, b = 0.1, c = 0.8"]),
]


@pytest.mark.parametrize(("part", "status", "answers"), CASES, ids=[answers[0] for *_, answers in CASES])
def test_the_mark(tmp_path, part, status, answers):
    mark = exercise_with(tmp_path, value=part)
    assert {answer: mark(answer).status for answer in answers} == dict.fromkeys(answers, status)
