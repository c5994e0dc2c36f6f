"""Records as JSON, as they are stored. Fractions and part ids travel as text."""

from functools import lru_cache
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


def encode(record: object) -> str:
    return msgspec.json.encode(record, enc_hook=str).decode()


def decode(text: str | bytes, kind: type[T]) -> T:
    """Raises msgspec.DecodeError."""
    return msgspec.json.decode(text, type=kind, dec_hook=_from_text)


@lru_cache(maxsize=4096)  # a class has few different scores, and parsing them would be most of reading its marks
def _from_text(kind: type, text: str) -> Any:
    return kind(text)
