"""The author's way from the start to the end, and which of its lines a student's line stands for."""

from collections.abc import Callable, Sequence

from grader.kinds.derivation.printed_steps import Steps, direction_of, lines_of
from grader.kinds.derivation.shapes import Stage, constrained_stages_of, is_constant, shape_of, stages_of
from grader.kinds.derivation.trials import Trials
from grader.maths.expression import Expr, variables


class Route:
    def __init__(self, trials: Trials, key: Steps, milestones: Sequence[Sequence[Expr]]) -> None:
        """Any one line of a milestone passes it."""
        self.trials = trials
        self.start = key[0].left
        self.end = key[-1].right
        self.direction = direction_of(key)
        self._lines = [*lines_of(key), *(line for lines in milestones for line in lines)]
        self._shapes = {self.shape(line) for line in self._lines}
        ends = {self.shape(self.start), self.shape(self.end)}
        groups = (frozenset(map(self.shape, lines)) - ends for lines in milestones)
        self.milestones = [shapes for shapes in dict.fromkeys(groups) if shapes]

    def shape(self, line: Expr) -> str:
        return shape_of(self.trials, line)

    def stands_for(self, line: Expr) -> set[str]:
        """The shapes of the author's lines that `line` is, or is nearest to with brackets multiplied out."""
        if found := self._nearest(line, stages_of) or {self.shape(line)} & self._shapes:
            return found
        # On the constraints, 1 - 1 would pass for sum_i q_i - 1.
        return set() if self.cancels(line) else self._nearest(line, constrained_stages_of)

    def cancels(self, line: Expr) -> bool:
        """Whether it is a constant with no help from the constraints, as N - N is, though the start is not."""
        return is_constant(self.trials, line) and not is_constant(self.trials, self.start)

    def is_own(self, line: Expr) -> bool:
        """Whether it may be work that the author did not foresee."""
        is_padding = self.cancels(line) and len(variables(line)) < 2
        if self.shape(line) in self._shapes or is_padding:
            return False
        # To move a factor past a sum sign is spelling. Elsewhere, to take one out may be the very idea of a proof.
        return not (self.trials.symbols.terms and self.stands_for(line))

    def overshoots(self, line: Expr) -> bool:
        """Whether no true step leads from it to the end."""
        return not self.trials.holds(line, self.direction, self.end)

    def _nearest(self, line: Expr, stages: Callable[[Trials, Expr], list[Stage]]) -> set[str]:
        """N sum_i p_i (q_i/p_i - 1) is one stage from sum_i n_i (q_i/p_i - 1), and two from sum_i (N q_i - n_i)."""
        ours = stages(self.trials, line)
        # What the start or the end multiplies out to is no work.
        free = {stage for end in (self.start, self.end) for stage in stages(self.trials, end)}
        distances: dict[int, set[str]] = {}
        for known in self._lines:
            theirs = stages(self.trials, known)
            if not self.trials.symbols.terms:  # a line that the author has factorised must be factorised
                theirs = theirs[:1]
            for at, stage in enumerate(ours):
                if stage in free and known not in (self.start, self.end):
                    continue
                if stage in theirs:
                    distances.setdefault(at + theirs.index(stage), set()).add(self.shape(known))
        return distances[min(distances)] if distances else set()
