"""What must hold of every kind. A new kind needs only an example here."""

import json
from fractions import Fraction
from random import Random

import msgspec
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from support import edit, run

from grader.errors import Unreadable
from grader.kinds import KINDS
from grader.kinds.base import RIGHT, Form, Prompt, Reading, Setting, Spec, wrong
from grader.kinds.simulation import slipped, spelt
from grader.markup import to_html

X = sympy.Symbol("x")
NUMBERS = st.fractions(-1000, 1000, max_denominator=500)
COUNTS = st.integers(1, 9)
WORDS = st.sampled_from(["red", "green", "blue", "cyan"])
SENTENCES = st.lists(WORDS, min_size=1, max_size=5)
SPANS = st.tuples(st.integers(0, 9), st.integers(9, 20))
STEPS = {"a": {"text": "A"}, "b": {"text": "B", "needs": ["a"]}, "c": {"text": "C", "refute": "No."}}


def square(cells):
    return st.lists(st.lists(cells, min_size=2, max_size=2), min_size=2, max_size=2)


# A kind, its keys, and what a solver may give.
EXAMPLES = [
    ("number", {}, NUMBERS),
    ("number", {"tolerance": "exact", "unit": "bits", "log_base": 2}, NUMBERS),
    (
        "formula",
        {"variables": ["x"]},
        st.builds(lambda a, b: a * X + sympy.Rational(b) / X, st.integers(1, 9), NUMBERS),
    ),
    ("number", {"form": "lowest terms"}, NUMBERS),
    (
        "number",
        {"imaginary": "j"},
        st.builds(lambda a, b: sympy.Rational(a) + sympy.I * b, NUMBERS, st.integers(-9, 9)),
    ),
    (
        "formula",
        {"variables": ["x"], "up_to": "constant", "require_constant": True},
        COUNTS.map(lambda a: sympy.sin(a * X)),
    ),
    ("formula", {"variables": ["x"], "form": "factored"}, COUNTS.map(lambda a: (X + a) * (X - 1))),
    ("formula", {"variables": ["x"], "imaginary": "i"}, COUNTS.map(lambda a: sympy.exp(sympy.I * a * X))),
    ("formula", {"shapes": {"A": ["m", "n"], "x": ["m"]}}, COUNTS.map("{} A^T (x ⊙ x)".format)),
    ("equation", {"variables": ["x"]}, COUNTS.map(lambda a: sympy.Or(a < X**2, sympy.Eq(X, 0)))),
    ("equation", {"variables": ["x", "e_1"]}, COUNTS.map("x + {} e_1 = 2".format)),
    ("derivation", {"variables": ["x"]}, COUNTS.map(lambda a: [f"2x + 2 < {2 * a}", f"x + 1 < {a}", f"x < {a - 1}"])),
    ("interval", {"strict": True}, COUNTS.map("(-inf, 0] U [{}, 20]".format)),
    ("text", {}, st.text("ab` *\\|$<", min_size=1).filter(str.strip)),
    ("choice", {"options": ["red", "green", "blue", "cyan"]}, WORDS),
    ("choice", {"options": ["red", "green", "blue", "cyan"], "shuffle": True, "credit": {"red": 0.5}}, WORDS),
    ("choice", {}, st.booleans()),
    ("set", {}, st.sets(WORDS)),
    ("set", {"members": "numbers"}, st.sets(NUMBERS, max_size=4)),
    ("set", {"members": "spans"}, st.sets(SPANS, max_size=4)),
    ("table", {}, st.dictionaries(WORDS, NUMBERS, min_size=1)),
    ("sentence", {"optional": ["<s>", "</s>"]}, SENTENCES),
    ("sentences", {"count": 2}, st.lists(SENTENCES, min_size=2, max_size=2)),
    ("grid", {}, st.lists(st.lists(NUMBERS, min_size=3, max_size=3), min_size=1, max_size=3)),
    ("grid", {"rows": ["a", "b"], "columns": ["x", "y"], "given": [["a", "x"]]}, square(NUMBERS)),
    ("grid", {"options": ["red", "green", "blue", "cyan"]}, square(WORDS)),
    ("grid", {"cells": "sets", "rows": ["0", "1"]}, square(st.sets(WORDS, min_size=1))),
    ("sequence", {}, SENTENCES),
    ("sequence", {"options": ["red", "green", "blue", "cyan"]}, SENTENCES),
    ("sequence", {"ranking": True}, st.dictionaries(WORDS, st.integers(0, 3), min_size=2)),
    ("tree", {}, st.recursive(st.tuples(WORDS, WORDS), lambda inner: st.tuples(WORDS, inner, inner), max_leaves=6)),
    ("interval", {}, st.lists(NUMBERS, min_size=2, max_size=2, unique=True).map(sorted)),
    ("select", {"options": ["red", "green", "blue", "cyan", "pink"]}, st.sets(WORDS)),
    ("matching", {"options": ["red", "green", "blue", "cyan"]}, st.dictionaries(COUNTS, WORDS, min_size=2)),
    ("matching", {"options": ["a", "A", "b"]}, st.dictionaries(WORDS, st.sampled_from("aAb"), min_size=2)),
    (
        "derivation",
        {"variables": ["x"]},
        st.integers(1, 9).map(lambda a: [(X + a) ** 2, X * (X + a) + a * X + a * a, X**2 + 2 * a * X + a * a]),
    ),
    ("proof", {"steps": STEPS}, st.none()),
    ("prose", {}, SENTENCES.map(" ".join)),
]
every_kind = pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: f"{example[0]} {list(example[1])}")
PIECES = [
    *"0123456789.,+-*/^()[]{}<>=|!%xe \n_$;:√½²λA",
    "\\frac",
    "ln",
    "log",
    "sqrt",
    "\\left",
    "1e99",
    " or ",
    "red",
    *("sum_i", "prod", "<=", "±", " to ", "&", "\t", "'", "\\\\", "inf"),
    *("sin", "tanh", "°", "max(", "i", "j", "∠", " and ", " U ", "^T", "⊙", "C", "∈"),
]
TEXTS = st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def posed(example, data):
    """The form of one variant, and its key."""
    kind, keys, values = example
    spec, value = msgspec.convert(keys, KINDS[kind]), data.draw(values)
    spec.check()
    form = spec.form().in_variant(Setting(value, (), tuple(reversed(spec.shuffled())), lambda text, place: text))
    return form, form.key_from(value)


def credit(form, text, key):
    try:
        return form.judge(form.read(text).value, key).credit
    except Unreadable as refusal:
        assert str(refusal).endswith((".", "?"))
        return None


def test_every_kind_has_an_example():
    assert {kind for kind, _, _ in EXAMPLES} == KINDS.keys()


@every_kind
@settings(max_examples=25)
@given(st.data())
def test_the_key_earns_full_marks_however_it_is_shown(example, data):
    form, key = posed(example, data)
    full = None if KINDS[example[0]].by_person else 1
    assert credit(form, form.show(key), key) == full
    assert credit(form, spelt(form, key, Random(0)), key) == full
    assert form.fingerprint(form.read(form.show(key)).value) == form.fingerprint(key)
    assert to_html(form.typeset(key))


@every_kind
@settings(max_examples=25)
@given(st.data())
def test_a_value_survives_the_solver_and_the_answer_files_note(example, data):
    form, key = posed(example, data)
    assert form.fingerprint(form.key_from(form.release(key))) == form.fingerprint(key)
    note = json.loads(json.dumps({name: value for name, value in form.prompt().note.items() if value}))
    assert KINDS[example[0]].from_note(note).read(form.show(key)).value == form.read(form.show(key)).value


@every_kind
@settings(max_examples=80)
@given(st.data(), TEXTS, st.integers(0, 99))
def test_any_text_earns_a_share_or_is_refused_with_a_cause(example, data, text, seed):
    form, key = posed(example, data)
    for typed in (text, slipped(form, key, Random(seed))):
        share = credit(form, typed, key)
        assert share is None or (isinstance(share, Fraction) and 0 <= share <= 1)
        assert share is None or form.accepts(form.read(typed).value, key) == (share == 1)


@every_kind
@settings(max_examples=2)
@given(st.data())
def test_too_long_an_answer_is_refused(example, data):
    form, _ = posed(example, data)
    with pytest.raises(Unreadable, match="limit"):
        form.read("1" * 20_001)


class ColourSpec(Spec, frozen=True):
    digits: int = 6

    def form(self):
        return Colour()


class Colour(Form):
    noun = "a colour"

    def prompt(self):
        return Prompt("A colour, in hexadecimal.")

    def adopt(self, value):
        return int(value)

    def parse(self, text, question):
        return Reading(int(text.removeprefix("0x"), 16))

    def show(self, value):
        return hex(value)

    def judge(self, answer, key):
        return RIGHT if answer == key else wrong("Another shade.")


def test_a_new_kind_is_one_module_and_one_entry(course, monkeypatch, tmp_path):
    monkeypatch.setitem(KINDS, "colour", ColourSpec)
    monkeypatch.setattr("threading.active_count", lambda: 1)  # forked workers inherit the entry
    edit(course / "exercises/sums.toml", 'tolerance = "exact"', 'kind = "colour"\ndigits = 4')
    run("sheet", "hw", "--out", "s", "--pdf", "--course", course)
    assert "in hexadecimal" in (tmp_path / "s/sheet.html").read_text("utf-8")
    (tmp_path / "key.txt").write_text(run("key", "hw", "--course", course).stdout)
    assert "4 of 4 points" in run("grade", "key.txt", "--course", course).stdout
    assert "0x" in run("check", "key.txt", "--course", course).stdout
    assert "cannot read a colour" in run("export", "hw", "--to", "qti", "--variants", 1, "--course", course).stdout


@pytest.mark.parametrize(("key", "value", "kind"), [("members", '"spans"', "set"), ("steps", "{}", "proof")])
def test_a_key_of_another_kind_is_refused_by_name(course, key, value, kind):
    edit(course / "exercises/sums.toml", 'tolerance = "exact"', f'tolerance = "exact"\n{key} = {value}')
    said = " ".join(run("sheet", "sums", "--out", "s", "--course", course, status=2).stderr.split())
    assert f"parts.total: “{key}” is not a key of a number part" in said
    assert f"has it: {kind}" in said
