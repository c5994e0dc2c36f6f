"""Steps as links between the shapes of their lines, so that a line which is written twice joins two chains."""

from collections.abc import Iterable

from grader.kinds.derivation.printed_steps import TURNED, Steps
from grader.kinds.derivation.shapes import shape_of
from grader.kinds.derivation.trials import Trials


class Links:
    def __init__(self, trials: Trials, steps: Steps) -> None:
        self._links = [
            (shape_of(trials, left), relation, shape_of(trials, right)) for left, relation, right, _ in steps
        ]
        self._links += [(right, TURNED[relation], left) for left, relation, right in self._links]

    def reached(self, starts: Iterable[str], direction: str | None, stop: str = "") -> set[str]:
        """The shapes that these lead to in this direction, or with None in any, and not beyond `stop`."""
        relations = ("=", direction) if direction else tuple(TURNED)
        links = [(left, right) for left, relation, right in self._links if relation in relations]
        reached = set(starts)
        while onward := {right for left, right in links if left in reached and left != stop} - reached:
            reached |= onward
        return reached
