"""Which parts have the same key for everyone. Their solutions would give a later sitting away."""

from collections.abc import Callable
from functools import lru_cache

from grader.courses.exercise import Exercise
from grader.courses.variant import draw_question
from grader.errors import CourseError

_SAMPLES = 12  # variants. A key that is the same in all of these is at least easy to guess


@lru_cache(maxsize=256)
def parts_with_fixed_keys(exercise: Exercise, on_draw: Callable[[], None]) -> frozenset[str]:
    """With prose and proofs, whose keys no solver gives. `on_draw` is called before each variant is drawn."""
    parts = exercise.spec.parts
    in_doubt = {name for name, part in parts.items() if part.own.solver_gives_key and part.key is None}
    varying: set[str] = set()
    try:
        first = draw_question(exercise, "1")[0].solved.entries
        for seed in range(2, _SAMPLES + 1):
            if varying == in_doubt:
                break
            on_draw()
            other = draw_question(exercise, str(seed))[0].solved.entries
            varying.update(name for name in in_doubt if not other[name].has_value_of(first[name]))
    except CourseError:
        pass  # what has not been seen to vary is held back
    return frozenset(parts.keys() - varying)
