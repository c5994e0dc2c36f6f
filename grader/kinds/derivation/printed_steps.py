"""The steps of a derivation, and how they are printed."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grader.kinds.status import SIGNS, Status
from grader.maths import printing
from grader.maths.expression import Expr

START = "start"  # in place of a first line that was left to the question
SPELT = {"=": "=", "≤": "<=", "≥": ">=", "<": "<", ">": ">"}
LOOSE, _STRICT = {"<": "≤", ">": "≥"}, {"≤": "<", "≥": ">"}
TURNED = {"=": "=", "≤": "≥", "≥": "≤"}
_TYPESET = {"=": "=", "≤": "\\le", "≥": "\\ge", "<": "<", ">": ">"}


class Step(NamedTuple):
    left: Expr
    relation: str
    right: Expr
    is_strict: bool = False

    @property
    def sign(self) -> str:
        return _STRICT[self.relation] if self.is_strict else self.relation


Steps = tuple[Step, ...]


def step_of(left: Expr, sign: str, right: Expr) -> Step:
    return Step(left, LOOSE.get(sign, sign), right, sign in LOOSE)


def chains_of(steps: Steps) -> list[Steps]:
    """The runs in which each step goes on from the one before."""
    chains: list[Steps] = []
    for step in steps:
        if chains and chains[-1][-1].right == step.left:
            chains[-1] += (step,)
        else:
            chains.append((step,))
    return chains


def lines_of(steps: Steps) -> list[Expr]:
    """Each once, in order."""
    return list(dict.fromkeys(line for step in steps for line in (step.left, step.right)))


def direction_of(steps: Steps) -> str:
    return next((step.relation for step in steps if step.relation != "="), "=")


def is_one_way(steps: Steps) -> bool:
    return not {step.relation for step in steps} >= {"≤", "≥"}


def with_start(steps: Steps, start: Expr) -> Steps:
    return tuple(step._replace(left=start) if step.left == START else step for step in steps)


def shown(steps: Steps) -> str:
    rows = []
    for _, relation, line in _rows(steps):
        text = START if line == START else printing.text(line)
        rows.append(f"{SPELT[relation]} {text}" if relation else text)
    return "\n".join(rows)


def typeset(steps: Steps, marks: Mapping[int, Status]) -> str:
    """`marks` are by the step's place, from 0."""
    rows = []
    for at, relation, line in _rows(steps):
        if line == START:
            rows.append("(the start)")
        elif at is None:
            rows.append(f"${printing.latex(line)}$")
        else:
            sign = f" {SIGNS[marks[at]]}" if at in marks else ""
            rows.append(f"${_TYPESET[relation]} {printing.latex(line)}${sign}")
    return "\\\n".join(rows)


def _rows(steps: Steps) -> Iterator[tuple[int | None, str, Expr]]:
    """Each line with its step and its sign. The first of a chain has neither."""
    for at, step in enumerate(steps):
        if at == 0 or step.left != steps[at - 1].right:
            yield None, "", step.left
        yield at, step.sign, step.right
