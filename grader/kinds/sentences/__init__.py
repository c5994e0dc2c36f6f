"""Words in order."""
