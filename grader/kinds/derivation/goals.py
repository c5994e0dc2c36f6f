"""Chains that are about the goal, but in other terms: negated, divided through, rearranged, or term by term."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from grader.kinds.derivation.printed_steps import TURNED, Step, Steps, direction_of, is_one_way, lines_of
from grader.kinds.derivation.route import Route
from grader.maths.expression import Expr

_ZERO = Fraction(0)


def is_claim(route: Route, chain: Steps) -> bool:
    """Whether it only states the goal, with its terms on either side: L(q) <= L(p), for L(q) - L(p) <= 0."""
    if len(chain) > 1:
        return False
    left, relation, right, _ = chain[0]
    goal = route.shape(_difference(route.start, route.end))
    if relation == route.direction and route.shape(_difference(left, right)) == goal:
        return True
    return relation == TURNED[route.direction] and route.shape(_difference(right, left)) == goal


def rescaled(route: Route, chain: Steps) -> Steps:
    """A chain from L(p) - L(q), or from (L(q) - L(p)) / N, as the one from L(q) - L(p). Any other stays as it is."""
    trials = route.trials
    ends = (chain[0].left, chain[-1].right)
    if any(trials.holds(line, "=", route.start) for line in lines_of(chain)):
        return chain
    for line in ends:
        if (factor := _factor(route, line, route.start)) is not None:
            return times(chain, factor, is_negative=trials.holds(factor, "≤", _ZERO))
    return chain


def times(chain: Steps, factor: Expr, *, is_negative: bool) -> Steps:
    return tuple(
        Step(_product(factor, left), TURNED[relation] if is_negative else relation, _product(factor, right))
        for left, relation, right, _ in chain
    )


def added_up(route: Route, chains: Sequence[Steps]) -> Steps:
    """The sum of chains that each bound one term of the start, if there are such."""
    bounds = [chain for chain in chains if direction_of(chain) == route.direction != "="]
    bounds = [chain for chain in bounds if not any(map(route.stands_for, lines_of(chain)))]
    if len(bounds) < 2 or not all(map(is_one_way, bounds)):
        return ()
    lines: list[Expr] = [("add", *(chain[0].left for chain in bounds))]
    if not route.trials.holds(lines[0], "=", route.start):
        return ()
    for at in range(max(map(len, bounds))):
        lines.append(("add", *(chain[min(at, len(chain) - 1)].right for chain in bounds)))
    return tuple(Step(lines[at], route.direction, lines[at + 1]) for at in range(len(lines) - 1))


def amounts_to_the_goal(route: Route, chain: Steps) -> bool:
    """Whether its two ends say what the goal says, as those of L(q) = … <= … = L(p) do."""
    first, last = chain[0].left, chain[-1].right
    if route.direction == "=":
        goals = {route.shape(_difference(route.start, route.end)), route.shape(_difference(route.end, route.start))}
        return not goals.isdisjoint(map(route.shape, (first, last)))
    if direction_of(chain) == "=" or not is_one_way(chain):
        return False
    goal = _difference(route.start, route.end)
    gaps: tuple[Expr, ...] = (_difference(first, last), ("ln", ("div", first, last)))
    return any(_factor(route, gap, goal) is not None for gap in gaps)


def _factor(route: Route, line: Expr, target: Expr) -> Expr | None:
    """What turns `line` into `target`, and keeps one sign: a number, perhaps times or over one variable."""
    for variable in _positive_variables(route):
        if number := route.trials.ratio(target, ("mul", variable, line)):
            return number if variable == 1 else ("mul", number, variable)
    return None


def _positive_variables(route: Route) -> Iterator[Expr]:
    yield Fraction(1)
    for name in route.trials.symbols.names:
        if route.trials.holds(name, "≥", _ZERO):
            yield name
            yield ("div", Fraction(1), name)


def _difference(left: Expr, right: Expr) -> Expr:
    if right == 0:
        return left
    return _product(Fraction(-1), right) if left == 0 else ("add", left, ("neg", right))


def _product(factor: Expr, line: Expr) -> Expr:
    if line == 0:
        return line
    if factor != -1:
        return ("mul", factor, line)
    return line[1] if isinstance(line, tuple) and line[0] == "neg" else ("neg", line)
