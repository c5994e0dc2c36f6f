"""Finding what was taken as the answer in the student's own text."""

import re


def place_of(taken: str, typed: str, line: int) -> tuple[int, int] | None:
    """Where the cleaned words `taken` stand in `typed`; failing that, their line. None if that is all of it."""
    lines = typed.splitlines(keepends=True)
    if not taken or taken == typed or line >= len(lines):
        return None
    start = sum(map(len, lines[:line]))
    spaced = r"\s*".join(map(re.escape, "".join(taken.split())))
    matches = list(re.compile(rf"(?<![\w./]){spaced}(?![\w/]|\.\d)").finditer(typed, start))
    on_line = [match for match in matches if match.start() < start + len(lines[line])]
    place = (on_line or matches)[-1].span() if matches else (start, start + len(lines[line].rstrip()))
    return None if place == (0, len(typed)) else place
