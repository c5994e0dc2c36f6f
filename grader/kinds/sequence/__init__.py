"""Items in order, and rankings."""
