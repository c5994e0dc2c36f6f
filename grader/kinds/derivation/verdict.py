"""The mark that a derivation gets, and the reason."""

from fractions import Fraction
from itertools import islice

from grader.errors import Undecided, Unreadable
from grader.kinds.base import RIGHT, Judgement
from grader.kinds.derivation import goals
from grader.kinds.derivation.argument import Argument
from grader.kinds.derivation.printed_steps import START, Step, Steps, typeset, with_start
from grader.kinds.derivation.route import Route
from grader.kinds.derivation.trials import Counterexample, Trials
from grader.kinds.status import Status
from grader.maths import printing
from grader.maths.expression import variables

_MOST_REMARKS = 2  # false lines off the chain that are passed over, to find the false step on it


def judged(route: Route, answer: Steps) -> Judgement:
    """Raises Undecided for what may be a proof that the author did not foresee."""
    steps = with_start(answer, route.start)
    false = false_steps(route.trials, answer, steps)
    if 0 in false and answer[0].left == START and _proves_the_negation(route, answer):
        raise Undecided("This holds for the negative of the start, which may be what is meant.")
    for at, example in islice(false.items(), _MOST_REMARKS + 1):
        before = Argument(route, _true(route.trials, steps[:at]))
        if before.touches(steps[at]):
            marks = {place: Status.CORRECT for place in range(at) if place not in false} | {at: Status.WRONG}
            return Judgement(_credit(before), refutation(route.trials, steps, at, example), typeset(answer, marks))

    argument = Argument(route, _true(route.trials, steps))
    if false and (argument.is_complete or argument.may_be_another_proof):
        raise Undecided("A line here is not always true, but it may be a remark.")
    if argument.is_complete:
        return RIGHT
    if argument.may_be_another_proof:
        raise Undecided("No step is false, but this is not the route that was foreseen.")
    message = _shortfall(argument, steps)
    if false:
        first = min(false)
        message = f"{refutation(route.trials, steps, first, false[first])} {message}"
    marks = {at: Status.CORRECT for at, step in enumerate(steps) if route.trials.holds(*step)}
    marks |= dict.fromkeys(false, Status.WRONG)
    return Judgement(_credit(argument), message, typeset(answer, marks))


def false_steps(trials: Trials, answer: Steps, steps: Steps) -> dict[int, Counterexample]:
    """By their places. `steps` are those of `answer`, with the start filled in."""
    found: dict[int, Counterexample] = {}
    for at, step in enumerate(steps):
        if at > 0 and answer[at].left == START and step.right == 0:
            continue  # a conclusion in names that the part does not define, like L(p) - L(q) >= 0
        try:
            if example := trials.counterexample(*step):
                found[at] = example
        except Unreadable:
            if not found:  # after a false step, a line may well have no value
                raise
    return found


def refutation(trials: Trials, steps: Steps, at: int, example: Counterexample) -> str:
    step, size = steps[at], example.trial.size
    used = variables(trials.written_out(step.left, size)) | variables(trials.written_out(step.right, size))
    values = {trials.symbols.terms: Fraction(size)} if size else {}
    values |= {name: value for name, value in example.trial.point.items() if name in used}
    where = ", ".join(f"${printing.latex(name)} = {_number(value)}$" for name, value in values.items())
    opening = f"At {where} its" if where else "Its"
    left, right = _told_apart(example.left, example.right)
    return f"Step {at + 1} is false. {opening} left side is ${left}$ and its right side ${right}$."


def _true(trials: Trials, steps: Steps) -> Steps:
    return tuple(step for step in steps if trials.holds(*step))


def _credit(argument: Argument) -> Fraction:
    return Fraction(argument.milestones_passed, len(argument.route.milestones) + 1)


def _proves_the_negation(route: Route, answer: Steps) -> bool:
    """As a chain does that opens with L(p) - L(q), where the part does not define those names."""
    negated = goals.times(with_start(answer, ("neg", route.start)), Fraction(-1), is_negative=True)
    return Argument(route, _true(route.trials, negated)).is_complete


def _shortfall(argument: Argument, steps: Steps) -> str:
    """It names no line of the key, since it is shown where solutions are held back."""
    route = argument.route
    if argument.joins_the_ends or (argument.states_the_goal and not argument.chains):
        return "The chain jumps over the work. Show each step."
    missed = "The chain does not join the start to the end."
    for at, step in enumerate(steps):
        if argument.leads_from_the_start(step) and is_too_weak(route, step):
            return f"{missed} The bound in step {at + 1} is too weak: the end does not follow from it."
    return f"{missed} Show each step from the one to the other."


def is_too_weak(route: Route, step: Step) -> bool:
    """Whether the end could be reached before this bound, and cannot after it."""
    is_bound = step.relation == route.direction != "="
    return is_bound and not route.overshoots(step.left) and route.overshoots(step.right)


def _told_apart(a: Fraction, b: Fraction) -> tuple[str, str]:
    """In LaTeX, with as many figures as it takes to show that they differ."""
    figures = next((n for n in range(4, 60) if printing.rounded(a, n) != printing.rounded(b, n)), 4)
    return printing.latex_digits(printing.rounded(a, figures)), printing.latex_digits(printing.rounded(b, figures))


def _number(value: Fraction) -> str:
    decimal = printing.exact_decimal(value)
    return decimal if decimal and len(decimal) < 7 else printing.latex(value)
