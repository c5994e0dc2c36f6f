"""Each export is read back by other code, and must accept and refuse what the grader does."""

import html
import re
import zipfile
from fractions import Fraction
from xml.dom import minidom

import pytest
from support import edit, exercise_with, marked, run, variant


def texts(node, tag):
    return [
        "".join(child.data for child in found.childNodes if child.nodeType == 3)
        for found in node.getElementsByTagName(tag)
    ]


def probes(exercise, number, part):
    """Values around the key and far from it, with the grader's verdict on each."""
    key = Fraction(variant(exercise, number).questions[exercise].key(part).value.value)
    for step in (0, 7, -7, 33, -33, 97, -97, 301, -301, 1003, -1003, 7001):
        value = float(key * (1 + Fraction(step, 10_001)))
        yield value, marked(exercise, number, **{part: repr(value)})[part]


def automatic(listing, exercise):
    return [part for part in variant(exercise).questions[exercise].spec.parts if f"  {exercise}.{part}:" not in listing]


@pytest.mark.parametrize("assignment", ["tutorial", "lecture"])
def test_moodle_bands_and_mistakes(assignment):
    from moodle_xml_parser.parser import parse_file

    listing = run("export", assignment, "--to", "moodle-xml", "--variants", 2, "--out", "q.xml").stdout
    assert "Lost: carried errors" in listing
    questions = {question.name: question for question in parse_file("q.xml")["cloze"]}
    assert len(questions) == 2 * len(variant(assignment).questions)
    named = 0
    for name, question in questions.items():
        exercise, number = name.split(" v")
        # This parser also lists LaTeX's braces, as gaps of no type; Moodle takes only braces that name one.
        gaps = [gap for gap in question.gaps if gap.sub_type != "UNKNOWN"]
        for part, gap in zip(automatic(listing, exercise), gaps, strict=True):
            weight, kind = gap.sub_grade, gap.sub_type
            options = [("=" if option.score == 100 else "", option.answer, option.feedback) for option in gap.options]
            if kind == "MULTICHOICE":
                for credit, option, _ in options:
                    assert marked(exercise, number, **{part: option})[part].score == (
                        int(weight) if credit == "=" else 0
                    )
                continue
            bands = [
                (credit, *map(float, value.split(":")), feedback) for credit, value, feedback in options if value != "*"
            ]
            for value, mark in probes(exercise, number, part):
                credit = next(
                    (credit for credit, centre, margin, _ in bands if abs(value - centre) <= margin + 1e-14), ""
                )
                assert mark.score == (int(weight) if credit == "=" else 0)
            for _, centre, _, feedback in bands[1:]:
                assert feedback
                named += bool(marked(exercise, number, **{part: repr(centre)})[part].mistake)
    assert named > 50


@pytest.mark.parametrize("word", ["<s>", "</s>", "R&D", "&", "a~b", "{x}", "#tag"])
def test_moodle_compares_a_typed_word_with_the_word_itself(course, word):
    edit(
        course / "exercises/sums.toml",
        "[mistakes]",
        '[parts.words]\nask = "?"\nkind = "grid"\ncells = "words"\n[mistakes]',
    )
    edit(course / "solutions/sums.py", "total / 3)", f"total / 3)\n    work.part('words', [[{word!r}, 'b']])")
    run("export", "sums", "--to", "moodle-xml", "--variants", 1, "--course", course)
    text = texts(minidom.parse("sums-moodle.xml").getElementsByTagName("questiontext")[0], "text")[0]
    # Moodle ends an answer at the first ~, # or } that follows no backslash, & or &amp;, and decodes it once.
    answer = re.search(r"SHORTANSWER:=(.+?)(?<![\\&])(?<!&amp;)[~#}]", text)[1]
    assert html.unescape(answer) == word


def test_moodle_feedback_cannot_end_its_field(course):
    message = "A } or ~ or # or <b> or &amp; or a last \\"
    edit(course / "exercises/sums.toml", '"This multiplies."', "'`" + message + "`'")
    run("export", "sums", "--to", "moodle-xml", "--variants", 1, "--course", course)
    text = texts(minidom.parse("sums-moodle.xml").getElementsByTagName("questiontext")[0], "text")[0]
    feedback = re.search(r"\{1:NUMERICAL:([^}]*)\}", text)[1].split("~")[1].partition("#")[2]
    assert html.unescape(html.unescape(feedback)) == message  # once by Moodle, and once by the browser


@pytest.mark.parametrize("assignment", ["tutorial", "lecture"])
def test_canvas_bands(assignment):
    run("export", assignment, "--to", "qti", "--variants", 2, "--out", "q.zip")
    package = zipfile.ZipFile("q.zip")
    files = [
        file.getAttribute("href")
        for file in minidom.parseString(package.read("imsmanifest.xml")).getElementsByTagName("file")
    ]
    assert sorted([*files, "imsmanifest.xml"]) == sorted(package.namelist())
    groups = minidom.parseString(package.read(files[0])).getElementsByTagName("section")[1:]
    assert sum(Fraction(texts(group, "points_per_item")[0]) for group in groups) == sum(
        variant(assignment).assignment.points.values()
    )
    numeric = 0
    for group in groups:
        assert (texts(group, "selection_number"), len(group.getElementsByTagName("item"))) == (["1"], 2)
        for item in group.getElementsByTagName("item"):
            exercise, part, number = re.fullmatch(r"(\w+)\.(\w+) v(\d)", item.getAttribute("title")).groups()
            kind = texts(item, "fieldentry")[0]
            if kind == "multiple_choice_question":
                (right,) = (
                    c
                    for c in item.getElementsByTagName("response_label")
                    if c.getAttribute("ident") in texts(item, "varequal")
                )
                assert (
                    marked(exercise, number, **{part: re.sub("<.*?>", "", texts(right, "mattext")[0])})[part].status
                    == "correct"
                )
            elif kind == "numerical_question":
                (centre,), (low,), (high,) = (
                    [float(text) for text in texts(item, tag)] for tag in ("varequal", "vargte", "varlte")
                )
                scale = re.search(r"Multiply your answer by (\d+)", texts(item, "mattext")[0])
                assert high - centre == pytest.approx(centre - low)
                for value, mark in probes(exercise, number, part):
                    assert (low <= value * int(scale[1] if scale else 1) <= high) == (mark.status == "correct")
                numeric += 1
    assert numeric > 30


def test_moodle_has_a_field_for_each_cell():
    run("export", "algorithms", "--to", "moodle-xml", "--variants", 1, "--out", "q.xml")
    questions = {
        texts(q, "text")[0]: texts(q, "text")[1]
        for q in minidom.parse("q.xml").getElementsByTagName("question")[1:]
        if q.getAttribute("type") == "cloze"
    }
    cells = re.findall(r"<td>\{(\d+):NUMERICAL:=([\d.]+):", questions["hmm v1"])
    typed = "\n".join(" ".join(centre for _, centre in cells[start : start + 4]) for start in (0, 4))
    assert marked("hmm", "1", viterbi=typed)["viterbi"].status == "correct"
    tags = re.findall(r"MULTICHOICE:[^}]*?=(\w)", questions["hmm v1"])
    assert marked("hmm", "1", path=" ".join(tags))["path"].status == "correct"
    options = re.search(r"MULTIRESPONSE:([^}]*)", questions["confidence v1"])[1].split("~")
    ticked = [option[1:] for option in options if option[0] == "="]
    assert marked("confidence", "1", meaning=", ".join(ticked))["meaning"].status == "correct"
    assert sum(int(option.split("%")[1]) for option in options if option[0] == "%") <= -100


def test_canvas_accepts_in_a_blank_only_what_the_grader_does():
    run("export", "algorithms", "--to", "qti", "--variants", 1, "--out", "q.zip")
    quiz = minidom.parseString(zipfile.ZipFile("q.zip").read("grader_algorithms/grader_algorithms.xml"))
    items = {item.getAttribute("title").split()[0]: item for item in quiz.getElementsByTagName("item")}
    kinds = [texts(items[part], "fieldentry")[0] for part in ("hmm.viterbi", "retrieval.ranking", "confidence.meaning")]
    assert kinds == ["fill_in_multiple_blanks_question", "multiple_dropdowns_question", "multiple_answers_question"]
    interval = items["confidence.interval"]
    assert re.findall(r"\[(blank\d)\]", texts(interval, "mattext")[0]) == ["blank1", "blank2"]
    lows, highs = (texts(choices, "mattext") for choices in interval.getElementsByTagName("render_choice"))
    key = variant("confidence", "1").questions["confidence"].key("interval").value.finite
    assert (f"{float(key[0].value):.3f}" in lows, f"{float(key[1].value):.3f}" in highs) == (True, True)
    for low, high in zip(lows, highs, strict=False):
        assert marked("confidence", "1", interval=f"[{low}, {high}]")["interval"].status == "correct"


MATCHES = {"kind": "matching", "key": {"a": "R&D {x} ~ #1", "b": "<s>", "c": "<s>"}, "spare": ["spare"], "points": 3}
MATCHES |= {"items": {"a": "$P(a|b)$ first", "b": "second", "c": "third"}}


def test_moodle_has_a_drop_down_for_each_item_of_a_matching(tmp_path):
    mark = exercise_with(tmp_path, value=MATCHES)
    run("export", "case", "--to", "moodle-xml", "--variants", 1, "--out", "q.xml", "--course", tmp_path)
    (text,) = texts(minidom.parse("q.xml").getElementsByTagName("questiontext")[0], "text")
    rows = re.findall(r"(first|second|third)\W*</td>\s*<td>\{1:MULTICHOICE:(.*?)\}</td>", text)
    assert [item for item, _ in rows] == ["first", "second", "third"]
    assert text.count("P(a|b)") == 1
    for number, (_, menu) in enumerate(rows, 1):
        options = [html.unescape(html.unescape(option)).partition(": ") for option in menu.split("~")]
        assert sorted(words for _, _, words in options) == ["<s>", "R&D {x} ~ #1", "spare"]
        assert [mark(f"{number}: {words}").score for _, _, words in options] == [
            int(start.startswith("=")) for start, _, _ in options
        ]


def test_canvas_has_a_drop_down_for_each_item_of_a_matching(tmp_path):
    exercise_with(tmp_path, value=MATCHES)
    run("export", "case", "--to", "qti", "--variants", 1, "--out", "q.zip", "--course", tmp_path)
    with zipfile.ZipFile("q.zip") as package:
        quiz = minidom.parseString(package.read("grader_case/grader_case.xml"))
    assert "multiple_dropdowns_question" in texts(quiz, "fieldentry")
    labels = quiz.getElementsByTagName("response_label")
    options = {label.getAttribute("ident"): texts(label, "mattext")[0][3:] for label in labels}
    assert len(options) == 9
    assert [options[right] for right in texts(quiz, "varequal")] == ["R&D {x} ~ #1", "<s>", "<s>"]
    assert re.findall(r"\[blank(\d)\]", texts(quiz, "mattext")[0]) == ["1", "2", "3"]
