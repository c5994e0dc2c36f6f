"""What must hold of every variant of an exercise. Each check yields the faults that it finds."""

import re
from collections.abc import Iterator
from random import Random

from grader.authoring.simulation import simulate
from grader.courses.question import Question
from grader.courses.text import check_syntax
from grader.courses.variant import ORIGINAL, Variant, is_recognisable
from grader.errors import Unreadable
from grader.kinds import KINDS, read_answer
from grader.kinds.status import Status
from grader.marking.mark import mark
from grader.marking.result import Result
from grader.markup import to_html, to_text, tokens
from grader.reading.submission import from_answers, read_submission
from grader.rendering.reports import render
from grader.rendering.sheets import key_file, sheet_files
from grader.rendering.views import PartView, views


def _marked(variant: Variant, answers: dict[str, str]) -> Result:
    return mark(variant, from_answers(answers, assignment=variant._assignment.name))


def texts_render(variant: Variant, question: Question) -> Iterator[str]:
    """Whatever does not render raises a CourseError with its place."""
    (view,) = views(variant)
    texts = {f"mistakes.{name}": text for name, text in question.spec.mistakes.items()}
    for part in view.parts:
        _ = part.ask, part.hint, part.solution, part.answer, part.figure, part.tokens
        spec, place = question.spec.parts[part.name], f"parts.{part.name}"
        texts |= {f"{place}.steps.{name}": step.refute for name, step in spec.steps.items()}
        texts |= {f"{place}.rubric.{name}": item.text for name, item in spec.rubric.items()}
        for name, text in spec.conditions.items():
            with question.exercise.reading(f"{place}.conditions.{name}"):
                check_syntax(text)
    for place, text in texts.items():
        with question.exercise.reading(place):
            to_html(question.text(text, place))
    # A careless student, to reach the messages of failed conditions.
    result = _marked(variant, simulate(variant, Random(variant.name), 0.8))
    render(result)
    yield from (note.message for note in result._notes)


def key_earns_full_marks(variant: Variant, question: Question) -> Iterator[str]:
    result = mark(variant, read_submission(key_file(variant).encode()))
    yield from (note.message for note in result._notes)
    for part in result.parts:
        name = part.id.partition(".")[2]
        if part.status not in (Status.CORRECT, Status.PENDING, Status.ERROR):
            is_example = question.spec.parts[name].kind != "prose" and question.key(name).entry.check
            what = "the example does not meet its own condition" if is_example else f"the key is marked {part.status}"
            yield f"parts.{name}: {what}. {to_text(part.feedback)} Mend the key, or the part's kind."
        elif part.status == Status.CORRECT and (form := question.form(name)).kind == "number":
            if not form.allows(question.key(name).value.value):
                yield f"parts.{name}: the key lies outside the part's `range`. Mend the solver, or widen the range."


def _earns_full_marks(question: Question, name: str, text: str) -> bool | None:
    """None if the text is no answer at all."""
    try:
        return question.judge(name, read_answer(text, question.form(name)), question.key(name)).credit == 1
    except Unreadable:
        return None


def _values_shown(part: PartView) -> Iterator[str]:
    for block in tokens(part.solution):
        for token in block.children or [block]:
            if token.type.startswith("math"):
                yield token.content
                if re.search(r"\\(sum|prod|int)", token.content):  # a student could not type these
                    yield re.split(r"=|\\approx", token.content)[-1]
            elif part.kind == "number":
                yield from re.findall(r"-?\d+(?:[./]\d+)?%?", token.content)


def solution_earns_full_marks(variant: Variant, question: Question) -> Iterator[str]:
    for part in views(variant)[0].parts:
        if part.kind == "prose":
            continue
        shown = KINDS[part.kind].typeset(question.key(part.name).value, part.form)
        if not _earns_full_marks(question, part.name, shown if shown.startswith("$") else to_text(shown)):
            yield (
                f"parts.{part.name}: the answer as the report shows it does not earn full marks. Loosen the tolerance."
            )
        if part.kind in ("number", "formula") and not question.key(part.name).entry.check:
            verdicts = {_earns_full_marks(question, part.name, text) for text in _values_shown(part)}
            if False in verdicts and True not in verdicts:
                yield (
                    f"parts.{part.name}.solution: no value or chain in it earns full marks. "
                    f"Check its sums, and end it with {{{{ key }}}}."
                )


def mistakes_are_diagnosed(variant: Variant, question: Question) -> Iterator[str]:
    exempt = variant.name == ORIGINAL and hasattr(question.exercise.solver, "draw")
    for mistake in question.spec.mistakes:
        if mistake not in question.solved._asked:
            yield f"mistakes.{mistake}: the solver never asks about it. Call work.mistake({mistake!r}), or remove it."
        elif not is_recognisable(question, mistake):
            if not exempt:
                yield (
                    f"mistakes.{mistake}: it cannot be told from the key or from another mistake. "
                    "Change it, or the data."
                )
        else:
            work, answers = question.explore(frozenset([mistake])), {}
            for name in question.solved._entries:
                if expected := question.expected(work, name):
                    answers[f"{question.exercise.name}.{name}"] = KINDS[question.form(name).kind].show(expected.value)
            lost = [
                p
                for p in _marked(variant, answers).parts
                if p.answer and p.status not in (Status.CORRECT, Status.CARRIED)
            ]
            if [part.mistake for part in lost] != [mistake]:
                found = ", ".join(f"{part.mistake or part.status} on {part.id}" for part in lost) or "no mistake"
                yield (
                    f"mistakes.{mistake}: a student who makes it throughout is charged with {found}. "
                    "Make its values differ more, with work.require()."
                )


def blank_earns_nothing(variant: Variant, question: Question) -> Iterator[str]:
    result = mark(variant, read_submission(sheet_files(variant)["answers.txt"].encode()))
    for part in result.parts:
        if part.status != Status.BLANK:
            yield (
                f"{part.id}: the blank answer file is marked {part.status}. "
                "In answers.txt, only comments may follow a name."
            )


CHECKS = [texts_render, key_earns_full_marks, solution_earns_full_marks, mistakes_are_diagnosed, blank_earns_nothing]
