"""Made-up students' answers, for the demo, the tests and the benchmarks."""

from fractions import Fraction
from random import Random

from grader.courses.question import Question
from grader.courses.variant import Variant
from grader.errors import GraderError
from grader.kinds import KINDS
from grader.reading import printing
from grader.rendering.views import views

Answers = dict[str, str]


def simulate(variant: Variant, rng: Random, error_rate: float) -> Answers:
    """Answers of which about `error_rate` are wrong: by named mistakes, by slips that carry on, or left blank."""
    answers = {}
    for view in views(variant):
        question, mistakes = view.question, list(view.question.spec.mistakes)
        made = frozenset([rng.choice(mistakes)] if mistakes and rng.random() < 1.5 * error_rate else [])
        slips: dict[str, object] = {}
        for part in view.parts:
            if part.kind == "prose":
                sentences = part.key.replace("\n", " ").split(". ")
                answers[part.id] = ". ".join(sentences[: rng.randint(1, len(sentences))])
                continue
            value = (question.expected(question.explore(made, slips), part.name) or question.key(part.name)).value
            text = KINDS[part.kind].show(value)
            if part.kind == "number" and part.form.tolerance.mode != "exact" and rng.random() < 0.5:
                text = part.form.tolerance.decimal(value.value)
            if rng.random() < error_rate * 0.85:
                text = _slip(question, part.name, value, rng, slips)
            answers[part.id] = text
    return answers


def _slip(question: Question, name: str, value: object, rng: Random, slips: dict[str, object]) -> str:
    form = question.form(name)
    kind = KINDS[form.kind]
    text = kind.show(value)
    if rng.random() < 0.1:
        return ""
    if form.kind == "choice":
        return rng.choice([option for option in form.names if option != text] or [text])
    if form.kind == "number":
        exact = Fraction(value.value).limit_denominator(200)  # type: ignore[attr-defined]
        top, bottom = exact.numerator + rng.choice([-1, 0, 1, 2]), exact.denominator + rng.choice([0, 1, 1, 2, 3])
        text = printing.number(
            Fraction(top, bottom) if exact.denominator < 40 else exact * Fraction(rng.randint(5, 15), 10)
        )
    elif form.kind in ("proof", "sentence"):
        words = text.replace(",", "").split()
        text = " ".join(rng.sample(words, len(words)))
    elif digits := [at for at, character in enumerate(text) if character.isdigit() and text[at - 1] != "_"]:
        at = rng.choice(digits)
        text = f"{text[:at]}{int(text[at]) % 9 + 1}{text[at + 1 :]}"
    try:
        if form.kind == "number":
            slips[name] = kind.release(kind.read(text, form))
    except GraderError:
        pass
    return text


def answer_file(variant: Variant, student: str, answers: Answers) -> str:
    header = {"assignment": variant._assignment.name, "variant": variant.name, "student": student}
    return "".join(f"{name}: {text}".replace("\n", "\n  ") + "\n" for name, text in (header | answers).items())
