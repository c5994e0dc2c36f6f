"""docs/kinds.md has a section for each kind, with a part that works and the marks that it gives."""

import re
import tomllib

import pytest
from manual.marked_answers import check, examples_in, page, write_case
from support import run

from grader.kinds import DEFAULT_KIND, KINDS

OPENING, *_REST = re.split(r"(?m)^## ", page("kinds"))
SECTIONS = {section.partition("\n")[0].lower(): section for section in _REST}
SHARED = ("tolerance", "range", "log_base", "unit", "require_unit")  # the reference has these


def test_each_kind_has_a_section_and_a_row_to_choose_it_from():
    assert set(SECTIONS) == set(KINDS)
    assert re.findall(r"\| \[`(\w+)`\]\(#\1\) \|", OPENING) == list(SECTIONS)


@pytest.mark.parametrize("kind", KINDS)
def test_a_section_has_parts_of_its_kind_that_verify(tmp_path, kind):
    sources = {example.source["toml"]: example.source for example in examples_in("kinds", SECTIONS[kind])}
    assert len(sources) == SECTIONS[kind].count("```toml") > 0, "each part needs a table of answers"
    for number, source in enumerate(sources.values()):
        (part,) = tomllib.loads(source["toml"])["parts"].values()
        assert part.get("kind", DEFAULT_KIND) == kind
        write_case(source, tmp_path / str(number))
        run("verify", "--course", tmp_path / str(number), "--variants", 1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_section_names_each_setting_of_its_kind(kind):
    named = re.findall(r"`(\w+)(?:\.\w+| = \w+)?`", SECTIONS[kind])
    assert set(KINDS[kind].__struct_encode_fields__) - {*named, *SHARED} == set()


@pytest.mark.parametrize("setting", SHARED)
def test_the_reference_says_which_kinds_take_a_shared_setting(setting):
    (listed,) = re.findall(rf"(?m)^\| `{setting}` \| (.*?) \|", page("reference"))
    assert set(re.findall(r"\w+", listed)) == {
        kind for kind, spec in KINDS.items() if setting in spec.__struct_encode_fields__
    }


@pytest.mark.parametrize("example", examples_in("kinds"), ids=str)
def test_an_answer_gets_its_mark(tmp_path, example):
    check(example, tmp_path / "course")
