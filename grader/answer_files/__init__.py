"""Answer files: their layout, and which text answers which part."""
