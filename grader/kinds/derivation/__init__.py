"""Typed algebra, step by step."""
