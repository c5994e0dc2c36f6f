"""The answers in the manual get the marks that stand beside them. A comment above each table gives its part."""

import re
import tomllib

import pytest
from support import ROOT, exercise_with

PAGES = "".join((ROOT / f"docs/{name}.md").read_text("utf-8") for name in ("marking", "mathematics"))
TABLES = re.findall(r"<!-- (\{.*\}) -->\n\n((?:\|.*\n)+)", PAGES)
EXAMPLES = [
    pytest.param(tomllib.loads(f"part = {part}")["part"], answer.replace("⏎", "\n"), mark, id=answer)
    for part, table in TABLES
    for answers, mark in re.findall(r"(?m)^\| (`.*?`) \| `(\w+)` \|", table)
    for answer in re.findall("`(.*?)`", answers)
]


def test_every_such_table_is_found():
    assert len(TABLES) == 15


@pytest.mark.parametrize(("part", "answer", "mark"), EXAMPLES)
def test_an_answer_in_the_manual(tmp_path, part, answer, mark):
    assert exercise_with(tmp_path, value=part)(answer).status == mark
