"""How far from the key an answer may be. The key fixes the band; the digits typed never do."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache

from grader.errors import GraderError
from grader.maths.expression import SLACK, Approximate
from grader.maths.printing import exact_decimal, rounded

_SPELLING = re.compile(r"exact|(\d{1,2}) ?(sf|dp)|(abs|rel) ?((?:\d+\.?\d*|\.\d+)(?:e-?\d{1,3})?) ?(%?)")


@dataclass(frozen=True)
class Tolerance:
    mode: str = "exact"
    amount: Fraction = Fraction(0)
    written: str = field(default="exact", compare=False)
    keeps_whole: bool = False  # a whole key is not to be rounded, since it may be a count

    @staticmethod
    @lru_cache(maxsize=64)
    def parse(text: str) -> "Tolerance":
        match = _SPELLING.fullmatch(text.strip().lower())
        if not match or (match[2] == "sf" and not int(match[1])):
            raise GraderError(f"{text!r} is not a tolerance. Write one like exact, 2sf, 3dp, abs 0.01 or rel 1%.")
        if match[3]:
            return Tolerance(match[3], Fraction(match[4]) / (100 if match[5] else 1), text)
        return Tolerance(match[2], Fraction(match[1]), text) if match[2] else Tolerance()

    def margin(self, key: Fraction) -> Fraction:
        """Half the width of the band around `key`."""
        if self.mode == "sf" and key:
            power = _magnitude(key) + 1 - self.amount.numerator
            return _half_unit(min(power, 0) if self.keeps_whole and key.denominator == 1 else power)
        if self.mode == "dp":
            return _half_unit(-self.amount.numerator)
        if self.mode == "rel":
            return abs(key) * self.amount
        return self.amount if self.mode == "abs" else Fraction(0)

    def accepts(self, value: Fraction, key: Fraction) -> bool:
        margin = self.margin(key)
        if type(value) is Approximate or type(key) is Approximate:
            margin += abs(key) * SLACK
        # |value - key| <= margin in whole numbers, which skips Fraction's reductions.
        gap = abs(value.numerator * key.denominator - key.numerator * value.denominator)
        return gap * margin.denominator <= margin.numerator * value.denominator * key.denominator

    def decimal(self, key: Fraction) -> str:
        """A short decimal that the band accepts or, under `exact`, a close one."""
        spellings = (rounded(key, figures) for figures in range(3, 40))
        inside = (text for text in spellings if self.accepts(Fraction(text), key))
        return rounded(key) if self.mode == "exact" else next(inside, rounded(key))

    def __str__(self) -> str:
        """The tolerance as the sheet states it."""
        plural = "" if self.amount == 1 else "s"
        whole = ", and a whole number in full" if self.keeps_whole else ""
        return {
            "exact": "exactly",
            "sf": f"to at least {self.amount} significant figure{plural}{whole}",
            "dp": f"to at least {self.amount} decimal place{plural}",
            "abs": f"to within {exact_decimal(self.amount)}",
            "rel": f"to within {exact_decimal(self.amount * 100)}%",
        }[self.mode]


TWO_FIGURES = Tolerance.parse("2sf")
WHOLE_IN_FULL = replace(TWO_FIGURES, written="2sf, whole numbers in full", keeps_whole=True)


def _magnitude(value: Fraction) -> int:
    """The power of ten of the first significant figure."""
    top, bottom = abs(value.numerator), value.denominator
    power = len(str(top)) - len(str(bottom))
    return power if top * 10 ** max(-power, 0) >= bottom * 10 ** max(power, 0) else power - 1


@lru_cache(maxsize=256)
def _half_unit(power: int) -> Fraction:
    return Fraction(10) ** power / 2
