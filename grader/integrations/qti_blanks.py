"""Several blanks in one Canvas question. Canvas compares each as text, so a band is a list of its spellings."""

import math
import re
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement

from grader.integrations import quiz
from grader.kinds.quiz_fields import SLOT, Band, Blanks, Pick, QuizField, TypedWord
from grader.maths import printing

_MOST_VALUES = 120


def obstacle(field: QuizField) -> str:
    if isinstance(field, Blanks):
        figures = _figures(field)
        if any(_values(band, figures) is None for band in _bands(field)):
            return "Canvas has no tolerance for several blanks"
    return ""


def question_type(blanks: Blanks) -> str:
    is_picked = all(isinstance(field, Pick) for field in blanks.fields)
    return "multiple_dropdowns" if is_picked else "fill_in_multiple_blanks"


def text(blanks: Blanks) -> str:
    names = iter(range(1, len(blanks.fields) + 1))
    is_rounded = any(band.margin for band in _bands(blanks))
    how = f"Type decimals, rounded to {_figures(blanks)} significant figures." if is_rounded else ""
    return re.sub(SLOT, lambda _: f"\\[blank{next(names)}\\]", blanks.text) + f"\n\n{how}"


def _bands(blanks: Blanks) -> list[Band]:
    return [field for field in blanks.fields if isinstance(field, Band)]


def _figures(blanks: Blanks) -> int:
    """The fewest, from three, to which every key can be rounded."""
    bands = [band for band in _bands(blanks) if band.margin]
    is_enough = (
        all(abs(Fraction(printing.rounded(centre, figures)) - centre) <= margin for centre, margin in bands)
        for figures in range(3, 17)
    )
    return next((figures for figures, enough in enumerate(is_enough, 3) if enough), 17)


def _values(band: Band, figures: int) -> list[Fraction] | None:
    """All in the band that have so many figures, unless they are too many."""
    if not band.margin or not band.centre:
        return [band.centre]
    unit = Fraction(10) ** (math.floor(math.log10(abs(band.centre))) + 1 - figures)
    steps = range(math.ceil((band.centre - band.margin) / unit), math.floor((band.centre + band.margin) / unit) + 1)
    return [step * unit for step in steps] if len(steps) <= _MOST_VALUES else None


def _spellings(field: Band | TypedWord, figures: int) -> list[str]:
    if isinstance(field, TypedWord):
        return [field.right]
    plain = [quiz.decimal(value) for value in _values(field, figures) or ()]
    padded = [
        text + "." * ("." not in text) + "0" * zeros
        for text in plain
        for zeros in range(1, 1 + figures - len(text.replace(".", "").lstrip("-0")))
    ]
    return list(dict.fromkeys([*plain, *padded, *(re.sub(r"^(-?)0\.", r"\1.", text) for text in plain + padded)]))


def add_blanks(presentation: Element, processing: Element, blanks: Blanks) -> None:
    figures = _figures(blanks)
    for number, field in enumerate(blanks.fields, 1):
        name = f"blank{number}"
        response = SubElement(presentation, "response_lid", ident=f"response_{name}")
        SubElement(SubElement(response, "material"), "mattext").text = name
        choices = SubElement(response, "render_choice")
        options = field.options if isinstance(field, Pick) else _spellings(field, figures)
        for at, option in enumerate(options):
            label = SubElement(choices, "response_label", ident=f"{name}_{at}")
            SubElement(SubElement(label, "material"), "mattext", texttype="text/plain").text = option
        # Of a blank that is typed in, Canvas accepts every spelling that is listed.
        right = options.index(field.right) if isinstance(field, Pick) else 0
        condition = SubElement(processing, "respcondition")
        SubElement(
            SubElement(condition, "conditionvar"), "varequal", respident=f"response_{name}"
        ).text = f"{name}_{right}"
        SubElement(condition, "setvar", varname="SCORE", action="Add").text = f"{100 / len(blanks.fields):.2f}"
