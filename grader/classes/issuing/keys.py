"""A variant's keys, as a class keeps them."""

from contextlib import suppress

from grader.classes.store.facts import Key
from grader.courses.variant import Variant
from grader.errors import CourseError


def keys_of(variant: Variant) -> dict[str, Key]:
    keys = {}
    for part in variant.assignment.points.keys() - variant.assignment.by_person:
        question = variant.questions[part.exercise]
        with suppress(CourseError):
            form, value = question.form(part.name), question.key(part.name).value
            keys[str(part)] = Key(form.show(value), form.tolerance.written, form.fingerprint(value))
    return dict(sorted(keys.items()))
