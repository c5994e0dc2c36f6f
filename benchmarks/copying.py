"""What copying earns, and how well the class report finds it."""

import statistics
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from random import Random

from grader.answer_files.submission import from_answers, read_submission
from grader.authoring.made_up_answers import simulate
from grader.classes.issuing.keys import keys_of
from grader.classes.results.copying import find_copying, unexplained
from grader.courses.course import Course
from grader.courses.question import Question
from grader.courses.variant import Variant, draw, from_data
from grader.errors import GraderError
from grader.marking.mark import mark
from grader.part_id import PartId
from grader.rendering.sheets import key_file

POOL, SIZE, CLASSES, COPIERS = 1500, 300, 200, 10
Fingerprints = dict[str, str]
load = cache(Course(None).assignment)


def _neighbour(job: tuple[str, int]) -> float:
    own, other = (draw(load(job[0]), number) for number in (2 * job[1], 2 * job[1] + 1))
    return float(mark(own, read_submission(key_file(other).encode())).automatic_share)


def variety() -> None:
    with ProcessPoolExecutor() as pool:
        for name in ("tutorial", "lecture"):
            shares = list(pool.map(_neighbour, [(name, n) for n in range(150)], chunksize=10))
            print(
                f"  {name}: a neighbour's key earns {statistics.fmean(shares):.1%} on average (bar 35%), at "
                f"most {max(shares):.0%}"
            )


def _misread(variant: Variant, rng: Random) -> Variant:
    """One line of each corpus, or one span, overlooked: honest errors that go together, as a copier's do."""
    data = variant.data
    for name, field in (("spans", "gold"), ("generation", "corpus"), ("smoothing", "corpus"), ("bayes", "reviews")):
        items = list(data[name][field])
        del items[rng.randrange(len(items))]
        changed = data[name] | {field: items}
        try:
            question = Question(variant.questions[name].exercise, changed)
            for part in question.solved.entries:
                question.key(part)
            simulate(Variant("", load(name), {name: question}), rng, 0)
        except GraderError:
            continue
        data[name] = changed if rng.random() < 0.5 else data[name]
    return from_data(variant.assignment, variant.name, data)


def _student(number: int) -> tuple[Fingerprints, Fingerprints, Fingerprints, Fingerprints]:
    """Their keys; their wrong answers, if honest and if they copy two exercises; and the keys of their source."""
    rng = Random(number)
    own, source = (draw(load("tutorial"), n) for n in (number, POOL + number))
    honest = simulate(_misread(own, rng) if rng.random() < 0.2 else own, rng, rng.uniform(0.05, 0.5))
    taken = rng.sample(sorted(own.questions), 2)
    copied = {part: text for part, text in simulate(source, rng, 0).items() if PartId(part).exercise in taken}
    wrong = [unexplained(mark(own, from_answers(answers)).parts) for answers in (honest, honest | copied)]
    keys = [{part: key.fingerprint for part, key in keys_of(variant).items()} for variant in (own, source)]
    return keys[0], wrong[0], wrong[1], keys[1]


def detection() -> None:
    with ProcessPoolExecutor() as pool:
        people = list(pool.map(_student, range(POOL), chunksize=25))
    rng, found, alarms = Random(0), 0, 0
    for _ in range(CLASSES):
        chosen = rng.sample(range(POOL), SIZE - COPIERS)
        copiers = chosen[:COPIERS]
        keys = {str(n): people[n][0] for n in chosen} | {f"source {n}": people[n][3] for n in copiers}
        wrong = dict.fromkeys(keys, Fingerprints()) | {str(n): people[n][1 + (n in copiers)] for n in chosen}
        flagged = {int(match.student) for match in find_copying(wrong, keys)}
        found, alarms = found + len(flagged.intersection(copiers)), alarms + bool(flagged.difference(copiers))
    print(
        f"  found {found / (CLASSES * COPIERS):.1%} of those who copied two exercises (bar 95%); "
        f"flagged an honest student in {alarms} of {CLASSES} classes (bar 1 in 20)"
    )
