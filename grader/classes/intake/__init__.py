"""Taking students and their work in."""
