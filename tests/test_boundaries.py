"""The boundaries that import-linter cannot see."""

import ast
import re

from support import ROOT

from grader.kinds import KINDS


def sources(*left_out):
    for path in (ROOT / "grader").rglob("*.py"):
        if not path.relative_to(ROOT / "grader").as_posix().startswith(("solutions", *left_out)):
            yield path, ast.parse(path.read_text("utf-8"))


def test_only_kinds_asks_for_a_kind_by_name():
    found = [
        (path.name, node.lineno)
        for path, tree in sources("kinds/")
        for test in ast.walk(tree)
        if isinstance(test, ast.Compare | ast.Match)
        if re.search(r"\bkind\b", ast.unparse(test))
        for node in ast.walk(test)
        if isinstance(node, ast.Constant) and node.value in KINDS
    ]
    templates = [path for path in (ROOT / "templates").rglob("*.*") if path.suffix != ".pyc"]
    found += [path.name for path in templates if re.search(r"\.kind\b|\"kind\"", path.read_text("utf-8"))]
    assert found == []


def test_sql_stays_in_the_store():
    sql = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE|PRAGMA|WHERE|ORDER BY)\b|[\w)] [=<>] \?")

    def has_sql(tree):
        return any(isinstance(node, ast.Constant) and sql.search(str(node.value)) for node in ast.walk(tree))

    assert {path.parent.name for path, tree in sources() if has_sql(tree)} == {"store"}


def test_no_object_reaches_into_anothers_private_attributes():
    """But for the two modules that put a public face on a record."""
    found = [
        (path.name, node.lineno)
        for path, tree in sources("api.py", "courses/work.py")
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and re.match("_[a-z]", node.attr)
        if ast.unparse(node.value) not in ("self", "super()") and node.attr not in ("_replace", "_asdict", "_exit")
    ]
    assert found == []
