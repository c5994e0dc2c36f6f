"""The words of the question that an answer is for. They are not the key, so the reader may have them."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from grader.maths.spelling import plain_text
from grader.reading.english import found, pattern, phrases


class Wording(NamedTuple):
    """An exercise's texts, as Markdown."""

    asks: Mapping[str, str] = MappingProxyType({})  # by part
    statement: str = ""
    quantities: Collection[str] = ()  # their names


@dataclass(frozen=True)
class QuestionWords:
    name: str = ""  # the part's
    wording: Callable[[], Wording] = Wording  # most answers are read without it, so it is filled in on demand
    is_key: bool = False  # the text is the author's key, of which no word may be passed over

    @property
    def is_known(self) -> bool:
        return self.name in self.wording().asks

    @property
    def ask(self) -> str:
        return _plain(self.wording().asks.get(self.name, ""))

    @property
    def text(self) -> str:
        """All that the student was given for this part."""
        return f"{_plain(self.wording().statement)} {self.ask}"

    @property
    def others(self) -> dict[str, str]:
        """The asks of the other parts."""
        return {name: _plain(ask) for name, ask in self.wording().asks.items() if name != self.name}

    @property
    def asks_for_percent(self) -> bool:
        return bool(re.search(r"(?i)per ?cent|(?<![\d ]) ?%", self.text))

    @property
    def asks_what_is_false(self) -> bool:
        """As "Which do not hold?" does. "True or false?" does not."""
        if found(self.ask, "negations"):
            return True
        return bool(found(self.ask, "untrue")) and not re.search(r"(?i)\b(?:true|correct|right)\b", self.ask)

    @property
    def is_wordless(self) -> bool:
        """As "Give the answer." is: the question itself is on paper, or in a picture."""
        return all(word in phrases("filler", "asking", "amounts") for word in re.findall(r"\w+", self.text.lower()))


NO_QUESTION = QuestionWords()
A_KEY = QuestionWords(is_key=True)


@lru_cache(maxsize=512)
def _plain(markdown: str) -> str:
    """With a dollar sign only where it is money."""
    money = " $" if re.search(r"\\\$|(?<!\S)\$\d[\d,.]*(?=[ ?.,][^$]*(?:$|\$\d))", markdown) else ""
    return " ".join(plain_text(re.sub(r"\\(?=[-.!#+|\"'`&])", "", markdown)).split()) + money


@lru_cache(maxsize=512)
def subject_of(ask: str) -> tuple[str, ...]:
    """The words for what is asked: "model's precision" in "What is the model's precision for joy?"."""
    asked = pattern(r"<<asking>> (?:<<copulas>> )?(.*?)(?: <<places|modals|copulas|tails>>|[?.,:;(=]|$)").findall(ask)
    return tuple(re.findall(r"[^\W_]+", asked[-1].lower().replace("'s", ""))) if asked else ()
