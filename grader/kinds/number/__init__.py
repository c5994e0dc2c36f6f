"""A number, with a unit or without."""
