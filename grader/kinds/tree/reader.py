"""A tree as it is pasted from Python, LaTeX or Markdown, in plain labelled brackets."""

import re

from grader.errors import Unreadable
from grader.reading.framing import unframed

_QUOTED = r"""(?:'([^']*)'|"([^"]*)")"""


def plain_brackets(text: str) -> str:
    """Raises Unreadable."""
    text = re.sub(r"\\(?:begin|end)\{\w+\}|\\Tree\b|\\(?:left|right)(?=[()\[\]])|`+(?:\w*\n)?", " ", text)
    if call := re.search(rf"Tree\.fromstring\(\s*{_QUOTED}\s*\)", text):
        text = call[1] or call[2] or ""
    text = re.sub(rf"(?:\w+\.)?\w*Tree\({_QUOTED},\s*\[", lambda match: f"('{match[1] or match[2]}', ", text)
    if re.search(rf"[(\[]\s*{_QUOTED}\s*,", text):
        text = re.sub(r"\]\)(?: \(p=[^()]*\))?", ")", text) if "[" not in re.sub(_QUOTED, "", text) else text
        text = re.sub(rf"{_QUOTED}|,", lambda match: f" {match[1] or match[2] or ''} ", text)
    if re.fullmatch(r"\s*\w+(?:\(.*\)|\[.*\])\s*", text, re.S) and not re.search(r"(?<!\w)[(\[]", text):
        text = re.sub(r"(\w+)([(\[])", r"\2\1 ", text).replace(",", " ")  # S(NP(a), b)
    first = re.search(r"[(\[]", text)
    if not first:
        raise Unreadable("There are no brackets here. Write the tree like (A (B one) (C two three)).")
    text = re.sub(r"(?<=[)\]]) *\((?:p|P|prob\w*) ?=[^()]*\)\s*$", "", text)
    last = max(first.start(), *map(text.rfind, ")]"))
    before, body, after = text[: first.start()], text[first.start() : last + 1], text[last + 1 :]
    # The words around the tree are checked as if it were one sign among them.
    around = unframed(f"{before.replace('$', '')}§{after.strip('$').removesuffix('.')}", lambda word: False)
    body = re.sub(r"\\(?:text\w*|mathrm)\{([^{}]*)\}|_\{([^{}]*)\}", lambda match: f"{match[1] or match[2]} ", body)
    body = re.sub(r"(?<=\[)[._](?=\w)|\\[ ,;]", " ", body)  # as qtree and linguists mark a label
    body = re.sub(r"\[([^\s()\[\]]+)\]", r" \1 ", body)  # forest brackets its words too
    return around.strip(" \n'\"").replace("§", body, 1)
