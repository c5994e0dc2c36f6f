"""Where a student's true steps lead: which milestones they pass, and whether they join the start to the end."""

from collections.abc import Iterator
from functools import cached_property
from itertools import permutations

from grader.kinds.derivation import goals
from grader.kinds.derivation.links import Links
from grader.kinds.derivation.printed_steps import TURNED, Step, Steps, chains_of, lines_of
from grader.kinds.derivation.route import Route
from grader.maths.expression import Expr


class Argument:
    def __init__(self, route: Route, true_steps: Steps) -> None:
        self.route = route
        self._start = route.shape(route.start)
        self._end = route.shape(route.end)
        written = chains_of(true_steps)
        # To state the goal is no step towards it. As the last words, though, it ends the chain before it.
        claims = [goals.is_claim(route, chain) for chain in written]
        self.states_the_goal = any(claims)
        self._concludes = any(is_claim and not all(claims[:at]) for at, is_claim in enumerate(claims))
        chains = [chain for chain, is_claim in zip(written, claims, strict=True) if not is_claim]
        self.chains = [goals.rescaled(route, chain) for chain in chains]
        if total := goals.added_up(route, self.chains):
            self.chains.append(total)
        self._written = tuple(step for chain in self.chains for step in chain)
        self._steps = (*self._written, *self._unwritten_steps())
        self._links = Links(route.trials, self._steps)
        self._from_start = self._links.reached([self._start], route.direction, stop=self._end)
        self._to_end = self._links.reached([self._end], TURNED[route.direction], stop=self._start)

    def _unwritten_steps(self) -> Iterator[Step]:
        """The true ones that go without saying: from the start, between two chains, and into a conclusion."""
        route = self.route
        firsts = [chain[0].left for chain in self.chains]
        lasts = [chain[-1].right for chain in self.chains]
        steps = [Step(a[-1].right, "=", line) for a, b in permutations(self.chains, 2) for line in lines_of(b)]
        if self._start not in map(route.shape, lines_of(self._written)):
            steps += [Step(route.start, "=", line) for line in (*firsts, *lasts) if route.shape(line) != self._end]
        if self._concludes:
            steps += [Step(line, route.direction, route.end) for line in lasts]
        return (step for step in steps if route.trials.holds(*step))

    @cached_property
    def _at_milestones(self) -> list[set[str]]:
        """For each milestone, the shapes of the student's lines that stand for it."""
        route = self.route
        standing = [(route.shape(line), route.stands_for(line)) for line in lines_of(self._written)]
        return [{shape for shape, known in standing if known & milestone} for milestone in route.milestones]

    @cached_property
    def milestones_passed(self) -> int:
        """A line like N - N shows nothing by itself, so it counts only after the milestones before it."""
        route, passed = self.route, 0
        empty = {route.shape(line) for line in lines_of(self._written) if route.cancels(line)}
        for before, shapes in enumerate(self._at_milestones):
            counted = shapes if passed == before else shapes - empty
            if counted & (self._from_start | self._to_end):
                passed += 1
        return passed

    @property
    def is_complete(self) -> bool:
        """Whether it leads from the start, through each milestone in turn, to the end."""
        here = {self._start}
        for shapes in (*self._at_milestones, {self._end}):
            here = self._links.reached(here, self.route.direction, stop=self._end) & shapes
        return bool(here)

    @property
    def joins_the_ends(self) -> bool:
        return self._end in self._from_start

    @property
    def may_be_another_proof(self) -> bool:
        """Whether it arrives at the goal, with work that only a person can weigh."""
        route = self.route
        others = [chain for chain in self.chains if route.shape(chain[0].left) not in self._from_start]
        amounts_to_it = any(goals.amounts_to_the_goal(route, chain) for chain in others)
        if not (self.joins_the_ends or self._concludes or amounts_to_it):
            return False
        if amounts_to_it and route.direction == "=":
            return True
        if all(shapes & self._to_end for shapes in self._at_milestones):
            return True  # they are all there, but not in turn
        own = [line for line in lines_of(self._written) if route.is_own(line) and self._may_serve(line)]
        if route.direction == "=" or self.milestones_passed:
            return bool(own)
        # Where the goal is a bound, no rewriting is worth anything without one.
        return any(relation != "=" and (left in own or right in own) for left, relation, right, _ in self._steps)

    def _may_serve(self, line: Expr) -> bool:
        """A line that hangs from the start and leads nowhere is no part of a proof. Nor is N >= 0, said aside."""
        shape = self.route.shape(line)
        if shape in self._links.reached([self._start], None):
            return shape in self._from_start and shape in self._to_end
        return isinstance(line, tuple)

    def leads_from_the_start(self, step: Step) -> bool:
        return {self.route.shape(step.left), self.route.shape(step.right)} <= self._from_start

    def touches(self, step: Step) -> bool:
        """Whether a side of `step` is one of the author's lines, or is joined to one."""
        route = self.route
        known = [route.shape(line) for line in lines_of((*self._steps, step)) if route.stands_for(line)]
        return not self._links.reached(known, None).isdisjoint(map(route.shape, (step.left, step.right)))
