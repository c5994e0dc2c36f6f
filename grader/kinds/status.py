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
