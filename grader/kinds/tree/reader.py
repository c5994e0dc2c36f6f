"""A tree as it is pasted from Python, LaTeX or Markdown, in plain labelled brackets."""

import re

from grader.errors import Unreadable
from grader.reading.framing import unframed
from grader.reading.rules import Rewrite, rewritten, rule

_QUOTED = r"""(?:'([^']*)'|"([^"]*)")"""
_TREE = {"kind": "tree"}
_AROUND = [
    Rewrite(
        "a tree's wrapper",
        r"\\(?:begin|end)\{\w+\}|\\Tree\b|\\(?:left|right)(?=[()\[\]])|`+(?:\w*\n)?",
        " ",
        takes=(r"\Tree[S a]", " [S a]"),
        leaves="(Tree a)",
    ),
    Rewrite(
        "a tree in a string",
        rf"(?s)\A.*?Tree\.fromstring\(\s*{_QUOTED}\s*\).*",
        lambda match: match[1] or match[2] or "",
        takes=("t = Tree.fromstring('(S a)')", "(S a)"),
        leaves="'(S a)'",
    ),
    Rewrite(
        "NLTK's Tree",
        rf"(?:\w+\.)?\w*Tree\({_QUOTED},\s*\[",
        lambda match: f"('{match[1] or match[2]}', ",
        takes=("Tree('S', ['a'])", "('S', 'a'])"),
        leaves="('S', 'a')",
    ),
]
_WITHIN = [
    Rewrite(
        "a label in LaTeX",
        r"\\(?:text\w*|mathrm)\{([^{}]*)\}|_\{([^{}]*)\}",
        lambda match: f"{match[1] or match[2]} ",
        takes=("[_{NP}a]", "[NP a]"),
        leaves="[NP a]",
    ),
    Rewrite("qtree's dot", r"(?<=\[)[._](?=\w)|\\[ ,;]", " ", takes=("[.NP a]", "[ NP a]"), leaves="[NP .]"),
    Rewrite("a word in brackets", r"\[([^\s()\[\]]+)\]", r" \1 ", takes=("[NP[a]]", "[NP a ]"), leaves="[NP a]"),
]


def plain_brackets(text: str) -> str:
    """Raises Unreadable."""
    text = rewritten(text, _AROUND)
    text = _nested_tuples(text) or text
    text = _labels_before_brackets(text) or text
    first = re.search(r"[(\[]", text)
    if not first:
        raise Unreadable("There are no brackets here. Write the tree like (A (B one) (C two three)).")
    text = re.sub(r"(?<=[)\]]) *\((?:p|P|prob\w*) ?=[^()]*\)\s*$", "", text)  # its probability
    last = max(first.start(), *map(text.rfind, ")]"))
    before, body, after = text[: first.start()], text[first.start() : last + 1], text[last + 1 :]
    # The words around the tree are checked as if it were one sign among them.
    around = unframed(f"{before.replace('$', '')}§{after.strip('$').removesuffix('.')}", lambda word: False)
    return around.strip(" \n'\"").replace("§", rewritten(body, _WITHIN), 1)


@rule(takes={"('S', ('N', 'a'), 'b')": "(S (N a) b)"}, leaves={"(S (N a) b)": "(S (N a) b)"}, part=_TREE)
def _nested_tuples(text: str) -> str:
    """A tree may be written as Python's nested tuples or lists."""
    if not re.search(rf"[(\[]\s*{_QUOTED}\s*,", text):
        return ""
    if "[" not in re.sub(_QUOTED, "", text):
        text = re.sub(r"\]\)(?: \(p=[^()]*\))?", ")", text)  # what is left of NLTK's lists
    return re.sub(rf"{_QUOTED}|,", lambda match: f" {match[1] or match[2] or ''} ", text)


@rule(takes={"S(N(a), b)": "(S (N a) b)"}, leaves={"(S (N a) b)": "(S (N a) b)"}, part=_TREE)
def _labels_before_brackets(text: str) -> str:
    """Where every label stands before its bracket, it names what is in that bracket."""
    if not re.fullmatch(r"\s*\w+(?:\(.*\)|\[.*\])\s*", text, re.S) or re.search(r"(?<!\w)[(\[]", text):
        return ""
    return re.sub(r"(\w+)([(\[])", r"\2\1 ", text).replace(",", " ")
