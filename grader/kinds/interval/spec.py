"""The keys of an interval part."""

from typing import Any

from grader.kinds.interval.unions import Union
from grader.kinds.number.form import WithUnit


class IntervalSpec(WithUnit, frozen=True):
    strict: bool = False  # whether it matters if an end belongs to the interval

    def as_answer(self, value: Any, options: tuple[str, ...]) -> Any:
        if hasattr(value, "left_open"):
            return value.start, value.end
        return self.read_back(value, options) if isinstance(value, str) or type(value).__name__ == "Union" else value

    def form(self) -> Union:
        end = self.number()
        return Union(end, end.tolerance, self.strict)
