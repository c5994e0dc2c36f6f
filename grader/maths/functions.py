"""The functions that an answer may use. The grammar, the reader, the printer and the solvers all go by this table."""

import re
from collections.abc import Callable
from typing import NamedTuple

from grader.maths import arithmetic
from grader.maths.arithmetic import Real


class Function(NamedTuple):
    value: Callable[..., Real]
    sympy: str  # its name there
    latex: str  # with #1 and #2 for its arguments
    arguments: int = 1
    synonyms: tuple[str, ...] = ()


FUNCTIONS = {
    "ln": Function(arithmetic.ln, "log", r"\ln\left(#1\right)", synonyms=("log_e",)),
    # The second argument is the base. The grammar also takes log_2, and gives a plain log the part's base.
    "log": Function(arithmetic.log, "log", r"\log_{#2}\left(#1\right)", 2),
    "exp": Function(arithmetic.exp, "exp", r"\exp\left(#1\right)"),
    "sqrt": Function(arithmetic.square_root, "sqrt", r"\sqrt{#1}"),
    "abs": Function(arithmetic.absolute, "Abs", r"\left|#1\right|"),
    "binom": Function(arithmetic.binomial, "binomial", r"\binom{#1}{#2}", 2, ("comb", "choose", "ncr")),
    "ceil": Function(arithmetic.ceiling, "ceiling", r"\lceil #1 \rceil"),
    "floor": Function(arithmetic.floor, "floor", r"\lfloor #1 \rfloor"),
}
SYNONYMS = {synonym: name for name, function in FUNCTIONS.items() for synonym in function.synonyms}
ANY_FUNCTION = "|".join(FUNCTIONS)  # for a regular expression


def is_function(word: str) -> bool:
    """Whether the grammar takes `word` for one, as it does `ln`, `log_2` and `root_3`."""
    return word in FUNCTIONS or bool(re.fullmatch(r"(log|root)_\d+", word))
