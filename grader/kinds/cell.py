"""What a form provides so that its values can be the cells of a grid."""

from grader.kinds.base import Form, V
from grader.kinds.carrying import Carrying
from grader.kinds.diagnosis import Diagnosis


class Cell(Form[V], Carrying[V], Diagnosis[V]):
    def brief(self, value: V) -> str:
        """Short text, which is accepted for `value`."""
        return self.show(value)

    def rounded_from(self, answer: V) -> tuple[V, V]:
        """The least and the greatest value that `answer` may be a rounding of."""
        return answer, answer

    def is_empty(self, value: V) -> bool:
        return False
