"""What an author can put into a statement, and the starting points of `new --kind`."""

import base64
import re
import zipfile
from pathlib import Path
from xml.dom import minidom

import pypdf
import pytest
from support import ROOT, answers, edit, hand_in, load, report, run, standing

from grader.answer_files.submission import from_answers
from grader.courses.text import fill
from grader.courses.variant import draw
from grader.kinds import KINDS
from grader.marking.mark import mark
from grader.markup import to_html, to_text

PNG = (ROOT / "docs/queue.png").read_bytes()


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_starts_from_an_example_that_passes(course, kind):
    from grader.authoring.checks import CHECKS, Sample

    run("new", "mine", "--kind", kind, "--course", course)
    sample = Sample.of(draw(load("mine", course), 1))
    assert kind in {part.kind for part in sample.view.questions[0].parts}
    assert [fault for check in CHECKS for fault in check(sample)] == []


@pytest.fixture
def illustrated(course):
    (course / "exercises/my photo.png").write_bytes(PNG)
    shown = "![A photo](<my photo.png>) ![Bars](sizes) [the data](data.csv) $E[X](t)$"
    edit(course / "exercises/sums.toml", '{{ b }}."\n', f'{{{{ b }}}}. {shown}"\n')
    edit(
        course / "exercises/sums.toml",
        "[mistakes]",
        "[figures]\nsizes = \"bars('x', 'y', {'a': a, 'b': b})\"\n[mistakes]",
    )
    edit(
        course / "solutions/sums.py",
        "total / 3)",
        "total / 3)\n    work.attach('data.csv', lambda: f'{given.a},{given.b}')",
    )
    return course


def test_pictures_and_files_are_inside_the_sheet_and_the_pdf(illustrated):
    run("sheet", "sums", "--variant", 4, "--out", "s", "--pdf", "--course", illustrated)
    sheet = Path("s/sheet.html").read_text("utf-8")
    data = ",".join(re.search(r"a is (\d+) and b is (\d+)", sheet).groups()).encode()
    photo, figure, file = (base64.b64decode(text) for text in re.findall(r';base64,([^"]+)"', sheet))
    assert (photo, minidom.parseString(figure).documentElement.tagName, file) == (PNG, "svg", data)
    assert 'download="data.csv"' in sheet
    printed = pypdf.PdfReader("s/sheet.pdf")
    assert printed.attachments["data.csv"] == [data]
    assert "/Image" in str([item.get_object() for item in printed.pages[0]["/Resources"]["/XObject"].values()])


def test_pictures_and_files_are_inside_quizzes(illustrated):
    for to in ("moodle-xml", "qti"):
        run("export", "sums", "--to", to, "--variants", 1, "--course", illustrated)
    files = minidom.parse("sums-moodle.xml").getElementsByTagName("file")
    assert base64.b64decode(files[0].firstChild.data) == PNG
    assert f"@@PLUGINFILE@@{files[0].getAttribute('path')}my_photo.png" in Path("sums-moodle.xml").read_text("utf-8")
    package = zipfile.ZipFile("sums-qti.zip")
    named = re.search(r"FILEBASE%24/([^\"]+png)", package.read("grader_sums/grader_sums.xml").decode())[1]
    assert package.read(named) == PNG


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("my photo.png", "gone.png", "no picture “gone.png”"),
        ("(data.csv)", "(gone.csv)", "no file “gone.csv”"),
    ],
)
def test_with_a_missing_one_no_sheet_goes_out(illustrated, old, new, says):
    edit(illustrated / "exercises/sums.toml", old, new)
    assert says in run("verify", "sums", "--variants", 1, "--course", illustrated, status=1).stdout
    Path("roster.csv").write_text("student\na\n")
    for command in (
        ["issue", "sums", "--roster", "roster.csv"],
        ["sheet", "sums"],
        ["sheet", "sums", "--pdf"],
        ["export", "sums", "--to", "qti", "--variants", 1],
        ["export", "sums", "--to", "moodle-xml", "--variants", 1],
    ):
        assert says in run(*command, "--out", "out", "--course", illustrated, status=2).stderr
    assert {path.name for path in Path("out").rglob("*.*")} <= {"class.sqlite"}


def test_a_picture_that_is_lost_after_issuing_costs_no_mark(illustrated, issued):
    issued()
    (illustrated / "exercises/my photo.png").unlink()
    hand_in(a=answers("007"))
    assert standing("007") == ("final", "4")
    assert "a is " in report("007")
    assert "my photo.png" in run("export", "class", "--to", "gradescope", status=2).stderr


def test_a_matrix_prints_as_one():
    import numpy
    import sympy

    for matrix in (sympy.Matrix([[1, 2], [3, 4]]), numpy.array([[1.0, 2], [3, 4]])):
        for source in ("{{ m }}", "${{ m }}$", "{{ m|dec }}", "{{ m.tolist()|matrix }}"):
            assert to_html(text := fill(source, {"m": matrix})).count("<mtd>") == 4
            assert to_text(text) == "(1, 2; 3, 4)"


def test_joined_values_make_a_tables_header():
    table = fill('| {{ terms|join(" | ") }} |\n|---|---|\n| 1 | 2 |', {"terms": ["a|b", "*c*"]})
    assert re.findall("<th>(.*?)</th>", to_html(table)) == ["a|b", "*c*"]


def test_floats_and_arrays_are_keys_and_are_carried(course):
    (course / "exercises/tails.toml").write_text(
        'title = "Tails"\n[parts.z]\nask = "z?"\n[parts.tail]\nask = "Its tail?"\n'
        '[parts.m]\nask = "M?"\nkind = "grid"\n[parts.det]\nask = "Its determinant?"\n'
    )
    (course / "solutions/tails.py").write_text(
        "import numpy as np\nfrom scipy import stats\n"
        "def solve(given, work):\n"
        "    work.part('tail', stats.norm.sf(work.part('z', stats.norm.ppf(0.975))))\n"
        "    work.part('det', np.linalg.det(work.part('m', np.array([[1, 2], [3, 4]]))))\n"
    )

    def statuses(*texts):
        answers = {f"tails.{name}": text for name, text in zip(("z", "tail", "m", "det"), texts, strict=True)}
        return [part.status for part in mark(draw(load("tails", course), 1), from_answers(answers)).parts]

    assert statuses("1.96", "0.025", "1 2; 3 4", "-2") == ["correct"] * 4
    assert statuses("1.645", "0.05", "1 2; 3 5", "-1") == ["wrong", "carried", "partial", "carried"]


def test_a_solver_gets_one_shape_back_in_every_run(course):
    kinds = {"order": "sequence", "tags": "sequence", "null": "grid"}
    parts = "".join(
        f'[parts.{name}]\nask = "2+3*4"\nkind = "{kinds.get(name, "number")}"\n'
        for name in ("order", "place", "tags", "nouns", "null")
    )
    (course / "exercises/shapes.toml").write_text(f'title = "Shapes"\n{parts}')
    (course / "solutions/shapes.py").write_text(
        "from sympy import Matrix\n"
        "def solve(given, work):\n"
        "    work.part('place', work.part('order', {'a': 1, 'b': 2, 'c': 3}).index('c') + 1)\n"
        "    work.part('nouns', work.part('tags', [('the', 'D'), ('dog', 'N'), ('bed', 'N')]).count('N'))\n"
        "    work.part('null', Matrix([1, -1]), check=lambda v: (Matrix([[1, 1]]) * v).is_zero_matrix)\n"
    )
    run("verify", "shapes", "--variants", 1, "--course", course)

    def statuses(*texts):
        answers = {
            f"shapes.{name}": text
            for name, text in zip(("order", "place", "tags", "nouns", "null"), texts, strict=True)
        }
        return [part.status for part in mark(draw(load("shapes", course), 1), from_answers(answers)).parts]

    assert statuses("c > b > a", "1", "D N N", "2", "2, -2") == ["correct"] * 5
    assert statuses("b > c > a", "2", "D N V", "1", "2, 2") == ["partial", "carried", "partial", "carried", "wrong"]
