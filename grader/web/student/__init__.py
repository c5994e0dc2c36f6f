"""The pages that a student sees."""
