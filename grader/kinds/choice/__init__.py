"""One of a few named options."""
