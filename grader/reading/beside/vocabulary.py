"""Whether the reader knows a word: from its own lists, from the question, or from the rest of the answer."""

import math
import re
from functools import cached_property, lru_cache

from grader.reading.english import phrases
from grader.reading.question_words import QuestionWords, subject_of

WORD = re.compile(r"[^\W\d_](?:[^\W_]|'(?=[a-z]))*")
_ENDINGS = [
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("d", ""),
    ("ed", ""),
    ("ied", "y"),
    ("ing", ""),
    ("ing", "e"),
    ("'s", ""),
]


@lru_cache(maxsize=4096)
def stems(word: str) -> frozenset[str]:
    """`word`, and whatever it may be a plural or a tense of."""
    word = word.lower()
    found = {word}
    for ending, instead in _ENDINGS:
        if word.endswith(ending) and len(stem := word.removesuffix(ending) + instead) > 2:
            found.add(stem)
            if stem[-1] == stem[-2] and ending in ("ed", "ing"):  # planned
                found.add(stem[:-1])
    return frozenset(found)


@lru_cache(maxsize=512)
def stems_in(text: str) -> frozenset[str]:
    return frozenset(stem for word in WORD.findall(text) for stem in stems(word))


def is_listed(word: str, *lists: str) -> bool:
    return not stems(word).isdisjoint(phrases(*lists))


def looks_like_a_function(word: str) -> bool:
    """One that a calculator has, whether or not the grammar knows it."""
    name = re.sub(r"^arc", "a", word.lower())
    return name in phrases("functions") or (callable(getattr(math, name, None)) and name not in ("degrees", "dist"))


class Vocabulary:
    """The words that one answer may use beside its value."""

    def __init__(self, question: QuestionWords, answer: str = "", unit: str = "", *, is_worked: bool = False) -> None:
        self.question, self._answer, self._unit = question, answer, unit
        self.is_worked = is_worked  # the answer has more than one value in it

    def names_the_part(self, word: str) -> bool:
        if not stems(word).isdisjoint(stems_in(f"{self.question.name.replace('_', ' ')} {self._unit}")):
            return True
        return not looks_like_a_function(word) and not stems(word).isdisjoint(
            stems_in(" ".join(subject_of(self.question.ask)))
        )

    def ends_the_question(self, word: str) -> bool:
        """As "swim" does in "How far does she swim?"."""
        last = re.search(r"([a-z]{3,})\?", self.question.ask)
        return last is not None and not stems(word).isdisjoint(stems(last[1]))

    def is_in_the_question(self, word: str) -> bool:
        return not stems(word).isdisjoint(stems_in(self.question.text))

    def is_a_relation_that_fits(self, word: str) -> bool:
        """As "more" is, after working or in answer to "How many more?"."""
        has_it = self.is_in_the_question(word) or (word.lower()[:3] in ("max", "min") and self._asks_for_an_extreme)
        return word.lower() in phrases("relative") and (self.is_worked or has_it)

    @property
    def _asks_for_an_extreme(self) -> bool:
        return bool(re.search(r"(?i)\b(?:max|min)|(?<!t)est\b|\b(?:most|least)\b", self.question.ask))

    def is_used_elsewhere(self, word: str) -> bool:
        """In the question, or a second time in the answer."""
        uses = sum(not stems(word).isdisjoint(stems(other)) for other in self._words)
        return uses > 1 or self.is_in_the_question(word)

    @cached_property
    def _words(self) -> list[str]:
        return WORD.findall(self._answer)
