"""Mathematics apart from any answer: expressions, their grammar, functions, units, printing and tolerance."""
