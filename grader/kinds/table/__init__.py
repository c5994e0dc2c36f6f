"""Labelled numbers."""
