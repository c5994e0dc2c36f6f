"""The editions of the rules by which a sheet asks its questions. An answer is marked by those of its own sheet.

1. Versions up to 0.2.0.
2. The options that a solver passes are shuffled, and by default a whole key is not to be rounded.
"""

FIRST_EDITION = 1
EDITION = 2  # of every new sheet
EDITIONS = frozenset(range(FIRST_EDITION, EDITION + 1))
