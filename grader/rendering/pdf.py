"""Printable sheets and keys, through typst."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from markdown_it.token import Token

from grader import markup
from grader.courses.variant import Variant
from grader.errors import CourseError, GraderError
from grader.rendering.assets import Assets
from grader.rendering.environment import page
from grader.rendering.figures import as_a_file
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


class _Markup:
    """Markdown as typst markup. All text goes in as strings, so none of it can become markup."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self.files: dict[str, bytes] = {}  # that the markup names

    def __call__(self, text: str) -> str:
        blocks, out = markup.tokens(text), []
        for at, block in enumerate(blocks):
            if block.type == "table_open":
                header = next(end for end in range(at, len(blocks)) if blocks[end].type == "tr_close")
                out.append(f"#table(columns: {sum(cell.type == 'th_open' for cell in blocks[at:header])},")
            else:
                out += map(self._token, block.children or [block])
        return "".join(out)

    def _token(self, token: Token) -> str:
        name = str(token.attrs.get("src") or token.attrs.get("href") or "").removeprefix(markup.ASSET)
        if name in self._assets and token.type == "image":
            return self._image(self._assets[name], name.rpartition(".")[2].lower())
        if name in self._assets and (file := name.rpartition("/")[2]) not in self.files:
            self.files[file] = self._assets[name]
            return f"#pdf.attach({_string(file)})#text(size: 8pt)[(attached to this PDF:) ]"
        if tree := markup.tree_in(token):
            return self._image(tree.encode(), "svg")
        if token.type.startswith("math"):
            return f"${_maths(token.content)}$" if token.type == "math_inline" else f"$ {_maths(token.content)} $"
        if token.type in ("code_inline", "fence", "code_block"):
            return f"#raw({_string(token.content)})"
        return f"#{_string(token.content)}" if token.content else _BLOCKS.get(token.type, "")

    def _image(self, data: bytes, suffix: str) -> str:
        self.files[name := f"picture {len(self.files)}.{suffix}"] = data
        return f"#align(center, image({_string(name)}))"

    def figure(self, drawing: str) -> str:
        return self._image(svg, "svg") if (svg := as_a_file(drawing)) else ""


def pdf(
    variant: Variant, student: str = "", name: str = "", *, with_key: bool = False, whole_leaves: bool = False
) -> bytes:
    """With `whole_leaves` it has an even number of pages."""
    require_typst()
    import typst

    assignment, view = variant.assignment, view_of(variant).whole(with_solutions=with_key)
    converted = _Markup(view.assets)
    source = page(
        assignment.course,
        "sheet.typ",
        assignment=assignment,
        variant=variant,
        who=" · ".join(filter(None, [name, student])),
        questions=view.questions,
        with_key=with_key,
        typst=converted,
        string=_string,
    )
    if whole_leaves:
        source += "\n#box[#metadata(none) <end>]\n#context if calc.odd(locate(<end>).page()) { page[] }\n"
    with TemporaryDirectory() as folder:
        for file, data in {**converted.files, "the sheet.typ": source.encode()}.items():
            Path(folder, file).write_bytes(data)
        try:
            return bytes(typst.compile(f"{folder}/the sheet.typ", ignore_system_fonts=(student + name).isascii()))
        except RuntimeError as error:
            remedy = "Simplify its LaTeX, and check its pictures."
            raise CourseError(f"The PDF of “{assignment.name}” cannot be typeset: {error}. {remedy}") from None
