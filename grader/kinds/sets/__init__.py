"""A set of spans, numbers or words."""
