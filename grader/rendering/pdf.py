"""Printable sheets and keys, through typst."""

import json
import re

from grader import markup
from grader.courses.variant import Variant
from grader.errors import CourseError, GraderError
from grader.rendering.environment import page
from grader.rendering.views import view_of

_BLOCKS = {
    **{"paragraph_close": "\n\n", "bullet_list_open": "#list(", "ordered_list_open": "#enum(", "list_item_open": "["},
    **{"list_item_close": "],", "bullet_list_close": ")\n\n", "ordered_list_close": ")\n\n", "table_close": ")\n\n"},
    **{"blockquote_open": "#pad(left: 1.5em)[", "blockquote_close": "]\n\n", "th_open": "[#strong[", "th_close": "]],"},
    **{"td_open": "[", "td_close": "],", "strong_open": "#strong[", "strong_close": "]", "em_open": "#emph["},
    **{
        "em_close": "]",
        "heading_open": "#strong[",
        "heading_close": "]\n\n",
        "softbreak": " ",
        "hardbreak": "#linebreak()",
    },
}


def require_typst() -> None:
    try:
        import tylax  # noqa: F401
        import typst  # noqa: F401
    except ImportError:
        raise GraderError('PDFs need the pdf extra. In the grader\'s folder, run: pip install ".[pdf]"') from None


def _string(text: str) -> str:
    return json.dumps(re.sub(r"[\x00-\x08\x0b-\x1f]", "", text), ensure_ascii=False)


def _maths(latex: str) -> str:
    import tylax

    words: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        words.append(re.sub(r"\\(.)", r"\1", match[1]))
        return f"\\text{{W{len(words) - 1}}}"

    # tylax passes the contents of \text on as markup, where <s> would be a label.
    converted = tylax.latex_to_typst(re.sub(r"\\text\{([^{}]*)\}", set_aside, latex)).replace("divides", "|")
    return re.sub(
        r'#text\[W(\d+)\]|"W(\d+)"', lambda match: _string(words[int(match[1] or match[2])]), converted
    ).strip()


def _typst(text: str) -> str:
    """Markdown as typst markup. All text goes in as strings, so none of it can become markup."""
    blocks, out = markup.tokens(text), []
    for at, block in enumerate(blocks):
        for token in block.children or [block]:
            if token.type == "table_open":
                header = next(end for end in range(at, len(blocks)) if blocks[end].type == "tr_close")
                out.append(f"#table(columns: {sum(cell.type == 'th_open' for cell in blocks[at:header])},")
            elif token.type.startswith("math"):
                out.append(
                    f"${_maths(token.content)}$" if token.type == "math_inline" else f"$ {_maths(token.content)} $"
                )
            elif token.type in ("code_inline", "fence", "code_block"):
                out.append(f"#raw({_string(token.content)})")
            else:
                out.append(f"#{_string(token.content)}" if token.content else _BLOCKS.get(token.type, ""))
    return "".join(out)


def pdf(variant: Variant, student: str = "", name: str = "", *, with_key: bool = False) -> bytes:
    require_typst()
    import typst

    assignment = variant.assignment
    source = page(
        assignment.course,
        "sheet.typ",
        assignment=assignment,
        variant=variant,
        who=" · ".join(filter(None, [name, student])),
        questions=view_of(variant).whole(with_solutions=with_key).questions,
        with_key=with_key,
        typst=_typst,
        string=_string,
    )
    try:
        return bytes(typst.compile(source.encode(), ignore_system_fonts=(student + name).isascii()))
    except RuntimeError as error:
        raise CourseError(f"The PDF of “{assignment.name}” cannot be typeset: {error}. Simplify its LaTeX.") from None
