"""A term: several classes, with one roster and one total."""
