import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, variant

from grader.answer_files.submission import read_submission
from grader.errors import BadFile
from grader.marking.mark import mark
from grader.rendering.sheets import sheet_files


def result(text, name="answers.txt"):
    data = text if isinstance(text, bytes) else text.encode()
    return mark(variant("tutorial"), read_submission(data, name))


def statuses(text, name="answers.txt"):
    return {part.id: part.status for part in result(text, name).parts if part.status != "blank"}


@pytest.mark.parametrize("name", ["published", "mistakes"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_sample_files_get_their_statuses(name, encoding, newline):
    expected = json.loads((DATA / f"{name}.expected.json").read_text())
    data = (DATA / f"{name}.txt").read_text("utf-8").replace("\n", newline).encode(encoding)
    parts = {part.id: part for part in result(data).parts}
    assert {id: parts[id].status for id in expected["status"]} == expected["status"]
    assert all(parts[id].mistake for id in expected["names_a_mistake"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "SPANS.Precision : ¾\nspans.recall = 1÷2".encode("cp1252")),
        ("a.txt", "spans.precision 3/4\n\n\n  spans.recall:\n\n 1/2\n---"),
        ("a.md", "# Mine\n- **spans.precision**: $3/4$\n## spans.recall\n```\n1/2\n```"),
        ("a.md", "1. **spans.precision:** 3/4\n2. `spans.recall`: `0.5`"),
        ("a.md", "| Part | Answer |\n|---|---|\n| spans.precision | 3/4 |\n| `spans.recall` | 0.5 |"),
        ("a.md", "## spans.precision: 3/4\n# Next\n**spans.recall** 0.5"),
        ("a.txt", "BMI.value:\n(a) spans.precision:\nprecision = 3/4\n(b) spans.recall: 0.5"),
        ("a.json", '{"spans.precision": 0.75, "Spans.Recall": "1/2", "spans.f1": null}'),
        ("a.txt", '{"spans": {"precision": 0.75, "recall": 0.5}}'),
        ("a.yaml", '---\nspans.precision: "\\frac{3}{4}"\nspans.recall: 50% # half'),
        ("a.yml", "spans.precision: {3}/{4}\nspans.recall: |\n  0.5"),
    ],
)
def test_ways_to_lay_a_file_out(name, text):
    assert statuses(text, name) == {"spans.precision": "correct", "spans.recall": "correct"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.yaml",
            "bayes.smoothed: 0.30\nbayes.can_flip: no\nspans.lopsided: {(0,1)}\nmle.estimate: {a: 0.5, b: .3, c: 1/5}",
        ),
        (
            "a.yaml",
            "bayes.smoothed: 0.30\nbayes.can_flip: no\nspans.lopsided:\n- [0, 1]\nmle.estimate:\n a: .5\n b: "
            ".3\n c: .2",
        ),
        (
            "a.json",
            '{"bayes.smoothed": 0.30, "bayes.can_flip": false, "spans.lopsided": [[0, 1]],'
            '"mle.estimate": {"a": 0.5, "b": 0.3, "c": "1/5"}}',
        ),
    ],
)
def test_mappings_keep_values_as_typed(name, text):
    parts = [part for part in result(text, name).parts if part.answer]
    assert [part.status for part in parts] == ["correct"] * 4
    assert parts[1].answer == "0.30"


@pytest.mark.parametrize("typo", ["spans.recal", "span.recall", "spans_recal", "  spans.recal"])
@pytest.mark.parametrize("above", ["spans.precision: 3/4", "spans.flaw: No partial credit."])
def test_a_misspelt_name_is_reported_and_not_swallowed(typo, above):
    marked = result(f"{above}\n{typo}: 1/2")
    parts = {part.id: part for part in marked.parts}
    assert parts[above.partition(":")[0]].answer == above.partition(": ")[2]
    assert parts["spans.recall"].status == "unreadable"
    assert "did you mean spans.recall?" in marked.notes[0].message


def test_prose_keeps_lines_that_look_like_names():
    prose = "It is low.\nNote: see above.\nprecision: the share that is right\n  spans.precision: high\n  #1 cause"
    parts = {part.id: part for part in result(f"spans.precision: 3/4\nspans.flaw: {prose}").parts}
    assert parts["spans.flaw"].answer.split() == prose.split()
    assert parts["spans.precision"].status == "correct"


@pytest.mark.parametrize("text", ["spans.f1: 0.6\nspans.f1: 0.7", '{"spans.f1": 0.6, "spans.f1": 0.7}'])
def test_two_different_answers_are_reported(text):
    assert statuses(text) == {"spans.f1": "unreadable"}
    assert "two different answers" in result(text).notes[0].message


@pytest.mark.parametrize("layout", ["{} - {}", "{}:\n - {}"])
def test_a_dash_is_a_bullet_only_where_the_value_cannot_be_negative(layout):
    assert statuses(layout.format("spans.f1", 0.6)) == {"spans.f1": "correct"}
    z = mark(variant("significance"), read_submission(layout.format("significance.z", 0.95).encode())).parts
    assert [part.status for part in z if part.answer] == ["unreadable"]


def test_the_same_answer_twice_is_one():
    assert statuses("spans.f1:\nspans.f1: 0.6\nspans.f1:  0.6") == {"spans.f1": "correct"}


@pytest.mark.parametrize(
    ("data", "name", "says"),
    [
        (b"", "a.txt", "empty"),
        (b" \r\n", "a.txt", "empty"),
        (b"%PDF-1.7\n", "a.txt", "PDF"),
        (b"{\\rtf1\\ansi spans.f1: 1}", "a.txt", "RTF"),
        (b"PK\x03\x04" + bytes(60), "a.docx", "Word"),
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "a.txt", "image"),
        (b"\xff\xd8\xff\xe0" + bytes(40), "a.jpg", "image"),
        (b"<!doctype html><p>", "sheet.html", "web page"),
        (b"a" * 1_000_001, "a.txt", "1 MB"),
        (b"a\n" * 10_002, "a.txt", "10,000 lines"),
        (b'{"a": 1,', "a.json", "line 1"),
        (b"[" * 100_000, "a.json", "nested"),
        (b"a: " + b"[" * 100_000, "a.yaml", "nested"),
        (b"Dear marker, I was ill.", "a.txt", "no answers"),
        (b"assignment: tutorial\n1a) 0.75", "a.txt", "no answers"),
        (b"variant: 1\nvariant: 2\nspans.f1: 1", "a.txt", "two"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_for_what_it_is(data, name, says):
    with pytest.raises(BadFile, match=says):
        result(data, name)


@given(
    st.binary(max_size=200) | st.text("spans.f1:= \n{}[]\"'-#&*|,0", max_size=80).map(str.encode),
    st.sampled_from(["a.txt", "a.json", "a.yaml"]),
)
def test_no_file_makes_the_reader_raise(data, name):
    try:
        assert "error" not in statuses(data, name).values()
    except BadFile as refusal:
        assert str(refusal)


BLANK = sheet_files(variant("tutorial"))["answers.txt"]
RECALL = "# What is its recall?\n"
BOTH = {"spans.precision": "correct", "spans.recall": "correct"}


@pytest.mark.parametrize(
    "text",
    [
        "spans precision: 3/4\nSpans_Recall: 1/2",
        "precision: 3/4\nrecall = 1/2",
        "spans.precision: 3/4\nrecall: 1/2",
        "spans.precision: 3/4, spans.recall: 1/2",
        "spans.precision: 3/4, recall: 1/2",
        BLANK.replace("\nspans.precision:", "\nspans.precision: 3/4").replace("\nspans.recall:", "\nAnswer: 1/2"),
        "spans.precision: 3/4\n\nExercise 2\nspans.recall: 1/2",
        "spans.precision: 3/4\n\n2. Recall of the model\n\nspans.recall: 1/2\n\nThanks,\nBo Sample 1234",
        "spans.precision: 3/4\n\n# Question 2\n1/2\nspans.recall:",
        "spans.precision:\n3 of them are right\n\n# so\n3/4\nspans.recall: 1/2",
        "spans.recall: 1/2\nspans.precision:\nrecall = 0.5\nprecision = 0.75",
        '{"precision": 0.75, "spans recall": 0.5}',
        *(
            BLANK.replace("\nspans.precision:", "\nspans.precision: 3/4").replace(*change)
            for change in [
                (RECALL, f"{RECALL}1/2\n"),
                ("\nspans.recall:", "\nR = 3/6\nspans.recall:"),
                ("\nspans.recall:", "\nspans.recall: 1/2"),
            ]
        ),
        BLANK.replace("\nspans.precision:", "\nspans.precision: 3/4")
        .replace("\nspans.recall:", "\nspans.recall: 1/2")
        .replace(RECALL, RECALL[2:]),
    ],
    ids=lambda text: text[:40],
)
def test_a_layout_with_one_reading_is_read(text):
    assert statuses(text) == BOTH


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (RECALL, RECALL.replace("?", "? 1/2")),
        (r"(figures.)(\n# form of spans.recall)", r"\1 I get a half\2"),
        (r"(# form of spans.recall.*)", r"\1 0.5"),
        ("\nspans.recall:", "\nspans.recall:\n# 1/2"),
        ("\nspans.recall:", "\n# spans.recall: 1/2"),
        (RECALL, f"{RECALL}# Answer: 1/2\n"),
        (RECALL, "What is its recall? 1/2\n"),
    ],
)
def test_an_answer_on_a_comment_line_goes_to_a_person(old, new):
    text = re.sub(old.replace("?", r"\?"), new, BLANK.replace("\nspans.precision:", "\nspans.precision: 3/4"))
    assert statuses(text) == {"spans.precision": "correct", "spans.recall": "unreadable"}


def test_a_short_name_that_two_parts_have_goes_to_a_person():
    parts = mark(variant("lecture"), read_submission(b"rhymes.tp: 1\nprecision: 0.5")).parts
    assert {part.id: part.answer for part in parts if part.status == "unreadable"} == {
        "rhymes.precision": "0.5",
        "confusion.precision": "0.5",
    }


LINES = [
    "spans. P = 1 and R = 1/7",
    "---",
    "#2 is",
    "# so",
    "```",
    "spans.recall: 1",
    "student: me",
    "Thanks,",
    "",
    "|",
]
LINES += [
    "# form of spans.f1: number",
    "* ",
    "recall = 1",
    "- a",
    "<!-- -->",
    "Exercise 2",
    "spans.recal: 2",
    "a\u2028b",
]


@given(st.lists(st.sampled_from(LINES) | st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])), max_size=6))
def test_whatever_is_typed_into_the_sheet_arrives_whole(lines):
    typed = "\n".join(lines).strip()
    fields = {"spans.precision": "3/4", "spans.flaw": typed, "spans.f1": "0.6"}
    text = "assignment: tutorial\nstudent: s1\n" + "".join(
        f"\n# form of {part}: prose\n{part}: " + answer.replace("\n", "\n  ") + "\n" for part, answer in fields.items()
    )
    answers = {part.id: part.answer.split() for part in result(text).parts if part.answer}
    assert answers == {part: answer.split() for part, answer in fields.items() if answer}
