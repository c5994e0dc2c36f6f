"""Nothing that a solver does with sympy's own random numbers changes which variant a seed gives."""

import sympy.core.random
from support import edit, load, run

from grader.courses.variant import draw

# At some of its random points `equals` answers False, and at others None.
TOSS = "sympy.Abs(sympy.Symbol('x')).equals(sympy.Symbol('x')) is False"


def data_after_each_of_sympys_seeds(course):
    found = set()
    for seed in range(8):
        sympy.core.random.seed(seed)
        found.add(str([draw(load("sums", course), number).data for number in (1, 2)]))
    return found


def test_a_check_that_asks_sympy(course):
    edit(course / "solutions/sums.py", "def draw", "import sympy\n\ndef draw")
    edit(course / "solutions/sums.py", "total / 3", f"total / 3, check=lambda x: given.a % 2 == ({TOSS})")
    assert len(data_after_each_of_sympys_seeds(course)) == 1


def test_a_draw_that_asks_sympy(course):
    edit(course / "solutions/sums.py", "def draw", "import sympy\n\ndef draw")
    edit(course / "solutions/sums.py", '"a": rng.randint(100, 9000)', '"a": sympy.randprime(100, 9000)')
    assert len(data_after_each_of_sympys_seeds(course)) == 1
    assert len({draw(load("sums", course), number).data["sums"]["a"] for number in range(20)}) > 15


def test_the_callers_random_numbers_go_on_as_they_were(course):
    state = sympy.core.random.rng.getstate()
    draw(load("sums", course), 1)
    assert sympy.core.random.rng.getstate() == state


def test_a_failure_in_the_second_process_is_not_called_another_variant(course, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "1")  # so the second has 2
    solver, is_second = course / "solutions/sums.py", 'os.environ["PYTHONHASHSEED"] == "2"'
    edit(solver, "def draw(rng):\n", f"import os\n\ndef draw(rng):\n    if {is_second}: os._exit(1)\n")
    died = run("verify", "sums", "--variants", 1, "--course", course, status=1).stdout
    edit(solver, "os._exit(1)", "raise ValueError('Not here')")
    raised = run("verify", "sums", "--variants", 1, "--course", course, status=1).stdout
    assert "in a second process" in died
    assert "Not here" in raised
    assert "two different variants" not in died + raised
