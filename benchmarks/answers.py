"""grader.compare against math-verify: speed, and verdicts on spellings whose truth is known."""

import logging
import time
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from random import Random

import grader

Pair = tuple[str, str]  # an answer and a key
Judge = Callable[[str, str], bool]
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


def spellings(value: Fraction, other: Fraction) -> dict[str, list[Pair]]:
    """Ways to write `value`, and answers that are wrong or hedge. `other` is far from it."""

    def forms(x: Fraction) -> dict[str, str]:
        n, d, decimal = x.numerator, x.denominator, f"{float(x):.6f}"
        return {
            "decimal": decimal,
            "two figures": f"{float(x):.2g}",
            "comma": decimal.replace(".", ","),
            "percent": f"{float(x) * 100:.4f}%",
            "fraction": f"{3 * n}/{3 * d}",
            "latex": f"\\frac{{{n}}}{{{d}}}",
            "unicode": f"{n}÷{d}",
            "scientific": f"{float(x) * 10:.5f}×10^-1",
            "arithmetic": f"({n - 1}+1)/({d}*1)",
            "label": f"P(fast|action) = {n}/{d}",
            "chain": f"{n}/{d} = {decimal}",
        }

    key, right, wrong = str(value), forms(value), forms(other)
    hedges = [f"{other} or {value}", f"{other} = {value}", f"{value} = {other}", f"{value}, {other}", f"-{value}"]
    return {
        "right": [(text, key) for text in right.values()],
        "rounded": [(right["two figures"], key)],
        "wrong": [(text, key) for text in (*wrong.values(), *hedges, f"{float(value) * 100:.4f}")],
    }


def accuracy() -> None:
    rng, sizes, accepted = Random(1), Counter[str](), Counter[tuple[Judge, str]]()
    for _ in range(60):
        bottom = rng.randint(7, 300)
        value = Fraction(rng.randint(1, bottom - 1), bottom)
        for truth, pairs in spellings(value, value * Fraction(rng.choice([5, 8, 12, 15]), 10)).items():
            sizes[truth] += len(pairs)
            accepted.update((judge, truth) for judge in (ours, theirs) for item in pairs if judge(*item))
    for name, judge in (("grader", ours), ("math-verify", theirs)):
        right, rounded = (sizes[truth] - accepted[judge, truth] for truth in ("right", "rounded"))
        print(
            f"  {name}: refused {right} of {sizes['right']} right answers ({rounded} of them two-figure roundings); "
            f"accepted {accepted[judge, 'wrong']} of {sizes['wrong']} wrong ones"
        )
