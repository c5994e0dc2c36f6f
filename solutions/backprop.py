"""The gradients of a network with one tanh unit."""

from random import Random

from sympy import Expr, Rational, symbols, tanh

from grader import Given, Work

H, V, X, Y, Z = symbols("h v x y z")


def draw(rng: Random) -> dict[str, object]:
    w, b = (Rational(rng.choice([-6, -5, -4, -3, -2, 2, 3, 4, 5, 6]), 10) for _ in range(2))
    v = Rational(rng.choice([-25, -20, -15, -5, 5, 15, 20, 25]), 10)
    example = {"x": rng.randint(2, 4), "y": rng.choice([-2, -1, 1, 2])}
    return {"w": w, "b": b, "v": v, **example, "weight": rng.randint(2, 7), "gain": rng.randint(2, 9)}


def solve(given: Given, work: Work) -> None:
    total = work.quantity("input", given.w * given.x + (0 if work.mistake("no_bias") else given.b))
    hidden = work.part("hidden", tanh(total))
    sign = -1 if work.mistake("error_reversed") else 1
    factor = sign * given.weight * (1 if work.mistake("no_two") else 2)
    error = work.quantity("error", given.v * hidden - given.y)
    work.require(Rational(1, 4) < abs(total) < 1 and abs(error) > Rational(1, 2))
    work.part("by_v", factor * error * hidden)

    is_sigmoids, has_inner = work.mistake("sigmoids_slope"), not work.mistake("no_inner_derivative")

    def slope(output: Expr) -> Expr:
        return output * (1 - output) if is_sigmoids else 1 - output**2

    work.part("slope", slope(tanh(given.gain * Z)) * (given.gain if has_inner else 1))
    onward = 1 if work.mistake("skips_v") else V
    chain = work.part("chain", factor * onward * (V * H - Y) * slope(H) * (X if has_inner else 1))
    work.part("by_w", chain.subs({H: hidden, V: given.v, X: given.x, Y: given.y}))
    work.show(error=error)
