"""Marks and corrections that people give."""
