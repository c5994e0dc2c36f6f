"""Work on a variant, done in a worker and so within the time limit. Every command runs its solvers this way."""

import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader.courses.assignment import Assignment
from grader.courses.course import Course
from grader.courses.spec import AssignmentSpec
from grader.courses.variant import Variant, draw, from_data, from_seed, public_name, without_solvers
from grader.errors import Failure, GraderError
from grader.records import decode, encode
from grader.workers.pool import Workers
from grader.workers.worker import renew_time_limit

J = TypeVar("J")
R = TypeVar("R")


@dataclass(frozen=True)
class Setup:
    """An assignment in a form that can be stored, and sent to a worker."""

    course: Path | None
    name: str
    spec: str
    parts: tuple[str, ...]  # those that were set: any that the course has gained since are left out
    token: str = field(default_factory=lambda: uuid.uuid4().hex)  # a new Setup reads the course afresh

    @staticmethod
    def of(assignment: Assignment) -> "Setup":
        return Setup(assignment.course, assignment.name, encode(assignment.spec), tuple(map(str, assignment.points)))

    @property
    def assignment(self) -> Assignment:
        return _assemble(self)


@lru_cache(maxsize=32)
def _assemble(setup: Setup) -> Assignment:
    try:
        spec = decode(setup.spec, AssignmentSpec)
    except msgspec.DecodeError as error:
        raise GraderError(f"The class's assignment is damaged ({error}). Restore the class from a backup.") from None
    whole = Course(setup.course).assemble(setup.name, spec, f"the class's assignment “{setup.name}”")
    if not (assignment := whole.with_only(setup.parts)).points:
        raise GraderError(f"The assignment “{setup.name}” now has none of the parts that were issued. Restore them.")
    return replace(assignment, dropped=frozenset(setup.parts).difference(assignment.points))


@dataclass(frozen=True)
class Ticket:
    """All that it takes to make one variant: from its `data`, or else from its `seed`, or else by its public name."""

    setup: Setup
    name: str
    data: dict[str, Any] | None = None
    seed: str = ""
    unlike: tuple[dict[str, Any], ...] = ()  # the data that a draw from the seed should not repeat
    failure: Failure | None = None  # its solver is known to hang or die, and is not run again

    @staticmethod
    def public(setup: Setup, variant: str) -> "Ticket":
        return Ticket(setup, public_name(variant))

    @staticmethod
    def named(course: Path | None, assignment: str, variant: str | None) -> "Ticket":
        """A public variant, as an instructor names it."""
        return Ticket.public(Setup.of(Course(course).named_by_instructor(assignment)), variant or "")

    def variant(self) -> Variant:
        assignment = self.setup.assignment
        if self.failure:
            return without_solvers(assignment, self.name, self.failure)
        if self.data is not None:
            return from_data(assignment, self.name, self.data)
        if self.seed:
            return from_seed(assignment, self.name, self.seed, renew_time_limit, self.unlike)
        return draw(assignment, self.name)


def _act(action: Callable[[Variant, J], R], job: tuple[Ticket, J]) -> R:
    ticket, details = job
    return action(ticket.variant(), details)


def on_variants(
    workers: Workers, label: str, action: Callable[[Variant, J], R], jobs: Iterable[tuple[Ticket, J]], total: int
) -> Iterator[tuple[J, R]]:
    """Each job's details with what `action` makes of them, in order.

    Where a solver hangs or dies, `action` is done here instead, on a variant that has that `failure` and no solvers.
    Marking such a variant gives `error`, a report on it lacks the questions, and a sheet of it raises CourseError.
    """
    for (ticket, details), outcome in workers.map(label, partial(_act, action), jobs, total):
        if isinstance(outcome, Failure):
            yield details, action(replace(ticket, failure=outcome).variant(), details)
        else:
            yield details, outcome


def _call(action: Callable[[Variant], R], variant: Variant, _: None) -> R:
    return action(variant)


def on_variant(workers: Workers, ticket: Ticket, action: Callable[[Variant], R]) -> R:
    ((_, outcome),) = on_variants(workers, "", partial(_call, action), [(ticket, None)], 1)
    return outcome
