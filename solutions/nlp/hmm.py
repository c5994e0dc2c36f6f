"""Hidden Markov models."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sympy import Expr


class Hmm(NamedTuple):
    """A model with no end state.

    >>> half, third = Rational(1, 2), Rational(1, 3)
    >>> model = Hmm(
    ...     start={"N": 2 * third, "V": third},
    ...     transitions={"N": {"N": third, "V": 2 * third}, "V": {"N": half, "V": half}},
    ...     emissions={"N": {"fish": half, "swim": half}, "V": {"fish": third, "swim": 2 * third}},
    ... )
    >>> viterbi = model.fill({}, ["fish", "swim"], max)
    >>> viterbi["V", 1]  # by way of N: 2/3 · 1/2 · 2/3 · 2/3
    4/27
    >>> model.best_path(viterbi, 2)
    ['N', 'V']
    """

    start: Mapping[str, Expr]
    transitions: Mapping[str, Mapping[str, Expr]]  # from, and then to
    emissions: Mapping[str, Mapping[str, Expr]]  # by state, and then by word

    def fill(self, trellis: Any, words: Sequence[str], combine: Callable[[Iterable[Expr]], Any]) -> Any:
        """Set `trellis[state, time]`. With `max` this is Viterbi's algorithm, and with `sum` the forward one."""
        for time, word in enumerate(words):
            for state in self.start:
                arriving = combine(self.ways_into(trellis, state, time).values()) if time else self.start[state]
                trellis[state, time] = arriving * self.emissions[state][word]
        return trellis

    def ways_into(self, trellis: Any, state: str, time: int) -> dict[str, Expr]:
        return {before: trellis[before, time - 1] * self.transitions[before][state] for before in self.start}

    def best_path(self, viterbi: Any, length: int) -> list[str]:
        """Traced back from the best last cell."""
        path = [max(self.start, key=lambda state: viterbi[state, length - 1])]
        for time in range(length - 1, 0, -1):
            ways = self.ways_into(viterbi, path[0], time)
            path.insert(0, max(ways, key=ways.__getitem__))
        return path
