"""An answer of any kind that the student disowns is not given as the answer."""

from grader.reading.clauses import denied_by
from grader.reading.english import found, pattern
from grader.reading.question_words import QuestionWords
from grader.reading.rules import PERSON, rule

# "Wrong:" alone is a label like any other: it may count the misses, or list the statements that do not hold.
_DISOWNED = r"(?i:(?:an? |the )?<<untrue>> answer|not (?:this|(?:the|my) answer))"
_BEFORE = rf"(?:\A|\n(?=.*\Z))({_DISOWNED})(?: ?:| is\b:?)\s*[^:\s][^:]*\Z"
_AFTER = rf"\S(?: \(| # |\n)({_DISOWNED})\)?\.?\Z"


@rule(
    takes={"Wrong answer: 0.5": PERSON, "0.5 (not this)": PERSON},
    leaves={"Right answer: 0.5": "1/2", "Incorrect: 1 - 0.5 = 0.5": "1/2"},
)
def check_not_disowned(text: str, question: QuestionWords) -> None:
    """What is called the wrong answer goes to a person, unless the question is about wrong answers."""
    if question.is_key or not found(text, "untrue", "negations"):
        return
    disowned = pattern(_BEFORE).search(text.strip()) or pattern(_AFTER).search(text.strip())
    if disowned and not found(question.text, "untrue"):
        raise denied_by(disowned[1])
