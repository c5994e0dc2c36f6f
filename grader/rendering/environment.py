"""The Jinja environment for pages. A course's templates/ comes before the bundled one."""

import textwrap
import traceback
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup

from grader import markup
from grader.answer_files.margins import typed_on
from grader.courses.course import bundled
from grader.courses.durations import in_words
from grader.courses.text import bytecode_cache
from grader.errors import CourseError
from grader.files import stamp_of
from grader.marking.result import points
from grader.rendering.assets import embedded


def _wrap(text: str, prefix: str, width: int = 100) -> str:
    """Each line of `text` folded and prefixed. Table rows keep their shape."""
    lines = [
        piece
        for line in text.split("\n")
        for piece in (
            [line] if len(line) < width or "   " in line else textwrap.wrap(line, width, break_on_hyphens=False)
        )
    ]
    if prefix == "# ":  # an indented comment is never taken for an answer that has strayed
        is_value = (typed_on(prefix + line, is_last=at == len(lines)) for at, line in enumerate(lines, 1))
        lines = [f"  {line}" if typed and line[0] != " " else line for line, typed in zip(lines, is_value, strict=True)]
    return "\n".join((prefix + line).rstrip() for line in lines)


@jinja2.pass_context
def _html(context: Context, text: str) -> Markup:
    """A page may come with the HTML of its texts, as `known_html`."""
    return Markup(context.get("known_html", {}).get(text) or markup.to_html(text))


def environment(course: Path | None) -> jinja2.Environment:
    return _environment(course, stamp_of(course / "templates") if course else "")


@lru_cache(maxsize=64)
def _environment(course: Path | None, stamp: str) -> jinja2.Environment:
    """With the `stamp`, a site that keeps running follows an edit to the course's templates."""
    folders = [*([course / "templates"] if course else []), bundled("templates")]
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        bytecode_cache=bytecode_cache(),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    pages.filters.update(
        html=_html,
        inline=lambda text: Markup(markup.to_inline_html(text)),
        text=markup.to_text,
        is_block=markup.is_block,
        markdown=markup.escape,
        points=points,
        duration=in_words,
        wrap=_wrap,
    )
    return pages


def page(course: Path | None, template: str, /, **context: Any) -> str:
    """The context may hold the `assets` that its texts refer to."""
    try:
        return embedded(environment(course).get_template(template).render(context), context.get("assets", {}))
    except jinja2.TemplateError as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.endswith(".py")]
        place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else template
        raise CourseError(f"{place}: {error}. Correct the template, or remove it to use the bundled one.") from None
