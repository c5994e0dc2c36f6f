"""Every reading rule's own examples, which are model-written and model-labelled."""

import importlib
import pkgutil
from fractions import Fraction

import msgspec
import pytest

import grader.kinds
import grader.reading
from grader.errors import Unreadable
from grader.kinds import KINDS
from grader.kinds.base import Setting
from grader.reading.question_words import QuestionWords, Wording
from grader.reading.rules import FALSE_STEP, PERSON, Examples, Rewrite, recording, rewritten


def members():
    for package in (grader.reading, grader.kinds):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            for member in vars(importlib.import_module(module.name)).values():
                yield member
                yield from vars(member).values() if isinstance(member, type) else ()
                yield from member if isinstance(member, list) else ()


FOUND = (getattr(member, "examples", None) for member in members())
RULES = list({id(examples): examples for examples in FOUND if isinstance(examples, Examples)}.values())
REWRITES = list({id(member): member for member in members() if isinstance(member, Rewrite)}.values())


def read(answer, part):
    keys = dict(part)
    asks = {"value": keys.pop("ask", "What is it?")} | ({"other": keys.pop("other")} if "other" in keys else {})
    wording = Wording(asks, "", keys.pop("quantities", ()))
    form = msgspec.convert(keys, KINDS[keys.pop("kind", "number")]).form()
    if "key" in keys:
        form = form.in_variant(Setting(keys["key"], (), (), lambda text, place: text))
    try:
        reading = form.read(answer, QuestionWords("value", lambda: wording))
    except Unreadable:
        return PERSON
    return FALSE_STEP if reading.false_steps else form.show(reading.value)


def plain(text):
    try:
        return Fraction(text)
    except ValueError:
        return text


@pytest.mark.parametrize(
    ("examples", "answer", "expected", "fires"),
    [
        pytest.param(examples, answer, expected, fires, id=f"{examples.rule.name}: {answer}")
        for examples in RULES
        for fires, cases in ((True, examples.takes), (False, examples.leaves))
        for answer, expected in cases.items()
    ],
)
def test_a_rules_example(examples, answer, expected, fires):
    with recording() as fired:
        assert plain(read(answer, examples.part)) == plain(expected)
    assert (examples.rule in fired) == fires


@pytest.mark.parametrize("rewrite", REWRITES, ids=lambda rewrite: rewrite.rule.name)
def test_a_rewrites_examples(rewrite):
    before, after = rewrite.takes
    assert rewritten(before, [rewrite]) == after
    assert rewritten(rewrite.leaves, [rewrite]) == rewrite.leaves


def test_each_rule_has_a_name_of_its_own_and_both_kinds_of_example():
    names = [found.rule.name for found in (*RULES, *REWRITES)]
    assert len(set(names)) == len(names) > 80
    assert all(examples.rule.says and examples.takes and examples.leaves for examples in RULES)
