import math
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, edit, run

import grader

SPEC, SOLVER = "exercises/sums.toml", "solutions/sums.py"


def test_a_new_course_passes_its_own_test():
    run("init", "c")
    run("new", "second", "--course", "c")
    run("new", "mine", "--from", "bayes", "--course", "c")
    assert "already" in run("new", "mine", "--course", "c", status=2).stderr
    assert "homework" in run("list", "--course", "c").stdout
    assert subprocess.run([sys.executable, "-m", "pytest", "-q", "c"], capture_output=True).returncode == 0


def test_the_guides_examples_work():
    guide = (ROOT / "docs/authoring.md").read_text("utf-8")
    said = []
    for path, language, text in re.findall(r"(?:`(\S+)`:\n\n)?```(\w+)\n(.*?)```", guide, re.S):
        if path:
            Path(path).write_text(text, "utf-8")
        for line in text.splitlines() if language == "sh" else []:
            command, _, target = line.partition(" > ")
            said.append(run(*command.split()[1:]).stdout)
            if target:
                Path(target).write_text(said[-1], "utf-8")
    assert "4 of 4 points" in said[-2]
    assert "4 specs checked, 0 faulty" in said[-1]


@pytest.mark.parametrize(
    ("file", "old", "new", "says"),
    [
        (
            SPEC,
            "tolerance",
            "tolerence",
            r"sums.toml: parts.total: “tolerence” is not a known key. Did you mean tolerance\?",
        ),
        (SPEC, '"2dp"', '"roughly"', "parts.third: 'roughly' is not a tolerance"),
        (SPEC, "points = 3", 'points = "many"', "parts.third: .*points"),
        (SPEC, "Add them.", "Add \\them \\q.", "sums.toml: .*line 8.*single quotes"),
        (
            SPEC,
            "Add them.",
            "Add {{ aa }}.",
            "parts.total.hint: 'aa' is undefined. Pass it to work.show.*Did you mean a",
        ),
        (SPEC, "Add them.", "$\\\\fraq{1}{2}$", r"parts.total.hint: the LaTeX .* does not render: \\fraq"),
        (SPEC, "This multiplies.", "$x^{2$", "mistakes.product: the LaTeX .* braces"),
        (SPEC, "= {{ key }}", "= {{ key + 1 }}", "parts.total.solution: no value or chain in it earns full marks"),
        (SPEC, 'ask = "What is a + b?"', 'ask = "?"\nrange = [0, 1]', "outside the part's `range`"),
        (SPEC, 'hint = "Add them."', 'figure = "pie(a)"', "parts.total.figure: this must call one of"),
        (SPEC, "Add them.", "Pay $3 to play and win $5.", "parts.total.hint: .*dollar sign"),
        (SPEC, "Add them.", r"$\frac{1}{2}$", "parts.total.hint: a backslash was read as an escape"),
        (SPEC, '"2dp"', "0.01", '"abs 0.01"'),
        (SPEC, "[mistakes]", '[mistakes]\nspare = "Never."', "never asked about the mistake “spare”"),
        (SOLVER, 'work.part("third", total / 3)', "pass", r"parts.third: the part has no key. Call work.part\('third'"),
        (SOLVER, '"third"', '"thrid"', "Did you mean third"),
        (SOLVER, "given.a + given.b", "given.a + 0.5", r"sums.py: work.part\('total'\): .* is a float.*Rational"),
        (SOLVER, "total / 3", "total / 0", "not a number"),
        (SOLVER, "total / 3", "total / given.c", "sums.py, line 7: .*the data has no “c”"),
        (SOLVER, "total / 3", '"1 or 2"', "work.part.*third.*more than one answer"),
        (SOLVER, "total / 3", "total / 3, check=lambda x: x < 0", "did not meet its own condition"),
        (SOLVER, "given.a * given.b", "given.b + given.a", "“product” could not be told from the key"),
        (SOLVER, '"product"', '"prod"', r"work.mistake\('prod'\) has no message"),
        (SOLVER, "rng.randint(100, 9000)}", "rng.random()}", r"draw\(\).b is a float"),
        (SOLVER, "rng.randint(100, 9000)}", "100 + hash('b') % 5000}", "the same seed gave two different variants"),
        (SOLVER, "def solve(given, work):", "def solve(given, work)", "sums.py, line 5: SyntaxError"),
        ("exercises/hw.toml", '"sums"', '"sums.totl"', "hw.toml: exercises: .*Did you mean sums.total"),
    ],
)
def test_verify_names_each_fault(course, file, old, new, says):
    edit(course / file, old, new)
    assert re.search(says, run("verify", "--course", course, "--variants", 2, status=1).stdout)


def test_verify_finds_a_mistake_that_is_charged_as_another(course):
    edit(course / SPEC, "[mistakes]", '[mistakes]\nfirst = "Another way to multiply."')
    edit(course / SOLVER, 'if work.mistake("product")', 'if work.mistake("first") | work.mistake("product")')
    edit(course / SOLVER, "def draw", "def unused")
    edit(course / SPEC, "[parts.total]", "[original]\na = 3\nb = 4\n[parts.total]")
    assert (
        "mistakes.product: it cannot be told"
        in run("verify", "sums", "--course", course, "--variants", 1, status=1).stdout
    )


def test_verify_finds_a_blank_file_that_earns_marks(course):
    (course / "templates").mkdir()
    template = (ROOT / "templates/answers.txt").read_text("utf-8")
    (course / "templates/answers.txt").write_text(
        template.replace("\n{{ part.id }}:", "\n{{ part.id }}: {{ part.key }}"), "utf-8"
    )
    assert (
        "the blank answer file is marked correct" in run("verify", "--course", course, "--variants", 1, status=1).stdout
    )


def test_verify_reports_figures_and_weak_parts(course):
    edit(course / SOLVER, "total / 3)", "7)\n    work.require(given.a % 2)")
    said = run("verify", "--course", course, "--variants", 30).stdout
    assert re.search(r"redraw rate [3-6]\d%, the best blind guess earns 76%", said)
    assert re.search(r"total +30 +3%", said)
    assert "warning: third is weak: one answer earns 100%" in said


def test_a_course_is_used_only_when_named(course, monkeypatch):
    (course / "templates").mkdir()
    (course / "templates/report.txt").write_text("Ours: {{ result.score }}")
    (course / "a.txt").write_text("assignment: bayes\ncourse: .\nbayes.prior: 0.4")
    monkeypatch.chdir(course)
    assert "Ours" not in run("grade", "a.txt").stdout
    assert run("grade", "a.txt", "--course", ".").stdout == "Ours: 1\n"
    (course / "templates/report.txt").write_text("\n{{ reslt }}")
    assert "report.txt, line 2: 'reslt' is undefined" in run("grade", "a.txt", "--course", ".", status=2).stderr


def test_the_page_on_mathematics_works():
    page = (ROOT / "docs/mathematics.md").read_text("utf-8")
    run("init", "maths")
    for number, (path, text) in enumerate(re.findall(r"(?:`(\S+)`:\n\n)?```(?:toml|python)\n(.*?)```", page, re.S)):
        Path(path or f"maths/exercises/part{number}.toml").write_text(text if path else f'title = "A"\n{text}', "utf-8")
    assert "5 specs checked, 0 faulty" in run("verify", "--course", "maths", "--variants", 3).stdout
    sheet = grader.draw(grader.load("slope", "maths"), 1)
    run("sheet", "slope", "--variant", 1, "--out", "s", "--course", "maths")
    mass, angle = map(int, re.search(r"of (\d+) kg .* of (\d+)°", Path("s/answers.txt").read_text("utf-8")).groups())

    def marks(general, force):
        Path("a.txt").write_text(f"slope.general: {general}\nslope.force: {force}\n", "utf-8")
        return [part.mistake or part.status for part in grader.mark(sheet, grader.read("a.txt")).parts]

    newtons = mass * 9.81 * math.cos(math.radians(angle))
    assert marks("mg cos θ", f"{mass} * 9.81 * cos {angle}° = {newtons:.1f} N") == ["correct", "correct"]
    assert marks("mg cos θ", f"{mass * 9.81 * math.cos(angle):.2f}") == ["correct", "slip:degrees_for_radians"]
    assert marks("mg sin θ", f"{mass * 9.81 * math.sin(math.radians(angle)):.2f}")[0] == "along"


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ('kind = "formula"\nvariables = ["x"]\nform = "factored"\nkey = "x^2 - 1"', "the key is not fully factored"),
        ('form = "lowest terms"\nkey = "2/4"', "not a fraction in lowest terms"),
        ('kind = "equation"\nvariables = ["x"]\nform = "solved"\nkey = "2x = 1"', "the key is not solved"),
        ('kind = "formula"\nvariables = ["x"]\nform = "simple"\nkey = "x"', 'It takes "expanded" or "factored" or'),
        ('kind = "formula"\nvariables = ["x"]\nup_to = "constants"\nkey = "x"', "Did you mean constant"),
        ('kind = "formula"\nshapes = { A = ["m", "n"] }\nkey = "A A"', "m × n with m × n"),
        ('key = "1"\nunit = 3', "`unit`: expected text in quotes, got a whole number"),
    ],
)
def test_a_fault_in_a_mathematical_part_is_named(course, keys, says):
    (course / "exercises/one.toml").write_text(f'title = "A"\n[parts.a]\nask = "?"\n{keys}\n', "utf-8")
    done = run("verify", "one", "--course", course, "--variants", 1, status=None)
    assert done.returncode and says in " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize(
    ("value", "says"),
    [
        ("sympy.sqrt(-4)", "set imaginary"),
        ("sympy.erf(sympy.Symbol('x'))", "sympy's erf"),
        ("sympy.S(1) / 0", "division by 0"),
    ],
)
def test_a_solvers_value_is_refused_for_its_real_cause(course, value, says):
    edit(course / "solutions/sums.py", "total / 3", value)
    edit(course / "solutions/sums.py", "def draw", "import sympy\ndef draw")
    assert says in " ".join(run("key", "sums", "--course", course, status=2).stderr.split())


def test_a_key_with_a_few_choices_lists_them(course):
    edit(course / "exercises/hw.toml", "prose = false", "attempts = 3")
    said = " ".join(run("key", "hw", "--course", course, status=2).stderr.split())
    assert '`attempts` cannot be 3. It takes "latest" or "best".' in said
