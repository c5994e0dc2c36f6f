"""Reading answers: speed against math-verify, and verdicts on answers written without sight of the reader."""

import json
import logging
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

import grader
from grader.answer_files.submission import from_answers
from grader.courses.course import Course
from grader.courses.variant import draw
from grader.marking.mark import mark

Pair = tuple[str, str]  # an answer and a key
Judge = Callable[[str, str], bool]
DATA = Path(__file__).resolve().parent.parent / "tests/data"
BARS = {"plain numbers": 50, "arithmetic": 20, "formulas": 20}


def ours(answer: str, key: str) -> bool:
    return grader.compare(answer, key).status == "correct"


def theirs(answer: str, key: str) -> bool:
    from math_verify import parse, verify

    logging.disable(logging.WARNING)
    return bool(verify(parse(f"${key}$"), parse(f"${answer}$")))


def pair(work: str, rng: Random) -> Pair:
    """Three in ten are wrong, as in the class benchmark."""
    a, b, c = (rng.randint(2, 9999) for _ in range(3))
    off = a if rng.random() < 0.3 else 0
    if work == "plain numbers":
        return f"{(a + off) / b:.6f}", f"{a}/{b}"
    if work == "arithmetic":
        return f"({a + off}+0.7)/({b}+{c}*0.7)", f"{10 * a + 7}/{10 * b + 7 * c}"
    return f"({a + off}*x + {b * c}*y)/{b}", f"{a}*x/{b} + {c}*y"


def speed() -> None:
    rng = Random(0)
    for work, bar in BARS.items():
        rates = {}
        # Short turns, taken in rotation, so that a busy machine slows both alike.
        for judge, count in [(ours, 20), (theirs, 5), *[(ours, 600), (theirs, 30)] * 5]:
            pairs = [pair(work, rng) for _ in range(count)]
            start = time.process_time()
            for answer, key in pairs:
                judge(answer, key)
            rates.setdefault(judge, []).append(count / (time.process_time() - start))
        a, b = (sorted(rates[judge][1:])[2] for judge in (ours, theirs))
        print(f"  {work}: {a:,.0f} a second against {b:,.0f}: {a / b:.0f} times (bar {bar})")


def accuracy() -> None:
    """On the model-written answers in tests/data."""
    cases = [json.loads(line) for line in (DATA / "students.jsonl").read_text("utf-8").splitlines()]
    outcomes = Counter[tuple[str, str]]()
    for case in cases:
        variant = draw(Course(None).assignment(case["assignment"]), case["variant"])
        part = next(part for part in mark(variant, from_answers(case["answers"])).parts if part.id == case["part"])
        is_full, is_explained = part.score == part.max_score, case["want"] == "explained" and part.mistake
        outcomes[case["want"], "full marks" if is_full else "given a cause" if is_explained else part.status] += 1
    for (want, outcome), count in sorted(outcomes.items()):
        print(f"  {want}: {count} {outcome}")
    from math_verify import parse, verify

    worked = [json.loads(line) for line in (DATA / "worked.jsonl").read_text("utf-8").splitlines()]
    statuses = Counter(str(grader.compare(case["answer"], case["key"], "exact").status) for case in worked)
    right = sum(bool(verify(parse(case["key"]), parse(case["answer"]))) for case in worked)
    print(f"  {len(worked)} worked solutions: {dict(statuses)}; math-verify takes {right} and marks the rest wrong")
