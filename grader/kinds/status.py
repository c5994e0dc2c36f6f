"""The marks that an answer can get."""

from enum import StrEnum


class Status(StrEnum):
    CORRECT = "correct"
    CARRIED = "carried"
    PARTIAL = "partial"
    WRONG = "wrong"
    UNREADABLE = "unreadable"
    BLANK = "blank"
    PENDING = "pending"
    ERROR = "error"


SIGNS = {Status.CORRECT: "✓", Status.CARRIED: "↪", Status.WRONG: "✗"}  # on the pieces of an answer
