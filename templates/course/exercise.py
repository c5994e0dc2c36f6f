from sympy import Rational


def draw(rng):
    """One student's data. Take all randomness from rng; unfair draws are drawn again for you."""
    return {"red": rng.randint(2, 12), "blue": rng.randint(3, 15)}


def solve(given, work):
    """The worked solution. Go on from what work.part returns, and a student's own error is carried forward."""
    total = given.red + given.blue
    first = work.part("first", Rational(given.red, given.blue if work.mistake("odds") else total))
    second = first if work.mistake("put_back") else Rational(given.red - 1, total - 1)
    work.part("both", first * second)
    work.show(left=total - 1)
