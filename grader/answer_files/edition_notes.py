"""Which edition of a sheet an answer file came from, by the comments that the grader wrote in it."""

import re

from grader.edition import EDITION, EDITIONS, FIRST_EDITION
from grader.errors import BadFile

_NOTE = re.compile(
    r"""(?mx)^[ \t]*\#[ ](?:
        data[ ]of[ ]variant[ ][\w-]+:(?:.*[ ]edition[ ](\d{1,3})\b)?  # …: bayes 3fa9c1, edition 2
      | form[ ]of[ ]\w+\.\w+:[ ]\w+(?:[ ]\{\Wedition\W:[ ](\d{1,3})\b)?  # …: number {"edition": 2}
    )"""
)


def editions_of(text: str) -> frozenset[int]:
    """Those that the file may be of: all, if it has no such comment, and several if its comments disagree."""
    noted = frozenset(int(in_data or in_form or FIRST_EDITION) for in_data, in_form in _NOTE.findall(text))
    if unknown := noted - EDITIONS:
        raise BadFile(
            f"This file is from a sheet of edition {max(unknown)}, and this grader knows those up to {EDITION}. "
            "Grade it with the version that wrote the sheet."
        )
    return noted or EDITIONS
