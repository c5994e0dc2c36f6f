"""The page sketches the tree that will be marked, or none."""

from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect
from support import run

from grader.errors import Unreadable
from grader.kinds.tree.form import TreeSpec

TREE = "(S (NP people) (VP (V fish) (NP tanks)))"
LABELS = ["S", "NP", "VP", "V", "ROOT"]
SKETCHED = [
    TREE,
    f"( {TREE} )",
    f"(TOP {TREE})",
    "(S\n  (NP people)\n  (VP (V fish) (NP tanks)))",
    "[S [NP people] [VP [V fish] [NP tanks]]]",
    "[.S [.NP people ] [.VP [.V fish ] [.NP tanks ] ] ]",
    "[S [NP [people]] [VP [V [fish]] [NP [tanks]]]]",
    "S(NP(people) VP(V(fish) NP(tanks)))",
    "S(NP(people), VP(V(fish), NP(tanks)))",
    "S[NP[people] VP[V[fish] NP[tanks]]]",
]
PASTED = [
    f"The tree is: {TREE}",
    f"{TREE} (p=0.003)",
    f"```\n{TREE}\n```",
    r"\Tree [.S [.NP people ] [.VP [.V fish ] [.NP tanks ] ] ]",
    "('S', ('NP', 'people'), ('VP', ('V', 'fish'), ('NP', 'tanks')))",
    "Tree('S', [Tree('NP', ['people']), Tree('VP', [Tree('V', ['fish']), Tree('NP', ['tanks'])])])",
    f"Tree.fromstring('{TREE}')",
]
# Types each text, and gives the sketch back in brackets.
SKETCHES = """(field, texts) => {
  const sketch = field.closest(".part").querySelector(".sketch");
  const brackets = ({ firstChild, lastChild }) =>
    firstChild.tagName === "I"
      ? firstChild.textContent
      : `(${[firstChild.textContent, ...[...lastChild.children].map(brackets)].join(" ")})`;
  return texts.map((text) => {
    field.value = text;
    field.dispatchEvent(new Event("input"));
    return sketch.hidden ? null : [...sketch.firstChild.children].map(brackets).join(" ");
  });
}"""


@pytest.fixture
def page(course, visit):
    part = f'ask = "Parse it."\nkind = "tree"\nkey = "{TREE}"\n'
    spec = f'title = "Parse"\n[parts.free]\n{part}[parts.labelled]\n{part}options = {LABELS}\n'
    (course / "exercises/parse.toml").write_text(spec)
    run("sheet", "parse", "--course", course, "--out", "s")
    return visit(Path("s/sheet.html").resolve().as_uri())


def sketches(page, part, texts):
    return page.locator(f'[id="parse.{part}"]').evaluate(SKETCHES, texts)


def read(text, labels=()):
    try:
        return str(TreeSpec(options=list(labels)).form().read(text).value)
    except Unreadable:
        return None


def test_a_typed_tree_is_sketched_and_a_pasted_one_is_not(page):
    assert {read(text) for text in SKETCHED + PASTED} == {TREE}
    assert sketches(page, "free", SKETCHED + PASTED) == [TREE] * len(SKETCHED) + [None] * len(PASTED)


def test_a_tree_too_deep_to_be_read_has_no_sketch(page):
    deepest, deeper = ("(A " * depth + "x" + ")" * depth for depth in (50, 51))
    assert sketches(page, "free", [deepest, deeper, "(" * 5000]) == [deepest, None, None]


def test_the_labels_are_the_parts_own(page):
    rooted = f"(ROOT {TREE})"
    assert sketches(page, "labelled", [TREE.lower(), rooted]) == [TREE, rooted]
    assert sketches(page, "free", [rooted]) == [TREE]


@pytest.mark.parametrize("text", ["(S (NP people) (VP", "S(NP(people) VP("])
def test_an_unfinished_tree_is_sketched_so_far(page, text):
    assert sketches(page, "free", [text]) == ["(S (NP people) (VP))"]
    expect(page.locator(".sketch").first).to_contain_text("Brackets still open: 2.")


@pytest.mark.parametrize(("part", "labels"), [("free", []), ("labelled", LABELS)])
def test_no_change_of_spelling_parts_the_sketch_from_the_reader(page, part, labels):
    rng = Random(0)
    pieces = [*"()[] ,.;:'\"`$_{}\\*-\n\t#✗§é²", "ROOT", "np", "(p=1)", "_{x}", "so ", "Tree", "[a]", "X(", "\x85"]
    texts = []
    for _ in range(3000):
        text = rng.choice(SKETCHED + PASTED)
        for _ in range(rng.randint(1, 3)):
            at = rng.choice([0, len(text), *rng.sample(range(len(text)), 4)])
            text = text[:at] + rng.choice(pieces) + text[at + rng.randint(0, 1) :]
        texts.append(text.strip())
    drawn = zip(texts, sketches(page, part, texts), strict=True)
    both = [(text, sketch, tree) for text, sketch in drawn if sketch and (tree := read(text, labels))]
    assert len(both) > 50
    assert [(text, sketch, tree) for text, sketch, tree in both if sketch != tree] == []
