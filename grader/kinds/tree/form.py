"""A tree in labelled brackets, with credit by labelled spans."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from grader import trees
from grader.errors import CourseError, Unreadable, quote
from grader.kinds.base import RIGHT, Judgement, Prompt, Reading, Spec
from grader.kinds.carrying import Carrying
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.options import WithOptions, options_of, prompt_with
from grader.kinds.simulation import Simulation
from grader.kinds.tree.reader import plain_brackets
from grader.markup import escape
from grader.reading import phrasing
from grader.reading.question_words import QuestionWords
from grader.trees import Node

_SIGNS = str.maketrans("′’×·−÷", "''**-/")
_WRAPPERS = ("root", "top")
_MOST_NAMED = 3  # of the wrong constituents
_Constituent = tuple[str, int, int]  # a label, and where its words start and end


class TreeSpec(Spec, frozen=True):
    options: list[str] = []  # the labels

    def as_answer(self, value: Any, options: tuple[str, ...]) -> Any:
        return self.read_back(value, options)

    def form(self) -> "Tree":
        return Tree(options_of(self.options))


class _Span(NamedTuple):
    label: str
    start: int
    end: int
    is_tag: bool  # it stands straight over one word

    @property
    def constituent(self) -> _Constituent:
        return self.label, self.start, self.end


@dataclass(frozen=True)
class Tree(WithOptions[Node], Diagnosis[Node], Carrying[Node], Simulation[Node]):
    noun = "a tree"
    widget = "tree"
    max_length = 5000

    def prompt(self) -> Prompt:
        prompt = prompt_with(self.options, "A tree in labelled brackets, written like (A (B one) (C two three)).")
        return prompt._replace(choices=list(self.options))

    def adopt(self, value: Any) -> Node:
        return self._checked(_from_solver(value))

    def release(self, value: Node) -> Any:
        return value.label, *(child if isinstance(child, str) else self.release(child) for child in value.children)

    def parse(self, text: str, question: QuestionWords) -> Reading[Node]:
        return Reading(self._checked(trees.parse(plain_brackets(text))))

    def _checked(self, tree: Node) -> Node:
        if tree.label.casefold() in _WRAPPERS and not phrasing.find(tree.label, self.options):
            tree = tree.children[0] if len(tree.children) == 1 and isinstance(tree.children[0], Node) else tree
        return self._labelled(tree)

    def _labelled(self, node: Node) -> Node:
        label = phrasing.pick(node.label, self.options, "labels") if self.options else node.label.lstrip(trees.WRONG)
        if not label or (re.search(r"[,;]$", label) and len(label) > 1):
            raise Unreadable(f"{quote(node.label)} is no label. Put only spaces between the parts of a tree.")
        return Node(label, tuple(child if isinstance(child, str) else self._labelled(child) for child in node.children))

    def show(self, value: Node) -> str:
        return str(value)

    def typeset(self, value: Node) -> str:
        return f"```tree\n{value}\n```"

    def fingerprint(self, value: Node) -> str:
        return str(value).casefold().translate(_SIGNS)

    def accepts(self, answer: Node, key: Node) -> bool:
        return self.fingerprint(answer) == self.fingerprint(key)

    def judge(self, answer: Node, key: Node) -> Judgement:
        """F1 over labelled spans. A word's own tag is little work, so it earns nothing, though a wrong one costs."""
        if self.accepts(answer, key):
            return RIGHT
        if not self.can_carry(answer, key):
            sentence = quote(" ".join(answer.leaves()), 80)
            raise Unreadable(f"The words under this tree are {sentence}, which are not those of the question.")
        ours, theirs = Counter(_spans(answer, 0)), Counter(_spans(key, 0))
        shared = sum(count for span, count in (ours & theirs).items() if not span.is_tag)
        differences = (ours - theirs).total() + (theirs - ours).total()
        credit = Fraction(2 * shared, 2 * shared + (differences or 2))  # with none, two labels have changed places
        wrong = _constituents(answer).keys() - _constituents(key).keys()
        return Judgement(credit, _complaint(answer, key), self.typeset(_marked(answer, 0, wrong)))

    def faults(self, answer: Node, key: Node) -> Iterator[Fault]:
        ours, theirs = (sorted(span[1:] for span in _spans(tree, 0)) for tree in (answer, key))
        if ours == theirs and self.can_carry(answer, key):
            yield Fault("label", f"The brackets are right, but not all labels. {self.judge(answer, key).message}")

    def can_carry(self, answer: Node, key: Node) -> bool:
        return [word.casefold() for word in answer.leaves()] == [word.casefold() for word in key.leaves()]

    def slip(self, value: Node, rng: Random) -> str:
        labels = sorted({node.label for node, _ in _nodes(value, 0)})
        return str(value).replace(f"({rng.choice(labels)} ", f"({rng.choice(labels)} ", 1)


def _from_solver(value: Any) -> Node:
    if hasattr(value, "label") and callable(value.label):  # as NLTK has it
        value = [value.label(), *value]
    if not isinstance(value, list | tuple) or len(value) < 2:
        raise CourseError(f"{value!r} is not a tree. Give its brackets as text, or (label, child, …).")
    children = (_from_solver(child) if isinstance(child, list | tuple) else str(child) for child in value[1:])
    return Node(str(value[0]), tuple(children))


def _starts(node: Node, start: int) -> Iterator[tuple[Node | str, int]]:
    for child in node.children:
        yield child, start
        start += 1 if isinstance(child, str) else len(list(child.leaves()))


def _span(node: Node, start: int) -> _Span:
    is_tag = len(node.children) == 1 and isinstance(node.children[0], str)
    return _Span(node.label.casefold().translate(_SIGNS), start, start + len(list(node.leaves())), is_tag)


def _nodes(node: Node, start: int) -> Iterator[tuple[Node, _Span]]:
    yield node, _span(node, start)
    for child, at in _starts(node, start):
        if isinstance(child, Node):
            yield from _nodes(child, at)


def _spans(node: Node, start: int) -> Iterator[_Span]:
    return (span for _, span in _nodes(node, start))


def _constituents(tree: Node) -> Counter[_Constituent]:
    return Counter(span.constituent for span in _spans(tree, 0))


def _complaint(answer: Node, key: Node) -> str:
    """It is shown where solutions are held back, so what is missing is counted and never named."""
    ours, theirs = _constituents(answer), _constituents(key)
    extra, missing = ours - theirs, theirs - ours
    leaves = list(answer.leaves())
    labels = {span.constituent: node.label for node, span in _nodes(answer, 0)}
    sentences = []
    for constituent in list(extra)[:_MOST_NAMED]:
        _, start, end = constituent
        words, label = quote(" ".join(leaves[start:end])), labels[constituent]
        fault = f"has the label {label} too often" if constituent in theirs else f"is no {label} here"
        sentences.append(escape(f"{words} {fault}."))
    if len(extra) > _MOST_NAMED:
        sentences.append(f"In all, {extra.total()} constituents are wrong.")
    if missing.total() > extra.total():  # a wrong one in the place of a right one has been told
        count = missing.total()
        sentences.append("A constituent is missing." if count == 1 else f"{count} constituents are missing.")
    return " ".join(sentences) or "Two labels over the same words are the wrong way up."


def _marked(node: Node, start: int, wrong: set[_Constituent]) -> Node:
    label = trees.WRONG + node.label if _span(node, start).constituent in wrong else node.label
    children = (child if isinstance(child, str) else _marked(child, at, wrong) for child, at in _starts(node, start))
    return Node(label, tuple(children))
