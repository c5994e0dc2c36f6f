"""A tree in labelled brackets."""
