"""Change the tolerance and marking code in one small way at a time, and list the changes that no test notices.

python benchmarks/mutate.py [LINE...]   It needs the `test` extra, and a system with fork.
"""

import ast
import os
import signal
import sys
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType

import pytest
import sympy  # noqa: F401  # imported once, for every fork

ROOT = Path(__file__).resolve().parent.parent
MARKING = ["tests/marking", "-k", "not crash and not dependencies"]
TESTS = {"grader/kinds/tolerance.py": ["tests/kinds/test_tolerance.py"]}
TESTS |= {f"grader/marking/{name}.py": MARKING for name in ("tutor", "carrying", "mistakes", "trail")}
PAIRS = [(ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Eq, ast.NotEq), (ast.Is, ast.IsNot), (ast.In, ast.NotIn)]
PAIRS += [(ast.And, ast.Or), (ast.Add, ast.Sub), (ast.Mult, ast.Div)]
SWAPS = {a: b for pair in PAIRS for a, b in (pair, pair[::-1])}


def mutants(source: str) -> Iterator[tuple[int, str, ast.Module]]:
    for at in range(sum(1 for _ in ast.walk(ast.parse(source)))):
        tree = ast.parse(source)
        node = list(ast.walk(tree))[at]
        if isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
            node.ops[0] = SWAPS[type(node.ops[0])]()
        elif isinstance(node, ast.BoolOp | ast.BinOp | ast.AugAssign) and type(node.op) in SWAPS:
            node.op = SWAPS[type(node.op)]()
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            node.operand = ast.UnaryOp(ast.Not(), node.operand)
        elif isinstance(node, ast.Constant) and type(node.value) is int:
            node.value += 1
        else:
            continue
        yield node.lineno, ast.unparse(node), ast.fix_missing_locations(tree)


def passes(file: str, tree: ast.Module) -> bool:
    """Whether the tests pass with `tree` in place of the file. Nothing on disk is changed."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    original = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        return compile(tree, file, "exec") if loader.path.endswith(file) else original(loader, name)

    SourceFileLoader.get_code = get_code
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(1, 2)
    signal.alarm(60)
    os._exit(pytest.main(["-x", "-q", "-p", "no:cacheprovider", "--assert=plain", "--tb=no", *TESTS[file]]))


if __name__ == "__main__":
    os.chdir(ROOT)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for file in TESTS:
        source = Path(file).read_text("utf-8")
        assert passes(file, ast.parse(source)), f"the tests of {file} fail as it is"
        chosen = [mutant for mutant in mutants(source) if not sys.argv[1:] or str(mutant[0]) in sys.argv[1:]]
        survivors = [f"  line {line}: {change[:120]}" for line, change, tree in chosen if passes(file, tree)]
        print(f"{file}: {len(chosen) - len(survivors)} of {len(chosen)} killed", *survivors, sep="\n", flush=True)
