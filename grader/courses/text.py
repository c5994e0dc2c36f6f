"""A spec's texts: Markdown with $maths$, filled in by Jinja. Values print as LaTeX in maths and as text elsewhere."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from jinja2.runtime import Context
from markupsafe import Markup

from grader.errors import CourseError, quote, suggest
from grader.files import cache_folder
from grader.markup import escape
from grader.maths import printing
from grader.maths.expression import evaluate
from grader.maths.solver_values import from_solver, is_float

_MATHS = re.compile(r"(?<!\\)(\$\$.+?\$\$|\$.+?(?<!\\)\$)", re.S)
_FLOAT_FIGURES = 6
_VALUE = re.compile(r"\{\{(?!\{)(.+?)\}\}", re.S)


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # a damaged file can raise anything; the template is then compiled and kept afresh
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # a full disk costs speed, not the run
            super().dump_bytecode(bucket)


@cache
def bytecode_cache() -> jinja2.BytecodeCache | None:
    # Compiled code depends on how the filters are declared, so another install must not find it.
    folder, pattern = cache_folder(), f"{Path(__file__).stat().st_mtime_ns}-%s.jinja"
    return _CompiledTemplates(str(folder), pattern) if folder else None


def tex(value: Any) -> str:
    if isinstance(value, Markup) or type(value) is int:
        return Markup(value)
    if isinstance(value, jinja2.Undefined):
        return str(value)  # raises
    if isinstance(value, str):
        if re.search(r"\\[A-Za-z]{2}", value):
            raise CourseError(f"{quote(value)} would be printed as plain words. If it is LaTeX, add |safe to it.")
        is_number = re.fullmatch(r"-?[\d.]+(e-?\d+)?", value)
        words = re.sub(r"[_$%&#]", r"\\\g<0>", re.sub(r"[\\{}]", "", value))
        return Markup(printing.latex_digits(value) if is_number else f"\\text{{{words}}}")
    if isinstance(value, set | frozenset):
        return Markup(f"\\{{{', '.join(map(tex, sorted(value)))}\\}}")
    if isinstance(value, tuple | list):
        return Markup(f"({', '.join(map(tex, value))})")
    if _is_a_matrix(value):
        return Markup(matrix(value))
    return (
        tex(dec(value, _FLOAT_FIGURES)) if is_float(value) else Markup(printing.latex(from_solver(value, floats=True)))
    )


def _is_a_matrix(value: Any) -> bool:
    return hasattr(value, "tolist") and getattr(value, "ndim", 2) > 0


class _Matrix(Markup):
    """LaTeX that needs dollar signs outside maths."""


def matrix(value: Any) -> str:
    """Of a list of rows, or a flat list as one row."""
    rows = value.tolist() if hasattr(value, "tolist") else list(value)
    rows = rows if isinstance(rows[0], list | tuple) else [rows]
    body = " \\\\ ".join(" & ".join("" if cell is None else tex(cell) for cell in row) for row in rows)
    return _Matrix(f"\\begin{{pmatrix}} {body} \\end{{pmatrix}}")


class _Row(str):
    """Values that are joined by bars, which stay bars in a table."""

    markdown: str


@jinja2.pass_eval_context
def _join(context: Any, values: Iterable[Any], d: str = "", attribute: Any = None) -> str:
    items = list(values)
    joined = jinja2.filters.sync_do_join(context, items, d, attribute)
    if "|" not in d or attribute is not None:
        return joined
    row = _Row(joined)
    row.markdown = d.join(map(_finalize, items))
    return row


def _words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{label} = {_words(cell)}" for label, cell in value.items())
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(map(_words, sorted(value)))}}}"
    if isinstance(value, tuple | list):
        return " ".join(value) if all(isinstance(item, str) for item in value) else f"({','.join(map(_words, value))})"
    if isinstance(value, str | int | jinja2.Undefined) or value is None:
        return str(value)
    return dec(value, _FLOAT_FIGURES) if is_float(value) else printing.text(from_solver(value, floats=True))


def _finalize(value: Any) -> str:
    if isinstance(value, _Row):
        return value.markdown
    if isinstance(value, _Matrix) or (not isinstance(value, jinja2.Undefined) and _is_a_matrix(value)):
        return f"${tex(value)}$"
    return value if isinstance(value, Markup) else escape(_words(value))


def _fraction(value: Any) -> Fraction:
    if isinstance(value, jinja2.Undefined):
        str(value)  # raises
    return evaluate(from_solver(value, floats=True))


def dec(value: Any, figures: int = 3) -> str:
    """A decimal: exact if that is short, otherwise rounded."""
    if not isinstance(value, jinja2.Undefined) and _is_a_matrix(value):
        rows = value.tolist()
        return matrix([[dec(cell, figures) for cell in row] for row in (rows if isinstance(rows[0], list) else [rows])])
    number = _fraction(value)
    exact = printing.exact_decimal(number)
    return exact if exact and len(exact.lstrip("-0.")) <= figures + 3 else printing.rounded(number, figures)


@jinja2.pass_context
def equals(context: Context, value: Any, figures: int = 3) -> str:
    """For maths: `= 0.4` or `≈ 0.538`, whichever is true, with the digits that the part's tolerance needs."""
    number, decimal, tolerance = _fraction(value), dec(value, figures), context.get("_tolerance")
    if tolerance and tolerance.mode != "exact" and not tolerance.accepts(Fraction(decimal), number):
        decimal = tolerance.decimal(number)
    sign = "=" if Fraction(decimal) == number else "\\approx"
    return Markup(f"{sign} {tex(decimal)}")


@jinja2.pass_context
def approx(context: Context, value: Any, figures: int = 3) -> str:
    """For maths: the exact value, then its decimal."""
    exact, decimal = tex(value), equals(context, value, figures)
    if is_float(value):
        return Markup(decimal.partition(" ")[2])
    return exact if decimal == f"= {exact}" else Markup(f"{exact} {decimal}")


def _operand(value: Any, *, base: bool = False) -> str:
    """In brackets where it would otherwise be misread: a negative after an operator, or a fraction under a power."""
    latex = tex(value)
    needs = not latex.startswith("\\begin") and re.search(r"^-|\\frac|[ +]", latex) if base else latex.startswith("-")
    return Markup(f"\\left({latex}\\right)") if needs else latex


def _as_a_fraction(value: Any) -> Any:
    if getattr(value, "denominator", 1) == 1 or value < 0:
        return value
    return Markup(f"\\frac{{{value.numerator}}}{{{value.denominator}}}")


def _joined(sign: str) -> Any:
    def join(values: Iterable[Any]) -> str:
        items = list(values)
        if any("\\frac" in tex(item) for item in items):  # then all are fractions, even those with a short decimal
            items = [_as_a_fraction(item) for item in items]
        return Markup(sign.join(_operand(item) if at else tex(item) for at, item in enumerate(items)))

    return join


def polynomial(coefficients: Iterable[int], variable: str) -> str:
    """For maths, from its coefficients by rising power."""
    x, terms = printing.latex(variable), []
    for power, number in reversed(list(enumerate(coefficients))):
        if number:
            factor = "" if abs(number) == 1 and power else abs(number)
            terms.append(f"{'-' if number < 0 else '+'} {factor}{['', x, f'{x}^{{{power}}}'][min(power, 2)]}")
    return Markup(" ".join(terms).removeprefix("+ ") or "0")


def _with_maths(source: str) -> str:
    def value(match: re.Match[str]) -> str:
        before, after = match.string[: match.start()].rstrip(), match.string[match.end() :].lstrip()
        follows_operator = before.endswith(("+", "-", "\\cdot", "\\times"))
        wrap = "operand(base=true)" if after.startswith("^") else "operand" if follows_operator else "tex"
        return f" {{{{ ({match[1]})|{wrap} }}}}"

    return _MATHS.sub(lambda maths: _VALUE.sub(value, maths[0]), source)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_with_maths),
        bytecode_cache=bytecode_cache(),
        undefined=jinja2.StrictUndefined,
        finalize=_finalize,
        comment_start_string="{##",
        comment_end_string="##}",
    )
    environment.filters.update(
        tex=tex,
        operand=_operand,
        dec=dec,
        equals=equals,
        approx=approx,
        fraction=_as_a_fraction,
        polynomial=polynomial,
        matrix=matrix,
        join=_join,
        terms=_joined(" + "),
        factors=_joined(" \\cdot "),
    )
    environment.globals.update(zip=zip)
    return environment


@lru_cache(maxsize=4096)
def _template(source: str) -> jinja2.Template:
    return _environment().get_template(source)


def check_syntax(source: str) -> None:
    try:
        _template(source)
    except jinja2.TemplateSyntaxError as error:
        raise CourseError(
            f"line {error.lineno} of the text: {error.message}. Check its {{{{ }}}} and {{% %}}."
        ) from None


def fill(source: str, names: Mapping[str, Any]) -> str:
    """The Markdown of `source` with these names. Raises CourseError."""
    if "{{" not in source and "{%" not in source:
        return source.strip()
    check_syntax(source)
    try:
        return _template(source).render(names).strip()
    except CourseError:
        raise
    except Exception as error:  # the text is the author's code
        undefined = re.fullmatch(r"'(\w+)' is undefined", str(error))
        remedy = f"Pass it to work.show() in the solver. {suggest(undefined[1], names)}" if undefined else "Correct it."
        raise CourseError(f"{error}. {remedy}") from None
