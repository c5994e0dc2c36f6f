import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader
from support import DATA, ROOT, rendered, rows, run, variant

import grader
from grader import markup, mathml
from grader.answer_files.submission import from_answers
from grader.marking.mark import mark
from grader.solutions import nlp


def test_the_public_names():
    def public(record):
        return {name for name in (*dir(record), *getattr(record, "__annotations__", ())) if name[0] != "_"}

    assert grader.__all__ == [
        "Given",
        "GraderError",
        "Status",
        "Work",
        "compare",
        "draw",
        "load",
        "mark",
        "read",
        "render",
    ]
    assert all(getattr(grader, name) for name in grader.__all__)
    result = grader.mark(grader.draw(grader.load("bayes")), submission := grader.read(DATA / "mistakes.txt"))
    assert public(grader.Work) == {"attach", "grid", "mistake", "part", "quantity", "require", "show", "unmet"}
    assert public(grader.compare("1", "1")) == {"status", "read_as", "message"}
    assert public(grader.load("bayes")) == {"name", "title"}
    assert public(result.variant) == {"name"}
    assert public(submission) == {"assignment", "variant", "student"}
    assert public(result) == {"student", "variant", "parts", "score", "max_score"}
    assert public(result.parts[0]) == {"id", "status", "score", "max_score", "answer", "read_as", "mistake", "feedback"}
    assert " ".join(grader.Status) == "correct carried partial wrong unreadable blank pending error"
    assert " ".join(nlp.__all__) == (
        "END START Bigrams Confusion Editing Hmm NaiveBayes Overlap Pcfg Score add_alpha binomial_p bleu "
        "brevity_penalty cosine cross_entropy dot draw_corpus draw_reviews f1 folds gradient kappa length "
        "log_likelihood log_loss mcnemar_p mle ngram_matches pair_counts perplexity segment sigmoid softmax "
        "softmax_gradient spans_by_length standard_error weighted_sum z_score"
    )


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]+`", "", page.read_text("utf-8"))
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
            path = page.parent / target if target else page
            assert path.exists(), (page, target)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.+)", path.read_text("utf-8"))
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], page


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_and_version_do_not_import_sympy(flag):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "grader", flag], capture_output=True, encoding="utf-8"
    )
    assert "grader" in done.stdout
    assert "typer" in done.stderr
    assert "sympy" not in done.stderr


def test_help_fits_one_screen_and_names_every_command():
    lines = run("--help", env={"COLUMNS": "80"}).stdout.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    assert set(re.findall(r"[\w-]+", " ".join(lines))) >= {"demo", "add-time", "marks", "collections", "verify"}


def test_demo_twice():
    run("demo")
    assert "s01.html" in run("demo").stdout
    assert [row["status"] for row in rows("grader-demo/class/grades.csv")] == [
        *["pending"] * 10,
        "unreadable",
        "missing",
    ]
    assert "s10 gave" in Path("grader-demo/class/class-report.html").read_text("utf-8")


def test_grade_writes_reports_and_the_json_of_the_contract():
    Path("scan.pdf").write_bytes(b"%PDF-1.4")
    output = json.loads(run("grade", DATA / "published.txt", "scan.pdf", "--json", "--out", "out", status=1).stdout)
    (result,) = output["results"]
    assert (output["format"], result["student"], result["assignment"], result["variant"]) == (
        1,
        "published",
        "tutorial",
        "original",
    )
    assert (result["score"], result["max_score"], len(result["parts"])) == (21, 51, 41)
    assert (
        result["parts"][2].items() >= {"id": "spans.f1", "status": "correct", "read_as": "3/5", "mistake": None}.items()
    )
    assert [problem["file"] for problem in output["problems"]] == ["scan.pdf"]
    assert sorted(path.name for path in Path("out").iterdir()) == ["published.html", "published.json", "published.md"]
    page = Path("out/published.html").read_text("utf-8")
    assert page.count("<figure") == 4
    assert "<mfrac>" in page
    assert not re.search(r"<script|(src|href)=\"(?!#|data:)|url\(", page)


def test_a_report_never_replaces_an_answer_file_or_leaves_its_folder():
    Path("a.md").write_text(text := "assignment: bayes\nbayes.prior: 0.4")
    Path("b.txt").write_text(f"student: ../../up\n{text}")
    run("grade", "a.md", "b.txt", "--out", ".")
    assert Path("a.md").read_text() == text
    assert len(list(Path().glob("*.html"))) == 2


@pytest.mark.parametrize("format", ["html", "markdown", "text", "json"])
def test_feedback_levels(format):
    result = mark(variant("bayes"), from_answers({"bayes.smoothed": "0.439", "bayes.large_alpha": "Priors."}))
    marks, hints, solutions = (rendered(result, format, level) for level in ("marks", "hints", "solutions"))
    assert ["the total gains" in text for text in (marks, hints, solutions)] == [False, True, True]
    assert ["0.301" in text for text in (marks, hints, solutions)] == [False, False, True]
    assert "unscaled" not in marks
    assert not re.search(r"pending.{0,40}0/2", solutions)


def test_students_text_stays_text():
    nasty = "<img src=x onerror=alert(1)> {{ 7*191 }} [a](http://example.org) $x$ \x1b[2J"
    typed = from_answers(
        {f"generation.{part}": nasty for part in ("next_word", "sentences", "sampled", "novelty")}, student=nasty
    )
    result = mark(variant("generation"), typed)
    for page in (rendered(result), markup.to_html(rendered(result, "markdown"))):
        assert "&lt;img" in page
        assert not re.search(r"<img|1337|href=\"http|\x1b", page)


def test_sheet_check_and_key(course):
    run("sheet", "sums", "--variant", 3, "--out", "s", "--course", course, "--pdf")
    assert "What is a + b?" in PdfReader("s/sheet.pdf").pages[0].extract_text()
    blank = Path("s/answers.txt").read_text("utf-8")
    Path("s/answers.txt").write_text(
        blank.replace("\nsums.total:", "\nsums.total: 6/8").replace("\nsums.third:", "\nsums.third: (1"), "utf-8"
    )
    checked = run("check", "s/answers.txt", status=1).stdout  # without the course
    assert re.search(r"sums.total +3/4", checked)
    assert "never closed" in checked
    assert "has answers in it" in run("sheet", "sums", "--out", "s", "--course", course, status=2).stderr
    Path("key.txt").write_text(run("key", "sums", "--variant", 3, "--course", course).stdout, "utf-8")
    assert "4 of 6 points so far" in run("grade", "key.txt", "--course", course, "--fail-under", 100).stdout


@pytest.mark.parametrize("assignment", ["tutorial", "lecture"])
def test_keys_typeset_as_pdf(assignment):
    run("key", assignment, "--variant", 2, "--pdf", "key.pdf")
    text = "".join(page.extract_text() for page in PdfReader("key.pdf").pages)
    assert "</s>" in text
    assert "frac" not in text


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["key", "tutoral"], "Did you mean tutorial"),
        (["key", "bayes", "--variant", "class-1f"], "--class"),
        (["grade", "nowhere.txt"], "does not exist"),
        (["grade", DATA / "published.txt", "--assignment", "nope"], "no assignment"),
        (["grade", "--class", "nowhere"], "not a class"),
        (["grade"], "Name an answer file"),
        (["list", "--course", "."], "not a course"),
        (["new", "x"], "--course"),
    ],
)
def test_a_wrong_call_exits_with_2(arguments, says):
    assert says in run(*arguments, status=2).stderr


@pytest.mark.parametrize(
    "latex",
    [r"\frac{ 12 }{ 3.5 } + \text{a <s>}", r"\frac 12", "x^ 23", "x_{10} - 7", r"\sqrt 2 \cdot 10", "7001 07 = 700107"],
)
def test_filling_a_formulas_shape_gives_the_converters_mathml(latex):
    assert mathml.mathml(latex) == mathml._convert(latex, False, False)
