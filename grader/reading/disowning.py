"""An answer of any kind that the student calls wrong is not given as the answer."""

from collections.abc import Callable

from grader.errors import Unreadable, quote
from grader.reading.english import found, pattern
from grader.reading.question_words import QuestionWords
from grader.reading.rules import PERSON, rule

_CALLED_WRONG = r"(?:(?:<<filler>> ){0,2}<<untrue>>(?: <<unspecific>>)?|(?i:not (?:this|it|(?:the|my) answer)))"
_BEFORE = rf"(?:\A|\n(?=.*\Z))({_CALLED_WRONG})(?: ?:| is\b:?)\s*[^:\s][^:]*\Z"
# A "false" at the end may be the last of several truth values.
_AFTER = rf"\S(?: \(| # |\n)(?!(?i:false))({_CALLED_WRONG})\)?\.?\Z"


@rule(
    takes={"Wrong answer: 0.5": PERSON, "0.5 (not this)": PERSON, "0.5\nincorrect": PERSON},
    leaves={"Right answer: 0.5": "1/2", "0.5 (half are wrong)": "1/2", "wrong: 2, right: 2, so 2/4 = 0.5": "1/2"},
)
def check_not_called_wrong(text: str, question: QuestionWords, offered: Callable[[], str]) -> None:
    """An answer that is called wrong goes to a person, unless the question is about what is wrong.

    `offered` gives the words of the part's options and labels.
    """
    if question.is_key or not found(text, "untrue", "negations"):
        return
    text = text.strip()
    called = pattern(_BEFORE).search(text) or pattern(_AFTER).search(text)
    if called and not found(f"{question.text} {offered()}".replace("_", " "), "untrue", "faults"):
        raise Unreadable(f"With {quote(called[1])} this does not say what the answer is. Give the answer alone.")
