"""The name of a part within an assignment."""


class PartId(str):
    """Like `spans.f1`. It is text as well, and equal to that text."""

    __slots__ = ()

    @classmethod
    def of(cls, exercise: str, name: str) -> "PartId":
        return cls(f"{exercise}.{name}")

    @property
    def exercise(self) -> str:
        return self.partition(".")[0]

    @property
    def name(self) -> str:
        return self.partition(".")[2]
